//! What can be asked of an AKS cluster. Defaults are filled in on reading, and stored.

mod network;
mod pool;

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

pub use self::network::{Network, PluginMode};
pub use self::pool::{NodePool, PoolMode, PoolName};
use crate::azure::{AKS_CLUSTER, GroupName, Location, ResourceId, Tags};
use crate::input::{FromInput, KubernetesVersion, Name, Node, Read, quote, text_type};

/// An Azure Kubernetes Service cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AksSpec {
    /// One of the subscriptions that the operator's Azure profiles cover.
    #[schema(example = "11111111-1111-1111-1111-111111111111")]
    pub subscription_id: Uuid,
    /// Created if it is missing.
    pub resource_group: GroupName,
    pub location: Location,
    /// The cluster's name in Azure, when that differs from `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster_name: Option<ClusterName>,
    /// Azure's default when left out, which is stored once the cluster exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubernetes_version: Option<KubernetesVersion>,
    #[serde(default)]
    pub tags: Tags,
    /// Up to 100 pools by name, one of them at least a system pool. By default a pool called
    /// `system`, of three Standard_D4s_v5.
    #[schema(required = false)]
    pub node_pools: BTreeMap<PoolName, NodePool>,
    #[schema(required = false)]
    pub network: Network,
}

impl AksSpec {
    pub fn group_id(&self) -> ResourceId {
        ResourceId::of_group(self.subscription_id, &self.resource_group)
    }

    /// `name` is the cluster's name in Fleetyard.
    pub fn resource_id(&self, name: &Name) -> ResourceId {
        let name = self.cluster_name.as_ref().map_or(name.as_str(), ClusterName::as_str);
        self.group_id().resource(AKS_CLUSTER, name)
    }
}

impl FromInput for AksSpec {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let subscription_id = fields.required("subscriptionId");
            let resource_group = fields.required("resourceGroup");
            let location = fields.required("location");
            let cluster_name = fields.optional("clusterName");
            let kubernetes_version = fields.optional("kubernetesVersion");
            let tags = fields.or_default("tags");
            let node_pools = fields.optional_with("nodePools", pool::read_pools);
            let network = fields.or_default("network");
            Ok(Self {
                subscription_id: subscription_id?,
                resource_group: resource_group?,
                location: location?,
                cluster_name: cluster_name?,
                kubernetes_version: kubernetes_version?,
                tags: tags?,
                node_pools: node_pools?.unwrap_or_else(pool::default_pools),
                network: network?,
            })
        })
    }
}

text_type! {
    /// Up to 63 letters, digits and inner `-` or `_`.
    ClusterName
}

impl FromStr for ClusterName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let alphanumeric = |c: char| c.is_ascii_alphanumeric();
        let valid = text.len() <= 63
            && text.starts_with(alphanumeric)
            && text.ends_with(alphanumeric)
            && text.chars().all(|c| alphanumeric(c) || "-_".contains(c));
        if !valid {
            return Err(format!(
                "{} is not 1 to 63 letters, digits and inner '-' or '_'",
                quote(text)
            ));
        }
        Ok(Self(text.into()))
    }
}
