//! Fills in the values that a `PATCH` or a `PUT` leaves out, from the stored spec and from the last
//! observation of the cluster.

use serde_json::{Value, json};

use super::{Before, WORKSPACES, passed_version, unmanaged_pool, version_path};
use crate::aks::fields::{CLUSTER, Rule, aks_path, field_at, pool_at, pool_path};
use crate::aks::import::import_pool_into;
use crate::aks::observation::{node_count, pool};
use crate::aks::spec::{Plugin, PluginMode};
use crate::azure::resource::text;
use crate::input::{Path, Scope};

/// The cluster's fields and sections that a `PUT` keeps if it leaves them out altogether. Adoption
/// fills them in, and a document that does not know of one must not turn it off.
const KEPT_IF_LEFT_OUT: [&str; 11] = [
    "diagnostics",
    "prometheus",
    "localAccounts",
    "azurePolicy",
    "keyVaultSecretsProvider",
    "defender",
    "imageCleaner",
    "autoscalerProfile",
    "keda",
    "verticalPodAutoscaler",
    "storageDrivers",
];
/// The fields and sections of a pool that a `PUT` keeps if it leaves them out altogether.
const KEPT_IN_POOLS: [&str; 16] = [
    "vmSize",
    "mode",
    "os",
    "osSku",
    "osDiskType",
    "maxUnavailable",
    "drainTimeoutMinutes",
    "nodeSoakMinutes",
    "gpu",
    "encryptionAtHost",
    "fips",
    "subnetId",
    "podSubnetId",
    "tags",
    "kubelet",
    "linuxOs",
];

/// Adds to `merged` the values that a `PATCH` implies. Both documents start at the root of the
/// cluster's spec.
pub fn complete_patch(before: &Before, patch: &Value, merged: &mut Value) {
    let stored = json!({"aks": before.spec});
    keep_observed_workspaces(before, merged);
    for (path, mut whole) in pools_taken_over(before, merged) {
        if path.find(merged)["autoscaling"].is_object() {
            json_patch::merge(&mut whole, &json!({"count": null}));
        }
        json_patch::merge(&mut whole, path.find(merged));
        // Only the patch itself still has its nulls, which take values out.
        if path.find(patch).is_object() {
            json_patch::merge(&mut whole, path.find(patch));
        }
        path.set(merged, &whole);
        if let Some(name) = pool_at(&path).filter(|_| whole["count"].is_null()) {
            keep_observed_count(before, &name, merged);
        }
    }
    keep(&stored, &aks_path("kubernetesVersion"), merged);
    // Keep the stored plugin. The default is overlay, and a default must never start a migration.
    if before.owner.claimed && aks_path("network.plugin").find(merged).is_null() {
        keep(&stored, &aks_path("network.plugin"), merged);
        keep(&stored, &aks_path("network.pluginMode"), merged);
        keep(&stored, &aks_path("network.podCidr"), merged);
    }
    for (name, old) in &before.spec.node_pools {
        let path = pool_path(name.as_str());
        let named = path.find(patch);
        let count = path.child("count");
        if !path.find(merged).is_object() || !named["count"].is_null() {
            continue;
        } else if named["autoscaling"].is_object() {
            // The autoscaler now owns the count, and the old count may lie outside its range.
            json_patch::merge(merged, &count.patch(Value::Null));
        } else if old.autoscaling.is_some() {
            keep_observed_count(before, name.as_str(), merged);
        }
    }
}

/// Fills in the stored values that a `PUT` keeps when it leaves them out. It also keeps each stored
/// version that the document would downgrade.
pub fn complete_replacement(before: &Before, document: &mut Value) {
    if !document["aks"].is_object() {
        return;
    }
    let stored = json!({"aks": before.spec});
    keep_newer_versions(before, &stored, document);
    let kept: Vec<_> = CLUSTER
        .iter()
        .filter(|field| {
            field.is_kept && before.owner.claimed && network_allows(field.name, document)
        })
        .map(|field| field.name)
        .collect();
    let others = ["kubernetesVersion", "nodePools", "clusterName", "oidcIssuer"];
    for name in kept.into_iter().chain(others).chain(KEPT_IF_LEFT_OUT) {
        // Keep the whole `linux` section, because half of it would not be valid.
        keep(&stored, &aks_path(if name.starts_with("linux") { "linux" } else { name }), document);
    }
    for path in workspaces_left_out(document) {
        keep(&stored, &path, document);
    }
    keep_observed_workspaces(before, document);
    for (path, observed) in pools_taken_over(before, document) {
        let is_autoscaled = path.find(document)["autoscaling"].is_object();
        let observed = path.patch(observed);
        for field in ["vmSize", "mode", "os"].into_iter().chain((!is_autoscaled).then_some("count"))
        {
            keep(&observed, &path.child(field), document);
        }
    }
    for (name, old) in &before.spec.node_pools {
        let path = pool_path(name.as_str());
        if !path.find(document).is_object() {
            continue;
        }
        // A surge of zero is valid only together with `maxUnavailable`, so the two stay together.
        if path.find(document)["maxUnavailable"].is_null()
            && old.max_unavailable.as_ref().is_some_and(|nodes| !nodes.is_zero())
        {
            keep(&stored, &path.child("maxSurge"), document);
        }
        for field in KEPT_IN_POOLS {
            keep(&stored, &path.child(field), document);
        }
        if path.find(document)["count"].is_null() && old.autoscaling.is_some() {
            keep_observed_count(before, name.as_str(), document);
        } else if path.find(document)["autoscaling"].is_null() {
            keep(&stored, &path.child("count"), document);
        }
    }
}

/// Replaces each version in `document` that would be a downgrade with the stored version. A file
/// falls behind whenever a rollout or Azure upgrades its cluster, and must still apply afterwards.
fn keep_newer_versions(before: &Before, stored: &Value, document: &mut Value) {
    let pools = before.spec.node_pools.keys().map(|name| Some(name.as_str()));
    for pool in pools.chain([None]) {
        let path = version_path(pool);
        let given = text(path.find(document)).trim().parse().ok();
        if given.is_some_and(|given| passed_version(before, pool, given).is_some()) {
            path.set(document, path.find(stored));
        }
    }
}

/// Whether the network that `document` asks for can have `field` at all.
fn network_allows(field: &str, document: &Value) -> bool {
    let network = &document["aks"]["network"];
    match field {
        "network.pluginMode" => text(&network["plugin"])
            .parse()
            .ok()
            .is_none_or(|plugin: Plugin| plugin == Plugin::Azure),
        "network.podCidr" => text(&network["pluginMode"]).parse() != Ok(PluginMode::Flat),
        _ => true,
    }
}

/// Returns the migration fields that a `PUT` sets. Such a field changes only when a request names
/// it.
pub fn migrations_named_in(document: &Value) -> Scope {
    let is_migration =
        |path: &Path| field_at(path).is_some_and(|field| field.rule == Rule::Migration);
    let given = Path::default().leaves(document).into_iter().filter(|(_, value)| !value.is_null());
    Scope(given.map(|(path, _)| path).filter(is_migration).collect())
}

/// Returns the pools that `document` adds to the spec although Azure has them already. Each comes with
/// its path, and with a spec of the pool as Azure has it.
fn pools_taken_over(before: &Before, document: &Value) -> Vec<(Path, Value)> {
    let given = document["aks"]["nodePools"].as_object().into_iter().flatten();
    let taken_over = |(key, _): (&String, &Value)| {
        let profile = unmanaged_pool(before, key.trim())?;
        Some((pool_path(key), json!(import_pool_into(before.spec, profile)?)))
    };
    given.filter(|(_, pool)| pool.is_object()).filter_map(taken_over).collect()
}

/// Returns the paths of the workspaces that `document` leaves out of a section that it has.
fn workspaces_left_out(document: &Value) -> Vec<Path> {
    let has_section = |field: &&str| {
        field.split_once('.').is_some_and(|(section, _)| document["aks"][section].is_object())
    };
    let paths = WORKSPACES.into_iter().filter(has_section).map(aks_path);
    paths.filter(|path| path.find(document).is_null()).collect()
}

/// Keeps the workspace of an add-on that somebody else turned on, so that no default replaces it.
fn keep_observed_workspaces(before: &Before, document: &mut Value) {
    let Some(cluster) = before.cluster else { return };
    for path in workspaces_left_out(document) {
        let stored = path.find(&json!({"aks": before.spec})).clone();
        let observed = field_at(&path).map(|field| field.raw(cluster)).filter(|id| *id != "");
        if let Some(id) = observed.filter(|_| stored.is_null()) {
            keep(&path.patch(id.clone()), &path, document);
        }
    }
}

/// Copies the value at `path` from `old` into `document`, unless the document sets that path itself.
fn keep(old: &Value, path: &Path, document: &mut Value) {
    // A section of the wrong type is left for validation to report.
    let mut sections = (0..path.keys().len())
        .map(|depth| path.keys()[..depth].iter().fold(&*document, |value, key| &value[key]));
    let are_sections_valid = sections.all(|section| section.is_object() || section.is_null());
    if are_sections_valid
        && path.find(document).is_null()
        && !path.find(old).is_null()
        && document["aks"].is_object()
    {
        json_patch::merge(document, &path.patch(path.find(old).clone()));
    }
}

/// Keeps a pool at its present size when a request turns autoscaling off and gives no count. The
/// size comes from the last observation and may be stale; see `Memory::note_guesses`.
fn keep_observed_count(before: &Before, name: &str, document: &mut Value) {
    let path = pool_path(name);
    if path.find(document)["autoscaling"].is_null()
        && let Some(profile) = before.cluster.and_then(|cluster| pool(cluster, name))
    {
        json_patch::merge(document, &path.child("count").patch(node_count(profile).into()));
    }
}
