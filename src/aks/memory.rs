//! What Fleetyard must remember of a cluster, because Azure cannot tell it later.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::AksSpec;
use super::fields::pool_path;
use super::seen::{node_count, part, pool};
use super::wanted::Wanted;
use crate::azure::ResourceId;
use crate::azure::resource::State;
use crate::input::{Path, Scope};

/// A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    /// Pools, tags and other settings that the spec once named and that are still to be taken out
    /// of Azure. It is what tells Fleetyard's own from other people's. A pool's count is here while the
    /// spec holds only a guess at it.
    pub retired: BTreeSet<Path>,
    /// Changes that broke off, by pool; the cluster's own is under the empty name. Azure shows the
    /// wanted values on a failed resource too.
    pub interrupted: BTreeMap<String, Interruption>,
    /// Identities, role assignments and the like that were made for this cluster alone, oldest first.
    pub made: Vec<ResourceId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interruption {
    pub job: Uuid,
    pub paths: Vec<Path>,
}

pub enum Note {
    Made(ResourceId),
    Removed(ResourceId),
    Interrupted { pool: Option<String>, change: Interruption },
}

impl Memory {
    pub fn take(&mut self, note: Note) {
        match note {
            Note::Made(id) if self.made.contains(&id) => {}
            Note::Made(id) => self.made.push(id),
            Note::Removed(id) => self.made.retain(|made| *made != id),
            Note::Interrupted { pool, change } => {
                drop(self.interrupted.insert(pool.unwrap_or_default(), change))
            }
        }
    }

    pub fn spec_changed(&mut self, old: &AksSpec, new: &AksSpec) {
        let [before, after] = [old, new].map(Wanted::named_paths);
        self.retired =
            self.retired.union(&before).filter(|path| !after.contains(path)).cloned().collect();
    }

    /// The autoscaler may have resized a pool since it was last seen. So where `request` turns
    /// autoscaling off and gives no count, its job leaves the count alone, and the spec learns it after.
    pub fn note_guessed_counts(&mut self, old: &AksSpec, new: &AksSpec, request: &Value) {
        for (name, before) in &old.node_pools {
            let count = pool_path(name.as_str()).child("count");
            let is_fixed =
                new.node_pools.get(name).is_some_and(|after| after.autoscaling.is_none());
            if !is_fixed || !count.find(request).is_null() {
                self.retired.remove(&count);
            } else if before.autoscaling.is_some() {
                self.retired.insert(count);
            }
        }
    }

    /// Puts the real counts in place of those guesses that a job with this `scope` has settled.
    pub fn correct_guessed_counts(&self, spec: &mut AksSpec, scope: &Scope, cluster: &Value) {
        for (name, own) in &mut spec.node_pools {
            let count = pool_path(name.as_str()).child("count");
            let settled = |profile: &&Value| {
                profile["enableAutoScaling"] != true
                    && self.retired.contains(&count)
                    && scope.touches(&count)
            };
            if let Some(profile) = pool(cluster, name.as_str()).filter(settled) {
                own.count = Some(node_count(profile));
            }
        }
    }

    /// A job that set out with `retired` has succeeded.
    pub fn job_succeeded(&mut self, retired: &BTreeSet<Path>, scope: &Scope) {
        self.retired.retain(|path| !(retired.contains(path) && scope.touches(path)));
    }

    pub fn saw(&mut self, cluster: &Value) {
        let unsettled = |pool: &str| {
            part(cluster, Some(pool).filter(|pool| !pool.is_empty()))
                .is_some_and(|part| State::among(part) != State::Succeeded)
        };
        self.interrupted.retain(|pool, _| unsettled(pool));
    }
}
