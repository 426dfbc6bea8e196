//! AKS clusters: what can be asked for, how to plan it, and the steps that carry a plan out.

pub mod amend;
mod body;
mod companions;
mod condition;
mod differences;
mod fields;
mod import;
mod kubeconfig;
mod memory;
mod observe;
pub mod offers;
mod owner;
mod plan;
mod preflight;
pub mod rancher;
mod seen;
mod spec;
mod steps;
mod support;
mod survey;
mod version_advice;
mod wanted;

pub use self::body::cluster_body;
pub use self::condition::{Breakage, Condition};
pub use self::differences::differences;
pub use self::import::import;
pub use self::kubeconfig::{access, kubeconfig};
pub use self::memory::{Memory, Note};
pub use self::observe::read_cluster;
pub use self::owner::{OWNER_TAG, Owner, cluster_is_stopped, unique_name};
pub use self::seen::{PoolStatus, Seen, node_group};
pub use self::spec::{AksSpec, Linux, PoolName, Taint, Tier, read_zones};
pub use self::steps::{Context, Records, Step};
pub use self::survey::{Goal, Subject, survey, survey_delete};
pub use self::wanted::Wanted;
