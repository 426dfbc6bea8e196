//! The handler that the queue calls. It gives each job to the rollouts or to the clusters.

use async_trait::async_trait;
use sqlx::PgConnection;

use super::changes::record_outcome;
use crate::jobs::{ActiveStep, Assignment, Ending, Handler, Interrupted, Lease, Move, Planning};
use crate::rollouts::Rollouts;
use crate::rollouts::record::{ROLL_BACK, RUN};

pub struct Dispatch(pub Rollouts);

impl Dispatch {
    fn handler_of(&self, job: &Assignment) -> &dyn Handler {
        if runs_a_rollout(job) { &self.0 } else { &self.0.clusters }
    }
}

fn runs_a_rollout(job: &Assignment) -> bool {
    [RUN, ROLL_BACK].contains(&job.kind.as_str())
}

#[async_trait]
impl Handler for Dispatch {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        self.handler_of(&lease.job).plan(lease).await
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        self.handler_of(&step.lease().job).advance(step).await
    }

    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        self.handler_of(job).conclude(transaction, job, ending).await?;
        if !runs_a_rollout(job) {
            record_outcome(transaction, job, ending).await?;
        }
        Ok(())
    }
}
