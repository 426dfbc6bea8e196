//! Changing a cluster's configurations: what carries over, what is refused, and what needs confirming.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::fields::SOURCES;
use super::spec::SECRET_PATHS;
use super::{Configuration, Configurations, FluxName, Memory, config_path, kustomization_path};
use crate::input::{Fault, Faults, Path, Scope, Secret};

const FIXED: [&str; 3] = ["backend", "namespace", "scope"];

/// Gives a configuration that replaces `old` those settings that it cannot or should not lose by silence.
pub fn complete_replacement(old: &Value, new: &mut Value) {
    for field in FIXED.into_iter().chain(["locked"]) {
        if new.is_object() && new[field].is_null() {
            new[field] = old[field].clone();
        }
    }
}

/// A patch that removes every kustomization must not bring on the default one. `merged` is the whole `gitops`.
pub fn complete_patch(old: &Configurations, merged: &mut Value) {
    for name in old.0.keys() {
        if let Some(Value::Object(config)) = merged.get_mut(name.as_str()) {
            config.entry("kustomizations").or_insert(json!({}));
        }
    }
}

/// A revealed configuration as a request would give it.
pub fn with_secrets(config: &Configuration) -> Value {
    let mut whole = json!(config);
    json_patch::merge(&mut whole, &config.exposed());
    whole
}

/// A configuration, or a patch to one, as it may be shown.
pub fn without_secrets(config: &Value) -> Value {
    hide(config, |_| true)
}

/// The request that brings back `earlier`. A key that was rotated for the same URL stays rotated.
pub fn restored(earlier: &Value, current: &Value) -> Value {
    let same_url =
        SOURCES.iter().all(|source| earlier[source.name]["url"] == current[source.name]["url"]);
    hide(earlier, |path| same_url && !path.find(current).is_null())
}

fn hide(config: &Value, chosen: impl Fn(&Path) -> bool) -> Value {
    let mut shown = config.clone();
    for path in SECRET_PATHS.map(Path::dotted) {
        if !path.find(config).is_null() && chosen(&path) {
            path.set(&mut shown, &json!(Secret::SET));
        }
    }
    shown
}

#[derive(Default)]
pub struct Consequences {
    /// Configurations to take out of the cluster, whether by this request or an earlier one that broke off.
    pub removed: BTreeSet<FluxName>,
    /// Kustomizations whose workloads go with them.
    pub pruned: Vec<String>,
    pub needs_admin: bool,
}

/// `changed` is what the request gives a new value, and `in_motion` what unfinished jobs may touch.
pub fn review(
    old: &Configurations,
    new: &Configurations,
    memory: &Memory,
    scope: &Scope,
    changed: &Scope,
    in_motion: &Scope,
) -> Result<Consequences, Faults> {
    let (mut consequences, mut faults) = (Consequences::default(), Vec::new());
    let names: BTreeSet<_> = old.0.keys().chain(new.0.keys()).chain(memory.keys()).collect();
    for name in names.into_iter().filter(|name| scope.touches(&config_path(name))) {
        let (root, before, after, deployed) =
            (config_path(name), old.0.get(name), new.0.get(name), memory.get(name));
        let is_locked = before.into_iter().chain(after).any(|config| config.locked)
            || (before.is_none() && deployed.is_some_and(|own| own.locked));
        consequences.needs_admin |= is_locked && (changed.touches(&root) || after.is_none());
        consequences.removed.extend(after.is_none().then(|| name.clone()));

        let [before, after] = [before, after].map(|config| json!(config));
        if before.is_object()
            && after.is_object()
            && (deployed.is_some() || in_motion.touches(&root))
        {
            faults.extend(FIXED.iter().filter(|field| before[field] != after[field]).map(
                |field| {
                    Fault::at(
                        &root.child(field),
                        "cannot change; delete the configuration, and make it again",
                    )
                },
            ));
        }

        let shape =
            deployed.and_then(|own| own.seen.as_ref()).map_or(&Value::Null, |seen| &seen.shape);
        let is_ours = |own: &str| {
            after.is_null()
                || !before["kustomizations"][own].is_null()
                || deployed.is_some_and(|deployed| deployed.kustomizations.contains(own))
        };
        let pruning = [&before, shape]
            .into_iter()
            .flat_map(|config| config["kustomizations"].as_object().into_iter().flatten())
            .filter(|(_, own)| own["prune"] == true);
        let going = pruning.map(|(own, _)| own).filter(|own| {
            is_ours(own)
                && after["kustomizations"][own].is_null()
                && scope.touches(&kustomization_path(name, own))
        });
        let going = BTreeSet::from_iter(going);
        consequences.needs_admin |= is_locked && !going.is_empty();
        consequences.pruned.extend(going.into_iter().map(|own| format!("{name}/{own}")));
    }
    if faults.is_empty() { Ok(consequences) } else { Err(Faults(faults)) }
}
