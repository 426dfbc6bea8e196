//! What Fleetyard remembers of a cluster, and the last observation of its resources. Both are
//! stored formats.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::Part;
use super::spec::Pool;
use crate::nodes::PoolName;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    /// The id of the sealed certificate authority.
    pub authority: Option<Uuid>,
    /// Whether a create has finished.
    pub is_built: bool,
    /// Each pool as it was created. A pool is recorded before its write, so that a crash cannot
    /// leak a scale set.
    pub(super) pools: BTreeMap<PoolName, Pool>,
    /// The names of the tags that Fleetyard has set, to tell them from those that others add.
    pub(super) tags: BTreeSet<String>,
}

pub enum Note {
    Built,
    Pool(PoolName, Pool),
    PoolRemoved(PoolName),
    Tags(Vec<String>),
    TagsRemoved(Vec<String>),
}

impl Memory {
    /// Returns the sealed secrets that the cluster needs. Any that is not listed here is deleted.
    pub fn secrets(&self) -> Vec<Uuid> {
        let Self { authority, is_built: _, pools: _, tags: _ } = self;
        authority.iter().copied().collect()
    }

    pub fn take(&mut self, note: Note) {
        match note {
            Note::Built => self.is_built = true,
            Note::Pool(name, pool) => drop(self.pools.insert(name, pool)),
            Note::PoolRemoved(name) => drop(self.pools.remove(&name)),
            Note::Tags(names) => self.tags.extend(names),
            Note::TagsRemoved(names) => self.tags.retain(|name| !names.contains(name)),
        }
    }
}

/// The resources that exist, by their parts' keys.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Resources(pub(super) BTreeMap<String, Value>);

impl Resources {
    /// Returns the part's resource, or null if it does not exist.
    pub(super) fn of(&self, part: &Part) -> &Value {
        self.0.get(&part.key()).unwrap_or(&Value::Null)
    }

    pub(super) fn has(&self, part: &Part) -> bool {
        self.of(part).is_object()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
