//! Clusters' claims on resource groups. The last cluster to leave a group may delete it, and a
//! cluster that joins meanwhile waits until that is done.

use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use crate::azure::ResourceId;
use crate::db;

fn lock_name(group: &ResourceId) -> String {
    format!("group {}", group.key())
}

/// Claims the group for the cluster. Returns false while another cluster is deleting the group.
pub(super) async fn join(
    transaction: &mut PgConnection,
    cluster: Uuid,
    group: &ResourceId,
) -> sqlx::Result<bool> {
    db::share_name(transaction, &lock_name(group)).await?;
    sqlx::query_scalar(
        "WITH joined AS (
             INSERT INTO group_claims (cluster_id, group_key, group_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING
         )
         SELECT NOT EXISTS (SELECT FROM group_claims WHERE group_key = $2 AND closing)",
    )
    .bind(cluster)
    .bind(group.key())
    .bind(group.to_string())
    .fetch_one(transaction)
    .await
}

/// Returns whether the cluster is the last in the group. If it is, its claim stays and is marked as
/// closing. Otherwise its claim is dropped. Calling this again gives the same answer.
pub(super) async fn leave(
    transaction: &mut PgConnection,
    cluster: Uuid,
    group: &ResourceId,
) -> sqlx::Result<bool> {
    db::lock_name(transaction, &lock_name(group)).await?;
    sqlx::query(
        "DELETE FROM group_claims WHERE cluster_id = $1 AND group_key = $2 AND NOT closing
           AND EXISTS (SELECT FROM group_claims WHERE group_key = $2 AND cluster_id <> $1)",
    )
    .bind(cluster)
    .bind(group.key())
    .execute(&mut *transaction)
    .await?;
    let closing = sqlx::query(
        "UPDATE group_claims SET closing = true WHERE cluster_id = $1 AND group_key = $2",
    );
    Ok(closing.bind(cluster).bind(group.key()).execute(transaction).await?.rows_affected() > 0)
}

/// Reopens the cluster's groups after the delete `job` has failed or been canceled. They stay
/// closed if an earlier delete is still running.
pub(super) async fn reopen(db: impl PgExecutor<'_>, cluster: Uuid, job: Uuid) -> sqlx::Result<()> {
    sqlx::query(
        "UPDATE group_claims SET closing = false WHERE cluster_id = $1 AND NOT EXISTS (
             SELECT FROM jobs WHERE queue = $1 AND id <> $2 AND status = 'running')",
    )
    .bind(cluster)
    .bind(job)
    .execute(db)
    .await
    .map(drop)
}

/// Returns the groups that the cluster has claimed. There can be several, if a failed create was
/// moved to another group.
pub(super) async fn claimed_by(
    db: impl PgExecutor<'_>,
    cluster: Uuid,
) -> sqlx::Result<Vec<ResourceId>> {
    let query = sqlx::query_scalar(
        "SELECT group_id FROM group_claims WHERE cluster_id = $1 ORDER BY group_key",
    );
    let ids: Vec<String> = query.bind(cluster).fetch_all(db).await?;
    ids.iter()
        .map(|id| id.parse().map_err(|error: String| sqlx::Error::Decode(error.into())))
        .collect()
}
