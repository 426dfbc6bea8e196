//! Which clusters belong to a rollout.

use std::collections::HashMap;

use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use super::RolloutSpec;
use super::member::Member;
use super::record::Record;
use crate::clusters::{self, Selected};

pub(super) const NO_WAVE: &str = "it matches none of the waves";

pub(super) async fn matching(
    db: impl PgExecutor<'_>,
    spec: &RolloutSpec,
) -> sqlx::Result<Vec<Selected>> {
    let waves = Vec::from_iter(spec.waves.iter().map(|wave| wave.selector.clone()));
    clusters::select(db, &spec.teams, &spec.selector, &waves).await
}

/// Each comes with the reason to skip it, if there is one. A cluster that has had its turn keeps its
/// outcome; one that was skipped gets another chance.
pub(super) async fn enlist(
    transaction: &mut PgConnection,
    rollout: Uuid,
    clusters: &[(&Selected, Option<String>)],
) -> sqlx::Result<()> {
    let names = Vec::from_iter(clusters.iter().map(|(cluster, _)| cluster.name.as_str()));
    let ids = Vec::from_iter(clusters.iter().map(|(cluster, _)| cluster.id));
    // A name may have passed to another cluster, or a discovered one may have left and come back bare.
    sqlx::query("DELETE FROM rollout_members WHERE rollout = $1 AND name = ANY($2)
           AND (cluster_id <> ALL($3) OR finished_at < (SELECT created_at FROM clusters WHERE id = cluster_id))")
        .bind(rollout).bind(&names).bind(&ids).execute(&mut *transaction).await?;
    sqlx::query(
        "INSERT INTO rollout_members AS old (rollout, name, cluster_id, wave, mark, reason, status)
         SELECT $1, *, CASE WHEN reason IS NULL THEN 'pending' ELSE 'skipped' END
         FROM unnest($2::text[], $3::uuid[], $4::int[], $5::text[], $6::text[]) AS new (name, id, wave, mark, reason)
         ON CONFLICT (rollout, name) DO UPDATE SET (mark, wave, status, reason) = (
             SELECT excluded.mark,
                    CASE WHEN is_open THEN excluded.wave ELSE old.wave END,
                    CASE WHEN is_open THEN excluded.status ELSE old.status END,
                    CASE WHEN is_open THEN excluded.reason ELSE old.reason END
             FROM (SELECT old.status IN ('pending', 'skipped') AND NOT old.taken_over AS is_open) AS member)",
    )
    .bind(rollout).bind(names).bind(ids)
    .bind(Vec::from_iter(clusters.iter().map(|(cluster, _)| cluster.group)))
    .bind(Vec::from_iter(clusters.iter().map(|(cluster, _)| &cluster.mark)))
    .bind(Vec::from_iter(clusters.iter().map(|(_, reason)| reason.as_deref())))
    .execute(transaction).await.map(drop)
}

/// Brings a following rollout's members up to date.
pub(super) async fn follow(transaction: &mut PgConnection, rollout: &Record) -> sqlx::Result<()> {
    let members = Member::all(&mut *transaction, rollout.id).await?;
    let mut departed: HashMap<_, _> =
        members.into_iter().filter_map(|member| Some((member.cluster_id, member.mark?))).collect();
    let matches = matching(&mut *transaction, &rollout.spec).await?;
    let news = matches
        .iter()
        .filter(|cluster| departed.remove(&cluster.id).as_ref() != Some(&cluster.mark));
    let news = Vec::from_iter(
        news.map(|cluster| (cluster, cluster.group.is_none().then(|| NO_WAVE.into()))),
    );
    if !news.is_empty() {
        enlist(transaction, rollout.id, &news).await?;
    }
    if !departed.is_empty() {
        sqlx::query(
            "UPDATE rollout_members SET mark = NULL, status = CASE WHEN status = 'pending' THEN 'skipped' ELSE status END
             WHERE rollout = $1 AND cluster_id = ANY($2)",
        )
        .bind(rollout.id).bind(Vec::from_iter(departed.into_keys())).execute(transaction).await?;
    }
    Ok(())
}
