//! kubeadm clusters on Azure's machines: what can be asked for, the resources that it takes, and the steps.

// A new step or part must not fall into an arm that was written without it in mind.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod addons;
pub mod amend;
mod authority;
mod checks;
mod connection;
mod differences;
#[expect(clippy::wildcard_enum_match_arm, reason = "it matches on JSON, whose variants are fixed")]
pub mod kops;
mod kubeadm;
mod layout;
mod machines;
mod memory;
mod network;
mod observe;
mod plan;
mod spec;
mod steps;
mod teardown;

pub use self::addons::Settings;
pub use self::authority::Authority;
pub use self::kubeadm::API_PORT;
pub use self::layout::Part;
pub use self::memory::{Memory, Note, Resources};
pub use self::observe::{Condition, Instance, Observation};
pub use self::plan::{Findings, Goal};
pub use self::spec::SelfManagedSpec;
pub use self::steps::{Context, Records, Step};

use crate::input::{Name, Path};

/// One cluster, as Fleetyard knows it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub record: uuid::Uuid,
    pub name: &'a Name,
    pub spec: &'a SelfManagedSpec,
    pub memory: &'a Memory,
    pub resources: &'a Resources,
}

/// Paths in jobs, plans and drift start at the root of the cluster's spec.
fn spec_path(dotted: &str) -> Path {
    Path::dotted("selfManaged").join(&Path::dotted(dotted))
}
