//! Runs rollouts' own jobs.
//!
//! Each move is one transaction, which reads the members, decides what comes next, and queues and
//! records clusters' jobs. A crash therefore cannot start a cluster twice.

mod changes;
mod soak;

use std::time::Duration;

use async_trait::async_trait;
use serde_json::json;
use sqlx::PgConnection;

use super::member::{Member, MemberStatus};
use super::plan::{self, Step};
use super::record::Record;
use super::schedule::{self, Next};
use super::view::FOLLOWING;
use super::{RolloutPhase as Phase, Rollouts, membership};
use crate::events::{Event, emit};
use crate::input::abbreviated_list;
use crate::jobs::{
    ActiveStep, Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning,
    Warning,
};

/// How often a waiting rollout checks for changes, such as a cluster that newly matches. The end of
/// a cluster's job wakes it sooner.
const POLL_INTERVAL: Duration = Duration::from_secs(3);
/// The most clusters that one move handles. It keeps each transaction, and its locks, short.
const CLUSTERS_A_MOVE: usize = 25;

fn wait(reason: String) -> Move {
    Move::Idle { delay: POLL_INTERVAL, reason }
}

fn names(members: &[&Member]) -> String {
    abbreviated_list(members.iter().map(|member| member.name.as_str()))
}

#[async_trait]
impl Handler for Rollouts {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        let plan = match Record::by_id(&self.clusters.pool, lease.job.queue).await? {
            Some(rollout) => {
                let members = Member::all(&self.clusters.pool, rollout.id).await?;
                plan::steps(&rollout.spec, rollout.rolls_back, &members)
            }
            None => Plan::default(),
        };
        Ok(Planning::Ready(plan.try_map(serde_json::to_value)?))
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        let lease = step.lease();

        let mut transaction = lease.begin().await?;
        let rollout = Record::lock(&mut transaction, lease.job.queue).await?;
        let Some(mut rollout) = rollout.filter(|rollout| rollout.job == lease.job.id) else {
            return Ok(Move::Stopped);
        };
        if lease.canceled() && !rollout.phase.has_ended() {
            rollout.cancel(&mut transaction, None).await?;
        }
        let outcome = self.make_move(&mut transaction, step, &mut rollout).await?;
        lease.commit(transaction).await?;
        self.clusters.queue.nudge();
        Ok(outcome)
    }

    async fn conclude(
        &self,
        transaction: &mut PgConnection,
        job: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        let rollout = Record::lock(transaction, job.queue).await?;
        let Some(mut rollout) =
            rollout.filter(|rollout| rollout.job == job.id && !rollout.phase.has_ended())
        else {
            return Ok(());
        };
        match ending {
            Ending::Succeeded if rollout.rolls_back => {
                rollout.cancel(transaction, Some("Rolled back.".into())).await
            }
            Ending::Succeeded => rollout.set_phase(transaction, Phase::Succeeded, None).await,
            _ => {
                rollout.cancel(transaction, ending.error().map(|error| error.message.clone())).await
            }
        }
    }

    async fn child_ended(
        &self,
        transaction: &mut PgConnection,
        child: &Assignment,
        ending: &Ending,
    ) -> sqlx::Result<()> {
        changes::record_outcome(transaction, child, ending).await
    }
}

impl Rollouts {
    async fn make_move(
        &self,
        transaction: &mut PgConnection,
        step: &ActiveStep<'_>,
        rollout: &mut Record,
    ) -> Result<Move, Interrupted> {
        if rollout.spec.follow && !rollout.rolls_back && !rollout.phase.has_ended() {
            membership::follow(transaction, rollout).await?;
        }
        // Lock the running members, so that none can fail between reading them and starting more.
        sqlx::query(
            "SELECT FROM rollout_members WHERE rollout = $1 AND status = 'running' FOR SHARE",
        )
        .bind(rollout.id)
        .execute(&mut *transaction)
        .await?;
        let members = Member::all(&mut *transaction, rollout.id).await?;
        let with = |status| -> Vec<_> {
            members.iter().filter(|member| member.status == status).collect()
        };
        match (rollout.phase, with(MemberStatus::Running)) {
            (Phase::Running, _) => {}
            (Phase::Paused | Phase::Halted, _) => return Ok(held(rollout)),
            (_, running) if !running.is_empty() => {
                return Ok(wait(format!(
                    "Clusters that have started to finish: {}",
                    names(&running)
                )));
            }
            (Phase::Succeeded, _) => return Ok(Move::Done),
            (Phase::Canceled, _) => return Ok(Move::Stopped),
        }

        let wave = step.intent::<Step>()?.wave();
        let spec = &rollout.spec;
        let last_wave = spec.waves.len() - 1;
        let next = match wave {
            Some(wave) if rollout.rolls_back => (wave..=last_wave)
                .rev()
                .find_map(|wave| schedule::change(spec, &members, wave))
                .unwrap_or(Next::Done),
            _ => schedule::forwards(
                spec,
                &members,
                wave.unwrap_or(last_wave),
                rollout.paused_after,
                step.lease().now(),
            ),
        };
        Ok(match next {
            Next::Change { pending, running, room } => {
                self.change_some(transaction, rollout, &pending, running, room).await?
            }
            Next::Examine(soaked) => soak::examine(transaction, rollout, &soaked).await?,
            Next::Soak { wave, until } => Move::Idle {
                delay: until.since(step.lease().now()).min(POLL_INTERVAL),
                reason: format!("Wave {} to soak, until {until}", spec.waves[wave].name),
            },
            Next::PauseAfter(wave) => {
                let reason = format!("Paused after wave {}.", spec.waves[wave].name);
                rollout.paused_after = wave as i32;
                rollout.set_phase(transaction, Phase::Paused, Some(reason)).await?;
                held(rollout)
            }
            Next::Halt(failed) => {
                let reason = format!(
                    "Halted, since more clusters than maxFailures ({}) failed: {}.",
                    spec.max_failures,
                    names(&failed)
                );
                let data = json!({
                    "rollout": spec.name,
                    "teams": spec.teams,
                    "job": rollout.job,
                    "reason": reason,
                });
                emit(&mut *transaction, Event::RolloutHalted, data).await?;
                rollout.set_phase(transaction, Phase::Halted, Some(reason)).await?;
                held(rollout)
            }
            Next::Done if wave.is_none() => wait(FOLLOWING.into()),
            Next::Done => match with(MemberStatus::Failed) {
                failed if failed.is_empty() => Move::Done,
                failed if rollout.rolls_back && wave == Some(0) => {
                    let message =
                        format!("These clusters were not rolled back: {}.", names(&failed));
                    Move::Failed(JobError::new(
                        "RollbackIncomplete",
                        message,
                        "The rollout's status says why. Roll it back again to retry them.",
                    ))
                }
                failed if !rollout.rolls_back && wave == Some(last_wave) => {
                    let message = format!(
                        "Failed, within maxFailures: {}. Resume the rollout to retry.",
                        names(&failed)
                    );
                    step.warn(Warning::new("ClustersFailed", message)).await;
                    Move::Done
                }
                _ => Move::Done,
            },
        })
    }
}

fn held(rollout: &Record) -> Move {
    Move::Idle {
        delay: POLL_INTERVAL * 10,
        reason: format!(
            "Someone to resume the rollout. {}",
            rollout.reason.as_deref().unwrap_or_default()
        ),
    }
}
