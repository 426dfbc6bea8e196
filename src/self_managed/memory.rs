//! What Fleetyard remembers of a cluster, and the last observation of its resources. Both are
//! stored formats.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::spec::{Backups, Pool};
use super::{BackupName, Instance, Part, SelfManagedSpec};
use crate::azure::ResourceId;
use crate::input::{KubernetesVersion, Path, Timestamp};
use crate::nodes::PoolName;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Memory {
    /// The id of the sealed certificate authority.
    pub authority: Option<Uuid>,
    /// Whether a create has finished.
    pub is_built: bool,
    /// The settings that each pool's scale set gives to new machines. A pool is recorded before its
    /// write, so that a crash cannot leak a scale set.
    pub(super) pools: BTreeMap<PoolName, Pool>,
    /// The names of the tags that Fleetyard has set, to tell them from those that others add.
    pub(super) tags: BTreeSet<String>,
    /// The numbers of the control plane's members, once it has had a second. Like a pool, a member
    /// is recorded before its first write.
    pub(super) members: BTreeSet<u32>,
    /// The members that have yet to show that they hold etcd's data. A later job treats such a
    /// member as lost, since its node can be Ready although its join has failed.
    pub(super) unproven: BTreeSet<u32>,
    /// The member that a restore has started, and its backup, until that restore has finished.
    pub(super) restoring: Option<(u32, BackupName)>,
    /// The highest number that a member has had. No number is used twice.
    pub(super) last_member: u32,
    /// Whether the network has what a control plane of several members needs.
    pub(super) is_joinable: bool,
    /// The pools whose nodes reach the API at the first member's own address. They are replaced
    /// before that member can leave.
    pub(super) pinned_pools: BTreeSet<PoolName>,
    /// The version of the machines that release 0.1.0 made, which carry no tag for it.
    pub(super) original_version: Option<KubernetesVersion>,
    /// The spec by which release 0.1.0 made its machines. It is recorded before the spec next changes.
    pub(super) original_spec: Option<Box<SelfManagedSpec>>,
    /// The version of Kubernetes that the add-ons were installed for.
    pub(super) addons_version: Option<KubernetesVersion>,
    /// The pools whose machines are being replaced, with each replacement's progress.
    pub(super) replacements: BTreeMap<PoolName, Replacement>,
    /// When each member's certificates were last renewed in place.
    pub(super) renewals: BTreeMap<u32, Timestamp>,
    /// Whether the add-on that enforces NetworkPolicy is installed.
    pub(super) enforces_policy: bool,
    /// The schedule of backups, recorded once a first backup has shown that it works.
    pub(super) schedule: Option<Backups>,
    /// The schedule that each member has. A member that was off has missed any change.
    pub(super) member_schedules: BTreeMap<u32, Backups>,
    /// The account that has the cluster's backups. It is remembered after they are turned off.
    pub(super) backup_account: Option<ResourceId>,
    /// Whether a delete has removed the container of backups, so that their keys need not be kept.
    pub(super) backups_are_deleted: bool,
}

/// The unfinished replacement of a pool's machines. Azure cannot say which machines are outdated.
/// Each new join token changes the scale set's model, so Azure calls all of them outdated.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replacement {
    /// The fields whose change caused the replacement.
    pub(super) causes: Vec<Path>,
    /// The lowest version among the outdated machines.
    pub(super) version: KubernetesVersion,
    pub(super) outdated: Vec<Instance>,
    /// The outdated machines that go next.
    pub(super) batch: Vec<Instance>,
    /// The scale set's capacity while it has both that batch and its successors.
    pub(super) capacity: u64,
}

/// One change to a cluster's [`Memory`], which a step reports and [`Memory::take`] applies.
pub enum Note {
    Built,
    Pool(PoolName, Pool),
    PoolRemoved(PoolName),
    Tags(Vec<String>),
    TagsRemoved(Vec<String>),
    /// The first resource of this member is about to be written.
    Member(u32),
    /// This member has shown that it holds etcd's data.
    MemberProven(u32),
    MemberScheduled(u32, Option<Backups>),
    MemberRemoved(u32),
    Restoring(Option<(u32, BackupName)>),
    Joinable {
        pinned_pools: BTreeSet<PoolName>,
    },
    OriginalVersion(KubernetesVersion),
    OriginalSpec(Box<SelfManagedSpec>),
    AddonsVersion(KubernetesVersion),
    /// A pool's replacement has begun, or has chosen its next batch.
    Replacing(PoolName, Pool, Replacement),
    BatchRemoved(PoolName),
    Renewed(u32, Timestamp),
    EnforcesPolicy(bool),
    Schedule(Option<Backups>),
    BackupAccount(ResourceId),
    BackupsDeleted,
}

impl Memory {
    /// Returns the sealed secrets that the cluster needs. Any that is not listed here is deleted.
    pub fn secrets(&self) -> Vec<Uuid> {
        self.authority.iter().copied().collect()
    }

    pub fn take(&mut self, note: Note) {
        match note {
            Note::Built => self.is_built = true,
            Note::Pool(name, pool) => {
                self.pools.insert(name, pool);
            }
            Note::PoolRemoved(name) => {
                self.pools.remove(&name);
                self.end_replacement(&name);
            }
            Note::Tags(names) => self.tags.extend(names),
            Note::TagsRemoved(names) => self.tags.retain(|name| !names.contains(name)),
            Note::Member(number) => {
                if self.members.insert(number) {
                    self.unproven.insert(number);
                    // The first member is recorded only once the cluster gets a second.
                    if number == 1 {
                        self.members.insert(0);
                    }
                }
                self.last_member = self.last_member.max(number);
            }
            Note::MemberProven(number) => {
                self.unproven.remove(&number);
            }
            Note::MemberScheduled(number, schedule) => {
                self.member_schedules.remove(&number);
                self.member_schedules.extend(schedule.map(|schedule| (number, schedule)));
            }
            Note::Restoring(restore) => self.restoring = restore,
            Note::MemberRemoved(number) => {
                self.unproven.remove(&number);
                self.member_schedules.remove(&number);
                self.members.remove(&number);
                self.renewals.remove(&number);
            }
            Note::Joinable { pinned_pools } => {
                self.is_joinable = true;
                self.pinned_pools.extend(pinned_pools);
            }
            Note::OriginalVersion(version) => {
                self.original_version = self.original_version.or(Some(version))
            }
            Note::OriginalSpec(spec) => self.original_spec = Some(spec),
            Note::AddonsVersion(version) => self.addons_version = Some(version),
            Note::Replacing(name, pool, replacement) => {
                self.pools.insert(name.clone(), pool);
                self.replacements.insert(name, replacement);
            }
            Note::BatchRemoved(name) => {
                let Some(replacement) = self.replacements.get_mut(&name) else { return };
                let batch = std::mem::take(&mut replacement.batch);
                replacement.outdated.retain(|instance| !batch.contains(instance));
                if replacement.outdated.is_empty() {
                    self.end_replacement(&name);
                }
            }
            Note::Renewed(number, time) => {
                self.renewals.insert(number, time);
            }
            Note::EnforcesPolicy(is_on) => self.enforces_policy = is_on,
            Note::Schedule(schedule) => self.schedule = schedule,
            Note::BackupAccount(account) => {
                self.backup_account = Some(account);
                self.backups_are_deleted = false;
            }
            Note::BackupsDeleted => self.backups_are_deleted = true,
        }
    }

    fn end_replacement(&mut self, pool: &PoolName) {
        self.replacements.remove(pool);
        self.pinned_pools.remove(pool);
    }
}

/// The key under which [`Health`] is stored among the resources. No part has this key.
const HEALTH: &str = "health";

/// What an observation learns from the cluster itself, and not from Azure.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Health {
    /// The names of the members whose nodes are Ready, or `None` if the API server did not answer.
    pub ready_members: Option<BTreeSet<String>>,
    /// The version that the API server reports, while only release 0.1.0's machine runs it.
    pub original_version: Option<KubernetesVersion>,
    pub authority_ends_at: Option<Timestamp>,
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

    pub(super) fn health(&self) -> Option<Health> {
        Health::deserialize(self.0.get(HEALTH)?).ok()
    }

    pub(super) fn set_health(&mut self, health: &Health) {
        self.0.insert(HEALTH.into(), serde_json::json!(health));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
