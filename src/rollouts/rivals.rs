//! Decides which of two rollouts gets a cluster that both would change.

use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::member::Member;
use super::record::Record;
use super::{Error, RolloutPhase, RolloutSpec};
use crate::access::{Caller, Role, Teams};

/// Another unfinished rollout that sets the same thing on some of the same clusters.
#[derive(FromRow)]
pub(super) struct Rival {
    id: Uuid,
    name: String,
    teams: Teams,
    gives_way: bool,
    pub shared: Vec<String>,
}

impl Rival {
    /// Returns the rivals for `clusters`, or a conflict if one of them does not give way.
    ///
    /// A rival gives way if it has `follow: true`, is not rolling back, and sets nothing that this
    /// rollout does not. An admin-only rival gives way only to an admin.
    pub async fn find_or_refuse(
        db: impl PgExecutor<'_>,
        caller: &Caller,
        id: Uuid,
        spec: &RolloutSpec,
        clusters: &[Uuid],
    ) -> Result<Vec<Self>, Error> {
        let rivals = Self::find(db, caller, id, spec, clusters).await?;
        match rivals.iter().find(|rival| !rival.gives_way) {
            Some(rival) => Err(Error::Conflict {
                rival: rival.described_to(caller),
                cluster: rival.shared[0].clone(),
            }),
            None => Ok(rivals),
        }
    }

    /// Returns the rivals for `clusters`. A rollout that is between two runs does not count as a
    /// rival.
    pub async fn find(
        db: impl PgExecutor<'_>,
        caller: &Caller,
        id: Uuid,
        spec: &RolloutSpec,
        clusters: &[Uuid],
    ) -> sqlx::Result<Vec<Self>> {
        sqlx::query_as(
            "SELECT id, rollouts.name, teams,
                    spec -> 'follow' = 'true' AND NOT rolls_back AND sets <@ $2 AND ($4 OR NOT for_admins) AS gives_way,
                    array_agg(member.name ORDER BY member.name) AS shared
             FROM rollouts JOIN rollout_members AS member ON rollout = id
             WHERE id <> $1 AND sets && $2 AND phase NOT IN ('succeeded', 'canceled') AND cluster_id = ANY($3)
               AND next_run_at IS NULL AND NOT taken_over AND (status <> 'skipped' OR spec -> 'follow' = 'true' AND NOT rolls_back)
             GROUP BY id",
        )
        .bind(id)
        .bind(spec.change.sets())
        .bind(clusters)
        .bind(caller.role == Role::Admin)
        .fetch_all(db)
        .await
    }

    /// Returns a phrase for the rival, which names it only if the caller may see it.
    pub fn described_to(&self, caller: &Caller) -> String {
        describe_rollout(&self.name, &self.teams, caller)
    }

    /// Takes the shared clusters away from the rival. The rival ends if it has no other clusters
    /// and the caller could have canceled it.
    pub async fn give_way(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
    ) -> sqlx::Result<()> {
        let Some(mut record) = Record::by_id(&mut *transaction, self.id).await? else {
            return Ok(());
        };
        Member::hand_over(transaction, self.id, &self.shared).await?;
        let keeps_some = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM rollout_members WHERE rollout = $1 AND NOT taken_over AND mark IS NOT NULL AND status <> 'skipped')",
        );
        let keeps_some: bool = keeps_some.bind(self.id).fetch_one(&mut *transaction).await?;
        if !keeps_some && caller.teams.first_missing(self.teams.names()).is_none() {
            record.was_running_at_takeover = record.phase == RolloutPhase::Running;
            let reason = "A newer rollout has taken over.";
            record.set_phase(transaction, RolloutPhase::Succeeded, Some(reason.into())).await?;
        }
        Ok(())
    }
}

/// Returns a phrase for a rollout, which names it only if the caller may see it.
pub(super) fn describe_rollout(name: &str, teams: &Teams, caller: &Caller) -> String {
    if caller.teams.first_missing(teams.names()).is_none() {
        format!("the rollout '{name}'")
    } else {
        "a rollout that spans other teams".into()
    }
}

/// Hands the member over if a newer rollout of the same thing has the cluster, or has changed it.
/// Returns whether it did.
pub(super) async fn hand_over_if_taken(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
) -> sqlx::Result<bool> {
    let is_taken = sqlx::query_scalar(
        "SELECT EXISTS (SELECT FROM rollouts JOIN rollout_members ON rollout = id
                        WHERE coalesce(run_started_at, created_at) > (
                                  SELECT coalesce(run_started_at, created_at) FROM rollouts WHERE id = $1)
                          AND sets && $2 AND cluster_id = $3 AND status NOT IN ('skipped', 'rolledBack')
                          AND (NOT $4 OR mandate #>> '{caller,role}' = 'admin'))",
    );
    let is_taken = is_taken
        .bind(rollout.id)
        .bind(rollout.spec.change.sets())
        .bind(member.cluster_id)
        .bind(rollout.for_admins)
        .fetch_one(&mut *transaction)
        .await?;
    if is_taken {
        Member::hand_over(transaction, rollout.id, std::slice::from_ref(&member.name)).await?;
    }
    Ok(is_taken)
}
