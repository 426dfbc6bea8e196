//! A rollout makes one change to many clusters, wave by wave, so that a bad change can be stopped
//! early. A rollout is a job with a queue of its own, and each cluster's change is an ordinary job
//! in that cluster's queue.

mod adjust;
mod change;
mod checks;
mod event_data;
mod feed;
pub mod forecast;
mod hand_back;
mod incomplete;
mod list;
mod member;
mod membership;
mod notes;
mod numbers;
pub mod plan;
mod preview;
mod record;
pub mod releases;
mod repeat;
mod rivals;
mod rollback;
mod run;
pub mod schedule;
mod spec;
mod start;
mod state;
mod steer;
pub mod tally;
mod templates;
pub mod timing;
mod transitions;
mod turns;
mod upkeep;
mod view;
mod waves_only;
mod wording;

use std::sync::Arc;

use serde_json::{Value, json};
use sqlx::{PgConnection, PgExecutor, PgTransaction};
use uuid::Uuid;

pub use self::adjust::{RolloutLimits, SkipRequest};
pub use self::event_data::RolloutData;
pub use self::list::{RolloutFilter, RolloutPosition, RolloutSortField};
pub use self::member::{Member, MemberStatus};
pub use self::preview::RolloutPlan;
pub use self::rollback::RollbackOptions;
pub use self::spec::{RolloutSpec, Wave};
pub use self::start::StartOptions;
pub use self::steer::Steering;
pub use self::view::{Rollout, RolloutPhase};
use crate::access::{Caller, OidcSettings};
use crate::clusters::{self, Clusters, Confirmations, Terms};
use crate::input::{Name, Timestamp};
use crate::jobs::Job;
use crate::jobs::idempotency::{Earlier, Key};

/// The query parameter that lets a rollout start with an empty canary wave.
const CONFIRM_EMPTY_CANARY: &str = "confirmEmptyCanary";

#[derive(Clone)]
pub struct Rollouts {
    pub clusters: Clusters,
    /// The current grants, against which a rollout's caller is checked before each move.
    oidc: Option<Arc<OidcSettings>>,
}

pub enum Outcome {
    Accepted(Box<Job>),
    Planned(Box<RolloutPlan>),
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("There is no rollout called '{0}'.")]
    NotFound(Name),
    #[error(
        "A rollout called '{0}' exists already. Choose another name, or delete that rollout once \
         it has ended."
    )]
    NameTaken(Name),
    #[error(
        "The rollout '{0}' has already been started from this document. To make the change again, \
         choose another name."
    )]
    AlreadyStarted(Name),
    #[error(
        "The rollout '{0}' exists already, and sets a locked configuration. Only an admin can send \
         its secrets again. Write (set) in their place, or choose another name."
    )]
    LockedSecret(Name),
    #[error(
        "The canary wave '{0}' has no cluster to change, so later waves would get the change \
         untested. Correct the wave's selector, or confirm that the rollout may start anyway \
         ({CONFIRM_EMPTY_CANARY}=true)."
    )]
    EmptyCanary(Name),
    #[error(
        "On the cluster '{cluster}', {rival} sets the same field or configuration. Wait for that \
         rollout to end, or cancel it."
    )]
    Conflict { rival: String, cluster: String },
    #[error("The rollout's phase is {0}. {1}")]
    WrongPhase(RolloutPhase, &'static str),
    #[error(
        "The rollout was rolled back. To run it again, start it under a new name. If the rollback \
         left clusters out, roll it back again."
    )]
    RolledBack,
    #[error(
        "The cluster '{0}' cannot be skipped, because its status in the rollout is {1}. Name only \
         clusters that are pending or have failed."
    )]
    NotSkippable(String, MemberStatus),
    #[error(
        "An upgrade of Kubernetes or of node images cannot be rolled back. To stop it before it \
         reaches more clusters, cancel the rollout."
    )]
    Irreversible,
    #[error(
        "The rollout is archived, so it no longer has its clusters or their earlier values. Start \
         a new rollout instead."
    )]
    Archived,
    #[error(transparent)]
    Cluster(clusters::Error),
}

impl<Cause> From<Cause> for Error
where
    clusters::Error: From<Cause>,
{
    fn from(cause: Cause) -> Self {
        Self::Cluster(cause.into())
    }
}

impl Rollouts {
    pub fn new(clusters: Clusters, oidc: Option<OidcSettings>) -> Self {
        Self { clusters, oidc: oidc.map(Arc::new) }
    }

    /// Commits the transaction that has queued `job`, with the request's idempotency record.
    async fn accept(
        &self,
        mut transaction: PgTransaction<'_>,
        caller: &Caller,
        key: Option<&Key>,
        job: Uuid,
    ) -> Result<Outcome, Error> {
        if let Some(key) = key {
            key.record(&mut transaction, job).await?;
        }
        let outcome = accepted(&mut transaction, caller, job).await?;
        transaction.commit().await?;
        self.clusters.queue.nudge();
        Ok(outcome)
    }
}

/// Returns the request's idempotency key, if it has one and is no dry run.
fn idempotency_key(caller: &Caller, request: Value, terms: &Terms) -> Option<Key> {
    let key = terms.idempotency_key.clone().filter(|_| !terms.dry_run)?;
    Some(Key::new(caller.scope(), key, request))
}

/// Locks the idempotency key, and returns the earlier answer if the request is a repeat.
async fn earlier_answer(
    transaction: &mut PgConnection,
    caller: &Caller,
    key: Option<&Key>,
) -> Result<Option<Outcome>, Error> {
    let Some(key) = key else { return Ok(None) };
    match key.lock(transaction).await? {
        Earlier::Nothing => Ok(None),
        Earlier::SameRequest(job) => accepted(transaction, caller, job).await.map(Some),
        Earlier::OtherRequest => Err(clusters::Error::IdempotencyKeyReused.into()),
    }
}

/// Returns the confirmations as the fields of a request that an idempotency key is bound to. Those
/// that 0.1.0 lacked are left out while they are false, so that the keys that it stored still match.
fn confirmation_fields(confirmations: Confirmations) -> Value {
    let mut fields = json!(confirmations);
    fields["confirmPrune"] = json!(confirmations.confirm_prune);
    fields
}

/// Reads the database's clock, which all replicas share.
async fn now(db: impl PgExecutor<'_>) -> sqlx::Result<Timestamp> {
    sqlx::query_scalar("SELECT now()").fetch_one(db).await
}

async fn accepted(
    transaction: &mut PgConnection,
    caller: &Caller,
    job: Uuid,
) -> Result<Outcome, Error> {
    Ok(Outcome::Accepted(clusters::visible_job(transaction, caller, job).await?.into()))
}
