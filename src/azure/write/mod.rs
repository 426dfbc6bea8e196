//! Brings one Azure resource to a wanted state, in spite of crashes and lost replies.
//!
//! Azure has no idempotency key, so the intent to write is stored before the write is sent. If the
//! reply is lost, the resource is read to learn whether the write arrived. Each call of [`advance`]
//! makes one move through these phases:
//!
//! ```text
//! Unsent ──read, record the intent, send──▶ Sent ──reply──▶ Accepted ──operation ends──▶ Finished
//!    ▲                                       │ no reply: read                │
//!    └──────────── absent for 90 s ──────────┘ it arrived ──▶ Accepted       │
//!    └───────────────────────── a transient failure, three times at most ────┘
//! ```
//!
//! A move may come before the delay that the previous one asked for, and any move may be repeated.

mod follow;
mod send;
mod state;

use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value;
use uuid::Uuid;

use self::state::{Pause, Phase, Trouble};
pub use self::state::{StepState, WriteState};
use super::resource::State;
use super::{Call, Error, Failure, Precondition, Remedy, ResourceId, Session, locks};
use crate::input::Timestamp;

const MAX_REGISTRATIONS: u32 = 5;

/// The change that a step wants to make to one resource.
#[async_trait]
pub trait Change: Send + Sync {
    /// Returns the call that reads the resource.
    fn read(&self) -> Call;

    /// Returns the call that writes the resource. Its body comes from `judge`.
    fn write(&self) -> Call;

    /// Decides what to do from a fresh observation, which is `None` if the resource does not exist.
    fn judge(&self, current: Option<&Value>) -> Verdict;

    /// Returns the properties of the thing being changed. Override this if that thing is only a
    /// part of what `read` returns, such as one pool of a cluster.
    fn part<'a>(&self, resource: &'a Value) -> Option<&'a Value> {
        Some(&resource["properties"])
    }

    /// Returns the job's `waitingFor` text while Azure works on the change.
    fn activity(&self) -> String;

    /// Returns the cluster whose state reflects this operation, so that the sweep can replace
    /// polls.
    fn swept_cluster(&self) -> Option<&ResourceId> {
        None
    }

    /// Whether the change creates the resource. Only then does a `Done` verdict on the sweep's
    /// observation prove success: for an existing resource, the observation may predate the write.
    fn creates(&self) -> bool {
        false
    }

    /// Returns the call that aborts the running operation, if Azure has one.
    fn abort(&self) -> Option<Call> {
        None
    }

    /// Runs just before the write. If it returns a reason, the write is skipped.
    async fn prepare(&self) -> Result<Option<String>, Error> {
        Ok(None)
    }

    /// Receives each observation of the resource.
    async fn note_observation(&self, _resource: &Value) -> Result<(), Error> {
        Ok(())
    }
}

pub enum Verdict {
    Done,
    /// The change is not needed, or is not Fleetyard's to make.
    Leave(String),
    /// Azure is making this change.
    Underway,
    /// Something else must end first.
    Blocked(String),
    Write(Option<Value>, Precondition),
    Refuse(Failure),
}

/// The job on whose behalf a change is made.
#[async_trait]
pub trait Journal: Send + Sync {
    fn job_id(&self) -> Uuid;

    /// Returns the current time by the database's clock.
    fn now(&self) -> Timestamp;

    fn deadline(&self) -> Timestamp;

    fn canceled(&self) -> bool;

    /// Stores `state` durably, and returns whether the write may be sent. It may not if the lease
    /// is lost or the job is canceled.
    async fn clear_for_write(&self, state: &WriteState) -> sqlx::Result<bool>;

    /// Whether this worker still holds the job.
    async fn holds_lease(&self) -> sqlx::Result<bool>;
}

#[derive(Debug, PartialEq)]
pub enum Progress {
    Done,
    Skipped(String),
    Wait {
        delay: Duration,
        reason: String,
    },
    Failed(Failure),
    /// The job was canceled, and nothing of this change is in flight.
    Stopped,
}

/// Makes one move. The caller stores `state` afterwards.
pub async fn advance(
    azure: Session<'_>,
    change: &dyn Change,
    journal: &dyn Journal,
    state: &mut WriteState,
) -> Progress {
    let mut write = Write { azure, change, journal, state };
    let progress = match write.make_move().await {
        Ok(progress) => progress,
        Err(Error::Refused(refusal))
            if refusal.is(&[locks::SCOPE_LOCKED]) && !write.state.in_flight() =>
        {
            Progress::Failed(locks::explain(azure.catalog(), &change.write(), &refusal).await)
        }
        Err(error) => write.handle_error(&error),
    };
    if !matches!(progress, Progress::Wait { .. }) {
        if let Err(error) = write.unwatch().await {
            tracing::warn!(%error, "cannot end a watch; it will lapse");
        }
        *write.state = WriteState::default();
    }
    progress
}

struct Write<'a> {
    azure: Session<'a>,
    change: &'a dyn Change,
    journal: &'a dyn Journal,
    state: &'a mut WriteState,
}

impl Write<'_> {
    async fn make_move(&mut self) -> Result<Progress, Error> {
        if self.journal.canceled() && !self.state.phase.in_flight() {
            return Ok(Progress::Stopped);
        }
        let now = self.journal.now();
        if let Some(Pause { until, reason }) =
            self.state.pause.clone().filter(|pause| now < pause.until)
        {
            return Ok(Progress::Wait { delay: until.since(now), reason });
        }
        let progress = match self.state.phase.clone() {
            Phase::Unsent => self.send().await,
            Phase::Registering { asked } => self.register_provider(asked).await,
            Phase::Sent { at, was_broken, answer } => {
                self.check_arrival(at, was_broken, answer).await
            }
            Phase::Accepted(accepted) => self.follow(accepted).await,
            Phase::Mending { since, failure } => self.await_repair(since, failure).await,
            Phase::Finished { at } => self.read_result(at).await,
        }?;
        self.state.trouble = None;
        Ok(progress)
    }

    fn handle_error(&mut self, error: &Error) -> Progress {
        if let Error::Budget { wait, .. } = error {
            return Progress::Wait { delay: *wait, reason: error.waiting_for() };
        }
        let now = self.journal.now();
        let same_trouble = self.state.trouble.take().filter(|trouble| trouble.code == error.code());
        let trouble = same_trouble.unwrap_or(Trouble { code: error.code().into(), since: now });
        let lasted = now.since(trouble.since);
        self.state.trouble = Some(trouble);
        tracing::warn!(%error, "an Azure call failed");

        match error.remedy() {
            // A failed read is no reason to abandon a write that may still be running.
            _ if self.state.phase.in_flight() => {}
            Remedy::Retry => {}
            Remedy::RetryFor(patience) if lasted < self.real(patience) => {}
            // Registrations are limited, because Azure may mean a provider other than the one that
            // is being registered.
            Remedy::RegisterProvider if self.state.registrations < MAX_REGISTRATIONS => {
                self.state.registrations += 1;
                self.state.phase = Phase::Registering { asked: false };
            }
            _ => return Progress::Failed(error.into()),
        }
        self.pause(self.azure.retry_delay(error, lasted), error.waiting_for())
    }

    /// Waits for the whole of `delay`, even if the job is woken earlier.
    fn pause(&mut self, delay: Duration, reason: String) -> Progress {
        self.state.pause =
            Some(Pause { until: self.journal.now() + delay, reason: reason.clone() });
        Progress::Wait { delay, reason }
    }

    fn wait(&self, azure_time: Duration, reason: impl Into<String>) -> Progress {
        Progress::Wait { delay: self.real(azure_time), reason: reason.into() }
    }

    fn real(&self, azure_time: Duration) -> Duration {
        self.azure.pace().real(azure_time)
    }

    fn has_passed(&self, azure_time: Duration, since: Timestamp) -> bool {
        self.journal.now().since(since) >= self.real(azure_time)
    }

    async fn observe(&self) -> Result<Option<Value>, Error> {
        self.note_observation(self.azure.find(&self.change.read()).await?).await
    }

    fn broken_part<'a>(&self, resource: Option<&'a Value>) -> Option<&'a Value> {
        self.change.part(resource?).filter(|part| State::among(part) == State::Broken)
    }

    async fn note_observation(&self, resource: Option<Value>) -> Result<Option<Value>, Error> {
        if let Some(resource) = &resource {
            self.change.note_observation(resource).await?;
        }
        Ok(resource)
    }

    async fn unwatch(&self) -> sqlx::Result<()> {
        match self.change.swept_cluster() {
            Some(cluster) => self.azure.azure.unwatch(cluster).await,
            None => Ok(()),
        }
    }
}
