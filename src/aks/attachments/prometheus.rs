//! The resources that carry a cluster's metrics to an Azure Monitor workspace: a data collection
//! endpoint, a rule, and the cluster's link to that rule.

use reqwest::Method;
use serde_json::{Value, json};

use super::{Attachment, Attachments, Observation, change, unless_refused};
use crate::aks::fields::aks_path;
use crate::aks::plan::{create_workspace, remove_made, usually};
use crate::aks::{AksSpec, Owner, Step, observe, supporting};
use crate::azure::kinds::{self, INSIGHTS_API_VERSION};
use crate::azure::resource::{items, text};
use crate::azure::{Call, Error, Location, ResourceId, Session};
use crate::input::Path;
use crate::jobs::{FieldChange, Plan, StepPreview};

const LINKS: &str = "providers/Microsoft.Insights/dataCollectionRuleAssociations";
/// The Azure CLI's name for the link. Azure's portal looks for it.
const LINK_NAME: &str = "ContainerInsightsMetricsExtension";
const PREFIX: &str = "MSProm";
/// The longest name that an endpoint may have. The rule has the same name.
const MAX_NAME: usize = 44;
const STREAM: &str = "Microsoft-PrometheusMetrics";

pub(super) fn path() -> Path {
    aks_path("prometheus")
}

/// Returns the id of the endpoint or the rule. Its name includes the region, because both must be
/// in their workspace's region and cannot move.
fn resource(kind: &str, owner: &Owner, region: &Location) -> ResourceId {
    let name = format!("{PREFIX}-{region}-{}", owner.resource.name().replace('_', "-"));
    owner.resource.resource(kind, &owner.unique_name(&name, MAX_NAME))
}

pub fn endpoint(owner: &Owner, region: &Location) -> ResourceId {
    resource(kinds::COLLECTION_ENDPOINT, owner, region)
}

pub fn rule(owner: &Owner, region: &Location) -> ResourceId {
    resource(kinds::COLLECTION_RULE, owner, region)
}

pub fn link(owner: &Owner) -> ResourceId {
    owner.resource.child(&format!("{LINKS}/{LINK_NAME}"))
}

/// Whether a resource is one of the three that Fleetyard makes for Prometheus.
pub fn is_part(id: &ResourceId) -> bool {
    id.is_a(kinds::COLLECTION_ENDPOINT)
        || (id.is_a(kinds::COLLECTION_RULE) && id.name().starts_with(PREFIX))
        || id.name() == LINK_NAME
}

pub fn endpoint_body(spec: &AksSpec, owner: &Owner, region: &Location) -> Value {
    json!({"location": region, "kind": "Linux", "tags": supporting::tags(spec, owner), "properties": {}})
}

pub fn rule_body(
    spec: &AksSpec,
    owner: &Owner,
    region: &Location,
    workspace: &ResourceId,
) -> Value {
    let mut body = endpoint_body(spec, owner, region);
    body["properties"] = json!({
        "dataCollectionEndpointId": endpoint(owner, region),
        "dataSources": {"prometheusForwarder": [{"name": "prometheus", "streams": [STREAM]}]},
        "destinations": {"monitoringAccounts": [{"name": "workspace", "accountResourceId": workspace}]},
        "dataFlows": [{"streams": [STREAM], "destinations": ["workspace"]}],
    });
    body
}

pub(super) async fn observe(
    wanted: Attachments<'_>,
    azure: Session<'_>,
    cluster_exists: bool,
) -> Result<Option<Vec<ResourceId>>, Error> {
    if wanted.spec.prometheus_workspace().is_none() {
        return Ok(None);
    } else if !cluster_exists {
        return Ok(Some(Vec::new()));
    }
    unless_refused(linked_workspaces(azure, &wanted.owner.resource).await)
}

/// Reads the Azure Monitor workspaces that a cluster's links lead to, whatever their names.
pub(super) async fn linked_workspaces(
    azure: Session<'_>,
    cluster: &ResourceId,
) -> Result<Vec<ResourceId>, Error> {
    let links =
        azure.list(&Call::on(Method::GET, cluster, INSIGHTS_API_VERSION).below(LINKS)).await?;
    let mut workspaces = Vec::new();
    for link in links.iter().filter(|link| link["name"] != supporting::LOGS_LINK_NAME) {
        let Ok(id) = text(&link["properties"]["dataCollectionRuleId"]).parse() else { continue };
        let rule = azure.find(&Call::on(Method::GET, &id, INSIGHTS_API_VERSION)).await;
        let rule = unless_refused(rule)?.flatten().unwrap_or_default();
        workspaces.extend(workspaces_of(&rule));
    }
    Ok(workspaces)
}

pub(super) fn drift(wanted: Attachments, observed: &Observation) -> Option<FieldChange> {
    let Some(workspace) = wanted.spec.prometheus_workspace() else {
        return wanted.made(is_part).last().map(|id| change(&path(), id, ()));
    };
    let linked = observed.prometheus.as_ref().filter(|linked| !linked.contains(workspace))?;
    Some(change(&path().child("workspaceId"), linked.first(), workspace))
}

pub(super) async fn plan(
    wanted: Attachments<'_>,
    plan: &mut Plan<Step>,
    azure: Session<'_>,
    observed: &Observation,
) -> Result<(), Error> {
    let Attachments { spec, owner, .. } = wanted;
    let mut made = wanted.made(is_part);
    let Some(workspace) = spec.prometheus_workspace() else {
        remove_all(plan, owner, made);
        return Ok(());
    };
    let is_linked = observed.prometheus.as_ref().is_some_and(|linked| linked.contains(workspace));
    // Somebody else's link may lead to the workspace, while Fleetyard's leads to an earlier one.
    if is_linked && !made.is_empty() {
        let rule = linked_rule(azure, owner).await?.filter(|rule| made.contains(&rule));
        let is_in_use = match &rule {
            Some(rule) => sends_to(azure, rule, workspace).await?,
            None => false,
        };
        if !is_in_use {
            made.retain(|id| rule.is_some() || **id != link(owner));
            remove_all(plan, owner, made);
            return Ok(());
        }
    }
    // A move to another region may have broken off before it removed the old resources.
    let has_leftovers = wanted.made(|id| id.is_a(kinds::COLLECTION_ENDPOINT)).len() > 1;
    if is_linked && !has_leftovers {
        return Ok(());
    }

    let found = observe::workspace_at(azure, spec, workspace).await?;
    create_workspace(plan, &found);
    let region = found.region;
    let steps = [
        (
            endpoint(owner, &region),
            "Set up a data collection endpoint for Prometheus".into(),
            Attachment::PrometheusEndpoint { region: region.clone() },
        ),
        (
            rule(owner, &region),
            format!("Set up a data collection rule for {}", workspace.name()),
            Attachment::PrometheusRule { region: region.clone(), workspace: workspace.clone() },
        ),
        (
            link(owner),
            "Link the cluster to its data collection rule for Prometheus".into(),
            Attachment::PrometheusLink { region, workspace: workspace.clone() },
        ),
    ];
    for (id, summary, attachment) in steps {
        plan.then(
            Step::Attach { attachment },
            StepPreview::new("create", &id, summary, usually::AT_ONCE),
        );
        made.retain(|other| **other != id);
    }
    remove_made(plan, owner, made.into_iter());
    Ok(())
}

fn remove_all(plan: &mut Plan<Step>, owner: &Owner, mut made: Vec<&ResourceId>) {
    // Azure refuses to delete a rule that is still linked. So the link goes last in the list, which
    // `remove_made` deletes from the end.
    made.sort_by_key(|id| **id == link(owner));
    remove_made(plan, owner, made.into_iter());
}

/// Reads the id of the rule that Fleetyard's link leads to.
async fn linked_rule(azure: Session<'_>, owner: &Owner) -> Result<Option<ResourceId>, Error> {
    let link = azure.find(&Call::on(Method::GET, &link(owner), INSIGHTS_API_VERSION)).await?;
    Ok(link.and_then(|link| text(&link["properties"]["dataCollectionRuleId"]).parse().ok()))
}

async fn sends_to(
    azure: Session<'_>,
    rule: &ResourceId,
    workspace: &ResourceId,
) -> Result<bool, Error> {
    let rule = azure.find(&Call::on(Method::GET, rule, INSIGHTS_API_VERSION)).await?;
    Ok(workspaces_of(&rule.unwrap_or_default()).contains(workspace))
}

fn workspaces_of(rule: &Value) -> Vec<ResourceId> {
    let accounts = items(&rule["properties"]["destinations"]["monitoringAccounts"]).iter();
    accounts.flat_map(|account| text(&account["accountResourceId"]).parse()).collect()
}
