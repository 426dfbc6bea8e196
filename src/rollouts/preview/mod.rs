//! The dry run of a rollout or a rollback. Each cluster's change is planned as its own dry run would
//! be, and the rollout is then simulated with those estimates.

mod reply;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use uuid::Uuid;

pub use self::reply::RolloutPlan;
use super::forecast::Work;
use super::member::{Member, MemberStatus};
use super::record::Record;
use super::releases::Tested;
use super::rollback::overwrite_if_allowed;
use super::run::{CLUSTERS_AT_ONCE, Unanswered};
use super::timing::{Estimate, Timing};
use super::{Rollouts, now};
use crate::clusters::{self, Availability, Clusters, FleetChange, Foresight, Rehearsal};
use crate::input::Timestamp;
use crate::jobs::Warning;

/// How long a dry run goes on checking clusters. Azure's request budget allows only so many checks a
/// second, and the caller is waiting.
const CHECKING_TIME: Duration = Duration::from_secs(45);

/// What a dry run has admitted, before any cluster is checked.
pub(super) struct Draft {
    pub rollout: Record,
    pub members: Vec<Member>,
    pub changes: Changes,
    pub foresight: Foresight,
    pub warnings: Vec<Warning>,
}

pub(super) enum Changes {
    Same(FleetChange),
    /// A rollback restores each cluster's own values. On the `overwritten` clusters it does so although
    /// those have changed since the rollout.
    Restorations {
        overwritten: HashSet<Uuid>,
    },
}

/// What has been learned of the clusters, by name.
#[derive(Default)]
struct Findings<'a> {
    rehearsals: BTreeMap<&'a str, Rehearsal>,
    unchecked: BTreeMap<String, String>,
    refused: BTreeMap<&'a str, String>,
    /// The releases that a run would pin now.
    releases: HashMap<&'a str, Vec<String>>,
}

impl Rollouts {
    pub(super) async fn preview(&self, draft: Draft) -> sqlx::Result<RolloutPlan> {
        let Draft { rollout, members, changes, .. } = &draft;
        let mut pending: Vec<_> =
            members.iter().filter(|member| member.status == MemberStatus::Pending).collect();
        pending.sort_by_key(|member| member.wave);
        let ids: Vec<_> = pending.iter().map(|member| member.cluster_id).collect();
        let availability = Clusters::availability(&self.clusters.pool, &ids).await?;
        let findings = self.check_all(rollout, &pending, changes).await;
        let now = now(&self.clusters.pool).await?;
        // Simulating a large fleet takes long enough to hold up other requests.
        Ok(tokio::task::block_in_place(|| draft.plan(&pending, &availability, findings, now)))
    }

    /// Checks the clusters in order, until all are done or the time is up.
    async fn check_all<'a>(
        &self,
        rollout: &Record,
        pending: &[&'a Member],
        changes: &Changes,
    ) -> Findings<'a> {
        let mut findings = Findings::default();
        let out_of_time = "the time for checks ran out";
        findings.unchecked =
            pending.iter().map(|member| (member.name.clone(), out_of_time.into())).collect();
        let checking = async {
            let mut versions = HashMap::new();
            if rollout.spec.change.is_latest_patch() {
                versions = self.find_releases(rollout, pending, &[]).await;
            }
            let checks = stream::iter(0..pending.len()).map(|index| {
                let member = pending[index];
                self.check_one(rollout, member, changes, versions.remove(&member.cluster_id))
            });
            let mut outcomes = checks.buffer_unordered(CLUSTERS_AT_ONCE);
            while let Some((name, releases, outcome)) = outcomes.next().await {
                findings.unchecked.remove(name);
                findings.releases.insert(name, releases);
                match outcome {
                    Ok(rehearsal) => drop(findings.rehearsals.insert(name, rehearsal)),
                    Err(Unanswered::Refused(reason)) => drop(findings.refused.insert(name, reason)),
                    Err(Unanswered::Later(cause) | Unanswered::Failed(cause)) => {
                        findings.unchecked.insert(name.into(), cause);
                    }
                }
            }
        };
        // What is not done by then stays listed as unchecked.
        let _ = tokio::time::timeout(CHECKING_TIME, checking).await;
        findings
    }

    /// Returns the cluster's name, the releases that a run would pin for it, and its plan.
    async fn check_one<'a>(
        &self,
        rollout: &Record,
        member: &'a Member,
        changes: &Changes,
        version: Option<Result<Vec<String>, Unanswered>>,
    ) -> (&'a str, Vec<String>, Result<Rehearsal, Unanswered>) {
        let mut releases = version;
        if releases.is_none() && rollout.spec.pins_releases() {
            releases = self.find_releases(rollout, &[member], &[]).await.into_values().next();
        }
        let releases = match releases.transpose() {
            Ok(releases) => releases.unwrap_or_default(),
            Err(cause) => return (&member.name, Vec::new(), Err(cause)),
        };
        let change = match self.change_to_check(rollout, member, changes).await {
            Ok(change) => change,
            Err(error) => {
                return (&member.name, releases, Err(clusters::Error::from(error).into()));
            }
        };
        let mut target = member.target();
        if let FleetChange::Restore { later, .. } = &*change {
            target.earlier_attempt = later;
        }
        let change = change.with_version(&releases);
        let rehearsal = self.clusters.rehearse(&rollout.mandate, target, &change).await;
        (&member.name, releases, Unanswered::classify(rehearsal))
    }

    async fn change_to_check<'a>(
        &self,
        rollout: &Record,
        member: &Member,
        changes: &'a Changes,
    ) -> sqlx::Result<Cow<'a, FleetChange>> {
        let overwritten = match changes {
            Changes::Same(change) => return Ok(Cow::Borrowed(change)),
            Changes::Restorations { overwritten } => overwritten,
        };
        let mut connection = self.clusters.pool.acquire().await?;
        let mut restoration = self.restoration(&mut connection, rollout, member).await?;
        if overwritten.contains(&member.cluster_id) {
            overwrite_if_allowed(&mut connection, member, &mut restoration, true).await?;
        }
        Ok(Cow::Owned(restoration))
    }
}

impl Draft {
    /// Simulates the rollout, and returns its plan. `pending` is in order of waves.
    fn plan<'a>(
        &self,
        pending: &[&'a Member],
        availability: &HashMap<Uuid, Availability>,
        mut findings: Findings<'a>,
        now: Timestamp,
    ) -> RolloutPlan {
        let Self { rollout, members, foresight, warnings, .. } = self;
        findings.refuse_untested(rollout, pending);

        let typical = findings.typical_estimate(rollout);
        let mut work = vec![Vec::new(); rollout.spec.waves.len()];
        for &member in pending {
            let name = member.name.as_str();
            let index = member.wave.unwrap_or_default() as usize;
            let Some(cluster) = availability.get(&member.cluster_id) else { continue };
            // Azure can name no version or image for a cluster that does not exist yet.
            if cluster.is_being_made
                && rollout.spec.pins_releases()
                && findings.refused.remove(name).is_some()
            {
                findings.unchecked.insert(name.into(), "the cluster is still being created".into());
            }
            let own = findings.work(
                name,
                Timing { wave: &rollout.spec.waves[index], cluster },
                typical,
                now,
            );
            work[index].extend(own);
        }
        let mut remaining = members.clone();
        for member in &mut remaining {
            if let Some(reason) = findings.refused.remove(member.name.as_str()) {
                findings.rehearsals.remove(member.name.as_str());
                member.leave_out(reason);
            }
        }

        let mut plan = RolloutPlan::of(rollout, &remaining);
        plan.add_checks(&work, rollout, findings);
        plan.add_dates(&work, rollout, now);
        plan.add_irreversible(rollout, foresight);
        plan.add_template_version(rollout);
        for destruction in &foresight.unconfirmed {
            destruction.add_to_dry_run(&mut plan.plan);
        }
        for warning in warnings {
            plan.plan.warn(&warning.code, warning.message.clone());
        }
        plan
    }
}

impl<'a> Findings<'a> {
    /// Refuses the clusters that would get a release which no earlier wave gets. `pending` is in order
    /// of waves.
    fn refuse_untested(&mut self, rollout: &Record, pending: &[&'a Member]) {
        let mut tested = Tested::default();
        for wave in pending.chunk_by(|left, right| left.wave == right.wave) {
            let names = wave.iter().map(|member| member.name.as_str());
            if rollout.needs_tested_releases(wave[0]) {
                for name in names.clone() {
                    let Some(rehearsal) = self.rehearsals.get(name) else { continue };
                    let installs = rollout.installs(&self.releases[name], rehearsal);
                    self.refused.extend(tested.objection(installs).map(|reason| (name, reason)));
                }
            }
            let taking = names.filter(|name| !self.refused.contains_key(name));
            tested.0.extend(
                taking.filter_map(|name| self.releases.get(name)).flatten().map(String::as_str),
            );
        }
    }

    /// Returns the estimate for a cluster that has none of its own.
    fn typical_estimate(&self, rollout: &Record) -> Estimate {
        let known: Vec<_> =
            self.rehearsals.values().filter(|rehearsal| rehearsal.has_steps).collect();
        let total: u64 = known.iter().map(|rehearsal| rehearsal.takes.as_secs()).sum();
        // If no cluster could be planned, a patch is assumed to be disruptive.
        let is_unknown = known.is_empty() && rollout.spec.change.to_fleet_change().is_general();
        Estimate {
            seconds: total.checked_div(known.len() as u64).unwrap_or_default(),
            is_disruptive: is_unknown
                || !rollout.spec.change.is_reversible()
                || known.iter().any(|rehearsal| rehearsal.is_disruptive),
            generation: 0,
        }
    }

    /// Returns the cluster's work, unless it is refused or its window never opens.
    fn work<'b>(
        &mut self,
        name: &'a str,
        timing: Timing<'b>,
        typical: Estimate,
        now: Timestamp,
    ) -> Option<Work<'b>>
    where
        'a: 'b,
    {
        let Availability { generation, .. } = *timing.cluster;
        let estimate = self
            .rehearsals
            .get(name)
            .map_or(typical, |rehearsal| Estimate::of(rehearsal, generation));
        if timing.opening(now, estimate).is_none() {
            self.refused.entry(name).or_insert(timing.why_never().into());
        }
        (!self.refused.contains_key(name)).then_some(Work { name, timing, estimate })
    }
}
