//! From what is wanted and what was observed to steps. No I/O.

mod actions;
mod lifecycle;
mod monitoring;
mod pools;
mod update;
mod upgrade;

pub(super) use self::actions::{node_images, power};
pub(super) use self::lifecycle::{BeforeCreate, create, delete};
pub(super) use self::update::{BeforeUpdate, in_scope, update};
use super::differences::Difference;
use super::{Owner, Step};
use crate::azure::{Failure, ResourceId};
use crate::jobs::{FieldChange, Plan};

/// Median seconds in recordings of small clusters, except where marked.
mod usually {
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
    /// An estimate, for what Azure answers with no operation.
    pub const AT_ONCE: u64 = 1;
    /// An estimate, for groups and workspaces.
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
        from: difference.observed.clone(),
        to: difference.wanted.clone(),
    };
    differences.into_iter().map(change).collect()
}
