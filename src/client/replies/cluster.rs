//! A cluster and its status.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::JobError;
use super::cost::Cost;
use super::kept_backups::Backup;
use super::text::{Text, open_enum};
use crate::input::Timestamp;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cluster {
    pub name: Text,
    pub team: Option<Text>,
    #[serde(default)]
    pub labels: BTreeMap<Text, Text>,
    #[serde(default)]
    pub deletion_protection: bool,
    pub expires_at: Option<Timestamp>,
    pub template: Option<TemplateUse>,
    pub maintenance: Option<Maintenance>,
    pub power: Option<Power>,
    pub status: ClusterStatus,
    aks: Option<IgnoredAny>,
    self_managed: Option<IgnoredAny>,
    external: Option<IgnoredAny>,
    discovered: Option<IgnoredAny>,
    adopt: Option<IgnoredAny>,
}

impl Cluster {
    pub fn plain_labels(&self) -> BTreeMap<String, String> {
        self.labels.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }

    /// The cluster's kind, or `None` for a kind that this program does not know.
    pub fn kind(&self) -> Option<ClusterKind> {
        let sections = [
            (self.aks, ClusterKind::Aks),
            (self.self_managed, ClusterKind::SelfManaged),
            (self.external, ClusterKind::External),
            (self.discovered, ClusterKind::Discovered),
            (self.adopt, ClusterKind::Adopting),
        ];
        sections.into_iter().find_map(|(section, kind)| section.map(|_| kind))
    }
}

#[derive(Deserialize)]
pub struct TemplateUse {
    pub name: Text,
    pub version: u64,
    #[serde(default)]
    pub parameters: BTreeMap<Text, Value>,
}

#[derive(Deserialize)]
pub struct Maintenance {
    pub window: Option<Window>,
    #[serde(default)]
    pub freezes: Vec<Freeze>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    pub days: Vec<Text>,
    pub start: Text,
    pub duration: Text,
    pub time_zone: Text,
}

#[derive(Deserialize)]
pub struct Freeze {
    pub from: Text,
    pub to: Text,
}

/// The cron lines on which a cluster stops and starts.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Power {
    pub stop: Option<Text>,
    pub start: Option<Text>,
    pub time_zone: Text,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ClusterKind {
    Aks,
    SelfManaged,
    External,
    Discovered,
    /// An AKS cluster whose adoption has not finished.
    Adopting,
}

impl ClusterKind {
    /// The field of a spec that holds this kind's settings.
    pub fn field_name(self) -> &'static str {
        match self {
            Self::Aks => "aks",
            Self::SelfManaged => "selfManaged",
            Self::External => "external",
            Self::Discovered => "discovered",
            Self::Adopting => "adopt",
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClusterStatus {
    pub phase: Text,
    pub kubernetes_version: Option<Text>,
    node_pools: BTreeMap<String, PoolStatus>,
    pub active_job: Option<JobSummary>,
    pub last_job: Option<JobSummary>,
    drift: Vec<Drift>,
    /// The status of each Flux configuration, by name.
    pub gitops: BTreeMap<Text, GitopsStatus>,
    pub problem: Option<JobError>,
    pub problem_job: Option<Text>,
    pub cost: Option<Cost>,
    pub support: Option<Support>,
    /// The newest patch of each minor version that the cluster can be upgraded to, oldest first.
    #[serde(default)]
    pub upgrades: Vec<Text>,
    /// When the oldest of the pools' images was built.
    pub node_images_built_at: Option<Timestamp>,
    /// The settings that the cluster has in Azure and that its spec cannot express.
    #[serde(default)]
    pub unmanaged: Vec<Unmanaged>,
    /// Only a self-managed cluster has `control_plane` and `backups`.
    pub control_plane: Option<ControlPlane>,
    pub backups: Option<Backups>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ControlPlane {
    pub members: Vec<ControlPlaneMember>,
    pub certificates_expire_at: Option<Timestamp>,
}

#[derive(Deserialize)]
pub struct ControlPlaneMember {
    pub name: Text,
    pub ready: bool,
}

#[derive(Deserialize)]
pub struct Backups {
    /// The newest backup comes first.
    pub available: Vec<Backup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Support {
    pub state: Text,
    pub ends_at: Option<Timestamp>,
    /// The oldest minor version that the control plane or a pool runs.
    pub version: Text,
}

#[derive(Deserialize)]
pub struct Unmanaged {
    pub path: Text,
    #[serde(default)]
    pub value: Value,
}

impl ClusterStatus {
    /// The number of nodes in all pools, or `None` if no pool is known.
    pub fn node_count(&self) -> Option<u64> {
        self.node_pools.values().map(|pool| pool.count).reduce(|sum, count| sum + count)
    }

    /// The worst compliance among the cluster's Flux configurations, or `None` if it has none.
    pub fn worst_compliance(&self) -> Option<&Compliance> {
        self.gitops
            .values()
            .map(|configuration| &configuration.compliance)
            .max_by_key(|compliance| compliance.severity())
    }

    /// The cluster's own drift, followed by the drift of its Flux configurations.
    pub fn all_drift(&self) -> impl Iterator<Item = &Drift> {
        let gitops_drift = self.gitops.values().flat_map(|configuration| &configuration.drift);
        self.drift.iter().chain(gitops_drift)
    }
}

#[derive(Deserialize)]
struct PoolStatus {
    count: u64,
}

#[derive(Deserialize)]
pub struct JobSummary {
    pub id: Text,
    pub kind: Text,
    pub error: Option<JobError>,
}

/// One field in which a cluster differs from its spec.
#[derive(Deserialize)]
pub struct Drift {
    pub path: Text,
    pub wanted: Value,
    pub observed: Value,
    /// Whether a change to the field started and did not finish.
    #[serde(default)]
    pub unfinished: bool,
}

#[derive(Deserialize)]
pub struct GitopsStatus {
    pub compliance: Compliance,
    pub message: Option<Text>,
    drift: Vec<Drift>,
}

open_enum! {
    Compliance {
        Compliant = "compliant",
        Suspended = "suspended",
        Pending = "pending",
        Unknown = "unknown",
        NonCompliant = "nonCompliant",
    }
}

impl Compliance {
    /// A rank that is higher for a worse state.
    fn severity(&self) -> u8 {
        match self {
            Self::Compliant => 0,
            Self::Suspended => 1,
            Self::Pending => 2,
            Self::Unknown | Self::Other(_) => 3,
            Self::NonCompliant => 4,
        }
    }
}
