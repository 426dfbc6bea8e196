//! Plans the replacement of machines, for an upgrade or for other settings. Nothing is changed on
//! a running machine: an upgrade replaces them all, once for each minor version.

use std::collections::BTreeSet;

use super::{Action, BOOT_SECONDS, MACHINE_SECONDS, Planner, SHORT_STEP_SECONDS};
use crate::input::{KubernetesVersion, Path};
use crate::jobs::{Plan, StepPreview};
use crate::nodes::PoolName;
use crate::self_managed::agent::Command;
use crate::self_managed::differences::Remedy;
use crate::self_managed::steps::Outdated;
use crate::self_managed::upgrades::hops;
use crate::self_managed::{Part, Step, Subject, spec_path};

impl Subject<'_> {
    /// Returns what the checks before an upgrade need to know of a plan: whether it replaces
    /// nodes, and the minor version that it brings, if that is a new one.
    pub fn upgrade_in(self, plan: &Plan<Step>) -> (bool, Option<KubernetesVersion>) {
        let drains = plan.intents().any(|step| matches!(step, Step::DrainBatch { .. }));
        let (running, _) = self.control_plane_versions();
        let versions = plan.intents().filter_map(|step| {
            if let Step::CreateMember { version, .. } = step { Some(*version) } else { None }
        });
        (drains, versions.max().filter(|version| version.minors_ahead_of(running) > 0))
    }
}

impl Planner<'_> {
    /// Plans the control plane's changes, and the replacement of pools' machines. Returns the pools
    /// that it replaces.
    pub(super) fn replace_machines(&mut self, changes_members: bool) -> BTreeSet<PoolName> {
        let subject = self.subject;
        let (lowest, highest) = subject.control_plane_versions();
        let is_upgrade = self.asked.iter().any(|difference| difference.remedy == Remedy::Upgrade);
        let hops =
            if is_upgrade { hops(highest, subject.spec.kubernetes_version) } else { Vec::new() };
        let for_images = self.goal.action == Action::UpgradeNodeImages;
        let mut pools: Vec<_> = subject.spec.node_pools.keys().cloned().collect();
        pools.retain(|name| subject.resources.has(&Part::Pool(name.clone())));
        if is_upgrade {
            self.back_up("before the upgrade");
        }

        // A pinned pool's nodes know only the first member's address, so they must be replaced
        // before that member can leave.
        let mut replaced = BTreeSet::new();
        for name in subject
            .memory
            .pinned_pools
            .iter()
            .filter(|name| changes_members && pools.contains(name))
        {
            let version = subject.version_of(subject.resources.of(&Part::Pool(name.clone())));
            self.replace_pool(
                name,
                version,
                Outdated::NotReady,
                vec![spec_path("controlPlane.count")],
            );
            replaced.insert(name.clone());
        }

        // First replace machines at the version that the control plane has reached. An upgrade
        // replaces every machine anyway, so before one this only finishes an earlier upgrade.
        if changes_members && (hops.is_empty() || lowest < highest) {
            let is_outdated = |number: &u32| {
                let wants = |remedy| self.is_asked_for(&Part::machine(*number), remedy);
                for_images || wants(&Remedy::Replace) || wants(&Remedy::FinishReplacing)
            };
            let outdated = self.member_numbers().into_iter().filter(is_outdated).collect();
            self.converge_members(highest, outdated);
        } else if for_images {
            let message = "The control plane keeps its image, since its machine cannot be replaced \
                           without a load balancer.";
            self.plan.warn("ResourceKept", message);
        }
        if (is_upgrade || changes_members) && subject.oldest_in_control_plane() < highest {
            self.upgrade_addons(highest);
        }
        for name in &pools {
            let part = Part::Pool(name.clone());
            let asked = self
                .asked
                .iter()
                .filter(|difference| difference.part == part && difference.remedy.replaces());
            let mut causes: Vec<_> = asked.map(|difference| difference.path.clone()).collect();
            causes.extend(for_images.then(|| part.path().child("nodeImage")));
            let lags = is_upgrade && subject.pool_version(name).minors_ahead_of(highest) < 0;
            if causes.is_empty() || !(hops.is_empty() || lags) {
                continue;
            }
            // A node may not be newer than any API server.
            let version = if is_upgrade || changes_members { highest } else { lowest };
            let outdated = if for_images { Outdated::All } else { Outdated::NotReady };
            self.replace_pool(name, version, outdated, causes);
            replaced.insert(name.clone());
        }

        let has_hops = !hops.is_empty();
        for version in hops {
            self.converge_members(version, BTreeSet::new());
            self.upgrade_addons(version);
            for name in &pools {
                self.replace_pool(
                    name,
                    version,
                    Outdated::All,
                    vec![spec_path("kubernetesVersion")],
                );
                replaced.insert(name.clone());
            }
            // A backup can be restored only on its own minor version, and on the next.
            self.back_up(&format!("after the upgrade to {version}"));
        }
        // An earlier job may have failed at its last step, which is this backup.
        let lacks_backup = self.goal.scope.touches(&spec_path("kubernetesVersion"))
            && subject.backups().first().is_some_and(|newest| newest.kubernetes_version < lowest);
        if !has_hops && (is_upgrade || lacks_backup) {
            self.back_up(&format!("after the upgrade to {highest}"));
        }
        replaced
    }

    fn back_up(&mut self, occasion: &str) {
        let Subject { spec, memory, .. } = self.subject;
        if spec.backups.is_some() && memory.schedule.is_some() {
            self.run(
                self.newest_healthy_member(),
                Command::Backup,
                format!("Take a backup of etcd {occasion}"),
            );
        }
    }

    pub(super) fn upgrade_addons(&mut self, version: KubernetesVersion) {
        let summary = format!("Upgrade kube-proxy and CoreDNS for {version}");
        self.run(self.newest_healthy_member(), Command::UpgradeAddons { version }, summary);
        self.update_cloud_addons(version);
    }

    pub(super) fn update_cloud_addons(&mut self, version: KubernetesVersion) {
        let summary = format!("Update Azure's cloud provider and disk driver for {version}");
        self.add_cluster_step(
            Step::UpdateAddons { version },
            "update",
            summary,
            SHORT_STEP_SECONDS,
        );
    }

    /// Replaces a pool's outdated machines in batches. Each batch chooses its machines when it
    /// runs, since in an upgrade through several versions they may not exist yet.
    pub(super) fn replace_pool(
        &mut self,
        name: &PoolName,
        version: KubernetesVersion,
        outdated: Outdated,
        causes: Vec<Path>,
    ) {
        let part = Part::Pool(name.clone());
        let wanted = &self.subject.spec.node_pools[name];
        let present = self.findings.instances.get(name).map_or(0, Vec::len) as u32;
        let batches = present.max(wanted.count).div_ceil(wanted.surge()).max(1);
        let pool = || name.clone();
        let shows_change =
            |remedy: &Remedy| remedy.replaces() || matches!(remedy, Remedy::Write | Remedy::Shrink);
        let preview = self.preview(&part, "update", "Find the outdated machines of", shows_change);
        self.plan.then(Step::MarkOutdated { pool: pool(), version, outdated, causes }, preview);

        let id = self.subject.id(&part);
        for batch in 1..=batches {
            let preview = |action, what: &str, seconds| {
                let summary = format!("{what} pool {name} ({batch} of {batches})");
                StepPreview::new(action, &id, summary, seconds)
            };
            let adding = format!("Add machines of version {version} to");
            self.plan.then(
                Step::Surge { pool: pool(), version },
                preview("update", &adding, MACHINE_SECONDS),
            );
            self.plan.then(
                Step::AwaitSuccessors { pool: pool() },
                preview("wait", "Wait for the new nodes of", BOOT_SECONDS),
            );
            self.plan.then(
                Step::DrainBatch { pool: pool(), force: self.goal.force_upgrade },
                preview("drain", "Drain outdated nodes of", MACHINE_SECONDS).disruptive(),
            );
            self.plan.then(
                Step::RemoveBatch { pool: pool() },
                preview("delete", "Delete outdated machines of", MACHINE_SECONDS).disruptive(),
            );
        }
        // With no machine to replace, the batches wait for no successor.
        if present == 0 && wanted.count > 0 {
            let summary = format!("Wait for the nodes of pool {name} to be Ready");
            let step = Step::AwaitNodes { pools: vec![name.clone()] };
            self.add_cluster_step(step, "wait", summary, BOOT_SECONDS);
        }
    }
}
