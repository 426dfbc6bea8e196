//! Admits a rollout's change to one cluster, by the same rules as a request.
//!
//! There are two ways to try a change without making it. `foresee` only admits it, and makes no call
//! to Azure. `rehearse` also plans it, from what Azure shows now.

mod admit;
mod change;
mod foresee;
mod references;
mod rehearse;
mod restore;
mod start;

pub use self::change::{ChangeTarget, FleetChange};
pub use self::foresee::Foresight;
pub use self::references::is_cluster_reference;
pub use self::rehearse::Rehearsal;
pub use self::start::StartedChange;
