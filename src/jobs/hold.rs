//! Holds the jobs of a restored database before they destroy anything.
//!
//! A backup lacks what happened after it, so any of its unfinished jobs may since have been canceled
//! or undone. Such a job is `restored`. It runs as usual, unless its handler says that a step ahead
//! would destroy something. It is then `held` until an admin releases it, or somebody cancels it.

use std::time::Duration;

use serde_json::Value;
use sqlx::PgConnection;
use uuid::Uuid;

use super::changes::announce;
use super::event_data::JobHeldData;
use super::job::StoredStep;
use super::lease::Wait;
use super::{Assignment, Handler, Interrupted, Lease, Queue};
use crate::events::{Event, emit};

/// How often a held job is checked again. If somebody else has meanwhile deleted what the job would
/// destroy, the job can go on.
const RECHECK_INTERVAL: Duration = Duration::from_mins(5);

/// A step that has not ended, as its handler needs it in order to say what it would destroy.
pub struct StepAhead {
    name: String,
    pub intent: Value,
    pub state: Value,
    /// Whether the plan called the step disruptive, or `None` if that was not stored.
    pub disruptive: Option<bool>,
}

impl From<&StoredStep> for StepAhead {
    fn from(step: &StoredStep) -> Self {
        Self {
            name: step.public.name.clone(),
            intent: step.intent.clone(),
            state: step.state.clone(),
            disruptive: step.disruptive,
        }
    }
}

impl Lease {
    /// Whether the job is restored and not canceled. A canceled job starts no further work, so it is never held.
    pub(super) fn may_be_held(&self) -> bool {
        self.job.restored && !self.canceled()
    }
}

/// Returns the wait that holds the job, if any of the steps would destroy something.
pub(super) async fn wait_if_destructive(
    steps: &[StepAhead],
    lease: &Lease,
    handler: &dyn Handler,
) -> Result<Option<Wait>, Interrupted> {
    for step in steps {
        if handler.would_destroy(lease, step).await? {
            return Ok(Some(wait_for_release(&step.name)));
        }
    }
    Ok(None)
}

/// Returns the wait of a held job. `destruction` says what the job would do if it went on.
pub(super) fn wait_for_release(destruction: &str) -> Wait {
    let reason = format!(
        "An admin to release the job, or somebody to cancel it. The job is held because the \
         database may have been restored, and it would do this: {destruction}"
    );
    Wait { is_held: true, ..Wait::idle(RECHECK_INTERVAL, reason) }
}

pub(super) async fn announce_held(
    transaction: &mut PgConnection,
    job: &Assignment,
    reason: &str,
) -> sqlx::Result<()> {
    tracing::warn!(reason, "job held");
    let data = JobHeldData { job: job.reference(), waiting_for: reason.into() };
    emit(transaction, Event::JobHeld, data).await
}

impl Queue {
    /// Lets a restored job and its children destroy what they were asked to, or with `None`, every
    /// restored job. Returns the jobs that were released.
    pub async fn release(
        transaction: &mut PgConnection,
        job: Option<Uuid>,
    ) -> sqlx::Result<Vec<Uuid>> {
        let statement = sqlx::query_scalar(
            "UPDATE jobs SET restored = false, held = false, woken = true,
                 waiting_for = CASE WHEN NOT held THEN waiting_for END,
                 run_at = CASE WHEN held AND NOT leased THEN now() ELSE run_at END
             WHERE id IN (
                 SELECT id FROM jobs WHERE finished_at IS NULL AND restored AND ($1::uuid IS NULL OR $1 IN (id, parent))
                 ORDER BY seq FOR NO KEY UPDATE)
             RETURNING id",
        );
        let released: Vec<Uuid> = statement.bind(job).fetch_all(&mut *transaction).await?;
        for job in &released {
            announce(transaction, *job).await?;
        }
        Ok(released)
    }
}
