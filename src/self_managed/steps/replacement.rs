//! The steps that replace a pool's machines. They share the pool's [`Replacement`] in the cluster's
//! memory, so a later job can take up where an earlier one broke off.

use std::time::Duration;

use super::resources::Edit;
use super::{Context, Error, Outdated};
use crate::azure::{Progress, WriteState};
use crate::input::{KubernetesVersion, Path};
use crate::nodes::PoolName;
use crate::self_managed::memory::Replacement;
use crate::self_managed::observe::{node_names, ready_nodes};
use crate::self_managed::{Instance, Note, Part, spec_path};

/// The most machines that a scale set with one placement group can hold.
const MAX_PLACEMENT_GROUP_SIZE: u64 = 100;

impl Context<'_> {
    fn replacement(&self, pool: &PoolName) -> Option<&Replacement> {
        self.subject.memory.replacements.get(pool)
    }

    async fn record(&self, pool: &PoolName, replacement: Replacement) -> Result<Progress, Error> {
        let wanted = self.subject.spec.node_pools[pool].clone();
        self.note(Note::Replacing(pool.clone(), wanted, replacement)).await
    }

    pub(super) fn batch_nodes(&self, pool: &PoolName) -> Vec<String> {
        let batch = self.replacement(pool).into_iter().flat_map(|replacement| &replacement.batch);
        batch.map(|instance| instance.node.clone()).collect()
    }

    pub(super) async fn mark_outdated(
        &self,
        pool: &PoolName,
        version: KubernetesVersion,
        choice: Outdated,
        causes: &[Path],
    ) -> Result<Progress, Error> {
        let subject = self.subject;
        let earlier = self.replacement(pool);
        // A pinned pool gets the load balancer's address by a replacement whose cause is
        // `controlPlane.count`. If that has begun, its record already says which machines are left.
        let is_unpinning = earlier
            .is_some_and(|earlier| earlier.causes.contains(&spec_path("controlPlane.count")));
        let model_changes = !subject.pool_mismatches(pool).is_empty()
            || subject.version_of(subject.resources.of(&Part::Pool(pool.clone()))) != version
            || (subject.memory.pinned_pools.contains(pool) && !is_unpinning);
        let client = self.client()?;
        let working_nodes = match choice {
            Outdated::All | Outdated::NotReady => ready_nodes(&client).await?,
            Outdated::Unregistered => node_names(&client).await?,
        };
        let instances = subject.instances(self.session, pool).await?;
        let (mut outdated, mut current): (Vec<_>, Vec<_>) =
            instances.into_iter().partition(|instance| {
                choice == Outdated::All
                    || model_changes
                    || !working_nodes.contains(&instance.node)
                    || earlier.is_some_and(|earlier| earlier.outdated.contains(instance))
            });
        // No other step shrinks a pool that is being replaced, so its surplus machines go too.
        let count = subject.spec.node_pools[pool].count as usize;
        outdated.extend(current.split_off(count.min(current.len())));
        // The machines that have no working node are replaced first.
        outdated.sort_by_key(|instance| working_nodes.contains(&instance.node));
        let mut all_causes = earlier.map(|earlier| earlier.causes.clone()).unwrap_or_default();
        all_causes.retain(|cause| !causes.contains(cause));
        all_causes.extend_from_slice(causes);
        let version = subject.pool_version(pool);
        let replacement =
            Replacement { causes: all_causes, version, outdated, batch: Vec::new(), capacity: 0 };
        self.record(pool, replacement).await
    }

    /// Chooses the next batch, and adds its successors to the scale set.
    pub(super) async fn surge(
        &self,
        pool: &PoolName,
        version: KubernetesVersion,
        state: &mut WriteState,
    ) -> Result<Progress, Error> {
        let Some(mut replacement) = self.replacement(pool).cloned() else {
            return Ok(Progress::Done);
        };
        let wanted = &self.subject.spec.node_pools[pool];
        if !state.reached_azure() {
            let present = self.subject.instances(self.session, pool).await?;
            choose_batch(
                &mut replacement,
                &present,
                wanted.count as usize,
                wanted.surge() as usize,
            );
            self.record(pool, replacement.clone()).await?;
            self.issue_token().await?;
        }
        let mut body = self.pool_body(pool, wanted, version)?;
        body["sku"]["capacity"] = replacement.capacity.into();
        if replacement.capacity > MAX_PLACEMENT_GROUP_SIZE {
            body["properties"]["singlePlacementGroup"] = false.into();
        }
        Ok(self.change(&Part::Pool(pool.clone()), Edit::Model(body), state).await)
    }

    /// Waits until the pool would still have its nodes without the batch.
    pub(super) async fn await_successors(
        &self,
        pool: &PoolName,
        so_far: Duration,
    ) -> Result<Progress, Error> {
        let Some(replacement) = self.replacement(pool) else { return Ok(Progress::Done) };
        if replacement.outdated.is_empty() {
            return Ok(Progress::Done);
        }
        let ready = ready_nodes(&self.client()?).await?;
        let mut successors = self.subject.instances(self.session, pool).await?;
        successors.retain(|instance| !replacement.outdated.contains(instance));
        let (ready_successors, mut late): (Vec<_>, Vec<_>) = successors
            .into_iter()
            .map(|instance| instance.node)
            .partition(|node| ready.contains(node));
        let needed = (replacement.capacity as usize).saturating_sub(replacement.outdated.len());
        // Name as many nodes as are still needed. One that Azure does not list yet has no name.
        late.resize(
            needed.saturating_sub(ready_successors.len()),
            format!("a machine of pool {pool}"),
        );
        if late.is_empty() {
            return Ok(Progress::Done);
        }
        let hint = "The old nodes that they would replace were not drained. See the new machines' \
                    boot diagnostics in Azure. Fix the cause and retry the job, which replaces \
                    them too.";
        self.wait_for_nodes(&late, so_far, hint)
    }

    pub(super) async fn remove_batch(
        &self,
        pool: &PoolName,
        state: &mut WriteState,
    ) -> Result<Progress, Error> {
        let Some(replacement) = self.replacement(pool) else { return Ok(Progress::Done) };
        let ids: Vec<_> = replacement.batch.iter().map(|instance| instance.id.clone()).collect();
        if !ids.is_empty() {
            let left = replacement.capacity.saturating_sub(ids.len() as u64);
            let progress = self.shrink(pool, &ids, left, state).await;
            if progress != Progress::Done {
                return Ok(progress);
            }
            self.forget_nodes(&self.batch_nodes(pool)).await?;
        }
        self.note(Note::BatchRemoved(pool.clone())).await
    }
}

/// Sets the batch and the capacity, so that the pool is back at `count` once the batch is gone.
/// Machines beyond the count, as a failed attempt leaves them, need no successors.
fn choose_batch(replacement: &mut Replacement, present: &[Instance], count: usize, surge: usize) {
    replacement.outdated.retain(|instance| present.contains(instance));
    let surge = surge.min(count).min(replacement.outdated.len());
    let capacity = present.len().max(count + surge);
    replacement.batch = replacement.outdated.iter().take(capacity - count).cloned().collect();
    replacement.capacity = capacity as u64;
}
