//! What Fleetyard must remember of a cluster, because Azure cannot tell it later.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::AksSpec;
use super::seen::part;
use super::wanted::Wanted;
use crate::azure::ResourceId;
use crate::azure::resource::State;
use crate::input::{Path, Scope};

/// A stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    /// Pools, tags and other settings that the spec once named and that are still to be taken out
    /// of Azure. It is what tells Fleetyard's own from other people's.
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
