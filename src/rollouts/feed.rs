//! Tells a rollout which clusters have changed since its last move, so that an idle rollout reads
//! none.
//!
//! A trigger logs each change with the id of its transaction. A rollout remembers which transactions
//! it has seen, and so misses no change, whatever the order in which they commit.

use std::time::Duration;

use sqlx::{PgConnection, PgExecutor, Postgres, QueryBuilder};
use uuid::Uuid;

/// How long the log keeps a change.
const LOG_SPAN: Duration = Duration::from_hours(1);
/// A rollout that has not moved for this long may have missed changes that have left the log.
const CURSOR_SPAN: Duration = Duration::from_mins(30);

/// The clusters that have been added, deleted, or given a new spec or phase.
pub(super) enum Changed {
    These(Vec<Uuid>),
    /// Any cluster may have changed, as at a rollout's first move or after a restore.
    Unknown,
}

impl Changed {
    /// Returns what has changed since the last call for this rollout.
    pub async fn take(transaction: &mut PgConnection, rollout: Uuid) -> sqlx::Result<Self> {
        // The upper bound excludes no row. It tells Postgres' planner that the range is narrow.
        let query = sqlx::query_scalar(
            "WITH moved AS (
                 INSERT INTO rollout_cursors (rollout, seen, read_by, read_at, server_started_at)
                 VALUES ($1, pg_current_snapshot(), pg_current_xact_id(), now(), pg_postmaster_start_time())
                 ON CONFLICT (rollout) DO UPDATE SET (seen, read_by, read_at, server_started_at)
                     = (excluded.seen, excluded.read_by, excluded.read_at, excluded.server_started_at))
             SELECT ARRAY(SELECT DISTINCT cluster_id FROM cluster_changes
                          WHERE made_by >= pg_snapshot_xmin(seen) AND made_by < pg_snapshot_xmax(pg_current_snapshot())
                            AND (made_by = read_by OR NOT pg_visible_in_snapshot(made_by, seen)))
             FROM rollout_cursors
             WHERE rollout = $1 AND server_started_at = pg_postmaster_start_time()
               AND read_at > now() - $2 * interval '1s'",
        );
        let query = query.bind(rollout).bind(CURSOR_SPAN.as_secs_f64());
        Ok(query.fetch_optional(transaction).await?.map_or(Self::Unknown, Self::These))
    }

    /// Makes the rollout's next move treat every cluster as changed.
    pub async fn forget_position(
        transaction: &mut PgConnection,
        rollout: Uuid,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query("DELETE FROM rollout_cursors WHERE rollout = $1");
        statement.bind(rollout).execute(transaction).await.map(drop)
    }

    pub fn is_nothing(&self) -> bool {
        self.ids().is_some_and(<[_]>::is_empty)
    }

    /// Adds a condition that limits a statement on `rollout_members` to the changed clusters.
    pub fn restrict(&self, statement: &mut QueryBuilder<Postgres>) {
        if let Some(ids) = self.ids() {
            statement.push(" AND cluster_id = ANY(").push_bind(ids).push(")");
        }
    }

    /// Returns the clusters' ids, or `None` if they are not known.
    pub fn ids(&self) -> Option<&[Uuid]> {
        match self {
            Self::These(ids) => Some(ids),
            Self::Unknown => None,
        }
    }
}

/// Whether a cluster for which the rollout waits has changed since the rollout's last move. What the
/// rollout has stored about that wait may then be wrong, as when the cluster's window has moved.
pub(super) async fn has_outdated_wait(
    db: impl PgExecutor<'_>,
    rollout: Uuid,
) -> sqlx::Result<bool> {
    let query = sqlx::query_scalar(
        "SELECT EXISTS (
             SELECT FROM rollout_cursors AS cursor
             JOIN cluster_changes AS change
               ON made_by >= pg_snapshot_xmin(seen) AND made_by < pg_snapshot_xmax(pg_current_snapshot())
              AND made_by <> read_by AND NOT pg_visible_in_snapshot(made_by, seen)
             JOIN rollout_members AS member ON member.rollout = $1 AND member.cluster_id = change.cluster_id
             WHERE cursor.rollout = $1 AND status = 'pending' AND waits_until IS NOT NULL)",
    );
    query.bind(rollout).fetch_one(db).await
}

/// Returns the clusters whose deletion is in the log. It leaves out a discovered cluster that has
/// come back since.
pub(super) async fn deleted_clusters(db: impl PgExecutor<'_>) -> sqlx::Result<Vec<Uuid>> {
    let query = sqlx::query_scalar(
        "SELECT DISTINCT cluster_id FROM cluster_changes
         WHERE is_deletion AND NOT EXISTS (SELECT FROM clusters WHERE id = cluster_id)",
    );
    query.fetch_all(db).await
}

/// Deletes the old changes from the log.
pub(super) async fn prune(db: impl PgExecutor<'_>) -> sqlx::Result<()> {
    let statement = sqlx::query(
        "DELETE FROM cluster_changes WHERE ctid = ANY(ARRAY(
             SELECT ctid FROM cluster_changes WHERE made_at < now() - $1 * interval '1s' FOR UPDATE SKIP LOCKED))",
    );
    statement.bind(LOG_SPAN.as_secs_f64()).execute(db).await.map(drop)
}
