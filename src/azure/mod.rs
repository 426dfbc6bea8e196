//! Azure Resource Manager: credentials, requests within a shared budget, and long-running writes.

mod budget;
mod call;
mod client;
mod credentials;
mod error;
pub mod group;
mod id;
mod limits;
mod names;
mod operation;
mod pace;
mod profile;
pub mod resource;
mod sweep;
mod watch;
mod write;

pub use self::call::{Call, Precondition};
pub use self::client::{Azure, Reply, Session, Simulated, found};
pub use self::error::{ArmError, Error, Failure, Remedy};
pub use self::id::ResourceId;
pub use self::names::{GroupName, Location, Tags, VmSize};
pub use self::operation::{Operation, Poll};
pub use self::pace::Pace;
pub use self::profile::{Cloud, Credential, Profile, Subscriptions};
pub use self::sweep::{Sweeper, Waker};
pub use self::write::{Change, Journal, Progress, Verdict, WriteState, advance};

pub const AKS_API_VERSION: &str = "2026-05-01";
pub const AKS_CLUSTER: &str = "Microsoft.ContainerService/managedClusters";
