//! The back end for any cluster whose API server Fleetyard can reach: Flux's own objects.

mod install;
mod live;
mod objects;
mod write;

pub(super) use self::install::{install, prepare};
pub(super) use self::live::Live;
pub(super) use self::write::{apply, remove};
