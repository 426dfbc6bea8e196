//! Decides what a rollout does next, as a pure function of its spec and its members.

use super::RolloutSpec;
use super::member::{Member, MemberStatus};
use crate::input::Timestamp;

#[derive(Debug)]
pub enum Next<'a> {
    /// Halt the rollout, because these members have failed.
    Halt(Vec<&'a Member>),
    /// Start up to `room` of the `pending`, and wait for the `running`.
    Change {
        pending: Vec<&'a Member>,
        running: Vec<&'a Member>,
        room: usize,
    },
    Soak {
        wave: usize,
        until: Timestamp,
    },
    /// Observe these members, whose soak time has passed.
    Examine(Vec<&'a Member>),
    PauseAfter(usize),
    Done,
}

/// Returns what to do next in the waves up to `last`. An earlier wave goes first again when it
/// gains a cluster or retries one.
pub fn forwards<'a>(
    spec: &RolloutSpec,
    members: &'a [Member],
    last: usize,
    paused_after: i32,
    now: Timestamp,
) -> Next<'a> {
    let failed: Vec<_> =
        members.iter().filter(|member| member.status == MemberStatus::Failed).collect();
    if failed.len() > spec.max_failures as usize {
        return Next::Halt(failed);
    }
    for (index, wave) in spec.waves.iter().enumerate().take(last + 1) {
        if let Some(next) = change(spec, members, index) {
            return next;
        }
        let changed = with(members, index, MemberStatus::Succeeded);
        let soaking: Vec<_> = changed.iter().copied().filter(|member| !member.soaked).collect();
        if let Some((soak, last_change)) =
            wave.soak().zip(soaking.iter().filter_map(|member| member.finished_at).max())
        {
            let until = last_change + soak;
            return if now < until {
                Next::Soak { wave: index, until }
            } else {
                Next::Examine(soaking)
            };
        }
        // The rollout pauses even if every member was skipped. The change is then untested, which
        // is all the more reason to ask.
        let has_members = members.iter().any(|member| member.wave == Some(index as i32));
        if wave.pause_after && has_members && paused_after < index as i32 {
            return Next::PauseAfter(index);
        }
    }
    Next::Done
}

/// Returns the wave's pending and running members, or `None` if it has nothing left to change.
pub fn change<'a>(spec: &RolloutSpec, members: &'a [Member], wave: usize) -> Option<Next<'a>> {
    let [pending, running] =
        [MemberStatus::Pending, MemberStatus::Running].map(|status| with(members, wave, status));
    let room = spec.waves[wave]
        .max_concurrent
        .map_or(usize::MAX, |most| (most as usize).saturating_sub(running.len()));
    (!pending.is_empty() || !running.is_empty()).then_some(Next::Change { pending, running, room })
}

fn with(members: &[Member], wave: usize, status: MemberStatus) -> Vec<&Member> {
    members
        .iter()
        .filter(|member| member.wave == Some(wave as i32) && member.status == status)
        .collect()
}
