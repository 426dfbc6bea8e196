//! The sentences that say which members a rollout waits for, or has halted on. Each reads only the
//! few members that it names.

use sqlx::PgExecutor;

use super::RolloutPhase;
use super::member::{Member, MemberStatus};
use super::record::Record;
use super::schedule::Halt;
use super::tally::Tally;
use super::timing::{BEING_MADE, Wait};
use crate::input::{NAMES_SHOWN, abbreviated_list_of};

/// Lists the first of `total` members by name.
pub(super) fn names(first: &[Member], total: usize) -> String {
    let mut names: Vec<_> = first.iter().map(|member| member.name.as_str()).collect();
    names.sort_unstable();
    abbreviated_list_of(&names, total)
}

impl Record {
    /// Lists the members that are running, of which there were `total`. Returns `None` if none is.
    pub async fn names_of_running(
        &self,
        db: impl PgExecutor<'_>,
        total: usize,
    ) -> sqlx::Result<Option<String>> {
        let running = Member::first_few(db, self.id, MemberStatus::Running, None).await?;
        Ok((!running.is_empty()).then(|| names(&running, total)))
    }

    /// Returns what the wave's next members are waiting for, if all its pending members wait.
    pub async fn next_wait(
        &self,
        db: impl PgExecutor<'_>,
        wave: usize,
    ) -> sqlx::Result<Option<Wait>> {
        let mut next = Member::first_few(db, self.id, MemberStatus::Pending, Some(wave)).await?;
        let Some(wait) = next.first().and_then(Member::wait) else { return Ok(None) };
        next.retain(|member| member.waiting_for.as_ref() == Some(&wait.reason));
        let others = if next.len() > NAMES_SHOWN { " and more" } else { "" };
        let names = names(&next, 0) + others;
        let reason = match wait.reason.as_str() {
            BEING_MADE => format!("Clusters to be made: {names}"),
            need => format!("{names} to start, which needs {need}"),
        };
        Ok(Some(Wait { reason, ..wait }))
    }

    pub async fn describe_halt(
        &self,
        db: impl PgExecutor<'_>,
        halt: &Halt,
        tally: &Tally,
    ) -> sqlx::Result<String> {
        let waves = &self.spec.waves;
        Ok(match *halt {
            Halt::TooManyFailures => {
                let failed = Member::first_few(db, self.id, MemberStatus::Failed, None).await?;
                format!(
                    "Halted, since more clusters than maxFailures ({}) failed: {}.",
                    self.spec.max_failures,
                    names(&failed, tally.with_status(MemberStatus::Failed))
                )
            }
            Halt::NoCanaryPassed { wave } => {
                let failed =
                    Member::first_few(db, self.id, MemberStatus::Failed, Some(wave)).await?;
                format!(
                    "Halted, since no cluster of wave {} passed its soak. These failed: \
                     {}.",
                    waves[wave].name,
                    names(&failed, self.schedule(tally).count(wave, MemberStatus::Failed))
                )
            }
            Halt::NoCanaryCurrent { wave } => format!(
                "Halted, since no cluster of wave {} has the versions of this run, so they are \
                 untested. Give the wave a cluster that can be upgraded, and resume the rollout.",
                waves[wave].name
            ),
        })
    }

    /// Returns the current phase and reason of a halted rollout, whose clusters may have finished,
    /// or been retried or skipped, since it halted. If no cause to halt is left, the phase is
    /// `paused`, because a person must still decide whether to go on.
    pub async fn reassess_halt(
        &self,
        db: impl PgExecutor<'_>,
        tally: &Tally,
    ) -> sqlx::Result<(RolloutPhase, String)> {
        Ok(match self.schedule(tally).halt() {
            Some(halt) => (RolloutPhase::Halted, self.describe_halt(db, &halt, tally).await?),
            None => (
                RolloutPhase::Paused,
                "Paused. The failures that halted it have been put right, so it can be resumed."
                    .into(),
            ),
        })
    }
}
