use uuid::Uuid;

use crate::access::Denied;
use crate::azure;
use crate::input::{Faults, Name, Path};
use crate::jobs::{JobStatus, Preview};

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no cluster called '{0}'")]
    ClusterNotFound(String),
    #[error("there is no job {0}")]
    JobNotFound(String),
    #[error(transparent)]
    Denied(#[from] Denied),
    #[error(transparent)]
    Invalid(#[from] Faults),
    #[error("the team's policy forbids this: {0}")]
    Policy(Faults),
    #[error("the resource does not meet If-Match or If-None-Match; read it again")]
    PreconditionFailed,
    #[error("this Idempotency-Key was used for a different request; use a new key")]
    IdempotencyKeyReused,
    #[error("a cluster called '{0}' exists already")]
    NameTaken(Name),
    #[error(
        "another cluster in Fleetyard already uses {0}; change that cluster, or name another resource"
    )]
    ResourceTaken(String),
    #[error(
        "the cluster is protected; first set deletionProtection to false, by a PATCH or in its file"
    )]
    DeletionProtected,
    #[error("the cluster is being deleted")]
    BeingDeleted,
    #[error("{0}")]
    Busy(&'static str),
    #[error("{0}")]
    WrongKind(&'static str),
    #[error("the cluster has no Linux pool called '{0}'")]
    PoolNotFound(String),
    #[error(
        "the cluster is still being made, or is not running; its status and its jobs say which"
    )]
    NotReady,
    #[error("the cluster is stopped; start it first")]
    Stopped,
    #[error("this {}, which needs ?{}=true", .0.consequence(), .0.parameter())]
    Unconfirmed(Destruction),
    #[error("the cluster has no Flux configuration called '{0}'")]
    ConfigurationNotFound(String),
    #[error("the configuration has no kustomization called '{0}'")]
    KustomizationNotFound(String),
    #[error("no Azure profile covers the subscription {0}, or the team's policy leaves it out")]
    SubscriptionNotCovered(Uuid),
    #[error("{0}")]
    RegionNotFound(String),
    #[error("the job has already ended as {0}")]
    JobEnded(JobStatus),
    #[error("only a failed or canceled job can be retried, and this one is {0}")]
    NotRetryable(JobStatus),
    #[error("the job's cluster has been deleted")]
    ClusterGone,
    #[error("the later job {0} has changed the same fields, or done the same work")]
    Superseded(Uuid),
    #[error(transparent)]
    Azure(#[from] azure::Error),
    #[error(transparent)]
    Kubernetes(#[from] crate::kubernetes::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

/// Something that a request destroys, and so must confirm.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destruction {
    PoolRemoval(String),
    PoolReplacement(String),
    /// A change of this field gives pools new nodes in place.
    Migration(Path),
    /// The workloads of this kustomization are deleted.
    Prune(String),
}

impl Destruction {
    /// Returns the query parameter that confirms this destruction.
    fn parameter(&self) -> &'static str {
        match self {
            Self::PoolRemoval(_) => "confirmRemove",
            Self::PoolReplacement(_) | Self::Migration(_) => "allowReplace",
            Self::Prune(_) => "confirmPrune",
        }
    }

    fn consequence(&self) -> String {
        match self {
            Self::PoolRemoval(pool) => format!("removes the pool '{pool}' with its nodes"),
            Self::PoolReplacement(pool) => {
                format!("replaces the pool '{pool}' and restarts its pods")
            }
            Self::Migration(path) => {
                format!("replaces nodes and restarts their pods, to change {path}")
            }
            Self::Prune(name) => format!("deletes the workloads of the kustomization '{name}'"),
        }
    }

    /// Says in a dry run's plan that the real request would be refused without a confirmation.
    pub fn add_to_dry_run(&self, plan: &mut Preview) {
        plan.warn("DestructiveChange", format!("This {}.", self.consequence()));
        if plan.confirmations.insert(self.parameter()) {
            let message =
                format!("The real request will be refused without ?{}=true.", self.parameter());
            plan.warn("ConfirmationMissing", message);
        }
    }
}
