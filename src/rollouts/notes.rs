//! What a rollout notes about a member while its status stays the same: what it waits for, what its
//! change will be, and how far its soak has got.

use std::time::Duration;

use sqlx::types::Json;
use sqlx::{PgConnection, Postgres, QueryBuilder};
use uuid::Uuid;

use super::feed::Changed;
use super::member::Member;
use super::timing::{Estimate, Wait};
use crate::input::Timestamp;

/// How soon a member is reviewed again if its wait has no known end.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

impl Member {
    /// Notes what pending members wait for, and when to review them again. A member that is given
    /// with no `Wait` waits only for its turn.
    pub(super) async fn note_waits(
        transaction: &mut PgConnection,
        rollout: Uuid,
        waits: &[(&Self, Option<Wait>)],
        now: Timestamp,
    ) -> sqlx::Result<()> {
        if waits.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = waits.iter().map(|(member, _)| &member.name).collect();
        let reasons: Vec<_> =
            waits.iter().map(|(_, wait)| Some(wait.as_ref()?.reason.as_str())).collect();
        let times: Vec<_> =
            waits.iter().map(|(_, wait)| Some(wait.as_ref()?.until?.to_string())).collect();
        let statement = sqlx::query(
            "UPDATE rollout_members AS member SET waiting_for = wait.reason, waits_until = wait.until,
                 review_at = CASE WHEN wait.reason IS NOT NULL THEN coalesce(wait.until, $5) END
             FROM unnest($2::text[], $3::text[], $4::text[]::timestamptz[]) AS wait (name, reason, until)
             WHERE rollout = $1 AND member.name = wait.name AND (wait.reason IS NOT NULL OR review_at IS NOT NULL)",
        );
        let statement = statement.bind(rollout).bind(names).bind(reasons).bind(times);
        statement.bind(now + SHORTEST_WAIT).execute(transaction).await.map(drop)
    }

    /// Forgets what the members of changed clusters were waiting for, so that they are reviewed again.
    pub(super) async fn review_again(
        transaction: &mut PgConnection,
        rollout: Uuid,
        changed: &Changed,
    ) -> sqlx::Result<()> {
        let mut statement = QueryBuilder::<Postgres>::new(
            "UPDATE rollout_members SET review_at = DEFAULT, waiting_for = NULL, waits_until = NULL
             WHERE status = 'pending' AND waiting_for IS NOT NULL AND rollout = ",
        );
        statement.push_bind(rollout);
        changed.restrict(&mut statement);
        statement.build().execute(transaction).await.map(drop)
    }

    /// Sends members to the back of the line of those that are examined at the end of a soak.
    pub(super) async fn note_examined(
        transaction: &mut PgConnection,
        rollout: Uuid,
        members: &[Self],
    ) -> sqlx::Result<()> {
        let names: Vec<_> = members.iter().map(|member| &member.name).collect();
        let statement = sqlx::query(
            "UPDATE rollout_members SET review_at = now() WHERE rollout = $1 AND name = ANY($2) AND status = 'succeeded'",
        );
        statement.bind(rollout).bind(names).execute(transaction).await.map(drop)
    }

    pub(super) async fn note_estimate(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        estimate: Estimate,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET estimate = $3 WHERE rollout = $1 AND name = $2",
        );
        statement
            .bind(rollout)
            .bind(&self.name)
            .bind(Json(estimate))
            .execute(transaction)
            .await
            .map(drop)
    }

    pub(super) async fn pin_releases(
        transaction: &mut PgConnection,
        rollout: Uuid,
        names: &[&str],
        releases: &[String],
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET releases = $3, review_at = DEFAULT WHERE rollout = $1 AND name = ANY($2)",
        );
        statement.bind(rollout).bind(names).bind(releases).execute(transaction).await.map(drop)
    }

    /// Ends the waiting time of the wave's soak.
    pub(super) async fn cut_soak_short(
        transaction: &mut PgConnection,
        rollout: Uuid,
        wave: usize,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET soak_cut_short = true WHERE rollout = $1 AND wave = $2 AND status = 'succeeded'",
        );
        statement.bind(rollout).bind(wave as i32).execute(transaction).await.map(drop)
    }

    /// Notes the job whose observation may end the member's soak.
    pub(super) async fn await_refresh(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
        job: Uuid,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET look = $3, examined_since = coalesce(examined_since, now())
             WHERE rollout = $1 AND name = $2",
        );
        statement.bind(rollout).bind(&self.name).bind(job).execute(transaction).await.map(drop)
    }

    /// Forgets the member's observations, so that its examination starts again.
    pub(super) async fn restart_examination(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollout_members SET look = NULL, examined_since = NULL WHERE rollout = $1 AND name = $2",
        );
        statement.bind(rollout).bind(&self.name).execute(transaction).await.map(drop)
    }
}
