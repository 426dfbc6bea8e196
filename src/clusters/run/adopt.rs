//! Adoption reads an existing cluster into a spec. It writes only to Postgres, never to Azure.

use serde_json::{Value, json};

use super::intent::Intent;
use crate::aks::{self, AksSpec, Owner};
use crate::azure::{Error, ResourceId, Session};
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::observation::Observation;
use crate::clusters::order::Order;
use crate::clusters::record::Record;
use crate::clusters::service::Clusters;
use crate::clusters::spec::ClusterSpec;
use crate::clusters::task::Task;
use crate::input::Name;
use crate::jobs::{Check, FieldChange, Interrupted, JobError, Lease, Move, Plan, StepPreview};

async fn read(
    azure: Session<'_>,
    name: &Name,
    id: &ResourceId,
) -> Result<Result<(AksSpec, Value), JobError>, Error> {
    let Some(cluster) = aks::read_cluster(azure, id).await? else {
        let hint = "Correct adopt.resourceId with a PATCH, or delete this record.";
        return Ok(Err(JobError::new("ResourceNotFound", format!("Azure has no {id}."), hint)));
    };
    let cannot = |why: String| {
        JobError::new(
            "ClusterNotAdoptable",
            why,
            "Delete this record, which leaves the cluster alone.",
        )
    };
    if Owner::uid_of(&cluster).is_none() {
        return Ok(Err(cannot(
            "Azure gave no resourceUID, by which Fleetyard would know the cluster again.".into(),
        )));
    }
    let spec = aks::import(name, id, &cluster);
    Ok(spec
        .map(|spec| (spec, cluster))
        .map_err(|faults| cannot(format!("Fleetyard cannot describe the cluster: {faults}"))))
}

pub(super) async fn plan(
    azure: Session<'_>,
    name: &Name,
    id: &ResourceId,
) -> Result<Plan<Intent>, Error> {
    let (spec, _) = match read(azure, name, id).await? {
        Ok(found) => found,
        Err(error) => return Ok(Plan::refused("adoptable", error)),
    };

    let mut plan =
        Plan { checks: vec![Check::passed("adoptable", "The cluster exists.")], ..Plan::default() };
    let preview = StepPreview::new("read", id, format!("Adopt AKS cluster {}", id.name()), 1);
    plan.then(
        Intent::Adopt { id: id.clone() },
        preview.changing(FieldChange::setting_all(&json!({"aks": spec}))),
    );
    Ok(plan)
}

impl Clusters {
    pub(super) async fn adopt(
        &self,
        lease: &Lease,
        order: &Order,
        id: &ResourceId,
    ) -> Result<Move, Interrupted> {
        if lease.canceled() {
            return Ok(Move::Stopped);
        }
        let (aks, cluster) = match read(self.session_of(lease), &order.spec.name, id).await {
            Ok(Ok(found)) => found,
            Ok(Err(error)) => return Ok(Move::Failed(error)),
            Err(error) => return Ok(self.move_after(lease, &error)),
        };
        let deletion_protection =
            order.spec.deletion_protection || order.task == Task::Adopt { protect: true };
        let spec = ClusterSpec {
            kind: KindSpec::Aks(aks.into()),
            deletion_protection,
            ..order.spec.clone()
        };
        let mut transaction = lease.begin().await?;
        Record::adopt(&mut transaction, lease.job.queue, &spec).await?;
        Observation::Aks(cluster).store(&mut transaction, lease.job.queue).await?;
        lease.commit(transaction).await.map(|()| Move::Done)
    }
}
