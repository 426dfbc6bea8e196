//! Finds the jobs that are due, and leases them.
//!
//! The cost of a claim does not grow with the number of jobs. A claim reads an index in order of
//! `run_at`, and stops at the present time, so it never reaches the jobs that sleep. Jobs that wait
//! behind another job are parked, which takes them out of that index.

use std::time::Duration;

use sqlx::Postgres;
use sqlx::postgres::PgArguments;
use sqlx::query::QueryAs;

use super::job::cluster_of_job;
use super::lease::{Claim, LEASE};
use super::{Lease, Queue};
use crate::db::FORMAT;

/// How many of the longest due jobs one search for blocked jobs looks at.
const MOST_TO_PARK: i64 = 1000;

/// Selects the jobs that the indexes `jobs_due` and `jobs_due_by_lane` hold.
macro_rules! from_unparked_jobs {
    () => {
        " FROM jobs WHERE finished_at IS NULL AND parked_behind IS NULL "
    };
}

/// Locks the `$2` longest due jobs that are first in their queue. A canceled job that has not
/// started need not wait its turn, since it will do nothing.
macro_rules! and_first_due {
    () => {
        " AND run_at <= now() AND format <= $1
          AND (cancel_requested OR NOT EXISTS (
              SELECT FROM jobs AS ahead
              WHERE ahead.queue = jobs.queue AND ahead.seq < jobs.seq AND ahead.finished_at IS NULL))
          ORDER BY run_at LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED "
    };
}

/// Leases the jobs whose ids are in `due`.
macro_rules! lease_due {
    () => {
        concat!(
            " UPDATE jobs
             SET epoch = epoch + 1, format = $1, leased = true, woken = false, run_at = now() + $3 * interval '1s',
                 status = CASE WHEN cancel_requested THEN status ELSE 'running' END,
                 started_at = coalesce(started_at, now()),
                 deadline = coalesce(CASE WHEN cancel_requested OR NOT idle THEN deadline END, now() + $4 * interval '1s')
             WHERE id = ANY(ARRAY(SELECT id FROM due))
             RETURNING jobs.id, queue, kind, subject, team, input, retry_of, parent, rollout, created_at, request_id, trace_context,
                 seq, started_at, steps, waiting_for, cancel_requested, deadline, epoch, interruptions, restored, held,
                 coded_warnings(warnings, warning_codes, 'Other') AS warnings, clock_timestamp() AS claimed_at, ",
            cluster_of_job!(),
            " AS cluster, job_lane(team, rollout, parent) AS lane"
        )
    };
}

type ClaimQuery<'a> = QueryAs<'a, Postgres, Claim, PgArguments>;

impl Queue {
    /// Leases the jobs that have been due longest.
    pub async fn claim(&self, limit: usize) -> sqlx::Result<Vec<Lease>> {
        let statement = concat!(
            "WITH due AS MATERIALIZED (SELECT id",
            from_unparked_jobs!(),
            and_first_due!(),
            ")",
            lease_due!()
        );
        self.run_claim(self.claim_query(statement, limit)).await
    }

    /// Leases due jobs that are in none of these lanes. It steps from lane to lane in the index, so
    /// it does not read the backlogs of the lanes that it leaves out.
    pub async fn claim_except(&self, lanes: &[String], limit: usize) -> sqlx::Result<Vec<Lease>> {
        if lanes.is_empty() {
            return self.claim(limit).await;
        }
        let statement = concat!(
            "WITH RECURSIVE lanes (lane, due_at) AS (
                 (SELECT job_lane(team, rollout, parent), run_at",
            from_unparked_jobs!(),
            "ORDER BY 1, 2 LIMIT 1)
                 UNION ALL
                 SELECT next.lane, next.run_at FROM lanes, LATERAL (
                     SELECT job_lane(team, rollout, parent) AS lane, run_at",
            from_unparked_jobs!(),
            "AND job_lane(team, rollout, parent) > lanes.lane ORDER BY 1, 2 LIMIT 1) AS next
             ), due AS MATERIALIZED (
                 SELECT id
                 FROM (SELECT lane FROM lanes WHERE due_at <= now() AND lane <> ALL($5) ORDER BY due_at) AS wanted,
                     LATERAL (SELECT id",
            from_unparked_jobs!(),
            "AND job_lane(team, rollout, parent) = wanted.lane",
            and_first_due!(),
            ") AS first LIMIT $2)",
            lease_due!()
        );
        self.run_claim(self.claim_query(statement, limit).bind(lanes)).await
    }

    fn claim_query<'a>(&self, statement: &'static str, limit: usize) -> ClaimQuery<'a> {
        sqlx::query_as(statement)
            .bind(FORMAT)
            .bind(i64::try_from(limit).unwrap_or(i64::MAX))
            .bind(LEASE.as_secs_f64())
            .bind(self.time_limit.as_secs_f64())
    }

    async fn run_claim(&self, query: ClaimQuery<'_>) -> sqlx::Result<Vec<Lease>> {
        let claims = query.fetch_all(&self.pool).await?;
        Ok(claims.into_iter().map(|claim| Lease::new(self.clone(), claim)).collect())
    }

    /// Parks due jobs that wait their turn, each behind an unfinished job ahead of it. Returns how
    /// many it parked. The order of a queue never depends on this, since a claim checks it anyway.
    ///
    /// A trigger unparks a job when the one ahead ends. That one is locked here, so it cannot end
    /// without seeing what was parked behind it.
    pub async fn park_blocked_jobs(&self) -> sqlx::Result<u64> {
        // The array has every lock taken before the first row is written. A statement cannot lock a
        // row that it has changed, and a parked job may be the one ahead of another.
        let statement = sqlx::query(concat!(
            "WITH blocked AS MATERIALIZED (
                 SELECT own.id, ahead.id AS ahead
                 FROM (SELECT id, queue, seq",
            from_unparked_jobs!(),
            "AND run_at <= now() ORDER BY run_at LIMIT $1) AS due,
                     LATERAL (SELECT id FROM jobs WHERE queue = due.queue AND seq < due.seq AND finished_at IS NULL
                              ORDER BY seq DESC LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) AS ahead,
                     LATERAL (SELECT id FROM jobs WHERE id = due.id AND ahead.id IS NOT NULL AND NOT cancel_requested
                              FOR NO KEY UPDATE SKIP LOCKED) AS own
             )
             UPDATE jobs SET parked_behind = (SELECT ahead FROM blocked WHERE blocked.id = jobs.id)
             WHERE id = ANY(ARRAY(SELECT id FROM blocked))"
        ));
        Ok(statement.bind(MOST_TO_PARK).execute(&self.pool).await?.rows_affected())
    }

    /// Returns the time until the next wait or lease ends.
    pub(super) async fn next_due(&self) -> sqlx::Result<Option<Duration>> {
        let query = sqlx::query_scalar(concat!(
            "SELECT extract(epoch FROM min(run_at) - now())::float8",
            from_unparked_jobs!(),
            "AND run_at > now()"
        ));
        let seconds: Option<f64> = query.fetch_one(&self.pool).await?;
        Ok(seconds.map(Duration::from_secs_f64))
    }
}
