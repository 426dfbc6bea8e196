//! From what is wanted and what was observed to steps. No I/O.

use serde_json::{Value, json};

use super::observe::{BeforeCreate, BeforeDelete, GroupStanding};
use super::{AksSpec, Owner, Step};
use crate::azure::group;
use crate::azure::resource::State;
use crate::jobs::{Check, FieldChange, JobError, Plan, PlannedStep, StepPreview};

// Median seconds in recordings of small clusters; the groups' are estimates.
const CREATE_GROUP: u64 = 1;
const CREATE_CLUSTER: u64 = 307;
const DELETE_CLUSTER: u64 = 180;
const DELETE_GROUP: u64 = 15;

pub fn plan_create(spec: &AksSpec, owner: &Owner, observed: &BeforeCreate) -> Plan<Step> {
    let mut plan = Plan::default();
    let (id, name) = (&owner.resource, owner.resource.name());
    if observed.cluster.as_ref().is_some_and(|cluster| !owner.owns(cluster)) {
        let taken = owner.name_is_taken();
        plan.checks.push(Check::failed(
            "ownership",
            JobError::new(&taken.code, taken.message, taken.hint),
        ));
        return plan;
    }
    plan.checks.push(Check::passed(
        "ownership",
        format!("Nobody else has a cluster called {name} in the resource group."),
    ));

    if !observed.group_exists {
        let summary = format!("Create resource group {}", spec.resource_group);
        plan.then(
            Step::CreateGroup,
            StepPreview::new("create", &id.group(), summary, CREATE_GROUP),
        );
    }
    let preview = match observed.cluster.as_ref().map(State::of) {
        None => {
            StepPreview::new("create", id, format!("Create AKS cluster {name}"), CREATE_CLUSTER)
                .changing(settings(spec))
        }
        Some(State::Succeeded) => {
            StepPreview::new("read", id, format!("Read AKS cluster {name}, which is ready"), 0)
        }
        Some(_) => StepPreview::new(
            "create",
            id,
            format!("Finish creating AKS cluster {name}"),
            CREATE_CLUSTER,
        ),
    };
    plan.then(Step::CreateCluster, preview);
    plan
}

/// Every field of a new cluster.
fn settings(spec: &AksSpec) -> Vec<FieldChange> {
    fn collect(path: String, value: Value, changes: &mut Vec<FieldChange>) {
        match value {
            Value::Object(fields) => {
                for (name, value) in fields {
                    collect(format!("{path}.{name}"), value, changes);
                }
            }
            to => changes.push(FieldChange { path, from: Value::Null, to }),
        }
    }
    let mut changes = Vec::new();
    collect("aks".into(), json!(spec), &mut changes);
    changes
}

pub fn plan_delete(owner: &Owner, observed: &BeforeDelete) -> Plan<Step> {
    let mut plan = Plan::default();
    match &observed.cluster {
        Some(cluster) if owner.owns(cluster) => {
            let node_group =
                cluster["properties"]["nodeResourceGroup"].as_str().unwrap_or_default();
            let summary = format!(
                "Delete AKS cluster {}, and with it the resource group {node_group}: the nodes, the load \
                 balancers and the volumes' disks",
                owner.resource.name()
            );
            plan.then(
                Step::DeleteCluster,
                StepPreview::new("delete", &owner.resource, summary, DELETE_CLUSTER).disruptive(),
            );
        }
        Some(_) => plan.warnings.push(owner.someone_elses()),
        None => {}
    }

    let mut stage = Vec::new();
    for (id, standing) in &observed.groups {
        let name = id.name();
        match standing {
            GroupStanding::Absent => {}
            GroupStanding::Others => plan.warnings.push(group::not_ours(id)),
            GroupStanding::Unreadable(cause) => {
                plan.warnings
                    .push(format!("The resource group {name} stays, if it exists: {cause}"));
            }
            GroupStanding::Ours => stage.push(PlannedStep {
                intent: Step::DeleteGroup { id: id.clone() },
                preview: StepPreview::new(
                    "delete",
                    id,
                    format!("Delete resource group {name}, if it is empty"),
                    DELETE_GROUP,
                ),
            }),
        }
    }
    plan.stages.extend(Some(stage).filter(|stage| !stage.is_empty()));
    plan
}
