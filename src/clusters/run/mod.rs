//! Runs clusters' jobs: the handler that the queue calls.

mod journal;

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use self::journal::StepJournal;
use super::order::{Order, Task};
use super::record::Record;
use super::{Clusters, groups};
use crate::aks;
use crate::azure::{self, Failure, Progress, Remedy, Session, Waker};
use crate::jobs::{
    ActiveStep, Assignment, Check, Ending, Handler, Interrupted, JobError, Lease, Move, Plan,
    Planning, Queue,
};

const WHILE_GROUP_CLOSES: Duration = Duration::from_secs(10);

/// A step of any feature, as it is stored.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Intent {
    Aks(aks::Step),
}

impl Clusters {
    /// Observes and plans, for a job and for a dry run alike.
    pub(super) async fn plan_for(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Plan<aks::Step>, azure::Error> {
        let owner = record.owner(&order.spec);
        Ok(match order.task {
            Task::Create => aks::plan_create(
                &order.spec.aks,
                &owner,
                &aks::observe_for_create(azure, &owner).await?,
            ),
            Task::Update if record.observed.is_none() => Plan {
                checks: vec![Check::failed("provisioned", not_provisioned())],
                ..Plan::default()
            },
            Task::Update => Plan::default(),
            Task::Delete => {
                let groups = groups::claimed_by(&self.pool, record.id).await?;
                aks::plan_delete(
                    &owner,
                    &aks::observe_for_delete(azure, &owner, groups, self.installation).await?,
                )
            }
            Task::Orphan => {
                let warning =
                    "Everything in Azure stays as it is. Fleetyard only forgets the cluster.";
                Plan { warnings: vec![warning.into()], ..Plan::default() }
            }
        })
    }

    /// Returns whether the cluster's resource group can be used now.
    async fn join_group(&self, lease: &Lease, order: &Order) -> Result<bool, Interrupted> {
        let mut transaction = lease.begin().await?;
        let open =
            groups::join(&mut transaction, lease.job.queue, &order.spec.aks.group_id()).await?;
        lease.commit(transaction).await.map(|()| open)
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
        if order.task == Task::Create && !self.join_group(lease, &order).await? {
            let reason = "The last cluster in the resource group to finish deleting it".into();
            return Ok(Planning::Wait { delay: self.azure.pace.real(WHILE_GROUP_CLOSES), reason });
        }
        let azure = self.azure.for_job(lease.job.team.as_str());
        Ok(match self.plan_for(azure, &record, &order).await {
            Ok(plan) => {
                Planning::Ready(plan.try_map(|step| serde_json::to_value(Intent::Aks(step)))?)
            }
            Err(error) if error.remedy() == Remedy::Retry => Planning::Wait {
                delay: azure.retry_delay(&error, lease.now().since(lease.job.started_at)),
                reason: error.waiting_for(),
            },
            Err(error) => Planning::Failed(job_error((&error).into())),
        })
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        let job = &step.lease().job;
        let order = Order::deserialize(&job.input)?;
        let Some(record) = Record::find(&self.pool, job.queue).await? else {
            return Ok(Move::Failed(cluster_gone()));
        };
        let journal = StepJournal(step);
        let context = aks::Context {
            azure: &self.azure,
            session: self.azure.for_job(job.team.as_str()),
            journal: &journal,
            records: &journal,
            spec: &order.spec.aks,
            owner: &record.owner(&order.spec),
            installation: self.installation,
        };
        let Intent::Aks(intent) = step.intent()?;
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
        settled: bool,
    ) -> sqlx::Result<()> {
        match ending {
            Ending::Succeeded if job.kind == Task::Delete.kind() => {
                Record::remove(transaction, job.queue).await
            }
            _ if job.kind == Task::Delete.kind() => groups::reopen(transaction, job.queue).await,
            _ if job.kind == Task::Create.kind() => {
                // Otherwise a write may have arrived that nobody has seen yet.
                if settled {
                    Record::release_if_never_seen(&mut *transaction, job.queue).await?;
                }
                Record::learn_default_version(transaction, job.queue).await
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

fn not_provisioned() -> JobError {
    JobError::new(
        "ClusterNotProvisioned",
        "The cluster has not been made in Azure.",
        "Retry its create, or correct it with a PATCH.",
    )
}

fn cluster_gone() -> JobError {
    JobError::new(
        "ClusterDeleted",
        "The cluster was deleted before this job ran.",
        "Nothing is left to do.",
    )
}
