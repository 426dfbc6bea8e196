//! Plans the pools' sizes: adding pools and nodes, and draining and removing them.

use std::collections::BTreeSet;

use super::{BOOT_SECONDS, MACHINE_SECONDS, Planner};
use crate::jobs::StepPreview;
use crate::nodes::PoolName;
use crate::self_managed::differences::{Remedy, capacity};
use crate::self_managed::{Condition, Instance, Part, Step, Subject};

impl Planner<'_> {
    /// Grows and shrinks the pools, except those that a replacement has brought to their size.
    pub(super) fn resize_pools(&mut self, condition: &Condition, replaced: &BTreeSet<PoolName>) {
        let Subject { spec, memory, .. } = self.subject;
        let is_building = !memory.is_built;
        let mut awaited = Vec::new();
        let mut leaving = Vec::new();
        let pools = self.subject.pools_in_scope(self.goal);
        for name in pools.into_iter().filter(|name| !replaced.contains(name)) {
            let mut staying = self.findings.instances.remove(&name).unwrap_or_default();
            let is_ready = |instance: &Instance| match condition {
                Condition::Answering(ready) | Condition::Unbuilt(ready) => {
                    ready.contains(&instance.node)
                }
                Condition::Unreachable(_) | Condition::Lost => false,
            };
            // A shrink removes the nodes that are not Ready first, and then the newest.
            staying.sort_by_key(|instance| !is_ready(instance));
            let part = Part::Pool(name.clone());
            let count = spec.node_pools.get(&name).map_or(0, |pool| pool.count as usize);
            let going = staying.split_off(count.min(staying.len()));
            if spec.node_pools.contains_key(&name)
                && (self.is_asked_for(&part, &Remedy::Write)
                    || (self.goal.scope.touches(&part.path()) && !staying.iter().all(is_ready))
                    || is_building)
            {
                awaited.push(name.clone());
            }
            if self.is_asked_for(&part, &Remedy::Shrink)
                || self.is_asked_for(&part, &Remedy::Remove)
            {
                leaving.push((name, going));
            }
        }
        // New nodes come first, so that drained pods have somewhere to go.
        self.grow(awaited, is_building);
        leaving.into_iter().for_each(|(name, going)| self.shrink(name, going));
    }

    fn grow(&mut self, pools: Vec<PoolName>, is_building: bool) {
        let parts: Vec<_> = pools.iter().cloned().map(Part::Pool).collect();
        if parts.iter().any(|part| self.is_asked_for(part, &Remedy::Write)) {
            self.add_cluster_step(Step::IssueToken, "create", "Issue a join token".into(), 1);
            self.write(&parts);
        }
        if is_building || !pools.is_empty() {
            self.add_cluster_step(
                Step::AwaitNodes { pools },
                "wait",
                "Wait for the nodes to be Ready".into(),
                BOOT_SECONDS,
            );
        }
    }

    fn shrink(&mut self, pool: PoolName, going: Vec<Instance>) {
        let (instances, nodes): (Vec<_>, Vec<_>) =
            going.into_iter().map(|instance| (instance.id, instance.node)).unzip();
        let part = Part::Pool(pool.clone());
        let is_removed = !self.subject.spec.node_pools.contains_key(&pool);
        if !nodes.is_empty() {
            let preview = StepPreview::new(
                "drain",
                &nodes.join(", "),
                format!("Drain {} of the nodes of pool {pool}", nodes.len()),
                MACHINE_SECONDS,
            );
            self.plan
                .then(Step::Drain { nodes: nodes.clone(), force: false }, preview.disruptive());
        }
        let shows_change = |remedy: &Remedy| matches!(remedy, Remedy::Shrink | Remedy::Remove);
        if is_removed {
            self.plan.then(
                Step::RemovePool { pool, drained: nodes.clone() },
                self.preview(&part, "delete", "Delete", shows_change).disruptive(),
            );
        } else {
            self.plan.then(
                Step::Shrink { pool: pool.clone(), instances, drained: nodes.clone() },
                self.preview(&part, "update", "Shrink", shows_change).disruptive(),
            );
            // A scale-out that failed can leave capacity with no machines behind it.
            let left = capacity(self.subject.resources.of(&part))
                .map(|all| all.saturating_sub(nodes.len() as u64));
            if !nodes.is_empty() && left > Some(self.subject.spec.node_pools[&pool].count.into()) {
                let step = Step::Shrink { pool, instances: Vec::new(), drained: Vec::new() };
                self.plan.then(
                    step,
                    self.preview(&part, "update", "Drop the empty capacity of", |_| false),
                );
            }
        }
        if !nodes.is_empty() {
            self.add_cluster_step(
                Step::ForgetNodes { nodes },
                "delete",
                format!("Remove the old nodes of {} from the cluster", part.title()),
                1,
            );
        }
    }
}
