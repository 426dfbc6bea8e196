use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use sqlx::PgConnection;

use super::{ActiveStep, Assignment, JobError, JobStatus, Lease, Plan};

/// Gives jobs their meaning. Any call may be repeated, here or on another replica.
#[async_trait]
pub trait Handler: Send + Sync {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted>;

    /// Makes one move. Once the job is canceled, it should bring the step to a safe end.
    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted>;

    /// Records the outcome, in the transaction that ends the job.
    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()>;
}

pub enum Planning {
    Ready(Plan<Value>),
    Wait { delay: Duration, reason: String },
    Failed(JobError),
}

pub enum Move {
    Done,
    /// The reason becomes one of the job's warnings.
    Skipped(String),
    Wait {
        delay: Duration,
        reason: String,
    },
    Failed(JobError),
    /// Ended early, because the job was canceled.
    Stopped,
}

#[derive(Debug)]
pub enum Ending {
    Succeeded,
    Failed(JobError),
    Canceled,
}

impl Ending {
    pub fn status(&self) -> JobStatus {
        match self {
            Self::Succeeded => JobStatus::Succeeded,
            Self::Failed(_) => JobStatus::Failed,
            Self::Canceled => JobStatus::Canceled,
        }
    }

    pub fn error(&self) -> Option<&JobError> {
        match self {
            Self::Failed(error) => Some(error),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Interrupted {
    /// The lease lapses, and the job resumes from what was last stored.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    #[error("another worker has taken the job")]
    LeaseLost,
    #[error("the stored job cannot be read: {0}")]
    Unreadable(#[from] serde_json::Error),
}
