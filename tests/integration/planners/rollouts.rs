use fleetyard::access::Teams;
use fleetyard::rollouts::{Member, MemberStatus, RolloutSpec, plan};
use serde_json::{Value, json};

use super::Snapshot;
use crate::fleet::to_tag;
use crate::harness::merged;

fn rollout(patch: Value) -> RolloutSpec {
    let waves = json!([{"name": "canary", "selector": "env=staging", "soak": "10m"}, {"name": "rest", "selector": {}}]);
    RolloutSpec::read(&to_tag("v2", merged(json!({"waves": waves}), &patch)), &Teams::all())
        .unwrap()
}

fn member(index: usize, wave: i32) -> Member {
    Member { fingerprint: Some("1 ready".into()), ..crate::units::schedule::member(index, wave) }
}

#[test]
fn waves() {
    let members = [member(0, 0), member(1, 1), member(2, 1)];
    let skipped = Member {
        status: MemberStatus::Skipped,
        reason: Some("it is stopped".into()),
        ..member(0, 0)
    };
    let plain = rollout(json!({}));
    let mut snapshot = Snapshot::default();
    snapshot.add("two waves", &plan::steps(&plain, false, &members));
    snapshot.add("a rollback", &plan::steps(&plain, true, &members));
    snapshot.add(
        "a following rollout",
        &plan::steps(&rollout(json!({"follow": true})), false, &members),
    );
    let images = rollout(json!({"change": {"nodeImage": "latest"}}));
    snapshot.add("node images", &plan::steps(&images, false, &members));
    snapshot.add("the canary is skipped", &plan::steps(&plain, false, &[skipped, member(1, 1)]));
    snapshot.add("no cluster matches", &plan::steps(&plain, false, &[]));
    snapshot.assert_matches("rollouts");
}
