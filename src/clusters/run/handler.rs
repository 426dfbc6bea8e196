//! The queue's handler for clusters' jobs.

use std::time::Duration;

use async_trait::async_trait;
use sqlx::PgConnection;

use super::conclude;
use super::intent::{Intent, Patience};
use super::journal::StepJournal;
use crate::azure::{self, Progress, Remedy, Session, Waker};
use crate::clusters::groups;
use crate::clusters::kind::Kind;
use crate::clusters::observation::{Observation, Observations};
use crate::clusters::order::Order;
use crate::clusters::record::Record;
use crate::clusters::service::Clusters;
use crate::clusters::task::Task;
use crate::jobs::{
    ActiveStep, Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning,
    Queue,
};

const POLL_INTERVAL: Duration = Duration::from_secs(15);
/// How long a job waits for an API server that does not answer.
const API_SERVER_RETRY_LIMIT: Duration = Duration::from_secs(300);

impl Clusters {
    pub(super) fn session_of<'a>(&'a self, lease: &'a Lease) -> Session<'a> {
        self.azure.for_job(lease.job.team.as_str())
    }

    /// Claims the cluster's resource group, if the job needs one. Returns false while the group is
    /// being deleted.
    async fn claim_group(&self, lease: &Lease, order: &Order) -> Result<bool, Interrupted> {
        let may_create = order.task.provisions() || order.task == Task::Reconcile;
        let Some(group) = order.spec.group_id().filter(|_| may_create) else { return Ok(true) };
        let mut transaction = lease.begin().await?;
        let open = groups::join(&mut transaction, lease.job.queue, &group).await?;
        lease.commit(transaction).await.map(|()| open)
    }

    /// Returns the job's order, with its secrets revealed.
    async fn order_of(&self, job: &Assignment) -> Result<Order, Interrupted> {
        let mut order = job.input::<Order>()?;
        self.vault.reveal(&self.pool, job.queue, &order.secrets, order.spec.secrets()).await?;
        Ok(order)
    }

    /// Decides what follows a failed read. Returns a delay and its reason if the read can be
    /// retried, and otherwise the job's error.
    fn retry_or_fail(
        &self,
        lease: &Lease,
        error: &azure::Error,
    ) -> Result<(Duration, String), JobError> {
        if error.remedy() != Remedy::Retry {
            return Err(error.into());
        }
        let so_far = lease.now().since(lease.job.started_at);
        Ok((self.azure.patiently().retry_delay(error, so_far), error.waiting_for()))
    }

    pub(super) fn move_after_error(&self, lease: &Lease, error: &azure::Error) -> Move {
        self.retry_or_fail(lease, error)
            .map_or_else(Move::Failed, |(delay, reason)| Move::Wait { delay, reason })
    }

    async fn advance_step(
        &self,
        step: &ActiveStep<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Move, Interrupted> {
        let journal = StepJournal(step);
        let mut state = step.state()?;
        let kind = record.kind_in(&order.spec);
        let wrong_kind = || {
            Interrupted::Unreadable(serde::de::Error::custom(
                "a step does not fit its cluster's kind",
            ))
        };
        let progress = match step.intent()? {
            Intent::Adopt { id, attachments } => {
                return self.adopt(step.lease(), order, &id, &attachments).await;
            }
            Intent::ImportGitops => return self.import_gitops(step.lease(), record, order).await,
            Intent::Aks(intent) => {
                let Kind::Aks(cluster) = &kind else { return Err(wrong_kind()) };
                self.advance_aks(&journal, &intent, cluster, order, &mut state).await?
            }
            Intent::SelfManaged(intent) => {
                let Kind::SelfManaged(cluster) = &kind else { return Err(wrong_kind()) };
                self.advance_self_managed(&journal, &intent, cluster, &mut state).await?
            }
            Intent::Gitops(intent) => {
                self.advance_gitops(&journal, &intent, (record, order), &mut state).await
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
}

async fn store_observations(
    lease: &Lease,
    record: &Record,
    mut observations: Observations,
) -> Result<(), Interrupted> {
    // A cluster that has never been observed does not count as missing.
    observations.cluster.take_if(|observation| {
        matches!(observation, Observation::Missing) && !record.has_observation()
    });
    if observations.cluster.is_none()
        && observations.attachments.is_none()
        && observations.configurations.is_empty()
    {
        return Ok(());
    }
    let mut transaction = lease.begin().await?;
    observations.store(&mut transaction, record.id).await?;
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
        let wait = |reason: String| {
            Ok(Planning::Wait { delay: self.azure.pace.real(POLL_INTERVAL), reason })
        };
        if !self.claim_group(lease, &order).await? {
            return wait("Another cluster's job to finish deleting the resource group".into());
        }
        self.warm_prices(&record, &order);
        let planned = match self.plan_for(self.session_of(lease), &record, &order).await {
            Ok(planned) => planned,
            Err(error) => {
                return Ok(match self.retry_or_fail(lease, &error) {
                    Ok((delay, reason)) => Planning::Wait { delay, reason },
                    Err(error) => Planning::Failed(error),
                });
            }
        };
        store_observations(lease, &record, planned.observations).await?;
        if order.task == Task::Refresh {
            self.refresh_versions(&record).await;
        } else if order.task == Task::Create
            && order.spec.kind.as_aks().is_none()
            && let Some(region) = record.kind_in(&order.spec).region()
        {
            // The checks of an AKS cluster's create have read the versions already.
            self.ensure_versions(region).await;
        }

        let so_far = lease.now().since(lease.job.started_at);
        let pace = self.azure.pace;
        let is_patient = match planned.patience {
            Patience::None => false,
            Patience::Brief => so_far < pace.real(API_SERVER_RETRY_LIMIT),
            Patience::UntilDeadline => true,
        };
        if let Some(error) = planned.plan.refusal().filter(|_| is_patient) {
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
        let read = async {
            let order = self.order_of(job).await?;
            Ok((order, Record::find(&self.pool, job.queue).await?))
        };
        let (order, Some(record)) = step.shared(read).await? else {
            return Ok(Move::Failed(cluster_gone()));
        };
        let scrubber = if matches!(step.intent()?, Intent::Aks(_) | Intent::SelfManaged(_)) {
            self.scrubber_without_gitops(record, &order.spec, Some(job.id)).await?
        } else {
            self.scrubber_for(record, &order.spec, Some(job.id)).await?
        };
        scrubber.guard(self.advance_step(step, record, order)).await
    }

    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        let Ok(order) = job.input::<Order>() else { return Ok(()) };
        conclude::conclude(transaction, job, &order, ending).await?;
        self.assess(transaction, job.queue).await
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
