//! Says what a cluster's job would destroy, so that a job from a restored database can be held.

use serde::Deserialize;

use super::intent::Intent;
use crate::azure::StepState;
use crate::azure::resource::State;
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::Order;
use crate::clusters::service::Clusters;
use crate::clusters::task::Task;
use crate::jobs::{Assignment, Interrupted, StepAhead};
use crate::{aks, gitops};

impl Clusters {
    /// Whether the step would destroy something. If Azure has already received the step's write,
    /// the step only waits for it, and so destroys nothing more.
    pub async fn would_destroy(
        &self,
        job: &Assignment,
        step: &StepAhead,
    ) -> Result<bool, Interrupted> {
        let state = Option::<StepState>::deserialize(&step.state)?;
        if state.is_some_and(|state| state.write.in_flight()) {
            return Ok(false);
        }
        let order = job.input::<Order>()?;
        Ok(match Intent::deserialize(&step.intent)? {
            Intent::Aks(intent) => self.aks_step_destroys(&intent, &order, step.disruptive).await,
            Intent::SelfManaged(intent) => intent.destroys(),
            Intent::Gitops(intent) => gitops_step_destroys(&intent, &order, step.disruptive),
            Intent::Adopt { .. } | Intent::ImportGitops => false,
        })
    }

    /// Describes what the job destroys just by succeeding. A job that only forgets its cluster has no
    /// step for `would_destroy` to find, but it still deletes the cluster's record and secrets.
    pub fn destroyed_by_success(job: &Assignment) -> Result<Option<String>, Interrupted> {
        let order = job.input::<Order>()?;
        let is_external = matches!(order.spec.kind, KindSpec::External(_));
        let forgets = order.task == Task::Orphan || (order.task == Task::Delete && is_external);
        Ok(forgets.then(|| format!("Forget the cluster {}", order.spec.name)))
    }

    /// Whether an AKS step destroys something. If its plan did not store `disruptive`, it counts as disruptive.
    async fn aks_step_destroys(
        &self,
        step: &aks::Step,
        order: &Order,
        disruptive: Option<bool>,
    ) -> bool {
        use aks::Step;
        let is_disruptive = disruptive.unwrap_or(true);
        match step {
            Step::DeleteCluster => !self.is_gone_or_deleting(order, None).await,
            Step::DeletePool { pool, .. } => !self.is_gone_or_deleting(order, Some(pool)).await,
            Step::Power { on } => !on,
            Step::RotateCertificates { .. } => true,
            // A forced upgrade deletes pods that their disruption budgets protect.
            Step::ForceUpgrades { on } => *on,
            // A disruptive update of a pool takes nodes away, or replaces them.
            Step::UpdatePool { .. } => is_disruptive,
            // Of the cluster's updates, only a migration cannot be undone. Only a migration needs
            // `allowReplace`, so that confirmation is taken as the sign of one.
            Step::UpdateCluster { .. } => is_disruptive && order.confirmations.allow_replace,
            // These only clear away what is no longer in use.
            Step::DeleteGroup { .. } | Step::RemoveMade { .. } | Step::DeleteStandIn { .. } => {
                false
            }
            Step::CreateGroup { .. }
            | Step::CreateCluster
            | Step::RegisterProvider { .. }
            | Step::CreateIdentity { .. }
            | Step::GrantRole { .. }
            | Step::CreateWorkspace { .. }
            | Step::CreateCollectionRule { .. }
            | Step::LinkCollectionRule { .. }
            | Step::Attach { .. }
            | Step::UpgradeCluster { .. }
            | Step::UpgradeControlPlane { .. }
            | Step::AddPool { .. }
            | Step::UpgradePool { .. }
            | Step::UpgradeNodeImage { .. }
            | Step::AddStandIn { .. } => false,
        }
    }

    /// Whether Azure has deleted the AKS cluster or its `pool`, or is doing so. The backup may be
    /// from before the delete was sent. If Azure cannot be read, the answer is no.
    async fn is_gone_or_deleting(&self, order: &Order, pool: Option<&str>) -> bool {
        let Some(id) = order.spec.resource_id() else { return false };
        let cluster = match aks::read_cluster(self.azure.patiently(), &id).await {
            Ok(Some(cluster)) => cluster,
            Ok(None) => return true,
            Err(error) => {
                tracing::warn!(%error, "cannot tell whether Azure has a delete");
                return false;
            }
        };
        let properties = &cluster["properties"];
        let mut pools = properties["agentPoolProfiles"].as_array().into_iter().flatten();
        let part = match pool {
            Some(name) => pools.find(|profile| profile["name"] == name),
            None => Some(properties),
        };
        part.is_none_or(|part| State::among(part) == State::Deleting)
    }
}

fn gitops_step_destroys(step: &gitops::Step, order: &Order, disruptive: Option<bool>) -> bool {
    use gitops::Step;
    match step {
        Step::Remove { .. } => true,
        // A write of a configuration is disruptive if it makes Flux prune.
        Step::Apply { .. } => disruptive.unwrap_or(order.confirmations.confirm_prune),
        Step::InstallExtension { .. }
        | Step::ConfigureExtension { .. }
        | Step::InstallFlux
        | Step::CheckLockdown { .. }
        | Step::AwaitSync { .. }
        | Step::RequestSync { .. }
        | Step::Refresh { .. }
        | Step::Forget { .. } => false,
    }
}
