//! The plan that a dry run returns.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::cost::CostChange;
use super::text::{Text, open_enum};
use crate::input::Timestamp;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub steps: Vec<PlanStep>,
    pub checks: Vec<Check>,
    #[serde(default)]
    pub warning_details: Vec<Warning>,
    pub spec_changes: Vec<FieldChange>,
    #[serde(default)]
    pub kept_values: Vec<KeptValue>,
    /// The query parameters that the real request must add, such as `confirmRemove`.
    pub confirmations: Vec<String>,
    pub estimated_seconds: u64,
    pub cost: Option<CostChange>,
    #[serde(default)]
    pub demands: Vec<Demand>,
    /// A rollout's waves, in the same order as `steps`. A cluster's plan has none.
    #[serde(default)]
    pub waves: Vec<Wave>,
    /// The clusters that a rollout would skip, each with the reason.
    #[serde(default)]
    pub skipped: BTreeMap<Text, Text>,
    /// The clusters on which a rollout's change would fail, each with the reason.
    #[serde(default)]
    pub would_fail: BTreeMap<Text, Text>,
}

impl Plan {
    pub fn has_changes(&self) -> bool {
        !self.steps.is_empty() || !self.spec_changes.is_empty()
    }

    /// Returns a warning for each change that waits for a window, and that the request would withdraw.
    pub fn withdrawals(&self) -> impl Iterator<Item = &Warning> {
        self.warnings().filter(|warning| warning.code == WarningCode::ReplacesWaitingChange)
    }

    /// Whether the request changes the cluster, or withdraws a change that waits for it.
    pub fn has_effect(&self) -> bool {
        self.has_changes() || self.withdrawals().next().is_some()
    }

    /// Whether a check stops the request. One in a rollout's plan does not: it concerns single
    /// clusters, which can be mended or skipped before their turn comes.
    pub fn has_failed_check(&self) -> bool {
        self.waves.is_empty() && self.failed_checks().next().is_some()
    }

    pub fn failed_checks(&self) -> impl Iterator<Item = &Check> {
        self.checks.iter().filter(|check| check.status == CheckStatus::Failed)
    }

    /// The warnings that concern the user.
    ///
    /// A missing confirmation is left out, because the command line adds confirmations itself.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warning_details
            .iter()
            .filter(|warning| warning.code != WarningCode::ConfirmationMissing)
    }
}

#[derive(Deserialize)]
pub struct PlanStep {
    pub action: StepAction,
    pub resource: Text,
    pub summary: Text,
    pub disruptive: bool,
    pub changes: Vec<FieldChange>,
}

impl PlanStep {
    /// Whether the step acts on an AKS cluster itself, and not on a part of one.
    pub fn is_for_aks_cluster(&self) -> bool {
        self.resource
            .rsplit('/')
            .nth(1)
            .is_some_and(|kind| kind.eq_ignore_ascii_case("managedClusters"))
    }

    pub fn is_for_gitops(&self) -> bool {
        self.changes.iter().any(|change| change.path.starts_with("gitops."))
    }
}

open_enum! {
    StepAction {
        Create = "create",
        Update = "update",
        Delete = "delete",
        Drain = "drain",
        Stop = "stop",
        Read = "read",
        Wait = "wait",
    }
}

/// A change to one field. `from` is null for an added field, and `to` is null for a removed one.
#[derive(Deserialize)]
pub struct FieldChange {
    pub path: Text,
    pub from: Value,
    pub to: Value,
}

/// A stored value that stays, although the document alone would give another.
#[derive(Deserialize)]
pub struct KeptValue {
    pub path: Text,
    pub value: Value,
}

/// What a request would take of a limit that other requests share.
#[derive(Deserialize)]
pub struct Demand {
    pub limit: Text,
    pub scope: Text,
    /// The amount at the job's peak.
    pub needed: i64,
    pub free: i64,
}

#[derive(Deserialize)]
pub struct Check {
    pub name: Text,
    pub status: CheckStatus,
    pub detail: Text,
}

open_enum! {
    CheckStatus { Passed = "passed", Failed = "failed" }
}

#[derive(Deserialize)]
pub struct Warning {
    pub code: WarningCode,
    pub message: Text,
}

open_enum! {
    WarningCode {
        ClusterSkipped = "ClusterSkipped",
        ReplacesWaitingChange = "ReplacesWaitingChange",
        ConfirmationMissing = "ConfirmationMissing",
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Wave {
    pub clusters: Vec<Text>,
    pub starts_at: Option<Timestamp>,
    pub ends_at: Option<Timestamp>,
}
