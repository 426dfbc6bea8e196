//! A member is a cluster that belongs to a rollout. Only `transitions` and `notes` change one.

use std::collections::BTreeMap;

use sqlx::types::Json;
use sqlx::{FromRow, PgExecutor};
use uuid::Uuid;

use super::spec::MAX_WAVES;
use super::timing::{Estimate, Wait};
use crate::clusters::{ChangeTarget, Selected, Snapshot};
use crate::input::{NAMES_SHOWN, Timestamp, choice};

choice! {
    /// How far one cluster has got in a rollout. It is `pending` until its job starts, and
    /// `running` while that job is unfinished. A `skipped` or `failed` cluster has a `reason`.
    #[schema(as = RolloutClusterState)]
    MemberStatus {
        Pending = "pending",
        Running = "running",
        Succeeded = "succeeded",
        Failed = "failed",
        Skipped = "skipped",
        RolledBack = "rolledBack",
    }
}

#[derive(Clone, Debug, FromRow)]
pub struct Member {
    pub name: String,
    pub cluster_id: Uuid,
    /// The index of the member's wave, or `None` if it matches no wave.
    pub wave: Option<i32>,
    pub status: MemberStatus,
    pub reason: Option<String>,
    /// The job that makes the rollout's change to the cluster.
    pub job: Option<Uuid>,
    /// When that job ended.
    pub finished_at: Option<Timestamp>,
    /// The cluster's fingerprint when it last matched the selector, or `None` once it has stopped
    /// matching. A skipped cluster gets another chance when its fingerprint changes.
    #[sqlx(rename = "mark")]
    pub fingerprint: Option<String>,
    /// The sealed snapshot of its values from before the change, which a rollback restores.
    #[sqlx(rename = "earlier")]
    pub snapshot: Option<Uuid>,
    /// The configurations that were non-compliant before the change, and so do not fail its soak.
    #[sqlx(rename = "ailing")]
    pub already_non_compliant: Vec<String>,
    /// The job that observes the cluster afresh at the end of its soak.
    #[sqlx(rename = "look")]
    pub refresh_job: Option<Uuid>,
    /// When the first of those jobs was queued. More follow while the cluster's health is undecided.
    pub examined_since: Option<Timestamp>,
    /// Whether its soak is over.
    pub soaked: bool,
    /// Whether a newer rollout has the cluster now. It then takes no further part in a soak.
    pub taken_over: bool,
    /// Whether someone has cut its soak short. It is still examined.
    pub soak_cut_short: bool,
    /// What its change was last estimated to take. Only a member that may have to wait has one.
    #[sqlx(json(nullable))]
    pub estimate: Option<Estimate>,
    /// What a pending member waits for, apart from its turn.
    pub waiting_for: Option<String>,
    pub waits_until: Option<Timestamp>,
    /// The Kubernetes version or the node images that the run has pinned for it.
    pub releases: Option<Vec<String>>,
}

/// A query for the members of the rollout `$1`, with the rest of its conditions and its order.
macro_rules! members_where {
    ($rest:literal) => {
        concat!(
            "SELECT name, cluster_id, wave, status, reason, job, finished_at, mark, earlier, ailing, look,
                    examined_since, soaked, taken_over, soak_cut_short, estimate, waiting_for, waits_until, releases
             FROM rollout_members WHERE rollout = $1 ",
            $rest
        )
    };
}

impl Member {
    /// Returns the member that a cluster would be at a rollout's start.
    pub fn pending(cluster: Selected) -> Self {
        Self {
            name: cluster.name.to_string(),
            cluster_id: cluster.id,
            wave: cluster.group,
            status: MemberStatus::Pending,
            reason: None,
            job: None,
            finished_at: None,
            fingerprint: Some(cluster.fingerprint),
            snapshot: None,
            already_non_compliant: Vec::new(),
            refresh_job: None,
            examined_since: None,
            soaked: false,
            taken_over: false,
            soak_cut_short: false,
            estimate: None,
            waiting_for: None,
            waits_until: None,
            releases: None,
        }
    }

    /// Returns the rollout's members, in order of name. There may be many, so no move calls this.
    pub(super) async fn all(db: impl PgExecutor<'_>, rollout: Uuid) -> sqlx::Result<Vec<Self>> {
        sqlx::query_as(members_where!("ORDER BY name")).bind(rollout).fetch_all(db).await
    }

    /// Returns up to `limit` members, with those that need attention first.
    pub(super) async fn most_urgent(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        limit: Option<u32>,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "ORDER BY array_position('{failed,running,pending,skipped}', status), wave, name LIMIT $2"
        ));
        query.bind(rollout).bind(limit.map(i64::from)).fetch_all(db).await
    }

    /// Returns the wave's pending members that are new, or whose wait may be over by `now`.
    pub(super) async fn due_for_review(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        wave: usize,
        now: Timestamp,
        limit: usize,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "AND status = 'pending' AND wave = $2 AND review_at <= $3 ORDER BY review_at NULLS FIRST, name LIMIT $4"
        ));
        query.bind(rollout).bind(wave as i32).bind(now).bind(limit as i64).fetch_all(db).await
    }

    /// Returns the wave's pending members that wait only for their turn.
    pub(super) async fn next_in_line(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        wave: usize,
        limit: usize,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "AND status = 'pending' AND wave = $2 AND review_at IS NULL ORDER BY review_at NULLS FIRST, name LIMIT $3"
        ));
        query.bind(rollout).bind(wave as i32).bind(limit as i64).fetch_all(db).await
    }

    /// Returns the wave's soaking members, with those that were examined longest ago first.
    pub(super) async fn next_to_examine(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        wave: usize,
        limit: usize,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "AND wave = $2 AND status = 'succeeded' AND NOT soaked AND NOT taken_over
             ORDER BY review_at NULLS FIRST, name LIMIT $3"
        ));
        query.bind(rollout).bind(wave as i32).bind(limit as i64).fetch_all(db).await
    }

    /// Returns the pending members for which the run has yet to pin a release.
    pub(super) async fn without_releases(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        limit: Option<usize>,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "AND status = 'pending' AND releases IS NULL ORDER BY wave, review_at NULLS FIRST, name LIMIT $2"
        ));
        query.bind(rollout).bind(limit.map(|limit| limit as i64)).fetch_all(db).await
    }

    /// Returns a few members that have this status, in one wave or in any. Of pending members, they are
    /// those that can start soonest.
    pub(super) async fn first_few(
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        status: MemberStatus,
        wave: Option<usize>,
    ) -> sqlx::Result<Vec<Self>> {
        let query = sqlx::query_as(members_where!(
            "AND status = $2 AND wave BETWEEN $3 AND $4 ORDER BY wave, review_at NULLS FIRST, name LIMIT $5"
        ));
        let query = query.bind(rollout).bind(status);
        let query = query.bind(wave.unwrap_or(0) as i32).bind(wave.unwrap_or(MAX_WAVES) as i32);
        query.bind(NAMES_SHOWN as i64 + 1).fetch_all(db).await
    }

    /// Returns the values that the member's last job set, as it left them.
    pub(super) async fn values_after_change(
        &self,
        db: impl PgExecutor<'_>,
        rollout: Uuid,
    ) -> sqlx::Result<Snapshot> {
        let query = sqlx::query_scalar(
            "SELECT later FROM rollout_members WHERE rollout = $1 AND name = $2 AND later IS NOT NULL",
        );
        let later: Option<Json<Snapshot>> =
            query.bind(rollout).bind(&self.name).fetch_optional(db).await?;
        Ok(later.map(|Json(values)| values).unwrap_or_default())
    }

    /// Returns the member's cluster as the target of a first attempt.
    pub(super) fn target(&self) -> ChangeTarget<'_> {
        static NOTHING: Snapshot = Snapshot(BTreeMap::new());
        ChangeTarget {
            cluster_id: self.cluster_id,
            cluster_name: &self.name,
            earlier_attempt: &NOTHING,
        }
    }

    pub(super) fn is_in(&self, wave: usize, status: MemberStatus) -> bool {
        self.wave == Some(wave as i32) && self.status == status
    }

    /// Skips a member that is only in memory.
    pub(super) fn leave_out(&mut self, reason: String) {
        self.status = MemberStatus::Skipped;
        self.reason = Some(reason);
    }

    pub(super) fn wait(&self) -> Option<Wait> {
        let reason = self.waiting_for.clone().filter(|_| self.status == MemberStatus::Pending)?;
        Some(Wait { reason, until: self.waits_until })
    }

    /// Returns the member's reason, with a note if the cluster has stopped matching the selector.
    pub(super) fn full_reason(&self) -> Option<String> {
        let departure = "it no longer matches the selector, and keeps what it has";
        let departure = self.fingerprint.is_none().then_some(departure);
        let reasons: Vec<_> = self.reason.as_deref().into_iter().chain(departure).collect();
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}
