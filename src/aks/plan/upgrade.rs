//! Upgrades: one minor version at a time, the control plane first and then its pools.

use serde_json::{Value, json};

use super::{pool_id, usually};
use crate::aks::differences::{Difference, Kind};
use crate::aks::fields::{aks_path, pool_path};
use crate::aks::seen::{requested_version, running_version};
use crate::aks::spec::MAX_SKEW;
use crate::aks::{Owner, Step, Subject};
use crate::azure::Versions;
use crate::azure::resource::{State, pools, text};
use crate::input::{KubernetesVersion as Version, Path};
use crate::jobs::{Check, FieldChange, JobError, Plan, StepPreview};

struct Pool<'a> {
    name: &'a str,
    at: Version,
    /// None for a pool that stays: pinned, somebody else's, or about to be replaced.
    goal: Option<Version>,
    /// Where it was going when it broke. Azure shows that version as reached.
    broke_at: Option<Version>,
}

pub(super) fn plan(
    plan: &mut Plan<Step>,
    subject: Subject,
    cluster: &Value,
    asked: &[&Difference],
    versions: &Versions,
) {
    let Some(mut control_plane) = running_version(&cluster["properties"]) else { return };
    let has = |kind, pool: Option<&str>| {
        asked.iter().any(|found| found.kind == kind && found.pool().as_deref() == pool)
    };
    let hops = match subject.wanted.spec.kubernetes_version.filter(|_| has(Kind::Version, None)) {
        None => Vec::new(),
        Some(wanted) => match versions.hops(control_plane, wanted) {
            Some(hops) => hops,
            None => return plan.checks.push(no_way(control_plane, wanted, versions)),
        },
    };
    // In an order of our own, since Azure's may differ between a dry run and its job.
    let mut profiles: Vec<_> = pools(cluster).iter().collect();
    profiles.sort_by_key(|profile| (profile["mode"] != "System", text(&profile["name"])));
    let mut pools: Vec<_> = profiles
        .into_iter()
        .filter_map(|profile| {
            let name = text(&profile["name"]);
            let moves = has(Kind::Version, Some(name)) && !has(Kind::Fixed, Some(name));
            Some(Pool {
                name,
                at: running_version(profile)?,
                goal: subject.wanted.pool_version(name).filter(|_| moves),
                broke_at: requested_version(profile)
                    .max(running_version(profile))
                    .filter(|_| moves && State::among(profile) == State::Broken),
            })
        })
        .collect();

    for pool in &mut pools {
        if let Some(to) = pool.broke_at {
            pool.upgrade(plan, subject.owner, to);
        }
        if hops.is_empty() || control_plane.minors_ahead_of(pool.at) > 0 {
            pool.catch_up(plan, subject.owner, control_plane, versions);
        }
    }
    for to in hops {
        if let Some(pool) = pools.iter().find(|pool| to.minors_ahead_of(pool.at) > MAX_SKEW) {
            let message = format!(
                "The pool {} is on {}, more than {MAX_SKEW} minor versions behind {to}.",
                pool.name, pool.at
            );
            return plan.checks.push(Check::failed(
                "version",
                JobError::new("VersionSkew", message, "Upgrade or remove that pool first."),
            ));
        }
        let preview = StepPreview::new(
            "upgrade",
            &subject.owner.resource,
            format!("Upgrade the control plane to {to}"),
            usually::UPGRADE_CLUSTER,
        );
        plan.then(
            Step::UpgradeControlPlane { to },
            preview.changing(change(aks_path(""), control_plane, to)),
        );
        control_plane = to;
        for pool in &mut pools {
            pool.catch_up(plan, subject.owner, control_plane, versions);
        }
    }
    plan.checks.push(
        match pools.iter().find_map(|pool| Some((pool, pool.goal.filter(|goal| pool.at < *goal)?)))
        {
            None => Check::passed("version", "Azure offers every version on the way."),
            Some((pool, goal)) => {
                let message = format!(
                    "The pool {} cannot reach {goal}: the control plane is on {control_plane}.",
                    pool.name
                );
                Check::failed(
                    "version",
                    JobError::new("VersionSkew", message, "Raise aks.kubernetesVersion too."),
                )
            }
        },
    );
}

impl Pool<'_> {
    /// As far towards its goal as the control plane allows.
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
        while self.at < ceiling {
            let to = versions.next_minor(self.at).map_or(ceiling, |next| next.min(ceiling));
            self.upgrade(plan, owner, to);
        }
    }

    fn upgrade(&mut self, plan: &mut Plan<Step>, owner: &Owner, to: Version) {
        let verb = if to == self.at { "Finish upgrading" } else { "Upgrade" };
        let summary = format!("{verb} pool {} to {to}", self.name);
        let preview =
            StepPreview::new("upgrade", &pool_id(owner, self.name), summary, usually::UPGRADE_POOL);
        let preview = preview.changing(change(pool_path(self.name), self.at, to)).disruptive();
        plan.then(Step::UpgradePool { pool: self.name.into(), to }, preview);
        self.at = to;
    }
}

fn change(root: Path, from: Version, to: Version) -> Vec<FieldChange> {
    vec![FieldChange {
        path: root.child("kubernetesVersion").to_string(),
        from: json!(from),
        to: json!(to),
    }]
}

fn no_way(from: Version, wanted: Version, versions: &Versions) -> Check {
    let message = format!(
        "Azure offers no way from {from} to {wanted} in this region. It offers {}.",
        versions.summary()
    );
    Check::failed(
        "version",
        JobError::new(
            "VersionNotOffered",
            message,
            "Choose one that GET /clusters/NAME/upgrades or `fleetyard get upgrades NAME` lists.",
        ),
    )
}
