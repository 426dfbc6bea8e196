//! A rollout as the API returns it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use uuid::Uuid;

use super::member::{Member, MemberStatus};
use super::numbers::Numbers;
use super::record::Record;
use super::state::RolloutState;
use super::{Error, RolloutSpec, Rollouts, turns};
use crate::access::Caller;
use crate::input::{Name, Timestamp, choice};
use crate::jobs::Job;

/// The `waitingFor` text of a following rollout's job once it has finished its waves.
pub(super) const FOLLOWING: &str = "More clusters to match the selector";
/// The start of the `waitingFor` text of a paused or halted rollout's job.
pub(super) const UNTIL_RESUMED: &str = "Someone to resume the rollout.";

choice! {
    /// A rollout's stage of life. `state` says the same more exactly.
    ///
    /// A rollout is `halted` when failures have stopped it, and `paused` when it waits to be
    /// resumed for another reason. It is `succeeded` once its waves have ended, even if clusters
    /// failed within `maxFailures`, and between two runs of a rollout with `repeat`. A rollout with
    /// `follow` stays `running`. A rollback is `running`, and ends as `canceled`.
    RolloutPhase {
        Running = "running",
        Paused = "paused",
        Halted = "halted",
        Succeeded = "succeeded",
        Canceled = "canceled",
    }
}

impl RolloutPhase {
    pub(super) fn has_ended(self) -> bool {
        matches!(self, Self::Succeeded | Self::Canceled)
    }
}

/// A rollout's spec, with its progress in `status`.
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
    state: RolloutState,
    /// How many clusters still have the change, and could be rolled back. It is 0 for an upgrade.
    still_changed: usize,
    /// Why the rollout is in its phase, if that needs explaining.
    reason: Option<String>,
    /// Whether a cluster has failed, or a rollback has left one out. `reason` then names the
    /// clusters, and says how to finish.
    incomplete: bool,
    /// Whether the rollout is being rolled back, or has been.
    rollback: bool,
    /// The name of the key or token whose rights the rollout uses. It belongs to whoever last
    /// started the rollout, resumed it or rolled it back.
    caller: String,
    /// The id of the rollout's latest job.
    job: Uuid,
    /// What the rollout is waiting for, such as the end of a soak. A list of rollouts has this
    /// field only while the state is `soaking` or `waiting`.
    #[serde(skip_serializing_if = "Option::is_none")]
    waiting_for: Option<String>,
    /// Whether the rollout has finished its waves, and is waiting for more clusters to match. Lists
    /// leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    following: Option<bool>,
    /// When the wait in `waitingFor` ends, if the time is known. That is when a soak is over, a
    /// window opens, a `notBefore` passes, a cluster wakes or the next run is due.
    #[serde(skip_serializing_if = "Option::is_none")]
    waits_until: Option<Timestamp>,
    /// The number of the latest run, if the rollout repeats. `counts` and `clusters` describe that
    /// run.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<i32>,
    /// When the next run will start. It is set once a run has succeeded, unless the rollout is paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_run_at: Option<Timestamp>,
    /// The Kubernetes versions or node images that the run chose at its start. Lists leave this
    /// out.
    #[serde(skip_serializing_if = "Option::is_none")]
    versions: Option<BTreeSet<String>>,
    /// How many clusters have each status.
    counts: BTreeMap<MemberStatus, usize>,
    /// The limit in force and the counts for each wave, in order. Lists leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    waves: Option<Vec<WaveStatus>>,
    /// The rollout's clusters, by name. Lists leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    clusters: Option<BTreeMap<String, RolloutCluster>>,
    /// How many clusters `clusters` leaves out, because of `maxClusters` or because the rollout is
    /// archived. Lists leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    clusters_omitted: Option<usize>,
    /// When the rollout was started.
    created_at: Timestamp,
    /// When the rollout ended. It is left out if the rollout ended under release 0.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    ended_at: Option<Timestamp>,
    /// Whether the rollout ended so long ago that only its spec and its counts are kept. An
    /// archived rollout cannot be resumed or rolled back.
    archived: bool,
}

/// One wave's limit and progress.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct WaveStatus {
    /// The wave's name, as in the rollout's `waves`.
    name: Name,
    /// How many of the wave's clusters may change at once. It is null if there is no limit.
    max_concurrent: Option<usize>,
    /// How many of the wave's clusters have each status.
    counts: BTreeMap<MemberStatus, usize>,
}

/// A cluster's part in a rollout.
#[derive(Serialize, ToSchema)]
struct RolloutCluster {
    /// The name of the cluster's wave. It is null if the cluster matches no wave.
    wave: Option<Name>,
    status: MemberStatus,
    /// Why the cluster failed or was skipped, or what it is waiting for. It also says so if the
    /// cluster has stopped matching the selector.
    reason: Option<String>,
    /// The id of the cluster's own job.
    job: Option<Uuid>,
}

impl Rollout {
    /// Returns the rollouts as a list shows them, without their clusters.
    pub(super) async fn summaries(
        connection: &mut PgConnection,
        records: Vec<Record>,
    ) -> sqlx::Result<Vec<Self>> {
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();
        let numbers = Numbers::read_each(connection, &ids).await?;
        let mut rollouts = Vec::new();
        for (record, numbers) in records.into_iter().zip(numbers) {
            rollouts.push(Self::summary(connection, record, &numbers).await?);
        }
        Ok(rollouts)
    }

    async fn summary(
        connection: &mut PgConnection,
        mut record: Record,
        numbers: &Numbers,
    ) -> sqlx::Result<Self> {
        let tally = &numbers.tally;
        // The job stores a halt's new phase and reason within seconds, but a reply must not name a
        // cluster as failed that it counts as succeeded.
        if record.phase == RolloutPhase::Halted {
            let (phase, reason) = record.reassess_halt(&mut *connection, tally).await?;
            record.phase = phase;
            record.reason = Some(reason);
        }
        let counts = numbers.counts(None);
        let still_changed = numbers.still_changed;
        let left_behind = record.left_behind(&mut *connection, tally).await?;
        let current = record.current_state(connection, tally, &counts, still_changed).await?;
        let status = RolloutStatus {
            phase: record.phase,
            state: current.state,
            still_changed,
            reason: record.full_reason(&left_behind),
            incomplete: !left_behind.is_empty(),
            rollback: record.rolls_back,
            caller: record.mandate.caller.actor.name.clone(),
            job: record.job,
            counts,
            waiting_for: current.waiting_for,
            following: None,
            waits_until: current.waits_until,
            run: record.spec.repeat.as_ref().map(|_| record.run),
            next_run_at: record.next_run_at.filter(|_| record.phase == RolloutPhase::Succeeded),
            versions: None,
            waves: None,
            clusters: None,
            clusters_omitted: None,
            created_at: record.created_at,
            ended_at: record.ended_at.filter(|_| record.next_run_at.is_none()),
            archived: record.is_archived,
        };
        Ok(Self { etag: record.etag(), spec: record.spec, status })
    }

    /// Returns the rollout with all its clusters, or with the `limit` that most need attention.
    pub(super) async fn with_clusters(
        connection: &mut PgConnection,
        record: Record,
        limit: Option<u32>,
    ) -> sqlx::Result<Self> {
        let numbers = Numbers::read_each(connection, &[record.id]).await?.swap_remove(0);
        let members = Member::most_urgent(&mut *connection, record.id, limit).await?;
        let clusters = describe_members(connection, &record, members, &numbers).await?;
        let versions = numbers.tally.releases(|_| true).into_iter().map(String::from).collect();
        let versions = Some(versions).filter(|_| record.spec.pins_releases());
        let schedule = record.schedule(&numbers.tally);
        let waves = record.spec.waves.iter().enumerate().map(|(index, wave)| WaveStatus {
            name: wave.name.clone(),
            max_concurrent: schedule.max_concurrent(index),
            counts: numbers.counts(Some(index)),
        });
        let waves = waves.collect();
        let job = Job::find(&mut *connection, record.job).await?;

        let mut rollout = Self::summary(connection, record, &numbers).await?;
        let status = &mut rollout.status;
        let total: usize = status.counts.values().sum();
        status.clusters_omitted = Some(total.saturating_sub(clusters.len()));
        status.clusters = Some(clusters);
        status.versions = versions;
        status.waves = Some(waves);
        // After a resume, the job keeps its old wait until its next move.
        let is_outdated = |wait: &String| {
            status.phase == RolloutPhase::Running && wait.starts_with(UNTIL_RESUMED)
        };
        let jobs_wait = job.and_then(|job| job.waiting_for).filter(|wait| !is_outdated(wait));
        let is_following = jobs_wait.as_deref() == Some(FOLLOWING);
        status.following = Some(status.phase == RolloutPhase::Running && is_following);
        status.waiting_for = status.waiting_for.take().or(jobs_wait);
        Ok(rollout)
    }
}

async fn describe_members(
    connection: &mut PgConnection,
    rollout: &Record,
    members: Vec<Member>,
    numbers: &Numbers,
) -> sqlx::Result<BTreeMap<String, RolloutCluster>> {
    let starts = turns::expected_starts(connection, rollout, &numbers.tally, &members).await?;
    let running = members.iter().filter(|member| member.status == MemberStatus::Running);
    let jobs: Vec<_> = running.filter_map(|member| member.job).collect();
    let waits = sqlx::query_as(
        "SELECT id, waiting_for FROM jobs WHERE id = ANY($1) AND waiting_for IS NOT NULL",
    );
    let waits: Vec<(Uuid, String)> = waits.bind(jobs).fetch_all(connection).await?;
    let mut waits: HashMap<_, _> = waits.into_iter().collect();
    let retries: HashMap<_, _> =
        numbers.retries.iter().map(|retry| (&retry.name, retry.job)).collect();

    let mut clusters = BTreeMap::new();
    for mut member in members {
        if let Some(retry) = retries.get(&member.name) {
            member.status = MemberStatus::Running;
            member.reason = None;
            member.job = Some(*retry);
        }
        let wave = member.wave.map(|index| rollout.spec.waves[index as usize].name.clone());
        let jobs_wait = member.job.and_then(|job| waits.remove(&job));
        let turn = starts.get(&member.name).map(|start| format!("its turn, at about {start}"));
        let wait = jobs_wait.or(member.wait().map(|wait| wait.reason)).or(turn);
        let reason = member.full_reason().or(wait.map(|wait| format!("waiting for: {wait}")));
        clusters.insert(
            member.name,
            RolloutCluster { wave, status: member.status, reason, job: member.job },
        );
    }
    Ok(clusters)
}

impl Rollouts {
    /// Reads a rollout with all its clusters, or with at most `max_clusters`.
    pub async fn get(
        &self,
        caller: &Caller,
        name: &Name,
        max_clusters: Option<u32>,
    ) -> Result<Rollout, Error> {
        // One snapshot serves every query, so that the counts agree with the clusters.
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
        let mut transaction = self.clusters.pool.begin_with(begin).await?;
        let record = Record::visible(&mut *transaction, caller, name).await?;
        let rollout = Rollout::with_clusters(&mut transaction, record, max_clusters).await?;
        transaction.commit().await?;
        Ok(rollout)
    }
}
