//! Reads from Azure what the planner needs to know, and checks the plan that it makes.

use std::collections::{BTreeMap, BTreeSet};

use super::Goal;
use crate::azure::{Error, QuotaDemand, Session, group};
use crate::jobs::Plan;
use crate::nodes::PoolName;
use crate::self_managed::differences::Difference;
use crate::self_managed::{Backup, Condition, Instance, SelfManagedSpec, Step, Subject, checks};

/// What a plan needs from Azure, beyond the cluster's own resources.
#[derive(Default)]
pub struct Findings {
    pub group_exists: bool,
    /// The machines of each pool that the request is about, oldest first.
    pub instances: BTreeMap<PoolName, Vec<Instance>>,
    /// The zones that offer the control plane's size.
    pub zones: BTreeSet<String>,
    /// The deleted cluster's backup that a new cluster starts from.
    pub source: Option<Backup>,
}

impl Subject<'_> {
    /// Reads what the plan needs, plans, and checks the plan. `self` holds a fresh observation.
    /// Returns the plan with the vCPUs that it needs. `deleted` is the spec of the cluster that
    /// `restoreFrom` refers to.
    pub async fn survey(
        self,
        session: Session<'_>,
        goal: Goal<'_>,
        condition: &Condition,
        deleted: Option<&SelfManagedSpec>,
    ) -> Result<(Plan<Step>, Vec<QuotaDemand>), Error> {
        let mut source = None;
        if let Some(wanted) = self.pending_source() {
            match self.choose_source(session, wanted, deleted).await? {
                Ok(backup) => source = Some(backup),
                Err(error) => return Ok((Plan::refused("restoreFrom", error), Vec::new())),
            }
        }
        let group = group::read_call(&self.spec.group_id());
        let group_exists = self.memory.is_built || session.find(&group).await?.is_some();
        let mut instances = BTreeMap::new();
        for pool in self.pools_in_scope(&goal) {
            instances.insert(pool.clone(), self.instances(session, &pool).await?);
        }
        let asked = self.differences_in_scope(goal.scope);
        let zones = self.zones_on_offer(session, &goal, &asked).await;
        let mut plan =
            self.plan(goal, condition, Findings { group_exists, instances, zones, source });
        let mut quota_demand = Vec::new();
        if plan.refusal().is_none() {
            (plan.checks, quota_demand) = self.check(session.catalog(), &plan).await;
            plan.checks.extend(self.check_subnets(session.catalog(), &asked).await);
            self.check_group(session, &mut plan).await?;
        }
        Ok((plan, quota_demand))
    }

    /// Returns the zones over which to spread a control plane that names none. If Azure cannot say,
    /// there are none, and the check of the sizes reports that.
    async fn zones_on_offer(
        self,
        session: Session<'_>,
        goal: &Goal<'_>,
        asked: &[Difference],
    ) -> BTreeSet<String> {
        let spec = self.spec;
        let machines = &spec.control_plane.machines;
        if spec.control_plane.count == 1
            || !machines.zones.is_empty()
            || !self.changes_members(goal, asked)
        {
            return BTreeSet::new();
        }
        let sizes = session.catalog().sizes(spec.subscription_id, &spec.location).await;
        let offer = sizes.as_ref().ok().and_then(|sizes| checks::offer(machines, sizes));
        offer.map(|size| size.zones.clone()).unwrap_or_default()
    }
}
