//! The one word for how a rollout stands. It is worked out for each reply, and never stored.

use std::collections::BTreeMap;

use sqlx::PgConnection;

use super::member::MemberStatus;
use super::record::Record;
use super::schedule::Next;
use super::tally::Tally;
use super::{RolloutPhase, feed};
use crate::input::{Timestamp, choice};

choice! {
    /// How a rollout stands, in one word. A `waiting` rollout waits for a window, a time, a cluster
    /// or its next run. A `following` one has finished its waves, and waits for more clusters to
    /// match.
    ///
    /// Once its waves have ended, a rollout is `failed` if no cluster succeeded, and `partlyFailed`
    /// if some succeeded and others failed. After a rollback, it is `partlyRolledBack` if any
    /// cluster still has the change.
    RolloutState {
        Running = "running",
        Soaking = "soaking",
        Waiting = "waiting",
        Following = "following",
        Paused = "paused",
        Halted = "halted",
        Succeeded = "succeeded",
        PartlyFailed = "partlyFailed",
        Failed = "failed",
        Canceled = "canceled",
        RollingBack = "rollingBack",
        RolledBack = "rolledBack",
        PartlyRolledBack = "partlyRolledBack",
    }
}

/// A rollout's state, with what it waits for.
pub(super) struct CurrentState {
    pub state: RolloutState,
    pub waiting_for: Option<String>,
    pub waits_until: Option<Timestamp>,
}

impl From<RolloutState> for CurrentState {
    fn from(state: RolloutState) -> Self {
        Self { state, waiting_for: None, waits_until: None }
    }
}

impl Record {
    /// Returns the rollout's state, and what it waits for. `counts` has the number of members with
    /// each status, as a reply shows it.
    pub async fn current_state(
        &self,
        connection: &mut PgConnection,
        tally: &Tally,
        counts: &BTreeMap<MemberStatus, usize>,
        still_changed: usize,
    ) -> sqlx::Result<CurrentState> {
        let has = |status| counts.contains_key(&status);
        let state = match self.phase {
            RolloutPhase::Running => return self.state_while_running(connection, tally).await,
            RolloutPhase::Paused => RolloutState::Paused,
            RolloutPhase::Halted => RolloutState::Halted,
            RolloutPhase::Canceled if !self.rolls_back => RolloutState::Canceled,
            RolloutPhase::Canceled if still_changed > 0 => RolloutState::PartlyRolledBack,
            RolloutPhase::Canceled => RolloutState::RolledBack,
            // Someone is retrying the job of a cluster that failed.
            RolloutPhase::Succeeded if has(MemberStatus::Running) => RolloutState::Running,
            RolloutPhase::Succeeded if self.next_run_at.is_some() => {
                return Ok(CurrentState {
                    state: RolloutState::Waiting,
                    waiting_for: Some("The next run".into()),
                    waits_until: self.next_run_at,
                });
            }
            RolloutPhase::Succeeded => {
                match (has(MemberStatus::Succeeded), has(MemberStatus::Failed)) {
                    (true, false) => RolloutState::Succeeded,
                    (true, true) => RolloutState::PartlyFailed,
                    // A newer rollout has taken over, which is how a following one is meant to end.
                    (false, false) if self.spec.follow => RolloutState::Succeeded,
                    (false, _) => RolloutState::Failed,
                }
            }
        };
        Ok(state.into())
    }

    async fn state_while_running(
        &self,
        connection: &mut PgConnection,
        tally: &Tally,
    ) -> sqlx::Result<CurrentState> {
        let now = Timestamp::now();
        let schedule = self.schedule(tally);
        let (next, moving, waiting) = if self.rolls_back {
            (schedule.backwards(0), RolloutState::RollingBack, RolloutState::RollingBack)
        } else {
            let next = schedule.forwards(self.spec.waves.len() - 1, self.paused_after, now);
            (next, RolloutState::Running, RolloutState::Waiting)
        };
        Ok(match next {
            Next::Change { wave, .. } if tally.with_status(MemberStatus::Running) == 0 => {
                if feed::has_outdated_wait(&mut *connection, self.id).await? {
                    return Ok(CurrentState {
                        waiting_for: Some("A new look at clusters that have changed".into()),
                        ..moving.into()
                    });
                }
                self.next_wait(connection, wave).await?.map_or(moving.into(), |wait| CurrentState {
                    state: waiting,
                    waiting_for: Some(wait.reason),
                    // A time that has just passed stays stored until the rollout's next move.
                    waits_until: wait.until.filter(|time| *time > now),
                })
            }
            Next::Soak { wave, until } => CurrentState {
                state: RolloutState::Soaking,
                waiting_for: Some(self.spec.waves[wave].describe_soak(until)),
                waits_until: Some(until),
            },
            Next::Examine(_) => CurrentState {
                state: RolloutState::Soaking,
                waiting_for: Some("Clusters to be seen healthy after the soak".into()),
                waits_until: None,
            },
            Next::Done if self.spec.follow && !self.rolls_back => RolloutState::Following.into(),
            _ => moving.into(),
        })
    }
}
