//! What a cluster's job stores of its request.

use std::collections::BTreeSet;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use super::spec::ClusterSpec;
use super::task::Task;
use crate::aks::Pending;
use crate::db::SecretRefs;
use crate::gitops::{FluxExtension, FluxName};
use crate::input::{Path, Scope};
use crate::jobs::JobStatus;

/// The input of a cluster's job. This is a stored format, so later releases must be able to read
/// it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Order {
    pub task: Task,
    /// The spec when the request was accepted. `secrets`, `generation` and `pending` date from then
    /// too, so that later requests never affect the job.
    pub spec: ClusterSpec,
    pub secrets: SecretRefs,
    pub generation: i64,
    #[serde(rename = "retired")]
    pub pending: Pending,
    /// The fields that the job may touch.
    pub scope: Scope,
    /// The fields to which the request gave a new value.
    pub changed: Scope,
    /// For a retry, the fields that the first job's request changed. Locks on them apply to the
    /// retry too.
    #[serde(default)]
    pub changed_earlier: Scope,
    /// Whether the job is a retry of an earlier one.
    #[serde(default)]
    pub is_retry: bool,
    /// The Flux configurations to remove from the cluster.
    pub removed: BTreeSet<FluxName>,
    /// The part of the spec that the request's URL named.
    pub place: Path,
    pub confirmations: Confirmations,
}

impl Order {
    /// Whether the job may touch a Flux configuration, or the settings of Azure's extension.
    pub fn touches_flux(&self) -> bool {
        self.scope.touches(&Path::dotted("gitops")) || self.scope.touches(&FluxExtension::path())
    }
}

/// What a request has confirmed. Only the flags that are set are serialised, so that adding a flag
/// does not change the JSON of earlier requests.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Confirmations {
    #[serde(skip_serializing_if = "Not::not")]
    pub confirm_remove: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub allow_replace: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub confirm_prune: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub force: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub confirm_protected: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub override_rollout: bool,
    /// Whether the job's upgrades override disruption budgets and the use of removed APIs.
    #[serde(skip_serializing_if = "Not::not")]
    pub force_upgrade: bool,
    /// Whether a delete takes a self-managed cluster's backups too.
    #[serde(skip_serializing_if = "Not::not")]
    pub delete_backups: bool,
}

/// What other jobs and requests need to know of an order. It leaves out the copy of the spec, which
/// is most of an order's size.
#[derive(Deserialize)]
pub(super) struct OrderSummary {
    pub task: Task,
    pub secrets: SecretRefs,
    pub scope: Scope,
    pub changed: Scope,
}

#[derive(FromRow)]
pub(super) struct StoredOrder {
    pub id: Uuid,
    pub status: JobStatus,
    pub cancel_requested: bool,
    pub parent: Option<Uuid>,
    #[sqlx(json, rename = "summary")]
    pub order: OrderSummary,
}

macro_rules! select_orders_of_cluster {
    () => {
        "SELECT id, status, cancel_requested, parent, input - 'spec' AS summary FROM jobs WHERE queue = $1 "
    };
}

impl StoredOrder {
    pub async fn of_job(db: impl PgExecutor<'_>, job: Uuid) -> sqlx::Result<Order> {
        let query = sqlx::query_scalar("SELECT input FROM jobs WHERE id = $1");
        query.bind(job).fetch_one(db).await.map(|Json(order)| order)
    }

    pub async fn unfinished(db: impl PgExecutor<'_>, cluster: Uuid) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(concat!(
            select_orders_of_cluster!(),
            "AND finished_at IS NULL ORDER BY seq"
        ));
        query.bind(cluster).fetch_all(db).await
    }

    pub async fn later_than(
        db: impl PgExecutor<'_>,
        cluster: Uuid,
        seq: i64,
    ) -> sqlx::Result<Vec<Self>> {
        let query =
            sqlx::query_as(concat!(select_orders_of_cluster!(), "AND seq > $2 ORDER BY seq"));
        query.bind(cluster).bind(seq).fetch_all(db).await
    }

    /// Returns the latest job that gave the field at `path` a new value, unless that job or a later one
    /// has finished its work.
    pub async fn undone_change_of(
        db: impl PgExecutor<'_>,
        cluster: Uuid,
        path: &Path,
    ) -> sqlx::Result<Option<Self>> {
        let query = sqlx::query_as(concat!(
            select_orders_of_cluster!(),
            "AND seq = (SELECT max(seq) FROM jobs WHERE queue = $1 AND input -> 'changed' @> $2)
             AND status <> 'succeeded'
             AND NOT EXISTS (SELECT FROM jobs AS later
                             WHERE later.queue = $1 AND later.seq > jobs.seq AND later.status = 'succeeded'
                               AND (later.input -> 'scope') @> (jobs.input -> 'changed'))"
        ));
        query.bind(cluster).bind(Json([path])).fetch_optional(db).await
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
