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
    #[error("another cluster in Fleetyard stands for {0}")]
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
    #[error("this removes the pool '{0}' with its nodes, which needs ?confirmRemove=true")]
    RemovalUnconfirmed(String),
    #[error("this replaces the pool '{0}' and restarts its pods, which needs ?allowReplace=true")]
    ReplacementUnconfirmed(String),
    #[error("changing {0} replaces nodes and restarts their pods, which needs ?allowReplace=true")]
    MigrationUnconfirmed(Path),
    #[error(
        "this deletes the workloads of the kustomization '{0}', which needs ?confirmPrune=true"
    )]
    PruneUnconfirmed(String),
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

impl Error {
    /// Notes in a dry run's plan that the real request lacks a confirmation.
    pub fn foretell(&self, plan: &mut Preview) {
        plan.warnings.push(format!("The real request will be refused: {self}."));
        plan.confirmations.extend(match self {
            Self::RemovalUnconfirmed(_) => Some("confirmRemove"),
            Self::ReplacementUnconfirmed(_) | Self::MigrationUnconfirmed(_) => Some("allowReplace"),
            Self::PruneUnconfirmed(_) => Some("confirmPrune"),
            _ => None,
        });
    }
}
