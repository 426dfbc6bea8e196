//! A rollout's row.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::event_data::RolloutData;
use super::schedule::Schedule;
use super::tally::Tally;
use super::{Error, RolloutPhase, RolloutSpec, Rollouts, now};
use crate::access::{Caller, Denied, Role};
use crate::clusters::{self, Mandate};
use crate::db;
use crate::events::{AuditEntry, Event, audit, emit};
use crate::input::{Name, Preconditions, Timestamp};
use crate::jobs::{NewJob, Queue};

pub(super) const RUN: &str = "rollout.run";
pub(super) const ROLL_BACK: &str = "rollout.rollback";

#[derive(FromRow)]
pub(super) struct Record {
    pub id: Uuid,
    #[sqlx(json)]
    pub spec: RolloutSpec,
    /// The id of the sealed change, which has the secrets that `spec` hides.
    pub sealed_change: Uuid,
    #[sqlx(json)]
    pub mandate: Mandate,
    /// Whether only admins may steer the rollout, because an operator could not have made its
    /// change.
    pub for_admins: bool,
    pub phase: RolloutPhase,
    pub reason: Option<String>,
    pub rolls_back: bool,
    /// See [`Schedule::is_cautious`].
    pub is_cautious: bool,
    /// The index of the last wave after which the rollout has paused, or -1 if there is none.
    pub paused_after: i32,
    /// The latest of the rollout's own jobs.
    pub job: Uuid,
    pub created_at: Timestamp,
    /// How often its limits have been changed.
    pub revision: i32,
    /// The number of the latest run. Only a rollout with `repeat` has more than one.
    pub run: i32,
    /// When the next run is due. It is set only between two runs.
    pub next_run_at: Option<Timestamp>,
    /// Whether the run is to begin again, with new members and releases, once it may go on.
    pub must_restart: bool,
    pub ended_at: Option<Timestamp>,
    /// Whether its members have been deleted for their age. Only their numbers are left.
    pub is_archived: bool,
    /// Whether it was running when a takeover ended it. A rollback of the newer rollout restores that.
    pub was_running_at_takeover: bool,
}

macro_rules! columns {
    () => {
        "id, spec, sealed_change, mandate, for_admins, phase, reason, rolls_back, is_cautious, paused_after, job, created_at,
         revision, run, next_run_at, must_restart, ended_at, is_archived, was_running_at_takeover"
    };
}
pub(super) use columns;

impl Record {
    pub async fn by_id(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<Option<Self>> {
        sqlx::query_as(concat!("SELECT ", columns!(), " FROM rollouts WHERE id = $1"))
            .bind(id)
            .fetch_optional(db)
            .await
    }

    /// Reads a rollout by name. It is reported as not found if the caller lacks one of its teams.
    pub async fn visible(
        db: impl PgExecutor<'_>,
        caller: &Caller,
        name: &Name,
    ) -> Result<Self, Error> {
        let query = sqlx::query_as(concat!(
            "SELECT ",
            columns!(),
            " FROM rollouts WHERE name = $1 AND coalesce(teams <@ $2, true)"
        ));
        query
            .bind(name)
            .bind(caller.teams.filter())
            .fetch_optional(db)
            .await?
            .ok_or_else(|| Error::NotFound(name.clone()))
    }

    pub async fn lock_visible(
        transaction: &mut PgConnection,
        caller: &Caller,
        name: &Name,
        preconditions: &Preconditions,
    ) -> Result<Self, Error> {
        let id = Self::visible(&mut *transaction, caller, name).await?.id;
        let record =
            Self::lock(transaction, id).await?.ok_or_else(|| Error::NotFound(name.clone()))?;
        record.check_role(caller)?;
        if preconditions.allow(Some(&record.etag())) {
            Ok(record)
        } else {
            Err(clusters::Error::PreconditionFailed.into())
        }
    }

    pub async fn lock(transaction: &mut PgConnection, id: Uuid) -> sqlx::Result<Option<Self>> {
        let Some(record) = Self::by_id(&mut *transaction, id).await? else { return Ok(None) };
        lock_what_it_sets(transaction, &record.spec).await?;
        Self::by_id(transaction, id).await
    }

    /// Checks that the caller has the role needed to steer the rollout.
    pub fn check_role(&self, caller: &Caller) -> Result<(), Denied> {
        caller.require_role(if self.for_admins { Role::Admin } else { Role::Operator })
    }

    /// Refuses a request that needs the members of an archived rollout.
    pub fn require_members(&self) -> Result<(), Error> {
        if self.is_archived { Err(Error::Archived) } else { Ok(()) }
    }

    pub fn etag(&self) -> String {
        let id = self.id.simple();
        if self.revision == 0 { id.to_string() } else { format!("{id}-{}", self.revision) }
    }

    pub fn schedule<'a>(&'a self, tally: &'a Tally) -> Schedule<'a> {
        self.schedule_for(&self.spec, tally)
    }

    /// Returns the schedule over a copy of the spec, so that the row can change while it is in use.
    pub fn schedule_for<'a>(&self, spec: &'a RolloutSpec, tally: &'a Tally) -> Schedule<'a> {
        Schedule {
            spec,
            tally,
            rolls_back: self.rolls_back,
            is_cautious: self.is_cautious,
            confirm_empty_canary: self.mandate.confirm_empty_canary,
        }
    }

    pub async fn pause(
        &mut self,
        transaction: &mut PgConnection,
        reason: String,
    ) -> sqlx::Result<()> {
        self.announce(transaction, Event::RolloutPaused, &reason).await?;
        self.set_phase(transaction, RolloutPhase::Paused, Some(reason)).await
    }

    /// Queues an event about the rollout for the webhooks.
    pub async fn announce(
        &self,
        transaction: &mut PgConnection,
        event: Event,
        reason: &str,
    ) -> sqlx::Result<()> {
        let data = RolloutData {
            rollout: self.spec.name.clone(),
            teams: self.spec.teams.clone(),
            job: self.job,
            reason: reason.into(),
        };
        emit(transaction, event, data).await
    }

    pub async fn set_phase(
        &mut self,
        transaction: &mut PgConnection,
        phase: RolloutPhase,
        reason: Option<String>,
    ) -> sqlx::Result<()> {
        self.phase = phase;
        self.reason = reason;
        self.ended_at = if phase.has_ended() { Some(now(&mut *transaction).await?) } else { None };
        self.hold_templates(transaction).await?;
        self.save(transaction).await
    }

    pub async fn save(&self, transaction: &mut PgConnection) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE rollouts SET (phase, reason, paused_after, job, rolls_back, mandate, for_admins, next_run_at, must_restart, ended_at,
                                  was_running_at_takeover)
                 = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) WHERE id = $1",
        );
        statement
            .bind(self.id)
            .bind(self.phase)
            .bind(&self.reason)
            .bind(self.paused_after)
            .bind(self.job)
            .bind(self.rolls_back)
            .bind(json!(self.mandate))
            .bind(self.for_admins)
            .bind(self.next_run_at)
            .bind(self.must_restart)
            .bind(self.ended_at)
            .bind(self.was_running_at_takeover)
            .execute(transaction)
            .await
            .map(drop)
    }

    /// Writes an audit entry. If the rollout spans teams, the entry has no team, so that only
    /// admins can read it.
    pub async fn audit(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        action: &str,
        mut detail: Value,
    ) -> sqlx::Result<()> {
        let team = self.spec.teams.only();
        detail["rollout"] = json!(self.spec.name);
        audit(
            transaction,
            &caller.actor,
            AuditEntry { action, team: team.as_ref(), cluster: None, job: Some(self.job), detail },
        )
        .await
    }
}

/// Takes a lock for each thing that the rollout sets. Rollouts that set the same thing share its
/// lock, so each knows what the others have done to a cluster.
pub(super) async fn lock_what_it_sets(
    transaction: &mut PgConnection,
    spec: &RolloutSpec,
) -> sqlx::Result<()> {
    // A patch may set hundreds of fields, and Postgres has room for only so many locks.
    let has_own_lock = |thing: &str| {
        thing.starts_with("gitops.") || ["kubernetesVersion", "nodeImage"].contains(&thing)
    };
    let things = spec.change.sets().into_iter();
    let things: BTreeSet<_> = things
        .map(|thing| if has_own_lock(&thing) { thing } else { "other fields".into() })
        .collect();
    for thing in things {
        db::lock_name(transaction, &format!("rollouts of {thing}")).await?;
    }
    Ok(())
}

pub(super) async fn enqueue(
    transaction: &mut PgConnection,
    caller: &Caller,
    id: Uuid,
    spec: &RolloutSpec,
    kind: &str,
) -> sqlx::Result<Uuid> {
    let (team, other_teams) = spec.teams.names().split_first().expect("a rollout has a team");
    Queue::enqueue(
        transaction,
        NewJob {
            queue: id,
            kind,
            subject: &spec.name,
            team,
            input: json!({}),
            spec_changes: &[],
            retry_of: None,
            actor: &caller.actor,
            other_teams,
            parent: None,
            rollout: Some(&spec.name),
        },
    )
    .await
}

impl Rollouts {
    /// The kinds of the jobs that run rollouts. Each such job is the parent of its clusters' jobs.
    pub const JOB_KINDS: [&str; 2] = [RUN, ROLL_BACK];

    /// Opens and decodes JSON that was sealed for the rollout.
    pub(super) async fn unseal<T: DeserializeOwned>(
        &self,
        db: impl PgExecutor<'_>,
        rollout: Uuid,
        id: Uuid,
    ) -> sqlx::Result<T> {
        let text = self
            .clusters
            .vault
            .open(db, rollout, &[id])
            .await?
            .remove(&id)
            .ok_or(sqlx::Error::RowNotFound)?;
        serde_json::from_str(&text).map_err(|error| sqlx::Error::Decode(error.into()))
    }
}
