//! Runs rollouts' own jobs.
//!
//! Each move is one transaction, which reads the tally, decides what comes next, and queues and
//! records clusters' jobs. A crash therefore cannot start a cluster twice. A move reads only the few
//! members that it may act on.

mod changes;
mod gate;
mod inquiry;
mod pauses;
mod soak;

use std::time::Duration;

use async_trait::async_trait;
use sqlx::PgConnection;

pub(super) use self::inquiry::Unanswered;
use self::inquiry::{Answers, Questions};
use super::feed::Changed;
use super::hand_back::hand_back;
use super::incomplete::HOW_TO_FINISH_ROLLBACK;
use super::member::{Member, MemberStatus};
use super::plan::{self, Step};
use super::record::Record;
use super::schedule::Next;
use super::tally::Tally;
use super::view::FOLLOWING;
use super::{RolloutPhase as Phase, Rollouts, membership};
use crate::events::Event;
use crate::input::Timestamp;
use crate::jobs::{
    ActiveStep, Assignment, Ending, Handler, Interrupted, JobError, Lease, Move, Plan, Planning,
    Warning,
};

/// How often a waiting rollout checks for changes, such as a cluster that newly matches. The end of
/// a cluster's job wakes it sooner.
const POLL_INTERVAL: Duration = Duration::from_secs(3);
/// The most clusters that one move handles. It keeps each transaction, and its locks, short.
const CLUSTERS_PER_MOVE: usize = 25;
/// The most members that one move reads, to see whether they must still wait.
const REVIEWS_PER_MOVE: usize = 200;
/// How many clusters are planned at a time.
pub(super) const CLUSTERS_AT_ONCE: usize = 8;
/// The most times that a turn asks Azure and moves again, before it lets other jobs run.
const INQUIRIES_PER_TURN: usize = 4;
const ROLLBACK_INCOMPLETE: &str = "RollbackIncomplete";

/// The inputs of one move, and the questions that the move has for Azure.
struct Situation<'a> {
    tally: &'a Tally,
    now: Timestamp,
    answers: &'a Answers,
    questions: &'a mut Questions,
}

fn wait(reason: String) -> Move {
    Move::Idle { delay: POLL_INTERVAL, reason }
}

/// Ends the move, and asks for the next one at once.
fn move_again(reason: String) -> Move {
    Move::Idle { delay: Duration::ZERO, reason }
}

#[async_trait]
impl Handler for Rollouts {
    async fn plan(&self, lease: &Lease) -> Result<Planning, Interrupted> {
        let plan = match Record::by_id(&self.clusters.pool, lease.job.queue).await? {
            Some(rollout) => {
                let members = Member::all(&self.clusters.pool, rollout.id).await?;
                plan::steps(rollout.schedule(&Tally::of(&members)), &members)
            }
            None => Plan::default(),
        };
        Ok(Planning::Ready(plan.try_map(serde_json::to_value)?))
    }

    async fn advance(&self, step: &ActiveStep<'_>) -> Result<Move, Interrupted> {
        let lease = step.lease();
        let mut answers = Answers::default();
        let mut inquiries = 0;
        loop {
            let mut transaction = lease.begin().await?;
            let rollout = Record::lock(&mut transaction, lease.job.queue).await?;
            let Some(mut rollout) = rollout.filter(|rollout| rollout.job == lease.job.id) else {
                return Ok(Move::Stopped);
            };
            if lease.canceled() && !rollout.phase.has_ended() {
                rollout.cancel(&mut transaction, None).await?;
            }
            let mut questions = Questions::default();
            let outcome = self
                .make_move(&mut transaction, step, &mut rollout, &answers, &mut questions)
                .await?;
            lease.commit(transaction).await?;
            self.clusters.queue.nudge();
            if questions.is_empty() {
                return Ok(outcome);
            } else if inquiries == INQUIRIES_PER_TURN {
                return Ok(move_again("More clusters to be planned".into()));
            }
            inquiries += 1;
            self.ask(&rollout, &questions, &mut answers).await?;
        }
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
        // The status names the clusters that a rollback left out, for as long as there are any.
        let ran_to_its_end = match ending {
            Ending::Succeeded => true,
            Ending::Failed(error) => error.code == ROLLBACK_INCOMPLETE,
            Ending::Canceled => false,
        };
        match ending {
            _ if rollout.rolls_back && ran_to_its_end => {
                rollout.cancel(transaction, Some("Rolled back.".into())).await
            }
            Ending::Succeeded => {
                rollout.schedule_next_run(transaction).await?;
                rollout.set_phase(transaction, Phase::Succeeded, None).await
            }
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
        answers: &Answers,
        questions: &mut Questions,
    ) -> Result<Move, Interrupted> {
        if rollout.phase == Phase::Running {
            self.pause_if_revoked(transaction, rollout).await?;
        }
        // A cluster's job that fails waits for this lock, so none can fail between the reading of the
        // tally and the start of more clusters.
        let lock = sqlx::query("SELECT FROM rollouts WHERE id = $1 FOR UPDATE");
        lock.bind(rollout.id).execute(&mut *transaction).await?;
        if !rollout.phase.has_ended() {
            catch_up(transaction, rollout).await?;
        }
        let tally = &Tally::read(&mut *transaction, rollout.id).await?;
        tally.compact(transaction, rollout.id).await?;
        let running = tally.with_status(MemberStatus::Running);
        match rollout.phase {
            Phase::Running if !rollout.must_restart => {}
            Phase::Paused => return Ok(pauses::until_resumed(rollout)),
            Phase::Halted => return Ok(pauses::review_halt(transaction, rollout, tally).await?),
            _ if running > 0 => {
                let names = rollout.names_of_running(transaction, running).await?;
                let names = names.unwrap_or("its clusters".into());
                return Ok(wait(format!("The jobs that have already started on {names}")));
            }
            Phase::Running => {
                self.begin_run(transaction, rollout).await?;
                return Ok(move_again("The run to begin again".into()));
            }
            Phase::Succeeded => return Ok(Move::Done),
            Phase::Canceled => return Ok(Move::Stopped),
        }

        let now = step.lease().now();
        let situation = &mut Situation { tally, now, answers, questions };
        if rollout.spec.pins_releases()
            && let Some(outcome) = changes::pin_releases(transaction, rollout, situation).await?
        {
            return Ok(outcome);
        }
        let wave = step.intent::<Step>()?.wave();
        let spec = rollout.spec.clone();
        let waves = &spec.waves;
        let last_wave = waves.len() - 1;
        let schedule = rollout.schedule_for(&spec, tally);
        let next = match wave {
            Some(wave) if rollout.rolls_back => schedule.backwards(wave),
            _ => schedule.forwards(wave.unwrap_or(last_wave), rollout.paused_after, now),
        };
        let final_wave = if rollout.rolls_back { 0 } else { last_wave };
        Ok(match next {
            Next::Change { wave, room } => {
                self.change_some(transaction, rollout, situation, wave, room).await?
            }
            Next::Examine(wave) => self.examine(transaction, rollout, tally, wave, now).await?,
            Next::Soak { wave, until } => Move::Idle {
                delay: until.since(now).min(POLL_INTERVAL),
                reason: waves[wave].describe_soak(until),
            },
            Next::PauseAfter(wave) => {
                let reason = format!("Paused after wave {}.", waves[wave].name);
                pauses::pause_after(transaction, rollout, wave, reason).await?
            }
            Next::PauseUntested(wave) => {
                let reason = format!(
                    "Paused after wave {}, since it has no cluster left to soak. Later waves \
                     would get the change untested.",
                    waves[wave].name
                );
                pauses::pause_after(transaction, rollout, wave, reason).await?
            }
            Next::Halt(halt) => {
                let reason = rollout.describe_halt(&mut *transaction, &halt, tally).await?;
                pauses::halt(transaction, rollout, reason).await?
            }
            Next::Done => match wave {
                None => wait(FOLLOWING.into()),
                Some(wave) if wave == final_wave => {
                    finish(transaction, step, rollout, tally).await?
                }
                Some(_) => Move::Done,
            },
        })
    }
}

/// Takes in the clusters that have changed since the last move.
async fn catch_up(transaction: &mut PgConnection, rollout: &Record) -> sqlx::Result<()> {
    let changed = Changed::take(transaction, rollout.id).await?;
    if changed.is_nothing() {
        return Ok(());
    }
    if rollout.spec.follow && !rollout.rolls_back {
        membership::follow(transaction, rollout, &changed).await?;
    }
    Member::review_again(transaction, rollout.id, &changed).await
}

/// Ends the final wave, and reports the clusters that were left behind. The caller allowed for a
/// rollout's failures by `maxFailures`, so only a rollback's job fails.
async fn finish(
    transaction: &mut PgConnection,
    step: &ActiveStep<'_>,
    rollout: &Record,
    tally: &Tally,
) -> sqlx::Result<Move> {
    if rollout.rolls_back {
        for warning in hand_back(transaction, rollout).await? {
            step.warn(warning).await;
        }
    }
    let left_behind = rollout.left_behind(&mut *transaction, tally).await?;
    if left_behind.is_empty() {
        return Ok(Move::Done);
    }
    let message = rollout.describe_left_behind(&left_behind);
    rollout.announce(transaction, Event::RolloutIncomplete, &message).await?;
    if rollout.rolls_back {
        let error = JobError::new(ROLLBACK_INCOMPLETE, message, HOW_TO_FINISH_ROLLBACK);
        return Ok(Move::Failed(error));
    }
    step.warn(Warning::new("ClustersFailed", message)).await;
    Ok(Move::Done)
}
