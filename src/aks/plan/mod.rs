//! Turns a spec and an observation into the steps of a job.
//!
//! The planners do no I/O: `survey` reads everything that they need beforehand. So a job and its
//! dry run get the same plan from the same observation.

mod actions;
mod cluster;
mod force;
mod lifecycle;
mod monitoring;
mod pools;
mod update;
mod upgrade;

use std::time::Duration;

pub use self::actions::{node_images, power, rotation};
pub use self::force::{check_forcing, force_upgrades, forced_until};
pub(super) use self::lifecycle::remove_made;
pub use self::lifecycle::{BeforeCreate, create, delete, register_provider};
pub(super) use self::monitoring::create_workspace;
pub use self::update::{BeforeUpdate, in_scope, update};
use super::differences::{Difference, Kind};
use super::{Owner, Step};
use crate::azure::{Failure, ResourceId};
use crate::input::Scope;
use crate::jobs::{FieldChange, Plan, StepPreview};

pub(super) const ALLOW_REPLACE_HINT: &str =
    "Make the change again, and allow the replacement (allowReplace=true).";
pub(super) const ASSIGN_ROLE_HINT: &str =
    "Have the role assigned in Azure, and try again. Or set aks.roleAssignments to 'create'.";
/// Microsoft's patches for the add-on's NGINX controller ran through November 2026.
const APP_ROUTING_WARNING: &str = "aks.appRouting installs an NGINX ingress controller that is out \
    of support, and gets no security patches. Azure's replacement is application routing with the \
    Gateway API.";

/// How many seconds each operation usually takes. These are medians from recordings of small
/// clusters, except where marked as estimates.
pub(super) mod usually {
    pub const CREATE_CLUSTER: u64 = 307;
    pub const UPDATE_CLUSTER: u64 = 113;
    pub const UPGRADE_CLUSTER: u64 = 868;
    pub const DELETE_CLUSTER: u64 = 180;
    pub const ADD_POOL: u64 = 176;
    pub const UPDATE_POOL: u64 = 69;
    pub const UPGRADE_POOL: u64 = 964;
    pub const DELETE_POOL: u64 = 38;
    pub const STOP: u64 = 106;
    pub const START: u64 = 258;
    /// This is an estimate: reimaging a pool is the same work as upgrading it.
    pub const REIMAGE: u64 = UPGRADE_POOL;
    /// This is an estimate: Microsoft says that a rotation takes up to 30 minutes.
    pub const ROTATE_CERTIFICATES: u64 = 1800;
    /// This is an estimate, for writes that Azure finishes without a long-running operation.
    pub const AT_ONCE: u64 = 1;
    /// This is an estimate, for resource groups and workspaces.
    pub const BRIEFLY: u64 = 20;
}

pub(super) fn refuse(check: &'static str, failure: Failure) -> Plan<Step> {
    Plan::refused(check, failure.into())
}

fn pool_id(owner: &Owner, pool: &str) -> ResourceId {
    owner.resource.child(&format!("agentPools/{pool}"))
}

fn changes<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> Vec<FieldChange> {
    let change = |difference: &Difference| FieldChange {
        path: difference.path.to_string(),
        from: if difference.is_unfinished() {
            "(unknown, since its last change did not finish)".into()
        } else {
            difference.observed.clone()
        },
        to: difference.wanted.clone(),
    };
    differences.into_iter().map(change).collect()
}

fn paths_of(differences: &[&Difference]) -> Scope {
    Scope(differences.iter().map(|difference| difference.path.clone()).collect())
}

/// Returns the differences of one pool, or of the cluster itself, that need an update step. A
/// broken resource needs no such step if it is also upgraded, because the upgrade's write repairs
/// it.
fn needing_update(differences: Vec<&Difference>) -> Vec<&Difference> {
    let upgrades = differences.iter().any(|difference| difference.kind == Kind::Version);
    let needs_own_write = |difference: &&Difference| match difference.kind {
        Kind::Setting | Kind::Migration => true,
        Kind::Unfinished(_) | Kind::Broken => !upgrades,
        Kind::Fixed
        | Kind::Version
        | Kind::MissingPool
        | Kind::RetiredPool
        | Kind::LeftoverStandIn => false,
    };
    differences.into_iter().filter(needs_own_write).collect()
}

fn any_reimages(differences: &[&Difference]) -> bool {
    differences.iter().any(|difference| difference.effect.reimages())
}

/// Adds the step that removes `differences`, and warns of any disruption that it causes.
fn add_update(
    plan: &mut Plan<Step>,
    step: Step,
    mut preview: StepPreview,
    differences: &[&Difference],
) {
    let mut disruptions: Vec<_> = differences
        .iter()
        .filter_map(|difference| Some((&difference.path, difference.effect.disruption()?)))
        .collect();
    disruptions.dedup_by_key(|(_, what)| *what);
    preview.disruptive |= !disruptions.is_empty();
    for (path, what) in disruptions {
        plan.warn("DisruptiveChange", format!("Changing {path} {what}."));
    }
    if any_reimages(differences) {
        preview.usually_takes = Duration::from_secs(usually::REIMAGE);
    }
    plan.then(step, preview);
}
