//! A rollout, and its dry run, as their readers see them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection};
use utoipa::ToSchema;
use uuid::Uuid;

use super::member::{Member, Standing};
use super::record::{Record, columns};
use super::{Error, RolloutSpec, Rollouts};
use crate::access::Caller;
use crate::clusters;
use crate::input::some_of;
use crate::input::{Name, Timestamp, choice};
use crate::jobs::{Job, Plan, Preview, StepPreview};

choice! {
    /// `halted` once more than `maxFailures` clusters have failed. One that follows stays `running`, and
    /// one that was rolled back ends as `canceled`.
    RolloutPhase { Running = "running", Paused = "paused", Halted = "halted", Succeeded = "succeeded", Canceled = "canceled" }
}

impl RolloutPhase {
    pub(super) fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Canceled)
    }
}

/// What was asked for, and in `status` how far it has got.
#[derive(Serialize, ToSchema)]
pub struct Rollout {
    #[serde(flatten)]
    pub spec: RolloutSpec,
    status: RolloutStatus,
    #[serde(skip)]
    pub etag: String,
}

/// How far a rollout has got.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RolloutStatus {
    phase: RolloutPhase,
    /// Why it is in that phase, where that needs saying.
    reason: Option<String>,
    /// Whether it is being rolled back, or has been.
    rollback: bool,
    /// The id of its latest job.
    job: Uuid,
    /// What that job is waiting for, such as a soak's end. Left out of lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting_for: Option<String>,
    /// How many clusters have each status.
    counts: BTreeMap<Standing, u64>,
    /// By name. Left out of lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    clusters: Option<BTreeMap<String, RolloutCluster>>,
    /// When it was started.
    created_at: Timestamp,
}

/// A cluster's part in a rollout.
#[derive(Serialize, ToSchema)]
struct RolloutCluster {
    /// Null if it matches none.
    wave: Option<Name>,
    status: Standing,
    /// Why it failed or was skipped, what it waits for, or that it no longer matches.
    reason: Option<String>,
    /// The id of the cluster's own job.
    job: Option<Uuid>,
}

#[derive(FromRow)]
struct Row {
    #[sqlx(flatten)]
    record: Record,
    counts: Json<BTreeMap<Standing, u64>>,
}

impl Rollout {
    fn new(record: Record, counts: BTreeMap<Standing, u64>) -> Self {
        let etag = record.etag();
        let Record { spec, phase, reason, rolls_back, job, created_at, .. } = record;
        Self {
            spec,
            etag,
            status: RolloutStatus {
                phase,
                reason,
                rollback: rolls_back,
                job,
                counts,
                waiting_for: None,
                clusters: None,
                created_at,
            },
        }
    }

    pub(super) async fn with_clusters(
        connection: &mut PgConnection,
        record: Record,
    ) -> sqlx::Result<Self> {
        let (mut counts, mut clusters) = (BTreeMap::new(), BTreeMap::new());
        let waits = sqlx::query_as(
            "SELECT name, 'waiting for: ' || waiting_for FROM rollout_members AS member JOIN jobs ON id = job
             WHERE member.rollout = $1 AND member.status = 'running' AND waiting_for IS NOT NULL",
        );
        let mut waits = BTreeMap::<String, String>::from_iter(
            waits.bind(record.id).fetch_all(&mut *connection).await?,
        );
        for member in Member::all(&mut *connection, record.id).await? {
            *counts.entry(member.status).or_default() += 1;
            let wave = member.wave.map(|index| record.spec.waves[index as usize].name.clone());
            let reason = reason_of(&member).or(waits.remove(&member.name));
            clusters.insert(
                member.name,
                RolloutCluster { wave, status: member.status, reason, job: member.job },
            );
        }
        let mut rollout = Self::new(record, counts);
        rollout.status.clusters = Some(clusters);
        rollout.status.waiting_for =
            Job::find(connection, rollout.status.job).await?.and_then(|job| job.waiting_for);
        Ok(rollout)
    }
}

fn reason_of(member: &Member) -> Option<String> {
    let departed =
        member.mark.is_none().then_some("it no longer matches the selector, and keeps what it has");
    let reasons = Vec::from_iter(member.reason.as_deref().into_iter().chain(departed));
    (!reasons.is_empty()).then(|| reasons.join("; "))
}

impl Rollouts {
    pub async fn get(&self, caller: &Caller, name: &Name) -> Result<Rollout, Error> {
        let mut connection = self.clusters.pool.acquire().await?;
        let record = Record::visible(&mut *connection, caller, name).await?;
        Ok(Rollout::with_clusters(&mut connection, record).await?)
    }

    /// By name.
    pub async fn list(
        &self,
        caller: &Caller,
        after: &str,
        limit: i64,
    ) -> sqlx::Result<Vec<Rollout>> {
        let rows: Vec<Row> = sqlx::query_as(
            concat!("SELECT ", columns!(), ", (SELECT coalesce(jsonb_object_agg(status, count), '{}') FROM (
                            SELECT status, count(*) FROM rollout_members WHERE rollout = id GROUP BY status) AS tally) AS counts
             FROM rollouts WHERE name > $1 AND coalesce(teams <@ $2, true) ORDER BY name LIMIT $3"),
        )
        .bind(after).bind(caller.teams.filter()).bind(limit).fetch_all(&self.clusters.pool).await?;
        Ok(rows.into_iter().map(|row| Rollout::new(row.record, row.counts.0)).collect())
    }
}

/// What a rollout or a rollback would do.
#[derive(Serialize, ToSchema)]
pub struct RolloutPlan {
    #[serde(flatten)]
    pub(super) plan: Preview,
    /// In the order in which they would run.
    waves: Vec<WavePlan>,
    /// The clusters that would be left out, and why.
    skipped: BTreeMap<String, String>,
}

/// The clusters that one wave would change.
#[derive(Serialize, ToSchema)]
struct WavePlan {
    /// As in the rollout's `waves`.
    name: Name,
    /// Their names.
    clusters: Vec<String>,
    /// It has a soak or a pause, but no cluster, so later waves would start with no canary.
    #[serde(rename = "guardsNothing")]
    guards_nothing: bool,
}

impl RolloutPlan {
    pub(super) async fn of(
        connection: &mut PgConnection,
        rollout: &Record,
        unconfirmed: Option<clusters::Error>,
    ) -> sqlx::Result<Self> {
        let members = Member::all(connection, rollout.id).await?;
        let plan = outline(rollout, &members);
        let wave = |index: usize| WavePlan {
            name: rollout.spec.waves[index].name.clone(),
            clusters: pending_in(&members, index).map(String::from).collect(),
            guards_nothing: guards_nothing(rollout, &members, index),
        };
        let waves = plan.intents().filter_map(|step| step.wave()).map(wave).collect();
        let skipped = members.iter().filter(|member| member.status == Standing::Skipped);
        let skipped = skipped
            .map(|member| (member.name.clone(), reason_of(member).unwrap_or_default()))
            .collect();
        let mut plan = plan.preview();
        unconfirmed.inspect(|lack| lack.foretell(&mut plan));
        Ok(Self { plan, waves, skipped })
    }
}

fn guards_nothing(rollout: &Record, members: &[Member], index: usize) -> bool {
    let (waves, is_empty) =
        (&rollout.spec.waves, |index| pending_in(members, index).next().is_none());
    !rollout.rolls_back
        && (waves[index].pause_after || waves[index].soak().is_some())
        && is_empty(index)
        && !(index + 1..waves.len()).all(is_empty)
}

fn pending_in(members: &[Member], wave: usize) -> impl Iterator<Item = &str> {
    members
        .iter()
        .filter(move |member| {
            member.wave == Some(wave as i32) && member.status == Standing::Pending
        })
        .map(|member| member.name.as_str())
}

/// A stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase")]
pub(super) enum Step {
    Wave { index: usize },
    Follow,
}

impl Step {
    pub fn wave(self) -> Option<usize> {
        if let Self::Wave { index } = self { Some(index) } else { None }
    }
}

pub(super) fn outline(rollout: &Record, members: &[Member]) -> Plan<Step> {
    let (spec, mut plan) = (&rollout.spec, Plan::default());
    for (index, wave) in spec.waves.iter().enumerate() {
        let (verb, soak) =
            if rollout.rolls_back { ("Roll back", None) } else { ("Change", wave.soak()) };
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
        if guards_nothing(rollout, members, index) {
            plan.warnings.push(format!("Wave {} has no cluster to change, so nothing is tried before the later waves. Check its selector.", wave.name));
        }
        plan.then(
            Step::Wave { index },
            if spec.change.is_reversible() { step } else { step.disruptive() },
        );
    }
    if rollout.rolls_back {
        plan.stages.reverse();
    } else if spec.follow {
        plan.then(
            Step::Follow,
            StepPreview::new("update", &spec.selector, "Follow the selector".into(), 0),
        );
    }
    let mut skipped = BTreeMap::<_, Vec<_>>::new();
    for member in members.iter().filter(|member| member.status == Standing::Skipped) {
        skipped
            .entry(reason_of(member).unwrap_or_default())
            .or_default()
            .push(member.name.as_str());
    }
    plan.warnings.extend(
        skipped.into_iter().map(|(reason, names)| format!("Skipped {}: {reason}.", some_of(names))),
    );
    if members.is_empty() {
        plan.warnings.push("The selector matches no cluster.".into());
    }
    plan
}
