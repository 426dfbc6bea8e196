//! The back end that writes Flux's own objects, to any cluster whose API server Fleetyard can
//! reach.

mod install;
mod live;
mod objects;
mod write;

pub(super) use self::install::{install, plan_install};
pub(super) use self::live::LiveObjects;
pub(super) use self::write::{apply, remove};
