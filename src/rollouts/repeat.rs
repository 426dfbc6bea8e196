//! Runs a rollout again on its schedule.
//!
//! The time of the next run is set when a run succeeds. So no run starts while the last one is
//! unfinished, paused or halted, and any number of missed times lead to one run.

use serde_json::json;
use sqlx::PgConnection;
use uuid::Uuid;

use super::member::{Member, MemberStatus};
use super::membership::{leave_out_refusing, matching, pending_clusters};
use super::record::{RUN, Record, enqueue};
use super::rivals::Rival;
use super::tally::Tally;
use super::{RolloutPhase, Rollouts, now};
use crate::access::Caller;
use crate::clusters::{Foresight, Rehearsal};

impl Rollouts {
    pub async fn start_due_runs(&self) -> sqlx::Result<()> {
        let due = sqlx::query_scalar(
            "SELECT id FROM rollouts WHERE next_run_at <= now() AND phase = 'succeeded' ORDER BY next_run_at",
        );
        for id in due.fetch_all(&self.clusters.pool).await? {
            if let Err(error) = self.start_run(id).await {
                tracing::warn!(%error, rollout_id = %id, "cannot start a rollout's next run");
            }
        }
        Ok(())
    }

    /// Starts the rollout's next run. The time is checked again under the rollout's lock, so only
    /// one replica starts the run.
    async fn start_run(&self, id: Uuid) -> sqlx::Result<()> {
        let mut transaction = self.clusters.pool.begin().await?;
        let now = now(&mut *transaction).await?;
        let Some(mut rollout) = Record::lock(&mut transaction, id).await? else { return Ok(()) };
        let due_at = rollout.next_run_at.take_if(|time| *time <= now);
        if due_at.is_none() || rollout.phase != RolloutPhase::Succeeded {
            return Ok(());
        }
        rollout.job =
            enqueue(&mut transaction, &rollout.mandate.caller, id, &rollout.spec, RUN).await?;
        // `confirmEmptyCanary` covers only the first run, because the caller could not see the
        // canary waves of later runs.
        rollout.mandate.confirm_empty_canary = false;
        self.begin_run(&mut transaction, &mut rollout).await?;
        transaction.commit().await?;
        self.clusters.queue.nudge();
        Ok(())
    }

    /// Chooses the members afresh. A cluster on which another rollout is setting the same thing is
    /// left to that rollout.
    pub(super) async fn begin_run(
        &self,
        transaction: &mut PgConnection,
        rollout: &mut Record,
    ) -> sqlx::Result<()> {
        let Record { id, spec, mandate, .. } = &*rollout;
        let change = spec.change.to_fleet_change();
        let mut members = matching(&mut *transaction, spec).await?;
        let mut foresight = Foresight::default();
        for member in members.iter().filter(|member| member.status == MemberStatus::Pending) {
            let target = member.target();
            let outcome = self.clusters.foresee(transaction, mandate, target, &change, false).await;
            foresight.add(target, outcome)?;
        }
        leave_out_refusing(&mut members, &foresight.refusals);
        let ids = pending_clusters(&members);
        let rivals = Rival::find(&mut *transaction, &mandate.caller, *id, spec, &ids).await?;
        for member in &mut members {
            let has_it = |rival: &&Rival| rival.shared.binary_search(&member.name).is_ok();
            if let Some(rival) = rivals.iter().find(has_it) {
                member
                    .leave_out(format!("{} is upgrading it", rival.described_to(&mandate.caller)));
            }
        }
        // A cluster that someone has skipped stays skipped when the same run restarts. It is back
        // in the next scheduled run.
        Member::forget_all(transaction, *id, rollout.must_restart).await?;
        Member::enlist(transaction, *id, &members).await?;

        let statement = sqlx::query_scalar(
            "UPDATE rollouts SET run = run + 1, run_started_at = clock_timestamp() WHERE id = $1 RETURNING run",
        );
        rollout.run = statement.bind(rollout.id).fetch_one(&mut *transaction).await?;
        rollout.paused_after = -1;
        rollout.must_restart = false;
        rollout.set_phase(transaction, RolloutPhase::Running, None).await?;
        let detail = json!({"run": rollout.run});
        rollout.audit(transaction, &Caller::local("schedule"), "rollout.repeat", detail).await
    }
}

impl Record {
    /// Sets the time of the next run, if the rollout repeats.
    pub async fn schedule_next_run(&mut self, transaction: &mut PgConnection) -> sqlx::Result<()> {
        if let Some(repeat) = &self.spec.repeat {
            self.next_run_at = repeat.cron.next_after(&repeat.time_zone, now(transaction).await?);
        }
        Ok(())
    }

    /// Whether the member may get only what an earlier wave has got.
    pub fn needs_tested_releases(&self, member: &Member) -> bool {
        let mut earlier_waves = 0..member.wave.unwrap_or_default() as usize;
        self.schedule(&Tally::default()).needs_tested_releases()
            && earlier_waves.any(|wave| self.spec.is_canary(wave))
    }

    /// Returns the releases that a cluster's job would install, given those that were pinned for it.
    pub fn installs<'a>(&self, pinned: &'a [String], rehearsal: &'a Rehearsal) -> &'a [String] {
        if self.spec.change.is_latest_patch() && rehearsal.has_steps {
            pinned
        } else {
            &rehearsal.node_images
        }
    }
}
