//! What Fleetyard must remember of a cluster, because Azure cannot tell it later.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use uuid::Uuid;

use super::AksSpec;
use super::attachments::{self, AdoptedSchedules, Attachment};
use super::fields::{pool_at, pool_path};
use super::import::import_pool;
use super::observation::{part, pool};
use super::spec::NodePool;
use super::wanted::Wanted;
use crate::azure::ResourceId;
use crate::azure::resource::State;
use crate::input::{Path, Scope};

/// The fields of a pool that have a default, and so may be only a guess at what Azure has.
pub(super) const GUESSABLE: [&str; 4] = ["count", "autoscaling", "vmSize", "mode"];

/// What Fleetyard remembers of one cluster. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    #[serde(rename = "retired")]
    pub pending: Pending,
    /// The interrupted changes, by pool name. The cluster's own is under the empty name. They must
    /// be remembered because Azure reports the wanted values on a failed resource too.
    pub interrupted: BTreeMap<String, Interruption>,
    /// Identities, role assignments and the like that were made for this cluster alone, oldest first.
    pub made: Vec<ResourceId>,
    pub attachments: attachments::Observation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adopted_schedules: Option<AdoptedSchedules>,
    /// The names of the maintenance schedules that Azure had at the adoption. Fleetyard never deletes
    /// them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inherited_schedules: Vec<String>,
    /// How many rotations of the cluster's certificates have ended, whether or not they succeeded.
    pub rotations: u32,
    /// Whether a job has told Azure to force upgrades, and has not yet taken that back.
    pub has_forced_upgrades: bool,
}

/// Work that earlier requests have left for a job, and that the spec itself cannot express.
///
/// Both sets are stored as one list of paths. They can be told apart again, because the paths in
/// `GUESSABLE` are never retired.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeSet<Path>", into = "BTreeSet<Path>")]
pub struct Pending {
    /// Pools, tags and other settings that have left the spec, and are still to be taken out of
    /// Azure. This is how Fleetyard tells its own from those that other people added.
    pub retired: BTreeSet<Path>,
    /// The fields of pools for which the spec holds only a guess. A job leaves them alone in a pool
    /// that Azure has.
    pub guessed: BTreeSet<Path>,
}

impl From<BTreeSet<Path>> for Pending {
    fn from(paths: BTreeSet<Path>) -> Self {
        let is_guess = |path: &Path| {
            pool_at(path).is_some_and(|pool| {
                GUESSABLE.iter().any(|field| *path == pool_path(&pool).child(field))
            })
        };
        let (guessed, retired) = paths.into_iter().partition(is_guess);
        Self { retired, guessed }
    }
}

impl From<Pending> for BTreeSet<Path> {
    fn from(pending: Pending) -> Self {
        &pending.retired | &pending.guessed
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interruption {
    pub job: Uuid,
    pub paths: Vec<Path>,
}

/// A fact that a step reports, for `Memory` to store.
pub enum Note {
    Made(ResourceId),
    Removed(ResourceId),
    Interrupted { pool: Option<String>, change: Interruption },
    Attached(Attachment),
    RotationEnded,
    ForcedUpgrades(bool),
}

impl Memory {
    pub fn take(&mut self, note: Note) {
        match note {
            Note::Made(id) if self.made.contains(&id) => {}
            Note::Made(id) => self.made.push(id),
            Note::Removed(id) => self.made.retain(|made| *made != id),
            Note::Attached(attachment) => self.attachments.note(attachment),
            Note::RotationEnded => self.rotations += 1,
            Note::ForcedUpgrades(on) => self.has_forced_upgrades = on,
            Note::Interrupted { pool, change } => {
                self.interrupted.insert(pool.unwrap_or_default(), change);
            }
        }
    }

    /// Retires each path that the `old` spec named and the `new` one does not.
    pub fn spec_changed(&mut self, old: &AksSpec, new: &AksSpec) {
        let [before, after] = [old, new].map(Wanted::named_paths);
        self.pending.retired.extend(before);
        self.pending.retired.retain(|path| !after.contains(path));
    }

    /// Marks the values in the `new` spec that are only guesses: `request` does not name them, and
    /// they may differ from Azure's. The job leaves them alone in Azure, and `correct_guesses` then
    /// corrects the spec. Two kinds of value are guesses.
    ///
    /// The first is the count of a pool whose autoscaling is turned off, because the autoscaler may
    /// have resized the pool since the last observation. The second is the defaults of a pool that
    /// is new to the spec, because somebody may have made that pool in Azure since the last
    /// observation.
    pub fn note_guesses(&mut self, old: &AksSpec, new: &AksSpec, request: &Value) {
        let [before, after] = [old, new].map(|spec| json!({"aks": spec}));
        let given = request["aks"]["nodePools"].as_object().into_iter().flatten();
        let given: BTreeMap<_, _> = given.map(|(name, pool)| (name.trim(), pool)).collect();
        for name in old.node_pools.keys().chain(new.node_pools.keys()) {
            let [old_pool, new_pool] = [old, new].map(|spec| spec.node_pools.get(name));
            for field in GUESSABLE {
                let path = pool_path(name.as_str()).child(field);
                let is_named = given.get(name.as_str()).is_some_and(|pool| match field {
                    // A count, or an explicit null, asks for autoscaling to be off.
                    "autoscaling" => pool.get(field).is_some() || !pool["count"].is_null(),
                    _ => !pool[field].is_null(),
                });
                let is_autoscaled = |pool: Option<&NodePool>| {
                    matches!(field, "count" | "autoscaling")
                        && pool.is_some_and(|pool| pool.autoscaling.is_some())
                };
                if is_named || new_pool.is_none() || is_autoscaled(new_pool) {
                    self.pending.guessed.remove(&path);
                } else if old_pool.is_none() || (field == "count" && is_autoscaled(old_pool)) {
                    self.pending.guessed.insert(path);
                } else if path.find(&before) != path.find(&after) {
                    self.pending.guessed.remove(&path);
                }
            }
        }
    }

    /// Replaces guesses with observed values, for the pools that a job with this `scope` has
    /// settled.
    pub fn correct_guesses(&self, spec: &mut AksSpec, scope: &Scope, cluster: &Value) {
        for (name, guessed) in &mut spec.node_pools {
            let is_guess = |field: &str| {
                let path = pool_path(name.as_str()).child(field);
                self.pending.guessed.contains(&path) && scope.touches(&path)
            };
            let profile =
                pool(cluster, name.as_str()).filter(|_| GUESSABLE.into_iter().any(is_guess));
            let Some(observed) = profile.and_then(import_pool) else { continue };
            if is_guess("count") {
                guessed.count = observed.count;
            }
            if is_guess("mode") {
                guessed.mode = observed.mode;
            }
            if is_guess("vmSize") {
                guessed.os = guessed.os.or(observed.os);
                guessed.vm_size = observed.vm_size;
            }
        }
    }

    /// Forgets the pending entries that a job has dealt with: those that it started with, and that
    /// lie in its scope.
    ///
    /// An entry stays if it is in `changed_since`, the fields that later requests changed. Such a
    /// request may have put a pool back and removed it again, and its own job then needs the entry.
    pub fn job_succeeded(&mut self, started_with: &Pending, scope: &Scope, changed_since: &Scope) {
        let forget_done = |now: &mut BTreeSet<Path>, then: &BTreeSet<Path>| {
            now.retain(|path| {
                !then.contains(path) || !scope.touches(path) || changed_since.touches(path)
            })
        };
        forget_done(&mut self.pending.retired, &started_with.retired);
        forget_done(&mut self.pending.guessed, &started_with.guessed);
    }

    /// Forgets the interrupted changes of resources that have since succeeded or been deleted.
    pub fn note_observation(&mut self, cluster: &Value) {
        let unsettled = |pool: &str| {
            part(cluster, Some(pool).filter(|pool| !pool.is_empty()))
                .is_some_and(|part| State::among(part) != State::Succeeded)
        };
        self.interrupted.retain(|pool, _| unsettled(pool));
    }
}
