//! Queues the jobs of a rollout's clusters. This happens in the rollout's own transaction, so that a
//! crash cannot leave a job that the rollout has not recorded.

use serde_json::json;
use sqlx::{Connection, PgConnection, PgExecutor};
use uuid::Uuid;

use super::change::{ChangeTarget, FleetChange};
use crate::clusters::accept::admission::{Admission, Admitted};
use crate::clusters::accept::request::Terms;
use crate::clusters::accept::submit::{enqueue, enqueue_refresh};
use crate::clusters::error::Error;
use crate::clusters::mandate::Mandate;
use crate::clusters::phase::Phase;
use crate::clusters::record::Record;
use crate::clusters::service::Clusters;
use crate::clusters::snapshot::Snapshot;
use crate::clusters::task::Task;
use crate::events::{AuditEntry, audit};
use crate::gitops::config_path;
use crate::input::Name;

pub struct StartedChange {
    pub job: Uuid,
    /// The values that the change sets, as they were before it, with their secrets. It is empty for
    /// an upgrade, which cannot be rolled back.
    pub earlier: Snapshot,
    pub later: Snapshot,
    /// The other configurations that were non-compliant already.
    pub already_non_compliant: Vec<String>,
}

impl Clusters {
    /// Queues the job that changes one cluster, as a child of `parent`. It returns `None` if the
    /// cluster is still being created, or is asleep. A refusal leaves the transaction as it was.
    pub async fn start_change(
        &self,
        transaction: &mut PgConnection,
        mandate: &Mandate,
        target: ChangeTarget<'_>,
        change: &FleetChange,
        (rollout, parent): (&Name, Uuid),
    ) -> Result<Option<StartedChange>, Error> {
        let caller = &mandate.caller;
        let mut attempt = transaction.begin().await?;
        let terms = &Terms::default();
        let mut admission = Admission::new(&mut attempt, self, caller, terms);
        let record = admission.lock_target(target).await?;
        let before = json!(record.spec);
        let own_paths = record.own_paths.clone();
        let revealed = admission.spec_with_secrets(&record).await?;
        let mut non_compliant: Vec<_> =
            record.non_compliant().map(|(name, _)| name.clone()).collect();

        let Some(admitted) = admission.admit_fleet_change(record, target, change, mandate).await?
        else {
            return Ok(None);
        };
        let admitted = admitted.admitted.if_confirmed()?;
        let job = enqueue(&mut attempt, caller, &admitted, Some(parent)).await?;
        let Admitted { record, order, spec_changes, .. } = &admitted;
        let entry = AuditEntry {
            action: order.task.kind(),
            team: Some(&record.spec.team),
            cluster: Some((record.id, target.cluster_name)),
            job: Some(job),
            detail: json!({"rollout": rollout, "changed": order.changed, "changes": spec_changes}),
        };
        audit(&mut *attempt, &caller.actor, entry).await?;
        attempt.commit().await?;

        let after = json!(record.spec);
        let mut paths: Vec<_> = change.configurations().iter().map(config_path).collect();
        paths.extend(target.earlier_attempt.0.keys().cloned());
        if let FleetChange::Patch(_) = change {
            paths.extend(Snapshot::paths_changed(&before, &after));
        }
        non_compliant.retain(|name| !paths.contains(&config_path(name)));
        let mut earlier = Snapshot::of(&revealed, &paths);
        earlier.forget_default_parameters(&own_paths);
        Ok(Some(StartedChange {
            job,
            earlier,
            later: Snapshot::of(&after, &paths),
            already_non_compliant: non_compliant.iter().map(ToString::to_string).collect(),
        }))
    }

    /// Queues a refresh as a child of `parent`. Returns `None` if the cluster is gone.
    pub async fn start_refresh(
        transaction: &mut PgConnection,
        mandate: &Mandate,
        id: Uuid,
        parent: Uuid,
    ) -> sqlx::Result<Option<Uuid>> {
        let record = Record::lock_by_id(transaction, id).await?;
        let Some(record) = record.filter(|record| mandate.caller.teams.includes(&record.spec.team))
        else {
            return Ok(None);
        };
        enqueue_refresh(transaction, &mandate.caller, record, Some(parent)).await.map(Some)
    }

    /// Whether the cluster has been deleted, or has an unfinished delete job.
    pub async fn is_being_deleted(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT NOT EXISTS (SELECT FROM clusters WHERE id = $1)
                 OR EXISTS (SELECT FROM jobs WHERE queue = $1 AND kind = ANY($2) AND finished_at IS NULL)",
        );
        query.bind(id).bind(Task::kinds_with_phase(Phase::Deleting)).fetch_one(db).await
    }
}
