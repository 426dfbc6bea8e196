//! What a cluster's job stores of its request.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::types::Json;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use super::ClusterSpec;

/// A stored format: later releases must read it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Order {
    pub task: Task,
    /// As of acceptance, so that later requests never leak into the job.
    pub spec: ClusterSpec,
    pub generation: i64,
    /// The fields that the request named. An empty path names them all.
    pub paths: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Task {
    Create,
    Update,
    Delete,
    /// Forget the cluster, and leave Azure alone.
    Orphan,
}

impl Task {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Create => "cluster.create",
            Self::Update => "cluster.update",
            Self::Delete | Self::Orphan => "cluster.delete",
        }
    }

    pub fn removes_cluster(self) -> bool {
        matches!(self, Self::Delete | Self::Orphan)
    }
}

impl Order {
    pub fn names_same_fields_as(&self, other: &Self) -> bool {
        let overlap = |a: &Vec<String>, b: &Vec<String>| a.starts_with(b) || b.starts_with(a);
        self.paths.iter().any(|own| other.paths.iter().any(|others| overlap(own, others)))
    }
}

/// The path of every leaf of a merge patch.
pub(super) fn paths_named_by(patch: &Value) -> Vec<Vec<String>> {
    let Value::Object(members) = patch else { return vec![Vec::new()] };
    let below = |(key, value): (&String, &Value)| {
        let key = key.trim().to_owned();
        paths_named_by(value).into_iter().map(move |path| [vec![key.clone()], path].concat())
    };
    members.iter().flat_map(below).collect()
}

#[derive(FromRow)]
pub(super) struct StoredOrder {
    pub id: Uuid,
    pub cancel_requested: bool,
    #[sqlx(json, rename = "input")]
    pub order: Order,
}

impl StoredOrder {
    pub async fn of_job(db: impl PgExecutor<'_>, job: Uuid) -> sqlx::Result<Order> {
        let input = sqlx::query_scalar("SELECT input FROM jobs WHERE id = $1")
            .bind(job)
            .fetch_one(db)
            .await;
        input.map(|Json(order)| order)
    }

    pub async fn unfinished(db: impl PgExecutor<'_>, cluster: Uuid) -> sqlx::Result<Vec<Self>> {
        sqlx::query_as("SELECT id, cancel_requested, input FROM jobs WHERE queue = $1 AND finished_at IS NULL ORDER BY seq")
            .bind(cluster)
            .fetch_all(db)
            .await
    }

    /// The requests accepted after job number `seq`. Retries are no new requests.
    pub async fn later_than(
        db: impl PgExecutor<'_>,
        cluster: Uuid,
        seq: i64,
    ) -> sqlx::Result<Vec<Self>> {
        sqlx::query_as("SELECT id, cancel_requested, input FROM jobs WHERE queue = $1 AND seq > $2 AND retry_of IS NULL")
            .bind(cluster)
            .bind(seq)
            .fetch_all(db)
            .await
    }
}
