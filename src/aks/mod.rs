//! AKS clusters: what can be asked for, how to plan it, and the steps that carry a plan out.

mod body;
mod kubeconfig;
mod observe;
mod owner;
mod plan;
mod seen;
mod spec;
mod steps;

pub use self::body::cluster_body;
pub use self::kubeconfig::kubeconfig;
pub use self::observe::{observe_for_create, observe_for_delete};
pub use self::owner::Owner;
pub use self::plan::{plan_create, plan_delete};
pub use self::seen::{Condition, PoolStatus, Seen};
pub use self::spec::AksSpec;
pub use self::steps::{Context, Records, Step};
