//! Plans the restore of a cluster whose etcd has lost its quorum.
//!
//! The old members are only switched off until a new one answers with the backup's data. So a
//! backup that turns out to be unusable destroys nothing. The exception is a cluster whose nodes
//! reach the API at the first member's own address. That member's machine is deleted first, since
//! the new machine needs its address.

use std::collections::BTreeSet;

use super::{BOOT_SECONDS, Planner, SHORT_STEP_SECONDS, START_OVER_HINT};
use crate::input::KubernetesVersion;
use crate::jobs::{JobError, StepPreview};
use crate::self_managed::agent::Command;
use crate::self_managed::backups::Backup;
use crate::self_managed::members::Member;
use crate::self_managed::steps::{Boot, Outdated};
use crate::self_managed::{BackupName, Condition, Part, Step};

impl Planner<'_> {
    pub(super) fn restore(
        &mut self,
        name: Option<BackupName>,
        condition: &Condition,
    ) -> Result<(), JobError> {
        let subject = self.subject;
        // If an earlier restore of this backup got as far as a working API server, only finish it.
        if let (Condition::Answering(_), Some((number, backup))) =
            (condition, subject.unfinished_restore())
            && name.is_none_or(|name| name == backup)
            && let Some(restored) =
                self.members.iter_mut().find(|member| member.number == number && member.is_running)
        {
            restored.is_healthy = true;
            let version = restored.version;
            let old: Vec<_> =
                self.members.extract_if(.., |member| member.number < number).collect();
            self.finish_restore(number, version, &old);
            return Ok(());
        }
        let backup = self.choose_backup(name)?;
        if let Condition::Answering(_) | Condition::Unbuilt(_) = condition {
            return Err(JobError::new(
                "ClusterHasQuorum",
                "The cluster has not lost its quorum, and a restore would lose its newer data.",
                "To replace a lost control-plane machine, reconcile the cluster. To restore it \
                 anyway, first stop its control-plane machines in Azure (az vm stop). \
                 The cluster's status has their names.",
            ));
        }
        let version = self.version_for(&backup)?;
        // Nodes that know the first member's own address need its successor to have that address.
        let keeps_address = !subject.nodes_use_balancer() && !subject.has_node_balancer();
        self.warn_of_loss(&backup, keeps_address);

        let old = std::mem::take(&mut self.members);
        let running = || old.iter().filter(|member| member.is_running).map(|member| member.number);
        for member in running() {
            let summary = format!("Check that {} has no quorum", Part::machine(member).title());
            self.run(member, Command::ConfirmQuorumLost, summary);
        }
        self.write_network();
        let number = if keeps_address {
            self.delete_machine(0);
            0
        } else {
            for member in running() {
                let preview = self.preview(&Part::machine(member), "stop", "Switch off", |_| false);
                self.plan.then(Step::PowerOff { member }, preview.disruptive());
            }
            self.create_interface()
        };
        let zone = self.emptiest_zone(&BTreeSet::new());
        self.create_member(number, version, zone, Boot::Restore { backup: backup.name });
        let summary = format!("Wait for the API server, with the backup {}", backup.name);
        let preview = StepPreview::new("wait", subject.name, summary, BOOT_SECONDS);
        self.plan.then(Step::AwaitApi, preview);
        self.finish_restore(number, version, &old);
        Ok(())
    }

    /// Plans the steps that come once the restored member's API server answers. The retry of a
    /// restore that was interrupted starts here.
    fn finish_restore(&mut self, number: u32, version: KubernetesVersion, old: &[Member]) {
        let subject = self.subject;
        self.await_member(number);
        for member in old.iter().filter(|member| member.number != number) {
            self.delete_member(member.number);
        }
        let summary = "Remove the backup's nodes whose machines are gone".into();
        self.add_cluster_step(
            Step::ForgetNodesWithoutMachines,
            "delete",
            summary,
            SHORT_STEP_SECONDS,
        );
        self.update_cloud_addons(version);
        self.add_cluster_step(
            Step::SetPolicy,
            "update",
            "Apply the setting networkPolicy".into(),
            SHORT_STEP_SECONDS,
        );
        self.converge_members(version, BTreeSet::new());

        for name in subject.spec.node_pools.keys() {
            let part = Part::Pool(name.clone());
            if subject.resources.has(&part) {
                let version = subject.version_of(subject.resources.of(&part));
                self.replace_pool(name, version, Outdated::Unregistered, vec![part.path()]);
            }
        }
        self.add_cluster_step(
            Step::EndRestore,
            "update",
            "Record the end of the restore".into(),
            0,
        );
    }

    fn choose_backup(&self, name: Option<BackupName>) -> Result<Backup, JobError> {
        let backups = self.subject.backups();
        let chosen = backups.iter().find(|backup| name.is_none_or(|name| backup.name == name));
        chosen.copied().ok_or_else(|| match name.filter(|_| !backups.is_empty()) {
            Some(name) => JobError::new(
                "BackupNotFound",
                format!("The cluster has no backup called {name}."),
                "Choose one from status.backups.available, or name none to get the newest.",
            ),
            None => JobError::new("BackupNotFound", "The cluster has no backup.", START_OVER_HINT),
        })
    }

    /// Returns the version of the new members. It may not be older than the backup or any node.
    fn version_for(&self, backup: &Backup) -> Result<KubernetesVersion, JobError> {
        let subject = self.subject;
        let pools = subject.spec.node_pools.keys().map(|name| Part::Pool(name.clone()));
        let pools = pools.filter(|part| subject.resources.has(part));
        let versions = pools.map(|part| subject.version_of(subject.resources.of(&part)));
        let taken_on = backup.kubernetes_version;
        let version = versions.chain(subject.memory.addons_version).fold(taken_on, Ord::max);
        if version.minors_ahead_of(taken_on) <= 1 {
            return Ok(version);
        }
        Err(JobError::new(
            "BackupTooOld",
            format!(
                "The backup {} was taken on Kubernetes {taken_on}, and {version} cannot read its \
                 data.",
                backup.name
            ),
            "Choose a backup that is at most one minor version behind the cluster.",
        ))
    }

    fn warn_of_loss(&mut self, backup: &Backup, keeps_address: bool) {
        let message = format!(
            "Every change in Kubernetes since {}, when the backup {} was taken, is lost. Pods \
             that are not in the backup are stopped, and nodes that joined later are replaced. \
             Volumes keep their data, but the disks of later volumes are left unused.",
            backup.taken_at, backup.name
        );
        self.plan.warn("DataLost", message);
        if keeps_address {
            let message = "The control plane's machine and its disk are deleted before the backup \
                           is read, since the new machine needs the same address.";
            self.plan.warn("DataLost", message);
        }
    }
}
