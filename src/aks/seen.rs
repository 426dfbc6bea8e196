//! What Fleetyard keeps of a cluster as Azure last showed it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::azure::resource::State;
use crate::input::KubernetesVersion;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Seen {
    pub resource_uid: Option<String>,
    pub kubernetes_version: Option<KubernetesVersion>,
    pub endpoint: Option<String>,
    pub node_pools: BTreeMap<String, PoolStatus>,
}

/// A node pool as Azure last showed it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolStatus {
    /// How many nodes it has.
    pub count: u64,
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The nodes' image.
    #[schema(example = "AKSUbuntu-2204gen2containerd-202601.07.0")]
    pub node_image_version: Option<String>,
}

/// How a cluster stands, when no operation hides it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Condition {
    Running,
    Stopped,
    Broken,
}

impl Condition {
    pub fn of(cluster: &Value) -> Option<Self> {
        match State::of(cluster) {
            State::Succeeded if cluster["properties"]["powerState"]["code"] == "Stopped" => {
                Some(Self::Stopped)
            }
            State::Succeeded => Some(Self::Running),
            State::Broken | State::Deleting => Some(Self::Broken),
            State::Busy => None,
        }
    }
}

impl Seen {
    pub fn of(cluster: &Value) -> Self {
        let text = |value: &Value| value.as_str().map(String::from);
        let version = |value: &Value| value.as_str()?.parse().ok();
        let properties = &cluster["properties"];
        let pools =
            properties["agentPoolProfiles"].as_array().into_iter().flatten().filter_map(|pool| {
                let status = PoolStatus {
                    count: pool["count"].as_u64().unwrap_or(0),
                    kubernetes_version: version(&pool["currentOrchestratorVersion"])
                        .or(version(&pool["orchestratorVersion"])),
                    node_image_version: text(&pool["nodeImageVersion"]),
                };
                Some((text(&pool["name"])?, status))
            });
        let host = properties["privateFQDN"].as_str().or(properties["fqdn"].as_str());
        Self {
            resource_uid: text(&properties["resourceUID"]),
            kubernetes_version: version(&properties["currentKubernetesVersion"])
                .or(version(&properties["kubernetesVersion"])),
            endpoint: host.map(|host| format!("https://{host}:443")),
            node_pools: pools.collect(),
        }
    }
}
