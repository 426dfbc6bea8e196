//! Runs the job of a change that waits for its cluster's window. The job waits, admits the change
//! as its caller's request, and then ends as the change's own job does.

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use sqlx::{Connection, PgConnection};

use super::accept::request::{Outcome, Request, Terms};
use super::accept::schedule::wait_for_window;
use super::error::Error;
use super::order::StoredOrder;
use super::record::Record;
use super::scheduled::{ScheduledChange, ScheduledOrder};
use super::service::Clusters;
use crate::access::{OidcSettings, Revocation};
use crate::db::Vault;
use crate::jobs::{
    ActiveStep, Assignment, CheckStatus, Ending, Handler, Interrupted, Job, JobError, JobStatus,
    Lease, Move, Plan, Planning, Queue, StepPreview, WIND_DOWN,
};

/// How often the job checks whether the cluster's other jobs have ended.
const POLL_INTERVAL: Duration = Duration::from_secs(15);
/// How often the job checks on its child, in real time. The end of the child wakes the job, but a crash
/// or a database fault just after that end loses the wake-up.
const CHILD_POLL_INTERVAL: Duration = Duration::from_secs(15);
const SLEEPS_THROUGH_WINDOW: &str =
    "The cluster's power schedule has it stopped whenever its maintenance window is open.";
const SEND_AGAIN: &str = "Nothing was changed. Send the request again if you still want it.";

/// The queue's handler for scheduled changes.
#[derive(Clone)]
pub struct ScheduledChanges {
    pub clusters: Clusters,
    pub oidc: Option<OidcSettings>,
}

/// A step of a scheduled change's job. This is a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Step {
    /// Waits for a time at which a change that takes `seconds` may start, and then starts it.
    Wait { seconds: u64 },
    /// Waits for the change's own job to end.
    Follow,
}

impl ScheduledChanges {
    async fn request_of(
        &self,
        connection: &mut PgConnection,
        job: &Assignment,
        order: &ScheduledOrder,
    ) -> Result<Request, Interrupted> {
        let opened = self.clusters.vault.open(connection, job.queue, &[order.request]).await?;
        Ok(serde_json::from_str(opened.get(&order.request).map_or("", String::as_str))?)
    }

    async fn wait_and_start(
        &self,
        transaction: &mut PgConnection,
        lease: &Lease,
        takes: Duration,
    ) -> Result<Move, Interrupted> {
        let order = lease.job.input::<ScheduledOrder>()?;
        let failed =
            |code, message: String| Ok(Move::Failed(JobError::new(code, message, SEND_AGAIN)));
        let revocation = Revocation::of(transaction, self.oidc.as_ref(), &order.caller).await?;
        let record = Record::lock_by_id(transaction, order.cluster_id).await?;
        let change = ScheduledChange::of_job(&mut *transaction, lease.job.id).await?;
        let change = change.ok_or(sqlx::Error::RowNotFound)?;
        if change.child.is_some() {
            return Ok(Move::Done);
        } else if lease.canceled() {
            return Ok(Move::Stopped);
        } else if let Some(later) = change.superseded_by {
            let message = format!(
                "The later job {later} changed the same fields, deleted the cluster, or moved it \
                 to another team."
            );
            return failed("JobSuperseded", message);
        } else if let Some(revocation) = revocation {
            return failed(
                "CallerRevoked",
                format!("The change cannot be made, because {revocation}."),
            );
        }
        let Some(record) = record else {
            return failed(
                "ClusterDeleted",
                "The cluster was deleted before its window opened.".into(),
            );
        };

        let now = lease.now();
        let maintenance = record.spec.maintenance.clone().unwrap_or_default();
        if let Some((delay, reason)) = wait_for_window(&maintenance, now, takes) {
            return Ok(Move::Idle { delay, reason });
        }
        let request = self.request_of(transaction, &lease.job, &order).await?;
        // A job that queued behind another could start after the window has closed. A delete
        // cancels the other jobs, and so need not wait.
        if let Some(ahead) = StoredOrder::unfinished(&mut *transaction, record.id).await?.last()
            && !matches!(&request, Request::Act { task, .. } if task.removes_cluster())
        {
            let reason = format!("Job {} ({}) to finish", ahead.id, ahead.order.task.kind());
            return Ok(Move::Idle { delay: self.clusters.azure.pace.real(POLL_INTERVAL), reason });
        }

        let mut attempt = transaction.begin().await?;
        let started =
            self.clusters.start_scheduled(&mut attempt, &order, &request, lease.job.id).await;
        let scheduled_start =
            record.spec.power.as_ref().and_then(|power| Some((power, power.next_start(now)?)));
        match (started, scheduled_start) {
            (Ok(child), _) => {
                ScheduledChange::set_child(&mut attempt, lease.job.id, child).await?;
                attempt.commit().await?;
                Ok(Move::Done)
            }
            (Err(Error::Database(error)), _) => Err(error.into()),
            (Err(Error::Stopped), Some((power, _)))
                if !power.is_ever_awake_for(&maintenance.limits(), now, takes) =>
            {
                let hint = "Move the window or the power schedule, and send the request again.";
                Ok(Move::Failed(JobError::new("ClusterStopped", SLEEPS_THROUGH_WINDOW, hint)))
            }
            (Err(Error::Stopped), Some((power, time))) => {
                let reason =
                    format!("The sleeping cluster to start, at {}", power.time_zone.describe(time));
                Ok(Move::Idle { delay: time.since(now), reason })
            }
            (Err(error), _) => failed(code_of(&error), format!("The change was refused: {error}")),
        }
    }

    async fn follow(
        &self,
        transaction: &mut PgConnection,
        lease: &Lease,
    ) -> Result<Move, Interrupted> {
        let change = ScheduledChange::of_job(&mut *transaction, lease.job.id).await?;
        let id = change.and_then(|change| change.child).ok_or(sqlx::Error::RowNotFound)?;
        let child = Job::find(&mut *transaction, id).await?.ok_or(sqlx::Error::RowNotFound)?;
        if lease.canceled() && !child.done && !child.cancel_requested {
            Queue::request_cancel(transaction, &[id], WIND_DOWN).await?;
        }
        Ok(match (child.status, child.error) {
            (JobStatus::Succeeded, _) => Move::Done,
            (_, Some(error)) => Move::Failed(JobError {
                message: format!("Job {id} failed: {}", error.message),
                ..error
            }),
            (JobStatus::Canceled, _) if lease.canceled() => Move::Stopped,
            (JobStatus::Canceled, _) => Move::Failed(JobError::new(
                "JobCanceled",
                format!("Job {id}, which made the change, was canceled."),
                "Retry that job to finish the change.",
            )),
            (JobStatus::Queued | JobStatus::Running | JobStatus::Failed, None) => Move::Idle {
                delay: CHILD_POLL_INTERVAL,
                reason: format!("Job {id} ({}) to finish", child.kind),
            },
        })
    }
}

fn code_of(refusal: &Error) -> &'static str {
    if matches!(refusal, Error::Policy(_)) {
        "PolicyViolation"
    } else if matches!(refusal, Error::Unconfirmed(_)) {
        "ConfirmationRequired"
    } else {
        "ChangeRefused"
    }
}

#[async_trait]
impl Handler for ScheduledChanges {
    /// Makes a dry run of the change, to learn how much of the window it needs.
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        let order = lease.job.input::<ScheduledOrder>()?;
        let mut connection = self.clusters.pool.acquire().await?;
        let request = self.request_of(&mut connection, &lease.job, &order).await?;
        drop(connection);
        let terms = Terms { dry_run: true, waits_for_window: true, ..Terms::default() };

        let mut plan = Plan::default();
        let mut seconds = 0;
        match self.clusters.submit(&order.caller, request, terms).await {
            Ok(Outcome::Planned(trial)) => {
                seconds = trial.estimated_seconds;
                let checks = trial.checks.iter();
                for check in checks.filter(|check| check.status == CheckStatus::Failed) {
                    let message = format!("If it ran now, the change would fail: {}", check.detail);
                    plan.warn("CheckFailsNow", message);
                }
            }
            // With no estimate, a long change could start just before its window closes.
            Err(error) if error.is_temporary() => {
                let delay = self.clusters.azure.pace.real(POLL_INTERVAL);
                let reason = format!("Another try at the change's plan, since {error}");
                return Ok(Planning::Wait { delay, reason });
            }
            // Any refusal is found again when the window opens, and may have passed by then.
            Ok(Outcome::Accepted { .. }) | Err(_) => {}
        }
        let cluster = &lease.job.subject;
        let wait = StepPreview::new("wait", cluster, "Wait for the maintenance window".into(), 0);
        plan.then(Step::Wait { seconds }, wait);
        let summary = format!("Run the {} job", order.kind);
        plan.then(Step::Follow, StepPreview::new("run", cluster, summary, seconds));
        Ok(Planning::Ready(plan.try_map(serde_json::to_value)?))
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        let lease = step.lease();
        let mut transaction = lease.begin().await?;
        let outcome = match step.intent()? {
            Step::Wait { seconds } => {
                self.wait_and_start(&mut transaction, lease, Duration::from_secs(seconds)).await?
            }
            Step::Follow => self.follow(&mut transaction, lease).await?,
        };
        lease.commit(transaction).await?;
        self.clusters.queue.nudge();
        Ok(outcome)
    }

    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        // A job that is canceled between its two steps ends without having told its child.
        let change = ScheduledChange::of_job(&mut *transaction, job.id).await?;
        ScheduledChange::remove(transaction, job.id).await?;
        Vault::forget_all_but(transaction, job.queue, &[]).await?;
        match (change.and_then(|change| change.child), ending) {
            (Some(child), Ending::Canceled) => {
                Queue::request_cancel(transaction, &[child], WIND_DOWN).await
            }
            _ => Ok(()),
        }
    }
}
