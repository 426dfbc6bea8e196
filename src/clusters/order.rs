//! What a cluster's job stores of its request.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use super::{ClusterSpec, Confirmations};
use crate::db::SecretRefs;
use crate::gitops::FluxName;
use crate::input::{Path, Scope};
use crate::jobs::JobStatus;

/// A stored format: later releases must read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Order {
    pub task: Task,
    /// These four are as of acceptance, so that later requests never leak into the job.
    pub spec: ClusterSpec,
    pub secrets: SecretRefs,
    pub generation: i64,
    pub retired: BTreeSet<Path>,
    /// The fields that the job may touch.
    pub scope: Scope,
    /// The fields to which the request gave a new value.
    pub changed: Scope,
    /// Flux configurations to take out of the cluster.
    pub removed: BTreeSet<FluxName>,
    /// The part of the spec that the request's URL named.
    pub place: Path,
    pub confirmations: Confirmations,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Task {
    Create,
    /// `protect` turns deletion protection on, once the cluster is ours.
    Adopt {
        protect: bool,
    },
    Update,
    Reconcile,
    Refresh,
    Start,
    Stop,
    UpgradeNodeImages,
    ApplyGitops,
    DeleteGitops,
    RefreshGitops,
    Delete,
    /// Forget the cluster, and leave Azure alone.
    Orphan,
}

impl Task {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Create => "cluster.create",
            Self::Adopt { .. } => "cluster.adopt",
            Self::Update => "cluster.update",
            Self::Reconcile => "cluster.reconcile",
            Self::Refresh => "cluster.refresh",
            Self::Start => "cluster.start",
            Self::Stop => "cluster.stop",
            Self::UpgradeNodeImages => "cluster.upgradeNodeImages",
            Self::ApplyGitops => "gitops.apply",
            Self::DeleteGitops => "gitops.delete",
            Self::RefreshGitops => "gitops.refresh",
            Self::Delete | Self::Orphan => "cluster.delete",
        }
    }

    pub(super) fn provisions(self) -> bool {
        matches!(self, Self::Create | Self::Adopt { .. })
    }

    pub(super) fn removes_cluster(self) -> bool {
        matches!(self, Self::Delete | Self::Orphan)
    }

    pub(super) fn is_refresh(self) -> bool {
        matches!(self, Self::Refresh | Self::RefreshGitops)
    }

    pub(super) fn is_power(self) -> bool {
        matches!(self, Self::Start | Self::Stop)
    }
}

#[derive(FromRow)]
pub(super) struct StoredOrder {
    pub id: Uuid,
    pub status: JobStatus,
    pub cancel_requested: bool,
    #[sqlx(json, rename = "input")]
    pub order: Order,
}

impl StoredOrder {
    pub async fn of_job(db: impl PgExecutor<'_>, job: Uuid) -> sqlx::Result<Order> {
        let query = sqlx::query_scalar("SELECT input FROM jobs WHERE id = $1");
        query.bind(job).fetch_one(db).await.map(|Json(order)| order)
    }

    pub async fn unfinished(db: impl PgExecutor<'_>, cluster: Uuid) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT id, status, cancel_requested, input FROM jobs WHERE queue = $1 AND finished_at IS NULL ORDER BY seq",
        );
        query.bind(cluster).fetch_all(db).await
    }

    pub async fn later_than(
        db: impl PgExecutor<'_>,
        cluster: Uuid,
        seq: i64,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT id, status, cancel_requested, input FROM jobs WHERE queue = $1 AND seq > $2 ORDER BY seq",
        );
        query.bind(cluster).bind(seq).fetch_all(db).await
    }

    /// Whether repeating the `earlier` order now would work against this one.
    pub fn supersedes(&self, earlier: &Order) -> bool {
        let task = self.order.task;
        self.order.changed.0.iter().any(|path| earlier.scope.touches(path))
            || (task.is_power() && earlier.task.is_power() && task != earlier.task)
            || (task.provisions()
                && earlier.task.provisions()
                && self.status == JobStatus::Succeeded)
    }
}
