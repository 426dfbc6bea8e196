//! What a look at a cluster showed, and storing that.

use serde_json::Value;
use sqlx::PgConnection;
use sqlx::types::Json;
use uuid::Uuid;

use super::Phase;
use super::record::Record;
use crate::aks::Condition;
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

impl Sight {
    pub fn of_aks(cluster: Option<Value>) -> Self {
        cluster.map_or(Self::Missing, Self::Aks)
    }

    /// What was last seen is kept when nothing can be seen now.
    pub async fn store(&self, transaction: &mut PgConnection, cluster: Uuid) -> sqlx::Result<()> {
        let parts;
        let (observed, phase, problem) = match self {
            Self::SelfManaged(look) => {
                parts = serde_json::json!(look.shown);
                let (phase, problem) = match &look.condition {
                    self_managed::Condition::Answering(_) => (Phase::Ready, None),
                    self_managed::Condition::Unreachable(error) => {
                        (Phase::Failed, Some(Json(JobError::from(error))))
                    }
                    self_managed::Condition::Unbuilt(_) => (Phase::Failed, None),
                    self_managed::Condition::Lost => (Phase::Missing, None),
                };
                // A record with nothing in Azure stays free to change.
                (
                    (!look.shown.is_empty() || phase == Phase::Missing).then_some(&parts),
                    Some(phase),
                    problem,
                )
            }
            Self::Aks(shown) => (Some(shown), Condition::of(shown).map(Phase::from), None),
            Self::Reached(seen) => (Some(seen), Some(Phase::Ready), None),
            Self::Unreachable(error) => {
                (None, Some(Phase::Failed), Some(Json(JobError::from(error))))
            }
            Self::Missing => (None, Some(Phase::Missing), None),
        };
        let interrupted: Option<bool> = sqlx::query_scalar(
            "UPDATE clusters SET observed = coalesce($2, observed), observed_at = now(),
                 idle_phase = coalesce($3, idle_phase), problem = $4, owned = owned OR $5
             WHERE id = $1 RETURNING coalesce(aks->'interrupted' <> '{}', false)",
        )
        .bind(cluster)
        .bind(observed)
        .bind(phase)
        .bind(problem)
        .bind(matches!(self, Self::Reached(_)))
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
