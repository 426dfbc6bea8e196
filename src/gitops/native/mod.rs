//! The back end that writes Flux's own objects, to any cluster whose API server Fleetyard can
//! reach.

mod install;
mod inventory;
mod live;
mod lockdown;
mod objects;
mod request;
mod unmanaged;
mod write;

pub(super) use self::install::{check_lockdown, install, plan_install};
pub(super) use self::live::LiveObjects;
pub(super) use self::request::{Failing, RequestState, request_sync, request_sync_at_once};
pub(super) use self::unmanaged::list_unmanaged;
pub(super) use self::write::{apply, remove};
