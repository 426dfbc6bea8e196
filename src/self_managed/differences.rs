//! Lists how a cluster in Azure differs from its spec. The same list is reported as drift and given
//! to the planner, so the two always agree.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::network::API_RULE;
use super::{Part, Subject, spec_path};
use crate::azure::resource::{self, State, items, provisioning_state};
use crate::input::Path;
use crate::jobs::FieldChange;

/// The properties that are compared with Azure, because a manual change to one could cut the
/// cluster off or expose it.
const WATCHED: [&str; 7] = [
    "securityRules",
    "subnets",
    "probes",
    "loadBalancingRules",
    "ipConfigurations",
    "networkSecurityGroup",
    "publicIpAddresses",
];

/// What a job must do to remove a difference.
#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    /// The part must be created, repaired or grown.
    Write,
    /// The tag of this name must be set or removed.
    Tag(String),
    /// The pool has more machines than the spec asks for.
    Shrink,
    /// The pool has left the spec.
    Remove,
    /// Members must join or leave the control plane.
    Members,
    /// The part's machines must be replaced, which a request has to confirm.
    Replace,
    /// A replacement that was confirmed has broken off.
    FinishReplacing,
    /// The part's machines run an older version of Kubernetes than the spec has.
    Upgrade,
    /// The members' schedule of backups must be set or ended.
    Schedule,
    /// The enforcement of NetworkPolicy must be turned on or off.
    NetworkPolicy,
}

impl Remedy {
    /// Whether the remedy replaces the part's machines.
    pub fn replaces(&self) -> bool {
        matches!(self, Self::Replace | Self::FinishReplacing | Self::Upgrade)
    }
}

pub struct Difference {
    pub part: Part,
    pub remedy: Remedy,
    pub path: Path,
    pub change: FieldChange,
}

impl Difference {
    pub fn of(part: &Part, remedy: Remedy, (path, from, to): (Path, Value, Value)) -> Self {
        let change = FieldChange { path: path.to_string(), from, to };
        Self { part: part.clone(), remedy, path, change }
    }
}

impl Subject<'_> {
    /// Returns the drift, with one entry for each field, however many resources differ in it.
    pub fn drift(self) -> Vec<FieldChange> {
        let mut changes: Vec<_> =
            self.differences().into_iter().map(|difference| difference.change).collect();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes.dedup_by(|later, first| later.path == first.path);
        changes
    }

    pub(super) fn differences(self) -> Vec<Difference> {
        let mut found: Vec<_> =
            self.parts().iter().flat_map(|part| self.differences_in(part)).collect();
        found.extend(self.control_plane_differences());
        found.extend(self.spec.node_pools.keys().flat_map(|name| self.pool_differences(name)));
        found.extend(self.schedule_difference());
        found.extend(self.policy_difference());
        found
    }

    /// Compares the spec's `backups` with each healthy member's schedule, and then with the
    /// schedule that a backup has proved to work.
    fn schedule_difference(self) -> Option<Difference> {
        let wanted = self.spec.backups.as_ref();
        let schedule = self
            .members()
            .into_iter()
            .filter(|member| member.is_healthy)
            .map(|member| self.memory.member_schedules.get(&member.number))
            .find(|schedule| *schedule != wanted)
            .unwrap_or(self.memory.schedule.as_ref());
        setting_difference(Remedy::Schedule, "backups", json!(schedule), json!(wanted))
    }

    fn policy_difference(self) -> Option<Difference> {
        let enforced = json!(self.memory.enforces_policy);
        let wanted = json!(self.spec.network_policy);
        setting_difference(Remedy::NetworkPolicy, "networkPolicy", enforced, wanted)
    }

    fn differences_in(self, part: &Part) -> Vec<Difference> {
        let current = self.resources.of(part);
        let mut found = Vec::new();
        // The control plane is mended by replacing a member, and never by making its parts again.
        let is_member = part.member().is_some() && !self.is_starting();
        if is_member && current.is_null() {
            return found;
        }
        let mut note = |remedy, path: Path, from, to| {
            found.push(Difference::of(part, remedy, (path, from, to)));
        };
        let wanted = part.path().find(&json!({"selfManaged": self.spec})).clone();
        if let Some(name) = part.pool().filter(|_| wanted.is_null()) {
            note(Remedy::Remove, part.path(), json!(self.memory.pools.get(name)), wanted);
            return found;
        } else if current.is_null() {
            let wanted = if wanted.is_null() { part.title().into() } else { wanted };
            note(Remedy::Write, part.path(), Value::Null, wanted);
            return found;
        } else if part.pool().is_some() && current["sku"]["capacity"] != wanted["count"] {
            let is_too_large = capacity(current) > wanted["count"].as_u64();
            note(
                if is_too_large { Remedy::Shrink } else { Remedy::Write },
                part.path().child("count"),
                current["sku"]["capacity"].clone(),
                wanted["count"].clone(),
            );
        }
        // Do not repair a pool that is about to shrink. The write would ask again for the capacity
        // that Azure may just have refused.
        let shrinks = matches!(part, Part::Pool(_)) && capacity(current) > wanted["count"].as_u64();
        if State::of(current) != State::Succeeded && !shrinks && !(is_member && part.is_machines())
        {
            note(
                Remedy::Write,
                part.path(),
                provisioning_state(&current["properties"]).into(),
                "Succeeded".into(),
            );
        }
        if let Ok(body) = self.body(part)
            && let Some(name) = unmet(&body, current)
        {
            let rule = items(&current["properties"]["securityRules"])
                .iter()
                .find(|rule| rule["name"] == API_RULE);
            let (from, to) = match rule.map(|rule| &rule["properties"]["sourceAddressPrefixes"]) {
                Some(allowed) if !meets(&wanted, allowed) => (allowed.clone(), wanted),
                _ => (current["properties"][name].clone(), body["properties"][name].clone()),
            };
            note(Remedy::Write, part.path(), from, to);
        }
        let names: BTreeSet<_> = self.spec.tags.0.keys().chain(&self.memory.tags).collect();
        for name in names.into_iter().filter(|_| part.takes_tags()) {
            let (has, wants) = (resource::tag(current, name), self.wanted_tag(name));
            if has != wants {
                note(
                    Remedy::Tag(name.clone()),
                    spec_path("tags").child(name),
                    json!(has),
                    json!(wants),
                );
            }
        }
        found
    }

    /// Returns the tags that Fleetyard once set, and that are now in neither the spec nor Azure.
    pub(super) fn tags_taken_out(&self) -> Vec<String> {
        let is_gone = |name: &&String| {
            self.wanted_tag(name).is_none()
                && self.resources.0.values().all(|part| resource::tag(part, name).is_none())
        };
        self.memory.tags.iter().filter(is_gone).cloned().collect()
    }

    /// Returns the spec's value for a tag. Like Azure, it ignores letter case in the tag's name.
    pub(super) fn wanted_tag(&self, name: &str) -> Option<&str> {
        self.spec
            .tags
            .0
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

/// Compares a setting that belongs to the whole cluster. The first member's machine stands for the
/// cluster, since every difference has a part.
fn setting_difference(remedy: Remedy, field: &str, from: Value, to: Value) -> Option<Difference> {
    (from != to).then(|| Difference::of(&Part::Machine, remedy, (spec_path(field), from, to)))
}

pub fn capacity(scale_set: &Value) -> Option<u64> {
    scale_set["sku"]["capacity"].as_u64()
}

/// Returns the first watched property in which `current` does not match `body`.
pub fn unmet(body: &Value, current: &Value) -> Option<&'static str> {
    WATCHED.into_iter().find(|name| !meets(&body["properties"][name], &current["properties"][name]))
}

/// Whether `current` has everything in `wanted`. The comparison is loose, because Azure adds
/// fields, others add named entries, and ids come back in any letter case.
fn meets(wanted: &Value, current: &Value) -> bool {
    match wanted {
        Value::Null => true,
        Value::Object(fields) => fields.iter().all(|(name, value)| meets(value, &current[name])),
        Value::Array(entries) => {
            let may_have_more = entries.iter().all(Value::is_object);
            (may_have_more || entries.len() == items(current).len())
                && entries
                    .iter()
                    .all(|entry| items(current).iter().any(|other| meets(entry, other)))
        }
        Value::String(text) => {
            current.as_str().is_some_and(|other| other.eq_ignore_ascii_case(text))
        }
        Value::Bool(_) | Value::Number(_) => wanted == current,
    }
}

/// Merges `wanted` into a resource. It keeps what others have added, such as the cloud provider's
/// rules and back-end pools.
pub fn overlay(current: &mut Value, wanted: &Value) {
    match (current, wanted) {
        // Replace a security rule whole, because its kinds of source exclude one another.
        (current, _) if wanted["priority"].is_number() => *current = wanted.clone(),
        (Value::Object(present), Value::Object(fields)) => fields
            .iter()
            .for_each(|(name, value)| overlay(present.entry(name).or_insert(Value::Null), value)),
        (Value::Array(present), Value::Array(entries))
            if entries.iter().all(|entry| entry["name"].is_string()) =>
        {
            for entry in entries {
                match present.iter_mut().find(|other| meets(&entry["name"], &other["name"])) {
                    Some(other) => overlay(other, entry),
                    None => present.push(entry.clone()),
                }
            }
        }
        (current, _) => *current = wanted.clone(),
    }
}
