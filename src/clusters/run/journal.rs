//! Gives a feature's step its job and its cluster's row, both behind the lease.

use async_trait::async_trait;
use serde_json::Value;
use uuid::Uuid;

use crate::aks::{Note, Records};
use crate::azure::{Journal, ResourceId, WriteState};
use crate::clusters::groups;
use crate::clusters::record::Record;
use crate::clusters::sight::Sight;
use crate::gitops::{self, Deployed, FluxName};
use crate::input::Timestamp;
use crate::jobs::{ActiveStep, Interrupted};

pub(super) struct StepJournal<'a>(pub &'a ActiveStep<'a>);

/// False when the lease is lost. The step need not handle that: it is refused its write, and
/// nothing that it returns is stored.
pub(super) fn still_held(result: Result<(), Interrupted>) -> sqlx::Result<bool> {
    match result {
        Ok(()) => Ok(true),
        Err(Interrupted::LeaseLost) => Ok(false),
        Err(Interrupted::Database(error)) => Err(error),
        Err(Interrupted::Unreadable(error)) => Err(sqlx::Error::Encode(error.into())),
    }
}

#[async_trait]
impl Journal for StepJournal<'_> {
    fn job_id(&self) -> Uuid {
        self.0.lease().job.id
    }

    fn now(&self) -> Timestamp {
        self.0.lease().now()
    }

    fn deadline(&self) -> Timestamp {
        self.0.lease().deadline()
    }

    fn canceled(&self) -> bool {
        self.0.lease().canceled()
    }

    async fn clear_for_write(&self, state: &WriteState) -> sqlx::Result<bool> {
        Ok(still_held(self.0.checkpoint(state).await)? && !self.canceled())
    }

    async fn holds_lease(&self) -> sqlx::Result<bool> {
        still_held(self.0.lease().renew().await)
    }
}

#[async_trait]
impl Records for StepJournal<'_> {
    async fn set_claim(&self, claimed: bool) -> sqlx::Result<()> {
        let lease = self.0.lease();
        let mut transaction = lease.begin().await?;
        Record::set_claim(&mut *transaction, lease.job.queue, claimed).await?;
        still_held(lease.commit(transaction).await).map(drop)
    }

    async fn record_sight(&self, cluster: Option<&Value>) -> sqlx::Result<()> {
        let lease = self.0.lease();
        let mut transaction = lease.begin().await?;
        Sight::of_aks(cluster.cloned()).store(&mut transaction, lease.job.queue).await?;
        still_held(lease.commit(transaction).await).map(drop)
    }

    async fn remember(&self, note: Note) -> sqlx::Result<()> {
        let lease = self.0.lease();
        let mut transaction = lease.begin().await?;
        Record::remember(&mut transaction, lease.job.queue, |memory| memory.take(note)).await?;
        still_held(lease.commit(transaction).await).map(drop)
    }

    async fn is_last_in(&self, group: &ResourceId) -> sqlx::Result<bool> {
        let lease = self.0.lease();
        let mut transaction = lease.begin().await?;
        let last = groups::leave(&mut transaction, lease.job.queue, group).await?;
        Ok(still_held(lease.commit(transaction).await)? && last)
    }
}

#[async_trait]
impl gitops::Records for StepJournal<'_> {
    async fn remember(&self, name: &FluxName, deployed: Option<&Deployed>) -> sqlx::Result<()> {
        let lease = self.0.lease();
        let mut transaction = lease.begin().await?;
        Record::remember_gitops(&mut *transaction, lease.job.queue, name, deployed).await?;
        still_held(lease.commit(transaction).await).map(drop)
    }
}
