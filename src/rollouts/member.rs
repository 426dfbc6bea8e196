//! A cluster's place in a rollout.

use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use crate::input::{Timestamp, choice};

choice! {
    /// `running` while the cluster's job is unfinished. `skipped` and `failed` come with a reason.
    #[schema(as = RolloutClusterState)]
    Standing {
        Pending = "pending",
        Running = "running",
        Succeeded = "succeeded",
        Failed = "failed",
        Skipped = "skipped",
        RolledBack = "rolledBack",
    }
}

#[derive(Clone, Debug, FromRow)]
pub(super) struct Member {
    pub name: String,
    pub cluster_id: Uuid,
    pub wave: Option<i32>,
    pub status: Standing,
    pub reason: Option<String>,
    pub job: Option<Uuid>,
    pub finished_at: Option<Timestamp>,
    pub mark: Option<String>,
    pub earlier: Option<Uuid>,
    pub ailing: Vec<String>,
    pub look: Option<Uuid>,
    pub soaked: bool,
}

impl Member {
    /// By name.
    pub async fn all(db: impl PgExecutor<'_>, rollout: Uuid) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(
            "SELECT name, cluster_id, wave, status, reason, job, finished_at, mark, earlier, ailing, look, soaked
             FROM rollout_members WHERE rollout = $1 ORDER BY name",
        );
        query.bind(rollout).fetch_all(db).await
    }

    pub async fn settle(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        status: Standing,
        reason: &str,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = $3, reason = $4 WHERE rollout = $1 AND name = $2",
        );
        statement
            .bind(rollout)
            .bind(&self.name)
            .bind(status)
            .bind(reason)
            .execute(transaction)
            .await
            .map(drop)
    }

    pub async fn skip_pending(
        transaction: &mut PgConnection,
        rollout: Uuid,
        reason: &str,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = 'skipped', reason = $2 WHERE rollout = $1 AND status = 'pending'",
        );
        statement.bind(rollout).bind(reason).execute(transaction).await.map(drop)
    }
}
