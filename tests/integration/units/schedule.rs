use serde_json::{Value, json};

use fleetyard::access::Teams;
use fleetyard::input::Timestamp;
use fleetyard::rollouts::schedule::{Next, forwards};
use fleetyard::rollouts::{Member, MemberStatus, RolloutSpec};

fn random_spec(random: &mut fastrand::Rng) -> RolloutSpec {
    let wave = |index| json!({"name": format!("w{index}"), "selector": format!("wave={index}"), "maxConcurrent": random.u32(1..4), "pauseAfter": random.bool(), "soak": random.bool().then_some("0s")});
    let waves = Value::from_iter((0..3).map(wave));
    let document = json!({"name": "a", "selector": {}, "change": {"nodeImage": "latest"}, "waves": waves, "maxFailures": random.u32(0..4)});
    RolloutSpec::read(&document, &Teams::all()).unwrap()
}

pub fn member(index: usize, wave: i32) -> Member {
    Member {
        name: index.to_string(),
        cluster_id: uuid::Uuid::nil(),
        wave: Some(wave),
        status: MemberStatus::Pending,
        reason: None,
        job: None,
        finished_at: None,
        fingerprint: None,
        snapshot: None,
        already_non_compliant: Vec::new(),
        refresh_job: None,
        soaked: false,
    }
}

#[test]
fn whatever_order_jobs_end_in_waves_keep_their_order_their_limits_and_their_pauses() {
    for seed in 0..500 {
        let (mut random, now) = (fastrand::Rng::with_seed(seed), Timestamp::now());
        let spec = random_spec(&mut random);
        let mut members =
            Vec::from_iter((0..random.usize(0..15)).map(|index| member(index, random.i32(0..3))));
        let (mut paused_after, index_of) =
            (-1, |member: &Member| member.name.parse::<usize>().unwrap());
        loop {
            let before = members.clone();
            let count = |status| before.iter().filter(|member| member.status == status).count();
            let is_over_budget = count(MemberStatus::Failed) > spec.max_failures as usize;
            match forwards(&spec, &before, 2, paused_after, now) {
                Next::Halt(_) => break assert!(is_over_budget, "seed {seed}"),
                _ if is_over_budget => panic!("seed {seed}: it went on past maxFailures"),
                Next::Done => {
                    break assert_eq!(
                        count(MemberStatus::Pending) + count(MemberStatus::Running),
                        0,
                        "seed {seed}"
                    );
                }
                Next::Soak { .. } => panic!("seed {seed}: no soak takes any time"),
                Next::PauseAfter(wave) => paused_after = wave as i32,
                Next::Examine(soaking) => {
                    soaking.into_iter().for_each(|member| members[index_of(member)].soaked = true)
                }
                Next::Change { pending, running, room } => {
                    for started in pending.into_iter().take(room) {
                        for earlier in before.iter().filter(|other| other.wave < started.wave) {
                            let wave = &spec.waves[earlier.wave.unwrap() as usize];
                            let is_over = earlier.status == MemberStatus::Failed
                                || (earlier.status == MemberStatus::Succeeded
                                    && (earlier.soaked || wave.soak().is_none()));
                            assert!(
                                is_over
                                    && (!wave.pause_after || earlier.wave <= Some(paused_after)),
                                "seed {seed}"
                            );
                        }
                        members[index_of(started)].status = MemberStatus::Running;
                        let in_flight = members
                            .iter()
                            .filter(|member| member.status == MemberStatus::Running)
                            .count();
                        assert!(
                            Some(in_flight as u32)
                                <= spec.waves[started.wave.unwrap() as usize].max_concurrent,
                            "seed {seed}"
                        );
                    }
                    if let Some(ended) = random.choice(running) {
                        let status = if random.u8(..5) == 0 {
                            MemberStatus::Failed
                        } else {
                            MemberStatus::Succeeded
                        };
                        members[index_of(ended)] =
                            Member { status, finished_at: Some(now), ..ended.clone() };
                    }
                }
            }
        }
    }
}
