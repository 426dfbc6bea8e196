//! The steps of an AKS job. Each stores its intent, and builds its request only when it runs.

mod lifecycle;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use self::lifecycle::{CreateCluster, DeleteCluster};
use super::{AksSpec, Owner};
use crate::azure::group::{CreateGroup, DeleteGroup};
use crate::azure::{
    Azure, Change, Error, Journal, Progress, ResourceId, Session, WriteState, advance,
};

/// A stored format: variants are added, and never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase")]
pub enum Step {
    CreateGroup,
    CreateCluster,
    DeleteCluster,
    DeleteGroup { id: ResourceId },
}

/// What steps record about their cluster.
#[async_trait]
pub trait Records: Send + Sync {
    /// That a create is about to be sent.
    async fn claim_cluster(&self) -> sqlx::Result<()>;

    /// The cluster as Azure showed it; none when it is gone.
    async fn record_sight(&self, cluster: Option<&Value>) -> sqlx::Result<()>;

    /// Gives up the claim on a group, unless it is the last. Then newcomers are made to wait, and
    /// the result is true.
    async fn is_last_in(&self, group: &ResourceId) -> sqlx::Result<bool>;
}

pub struct Context<'a> {
    pub azure: &'a Azure,
    pub session: Session<'a>,
    pub journal: &'a dyn Journal,
    pub records: &'a dyn Records,
    pub spec: &'a AksSpec,
    pub owner: &'a Owner,
    pub installation: Uuid,
}

impl Step {
    pub async fn advance(
        &self,
        context: &Context<'_>,
        state: &mut WriteState,
    ) -> sqlx::Result<Progress> {
        let Context { azure, spec, installation, records, .. } = *context;
        Ok(match self {
            Self::CreateGroup => {
                let (id, location, tags) = (&spec.group_id(), &spec.location, &spec.tags);
                context.make(&CreateGroup { id, location, tags, installation }, state).await
            }
            Self::CreateCluster => context.make(&CreateCluster::new(context), state).await,
            Self::DeleteCluster => {
                let progress = context.make(&DeleteCluster(context), state).await;
                if matches!(progress, Progress::Done | Progress::Skipped(_)) {
                    records.record_sight(None).await?;
                }
                progress
            }
            Self::DeleteGroup { id } if state.in_flight() || records.is_last_in(id).await? => {
                context.make(&DeleteGroup { azure, id, installation }, state).await
            }
            Self::DeleteGroup { id } => Progress::Skipped(format!(
                "The resource group {} stays: other clusters use it.",
                id.name()
            )),
        })
    }
}

impl Context<'_> {
    async fn make(&self, change: &dyn Change, state: &mut WriteState) -> Progress {
        advance(self.session, change, self.journal, state).await
    }

    async fn record_if_owned(&self, owner: &Owner, cluster: &Value) -> Result<(), Error> {
        if owner.owns(cluster) {
            self.records.record_sight(Some(cluster)).await?;
        }
        Ok(())
    }
}
