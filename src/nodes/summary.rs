//! The part of an observation that a cluster's status shows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::input::KubernetesVersion;

/// The facts that an observation of any kind of cluster can give. For an external cluster it is the
/// whole observation, and so a stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Summary {
    pub kubernetes_version: Option<KubernetesVersion>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub endpoint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oidc_issuer_url: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub node_pools: BTreeMap<String, PoolStatus>,
}

/// A node pool as Azure last showed it.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolStatus {
    /// How many nodes it has.
    pub count: u32,
    /// The version of Kubernetes that its nodes run.
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The nodes' image.
    #[schema(example = "AKSUbuntu-2204gen2containerd-202601.07.0")]
    pub node_image_version: Option<String>,
}
