//! kubeadm clusters on Azure's machines: what can be asked for, the resources that it takes, and the steps.

mod addons;
pub mod amend;
mod authority;
mod checks;
mod connection;
mod differences;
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
pub use self::memory::{Memory, Note, Shown};
pub use self::observe::{Condition, Look};
pub use self::plan::Goal;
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
    pub shown: &'a Shown,
}

/// Paths in jobs, plans and drift start at the root of the cluster's spec.
fn spec_path(dotted: &str) -> Path {
    Path::dotted("selfManaged").join(&Path::dotted(dotted))
}
