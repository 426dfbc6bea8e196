//! Decides whether a pending member may start now.
//!
//! A member that a window or a repeating run could hold back is planned first. Its stored estimate
//! only decides how long it waits. Before it starts, it is planned again in the same turn.

use super::inquiry::Unanswered;
use crate::clusters::{Availability, Rehearsal};
use crate::input::Timestamp;
use crate::rollouts::member::{Member, MemberStatus};
use crate::rollouts::record::Record;
use crate::rollouts::releases::{Tested, replaced_by};
use crate::rollouts::tally::Tally;
use crate::rollouts::timing::{Estimate, Timing, Wait};

pub(super) enum Verdict {
    Start,
    /// The member needs a plan, to learn when it may start.
    Estimate,
    /// The member may start, if a fresh plan confirms its stored estimate.
    Confirm,
    Wait(Wait),
    Skip(String),
    /// Azure will not let the change be planned, so nothing shows that it may start.
    Fail(String),
    /// Azure would install another image than the run has pinned. This holds the reason to pause.
    Pause(String),
}

pub(super) struct Gate<'a> {
    rollout: &'a Record,
    tested: Tested<'a>,
    now: Timestamp,
}

impl<'a> Gate<'a> {
    pub fn new(rollout: &'a Record, tally: &'a Tally, wave: usize, now: Timestamp) -> Self {
        let passed = tally.releases(|member| {
            member.wave < Some(wave as i32) && member.status == MemberStatus::Succeeded
        });
        Self { rollout, tested: Tested(passed), now }
    }

    /// `answer` is the member's plan, if one was asked for in this turn.
    pub fn verdict(
        &self,
        member: &Member,
        cluster: &Availability,
        answer: Option<&Result<Rehearsal, Unanswered>>,
    ) -> Verdict {
        let spec = &self.rollout.spec;
        let timing =
            Timing { wave: &spec.waves[member.wave.unwrap_or_default() as usize], cluster };
        let repeats = spec.repeat.is_some();
        if let Some(wait) = timing.obstacle(self.now) {
            return Verdict::Wait(wait);
        } else if spec.pins_releases() && member.releases.is_none() {
            return Verdict::Wait(Wait::indefinite("its version to be chosen"));
        } else if !timing.needs_estimate() && !repeats {
            return Verdict::Start;
        }
        let estimate = match answer {
            Some(Err(Unanswered::Refused(reason))) => return Verdict::Skip(reason.clone()),
            Some(Err(Unanswered::Later(cause))) => {
                return Verdict::Wait(Wait::indefinite(format!(
                    "another try at its plan, since {cause}"
                )));
            }
            Some(Err(Unanswered::Failed(cause))) => return Verdict::Fail(cause.clone()),
            Some(Ok(rehearsal)) => Some(Estimate::of(rehearsal, cluster.generation)),
            None => member.estimate.filter(|estimate| estimate.generation == cluster.generation),
        };
        let Some(estimate) = estimate else {
            return if timing.needs_estimate() { Verdict::Estimate } else { Verdict::Confirm };
        };
        let Some(opening) = timing.opening(self.now, estimate) else {
            return Verdict::Skip(timing.why_never().into());
        };
        if opening.starts > self.now {
            return Verdict::Wait(timing.wait_for(opening, estimate));
        } else if cluster.is_busy
            && (estimate.is_disruptive || timing.wave.window.is_some() || repeats)
        {
            // Queued behind those jobs, the change could begin after the window has closed.
            return Verdict::Wait(Wait::indefinite("the cluster's other jobs to end"));
        }
        match answer {
            None => Verdict::Confirm,
            Some(Ok(rehearsal)) if repeats => self.vet_releases(member, rehearsal),
            Some(_) => Verdict::Start,
        }
    }

    fn vet_releases(&self, member: &Member, rehearsal: &Rehearsal) -> Verdict {
        let pinned = member.releases.as_deref().unwrap_or_default();
        for latest in &rehearsal.node_images {
            if let Some(image) = replaced_by(latest, pinned) {
                return Verdict::Pause(format!(
                    "Paused, since Azure's latest image for {} has changed from {image} to {latest} \
                     during the run. Resuming begins the run again, with the first wave.",
                    member.name
                ));
            }
        }
        let objection = self.tested.objection(self.rollout.installs(pinned, rehearsal));
        objection
            .filter(|_| self.rollout.needs_tested_releases(member))
            .map_or(Verdict::Start, Verdict::Skip)
    }
}
