//! What a look at a cluster showed, and storing that.

use serde_json::Value;
use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::Phase;
use super::record::Record;
use crate::aks::{Breakage, Condition};
use crate::jobs::JobError;
use crate::{gitops, kubernetes, self_managed};

pub(super) enum Sight {
    /// As Azure showed it.
    Aks(Value),
    /// Any other kind, as an [`aks::Seen`](crate::aks::Seen).
    Reached(Value),
    SelfManaged(self_managed::Look),
    Unreachable(kubernetes::Error),
    Missing,
}

/// What an observation says about why a cluster has failed.
enum Reason {
    None,
    Seen(JobError),
    /// It has failed, and the observation gives no cause. The stored one stays, or else this is stored.
    AsBefore(Option<JobError>),
}

impl Reason {
    fn of_aks(cluster: &Value) -> Self {
        match Breakage::of(cluster) {
            _ if Condition::of(cluster) == Some(Condition::Stopped) => Self::None,
            None => Self::None,
            Some(Breakage { failure, has_cause: true }) => Self::Seen(failure.into()),
            Some(Breakage { failure, has_cause: false }) => Self::AsBefore(Some(failure.into())),
        }
    }
}

impl Sight {
    pub fn of_aks(cluster: Option<Value>) -> Self {
        cluster.map_or(Self::Missing, Self::Aks)
    }

    /// What was last seen is kept when nothing can be seen now.
    pub async fn store(&self, transaction: &mut PgConnection, cluster: Uuid) -> sqlx::Result<()> {
        let parts;
        let (observed, phase, reason) = match self {
            Self::SelfManaged(look) => {
                parts = serde_json::json!(look.shown);
                let (phase, reason) = match &look.condition {
                    self_managed::Condition::Answering(_) => (Phase::Ready, Reason::None),
                    self_managed::Condition::Unreachable(error) => {
                        (Phase::Failed, Reason::Seen(error.into()))
                    }
                    self_managed::Condition::Unbuilt(_) => (Phase::Failed, Reason::AsBefore(None)),
                    self_managed::Condition::Lost => (Phase::Missing, Reason::None),
                };
                // A record with nothing in Azure stays free to change.
                let is_worth_keeping = !look.shown.is_empty() || phase == Phase::Missing;
                (is_worth_keeping.then_some(&parts), Some(phase), reason)
            }
            Self::Aks(shown) => {
                (Some(shown), Condition::of(shown).map(Phase::from), Reason::of_aks(shown))
            }
            Self::Reached(seen) => (Some(seen), Some(Phase::Ready), Reason::None),
            Self::Unreachable(error) => (None, Some(Phase::Failed), Reason::Seen(error.into())),
            Self::Missing => (None, Some(Phase::Missing), Reason::None),
        };
        let (keeps_problem, problem) = match reason {
            Reason::None => (false, None),
            Reason::Seen(problem) => (false, Some(problem)),
            Reason::AsBefore(fallback) => (true, fallback),
        };
        let interrupted: Option<bool> = sqlx::query_scalar(
            "UPDATE clusters SET observed = coalesce($2, observed), observed_at = now(),
                 idle_phase = coalesce($3, idle_phase), owned = owned OR $5,
                 problem = coalesce(CASE WHEN $6 THEN problem END, $4)
             WHERE id = $1 RETURNING coalesce(aks->'interrupted' <> '{}', false)",
        )
        .bind(cluster)
        .bind(observed)
        .bind(phase)
        .bind(problem.map(Json))
        .bind(matches!(self, Self::Reached(_)))
        .bind(keeps_problem)
        .fetch_optional(&mut *transaction)
        .await?;
        match self {
            Self::Aks(shown) if interrupted == Some(true) => {
                Record::remember_aks(transaction, cluster, |memory| memory.saw(shown)).await
            }
            _ => Ok(()),
        }
    }
}

/// All that one look took in.
#[derive(Default)]
pub(super) struct Sights {
    pub cluster: Option<Sight>,
    pub configurations: gitops::Memory,
}

impl Sights {
    pub async fn store(&self, transaction: &mut PgConnection, cluster: Uuid) -> sqlx::Result<()> {
        if let Some(sight) = &self.cluster {
            sight.store(transaction, cluster).await?;
        }
        for (name, deployed) in &self.configurations {
            Record::remember_gitops(&mut *transaction, cluster, name, Some(deployed)).await?;
        }
        Ok(())
    }
}
