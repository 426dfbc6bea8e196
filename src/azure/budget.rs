//! The request budget that all replicas share. A token is spent before each call, and Azure's reply
//! corrects the balance.
//!
//! A bucket is stored as one timestamp, the time at which it will be full again, so that spending
//! from it takes a single statement.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sqlx::PgPool;

use super::Error;
use super::limits::Limit;
use crate::input::Pace;

/// The part of each limit that Fleetyard uses. The rest is left for the subscription's other users.
const OUR_SHARE: f64 = 0.8;

/// Who spends a token. This decides what happens when a bucket runs low.
#[derive(Clone, Copy)]
pub(super) enum Spender<'a> {
    /// A job that is refused gets a place in its team's line, and comes back later.
    Job { team: &'a str },
    /// A caller that cannot come back later, such as a dry run, waits briefly for a token.
    Patient,
    /// Background work is served only while a bucket is at least half full.
    Background,
}

pub(super) struct Budget {
    pool: PgPool,
    pace: Pace,
    /// When the last refused caller will come back, for each bucket and team.
    lines: Mutex<HashMap<(String, String), Instant>>,
}

impl Budget {
    pub fn new(pool: PgPool, pace: Pace) -> Self {
        Self { pool, pace, lines: Mutex::default() }
    }

    /// Returns the real seconds that it takes to refill one token.
    fn refill_time(&self, limit: &Limit) -> f64 {
        1.0 / (limit.per_second * OUR_SHARE * self.pace.speed())
    }

    /// Returns how many seconds ahead a bucket's `full_at` lies when the bucket holds `tokens`.
    fn debt(&self, limit: &Limit, tokens: f64) -> f64 {
        (limit.burst * OUR_SHARE - tokens) * self.refill_time(limit)
    }

    /// Takes a token from every limit, or from none.
    pub async fn spend(&self, limits: &[&Limit], spender: Spender<'_>) -> Result<(), Error> {
        for (index, limit) in limits.iter().enumerate() {
            let floor = if matches!(spender, Spender::Background) {
                limit.burst * OUR_SHARE / 2.0
            } else {
                1.0
            };
            if let Some((wait, throttled)) = self.take(limit, floor).await? {
                self.refund(&limits[..index]).await?;
                let wait = match spender {
                    Spender::Job { team } => self.join_line(limit, team, wait),
                    _ => wait,
                };
                return Err(Error::Budget { wait, throttled });
            }
        }
        Ok(())
    }

    /// Takes a token if the bucket holds at least `floor`, and returns `None`. Otherwise returns
    /// the time until the next token, and whether Azure itself asked for the pause.
    async fn take(&self, limit: &Limit, floor: f64) -> sqlx::Result<Option<(Duration, bool)>> {
        let (taken, wait, throttled): (bool, f64, bool) = sqlx::query_as(
            "WITH taken AS (
                 INSERT INTO azure_budget AS b (bucket, full_at) VALUES ($1, now() + $2 * interval '1s')
                 ON CONFLICT (bucket) DO UPDATE
                 SET full_at = greatest(b.full_at, now()) + $2 * interval '1s'
                 WHERE greatest(b.full_at - $3 * interval '1s', b.blocked_until) <= clock_timestamp()
                 RETURNING true
             )
             SELECT EXISTS (SELECT FROM taken),
                    extract(epoch FROM greatest(full_at - $3 * interval '1s', blocked_until, now()) - now())::float8,
                    coalesce(blocked_until > now(), false)
             FROM (SELECT) AS always LEFT JOIN azure_budget ON bucket = $1",
        )
        .bind(&limit.bucket)
        .bind(self.refill_time(limit))
        .bind(self.debt(limit, floor))
        .fetch_one(&self.pool)
        .await?;
        Ok((!taken).then(|| {
            (Duration::from_secs_f64(wait.max(self.refill_time(limit) / 10.0)), throttled)
        }))
    }

    /// Spaces a team's refused callers a token apart, so that they do not all return at once. Each
    /// team has its own line, so one team's burst does not put another's request behind it.
    fn join_line(&self, limit: &Limit, team: &str, wait: Duration) -> Duration {
        let now = Instant::now();
        let mut lines = self.lines.lock().expect("no panic while it is held");
        lines.retain(|_, last| *last > now);
        let last = lines.entry((limit.bucket.clone(), team.into())).or_insert(now);
        *last = (*last + Duration::from_secs_f64(self.refill_time(limit))).max(now + wait);
        *last - now
    }

    pub async fn refund(&self, limits: &[&Limit]) -> sqlx::Result<()> {
        for limit in limits {
            sqlx::query(
                "UPDATE azure_budget SET full_at = full_at - $2 * interval '1s' WHERE bucket = $1",
            )
            .bind(&limit.bucket)
            .bind(self.refill_time(limit))
            .execute(&self.pool)
            .await?;
        }
        Ok(())
    }

    /// Lowers a bucket to what Azure says is left, minus the share kept for other users.
    pub async fn correct(&self, limit: &Limit, remaining: f64) -> sqlx::Result<()> {
        // A limit that is over half full is in no danger, so most calls skip the statement.
        if remaining > limit.burst / 2.0 {
            return Ok(());
        }
        self.drain(limit, remaining - limit.burst * (1.0 - OUR_SHARE), Duration::ZERO).await
    }

    /// Stops all spending for `pause` of Azure's time. Spending resumes with one token, not a
    /// burst.
    pub async fn block(&self, limit: &Limit, pause: Duration) -> sqlx::Result<()> {
        self.drain(limit, 1.0, self.pace.real(pause)).await
    }

    /// Leaves at most `tokens` in the bucket at the end of `pause`.
    async fn drain(&self, limit: &Limit, tokens: f64, pause: Duration) -> sqlx::Result<()> {
        sqlx::query(
            "UPDATE azure_budget
             SET full_at = greatest(full_at, now() + ($2 + $3) * interval '1s'),
                 blocked_until = greatest(blocked_until, now() + $3 * interval '1s')
             WHERE bucket = $1",
        )
        .bind(&limit.bucket)
        .bind(self.debt(limit, tokens))
        .bind(pause.as_secs_f64())
        .execute(&self.pool)
        .await
        .map(drop)
    }

    pub async fn tokens_in(&self, limit: &Limit) -> sqlx::Result<f64> {
        let query = sqlx::query_scalar(
            "SELECT extract(epoch FROM greatest(full_at, now()) - now())::float8 FROM azure_budget WHERE bucket = $1",
        );
        let debt = query.bind(&limit.bucket).fetch_optional(&self.pool).await?;
        Ok(self.tokens(limit, debt.unwrap_or_default()))
    }

    fn tokens(&self, limit: &Limit, debt: f64) -> f64 {
        (limit.burst * OUR_SHARE - debt / self.refill_time(limit)).max(0.0)
    }

    /// Returns the kind, subscription and remaining tokens of each of the gateway's buckets.
    pub async fn levels(&self) -> sqlx::Result<Vec<(String, String, f64)>> {
        let debts: Vec<(String, String, f64)> = sqlx::query_as(
            "SELECT split_part(bucket, ' ', 1), split_part(bucket, ' ', 2), extract(epoch FROM greatest(full_at, now()) - now())::float8
             FROM azure_budget WHERE split_part(bucket, ' ', 1) IN ('reads', 'writes', 'deletes')",
        )
        .fetch_all(&self.pool)
        .await?;
        let level = |(kind, subscription, debt): (String, String, f64)| {
            let limit = Limit::of_gateway(&kind, &subscription);
            (kind, subscription, self.tokens(&limit, debt))
        };
        Ok(debts.into_iter().map(level).collect())
    }

    /// Returns the subscriptions whose bucket of one kind is less than three quarters full. Background
    /// work that starts above that level can make some calls before it has to wait. `limit` is the
    /// kind's limit for the subscription `""`.
    pub async fn subscriptions_running_low(&self, limit: Limit) -> sqlx::Result<Vec<String>> {
        // A bucket's name is its kind, a space and its subscription.
        let query = sqlx::query_scalar(
            "SELECT split_part(bucket, ' ', 2) FROM azure_budget
             WHERE starts_with(bucket, $1) AND full_at > now() + $2 * interval '1s'",
        );
        let debt = self.debt(&limit, limit.burst * OUR_SHARE * 0.75);
        query.bind(&limit.bucket).bind(debt).fetch_all(&self.pool).await
    }

    /// Deletes buckets that have been full for an hour, since a missing bucket counts as full.
    pub async fn forget_full_buckets(&self) -> sqlx::Result<()> {
        sqlx::query(
            "DELETE FROM azure_budget WHERE bucket = ANY(ARRAY(
                 SELECT bucket FROM azure_budget WHERE greatest(full_at, blocked_until) < now() - interval '1h'
                 FOR UPDATE SKIP LOCKED))",
        )
            .execute(&self.pool)
            .await
            .map(drop)
    }
}
