//! Plans the forcing of upgrades.
//!
//! Azure cannot force a single upgrade. Instead, the cluster's settings hold a time, and Azure
//! forces every upgrade that starts before that time. So a forced job sets a time in the near
//! future before each of its upgrades, and turns forcing off at the end.

use std::time::Duration;

use serde_json::Value;

use super::update::{in_scope, restarted_change};
use super::usually;
use crate::aks::{Difference, Owner, PlanOptions, Step, Subject, differences};
use crate::azure::resource::text;
use crate::input::{Scope, Timestamp};
use crate::jobs::{Check, Plan, PlannedStep, StepPreview};

/// Fleetyard never forces upgrades for longer than this, so a later time was set by somebody else.
const LONGEST_OWN_FORCING: Duration = Duration::from_hours(1);

/// Returns the time until which the cluster's settings force upgrades. It may have passed.
pub fn forced_until(cluster: &Value) -> Option<Timestamp> {
    let settings = &cluster["properties"]["upgradeSettings"]["overrideSettings"];
    text(&settings["until"]).parse().ok().filter(|_| settings["forceUpgrade"] == true)
}

/// Adds the steps that force the plan's upgrades, if `options` ask for that. Otherwise it adds a
/// step that ends any forcing which an interrupted job has left on.
/// Returns whether the upgrades will be forced.
pub fn force_upgrades(
    plan: &mut Plan<Step>,
    subject: Subject,
    cluster: &Value,
    options: PlanOptions,
) -> bool {
    let is_upgrade_stage =
        |stage: &[PlannedStep<Step>]| stage.iter().any(|step| step.intent.is_upgrade());
    let Some(first) = plan.stages.iter().position(|stage| is_upgrade_stage(stage)) else {
        // A forced job may have failed at its last step, which is this one.
        if options.force_upgrade && subject.memory.has_forced_upgrades {
            plan.stages.push(forcing_stage(subject.owner, false));
        }
        return false;
    };
    let in_force = forced_until(cluster).filter(|until| *until > options.now);
    let is_ours = |until: &Timestamp| {
        subject.memory.has_forced_upgrades && until.since(options.now) <= LONGEST_OWN_FORCING
    };
    if let Some(until) = in_force.filter(|until| !is_ours(until)) {
        let message = format!(
            "The cluster's settings in Azure force every upgrade that starts before {until}, so \
             disruption budgets do not protect its pods."
        );
        plan.warn("UpgradeForced", message);
        return true;
    }
    if !options.force_upgrade {
        if in_force.is_some() {
            plan.stages.insert(first, forcing_stage(subject.owner, false));
        }
        return false;
    }

    for planned in std::mem::take(&mut plan.stages) {
        if is_upgrade_stage(&planned) {
            plan.stages.push(forcing_stage(subject.owner, true));
        }
        plan.stages.push(planned);
    }
    let last = plan.stages.iter().rposition(|stage| is_upgrade_stage(stage)).unwrap_or(first);
    plan.stages.insert(last + 1, forcing_stage(subject.owner, false));
    plan.warn(
        "UpgradeForced",
        "The upgrade is forced: Azure ignores disruption budgets, and does not check for calls to \
         APIs that the new version removes.",
    );
    true
}

/// Returns a failed check if forcing would restart a failed change that the request is not about.
/// Forcing writes to the whole cluster, so it can restart a change that an upgrade of one pool
/// would not touch.
pub fn check_forcing(
    plan: &Plan<Step>,
    subject: Subject,
    cluster: &Value,
    scope: &Scope,
) -> Option<Check> {
    let Subject { wanted, memory, owner } = subject;
    if !plan.intents().any(|step| matches!(step, Step::ForceUpgrades { .. })) {
        return None;
    }
    let differences = differences(wanted, memory, owner, cluster);
    let asked = in_scope(wanted, scope, &differences);
    let is_redone = |difference: &Difference| {
        plan.intents().any(|step| {
            matches!(step, Step::UpgradeNodeImage { pool, .. } if difference.pool().as_ref() == Some(pool))
        })
    };
    let left_alone = differences
        .iter()
        .filter(|difference| !asked.contains(difference) && !is_redone(difference));
    restarted_change(plan, left_alone).map(|failure| Check::failed("earlierChange", failure.into()))
}

fn forcing_stage(owner: &Owner, on: bool) -> Vec<PlannedStep<Step>> {
    let summary = if on { "Force the next upgrade" } else { "Stop forcing upgrades" };
    let preview =
        StepPreview::new("update", &owner.resource, summary.into(), usually::UPDATE_CLUSTER);
    vec![PlannedStep { intent: Step::ForceUpgrades { on }, preview }]
}
