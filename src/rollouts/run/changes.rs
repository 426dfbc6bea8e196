//! Starts clusters' jobs, and records how they end.

use std::collections::BTreeMap;

use serde_json::json;
use sqlx::PgConnection;

use super::gate::{Gate, Verdict};
use super::inquiry::Unanswered;
use super::{CLUSTERS_PER_MOVE, REVIEWS_PER_MOVE, Situation, move_again, pauses, wait};
use crate::access::{Denied, Role};
use crate::clusters::{self, ChangeTarget, Clusters, FleetChange, Snapshot};
use crate::db::Vault;
use crate::jobs::{Assignment, Ending, Move};
use crate::rollouts::member::{Member, MemberStatus};
use crate::rollouts::record::Record;
use crate::rollouts::timing::{Estimate, Wait};
use crate::rollouts::transitions::{JobOutcome, Setback, Start};
use crate::rollouts::{Rollouts, rivals};

enum Attempt {
    Started,
    Skipped,
    /// The cluster is being made or stopped by a job that has only just been queued.
    NotYet,
}

impl Rollouts {
    /// Starts up to `room` of the wave's pending members.
    ///
    /// It reviews those that are new or whose wait may be over, and those that are next in line.
    pub(super) async fn change_some(
        &self,
        transaction: &mut PgConnection,
        rollout: &mut Record,
        situation: &mut Situation<'_>,
        wave: usize,
        mut room: usize,
    ) -> sqlx::Result<Move> {
        let now = situation.now;
        let mut pending =
            Member::due_for_review(&mut *transaction, rollout.id, wave, now, REVIEWS_PER_MOVE)
                .await?;
        let may_be_more_due = pending.len() == REVIEWS_PER_MOVE;
        let mut may_be_more_in_line = false;
        if room > 0 {
            let in_line =
                Member::next_in_line(&mut *transaction, rollout.id, wave, CLUSTERS_PER_MOVE)
                    .await?;
            may_be_more_in_line = in_line.len() == CLUSTERS_PER_MOVE;
            pending.extend(in_line);
            pending.sort_by(|left, right| left.name.cmp(&right.name));
        }
        let ids: Vec<_> = pending.iter().map(|member| member.cluster_id).collect();
        let availability = Clusters::availability(&mut *transaction, &ids).await?;
        let gate = Gate::new(rollout, situation.tally, wave, now);
        let mut running = situation.tally.with_status(MemberStatus::Running);
        let mut waits = Vec::new();
        let mut handled = 0;
        let mut is_cut_off = false;
        let mut reason_to_pause = None;
        for member in &pending {
            is_cut_off = handled == CLUSTERS_PER_MOVE;
            if is_cut_off {
                break;
            }
            let answer = situation.answers.rehearsals.get(&member.cluster_id);
            let verdict = match availability.get(&member.cluster_id) {
                Some(cluster) => {
                    let rehearsal = answer.and_then(|answer| answer.as_ref().ok());
                    let estimate = rehearsal.map(|own| Estimate::of(own, cluster.generation));
                    if let Some(estimate) = estimate.filter(|new| member.estimate != Some(*new)) {
                        member.note_estimate(transaction, rollout.id, estimate).await?;
                    }
                    gate.verdict(member, cluster, answer)
                }
                // The attempt finds that the cluster is gone, and skips it.
                None => Verdict::Start,
            };
            match verdict {
                Verdict::Wait(wait) => {
                    waits.push((member, Some(wait)));
                    continue;
                }
                Verdict::Start | Verdict::Confirm if room == 0 => {
                    waits.push((member, None));
                    continue;
                }
                Verdict::Pause(reason) => {
                    reason_to_pause = Some(reason);
                    break;
                }
                Verdict::Fail(cause) => {
                    member.end(transaction, rollout.id, Setback::Failed(&cause)).await?;
                    // The failure may halt the rollout, which the next move decides.
                    is_cut_off = true;
                    break;
                }
                Verdict::Skip(reason) => {
                    member.end(transaction, rollout.id, Setback::Skipped(&reason)).await?
                }
                Verdict::Estimate => situation.questions.rehearsals_of.push(member.clone()),
                Verdict::Confirm => {
                    room -= 1;
                    situation.questions.rehearsals_of.push(member.clone());
                }
                Verdict::Start => match self.change_one(transaction, rollout, member).await? {
                    Attempt::Started => {
                        room -= 1;
                        running += 1;
                    }
                    Attempt::Skipped => {}
                    Attempt::NotYet => {
                        waits.push((member, Some(Wait::indefinite("the cluster to be ready"))));
                        continue;
                    }
                },
            }
            handled += 1;
        }
        Member::note_waits(transaction, rollout.id, &waits, now).await?;
        if let Some(reason) = reason_to_pause {
            situation.questions.rehearsals_of.clear();
            return pauses::pause_for_restart(transaction, rollout, reason).await;
        }
        // The running clusters' jobs may have ended since the tally was read.
        let names = rollout.names_of_running(&mut *transaction, running).await?;
        let reason = if let Some(names) = names {
            format!("Clusters to take the change: {names}")
        } else {
            let next = rollout.next_wait(transaction, wave).await?;
            next.map_or("The next clusters".into(), |wait| wait.reason)
        };
        // A wait with no known end is due for review every second. If the move found only such
        // waits, the job sleeps, or it would never stop moving.
        let is_open_ended =
            |wait: &Option<Wait>| wait.as_ref().is_some_and(|wait| wait.until.is_none());
        let has_settled_some = handled > 0 || !waits.iter().all(|(_, wait)| is_open_ended(wait));
        let has_more_to_do = is_cut_off
            || (may_be_more_due && has_settled_some)
            || (may_be_more_in_line && room > 0)
            || (handled > 0 && running == 0);
        Ok(if has_more_to_do { move_again(reason) } else { wait(reason) })
    }

    /// Returns the change that this member is to get.
    pub(super) async fn change_for(
        &self,
        connection: &mut PgConnection,
        rollout: &Record,
        member: &Member,
    ) -> sqlx::Result<FleetChange> {
        if rollout.rolls_back {
            return self.restoration(connection, rollout, member).await;
        }
        let change: FleetChange =
            self.unseal(connection, rollout.id, rollout.sealed_change).await?;
        Ok(change.with_version(member.releases.as_deref().unwrap_or_default()).into_owned())
    }

    async fn change_one(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        member: &Member,
    ) -> sqlx::Result<Attempt> {
        if !rollout.rolls_back && rivals::hand_over_if_taken(transaction, rollout, member).await? {
            return Ok(Attempt::Skipped);
        }
        let change = self.change_for(transaction, rollout, member).await?;
        if let Some(refusal) = locked_against(transaction, rollout, member, &change).await? {
            member.end(transaction, rollout.id, Setback::Skipped(&refusal.to_string())).await?;
            return Ok(Attempt::Skipped);
        }
        let earlier_attempt = &member.values_after_change(&mut *transaction, rollout.id).await?;
        let target = ChangeTarget {
            cluster_id: member.cluster_id,
            cluster_name: &member.name,
            earlier_attempt,
        };
        let parent = (&rollout.spec.name, rollout.job);
        let started =
            self.clusters.start_change(transaction, &rollout.mandate, target, &change, parent);
        let started = match started.await {
            Ok(Some(started)) => started,
            Ok(None) => return Ok(Attempt::NotYet),
            Err(clusters::Error::Database(error)) => return Err(error),
            Err(refusal) => {
                member.end(transaction, rollout.id, Setback::Skipped(&refusal.to_string())).await?;
                return Ok(Attempt::Skipped);
            }
        };

        let stored: Snapshot = match member.snapshot {
            Some(id) => self.unseal(&mut *transaction, rollout.id, id).await?,
            None => Snapshot::default(),
        };
        let earlier = started.earlier.before_attempt(&stored, earlier_attempt);
        let is_new = !rollout.rolls_back && earlier != stored;
        let mut snapshot = member.snapshot;
        if is_new {
            if let Some(replaced) = snapshot {
                Vault::forget(transaction, &[replaced]).await?;
            }
            let text = json!(earlier).to_string();
            snapshot = Some(self.clusters.vault.seal(&mut *transaction, rollout.id, &text).await?);
            if let Some((name, version)) = earlier.template() {
                rollout.note_template(transaction, &name, version).await?;
            }
        }
        let is_retry = member.job.is_some() && !is_new;
        let already_non_compliant =
            if is_retry { &member.already_non_compliant } else { &started.already_non_compliant };
        let start =
            Start { job: started.job, snapshot, later: &started.later, already_non_compliant };
        member.start(transaction, rollout.id, start).await?;
        Ok(Attempt::Started)
    }
}

/// Chooses and stores the releases of the pending members that have none. Returns `None` once every
/// pending member has its releases.
pub(super) async fn pin_releases(
    transaction: &mut PgConnection,
    rollout: &Record,
    situation: &mut Situation<'_>,
) -> sqlx::Result<Option<Move>> {
    let tally = situation.tally;
    if !tally.any(|member| member.status == MemberStatus::Pending && member.releases.is_none()) {
        return Ok(None);
    }
    // A version is chosen for all clusters together, and costs one call for each region.
    let is_for_all = rollout.spec.change.is_latest_patch();
    let limit = (!is_for_all).then_some(REVIEWS_PER_MOVE);
    let mut unpinned = Member::without_releases(&mut *transaction, rollout.id, limit).await?;
    // A cluster that is still being created gets its releases in a later move, once it is ready.
    let ids: Vec<_> = unpinned.iter().map(|member| member.cluster_id).collect();
    let clusters = Clusters::availability(&mut *transaction, &ids).await?;
    unpinned.retain(|member| clusters.get(&member.cluster_id).is_none_or(|own| !own.is_being_made));
    if unpinned.is_empty() {
        return Ok(None);
    }
    let mut delay = None;
    let questions = &mut situation.questions;
    let mut by_releases = BTreeMap::<_, Vec<_>>::new();
    for member in &unpinned {
        match situation.answers.releases.get(&member.cluster_id) {
            None if is_for_all || questions.releases_of.len() < CLUSTERS_PER_MOVE => {
                questions.releases_of.push(member.clone())
            }
            None => {}
            Some(Ok(releases)) => {
                by_releases.entry(releases).or_default().push(member.name.as_str())
            }
            Some(Err(Unanswered::Refused(reason))) => {
                member.end(transaction, rollout.id, Setback::Skipped(reason)).await?
            }
            Some(Err(Unanswered::Failed(cause))) => {
                member.end(transaction, rollout.id, Setback::Failed(cause)).await?
            }
            Some(Err(Unanswered::Later(cause))) => delay = Some(cause),
        }
    }
    for (releases, names) in by_releases {
        Member::pin_releases(transaction, rollout.id, &names, releases).await?;
    }
    let pinned = tally.releases(|_| true).into_iter();
    questions.pinned_versions = pinned.filter_map(|version| version.parse().ok()).collect();
    let reason = "Azure to name its latest versions";
    Ok(Some(match delay {
        Some(cause) => wait(format!("{reason}, since {cause}")),
        None => move_again(reason.into()),
    }))
}

/// Returns the refusal if the change names a configuration that is locked against the rollout's
/// caller. This does not depend on the change's values, so the outcome cannot confirm a guess at a
/// locked secret.
async fn locked_against(
    transaction: &mut PgConnection,
    rollout: &Record,
    member: &Member,
    change: &FleetChange,
) -> sqlx::Result<Option<Denied>> {
    let Err(denied) = rollout.mandate.caller.require_role(Role::Admin) else { return Ok(None) };
    let names = change.configurations();
    let is_locked = Clusters::any_is_locked(transaction, &[member.cluster_id], &names).await?;
    Ok(is_locked.then_some(denied))
}

/// Records how a cluster's job ended, in the transaction that ends it.
pub(super) async fn record_outcome(
    transaction: &mut PgConnection,
    job: &Assignment,
    ending: &Ending,
) -> sqlx::Result<()> {
    let outcome = match ending {
        Ending::Succeeded => JobOutcome::Succeeded,
        _ if Clusters::is_being_deleted(&mut *transaction, job.queue).await? => {
            JobOutcome::ClusterDeleted
        }
        Ending::Failed(error) => JobOutcome::Failed(format!("{}: {}", error.code, error.message)),
        Ending::Canceled => JobOutcome::Failed("its job was canceled".into()),
    };
    Member::finish(transaction, job, outcome).await
}
