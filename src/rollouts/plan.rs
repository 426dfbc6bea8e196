//! The steps of a rollout's own job, and the plan that a dry run shows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::PgConnection;
use utoipa::ToSchema;

use super::RolloutSpec;
use super::member::{Member, MemberStatus};
use super::record::Record;
use crate::clusters::Destruction;
use crate::input::{Name, abbreviated_list};
use crate::jobs::{Plan, Preview, StepPreview};

/// What a rollout or a rollback would do.
#[derive(Serialize, ToSchema)]
pub struct RolloutPlan {
    #[serde(flatten)]
    pub(super) plan: Preview,
    /// The waves, in the order in which they would run.
    waves: Vec<WavePlan>,
    /// The clusters that would be left out, and why.
    skipped: BTreeMap<String, String>,
}

/// The clusters that one wave would change.
#[derive(Serialize, ToSchema)]
struct WavePlan {
    /// The wave's name, as in the rollout's `waves`.
    name: Name,
    /// The names of the wave's clusters.
    clusters: Vec<String>,
    /// True if the wave has a soak or a pause but no cluster, so that later waves would get the
    /// change untested.
    #[serde(rename = "guardsNothing")]
    guards_nothing: bool,
}

impl RolloutPlan {
    pub(super) async fn of(
        connection: &mut PgConnection,
        rollout: &Record,
        unconfirmed: Option<Destruction>,
    ) -> sqlx::Result<Self> {
        let members = Member::all(connection, rollout.id).await?;
        let plan = steps(&rollout.spec, rollout.rolls_back, &members);
        let wave = |index: usize| WavePlan {
            name: rollout.spec.waves[index].name.clone(),
            clusters: pending_in(&members, index).map(String::from).collect(),
            guards_nothing: !rollout.rolls_back && guards_nothing(&rollout.spec, &members, index),
        };
        let waves = plan.intents().filter_map(|step| step.wave()).map(wave).collect();
        let skipped = members.iter().filter(|member| member.status == MemberStatus::Skipped);
        let skipped = skipped
            .map(|member| (member.name.clone(), member.full_reason().unwrap_or_default()))
            .collect();
        let mut plan = plan.preview();
        unconfirmed.inspect(|lack| lack.add_to_dry_run(&mut plan));
        Ok(Self { plan, waves, skipped })
    }
}

fn guards_nothing(spec: &RolloutSpec, members: &[Member], index: usize) -> bool {
    let waves = &spec.waves;
    let is_empty = |index| pending_in(members, index).next().is_none();
    (waves[index].pause_after || waves[index].soak().is_some())
        && is_empty(index)
        && !(index + 1..waves.len()).all(is_empty)
}

fn pending_in(members: &[Member], wave: usize) -> impl Iterator<Item = &str> {
    members
        .iter()
        .filter(move |member| {
            member.wave == Some(wave as i32) && member.status == MemberStatus::Pending
        })
        .map(|member| member.name.as_str())
}

/// A step of a rollout's own job. This is a stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase")]
pub enum Step {
    Wave { index: usize },
    Follow,
}

impl Step {
    pub fn wave(self) -> Option<usize> {
        if let Self::Wave { index } = self { Some(index) } else { None }
    }
}

/// Plans a step for each wave, with no I/O.
pub fn steps(spec: &RolloutSpec, rolls_back: bool, members: &[Member]) -> Plan<Step> {
    let mut plan = Plan::default();
    for (index, wave) in spec.waves.iter().enumerate() {
        let (verb, soak) = if rolls_back { ("Roll back", None) } else { ("Change", wave.soak()) };
        let count = pending_in(members, index).count();
        let summary = format!(
            "{verb} wave {} ({count} cluster{})",
            wave.name,
            if count == 1 { "" } else { "s" }
        );
        let step = StepPreview::new(
            "update",
            &wave.name,
            summary,
            soak.filter(|_| count > 0).unwrap_or_default().as_secs(),
        );
        if !rolls_back && guards_nothing(spec, members, index) {
            let message = format!(
                "Wave {} has no cluster to change, so nothing is tried before the later waves. \
                 Check its selector.",
                wave.name
            );
            plan.warn("CanaryWaveEmpty", message);
        }
        plan.then(
            Step::Wave { index },
            if spec.change.is_reversible() { step } else { step.disruptive() },
        );
    }
    if rolls_back {
        plan.stages.reverse();
    } else if spec.follow {
        plan.then(
            Step::Follow,
            StepPreview::new("update", &spec.selector, "Follow the selector".into(), 0),
        );
    }
    let mut skipped = BTreeMap::<_, Vec<_>>::new();
    for member in members.iter().filter(|member| member.status == MemberStatus::Skipped) {
        skipped
            .entry(member.full_reason().unwrap_or_default())
            .or_default()
            .push(member.name.as_str());
    }
    for (reason, names) in skipped {
        plan.warn("ClusterSkipped", format!("Skipped {}: {reason}.", abbreviated_list(names)));
    }
    if members.is_empty() {
        plan.warn("NoClusterMatches", "The selector matches no cluster.");
    }
    plan
}
