//! One turn at a job. The worker plans the job if need be, moves its steps until they must wait,
//! and then releases the lease.

use std::any::Any;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::PgConnection;
use tokio::sync::{Mutex, OnceCell};

use super::event_data::JobEndedData;
use super::job::{Step, StoredStep};
use super::lease::{StoredState, Wait};
use super::{
    Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning, StepAhead,
    StepStatus, Warning, hold, spans,
};
use crate::events::{Event, emit};
use crate::input::format_duration;
use crate::traces;

/// A job fails once this many turns in a row have ended in a fault in Fleetyard itself.
const MAX_INTERRUPTIONS: i16 = 5;
/// How many of a stage's steps make their move at one time. They all write to one cluster's row, and each
/// holds a connection while it waits for that.
const MOVES_AT_ONCE: usize = 8;

pub(super) struct Turn<'a> {
    lease: &'a Lease,
    handler: &'a dyn Handler,
    /// This lock is held while saving, so that concurrent steps do not overwrite each other.
    state: Mutex<JobState>,
}

#[derive(Default)]
struct JobState {
    steps: Option<Vec<StoredStep>>,
    waiting_for: Option<String>,
    warnings: Vec<Warning>,
}

impl JobState {
    fn steps(&mut self) -> &mut [StoredStep] {
        self.steps.as_deref_mut().unwrap_or_default()
    }

    fn to_stored(&self) -> serde_json::Result<StoredState> {
        let steps = self.steps.as_ref().map(serde_json::to_value).transpose()?;
        Ok(StoredState {
            steps,
            waiting_for: self.waiting_for.clone(),
            warnings: self.warnings.clone(),
        })
    }
}

enum Next {
    Wait(Wait),
    End(Ending),
}

/// A step that is being moved.
pub struct ActiveStep<'a> {
    turn: &'a Turn<'a>,
    index: usize,
    intent: Value,
    state: Value,
    /// A value that the steps which move together read once and share. See [`Self::shared`].
    shared: Arc<OnceCell<Box<dyn Any + Send + Sync>>>,
}

impl ActiveStep<'_> {
    pub fn lease(&self) -> &Lease {
        self.turn.lease
    }

    pub fn intent<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        T::deserialize(&self.intent)
    }

    /// Returns what `read` gives. Only one of the steps that move together runs it, so that a wide stage
    /// holds one copy. They must all ask for the same type.
    pub async fn shared<T: Any + Send + Sync>(
        &self,
        read: impl Future<Output = Result<T, Interrupted>>,
    ) -> Result<&T, Interrupted> {
        let boxed = async { read.await.map(|value| Box::new(value) as Box<dyn Any + Send + Sync>) };
        let shared = self.shared.get_or_try_init(|| boxed).await?;
        Ok(shared.downcast_ref().expect("the steps of a stage share one type"))
    }

    /// Returns the step's state as the last move left it.
    pub fn state<T: DeserializeOwned + Default>(&self) -> serde_json::Result<T> {
        serde::Deserialize::deserialize(&self.state).map(Option::unwrap_or_default)
    }

    /// Sets the state that is stored when the move ends.
    pub async fn remember(&self, state: &(impl Serialize + Sync)) -> serde_json::Result<()> {
        self.turn.state.lock().await.steps()[self.index].state = serde_json::to_value(state)?;
        Ok(())
    }

    /// Adds a warning to the job, unless the job has it already.
    pub async fn warn(&self, warning: Warning) {
        let warnings = &mut self.turn.state.lock().await.warnings;
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Stores the state now. This also confirms the lease, and picks up any request to cancel.
    pub async fn checkpoint(&self, state: &(impl Serialize + Sync)) -> Result<(), Interrupted> {
        self.remember(state).await?;
        self.turn.save().await
    }
}

impl<'a> Turn<'a> {
    pub async fn take(lease: &'a Lease, handler: &'a dyn Handler) -> Result<(), Interrupted> {
        let turn = Self { lease, handler, state: Mutex::default() };
        let next = match turn.work().await {
            Err(error @ Interrupted::Unreadable(_)) => Next::End(internal_error(error.to_string())),
            next => next?,
        };
        match next {
            Next::End(ending) => turn.end(ending).await,
            Next::Wait(wait) => {
                tracing::debug!(reason = wait.reason, delay = ?wait.delay, "job waits");
                let mut state = turn.state.lock().await;
                state.waiting_for = Some(wait.reason.clone());
                lease.sleep(&state.to_stored()?, &wait).await
            }
        }
    }

    async fn work(&self) -> Result<Next, Interrupted> {
        let StoredState { steps, waiting_for, warnings } = self.lease.state_when_claimed.clone();
        let planned = steps.is_some();
        let steps = steps.map(serde_json::from_value).transpose()?;
        *self.state.lock().await = JobState { steps, waiting_for, warnings };

        if self.lease.job.interruptions >= MAX_INTERRUPTIONS {
            let message = format!(
                "A fault in Fleetyard interrupted the job {MAX_INTERRUPTIONS} times in a row. The \
                 service's log has the cause, under the job's id. Work that the job had started may \
                 go on."
            );
            return Ok(Next::End(internal_error(message)));
        } else if self.lease.now() >= self.lease.deadline() {
            return Ok(Next::End(self.out_of_time().await));
        }
        if !planned && let Some(next) = self.plan().await? {
            return Ok(next);
        }
        loop {
            if let Some(wait) = self.hold_before_next_stage().await? {
                return Ok(Next::Wait(wait));
            }
            let mut moving = match self.steps_to_move().await {
                Ok(moving) => moving,
                Err(ending) => return Ok(Next::End(ending)),
            };
            if let Some(wait) = self.hold_destructive_steps(&mut moving).await? {
                return Ok(Next::Wait(wait));
            }
            let moves = stream::iter(0..moving.len()).map(|index| self.make_move(&moving[index]));
            let waits: Vec<_> = moves.buffer_unordered(MOVES_AT_ONCE).collect().await;
            let waits = waits.into_iter().collect::<Result<Vec<_>, _>>()?;
            let is_idle = waits.iter().flatten().all(|wait| wait.is_idle);
            let waits = waits.into_iter().flatten().map(|wait| (wait.delay, wait.reason));
            if let Some((delay, reason)) = waits.min() {
                return Ok(Next::Wait(Wait { is_idle, ..Wait::busy(delay, reason) }));
            }
        }
    }

    /// Holds a restored job between stages if any step ahead would destroy something. So it does not
    /// drain a pool, for example, that it may not delete.
    async fn hold_before_next_stage(&self) -> Result<Option<Wait>, Interrupted> {
        if !self.lease.may_be_held() {
            return Ok(None);
        }
        let mut ahead = Vec::new();
        for step in self.state.lock().await.steps().iter() {
            match step.public.status {
                StepStatus::Pending => ahead.push(StepAhead::from(step)),
                StepStatus::Succeeded | StepStatus::Skipped => {}
                // The stage is still running, or the job is about to end.
                StepStatus::Running | StepStatus::Failed | StepStatus::Canceled => return Ok(None),
            }
        }
        hold::wait_if_destructive(&ahead, self.lease, self.handler).await
    }

    /// Takes the steps that a restored job may not move out of `moving`. If none is left, this
    /// returns the wait that holds the job.
    async fn hold_destructive_steps(
        &self,
        moving: &mut Vec<ActiveStep<'_>>,
    ) -> Result<Option<Wait>, Interrupted> {
        if !self.lease.may_be_held() {
            return Ok(None);
        }
        let mut first_wait = None;
        for active in std::mem::take(moving) {
            let step = StepAhead::from(&self.state.lock().await.steps()[active.index]);
            let Some(wait) = hold::wait_if_destructive(&[step], self.lease, self.handler).await?
            else {
                moving.push(active);
                continue;
            };
            // The step starts afresh when it is released, so that its own timeouts do too.
            active.remember(&Value::Null).await?;
            first_wait.get_or_insert(wait);
        }
        Ok(first_wait.filter(|_| moving.is_empty()))
    }

    /// Plans the job. Returns `None` if the job now has its steps, and otherwise its wait or
    /// ending.
    async fn plan(&self) -> Result<Option<Next>, Interrupted> {
        if self.lease.canceled() {
            return Ok(Some(Next::End(Ending::Canceled)));
        }
        let planning = traces::within(spans::start_planning(), self.handler.plan(self.lease));
        let plan = match planning.await? {
            Planning::Ready(plan) => plan,
            Planning::Wait { delay, reason } => {
                return Ok(Some(Next::Wait(Wait::busy(delay, reason))));
            }
            Planning::Failed(error) => return Ok(Some(Next::End(Ending::Failed(error)))),
        };
        if let Some(error) = plan.refusal() {
            return Ok(Some(Next::End(Ending::Failed(error))));
        }
        let warnings = plan.warnings.clone();
        let steps = stored_steps(plan);
        // A held job's plan is not stored, because it would be stale by the time of the release.
        if let Some(wait) = self.hold_before_start(&steps).await? {
            return Ok(Some(Next::Wait(wait)));
        }
        tracing::info!(steps = steps.len(), "job planned");
        *self.state.lock().await = JobState { steps: Some(steps), waiting_for: None, warnings };
        self.save().await.map(|()| None)
    }

    /// Holds a restored job that has just been planned, if a step or the job's success would destroy
    /// something.
    async fn hold_before_start(&self, steps: &[StoredStep]) -> Result<Option<Wait>, Interrupted> {
        if !self.lease.may_be_held() {
            return Ok(None);
        } else if let Some(destruction) = self.handler.destroyed_by_success(self.lease).await? {
            return Ok(Some(hold::wait_for_release(&destruction)));
        }
        let ahead: Vec<_> = steps.iter().map(StepAhead::from).collect();
        hold::wait_if_destructive(&ahead, self.lease, self.handler).await
    }

    /// Returns the running steps, or starts the next stage if none is running. If no step is left
    /// to move, the error says how the job ends.
    async fn steps_to_move(&self) -> Result<Vec<ActiveStep<'_>>, Ending> {
        let mut state = self.state.lock().await;
        let steps = state.steps();
        let first = |status| steps.iter().find(|step| step.public.status == status);
        if first(StepStatus::Running).is_none() {
            if let Some(error) = steps.iter().find_map(|step| step.error.clone()) {
                return Err(Ending::Failed(error));
            }
            let stage = match first(StepStatus::Pending) {
                _ if first(StepStatus::Canceled).is_some() => return Err(Ending::Canceled),
                None => return Err(Ending::Succeeded),
                Some(_) if self.lease.canceled() => return Err(Ending::Canceled),
                Some(step) => step.stage,
            };
            for step in steps.iter_mut().filter(|step| step.stage == stage) {
                tracing::info!(step = step.public.name, "step started");
                step.public.status = StepStatus::Running;
                step.public.started_at = Some(self.lease.now());
            }
        }
        let running =
            steps.iter().enumerate().filter(|(_, step)| step.public.status == StepStatus::Running);
        let shared = Arc::new(OnceCell::new());
        let activate = |(index, step): (usize, &StoredStep)| ActiveStep {
            turn: self,
            index,
            intent: step.intent.clone(),
            state: step.state.clone(),
            shared: shared.clone(),
        };
        Ok(running.map(activate).collect())
    }

    /// Advances one step. Returns the wait that it asks for, or stores its end and returns `None`.
    async fn make_move(&self, active: &ActiveStep<'_>) -> Result<Option<Wait>, Interrupted> {
        let span = self.lease.job.step_span(active.index);
        let outcome = traces::within(span, self.handler.advance(active)).await?;
        let mut state = self.state.lock().await;
        let status = match outcome {
            Move::Wait { delay, reason } => return Ok(Some(Wait::busy(delay, reason))),
            Move::Idle { delay, reason } => return Ok(Some(Wait::idle(delay, reason))),
            Move::Done => StepStatus::Succeeded,
            Move::Stopped => StepStatus::Canceled,
            Move::Skipped(reason) => {
                state.warnings.push(Warning::new("StepSkipped", reason));
                StepStatus::Skipped
            }
            Move::Failed(error) => {
                let step = &mut state.steps()[active.index];
                step.error = Some(JobError { step: Some(step.public.name.clone()), ..error });
                StepStatus::Failed
            }
        };
        state.waiting_for = None;
        let step = &mut state.steps()[active.index];
        tracing::info!(step = step.public.name, %status, "step ended");
        step.public.status = status;
        step.public.finished_at = Some(self.lease.now());
        step.state = Value::Null;
        drop(state);
        self.save().await.map(|()| None)
    }

    async fn save(&self) -> Result<(), Interrupted> {
        let state = self.state.lock().await;
        self.lease.save(&state.to_stored()?).await
    }

    /// Returns the ending of a job that has passed its deadline.
    async fn out_of_time(&self) -> Ending {
        let mut state = self.state.lock().await;
        let ran_for = format_duration(self.lease.deadline().since(self.lease.job.started_at));
        let wait = state.waiting_for.take().unwrap_or_else(|| "a worker".into());
        if self.lease.canceled() {
            if state.steps.is_some() {
                let message =
                    format!("Work that the job started may go on. It was waiting for: {wait}");
                state.warnings.push(Warning::new("WorkMayGoOn", message));
            }
            return Ending::Canceled;
        }
        let message = format!("The job gave up after {ran_for}. It was waiting for: {wait}");
        let hint = "Work that the job had started may still be going on. Retry the job to \
                    continue from there.";
        let running = state.steps().iter().find(|step| step.public.status == StepStatus::Running);
        let step = running.map(|step| step.public.name.clone());
        Ending::Failed(JobError { step, ..JobError::new("DeadlineExceeded", message, hint) })
    }

    async fn end(self, ending: Ending) -> Result<(), Interrupted> {
        let mut state = self.state.into_inner();
        state.waiting_for = None;
        for step in state.steps() {
            if step.public.status == StepStatus::Pending {
                step.public.status = StepStatus::Skipped;
            } else if step.public.status == StepStatus::Running {
                step.public.status = if ending.error().is_some() {
                    StepStatus::Failed
                } else {
                    StepStatus::Canceled
                };
                step.public.finished_at = Some(self.lease.now());
            }
        }
        if self.lease.canceled() && matches!(ending, Ending::Succeeded) {
            let message = "The cancel came too late: the job had already done all of its work.";
            state.warnings.push(Warning::new("CancelTooLate", message));
        }
        let mut transaction = self.lease.begin().await?;
        let job = &self.lease.job;
        // The fault that keeps interrupting the job may lie in one of these two calls. Each further
        // interruption skips one more of them, so that the job always ends.
        if job.interruptions <= MAX_INTERRUPTIONS {
            self.handler.conclude(&mut transaction, job, &ending).await?;
        }
        let may_be_child = job.parent.is_some() || job.retry_of.is_some();
        if may_be_child && job.interruptions <= MAX_INTERRUPTIONS + 1 {
            self.handler.child_ended(&mut transaction, job, &ending).await?;
        }
        announce_end(&mut transaction, job, &ending).await?;
        self.lease.finish(transaction, &state.to_stored()?, &ending).await?;
        spans::send(self.lease, state.steps(), &ending);
        self.lease.queue.metrics.record(
            &self.lease.job.kind,
            ending.status(),
            self.lease.now().since(self.lease.job.created_at),
        );
        let code = ending.error().map(|error| error.code.as_str());
        tracing::info!(status = %ending.status(), code, "job ended");
        Ok(())
    }
}

fn internal_error(message: String) -> Ending {
    let hint = "This is a fault in Fleetyard; please report it, and send the request again.";
    Ending::Failed(JobError::new("InternalError", message, hint))
}

async fn announce_end(
    transaction: &mut PgConnection,
    job: &Assignment,
    ending: &Ending,
) -> sqlx::Result<()> {
    let event = match ending {
        Ending::Succeeded => Event::JobSucceeded,
        Ending::Failed(_) => Event::JobFailed,
        Ending::Canceled => Event::JobCanceled,
    };
    let data = JobEndedData {
        job: job.reference(),
        status: ending.status(),
        error: ending.error().cloned(),
    };
    emit(transaction, event, data).await
}

fn stored_steps(plan: Plan<Value>) -> Vec<StoredStep> {
    let staged = plan.stages.into_iter().enumerate();
    let staged = staged.flat_map(|(stage, steps)| steps.into_iter().map(move |step| (stage, step)));
    staged
        .map(|(stage, step)| StoredStep {
            public: Step {
                name: step.preview.summary,
                status: StepStatus::Pending,
                started_at: None,
                finished_at: None,
            },
            stage,
            intent: step.intent,
            state: Value::Null,
            error: None,
            disruptive: Some(step.preview.disruptive),
        })
        .collect()
}
