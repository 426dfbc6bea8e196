//! Plans upgrades, one minor version at a time. Each such move is a hop. A hop upgrades the control
//! plane first and then its pools, except where Azure requires them all in one operation.

use serde_json::{Value, json};

use super::{add_update, changes, paths_of, pool_id, usually};
use crate::aks::differences::{Difference, Kind};
use crate::aks::fields::{aks_path, pool_path};
use crate::aks::observation::{highest_version, running_version, upgrade_channel};
use crate::aks::spec::{MAX_SKEW, OsSku};
use crate::aks::version_advice::not_offered;
use crate::aks::{Owner, Step, Subject};
use crate::azure::resource::{State, pools, text};
use crate::azure::{RegionVersions, SupportPlan, Versions};
use crate::input::{KubernetesVersion as Version, Path, abbreviated_list};
use crate::jobs::{Check, FieldChange, JobError, Plan, StepPreview};

pub(super) struct Upgrade<'a, 'd> {
    pub subject: Subject<'a>,
    /// The cluster as the plan's earlier steps leave it, which decides its support plan and channel.
    pub cluster: &'a Value,
    /// The differences from Azure that are in the job's scope.
    pub asked: &'a [&'d Difference],
    pub region: &'a RegionVersions,
}

/// A pool of the cluster, as the steps that have been planned so far leave it.
struct Pool<'a, 'd> {
    name: &'a str,
    version: Version,
    /// The version to reach. It is `None` for a pool that is not upgraded because it is pinned, is
    /// somebody else's, or is about to be replaced.
    goal: Option<Version>,
    /// The version that the pool was upgrading to when it failed. Azure reports it as reached.
    failed_version: Option<Version>,
    os: Option<OsSku>,
    /// The change of `osSku` that the request also asks for.
    os_change: Option<&'d Difference>,
    /// Whether the plan already has the step for `os_change`.
    is_os_changed: bool,
}

impl<'a, 'd> Upgrade<'a, 'd> {
    /// Adds the upgrade's steps. Returns the differences, other than versions, that those steps
    /// remove.
    pub fn plan(&self, plan: &mut Plan<Step>) -> Vec<&'d Difference> {
        let Some(control_plane) = running_version(&self.cluster["properties"]) else {
            return Vec::new();
        };
        let mut pools = self.pools();
        let finding = self.add_steps(plan, control_plane, &mut pools);
        plan.checks.push(Check::of("version", finding));
        pools.iter().filter(|pool| pool.is_os_changed).filter_map(|pool| pool.os_change).collect()
    }

    fn asked_for(&self, kind: Kind, pool: Option<&str>) -> Option<&'d Difference> {
        self.asked
            .iter()
            .copied()
            .find(|found| found.kind == kind && found.pool().as_deref() == pool)
    }

    /// Returns the pools in a fixed order, since Azure's order may differ between a dry run and its
    /// job.
    fn pools(&self) -> Vec<Pool<'a, 'd>> {
        let mut profiles: Vec<_> = pools(self.cluster).iter().collect();
        profiles.sort_by_key(|profile| (profile["mode"] != "System", text(&profile["name"])));
        let pool = |profile: &'a Value| {
            let name = text(&profile["name"]);
            let is_replaced = self.asked_for(Kind::Fixed, Some(name)).is_some();
            let is_upgraded = !is_replaced && self.asked_for(Kind::Version, Some(name)).is_some();
            Some(Pool {
                name,
                version: running_version(profile)?,
                goal: self.subject.wanted.pool_version(name).filter(|_| is_upgraded),
                failed_version: highest_version(profile)
                    .filter(|_| is_upgraded && State::among(profile) == State::Broken),
                os: text(&profile["osSKU"]).parse().ok(),
                os_change: self.asked_for(Kind::Migration, Some(name)).filter(|_| !is_replaced),
                is_os_changed: false,
            })
        };
        profiles.into_iter().filter_map(pool).collect()
    }

    /// Adds the steps, and returns the outcome of the `version` check: its message, or its failure.
    fn add_steps(
        &self,
        plan: &mut Plan<Step>,
        mut control_plane: Version,
        pools: &mut [Pool<'a, 'd>],
    ) -> Result<String, JobError> {
        let owner = self.subject.owner;
        let support_plan = SupportPlan::of(self.cluster);
        let versions = self.region.under(support_plan);
        let hops = self.hops(control_plane, &versions)?;

        // Before the first hop, finish failed upgrades and let lagging pools catch up. Skip that if
        // the control plane must first leave a version that Azure no longer offers.
        if hops.is_empty() || !versions.has_dropped(control_plane) {
            for pool in &mut *pools {
                if let Some(to) = pool.failed_version.filter(|to| *to <= control_plane) {
                    pool.upgrade(plan, owner, to);
                }
                if hops.is_empty() || control_plane.minors_ahead_of(pool.version) > 0 {
                    pool.catch_up(plan, owner, control_plane, &versions);
                }
            }
        }
        for to in hops {
            match self.reason_to_move_together(control_plane, &versions) {
                Some(reason) => self.upgrade_together(plan, pools, control_plane, to, &reason)?,
                None => upgrade_control_plane(plan, owner, pools, control_plane, to)?,
            }
            control_plane = to;
            for pool in &mut *pools {
                pool.catch_up(plan, owner, control_plane, &versions);
            }
        }

        let short_of_goal = pools
            .iter()
            .find_map(|pool| Some((pool, pool.goal.filter(|goal| pool.version < *goal)?)));
        match short_of_goal {
            None => Ok("Azure offers every version that the upgrade passes through.".into()),
            Some((_, goal)) if versions.resolve(goal).is_none() => {
                Err(not_offered(goal, self.region, support_plan))
            }
            Some((pool, goal)) => Err(JobError::new(
                "VersionSkew",
                format!(
                    "The pool {} cannot reach {goal}: the control plane is on {control_plane}.",
                    pool.name
                ),
                "Raise aks.kubernetesVersion too.",
            )),
        }
    }

    /// Returns the versions that the control plane goes through after `from`. There are none unless
    /// the job changes the control plane's version.
    fn hops(&self, from: Version, versions: &Versions) -> Result<Vec<Version>, JobError> {
        let wanted = self.subject.wanted.spec.kubernetes_version;
        let Some(wanted) = wanted.filter(|_| self.asked_for(Kind::Version, None).is_some()) else {
            return Ok(Vec::new());
        };
        if versions.resolve(wanted).is_none() {
            return Err(not_offered(wanted, self.region, SupportPlan::of(self.cluster)));
        }
        versions.hops(from, wanted).ok_or_else(|| {
            JobError::new(
                "VersionNotOffered",
                format!("Azure offers no upgrade path from {from} to {wanted} in this region."),
                "Choose a version from the list of the cluster's upgrades.",
            )
        })
    }

    /// Returns the reason, if any, why Azure would refuse to upgrade only the control plane from
    /// `from`.
    fn reason_to_move_together(&self, from: Version, versions: &Versions) -> Option<String> {
        if versions.has_dropped(from) {
            return Some(format!("{from} is out of support"));
        }
        upgrade_channel(self.cluster).map(|channel| format!("the upgrade channel is {channel}"))
    }

    fn upgrade_together(
        &self,
        plan: &mut Plan<Step>,
        pools: &mut [Pool],
        from: Version,
        to: Version,
        reason: &str,
    ) -> Result<(), JobError> {
        let Subject { wanted, owner, .. } = self.subject;
        let rule =
            format!("Azure upgrades every pool together with the control plane, because {reason}");
        for pool in pools.iter().filter(|pool| pool.version < to) {
            let pin = wanted.pool(pool.name).and_then(|spec| spec.kubernetes_version);
            if let Some(pin) = pin.filter(|pin| *pin < to && *pin != to.without_patch()) {
                return Err(JobError::new(
                    "PoolPinned",
                    format!("{rule}. The pool {} is pinned to {pin}.", pool.name),
                    format!(
                        "Take {} out of the spec, or raise it.",
                        version_path(pool_path(pool.name))
                    ),
                ));
            }
        }
        let others: Vec<_> =
            pools.iter().map(|pool| pool.name).filter(|name| wanted.pool(name).is_none()).collect();
        let warning = match others.as_slice() {
            [] => format!("{rule}."),
            _ => format!(
                "{rule}. That includes these pools, which are not in the spec: {}.",
                abbreviated_list(others)
            ),
        };
        plan.warn("PoolsUpgradedTogether", warning);

        let mut changes = vec![change(aks_path(""), from, to)];
        for pool in pools.iter_mut().filter(|pool| pool.version < to) {
            pool.change_os_if_unsupported(plan, owner, to);
            changes.push(change(pool_path(pool.name), pool.version, to));
            pool.version = to;
        }
        let summary = format!("Upgrade the control plane and every pool to {to}");
        let seconds = usually::UPGRADE_CLUSTER + usually::UPGRADE_POOL;
        let preview = StepPreview::new("upgrade", &owner.resource, summary, seconds);
        plan.then(Step::UpgradeCluster { to }, preview.changing(changes).disruptive());
        Ok(())
    }
}

fn upgrade_control_plane(
    plan: &mut Plan<Step>,
    owner: &Owner,
    pools: &[Pool],
    from: Version,
    to: Version,
) -> Result<(), JobError> {
    if let Some(pool) = pools.iter().find(|pool| to.minors_ahead_of(pool.version) > MAX_SKEW) {
        let message = format!(
            "The pool {} is on {}, which is more than {MAX_SKEW} minor versions behind {to}.",
            pool.name, pool.version
        );
        return Err(JobError::new("VersionSkew", message, "Upgrade or remove that pool first."));
    }
    let summary = format!("Upgrade the control plane to {to}");
    let preview = StepPreview::new("upgrade", &owner.resource, summary, usually::UPGRADE_CLUSTER);
    plan.then(
        Step::UpgradeControlPlane { to },
        preview.changing(vec![change(aks_path(""), from, to)]),
    );
    Ok(())
}

impl Pool<'_, '_> {
    /// Upgrades the pool as far towards its goal as the control plane's version allows.
    fn catch_up(
        &mut self,
        plan: &mut Plan<Step>,
        owner: &Owner,
        control_plane: Version,
        versions: &Versions,
    ) {
        let Some(goal) = self.goal else { return };
        let ceiling = match versions.resolve(goal) {
            Some(exact) => exact.min(control_plane),
            None if goal.minors_ahead_of(control_plane) >= 0 => control_plane,
            None => return,
        };
        while self.version < ceiling {
            let to = versions.next_minor(self.version).map_or(ceiling, |next| next.min(ceiling));
            self.upgrade(plan, owner, to);
        }
    }

    fn upgrade(&mut self, plan: &mut Plan<Step>, owner: &Owner, to: Version) {
        self.change_os_if_unsupported(plan, owner, to);
        let verb = if to == self.version { "Finish upgrading" } else { "Upgrade" };
        let summary = format!("{verb} pool {} to {to}", self.name);
        let preview =
            StepPreview::new("upgrade", &pool_id(owner, self.name), summary, usually::UPGRADE_POOL);
        let preview =
            preview.changing(vec![change(pool_path(self.name), self.version, to)]).disruptive();
        plan.then(Step::UpgradePool { pool: self.name.into(), to }, preview);
        self.version = to;
    }

    /// Changes the pool's OS now if the old OS does not support `next`. Otherwise a change of OS
    /// waits until after the upgrade.
    fn change_os_if_unsupported(&mut self, plan: &mut Plan<Step>, owner: &Owner, next: Version) {
        let is_unsupported = !self.is_os_changed && self.os.is_some_and(|os| !os.runs(next));
        let Some(difference) = self.os_change.filter(|_| is_unsupported) else { return };
        let step = Step::UpdatePool {
            pool: self.name.into(),
            paths: paths_of(&[difference]),
            reimages: true,
        };
        let summary = format!("Update pool {}", self.name);
        let preview =
            StepPreview::new("update", &pool_id(owner, self.name), summary, usually::REIMAGE);
        add_update(plan, step, preview.changing(changes([difference])), &[difference]);
        self.is_os_changed = true;
    }
}

fn version_path(root: Path) -> Path {
    root.child("kubernetesVersion")
}

fn change(root: Path, from: Version, to: Version) -> FieldChange {
    FieldChange { path: version_path(root).to_string(), from: json!(from), to: json!(to) }
}
