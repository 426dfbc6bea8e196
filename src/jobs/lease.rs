//! Holding a job. Every write names the epoch of its claim, so that a worker which lost the job
//! changes nothing.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::Value;
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, PgExecutor, PgTransaction};
use uuid::Uuid;

use super::changes::announce;
use super::{Ending, Interrupted, Queue};
use crate::db::FORMAT;
use crate::input::{Name, Timestamp};

pub(super) const LEASE: Duration = Duration::from_secs(6);

/// What a worker needs to know of its job.
#[derive(Debug, FromRow)]
pub struct Assignment {
    pub id: Uuid,
    pub queue: Uuid,
    pub kind: String,
    pub subject: String,
    pub team: Name,
    pub input: Value,
    pub retry_of: Option<Uuid>,
    pub parent: Option<Uuid>,
    pub rollout: Option<String>,
    pub created_at: Timestamp,
    pub request_id: Option<String>,
    pub started_at: Timestamp,
}

/// The parts of a job that its holder writes.
#[derive(Clone, Debug, FromRow)]
pub(super) struct StoredState {
    pub steps: Option<Value>,
    pub waiting_for: Option<String>,
    pub warnings: Vec<String>,
}

/// The parts that others may change during a lease.
#[derive(Clone, Copy, FromRow)]
struct Orders {
    cancel_requested: bool,
    deadline: Timestamp,
}

#[derive(FromRow)]
struct Claim {
    #[sqlx(flatten)]
    job: Assignment,
    #[sqlx(flatten)]
    state: StoredState,
    #[sqlx(flatten)]
    orders: Orders,
    epoch: i64,
    claimed_at: Timestamp,
}

pub struct Lease {
    pub job: Assignment,
    pub(super) state_when_claimed: StoredState,
    pub(super) queue: Queue,
    epoch: i64,
    orders: Mutex<Orders>,
    claimed_at: (Timestamp, Instant),
}

impl Queue {
    /// Leases due jobs that are first in their queue. A canceled job that has not started need not
    /// wait its turn, since it will do nothing.
    pub async fn claim(&self, limit: usize) -> sqlx::Result<Vec<Lease>> {
        self.claim_except(&[], limit).await
    }

    pub async fn claim_except(&self, teams: &[String], limit: usize) -> sqlx::Result<Vec<Lease>> {
        let claims: Vec<Claim> = sqlx::query_as(
            "WITH due AS MATERIALIZED (
                 SELECT id FROM jobs
                 WHERE finished_at IS NULL AND run_at <= now() AND format <= $1 AND team <> ALL($5)
                   AND (cancel_requested OR NOT EXISTS (
                       SELECT FROM jobs AS ahead
                       WHERE ahead.queue = jobs.queue AND ahead.seq < jobs.seq AND ahead.finished_at IS NULL))
                 ORDER BY run_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED
             )
             UPDATE jobs
             SET epoch = epoch + 1, format = $1, leased = true, woken = false, run_at = now() + $3 * interval '1s',
                 status = CASE WHEN cancel_requested THEN status ELSE 'running' END,
                 started_at = coalesce(started_at, now()),
                 deadline = coalesce(deadline, now() + $4 * interval '1s')
             FROM due WHERE jobs.id = due.id
             RETURNING jobs.id, queue, kind, subject, team, input, retry_of, parent, rollout, created_at, request_id,
                 started_at, steps, waiting_for, warnings, cancel_requested, deadline, epoch,
                 clock_timestamp() AS claimed_at",
        )
        .bind(FORMAT)
        .bind(i64::try_from(limit).unwrap_or(i64::MAX))
        .bind(LEASE.as_secs_f64())
        .bind(self.time_limit.as_secs_f64()).bind(teams)
        .fetch_all(&self.pool)
        .await?;
        let lease = |claim: Claim| Lease {
            job: claim.job,
            state_when_claimed: claim.state,
            queue: self.clone(),
            epoch: claim.epoch,
            orders: Mutex::new(claim.orders),
            claimed_at: (claim.claimed_at, Instant::now()),
        };
        Ok(claims.into_iter().map(lease).collect())
    }

    /// The time until the next wait or lease ends.
    pub(super) async fn next_due(&self) -> sqlx::Result<Option<Duration>> {
        let seconds: Option<f64> = sqlx::query_scalar(
            "SELECT extract(epoch FROM min(run_at) - now())::float8 FROM jobs
             WHERE finished_at IS NULL AND run_at > now()",
        )
        .fetch_one(&self.pool)
        .await?;
        Ok(seconds.map(Duration::from_secs_f64))
    }
}

impl Lease {
    /// By the database's clock.
    pub fn now(&self) -> Timestamp {
        self.claimed_at.0 + self.claimed_at.1.elapsed()
    }

    pub fn canceled(&self) -> bool {
        self.orders().cancel_requested
    }

    pub fn deadline(&self) -> Timestamp {
        self.orders().deadline
    }

    fn orders(&self) -> std::sync::MutexGuard<'_, Orders> {
        self.orders.lock().expect("no panic while it is held")
    }

    pub async fn renew(&self) -> Result<(), Interrupted> {
        self.renew_in(&self.queue.pool).await
    }

    async fn renew_in(&self, db: impl PgExecutor<'_>) -> Result<(), Interrupted> {
        let orders: Option<Orders> = sqlx::query_as(
            "UPDATE jobs SET run_at = clock_timestamp() + $3 * interval '1s'
             WHERE id = $1 AND epoch = $2 AND leased RETURNING cancel_requested, deadline",
        )
        .bind(self.job.id)
        .bind(self.epoch)
        .bind(LEASE.as_secs_f64())
        .fetch_optional(db)
        .await?;
        *self.orders() = orders.ok_or(Interrupted::LeaseLost)?;
        Ok(())
    }

    pub async fn begin(&self) -> sqlx::Result<PgTransaction<'static>> {
        self.queue.pool.begin().await
    }

    /// Commits work done on the job's behalf, if the job is still ours. The job's row is locked
    /// last, as everywhere, so that no two transactions wait on each other.
    pub async fn commit(&self, mut transaction: PgTransaction<'_>) -> Result<(), Interrupted> {
        self.renew_in(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Stores progress and keeps the job.
    pub(super) async fn save(&self, state: &StoredState) -> Result<(), Interrupted> {
        self.write(&mut *self.queue.pool.acquire().await?, state, None, None).await
    }

    /// Stores progress and lets go of the job until `delay` has passed, or its deadline.
    pub(super) async fn sleep(
        &self,
        state: &StoredState,
        delay: Duration,
    ) -> Result<(), Interrupted> {
        self.write(&mut *self.queue.pool.acquire().await?, state, Some(delay), None).await
    }

    pub(super) async fn finish(
        &self,
        mut transaction: PgTransaction<'_>,
        state: &StoredState,
        ending: &Ending,
    ) -> Result<(), Interrupted> {
        self.write(&mut transaction, state, Some(Duration::ZERO), Some(ending)).await?;
        transaction.commit().await?;
        Ok(self.queue.wake(self.job.parent.as_slice()).await?)
    }

    async fn write(
        &self,
        connection: &mut PgConnection,
        state: &StoredState,
        release_for: Option<Duration>,
        ending: Option<&Ending>,
    ) -> Result<(), Interrupted> {
        let orders: Option<Orders> = sqlx::query_as(
            "UPDATE jobs
             SET steps = $3, waiting_for = $4, warnings = $5, leased = $6,
                 run_at = CASE WHEN $6 THEN now() + $7 * interval '1s'
                               WHEN woken THEN now()
                               ELSE least(now() + $7 * interval '1s', deadline) END,
                 status = coalesce($8, status), error = $9,
                 finished_at = CASE WHEN $8 IS NOT NULL THEN clock_timestamp() END
             WHERE id = $1 AND epoch = $2 AND leased RETURNING cancel_requested, deadline",
        )
        .bind(self.job.id)
        .bind(self.epoch)
        .bind(&state.steps)
        .bind(&state.waiting_for)
        .bind(&state.warnings)
        .bind(release_for.is_none())
        .bind(release_for.unwrap_or(LEASE).as_secs_f64())
        .bind(ending.map(Ending::status))
        .bind(ending.and_then(Ending::error).map(Json))
        .fetch_optional(&mut *connection)
        .await?;
        *self.orders() = orders.ok_or(Interrupted::LeaseLost)?;
        // Most turns end in the same wait as they began, which is no news to anyone.
        let same_wait = ending.is_none()
            && state.waiting_for == self.state_when_claimed.waiting_for
            && state.steps == self.state_when_claimed.steps;
        if !same_wait {
            announce(connection, self.job.id).await?;
        }
        Ok(())
    }
}
