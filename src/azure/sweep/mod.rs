//! The sweep follows many operations with few requests.
//!
//! Azure allows only two status polls a second in a subscription and region, which is too few for
//! every job to poll its own operation. Instead, a job registers a watch and sleeps. In each round,
//! one replica observes a subscription's watched clusters, and wakes only the jobs whose cluster
//! has come to rest or gone missing.

mod tactic;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use futures_util::{TryStreamExt, stream};
use reqwest::Method;
use serde_json::Value;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use self::tactic::Situation;
use super::limits::Limits;
use super::{AKS_API_VERSION, Azure, Call, Error, ResourceId, resource};
use crate::db::Watchdog;

const READS_AT_ONCE: usize = 8;
const PAUSE_AFTER_FAILED_ROUND: Duration = Duration::from_secs(15);
const LEASE: Duration = Duration::from_secs(8);
const LONGEST_IDLE: Duration = Duration::from_secs(1);
const TIDY_EVERY: Duration = Duration::from_secs(60);

#[async_trait]
pub trait Waker: Send + Sync {
    async fn wake(&self, watchers: &[Uuid]) -> sqlx::Result<()>;
}

#[derive(Clone)]
pub struct Sweeper {
    pub azure: Arc<Azure>,
    pub waker: Arc<dyn Waker>,
}

impl Sweeper {
    pub async fn run(self, shutdown: CancellationToken, watchdog: Watchdog) {
        let sweeps = watchdog.watch("look for due sweeps", LONGEST_IDLE, Watchdog::SHORT_ROUND);
        let tidying =
            watchdog.watch("tidy the watches and the budget", TIDY_EVERY, Watchdog::SHORT_ROUND);
        let mut rounds = JoinSet::new();
        let mut tidy = tokio::time::interval(TIDY_EVERY);
        loop {
            let idle = sweeps.round(self.start_due_rounds(&mut rounds)).await;
            let idle = idle.unwrap_or(LONGEST_IDLE);
            tokio::select! {
                () = shutdown.cancelled() => return,
                () = tokio::time::sleep(idle) => {}
                () = self.azure.watch_added.notified() => {
                    // A burst of jobs adds hundreds of watches. Wait, so that one check serves all.
                    tokio::time::sleep(self.azure.pace.real(LONGEST_IDLE).min(idle / 2)).await;
                }
                Some(_) = rounds.join_next() => {}
                _ = tidy.tick() => tidying.round(self.tidy()).await.unwrap_or_default(),
            }
        }
    }

    /// Starts every round that is due, and returns how long to sleep before checking again.
    async fn start_due_rounds(&self, rounds: &mut JoinSet<()>) -> sqlx::Result<Duration> {
        let due: Vec<(Uuid, i32)> = sqlx::query_as(
            "INSERT INTO azure_sweeps AS sweep (subscription, due_at)
             SELECT DISTINCT subscription, now() + $1 * interval '1s'
             FROM azure_watches LEFT JOIN azure_sweeps USING (subscription)
             WHERE due_at IS NULL OR due_at <= now() ORDER BY subscription
             ON CONFLICT (subscription) DO UPDATE SET due_at = excluded.due_at WHERE sweep.due_at <= now()
             RETURNING subscription, pages",
        )
        .bind(LEASE.as_secs_f64())
        .fetch_all(&self.azure.pool)
        .await?;
        for (subscription, pages) in due {
            rounds.spawn(self.clone().round(subscription, pages.unsigned_abs()));
        }
        let next: Option<f64> = sqlx::query_scalar(
            "SELECT extract(epoch FROM min(due_at) - now())::float8 FROM azure_sweeps
             WHERE subscription IN (SELECT subscription FROM azure_watches)",
        )
        .fetch_one(&self.azure.pool)
        .await?;
        Ok(next
            .map_or(LONGEST_IDLE, |next| Duration::from_secs_f64(next.max(0.0)).min(LONGEST_IDLE)))
    }

    async fn round(self, subscription: Uuid, pages: u32) {
        let mut round = Round { sweeper: &self, subscription, pages, started: Instant::now() };
        let pace = self.azure.pace;
        let outcome = tokio::select! {
            outcome = round.observe() => outcome,
            Err(error) = self.keep_lease(subscription) => Err(error.into()),
        };
        let pause = match outcome {
            Ok(period) => pace.real(period).saturating_sub(round.started.elapsed()),
            Err(error) => {
                tracing::warn!(%subscription, %error, "a sweep failed; its jobs will ask Azure themselves");
                pace.real(PAUSE_AFTER_FAILED_ROUND)
            }
        };
        if let Err(error) = self.postpone(subscription, pause, Some(round.pages)).await {
            tracing::warn!(%subscription, %error, "cannot schedule the next sweep");
        }
    }

    /// Renews the round's lease, so that a slow page does not let a second round start meanwhile.
    async fn keep_lease(&self, subscription: Uuid) -> sqlx::Result<std::convert::Infallible> {
        loop {
            tokio::time::sleep(LEASE / 3).await;
            self.postpone(subscription, LEASE, None).await?;
        }
    }

    async fn postpone(
        &self,
        subscription: Uuid,
        delay: Duration,
        pages: Option<u32>,
    ) -> sqlx::Result<()> {
        sqlx::query(
            "UPDATE azure_sweeps SET due_at = now() + $2 * interval '1s', pages = coalesce($3, pages)
             WHERE subscription = $1",
        )
            .bind(subscription)
            .bind(delay.as_secs_f64())
            .bind(pages.map(i64::from))
            .execute(&self.azure.pool)
            .await
            .map(drop)
    }

    async fn tidy(&self) -> sqlx::Result<()> {
        self.azure.forget_abandoned_watches().await?;
        self.azure.budget.forget_full_buckets().await
    }
}

struct Round<'a> {
    sweeper: &'a Sweeper,
    subscription: Uuid,
    /// How many pages the list of clusters had when it was last read.
    pages: u32,
    started: Instant,
}

impl Round<'_> {
    /// Observes the watched clusters, and returns the time from this round's start to the next's.
    async fn observe(&mut self) -> Result<Duration, Error> {
        let azure = &self.sweeper.azure;
        let limits = Limits::of(&Call::list_clusters(self.subscription));
        let list_tokens =
            azure.budget.tokens_in(limits.provider.as_ref().unwrap_or(&limits.gateway)).await?;
        let watches = azure.watched_in(self.subscription).await?;
        self.started = Instant::now();
        let may_have_succeeded =
            watches.iter().filter(|(_, old_enough)| *old_enough).count() as u32;
        let situation = Situation {
            watched: watches.len() as u32,
            may_have_succeeded,
            pages: self.pages,
            list_tokens,
        };
        let watched = watches.into_iter().map(|(key, _)| key).collect();
        if situation.should_read_individually() {
            self.read_each(watched).await?;
            return Ok(situation.period(situation.watched));
        }
        self.pages = self.list(watched).await?;
        Ok(situation.period(self.pages))
    }

    async fn read_each(&self, watched: HashSet<String>) -> Result<(), Error> {
        let ids: Vec<Result<ResourceId, Error>> =
            watched.iter().flat_map(|key| key.parse()).map(Ok).collect();
        stream::iter(ids).try_for_each_concurrent(READS_AT_ONCE, |id| self.read(id)).await
    }

    async fn read(&self, id: ResourceId) -> Result<(), Error> {
        let cluster = self
            .sweeper
            .azure
            .patiently()
            .find(&Call::on(Method::GET, &id, AKS_API_VERSION))
            .await?;
        Ok(self.report(&[(id.key(), cluster)]).await?)
    }

    /// Lists the subscription's clusters, and returns the number of pages. A watched cluster that
    /// is on no page is reported as absent.
    async fn list(&self, mut unlisted: HashSet<String>) -> Result<u32, Error> {
        let mut next = Some(Call::list_clusters(self.subscription));
        let mut pages = 0;
        while let Some(call) = next {
            let clusters;
            (clusters, next) = self.sweeper.azure.patiently().page(&call).await?;
            pages += 1;
            let watched = clusters.into_iter().filter_map(|cluster| {
                Some((unlisted.take(&resource::id(&cluster)?.key())?, Some(cluster)))
            });
            self.report(&watched.collect::<Vec<_>>()).await?;
        }
        self.report(&unlisted.into_iter().map(|key| (key, None)).collect::<Vec<_>>()).await?;
        Ok(pages)
    }

    async fn report(&self, observations: &[(String, Option<Value>)]) -> sqlx::Result<()> {
        if !observations.is_empty() {
            let watchers = self
                .sweeper
                .azure
                .record_observations(observations, self.started.elapsed())
                .await?;
            self.sweeper.waker.wake(&watchers).await?;
        }
        Ok(())
    }
}
