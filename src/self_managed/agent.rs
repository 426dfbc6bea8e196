//! The program that does on a control-plane machine what no API can do from outside it.
//!
//! Azure's run command carries the whole program with each request. So nothing has to be installed
//! first, every machine runs this release's program, and it works while the cluster has no quorum.

use serde::{Deserialize, Serialize};

use crate::input::KubernetesVersion;

pub const PROGRAM: &str = include_str!("agent.py");
/// Where a machine keeps the program, for its first boot and for scheduled backups.
pub const PATH: &str = "/usr/local/sbin/fleetyard-agent";

/// What the agent is asked to do. `members` are the numbers of the members that stay. This is a
/// stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Command {
    /// Prepares the cluster for a new member of this version, unless etcd is unhealthy.
    PrepareJoin { members: Vec<u32>, version: KubernetesVersion },
    /// Waits until every member is healthy and has a vote in etcd.
    Check { members: Vec<u32> },
    /// Ends a join that is still under way, so that the machine cannot get a vote as it is deleted.
    AbandonJoin,
    /// Takes a member out of etcd, unless that would lose the quorum.
    Remove { member: u32, members: Vec<u32> },
    /// Upgrades kube-proxy and CoreDNS.
    UpgradeAddons { version: KubernetesVersion },
    /// Renews the member's certificates, and restarts the programs that use them.
    Renew,
    /// Starts, changes or ends the machine's scheduled backups, by the spec.
    Schedule,
    /// Takes a backup now.
    Backup,
    /// Fails if etcd has a quorum, so that a restore cannot discard live data.
    ConfirmQuorumLost,
}

impl Command {
    /// Returns the code and the hint of a job that fails at this command, for the agent's `reason`.
    pub fn failure(&self, reason: &str) -> (&'static str, &'static str) {
        const RECONCILE: &str =
            "Reconcile the cluster to replace any lost control-plane machine; then retry the job.";
        const RETRY: &str = "Correct what the message names; then retry the job.";
        match self {
            Self::PrepareJoin { .. } | Self::Check { .. } => ("ControlPlaneUnhealthy", RECONCILE),
            Self::AbandonJoin | Self::Remove { .. } => ("MemberNotRemoved", RECONCILE),
            Self::UpgradeAddons { .. } => ("AddonsNotUpgraded", RETRY),
            Self::Renew => ("CertificatesNotRenewed", RETRY),
            Self::Schedule | Self::Backup => (
                "BackupFailed",
                "Check that the storage account allows access from the control plane's subnet; \
                 then retry the job.",
            ),
            Self::ConfirmQuorumLost if !reason.contains("has a quorum") => (
                "QuorumUnknown",
                "Nothing was changed. Stop that machine in Azure; then restore the cluster.",
            ),
            Self::ConfirmQuorumLost => (
                "ClusterHasQuorum",
                "Nothing was changed. Check Fleetyard's route to the API server. To restore the \
                 cluster anyway, first stop its control-plane machines in Azure (az vm stop). \
                 The cluster's status has their names.",
            ),
        }
    }
}

/// Returns the shell script that installs the program and runs it. A rename replaces the program,
/// so that a scheduled backup never reads half of it.
pub fn script() -> String {
    format!(
        "#!/bin/sh\nset -e\ncat >{PATH}.new <<'END_OF_AGENT'\n{PROGRAM}END_OF_AGENT\n\
         chmod 755 {PATH}.new\nmv {PATH}.new {PATH}\nexec {PATH}\n"
    )
}
