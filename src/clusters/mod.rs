//! The inventory: accepting a change to a cluster, running its job, and reading the result.

mod accept;
mod advice;
mod cancel;
mod connect;
mod credentials;
mod discovered;
mod drift;
mod error;
mod expiry;
mod external;
mod gitops_view;
mod groups;

mod observer;
mod order;
mod read;
mod record;
mod run;
mod selection;
mod self_managed;
mod sight;
mod spec;
mod view;

use std::sync::Arc;

use sqlx::PgPool;
use uuid::Uuid;

pub use self::accept::{
    Amended, Amendment, Confirmations, Edit, GitopsPlace, Mandate, Outcome, Request, Terms,
};
pub use self::advice::Converted;
pub use self::connect::{Connections, connect_by};
pub use self::credentials::NewNode;
pub use self::discovered::{Discovered, Gateway, Listed};
pub use self::error::Error;
pub use self::external::read_kubeconfig;
pub use self::gitops_view::{ConfigurationView, KustomizationView};
pub use self::observer::Observer;
pub use self::order::Task;
pub use self::read::visible_job;
pub use self::selection::{Selected, select};
pub use self::spec::ClusterSpec;
pub use self::view::{Cluster, ClusterFilter, Phase};
use crate::access::Policy;
use crate::azure::Azure;
use crate::db::Vault;
use crate::gitops;
use crate::jobs::Queue;

#[derive(Clone)]
pub struct Clusters {
    pub pool: PgPool,
    pub queue: Queue,
    pub azure: Arc<Azure>,
    pub vault: Vault,
    pub connections: Connections,
    pub sources: Arc<dyn Gateway>,
    pub policy: Arc<Policy>,
    pub gitops: Arc<gitops::Settings>,
    pub self_managed: Arc<crate::self_managed::Settings>,
    pub installation: Uuid,
}
