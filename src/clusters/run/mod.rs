//! Runs clusters' jobs: the handler that the queue calls.

mod adopt;
mod journal;
mod plan;

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use self::journal::StepJournal;
use super::order::{Order, Task};
use super::record::Record;
use super::{Clusters, groups};
use crate::aks::{self, Wanted};
use crate::azure::{self, Failure, Progress, Remedy, Waker};
use crate::jobs::{
    ActiveStep, Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning,
    Queue,
};

const LOOK_AGAIN: Duration = Duration::from_secs(15);

/// A step of any feature, as it is stored.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Intent {
    Aks(aks::Step),
    Adopt,
}

impl Clusters {
    /// Returns whether the cluster's resource group can be used now.
    async fn join_group(&self, lease: &Lease, order: &Order) -> Result<bool, Interrupted> {
        let mut transaction = lease.begin().await?;
        let open =
            groups::join(&mut transaction, lease.job.queue, &order.spec.resource_id().group())
                .await?;
        lease.commit(transaction).await.map(|()| open)
    }

    /// How long to wait after a failed read, and why; or how the job fails.
    fn setback(&self, lease: &Lease, error: &azure::Error) -> Result<(Duration, String), JobError> {
        if error.remedy() != Remedy::Retry {
            return Err(job_error(error.into()));
        }
        let so_far = lease.now().since(lease.job.started_at);
        Ok((self.azure.patiently().retry_delay(error, so_far), error.waiting_for()))
    }
}

#[async_trait]
impl Handler for Clusters {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        let order = Order::deserialize(&lease.job.input)?;
        let Some(record) = Record::find(&self.pool, lease.job.queue).await? else {
            let already_done = order.task.removes_cluster();
            return Ok(if already_done {
                Planning::Ready(Plan::default())
            } else {
                Planning::Failed(cluster_gone())
            });
        };
        let wait =
            |reason: String| Ok(Planning::Wait { delay: self.azure.pace.real(LOOK_AGAIN), reason });
        if (order.task.provisions() || order.task == Task::Reconcile)
            && !self.join_group(lease, &order).await?
        {
            return wait("The last cluster in the resource group to finish deleting it".into());
        }
        let planned =
            match self.plan_for(self.azure.for_job(lease.job.team.as_str()), &record, &order).await
            {
                Ok(planned) => planned,
                Err(error) => {
                    return Ok(self.setback(lease, &error).map_or_else(
                        Planning::Failed,
                        |(delay, reason)| Planning::Wait { delay, reason },
                    ));
                }
            };
        if let Some(sight) =
            planned.sight.filter(|sight| sight.is_some() || record.observed.is_some())
        {
            let mut transaction = lease.begin().await?;
            Record::observe(&mut transaction, record.id, sight.as_ref()).await?;
            lease.commit(transaction).await?;
        }
        match planned.busy_with {
            Some(operation) => {
                wait(format!("Another operation on the cluster to finish ({operation})"))
            }
            None => Ok(Planning::Ready(planned.plan.try_map(serde_json::to_value)?)),
        }
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        let job = &step.lease().job;
        let order = Order::deserialize(&job.input)?;
        let (Intent::Aks(intent), Some(spec)) = (step.intent()?, &order.spec.aks) else {
            return self.adopt(step.lease(), &order).await;
        };
        let Some(record) = Record::find(&self.pool, job.queue).await? else {
            return Ok(Move::Failed(cluster_gone()));
        };
        let journal = StepJournal(step);
        let context = aks::Context {
            azure: &self.azure,
            session: self.azure.for_job(job.team.as_str()),
            journal: &journal,
            records: &journal,
            wanted: Wanted { spec, retired: &order.retired },
            owner: &record.owner(&order.spec),
            installation: self.installation,
        };
        let mut state = step.state()?;
        let progress = intent.advance(&context, &mut state).await?;
        step.remember(&state).await?;
        Ok(match progress {
            Progress::Done => Move::Done,
            Progress::Skipped(reason) => Move::Skipped(reason),
            Progress::Wait { delay, reason } => Move::Wait { delay, reason },
            Progress::Failed(failure) => Move::Failed(job_error(failure)),
            Progress::Stopped => Move::Stopped,
        })
    }

    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        let Ok(order) = Order::deserialize(&job.input) else { return Ok(()) };
        match (order.task, ending) {
            (Task::Delete | Task::Orphan, Ending::Succeeded) => {
                Record::remove(transaction, job.queue).await
            }
            (Task::Delete, _) => groups::reopen(transaction, job.queue, job.id).await,
            (Task::Create, _) => Record::learn_default_version(transaction, job.queue).await,
            (Task::Update | Task::Reconcile, Ending::Succeeded) => {
                Record::settle(transaction, job.queue, &order).await
            }
            _ => Ok(()),
        }
    }
}

#[async_trait]
impl Waker for Queue {
    async fn wake(&self, watchers: &[uuid::Uuid]) -> sqlx::Result<()> {
        Self::wake(self, watchers).await
    }
}

fn job_error(failure: Failure) -> JobError {
    JobError {
        azure_request_id: failure.request_id,
        ..JobError::new(&failure.code, failure.message, failure.hint)
    }
}

fn cluster_gone() -> JobError {
    JobError::new(
        "ClusterDeleted",
        "The cluster was deleted before this job ran.",
        "Nothing is left to do.",
    )
}
