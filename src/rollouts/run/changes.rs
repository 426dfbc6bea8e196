//! Starting clusters' jobs, and recording how they end.

use std::time::Duration;

use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use super::{CLUSTERS_A_MOVE, names, wait};
use crate::clusters::{self, Amended, Amendment, Clusters};
use crate::gitops::amend::without_secrets;
use crate::jobs::{Assignment, Ending, Move};
use crate::rollouts::member::{Member, Standing};
use crate::rollouts::record::Record;
use crate::rollouts::{Rollouts, rivals};

enum Attempt {
    Started,
    Skipped,
    StillBeingMade,
}

impl Rollouts {
    pub(super) async fn change_some<'a>(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        pending: &[&'a Member],
        mut running: Vec<&'a Member>,
        room: usize,
    ) -> sqlx::Result<Move> {
        let forwards: Amendment =
            self.unseal(&mut *transaction, rollout.id, rollout.sealed_change).await?;
        // Found at once, since there may be thousands, and each attempt takes locks.
        let ids = Vec::from_iter(pending.iter().map(|member| member.cluster_id));
        let being_made = Clusters::being_made(&mut *transaction, &ids).await?;
        let (mut unmade, made): (Vec<&Member>, Vec<_>) =
            pending.iter().partition(|member| being_made.contains(&member.cluster_id));
        let (mut started, mut skipped) = (0, 0);
        for member in made {
            if started == room || started + skipped == CLUSTERS_A_MOVE {
                break;
            }
            match self.change_one(transaction, rollout, member, &forwards).await? {
                Attempt::Started => {
                    started += 1;
                    running.push(member);
                }
                Attempt::Skipped => skipped += 1,
                Attempt::StillBeingMade => unmade.push(member),
            }
        }
        running.sort_by_key(|member| &member.name);
        let reason = match (running.is_empty(), unmade.is_empty()) {
            (false, _) => format!("Clusters to take the change: {}", names(&running)),
            (true, false) => format!("Clusters to be made: {}", names(&unmade)),
            (true, true) => "The next wave".into(),
        };
        Ok(if skipped > 0 || started == CLUSTERS_A_MOVE {
            Move::Wait { delay: Duration::ZERO, reason }
        } else {
            wait(reason)
        })
    }

    async fn change_one(
        &self,
        transaction: &mut PgConnection,
        rollout: &Record,
        member: &Member,
        forwards: &Amendment,
    ) -> sqlx::Result<Attempt> {
        let amendment = if rollout.rolls_back {
            &self.restoration(transaction, rollout, member).await?
        } else if rivals::yields(transaction, rollout, member).await? {
            return Ok(Attempt::Skipped);
        } else {
            forwards
        };
        let cluster = (member.cluster_id, member.name.as_str());
        let Amended { job, earlier, later, ailing } = match self
            .clusters
            .amend(transaction, &rollout.mandate, cluster, amendment, rollout.part())
            .await
        {
            Ok(Some(amended)) => amended,
            Ok(None) => return Ok(Attempt::StillBeingMade),
            Err(clusters::Error::Database(error)) => return Err(error),
            Err(refusal) => {
                member
                    .settle(transaction, rollout.id, Standing::Skipped, &refusal.to_string())
                    .await?;
                return Ok(Attempt::Skipped);
            }
        };
        // A second try must not take the first one's change for the way things were, but must keep a mend by hand.
        let as_found = Value::from_iter(
            earlier.iter().map(|(name, config)| (name.as_str(), without_secrets(config))),
        );
        let query = sqlx::query_scalar(
            "SELECT earlier FROM rollout_members WHERE rollout = $1 AND name = $2 AND later = $3",
        );
        let kept: Option<Option<Uuid>> = query
            .bind(rollout.id)
            .bind(&member.name)
            .bind(as_found)
            .fetch_optional(&mut *transaction)
            .await?;
        let (earlier, ailing) = match kept.flatten() {
            None if !earlier.is_empty() => (
                Some(
                    self.clusters
                        .vault
                        .seal(&mut *transaction, rollout.id, &json!(earlier).to_string())
                        .await?,
                ),
                &ailing,
            ),
            kept => (kept, if member.job.is_some() { &member.ailing } else { &ailing }),
        };
        sqlx::query(
            "UPDATE rollout_members SET status = 'running', reason = NULL, job = $3, earlier = $4, later = $5,
                 ailing = $6, look = NULL, soaked = false
             WHERE rollout = $1 AND name = $2",
        )
        .bind(rollout.id).bind(&member.name).bind(job).bind(earlier).bind(json!(later)).bind(ailing)
        .execute(transaction).await?;
        Ok(Attempt::Started)
    }
}

/// In the transaction that ends a cluster's job. A retry of a failed one stands in for it.
pub(super) async fn record_outcome(
    transaction: &mut PgConnection,
    job: &Assignment,
    ending: &Ending,
) -> sqlx::Result<()> {
    if job.parent.is_none() && job.retry_of.is_none() {
        return Ok(());
    }
    let is_leaving = !matches!(ending, Ending::Succeeded)
        && Clusters::is_leaving(transaction, job.queue).await?;
    let reason = match ending {
        _ if is_leaving => Some("the cluster was deleted".into()),
        Ending::Succeeded => None,
        Ending::Failed(error) => Some(format!("{}: {}", error.code, error.message)),
        Ending::Canceled => Some("its job was canceled".into()),
    };
    sqlx::query(
        "UPDATE rollout_members AS member SET job = $1, reason = $3, finished_at = now(),
             status = CASE WHEN $4 THEN 'skipped' WHEN $3 IS NOT NULL THEN 'failed'
                           WHEN rolls_back THEN 'rolledBack' ELSE 'succeeded' END
         FROM rollouts
         WHERE id = rollout AND (member.job = $1 OR member.job = $2 AND status = 'failed')",
    )
    .bind(job.id)
    .bind(job.retry_of)
    .bind(reason)
    .bind(is_leaving)
    .execute(transaction)
    .await
    .map(drop)
}
