//! The row of a change that waits for its cluster's window.
//!
//! Such a change is a parent job with a queue of its own. It holds the request, sealed, and admits
//! it when the window opens. `accept::schedule` stores it, and `scheduled_job` runs it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::order::Order;
use crate::access::Caller;
use crate::gitops::FluxName;
use crate::input::{Path, Scope};
use crate::jobs::Queue;

pub const SCHEDULED_KIND: &str = "cluster.scheduled";

/// The input of a scheduled change's job. This is a stored format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScheduledOrder {
    pub caller: Caller,
    pub cluster_id: Uuid,
    /// The sealed request, which the job's queue owns.
    pub request: Uuid,
    /// The kind of job that the request would have got if it had not waited.
    pub kind: String,
    /// Whether the request was a `PUT`. It is stored as a patch.
    pub was_put: bool,
    /// The configurations that a `PUT` added to the cluster's document.
    pub declares: BTreeSet<FluxName>,
    /// The drift that a `PUT` was to correct, beyond the fields that its patch names.
    pub repairs: Scope,
}

#[derive(FromRow)]
pub(super) struct ScheduledChange {
    pub job: Uuid,
    pub cluster_id: Uuid,
    /// The fields that the change sets.
    #[sqlx(json)]
    pub paths: Scope,
    pub was_put: bool,
    /// Whether only an admin may cancel the change.
    pub for_admins: bool,
    /// The later job that has made this change obsolete.
    pub superseded_by: Option<Uuid>,
    /// The job that makes the change, once the window has opened.
    pub child: Option<Uuid>,
}

macro_rules! select_changes {
    () => {
        "SELECT job, cluster_id, paths, for_admins, superseded_by, child,
                (SELECT input @> '{\"wasPut\": true}' FROM jobs WHERE id = job) AS was_put
         FROM scheduled_changes "
    };
}

impl ScheduledChange {
    pub async fn of_job(db: impl PgExecutor<'_>, job: Uuid) -> sqlx::Result<Option<Self>> {
        sqlx::query_as(concat!(select_changes!(), "WHERE job = $1"))
            .bind(job)
            .fetch_optional(db)
            .await
    }

    pub async fn insert(&self, transaction: &mut PgConnection) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "INSERT INTO scheduled_changes (job, cluster_id, paths, for_admins) VALUES ($1, $2, $3, $4)",
        );
        let statement = statement.bind(self.job).bind(self.cluster_id).bind(Json(&self.paths));
        statement.bind(self.for_admins).execute(transaction).await.map(drop)
    }

    pub async fn set_child(
        transaction: &mut PgConnection,
        job: Uuid,
        child: Uuid,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query("UPDATE scheduled_changes SET child = $2 WHERE job = $1");
        statement.bind(job).bind(child).execute(transaction).await.map(drop)
    }

    pub async fn remove(transaction: &mut PgConnection, job: Uuid) -> sqlx::Result<()> {
        let statement = sqlx::query("DELETE FROM scheduled_changes WHERE job = $1");
        statement.bind(job).execute(transaction).await.map(drop)
    }

    /// Tells the changes that wait on a cluster about a job that was just queued for it. They are
    /// woken, because the job may move their window or start the cluster.
    pub async fn notify_of_new_job(
        transaction: &mut PgConnection,
        cluster: Uuid,
        job: Uuid,
        order: &Order,
        parent: Option<Uuid>,
    ) -> sqlx::Result<()> {
        // A cluster's new team could neither see nor cancel what its old team had scheduled.
        let ends_all =
            order.task.removes_cluster() || order.changed.includes(&Path::dotted("team"));
        if order.changed.0.is_empty() && !ends_all && !order.task.is_power() {
            return Ok(());
        }
        let is_superseded = |waiting: &Self| {
            Some(waiting.job) != parent && (ends_all || waiting.sets(&order.changed))
        };
        Self::supersede(transaction, cluster, job, is_superseded).await
    }

    /// Returns and locks the changes that still wait for the cluster's window.
    pub async fn waiting_on(
        transaction: &mut PgConnection,
        cluster: Uuid,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(concat!(
            select_changes!(),
            "WHERE cluster_id = $1 AND child IS NULL AND superseded_by IS NULL ORDER BY job FOR NO KEY UPDATE"
        ));
        query.bind(cluster).fetch_all(transaction).await
    }

    /// Whether the change sets any of these fields.
    pub fn sets(&self, fields: &Scope) -> bool {
        self.paths.0.iter().any(|path| fields.touches(path))
    }

    /// Marks the waiting changes that `job` supersedes, and wakes every waiting change, marked or not.
    /// The caller must hold the cluster's lock.
    pub async fn supersede(
        transaction: &mut PgConnection,
        cluster: Uuid,
        job: Uuid,
        is_superseded: impl Fn(&Self) -> bool,
    ) -> sqlx::Result<()> {
        let waiting = Self::waiting_on(transaction, cluster).await?;
        if waiting.is_empty() {
            return Ok(());
        }
        let superseded: Vec<_> = waiting
            .iter()
            .filter(|change| is_superseded(change))
            .map(|change| change.job)
            .collect();
        let statement =
            sqlx::query("UPDATE scheduled_changes SET superseded_by = $2 WHERE job = ANY($1)");
        statement.bind(superseded).bind(job).execute(&mut *transaction).await?;
        let jobs: Vec<_> = waiting.iter().map(|change| change.job).collect();
        Queue::wake_in(transaction, &jobs).await
    }
}
