//! A rollback reverses a rollout. Every cluster that the rollout changed becomes pending again, and
//! gets back the configurations that it had before.

use std::collections::HashMap;
use std::time::Duration;

use serde_json::json;
use sqlx::PgConnection;
use sqlx::types::Json;

use super::member::{Member, MemberStatus};
use super::record::{ROLL_BACK, Record, enqueue};
use super::rivals::Rival;
use super::start::take_unconfirmed;
use super::{Error, Outcome, RolloutPhase, RolloutPlan, Rollouts, accepted};
use crate::access::Caller;
use crate::clusters::{Clusters, FleetChange, Mandate, Terms};
use crate::input::Name;
use crate::jobs::{Queue, WIND_DOWN};

impl Rollouts {
    pub async fn roll_back(
        &self,
        caller: &Caller,
        name: &Name,
        confirm_prune: bool,
        terms: &Terms,
    ) -> Result<Outcome, Error> {
        let request = json!({"rollback": {"name": name, "confirmPrune": confirm_prune}});
        self.accept_once(caller, request, terms, async |transaction| {
            self.turn_round(transaction, caller, name, confirm_prune, terms).await
        })
        .await
    }

    async fn turn_round(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        name: &Name,
        confirm_prune: bool,
        terms: &Terms,
    ) -> Result<Outcome, Error> {
        let mut record =
            Record::lock_visible(transaction, caller, name, &terms.preconditions).await?;
        if !record.spec.change.is_reversible() {
            return Err(Error::Irreversible);
        } else if record.rolls_back && !record.phase.has_ended() {
            return accepted(transaction, caller, record.job).await;
        }
        record.mandate = Mandate {
            caller: Caller { teams: record.spec.teams.clone(), ..caller.clone() },
            confirm_prune,
        };
        record.rolls_back = true;
        let mut touched = Member::all(&mut *transaction, record.id).await?;
        touched.retain(|member| {
            member.snapshot.is_some() && member.status != MemberStatus::RolledBack
        });
        let mut restorations = Vec::new();
        for member in &touched {
            restorations
                .push((member.cluster_id, self.restoration(transaction, &record, member).await?));
        }
        let restorations: HashMap<_, _> =
            restorations.iter().map(|(id, change)| (*id, change)).collect();
        let mut refusals =
            Clusters::foresee(&mut *transaction, &record.mandate, &restorations).await?;
        let unconfirmed = take_unconfirmed(&mut refusals, terms)?;
        let taking: Vec<_> =
            restorations.into_keys().filter(|id| !refusals.contains_key(id)).collect();
        Rival::all(&mut *transaction, caller, record.id, &record.spec, &taking).await?;

        Member::skip_all_pending(
            transaction,
            record.id,
            "the rollout was rolled back before its turn",
        )
        .await?;
        Member::queue_for_rollback(transaction, record.id, &touched).await?;
        for member in &touched {
            if let Some(refusal) = refusals.get(&member.cluster_id) {
                member.skip(transaction, record.id, &refusal.to_string()).await?;
            }
        }
        if terms.dry_run {
            return Ok(Outcome::Planned(
                RolloutPlan::of(transaction, &record, unconfirmed).await?.into(),
            ));
        }

        let in_flight: Vec<_> = touched
            .iter()
            .filter(|member| member.status == MemberStatus::Running)
            .filter_map(|member| member.job)
            .collect();
        Queue::request_cancel(transaction, &in_flight, WIND_DOWN).await?;
        Queue::request_cancel(transaction, &[record.job], Duration::from_secs(60)).await?;
        record.job = enqueue(transaction, caller, record.id, &record.spec, ROLL_BACK).await?;
        record.set_phase(transaction, RolloutPhase::Running, None).await?;
        record.audit(transaction, caller, ROLL_BACK, json!({})).await?;
        accepted(transaction, caller, record.job).await
    }

    pub(super) async fn restoration(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        member: &Member,
    ) -> sqlx::Result<FleetChange> {
        let query = sqlx::query_as(
            "SELECT earlier, later FROM rollout_members WHERE rollout = $1 AND name = $2",
        );
        let (earlier, Json(later)) =
            query.bind(rollout.id).bind(&member.name).fetch_one(&mut *transaction).await?;
        Ok(FleetChange::Restore {
            earlier: self.unseal(transaction, rollout.id, earlier).await?,
            later,
        })
    }
}
