//! Runs clusters' jobs: the handler that the queue calls.

mod adopt;
mod gitops;
mod journal;
mod machines;
mod plan;

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use sqlx::PgConnection;

use self::journal::StepJournal;
use super::order::{Order, Task};
use super::record::Record;
use super::sight::Sight;
use super::spec::Kind;
use super::{Clusters, drift, groups};
use crate::aks::{self, Wanted};
use crate::azure::{self, Failure, Progress, Remedy, ResourceId, Waker};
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
    Aks(aks::Step),
    SelfManaged(crate::self_managed::Step),
    Gitops(crate::gitops::Step),
    Adopt { id: ResourceId },
    ImportGitops,
}

impl Clusters {
    /// Returns whether the cluster's resource group can be used now.
    async fn join_group(&self, lease: &Lease, group: &ResourceId) -> Result<bool, Interrupted> {
        let mut transaction = lease.begin().await?;
        let open = groups::join(&mut transaction, lease.job.queue, group).await?;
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
            return Err(job_error(error.into()));
        }
        let so_far = lease.now().since(lease.job.started_at);
        Ok((self.azure.patiently().retry_delay(error, so_far), error.waiting_for()))
    }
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
        if (order.task.provisions() || order.task == Task::Reconcile)
            && let Some(id) = order.spec.group_id()
            && !self.join_group(lease, &id).await?
        {
            return wait("The last cluster in the resource group to finish deleting it".into());
        }
        let mut planned =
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
        // What was never there is not missing.
        planned
            .sights
            .cluster
            .take_if(|sight| matches!(sight, Sight::Missing) && record.observed.is_none());
        if planned.sights.cluster.is_some() || !planned.sights.configurations.is_empty() {
            let mut transaction = lease.begin().await?;
            planned.sights.store(&mut transaction, record.id).await?;
            lease.commit(transaction).await?;
        }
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
        let (journal, session) = (StepJournal(step), self.azure.for_job(job.team.as_str()));
        let progress = match (step.intent()?, order.spec.kind()) {
            (Intent::Adopt { id }, _) => return self.adopt(step.lease(), &order, &id).await,
            (Intent::ImportGitops, _) => {
                return self.import_gitops(step.lease(), &record, &order).await;
            }
            (Intent::Gitops(intent), _) => {
                let subject = crate::gitops::Subject {
                    wanted: &order.spec.gitops,
                    secrets: &order.secrets,
                    memory: &record.gitops,
                };
                let site = &self.site(session, &record, &order.spec);
                let mut state = step.state()?;
                let progress = intent
                    .advance(
                        &crate::gitops::Context {
                            site,
                            subject,
                            journal: &journal,
                            records: &journal,
                        },
                        &mut state,
                    )
                    .await;
                step.remember(&state).await?;
                progress
            }
            (Intent::SelfManaged(intent), Kind::SelfManaged(spec)) => {
                self.advance_self_managed(step, &intent, &record, spec).await?
            }
            (Intent::Aks(intent), Kind::Aks(spec)) => {
                let context = aks::Context {
                    azure: &self.azure,
                    session,
                    journal: &journal,
                    records: &journal,
                    wanted: Wanted { spec, retired: &order.retired },
                    owner: &record.owner(spec),
                    installation: self.installation,
                };
                let mut state = step.state()?;
                let progress = intent.advance(&context, &mut state).await?;
                step.remember(&state).await?;
                progress
            }
            _ => {
                return Err(Interrupted::Unreadable(serde::de::Error::custom(
                    "a step does not fit its cluster's kind",
                )));
            }
        };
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
        if !order.secrets.ids().is_empty() || order.changed != Scope::default() {
            Record::prune_secrets(transaction, job.queue, job.id).await?;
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

pub fn job_error(failure: Failure) -> JobError {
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
