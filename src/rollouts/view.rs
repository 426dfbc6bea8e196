//! A rollout, and its dry run, as their readers see them.

use std::collections::BTreeMap;

use serde::Serialize;
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection};
use utoipa::ToSchema;
use uuid::Uuid;

use super::member::{Member, Standing, some_of};
use super::record::Record;
use super::{Error, RolloutSpec, Rollouts};
use crate::access::Caller;
use crate::clusters;
use crate::input::{Name, Timestamp, choice};
use crate::jobs::{Plan, Preview, StepPreview};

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
    /// Why it failed or was skipped, or that it no longer matches.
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
        for member in Member::all(connection, record.id).await? {
            *counts.entry(member.status).or_default() += 1;
            let wave = member.wave.map(|index| record.spec.waves[index as usize].name.clone());
            let reason = reason_of(&member);
            clusters.insert(
                member.name,
                RolloutCluster { wave, status: member.status, reason, job: member.job },
            );
        }
        let mut rollout = Self::new(record, counts);
        rollout.status.clusters = Some(clusters);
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
            "SELECT *, (SELECT coalesce(jsonb_object_agg(status, count), '{}') FROM (
                            SELECT status, count(*) FROM rollout_members WHERE rollout = id GROUP BY status) AS tally) AS counts
             FROM rollouts WHERE name > $1 AND coalesce(teams <@ $2, true) ORDER BY name LIMIT $3",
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
}

impl RolloutPlan {
    pub(super) async fn of(
        connection: &mut PgConnection,
        rollout: &Record,
        unconfirmed: Option<clusters::Error>,
    ) -> sqlx::Result<Self> {
        let members = Member::all(connection, rollout.id).await?;
        let plan = outline(rollout, &members);
        let wave = |&index: &usize| WavePlan {
            name: rollout.spec.waves[index].name.clone(),
            clusters: pending_in(&members, index).map(String::from).collect(),
        };
        let waves = plan.intents().flatten().map(wave).collect();
        let skipped = members.iter().filter(|member| member.status == Standing::Skipped);
        let skipped = skipped
            .map(|member| (member.name.clone(), reason_of(member).unwrap_or_default()))
            .collect();
        let mut plan = plan.preview();
        unconfirmed.inspect(|lack| lack.foretell(&mut plan));
        Ok(Self { plan, waves, skipped })
    }
}

fn pending_in(members: &[Member], wave: usize) -> impl Iterator<Item = &str> {
    members
        .iter()
        .filter(move |member| {
            member.wave == Some(wave as i32) && member.status == Standing::Pending
        })
        .map(|member| member.name.as_str())
}

/// A step for each wave, by its position, and a last one with none for following.
pub(super) fn outline(rollout: &Record, members: &[Member]) -> Plan<Option<usize>> {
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
        plan.then(Some(index), if spec.change.is_reversible() { step } else { step.disruptive() });
    }
    if rollout.rolls_back {
        plan.stages.reverse();
    } else if spec.follow {
        plan.then(
            None,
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
