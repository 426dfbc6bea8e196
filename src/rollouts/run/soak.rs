//! Ends a soak. An ordinary refresh job observes each cluster, and the result decides whether the
//! cluster has passed.

use std::time::Duration;

use sqlx::PgConnection;

use super::{CLUSTERS_A_MOVE, names, wait};
use crate::clusters::Clusters;
use crate::jobs::{Job, JobStatus, Move};
use crate::rollouts::member::Member;
use crate::rollouts::record::Record;

pub(super) async fn examine(
    transaction: &mut PgConnection,
    rollout: &Record,
    members: &[&Member],
) -> sqlx::Result<Move> {
    let mut moved = 0;
    let mut awaited = Vec::new();
    for &member in members {
        if moved == CLUSTERS_A_MOVE {
            break;
        }
        let refresh = match member.refresh_job {
            Some(id) => Job::find(&mut *transaction, id).await?,
            None => None,
        };
        match refresh {
            Some(job) if !job.done => {
                awaited.push(member);
                continue;
            }
            Some(job) if job.status != JobStatus::Canceled => {
                let problem = problem_found(transaction, member, job).await?;
                member.end_soak(transaction, rollout.id, problem).await?;
            }
            _ => start_refresh(transaction, rollout, member).await?,
        }
        moved += 1;
    }
    let reason = format!("A fresh look at {}", names(if moved > 0 { members } else { &awaited }));
    Ok(if moved > 0 { Move::Idle { delay: Duration::ZERO, reason } } else { wait(reason) })
}

/// Queues the member's refresh. A cluster that is gone cannot be refreshed, so its soak ends.
async fn start_refresh(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
) -> sqlx::Result<()> {
    let refresh =
        Clusters::start_refresh(transaction, &rollout.mandate, member.cluster_id, rollout.job);
    match refresh.await? {
        Some(job) => member.await_refresh(transaction, rollout.id, job).await,
        None => member.end_soak(transaction, rollout.id, None).await,
    }
}

async fn problem_found(
    transaction: &mut PgConnection,
    member: &Member,
    refresh: Job,
) -> sqlx::Result<Option<String>> {
    if Clusters::is_being_deleted(&mut *transaction, member.cluster_id).await? {
        return Ok(None);
    }
    match refresh.error {
        Some(error) => Ok(Some(error.message)),
        None => {
            Clusters::problem_of(transaction, member.cluster_id, &member.already_non_compliant)
                .await
        }
    }
}
