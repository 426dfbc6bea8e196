use std::collections::HashSet;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::lease::LEASE;
use super::turn::Turn;
use super::{Handler, Interrupted, Lease, Queue};

/// Work that another replica accepted, or left behind, is found this soon.
const LONGEST_IDLE: Duration = Duration::from_secs(1);
const OTHERS_FIRST_EVERY: Duration = Duration::from_millis(50);

/// Claims due jobs, and gives each a turn.
pub struct Worker {
    pub queue: Queue,
    pub handler: Arc<dyn Handler>,
    /// Turns at once. A job that is waiting takes up none.
    pub concurrency: usize,
}

/// Jobs are claimed longest due first. So that one team's backlog does not stand before another's
/// request, now and then the teams that have not been served go first, until all have been.
struct Fairness {
    served: HashSet<String>,
    since: Instant,
    has_backlog: bool,
}

impl Fairness {
    async fn claim(&mut self, queue: &Queue, free: usize) -> sqlx::Result<Vec<Lease>> {
        let mut leases = Vec::new();
        if self.since.elapsed() >= OTHERS_FIRST_EVERY {
            self.since = Instant::now();
            if self.has_backlog {
                leases =
                    queue.claim_except(&Vec::from_iter(self.served.iter().cloned()), free).await?;
            }
            if leases.len() < free {
                self.served.clear();
            }
        }
        if leases.len() < free {
            leases.extend(queue.claim(free - leases.len()).await?);
        }
        self.has_backlog = leases.len() == free;
        self.served.extend(leases.iter().map(|lease| lease.job.team.to_string()));
        Ok(leases)
    }
}

impl Worker {
    /// After `shutdown`, returns once the turns in hand have stored their progress.
    pub async fn run(self, shutdown: CancellationToken) {
        let mut turns = JoinSet::new();
        let mut fairness =
            Fairness { served: HashSet::new(), since: Instant::now(), has_backlog: false };
        while !shutdown.is_cancelled() {
            let idle = self.start_turns(&mut turns, &mut fairness).await.unwrap_or_else(|error| {
                tracing::warn!(%error, "cannot claim jobs");
                LONGEST_IDLE
            });
            tokio::select! {
                () = shutdown.cancelled() => {}
                () = tokio::time::sleep(idle) => {}
                () = self.queue.nudged.notified() => {}
                Some(_) = turns.join_next() => {}
            }
        }
        while turns.join_next().await.is_some() {}
    }

    /// Returns how long there is nothing to do.
    async fn start_turns(
        &self,
        turns: &mut JoinSet<()>,
        fairness: &mut Fairness,
    ) -> sqlx::Result<Duration> {
        while turns.try_join_next().is_some() {}
        let free = self.concurrency.saturating_sub(turns.len());
        if free == 0 {
            return Ok(LONGEST_IDLE);
        }
        // Asked first, so that a job which falls due between the two statements is not slept through.
        let next_due = self.queue.next_due().await?;
        for lease in fairness.claim(&self.queue, free).await? {
            let job = &lease.job;
            let span = tracing::info_span!(
                "job", job_id = %job.id, kind = job.kind, cluster = job.subject, request_id = job.request_id
            );
            turns.spawn(take_turn(lease, self.handler.clone()).instrument(span));
        }
        Ok(next_due.unwrap_or(LONGEST_IDLE).min(LONGEST_IDLE))
    }
}

async fn take_turn(lease: Lease, handler: Arc<dyn Handler>) {
    // Nothing of a turn is used after it has panicked, since the next one starts from what was stored.
    let turn = AssertUnwindSafe(Turn::take(&lease, handler.as_ref())).catch_unwind();
    tokio::pin!(turn);
    let result = tokio::select! {
        result = &mut turn => result,
        // Either the turn is just letting go, or its next write will be refused.
        () = renew_until_lost(&lease) => turn.await,
    };
    let cause = match result {
        Ok(Ok(())) => return,
        Ok(Err(error)) if error.is_transient() => {
            return tracing::warn!(%error, "a turn was cut off; the job resumes from what was stored");
        }
        Ok(Err(error)) => error.to_string(),
        Err(_) => "a panic".into(),
    };
    tracing::error!(cause, "a turn ended in a fault");
    if let Err(error) = lease.record_interruption().await {
        tracing::warn!(%error, "cannot count the fault against the job");
    }
}

async fn renew_until_lost(lease: &Lease) {
    loop {
        tokio::time::sleep(LEASE / 3).await;
        if matches!(lease.renew().await, Err(Interrupted::LeaseLost)) {
            return;
        }
    }
}
