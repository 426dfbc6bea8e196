//! Every way in which a member's status changes. The only other writes to its row are in `notes`.
//!
//! ```text
//! pending → running → succeeded → (the soak) → succeeded, failed, or skipped if the cluster is gone
//!    ↓         ↓
//! skipped    failed → (a resume) → pending
//! ```
//!
//! A rollback makes every changed member pending again, and its job then ends in `rolledBack`.

use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::member::{Member, MemberStatus};
use crate::clusters::Snapshot;
use crate::db::Vault;
use crate::input::Name;
use crate::jobs::Assignment;

const CLUSTER_DELETED: &str = "the cluster was deleted";
/// How many members one statement stores, so that it ends well within its time limit.
const MEMBERS_PER_STATEMENT: usize = 5000;

/// What a member records when its job starts.
pub(super) struct Start<'a> {
    pub job: Uuid,
    pub snapshot: Option<Uuid>,
    /// The cluster's values after the change.
    pub later: &'a Snapshot,
    pub already_non_compliant: &'a [String],
}

/// How a member's job ended.
pub(super) enum JobOutcome {
    Succeeded,
    Failed(String),
    ClusterDeleted,
}

/// Why a member ends its part other than by its own job.
#[derive(Clone, Copy)]
pub(super) enum Setback<'a> {
    Skipped(&'a str),
    Failed(&'a str),
}

impl Member {
    /// Stores new members, which are pending, or skipped if they have a reason.
    ///
    /// A cluster that has had its turn keeps its outcome. A skipped cluster gets another chance,
    /// unless a person skipped it.
    pub(super) async fn enlist(
        transaction: &mut PgConnection,
        rollout: Uuid,
        members: &[Self],
    ) -> sqlx::Result<()> {
        for batch in members.chunks(MEMBERS_PER_STATEMENT) {
            Self::enlist_batch(transaction, rollout, batch).await?;
        }
        Ok(())
    }

    async fn enlist_batch(
        transaction: &mut PgConnection,
        rollout: Uuid,
        members: &[Self],
    ) -> sqlx::Result<()> {
        let names: Vec<_> = members.iter().map(|member| &member.name).collect();
        let ids: Vec<_> = members.iter().map(|member| member.cluster_id).collect();
        let waves: Vec<_> = members.iter().map(|member| member.wave).collect();
        let fingerprints: Vec<_> =
            members.iter().map(|member| member.fingerprint.as_deref()).collect();
        let reasons: Vec<_> = members.iter().map(|member| member.reason.as_deref()).collect();

        // Forget a member whose name has passed to another cluster, or whose discovered cluster
        // left the inventory and came back without its configurations.
        let forget_replaced = sqlx::query_scalar(
            "DELETE FROM rollout_members AS old USING unnest($2::text[], $3::uuid[]) AS new (name, id)
             WHERE rollout = $1 AND old.name = new.name
               AND (cluster_id <> new.id OR finished_at < (SELECT created_at FROM clusters WHERE clusters.id = new.id))
             RETURNING earlier",
        );
        let forget_replaced = forget_replaced.bind(rollout).bind(&names).bind(&ids);
        let snapshots: Vec<Option<Uuid>> = forget_replaced.fetch_all(&mut *transaction).await?;
        let snapshots: Vec<_> = snapshots.into_iter().flatten().collect();
        Vault::forget(transaction, &snapshots).await?;
        let statement = sqlx::query(
            "INSERT INTO rollout_members AS old (rollout, name, cluster_id, wave, mark, reason, status)
             SELECT $1, *, CASE WHEN reason IS NULL THEN 'pending' ELSE 'skipped' END
             FROM unnest($2::text[], $3::uuid[], $4::int[], $5::text[], $6::text[]) AS new (name, id, wave, mark, reason)
             ON CONFLICT (rollout, name) DO UPDATE SET (mark, review_at, waiting_for, wave, status, reason) = (
                 SELECT excluded.mark, CASE WHEN is_open THEN excluded.review_at ELSE old.review_at END, NULL,
                        CASE WHEN is_open THEN excluded.wave ELSE old.wave END,
                        CASE WHEN is_open THEN excluded.status ELSE old.status END,
                        CASE WHEN is_open THEN excluded.reason ELSE old.reason END
                 FROM (SELECT old.status IN ('pending', 'skipped') AND NOT old.taken_over AND NOT old.excluded AS is_open) AS member)",
        );
        let statement = statement.bind(rollout).bind(names).bind(ids).bind(waves);
        statement.bind(fingerprints).bind(reasons).execute(transaction).await.map(drop)
    }

    /// Notes that these clusters no longer match the selector. Those that are pending are skipped.
    pub(super) async fn depart(
        transaction: &mut PgConnection,
        rollout: Uuid,
        clusters: &[Uuid],
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET mark = NULL, status = CASE WHEN status = 'pending' THEN 'skipped' ELSE status END
             WHERE rollout = $1 AND cluster_id = ANY($2) AND mark IS NOT NULL",
        );
        statement.bind(rollout).bind(clusters).execute(transaction).await.map(drop)
    }

    /// Forgets the members among `clusters` whose cluster is deleted, and returns their snapshots' ids.
    /// The tally keeps each as skipped, unless it had passed its soak.
    pub(super) async fn forget_deleted(
        transaction: &mut PgConnection,
        rollout: Uuid,
        clusters: &[Uuid],
    ) -> sqlx::Result<Vec<Uuid>> {
        let statement = sqlx::query_scalar(
            "WITH gone AS (
                 DELETE FROM rollout_members AS member
                 WHERE rollout = $1 AND cluster_id = ANY($2) AND NOT EXISTS (SELECT FROM clusters WHERE id = cluster_id)
                 RETURNING earlier, traits_of(member) || jsonb_build_object(
                     'isForgotten', true, 'hasSnapshot', false,
                     'status', CASE WHEN status = 'succeeded' AND soaked THEN status ELSE 'skipped' END) AS traits),
             counted AS (INSERT INTO rollout_tallies SELECT $1, traits, count(*) FROM gone GROUP BY traits)
             SELECT earlier FROM gone WHERE earlier IS NOT NULL",
        );
        statement.bind(rollout).bind(clusters).fetch_all(transaction).await
    }

    /// Takes the snapshots from the members among `clusters` whose cluster is deleted, and returns their
    /// ids. A rollback skips such a member.
    pub(super) async fn drop_snapshots_of_deleted(
        transaction: &mut PgConnection,
        rollout: Uuid,
        clusters: &[Uuid],
        rolls_back: bool,
    ) -> sqlx::Result<Vec<Uuid>> {
        let statement = sqlx::query_scalar(
            "UPDATE rollout_members AS member SET earlier = NULL, later = NULL,
                 status = CASE WHEN $3 AND status = 'pending' THEN 'skipped' ELSE status END,
                 reason = CASE WHEN $3 AND status = 'pending' THEN $4 ELSE reason END
             FROM (SELECT name, earlier FROM rollout_members
                   WHERE rollout = $1 AND cluster_id = ANY($2) AND earlier IS NOT NULL
                     AND NOT EXISTS (SELECT FROM clusters WHERE id = cluster_id)) AS gone
             WHERE rollout = $1 AND member.name = gone.name RETURNING gone.earlier",
        );
        let statement = statement.bind(rollout).bind(clusters).bind(rolls_back);
        statement.bind(CLUSTER_DELETED).fetch_all(transaction).await
    }

    /// Deletes every member, and leaves their numbers in the tally.
    pub(super) async fn keep_only_counts(
        transaction: &mut PgConnection,
        rollout: Uuid,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "WITH gone AS (DELETE FROM rollout_members AS member WHERE rollout = $1
                           RETURNING traits_of(member) || jsonb_build_object('hasSnapshot', false) AS traits)
             INSERT INTO rollout_tallies SELECT $1, traits, count(*) FROM gone GROUP BY traits",
        );
        statement.bind(rollout).execute(transaction).await.map(drop)
    }

    pub(super) async fn start(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        start: Start<'_>,
    ) -> sqlx::Result<()> {
        sqlx::query(
            "UPDATE rollout_members SET status = 'running', reason = NULL, job = $3, earlier = $4, later = $5,
                 ailing = $6, look = NULL, examined_since = NULL, soaked = false, soak_cut_short = false,
                 estimate = NULL, waiting_for = NULL, waits_until = NULL, review_at = NULL
             WHERE rollout = $1 AND name = $2",
        )
        .bind(rollout)
        .bind(&self.name)
        .bind(start.job)
        .bind(start.snapshot)
        .bind(Json(start.later))
        .bind(start.already_non_compliant)
        .execute(transaction)
        .await
        .map(drop)
    }

    /// Records the outcome on the member that `job` belongs to, if there is one. A retry of a member's
    /// failed job stands in for that job. If a resume has made the member pending, it stays so unless
    /// the retry succeeds.
    pub(super) async fn finish(
        transaction: &mut PgConnection,
        job: &Assignment,
        outcome: JobOutcome,
    ) -> sqlx::Result<()> {
        let (status, reason) = match outcome {
            JobOutcome::Succeeded => (MemberStatus::Succeeded, None),
            JobOutcome::Failed(reason) => (MemberStatus::Failed, Some(reason)),
            JobOutcome::ClusterDeleted => (MemberStatus::Skipped, Some(CLUSTER_DELETED.into())),
        };
        if status == MemberStatus::Failed {
            // A move locks this row, so it starts no cluster past a failure that it has not counted.
            let await_move = sqlx::query(
                "SELECT FROM rollouts
                 WHERE id = (SELECT rollout FROM rollout_members WHERE job = $1 AND status = 'running') FOR KEY SHARE",
            );
            await_move.bind(job.id).execute(&mut *transaction).await?;
        }
        let statement = sqlx::query(
            "UPDATE rollout_members AS member SET job = $1, finished_at = now(),
                 reason = CASE WHEN status <> 'pending' THEN $4 END,
                 status = CASE WHEN $3 = 'succeeded' AND rolls_back THEN 'rolledBack'
                               WHEN $3 <> 'succeeded' AND status = 'pending' THEN status ELSE $3 END
             FROM rollouts
             WHERE id = rollout AND (member.job = $1 OR member.job = $2 AND status IN ('failed', 'pending'))",
        );
        let statement = statement.bind(job.id).bind(job.retry_of).bind(status).bind(reason);
        statement.execute(transaction).await.map(drop)
    }

    /// Skips or fails the member, for a cause that lies outside its job.
    pub(super) async fn end(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        setback: Setback<'_>,
    ) -> sqlx::Result<()> {
        let (status, reason) = match setback {
            Setback::Skipped(reason) => (MemberStatus::Skipped, reason),
            Setback::Failed(reason) => (MemberStatus::Failed, reason),
        };
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = $3, reason = $4, review_at = NULL WHERE rollout = $1 AND name = $2",
        );
        let statement = statement.bind(rollout).bind(&self.name).bind(status);
        statement.bind(reason).execute(transaction).await.map(drop)
    }

    /// Skips the named members for good, because someone has asked for that.
    pub(super) async fn exclude(
        transaction: &mut PgConnection,
        rollout: Uuid,
        names: &[Name],
        reason: &str,
    ) -> sqlx::Result<()> {
        let names: Vec<_> = names.iter().map(Name::as_str).collect();
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = 'skipped', reason = $3, excluded = true
             WHERE rollout = $1 AND name = ANY($2) AND status IN ('pending', 'failed', 'skipped')",
        );
        statement.bind(rollout).bind(names).bind(reason).execute(transaction).await.map(drop)
    }

    /// Forgets every member, so that a run can choose its own. With `keep_excluded`, those that someone
    /// has skipped stay skipped.
    pub(super) async fn forget_all(
        transaction: &mut PgConnection,
        rollout: Uuid,
        keep_excluded: bool,
    ) -> sqlx::Result<()> {
        let statement =
            sqlx::query("DELETE FROM rollout_members WHERE rollout = $1 AND NOT (excluded AND $2)");
        statement.bind(rollout).bind(keep_excluded).execute(transaction).await.map(drop)
    }

    pub(super) async fn skip_all_pending(
        transaction: &mut PgConnection,
        rollout: Uuid,
        reason: &str,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = 'skipped', reason = $2 WHERE rollout = $1 AND status = 'pending'",
        );
        statement.bind(rollout).bind(reason).execute(transaction).await.map(drop)
    }

    /// Ends the member's soak. The member fails if there is a `problem`.
    pub(super) async fn end_soak(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        problem: Option<String>,
    ) -> sqlx::Result<()> {
        let reason = problem.map(|problem| format!("after the soak, {problem}"));
        let statement = sqlx::query(
            "UPDATE rollout_members SET look = NULL, soaked = true, review_at = NULL, reason = coalesce($3, reason),
                 status = CASE WHEN $3 IS NULL THEN status ELSE 'failed' END
             WHERE rollout = $1 AND name = $2",
        );
        statement.bind(rollout).bind(&self.name).bind(reason).execute(transaction).await.map(drop)
    }

    /// Gives the failed members another try. It skips one that no longer matches or, in a rollback, one
    /// that has nothing to restore.
    pub(super) async fn retry_failed(
        transaction: &mut PgConnection,
        rollout: Uuid,
        rolls_back: bool,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members
             SET reason = NULL, waiting_for = NULL, review_at = DEFAULT,
                 status = CASE WHEN $2 AND earlier IS NULL OR NOT $2 AND mark IS NULL THEN 'skipped' ELSE 'pending' END
             WHERE rollout = $1 AND status = 'failed'",
        );
        statement.bind(rollout).bind(rolls_back).execute(transaction).await.map(drop)
    }

    /// Makes these members pending again, so that the rollout restores their snapshots.
    pub(super) async fn queue_for_rollback(
        transaction: &mut PgConnection,
        rollout: Uuid,
        members: &[Self],
    ) -> sqlx::Result<()> {
        let names: Vec<_> = members.iter().map(|member| &member.name).collect();
        let statement = sqlx::query(
            "UPDATE rollout_members SET status = 'pending', reason = NULL, job = NULL,
                 estimate = NULL, waiting_for = NULL, waits_until = NULL, review_at = DEFAULT
             WHERE rollout = $1 AND name = ANY($2)",
        );
        statement.bind(rollout).bind(names).execute(transaction).await.map(drop)
    }

    /// Lets a rollback replace these values, although the rollout did not set them. They are a
    /// [`Snapshot`] as JSON text, which takes far less memory while many wait to be stored.
    pub(super) async fn allow_overwriting(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        values: &str,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET later = $3::jsonb WHERE rollout = $1 AND name = $2",
        );
        let statement = statement.bind(rollout).bind(&self.name).bind(values);
        statement.execute(transaction).await.map(drop)
    }

    /// Takes back the members that went to the rollout `rolled_back`, unless a newer rollout still has
    /// them. Returns whether there were any. A skipped member gets a blank fingerprint, so that the
    /// rollout tries it again.
    ///
    /// A member of `rolled_back` that is pending counts as restored, as it does in a dry run.
    pub(super) async fn take_back(
        transaction: &mut PgConnection,
        rollout: Uuid,
        rolled_back: Uuid,
    ) -> sqlx::Result<bool> {
        let statement = sqlx::query(
            "UPDATE rollout_members AS member SET taken_over = false,
                 reason = CASE WHEN member.excluded THEN 'someone has skipped it' END,
                 mark = CASE WHEN member.status = 'skipped' AND member.mark IS NOT NULL THEN '' ELSE member.mark END
             FROM rollouts AS older
             WHERE older.id = $1 AND member.rollout = $1 AND member.taken_over
               AND EXISTS (SELECT FROM rollout_members AS theirs WHERE theirs.rollout = $2 AND theirs.name = member.name)
               AND NOT EXISTS (
                   SELECT FROM rollouts AS newer JOIN rollout_members AS theirs ON theirs.rollout = newer.id
                   WHERE coalesce(newer.run_started_at, newer.created_at) > older.created_at AND newer.id <> $1
                     AND newer.sets && older.sets AND theirs.cluster_id = member.cluster_id
                     AND NOT (newer.id = $2 AND theirs.status = 'pending')
                     AND (theirs.status NOT IN ('skipped', 'rolledBack')
                          OR newer.spec -> 'follow' = 'true' AND NOT newer.rolls_back AND NOT theirs.taken_over
                             AND newer.id <> $2 AND newer.phase NOT IN ('succeeded', 'canceled')))",
        );
        let outcome = statement.bind(rollout).bind(rolled_back).execute(transaction).await?;
        Ok(outcome.rows_affected() > 0)
    }

    /// Gives the named members up to a newer rollout. Those that are pending or failed are skipped.
    pub(super) async fn hand_over(
        transaction: &mut PgConnection,
        rollout: Uuid,
        names: &[String],
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET taken_over = true, reason = 'a newer rollout has taken it over',
                 status = CASE WHEN status IN ('pending', 'failed') THEN 'skipped' ELSE status END
             WHERE rollout = $1 AND name = ANY($2)",
        );
        statement.bind(rollout).bind(names).execute(transaction).await.map(drop)
    }
}
