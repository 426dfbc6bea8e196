//! Runs clusters' jobs: plans one, moves its steps, and records its end.

mod adopt;
mod aks;
mod gitops;
mod journal;
mod locks;
mod plan;
mod self_managed;

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use self::journal::StepJournal;
use super::order::{Order, Task};
use super::record::Record;
use super::sight::{Sight, Sights};
use super::spec::Kind;
use super::{Clusters, drift, groups};

use crate::azure::{self, Progress, Remedy, ResourceId, Session, Waker};
use crate::input::Scope;
use crate::jobs::{
    ActiveStep, Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning,
    Queue,
};

const LOOK_AGAIN: Duration = Duration::from_secs(15);
/// How long a job waits for an API server that does not answer.
const PATIENCE: Duration = Duration::from_secs(300);

/// A step of any feature, as it is stored.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Intent {
    Aks(crate::aks::Step),
    SelfManaged(crate::self_managed::Step),
    Gitops(crate::gitops::Step),
    Adopt { id: ResourceId },
    ImportGitops,
}

impl Clusters {
    fn session_of<'a>(&'a self, lease: &'a Lease) -> Session<'a> {
        self.azure.for_job(lease.job.team.as_str())
    }

    /// Returns whether the job may go on: the group is not being deleted, or the job needs none.
    async fn claim_group(&self, lease: &Lease, order: &Order) -> Result<bool, Interrupted> {
        let may_create = order.task.provisions() || order.task == Task::Reconcile;
        let Some(group) = order.spec.group_id().filter(|_| may_create) else { return Ok(true) };
        let mut transaction = lease.begin().await?;
        let open = groups::join(&mut transaction, lease.job.queue, &group).await?;
        lease.commit(transaction).await.map(|()| open)
    }

    /// With its secrets revealed.
    async fn order_of(&self, job: &Assignment) -> Result<Order, Interrupted> {
        let mut order = Order::deserialize(&job.input)?;
        self.vault.reveal(&self.pool, job.queue, &order.secrets, order.spec.secrets()).await?;
        Ok(order)
    }

    /// How long to wait after a failed read, and why; or how the job fails.
    fn setback(&self, lease: &Lease, error: &azure::Error) -> Result<(Duration, String), JobError> {
        if error.remedy() != Remedy::Retry {
            return Err(error.into());
        }
        let so_far = lease.now().since(lease.job.started_at);
        Ok((self.azure.patiently().retry_delay(error, so_far), error.waiting_for()))
    }

    fn move_after(&self, lease: &Lease, error: &azure::Error) -> Move {
        self.setback(lease, error)
            .map_or_else(Move::Failed, |(delay, reason)| Move::Wait { delay, reason })
    }
}

async fn store_sights(
    lease: &Lease,
    record: &Record,
    mut sights: Sights,
) -> Result<(), Interrupted> {
    // What was never there is not missing.
    sights.cluster.take_if(|sight| matches!(sight, Sight::Missing) && record.observed.is_none());
    if sights.cluster.is_none() && sights.configurations.is_empty() {
        return Ok(());
    }
    let mut transaction = lease.begin().await?;
    sights.store(&mut transaction, record.id).await?;
    lease.commit(transaction).await
}

#[async_trait]
impl Handler for Clusters {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        let order = self.order_of(&lease.job).await?;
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
        if !self.claim_group(lease, &order).await? {
            return wait("The last cluster in the resource group to finish deleting it".into());
        }
        let planned = match self.plan_for(self.session_of(lease), &record, &order).await {
            Ok(planned) => planned,
            Err(error) => {
                return Ok(match self.setback(lease, &error) {
                    Ok((delay, reason)) => Planning::Wait { delay, reason },
                    Err(error) => Planning::Failed(error),
                });
            }
        };
        store_sights(lease, &record, planned.sights).await?;

        let (so_far, pace) = (lease.now().since(lease.job.started_at), self.azure.pace);
        if let Some(error) =
            planned.plan.refusal().filter(|_| planned.may_pass && so_far < pace.real(PATIENCE))
        {
            return Ok(Planning::Wait {
                delay: pace.backoff(so_far),
                reason: format!("Another try. {}", error.message),
            });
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
        let order = self.order_of(job).await?;
        let Some(record) = Record::find(&self.pool, job.queue).await? else {
            return Ok(Move::Failed(cluster_gone()));
        };
        let (journal, mut state) = (StepJournal(step), step.state()?);
        let progress = match (step.intent()?, order.spec.kind()) {
            (Intent::Adopt { id }, _) => return self.adopt(step.lease(), &order, &id).await,
            (Intent::ImportGitops, _) => {
                return self.import_gitops(step.lease(), &record, &order).await;
            }
            (Intent::Aks(own), Kind::Aks(spec)) => {
                self.advance_aks(&journal, &own, (&record, &order, spec), &mut state).await?
            }
            (Intent::SelfManaged(own), Kind::SelfManaged(spec)) => {
                self.advance_self_managed(&journal, &own, (&record, spec), &mut state).await?
            }
            (Intent::Gitops(own), _) => {
                self.advance_gitops(&journal, &own, (&record, &order), &mut state).await
            }
            _ => {
                return Err(Interrupted::Unreadable(serde::de::Error::custom(
                    "a step does not fit its cluster's kind",
                )));
            }
        };
        step.remember(&state).await?;
        Ok(match progress {
            Progress::Done => Move::Done,
            Progress::Skipped(reason) => Move::Skipped(reason),
            Progress::Wait { delay, reason } => Move::Wait { delay, reason },
            Progress::Failed(failure) => Move::Failed(failure.into()),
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
        if !order.secrets.ids().is_empty() || order.changed != Scope::default() {
            Record::prune_secrets(transaction, job.queue, job.id).await?;
        }
        if let Some(error) = ending.error() {
            Record::keep_cause_of_failure(transaction, job.queue, job.id, &order, error).await?;
        }
        match (order.task, ending) {
            (Task::Delete | Task::Orphan, Ending::Succeeded) => {
                Record::remove(transaction, job.queue).await
            }
            (Task::Delete, _) => groups::reopen(&mut *transaction, job.queue, job.id).await,
            (Task::Create, _) => Record::learn_default_version(transaction, job.queue).await,
            (Task::Update | Task::Reconcile, Ending::Succeeded) => {
                Record::settle(transaction, job.queue, &order).await
            }
            _ => Ok(()),
        }?;
        if order.task.provisions() {
            return Ok(());
        }
        drift::announce(transaction, job.queue, Some(job.id)).await
    }
}

#[async_trait]
impl Waker for Queue {
    async fn wake(&self, watchers: &[uuid::Uuid]) -> sqlx::Result<()> {
        Self::wake(self, watchers).await
    }
}

fn cluster_gone() -> JobError {
    JobError::new(
        "ClusterDeleted",
        "The cluster was deleted before this job ran.",
        "Nothing is left to do.",
    )
}
