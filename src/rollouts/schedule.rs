//! What a rollout does next: a pure function of its spec and its members.

use super::RolloutSpec;
use super::member::{Member, Standing};
use crate::input::Timestamp;

#[derive(Debug)]
pub(super) enum Next<'a> {
    /// With those that have failed.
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
    /// Their soak is over.
    Examine(Vec<&'a Member>),
    PauseAfter(usize),
    Done,
}

/// Looks at the waves up to `last`. An earlier one comes first again when it gains a cluster or retries one.
pub(super) fn forwards<'a>(
    spec: &RolloutSpec,
    members: &'a [Member],
    last: usize,
    paused_after: i32,
    now: Timestamp,
) -> Next<'a> {
    let failed = Vec::from_iter(members.iter().filter(|member| member.status == Standing::Failed));
    if failed.len() > spec.max_failures as usize {
        return Next::Halt(failed);
    }
    for (index, wave) in spec.waves.iter().enumerate().take(last + 1) {
        if let Some(next) = change(spec, members, index) {
            return next;
        }
        let changed = with(members, index, Standing::Succeeded);
        let soaking = Vec::from_iter(changed.iter().copied().filter(|member| !member.soaked));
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
        // Also if all were skipped: then nothing has been tried, which is the more reason to ask.
        let has_members = members.iter().any(|member| member.wave == Some(index as i32));
        if wave.pause_after && has_members && paused_after < index as i32 {
            return Next::PauseAfter(index);
        }
    }
    Next::Done
}

/// None when the wave has nothing left to change.
pub(super) fn change<'a>(
    spec: &RolloutSpec,
    members: &'a [Member],
    wave: usize,
) -> Option<Next<'a>> {
    let [pending, running] =
        [Standing::Pending, Standing::Running].map(|status| with(members, wave, status));
    let room = spec.waves[wave]
        .max_concurrent
        .map_or(usize::MAX, |most| (most as usize).saturating_sub(running.len()));
    (!pending.is_empty() || !running.is_empty()).then_some(Next::Change { pending, running, room })
}

fn with(members: &[Member], wave: usize, status: Standing) -> Vec<&Member> {
    members
        .iter()
        .filter(|member| member.wave == Some(wave as i32) && member.status == status)
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::access::Teams;

    fn random_spec(random: &mut fastrand::Rng) -> RolloutSpec {
        let wave = |index| json!({"name": format!("w{index}"), "selector": format!("wave={index}"), "maxConcurrent": random.u32(1..4), "pauseAfter": random.bool(), "soak": random.bool().then_some("0s")});
        let waves = Value::from_iter((0..3).map(wave));
        let document = json!({"name": "a", "selector": {}, "change": {"nodeImage": "latest"}, "waves": waves, "maxFailures": random.u32(0..4)});
        RolloutSpec::read(&document, &Teams::all()).unwrap()
    }

    fn member(index: usize, wave: i32) -> Member {
        Member {
            name: index.to_string(),
            cluster_id: uuid::Uuid::nil(),
            wave: Some(wave),
            status: Standing::Pending,
            reason: None,
            job: None,
            finished_at: None,
            mark: None,
            earlier: None,
            ailing: Vec::new(),
            look: None,
            soaked: false,
        }
    }

    #[test]
    fn whatever_order_jobs_end_in_waves_keep_their_order_their_limits_and_their_pauses() {
        for seed in 0..500 {
            let (mut random, now) = (fastrand::Rng::with_seed(seed), Timestamp::now());
            let spec = random_spec(&mut random);
            let mut members = Vec::from_iter(
                (0..random.usize(0..15)).map(|index| member(index, random.i32(0..3))),
            );
            let (mut paused_after, index_of) =
                (-1, |member: &Member| member.name.parse::<usize>().unwrap());
            loop {
                let before = members.clone();
                let count = |status| before.iter().filter(|member| member.status == status).count();
                let is_over_budget = count(Standing::Failed) > spec.max_failures as usize;
                match forwards(&spec, &before, 2, paused_after, now) {
                    Next::Halt(_) => break assert!(is_over_budget, "seed {seed}"),
                    _ if is_over_budget => panic!("seed {seed}: it went on past maxFailures"),
                    Next::Done => {
                        break assert_eq!(
                            count(Standing::Pending) + count(Standing::Running),
                            0,
                            "seed {seed}"
                        );
                    }
                    Next::Soak { .. } => panic!("seed {seed}: no soak takes any time"),
                    Next::PauseAfter(wave) => paused_after = wave as i32,
                    Next::Examine(soaking) => soaking
                        .into_iter()
                        .for_each(|member| members[index_of(member)].soaked = true),
                    Next::Change { pending, running, room } => {
                        for started in pending.into_iter().take(room) {
                            for earlier in before.iter().filter(|other| other.wave < started.wave) {
                                let wave = &spec.waves[earlier.wave.unwrap() as usize];
                                let is_over = earlier.status == Standing::Failed
                                    || (earlier.status == Standing::Succeeded
                                        && (earlier.soaked || wave.soak().is_none()));
                                assert!(
                                    is_over
                                        && (!wave.pause_after
                                            || earlier.wave <= Some(paused_after)),
                                    "seed {seed}"
                                );
                            }
                            members[index_of(started)].status = Standing::Running;
                            let in_flight = members
                                .iter()
                                .filter(|member| member.status == Standing::Running)
                                .count();
                            assert!(
                                Some(in_flight as u32)
                                    <= spec.waves[started.wave.unwrap() as usize].max_concurrent,
                                "seed {seed}"
                            );
                        }
                        if let Some(ended) = random.choice(running) {
                            let status = if random.u8(..5) == 0 {
                                Standing::Failed
                            } else {
                                Standing::Succeeded
                            };
                            members[index_of(ended)] =
                                Member { status, finished_at: Some(now), ..ended.clone() };
                        }
                    }
                }
            }
        }
    }
}
