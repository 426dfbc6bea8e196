//! Reads from Azure what the planner needs to know.

use reqwest::Method;
use serde_json::Value;
use uuid::Uuid;

use super::supporting;
use super::{AksSpec, Owner};
use crate::azure::kinds::{IDENTITY_API_VERSION, INSIGHTS_API_VERSION, NETWORK_API_VERSION};
use crate::azure::resource::{self, items, text};
use crate::azure::roles::{Grant, Held, Role};
use crate::azure::{
    AKS_API_VERSION, Call, Catalog, Error, Known, Location, ResourceId, Session, found, workspace,
};

pub(super) fn cluster_call(method: Method, owner: &Owner) -> Call {
    Call::on(method, &owner.resource, AKS_API_VERSION)
}

pub async fn read_cluster(azure: Session<'_>, id: &ResourceId) -> Result<Option<Value>, Error> {
    azure.find(&Call::on(Method::GET, id, AKS_API_VERSION)).await
}

/// Reads a resource, and also returns whether its resource group exists. The error code of a 404
/// tells that, which saves a request.
pub(super) async fn read_with_group(
    azure: Session<'_>,
    call: &Call,
) -> Result<(Option<Value>, bool), Error> {
    let reply = azure.fetch(call).await;
    let group_exists = !reply.as_ref().is_err_and(|error| error.code() == "ResourceGroupNotFound");
    Ok((found(reply)?, group_exists))
}

pub struct Workspace {
    pub id: ResourceId,
    /// The region that the workspace is in, or will be created in.
    pub region: Location,
    pub exists: bool,
    pub group_exists: bool,
}

pub(super) async fn workspace(
    azure: Session<'_>,
    spec: &AksSpec,
) -> Result<Option<Workspace>, Error> {
    let Some(id) = spec.workspace() else { return Ok(None) };
    workspace_at(azure, spec, id).await.map(Some)
}

/// Reads a Log Analytics or an Azure Monitor workspace that the spec names.
pub(super) async fn workspace_at(
    azure: Session<'_>,
    spec: &AksSpec,
    id: &ResourceId,
) -> Result<Workspace, Error> {
    let id = id.clone();
    let (found, group_exists) =
        read_with_group(azure, &Call::on(Method::GET, &id, workspace::api_version(&id))).await?;
    let (default, default_region) = workspace::default_for(spec.subscription_id, &spec.location);
    let region = found.as_ref().and_then(|found| text(&found["location"]).parse().ok());
    let region =
        region.unwrap_or(if id == default { default_region } else { spec.location.clone() });
    Ok(Workspace { id, region, exists: found.is_some(), group_exists })
}

/// Reads the id of the data collection rule that the cluster is linked to.
pub(super) async fn linked_rule(
    azure: Session<'_>,
    owner: &Owner,
) -> Result<Option<ResourceId>, Error> {
    let link = azure
        .find(&Call::on(Method::GET, &supporting::rule_association(owner), INSIGHTS_API_VERSION))
        .await?;
    Ok(link.and_then(|link| text(&link["properties"]["dataCollectionRuleId"]).parse().ok()))
}

/// Whether a data collection rule sends its logs to the spec's workspace.
pub(super) async fn sends_to_workspace(
    azure: Session<'_>,
    rule: &ResourceId,
    spec: &AksSpec,
) -> Result<bool, Error> {
    let call = Call::on(Method::GET, rule, INSIGHTS_API_VERSION);
    let rule = azure.find(&call).await?.unwrap_or_default();
    let destination = &rule["properties"]["destinations"]["logAnalytics"][0];
    let workspace: Option<ResourceId> = text(&destination["workspaceResourceId"]).parse().ok();
    Ok(workspace.as_ref() == spec.workspace())
}

/// Reads the virtual network that holds `subnet`, with all its subnets.
pub(super) async fn network(catalog: Catalog<'_>, subnet: &ResourceId) -> Known<Option<Value>> {
    catalog.resource(&Call::on(Method::GET, &subnet.parent(), NETWORK_API_VERSION)).await
}

pub(super) fn subnet_in<'a>(network: &'a Value, id: &ResourceId) -> Option<&'a Value> {
    items(&network["properties"]["subnets"])
        .iter()
        .find(|subnet| resource::id(subnet).as_ref() == Some(id))
}

pub(super) fn route_table_of(subnet: &Value) -> Option<ResourceId> {
    resource::id(&subnet["properties"]["routeTable"])
}

pub(super) fn identity_call(id: &ResourceId) -> Call {
    Call::on(Method::GET, id, IDENTITY_API_VERSION)
}

pub(super) fn principal_of(identity: &Value) -> Option<Uuid> {
    text(&identity["properties"]["principalId"]).parse().ok()
}

/// Reads the object id of the identity that a running cluster acts as, whoever made it. A cluster
/// with a service principal has none.
pub(super) async fn principal_of_cluster(
    azure: Session<'_>,
    cluster: &Value,
) -> Result<Option<Uuid>, Error> {
    let identity = &cluster["identity"];
    let assigned = identity["userAssignedIdentities"].as_object().and_then(|all| all.keys().next());
    match assigned.and_then(|id| id.parse().ok()) {
        Some(id) => Ok(azure.find(&identity_call(&id)).await?.as_ref().and_then(principal_of)),
        None => Ok(text(&identity["principalId"]).parse().ok()),
    }
}

/// Returns the roles that a new cluster's identity needs, and whether it has each.
pub(super) async fn grants(catalog: Catalog<'_>, spec: &AksSpec) -> Vec<(Grant, Held)> {
    let mut route_table = None;
    if let Some(subnet) = &spec.network.subnet_id
        && let Ok(Some(network)) = network(catalog, subnet).await.as_deref()
    {
        route_table = subnet_in(network, subnet).and_then(route_table_of);
    }
    let mut grants = Vec::new();
    for grant in supporting::grants(spec, route_table) {
        let held = match &spec.identity {
            Some(identity) => is_held(catalog, &identity.user_assigned_id, &grant).await,
            None => Ok(Held::No),
        };
        grants.push((grant, held.unwrap_or_else(|error| Held::Unknown(error.to_string()))));
    }
    grants
}

async fn is_held(
    catalog: Catalog<'_>,
    identity: &ResourceId,
    grant: &Grant,
) -> Result<Held, Error> {
    let identity = catalog.resource(&identity_call(identity)).await?;
    let Some(principal) = identity.as_ref().as_ref().and_then(principal_of) else {
        return Ok(Held::No);
    };
    is_held_by(catalog, principal, grant).await
}

/// Returns the roles that a running cluster's identity needs on those of `subnets` that none of its
/// pools uses yet, and whether it has each.
pub(super) async fn grants_on_new_subnets(
    azure: Session<'_>,
    catalog: Catalog<'_>,
    cluster: &Value,
    mut subnets: Vec<&ResourceId>,
) -> Result<Vec<(Grant, Held)>, Error> {
    let in_use: Vec<_> = resource::pools(cluster).iter().flat_map(subnets_of).flatten().collect();
    subnets.retain(|subnet| !in_use.contains(subnet));
    let mut grants = Vec::new();
    if subnets.is_empty() {
        return Ok(grants);
    }
    let Some(principal) = principal_of_cluster(azure, cluster).await? else { return Ok(grants) };
    for subnet in subnets {
        let grant = Grant { role: Role::NetworkContributor, scope: subnet.clone() };
        let held = is_held_by(catalog, principal, &grant).await;
        grants.push((grant, held.unwrap_or_else(|error| Held::Unknown(error.to_string()))));
    }
    Ok(grants)
}

/// Returns the subnet of a pool's nodes, and that of its pods.
pub(super) fn subnets_of(profile: &Value) -> [Option<ResourceId>; 2] {
    ["vnetSubnetID", "podSubnetID"].map(|field| text(&profile[field]).parse().ok())
}

async fn is_held_by(catalog: Catalog<'_>, principal: Uuid, grant: &Grant) -> Result<Held, Error> {
    let list = catalog.resource(&grant.list_for(principal)).await?;
    Ok(list.as_ref().as_ref().map_or(Held::No, |list| grant.held_through(items(&list["value"]))))
}

pub(super) fn is_registered(provider: &Option<Value>) -> bool {
    provider.as_ref().is_some_and(|provider| provider["registrationState"] == "Registered")
}

/// Reads the version of the newest image for a pool's nodes.
pub async fn latest_node_image(
    azure: Session<'_>,
    owner: &Owner,
    pool: &str,
) -> Result<String, Error> {
    let call = cluster_call(Method::GET, owner)
        .below(&format!("agentPools/{pool}/upgradeProfiles/default"));
    let image = azure.fetch(&call).await?.body["properties"]["latestNodeImageVersion"]
        .as_str()
        .map(String::from);
    image.ok_or_else(|| Error::NoReply("a pool's upgrade profile named no image".into()))
}
