//! Azure Resource Manager: credentials, requests within a shared budget, and long-running writes.

mod budget;
mod call;
mod catalog;
mod client;
mod credentials;
mod error;
pub mod group;
mod id;
pub mod kinds;
mod limits;
mod metrics;
mod names;
mod operation;
mod pace;
pub mod plain;
pub mod probe;
mod profile;
pub mod resource;
pub mod roles;
mod sweep;
mod versions;
mod watch;
pub mod workspace;
mod write;

pub use self::call::{Call, Precondition};
pub use self::catalog::{Catalog, Known, Quota, SizeOffer};
pub use self::client::{Azure, Reply, Session, Simulated, found};
pub use self::error::{ArmError, Error, Failure, Remedy};
pub use self::id::ResourceId;
pub use self::names::{GroupName, Location, Tags, VmSize};
pub use self::operation::{Operation, Poll};
pub use self::pace::Pace;
pub use self::profile::{Cloud, Credential, Profile, Subscriptions};
pub use self::sweep::{Sweeper, Waker};
pub use self::versions::Versions;
pub use self::write::{Change, Journal, Progress, Verdict, WriteState, advance};

pub const AKS_API_VERSION: &str = "2026-05-01";
pub const AKS_CLUSTER: &str = "Microsoft.ContainerService/managedClusters";
pub const ARC_CLUSTER: &str = "Microsoft.Kubernetes/connectedClusters";
pub const ARC_API_VERSION: &str = "2024-01-01";
const PROVIDERS_API_VERSION: &str = "2021-04-01";
