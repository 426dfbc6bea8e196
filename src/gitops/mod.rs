//! Flux configurations: one spec and one planner, over Azure's extension or Flux's own objects.

pub mod amend;
mod azure;
mod differences;
mod fields;
mod memory;
mod native;
mod plan;
mod site;
mod spec;
mod status;
mod steps;
mod survey;

pub use self::azure::import;
pub use self::memory::{Deployed, Memory, Seen};
pub use self::site::{Connector, Error, Settings, Site};
pub use self::spec::{
    Backend, Configuration, Configurations, FluxName, Kustomization, config_path,
    kustomization_path,
};
pub use self::status::{Compliance, PartStatus, Status};
pub use self::steps::{Context, Records, Step};
pub use self::survey::{Goal, Presence, Subject, observe, survey};
