//! Reads facts from an observation of an AKS cluster, which is Azure's own JSON for it.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::fields::member;
use crate::azure::ResourceId;
use crate::azure::resource::{self, State, items, pools, text};
use crate::input::KubernetesVersion;
use crate::nodes::{PoolStatus, Summary};

pub fn summarize(cluster: &Value) -> Summary {
    let properties = &cluster["properties"];
    let pools = pools(cluster).iter().map(|profile| {
        let status = PoolStatus {
            count: node_count(profile),
            kubernetes_version: running_version(profile),
            node_image_version: profile["nodeImageVersion"].as_str().map(String::from),
        };
        (text(&profile["name"]).into(), status)
    });
    let host = properties["privateFQDN"].as_str().or(properties["fqdn"].as_str());
    Summary {
        kubernetes_version: running_version(properties),
        endpoint: host.map(|host| format!("https://{host}:443")),
        oidc_issuer_url: properties["oidcIssuerProfile"]["issuerURL"].as_str().map(String::from),
        node_pools: pools.collect(),
    }
}

/// The managed identity as which a cluster's nodes pull images and reach Azure.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct KubeletIdentity {
    /// The identity's client id, which a program on a node gives to sign in as this identity.
    pub client_id: String,
    /// The identity's object id, which role assignments name as their principal.
    pub object_id: String,
    /// The identity's resource id in Azure.
    pub resource_id: String,
}

impl KubeletIdentity {
    /// Returns `None` for a cluster that runs on a service principal, or that is still being made.
    pub fn of(cluster: &Value) -> Option<Self> {
        let identity = kubelet_identity(cluster);
        let field = |name: &str| identity[name].as_str().map(String::from);
        Some(Self {
            client_id: field("clientId")?,
            object_id: field("objectId")?,
            resource_id: field("resourceId")?,
        })
    }
}

pub fn is_stopped(cluster: &Value) -> bool {
    cluster["properties"]["powerState"]["code"] == "Stopped"
}

/// Whether Azure adds and removes nodes outside the pools, as it does in AKS Automatic.
pub(super) fn provisions_nodes(cluster: &Value) -> bool {
    cluster["properties"]["nodeProvisioningProfile"]["mode"] == "Auto" || is_automatic(cluster)
}

pub(super) fn is_automatic(cluster: &Value) -> bool {
    cluster["sku"]["name"] == "Automatic"
}

pub(super) fn has_prometheus(cluster: &Value) -> bool {
    cluster["properties"]["azureMonitorProfile"]["metrics"]["enabled"] == true
}

/// Returns Azure's JSON for the identity that the cluster's nodes use.
pub(super) fn kubelet_identity(cluster: &Value) -> &Value {
    member(&cluster["properties"]["identityProfile"], "kubeletidentity")
}

/// Returns the channel through which Azure upgrades the cluster by itself, if it has one.
pub(super) fn upgrade_channel(cluster: &Value) -> Option<&str> {
    let channel = cluster["properties"]["autoUpgradeProfile"]["upgradeChannel"].as_str();
    channel.filter(|channel| !channel.eq_ignore_ascii_case("none"))
}

/// The resource group in which AKS keeps the nodes, and which it deletes with the cluster.
pub fn node_group(cluster: &Value) -> Option<ResourceId> {
    let name = cluster["properties"]["nodeResourceGroup"].as_str()?.parse().ok()?;
    Some(ResourceId::of_group(resource::id(cluster)?.subscription(), &name))
}

pub(super) fn pool<'a>(cluster: &'a Value, name: &str) -> Option<&'a Value> {
    pools(cluster).iter().find(|profile| profile["name"] == name)
}

pub(super) fn working_system_pools(cluster: &Value) -> impl Iterator<Item = &str> {
    let works =
        |profile: &&Value| profile["mode"] != "User" && State::among(profile) != State::Broken;
    pools(cluster).iter().filter(works).map(|profile| text(&profile["name"]))
}

/// Returns the named pool's profile or, with no name, the cluster's own properties.
pub(super) fn part<'a>(cluster: &'a Value, name: Option<&str>) -> Option<&'a Value> {
    name.map_or(Some(&cluster["properties"]), |name| pool(cluster, name))
}

/// Returns how many nodes a pool has. One of the type `VirtualMachines` has a count for each size.
pub(super) fn node_count(profile: &Value) -> u32 {
    let count_in = |part: &Value| part["count"].as_u64().and_then(|count| count.try_into().ok());
    let by_size = items(&profile["virtualMachineNodesStatus"]).iter().filter_map(count_in);
    count_in(profile).unwrap_or_else(|| by_size.fold(0, u32::saturating_add))
}

fn version(part: &Value, fields: [&str; 2]) -> Option<KubernetesVersion> {
    fields.into_iter().find_map(|field| text(&part[field]).parse().ok())
}

/// Returns the version last requested for a pool or the control plane, which may not run it yet.
pub(super) fn requested_version(part: &Value) -> Option<KubernetesVersion> {
    version(part, ["kubernetesVersion", "orchestratorVersion"])
}

pub(super) fn running_version(part: &Value) -> Option<KubernetesVersion> {
    version(part, ["currentKubernetesVersion", "currentOrchestratorVersion"])
        .or(requested_version(part))
}

/// Returns the later of the running version and the requested version.
pub(super) fn highest_version(part: &Value) -> Option<KubernetesVersion> {
    requested_version(part).max(running_version(part))
}
