//! The Kubernetes versions that Azure offers.

use serde::Deserialize;

use super::{Reply, Text};

/// What Azure offers to a new cluster.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AzureOptions {
    pub kubernetes_versions: Vec<MinorVersion>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MinorVersion {
    pub version: Text,
    pub default: bool,
    pub preview: bool,
    pub long_term_only: bool,
    pub patches: Vec<Text>,
}

/// The versions that an existing cluster can be upgraded to.
#[derive(Deserialize)]
pub struct Upgrades {
    pub current: Text,
    pub upgrades: Vec<Reply<Upgrade>>,
}

#[derive(Deserialize)]
pub struct Upgrade {
    pub version: Text,
    pub preview: bool,
    /// The versions that the upgrade passes through, ending with `version`.
    pub hops: Vec<Text>,
}
