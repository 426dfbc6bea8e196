//! Plans a delete. It removes exactly what was made for the cluster, and removes each resource
//! before those that it uses.

use super::plan::FOR_MACHINES;
use super::{Step, Subject};
use crate::azure::kinds::{
    APPLICATION_GROUP, DISK, IDENTITY, INTERFACE, LOAD_BALANCER, MACHINE, NAT_GATEWAY, NETWORK,
    PUBLIC_IP, SCALE_SET, SECURITY_GROUP,
};
use crate::azure::ownership::OWNER_TAG;
use crate::azure::{Error, ResourceId, Session, group, resource};
use crate::jobs::{Plan, StepPreview};

const ORDER: [&[&str]; 7] = [
    &[MACHINE, SCALE_SET],
    &[INTERFACE, DISK],
    &[LOAD_BALANCER],
    &[NETWORK],
    &[NAT_GATEWAY],
    &[PUBLIC_IP, SECURITY_GROUP],
    &[APPLICATION_GROUP, IDENTITY],
];
/// The kinds of resource that Azure or the cloud provider creates on the cluster's behalf.
const MADE_FOR_IT: [&str; 3] = [DISK, LOAD_BALANCER, PUBLIC_IP];

impl Subject<'_> {
    /// Observes the cluster and plans its deletion. `has_written` says whether any of its resources
    /// was ever sent to Azure. `groups` are the resource groups that it has claimed.
    pub async fn survey_delete(
        self,
        session: Session<'_>,
        has_written: bool,
        groups: Vec<ResourceId>,
        installation: uuid::Uuid,
    ) -> Result<Plan<Step>, Error> {
        let made = if has_written { self.find_made(session).await? } else { Vec::new() };
        Ok(self.plan_delete(&made, group::Cleanup::of(session, groups, installation).await?))
    }

    /// Plans the deletion, with no I/O. `made` holds the resources that exist, each with its title.
    pub fn plan_delete(self, made: &[(ResourceId, String)], groups: group::Cleanup) -> Plan<Step> {
        let mut plan = Plan::default();
        let stage_of =
            |id: &ResourceId| ORDER.iter().position(|kinds| kinds.iter().any(|kind| id.is_a(kind)));
        // Role assignments are not in `ORDER`. They are deleted right after the machine that uses
        // them.
        for stage in 0..ORDER.len() {
            let is_machines = stage == 0;
            let seconds = if is_machines { FOR_MACHINES } else { 10 };
            let in_stage = made.iter().filter(|(id, _)| stage_of(id).unwrap_or(1) == stage);
            plan.together(in_stage.map(|(id, title)| {
                let preview = StepPreview::new("delete", id, format!("Delete {title}"), seconds);
                let preview = StepPreview { disruptive: is_machines, ..preview };
                (Step::Remove { id: id.clone() }, preview)
            }));
        }
        if let Some(network) = &self.spec.network.vnet_id {
            let message =
                format!("The network {} stays: Fleetyard did not make it.", network.name());
            plan.warn("ResourceKept", message);
        }
        for reason in groups.warnings {
            plan.warn("GroupKept", reason);
        }
        for (id, summary) in groups.to_delete {
            let preview = StepPreview::new("delete", &id, summary, 10);
            plan.then(Step::DeleteGroup { id }, preview);
        }
        plan
    }

    /// Finds the resources that were made for the cluster, each with its title. Parts are read one
    /// by one, since a resource group's list lags behind.
    async fn find_made(self, session: Session<'_>) -> Result<Vec<(ResourceId, String)>, Error> {
        let resources = self.read_parts(session).await?;
        let known = Subject { resources: &resources, ..self };
        let mut made: Vec<_> = self
            .parts()
            .iter()
            .filter(|part| resources.has(part))
            .filter_map(|part| Some((known.locate(part)?, part.title())))
            .collect();
        let listed =
            match session.list(&group::read_call(&self.spec.group_id()).below("resources")).await {
                Err(error) if error.status() == Some(404) => Vec::new(),
                listed => listed?,
            };
        let record = self.record.to_string();
        let os_disk = self.spec.group_id().resource(DISK, self.id(&super::Part::Machine).name());
        for item in &listed {
            let Some(id) =
                resource::id(item).filter(|id| MADE_FOR_IT.iter().any(|kind| id.is_a(kind)))
            else {
                continue;
            };
            if (id == os_disk || resource::tag(item, OWNER_TAG) == Some(&record))
                && made.iter().all(|(other, _)| *other != id)
            {
                made.push((id.clone(), format!("{} {}", resource::text(&item["type"]), id.name())));
            }
        }
        Ok(made)
    }
}
