//! Bringing a running cluster to its spec, within the fields that a request named.

use serde_json::Value;

use super::{changes, monitoring, pools, refuse, upgrade, usually};
use crate::aks::differences::{Difference, Kind};
use crate::aks::fields::{aks_path, pool_path};
use crate::aks::observe::Workspace;
use crate::aks::owner::cluster_is_stopped;
use crate::aks::seen::is_stopped;
use crate::aks::{Step, Subject, Wanted};
use crate::azure::resource::{self, State, text};
use crate::azure::{Failure, ResourceId, Versions};
use crate::input::Scope;
use crate::jobs::{Plan, StepPreview};

pub struct BeforeUpdate<'a> {
    pub cluster: &'a Value,
    /// All of them, in scope or not.
    pub differences: &'a [Difference],
    /// Set when a version in scope is not met.
    pub versions: Option<&'a Versions>,
    /// Set when monitoring is to be wired up.
    pub workspace: Option<Workspace>,
    pub linked_rule: Option<ResourceId>,
}

/// The differences that a request is about.
pub fn in_scope<'a>(
    wanted: Wanted,
    scope: &Scope,
    differences: &'a [Difference],
) -> Vec<&'a Difference> {
    let by_implication = |difference: &Difference, pool: &str| {
        let (root, spec) = (pool_path(pool), wanted.pool(pool));
        if difference.path == root.child("kubernetesVersion") {
            spec.is_some_and(|spec| spec.kubernetes_version.is_none())
                && scope.touches(&aks_path("kubernetesVersion"))
        } else if difference.path.strip(&root.child("autoscaling")).is_some() {
            spec.is_some_and(|spec| spec.autoscaling.is_none())
                && scope.touches(&root.child("count"))
        } else {
            difference.kind == Kind::LeftoverStandIn && scope.touches(&root)
        }
    };
    let asked = |difference: &&Difference| {
        scope.touches(&difference.path)
            || difference.pool().is_some_and(|pool| by_implication(difference, &pool))
    };
    differences.iter().filter(asked).collect()
}

pub fn update(
    subject: Subject,
    scope: &Scope,
    allow_replace: bool,
    before: &BeforeUpdate,
) -> Plan<Step> {
    let asked = in_scope(subject.wanted, scope, before.differences);
    let mut plan =
        Plan { warnings: without_effect(subject.wanted, scope, before.cluster), ..Plan::default() };
    if let Some(workspace) = &before.workspace {
        monitoring::prepare(&mut plan, subject.owner, workspace);
    }
    // A broken cluster's write reaches its pools, so any that are at fault are mended first.
    let broken = State::of(before.cluster) == State::Broken;
    if !broken {
        update_cluster(&mut plan, subject, &asked);
    }
    if let Some(versions) = before.versions {
        upgrade::plan(&mut plan, subject, before.cluster, &asked, versions);
    }
    pools::plan(&mut plan, subject, before, &asked, scope, allow_replace);
    if broken {
        update_cluster(&mut plan, subject, &asked);
    }
    match &before.workspace {
        Some(workspace) => {
            monitoring::link(&mut plan, subject, workspace, before.linked_rule.as_ref())
        }
        None if subject.wanted.spec.workspace().is_none()
            && scope.touches(&aks_path("monitoring")) =>
        {
            monitoring::unlink(&mut plan, subject);
        }
        None => {}
    }

    if !plan.stages.is_empty() && is_stopped(before.cluster) {
        return refuse("power", cluster_is_stopped());
    }
    let left_alone = before.differences.iter().filter(|difference| !asked.contains(difference));
    match restarted_change(&plan, left_alone) {
        Some(failure) => refuse("earlierChange", failure),
        None => plan,
    }
}

/// What a patch names, and its job will not act on.
fn without_effect(wanted: Wanted, scope: &Scope, cluster: &Value) -> Vec<String> {
    let names = resource::pools(cluster).iter().map(|profile| text(&profile["name"]));
    let warning = |name: &str| match (wanted.pool(name), pool_path(name)) {
        (None, path) if scope.0.contains(&path) && !wanted.retired.contains(&path) => {
            Some(format!("The pool {name} stays: it is not in the spec, so it is not Fleetyard's."))
        }
        (Some(pool), path)
            if pool.autoscaling.is_some()
                && pool.count.is_some()
                && scope.0.contains(&path.child("count")) =>
        {
            Some(format!("The autoscaler sizes the pool {name}, so its count has no effect."))
        }
        _ => None,
    };
    names.filter_map(warning).collect()
}

fn update_cluster(plan: &mut Plan<Step>, subject: Subject, asked: &[&Difference]) {
    let own = asked.iter().copied().filter(|difference| difference.pool().is_none());
    let (fixed, own): (Vec<_>, Vec<_>) = own.partition(|difference| difference.kind == Kind::Fixed);
    for Difference { path, observed, .. } in fixed {
        plan.warnings.push(format!("{path} is {observed} in Azure, which cannot change it."));
    }
    let own = not_mended_by_upgrade(own);
    if !own.is_empty() {
        let id = &subject.owner.resource;
        let preview = StepPreview::new(
            "update",
            id,
            format!("Update AKS cluster {}", id.name()),
            usually::UPDATE_CLUSTER,
        );
        plan.then(Step::UpdateCluster { paths: paths_of(&own) }, preview.changing(changes(own)));
    }
}

/// Of one resource's differences. An upgrade is a write too, and so mends what is merely broken.
pub(super) fn not_mended_by_upgrade(own: Vec<&Difference>) -> Vec<&Difference> {
    let upgrades = own.iter().any(|difference| difference.kind == Kind::Version);
    let needs_own_write = |difference: &&Difference| match difference.kind {
        Kind::Setting => true,
        Kind::Unfinished(_) | Kind::Broken => !upgrades,
        _ => false,
    };
    own.into_iter().filter(needs_own_write).collect()
}

pub(super) fn paths_of(differences: &[&Difference]) -> Scope {
    Scope(differences.iter().map(|difference| difference.path.clone()).collect())
}

/// Azure keeps a failed change's values, and takes it up again at the next write to the resource.
fn restarted_change<'a>(
    plan: &Plan<Step>,
    mut left_alone: impl Iterator<Item = &'a Difference>,
) -> Option<Failure> {
    let restarts = |step: &Step, pool: Option<String>| match step {
        Step::UpdateCluster { .. } | Step::UpgradeControlPlane { .. } => true,
        Step::UpdatePool { pool: written, .. } | Step::UpgradePool { pool: written, .. } => {
            Some(written) == pool.as_ref()
        }
        _ => false,
    };
    left_alone.find_map(|difference| {
        let Kind::Unfinished(job) = difference.kind else { return None };
        plan.intents().any(|step| restarts(step, difference.pool())).then(|| {
            let by = job.map(|job| format!(", by job {job},")).unwrap_or_default();
            Failure::new(
                "EarlierChangeUnfinished",
                format!("An earlier change to {}{by} did not finish, and this write would start it again.", difference.path),
                "Finish it first: retry that job, name the field in this request, or reconcile the cluster.",
            )
        })
    })
}
