//! Ends a soak. An ordinary refresh job observes each cluster, and the cluster passes only if that
//! observation shows it to be well.
//!
//! Flux withdraws its verdict at the start of every attempt, so a workload that keeps crashing reads
//! as `pending` for much of the time. Such a cluster is observed again until Flux has a verdict, and
//! fails if none comes.

use std::time::Duration;

use sqlx::PgConnection;

use super::{CLUSTERS_PER_MOVE, REVIEWS_PER_MOVE, move_again, wait};
use crate::clusters::{Clusters, Expectation, Health};
use crate::input::Timestamp;
use crate::jobs::{Job, JobStatus, Move};
use crate::rollouts::member::Member;
use crate::rollouts::record::Record;
use crate::rollouts::tally::Tally;
use crate::rollouts::transitions::Setback;
use crate::rollouts::wording::names;
use crate::rollouts::{Rollouts, rivals};

/// How long to wait before observing again a cluster whose health is undecided.
const REFRESH_INTERVAL: Duration = Duration::from_secs(30);
/// The least time on the clock between two refreshes, however fast a simulator runs.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
/// A refresh that ended longer ago than this, as before a pause, no longer shows how the cluster is.
const OLDEST_REFRESH: Duration = Duration::from_mins(5);

/// What to do about one member.
enum Decision {
    Wait,
    Refresh,
    /// Start again, as if the soak had only just ended.
    Restart,
    Pass,
    Fail(String),
    /// The cluster is gone, so it neither passes nor fails.
    Skip,
}

impl Rollouts {
    pub(super) async fn examine(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        tally: &Tally,
        wave: usize,
        now: Timestamp,
    ) -> sqlx::Result<Move> {
        let members =
            Member::next_to_examine(&mut *transaction, rollout.id, wave, REVIEWS_PER_MOVE).await?;
        let ids: Vec<_> = members.iter().map(|member| member.cluster_id).collect();
        let availability = Clusters::availability(&mut *transaction, &ids).await?;
        let mut moved = 0;
        let mut examined = 0;
        for member in &members {
            if moved == CLUSTERS_PER_MOVE {
                break;
            }
            examined += 1;
            // A newer rollout's change to the cluster says nothing about this one's.
            if member.refresh_job.is_some()
                && rivals::hand_over_if_taken(transaction, rollout, member).await?
            {
                moved += 1;
                continue;
            }
            let is_asleep =
                availability.get(&member.cluster_id).is_some_and(|cluster| cluster.is_asleep);
            // A sleeping cluster shows nothing, so it is examined once it is awake.
            let decision = match member.refresh_job {
                Some(_) if is_asleep => Decision::Restart,
                None if is_asleep => Decision::Wait,
                _ => self.decide(transaction, rollout, member, now).await?,
            };
            match decision {
                Decision::Wait => continue,
                Decision::Refresh => start_refresh(transaction, rollout, member).await?,
                Decision::Restart => member.restart_examination(transaction, rollout.id).await?,
                Decision::Pass => member.end_soak(transaction, rollout.id, None).await?,
                Decision::Fail(problem) => {
                    member.end_soak(transaction, rollout.id, Some(problem)).await?
                }
                Decision::Skip => skip(transaction, rollout, member).await?,
            }
            moved += 1;
        }
        let soaking = tally.count(|member| member.is_in(wave) && member.is_soaking());
        if soaking > members.len() {
            Member::note_examined(transaction, rollout.id, &members[..examined]).await?;
        }
        let reason =
            format!("Clusters to be seen healthy after the soak: {}", names(&members, soaking));
        Ok(if moved > 0 { move_again(reason) } else { wait(reason) })
    }

    async fn decide(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        member: &Member,
        now: Timestamp,
    ) -> sqlx::Result<Decision> {
        let refresh = match member.refresh_job {
            Some(id) => Job::find(&mut *transaction, id).await?,
            None => None,
        };
        let Some(refresh) = refresh else { return Ok(Decision::Refresh) };
        let Some(finished_at) = refresh.finished_at else { return Ok(Decision::Wait) };
        let age = now.since(finished_at);
        if Clusters::is_being_deleted(&mut *transaction, member.cluster_id).await? {
            return Ok(Decision::Skip);
        } else if refresh.status == JobStatus::Canceled || age > OLDEST_REFRESH {
            return Ok(Decision::Restart);
        } else if let Some(error) = refresh.error {
            return Ok(Decision::Fail(error.message));
        }

        let expected = Expectation {
            changed: &member.values_after_change(&mut *transaction, rollout.id).await?,
            suspended: &rollout.spec.change.suspended(),
            already_non_compliant: &member.already_non_compliant,
            observed_since: refresh.created_at,
        };
        let interval = self.clusters.azure.pace.real(REFRESH_INTERVAL).max(SHORTEST_INTERVAL);
        let undecided_for = finished_at.since(member.examined_since.unwrap_or(finished_at));
        Ok(match Clusters::health(transaction, member.cluster_id, &expected).await? {
            None => Decision::Skip,
            Some(Health::Well) => Decision::Pass,
            Some(Health::Unwell(problem)) => Decision::Fail(problem),
            Some(Health::Undecided { problem, patience }) => {
                if undecided_for >= patience {
                    Decision::Fail(problem)
                } else if age >= interval {
                    Decision::Refresh
                } else {
                    Decision::Wait
                }
            }
        })
    }
}

async fn start_refresh(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
) -> sqlx::Result<()> {
    let refresh =
        Clusters::start_refresh(transaction, &rollout.mandate, member.cluster_id, rollout.job);
    match refresh.await? {
        Some(job) => member.await_refresh(transaction, rollout.id, job).await,
        None => skip(transaction, rollout, member).await,
    }
}

async fn skip(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
) -> sqlx::Result<()> {
    let reason = "during the soak, the cluster was deleted or moved to another team";
    member.end(transaction, rollout.id, Setback::Skipped(reason)).await
}
