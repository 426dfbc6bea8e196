//! A spec from a cluster that already exists, such that the two do not differ.

use serde_json::{Value, json};

use super::AksSpec;
use super::fields::{CLUSTER, Field, POOL};
use super::observation::running_version;
use crate::azure::ResourceId;
use crate::azure::resource::{pools, text};
use crate::input::{self, Faults, FromInput, Name, Path};

/// Leaves out what is unset, and so stays Azure's to decide.
fn import_fields(table: &'static [Field], arm: &Value) -> Value {
    let mut spec = json!({});
    for slot in table.iter().map(Field::whole) {
        let value = slot.read(arm);
        if !value.is_null() && !slot.unset().is_some_and(|unset| slot.same(&unset, &value)) {
            json_patch::merge(&mut spec, &slot.path().patch(value));
        }
    }
    spec
}

pub(super) fn import_pool(profile: &Value) -> Value {
    let mut pool = import_fields(POOL, profile);
    let not_ours = if profile["enableAutoScaling"] == true { "count" } else { "autoscaling" };
    json_patch::merge(&mut pool, &json!({not_ours: null}));
    pool
}

/// `name` is the cluster's name in Fleetyard.
pub fn import(name: &Name, id: &ResourceId, cluster: &Value) -> Result<AksSpec, Faults> {
    let minor = |part| running_version(part).map(|version| version.without_patch());
    let version = minor(&cluster["properties"]);
    // Windows pools, and those with no one size, are of kinds that Fleetyard does not model.
    let is_modelled =
        |profile: &&Value| profile["vmSize"].is_string() && profile["osType"] != "Windows";
    let pools = pools(cluster).iter().filter(is_modelled).map(|profile| {
        let mut pool = import_pool(profile);
        pool["kubernetesVersion"] = json!(minor(profile).filter(|own| Some(*own) != version));
        (text(&profile["name"]), pool)
    });
    let mut spec = import_fields(CLUSTER, cluster);
    let identity = json!({
        "subscriptionId": id.subscription(),
        "resourceGroup": id.group().name(),
        "clusterName": Some(id.name()).filter(|own| *own != name.as_str()),
        "location": cluster["location"],
        "kubernetesVersion": version,
        "nodePools": pools.collect::<Value>(),
        "tags": {"displayName": null},
    });
    json_patch::merge(&mut spec, &identity);
    for section in ["monitoring", "entra"] {
        if spec[section]["enabled"] != true {
            spec[section] = Value::Null;
        }
    }
    if let Some(name) = spec["tags"]
        .as_object()
        .and_then(|tags| tags.keys().find(|tag| tag.eq_ignore_ascii_case("displayName")))
    {
        let patch = json!({"tags": {name: null}});
        json_patch::merge(&mut spec, &patch);
    }

    // Azure holds values that a request may not, such as its own labels. Those stay unmanaged.
    loop {
        match input::read(&spec, AksSpec::from_input) {
            Err(faults) if faults.0.iter().rev().any(|fault| remove(&mut spec, &fault.path())) => {}
            result => return result,
        }
    }
}

/// Removes the value at `path`, or else the optional section that lacks it. Returns whether it could.
fn remove(spec: &mut Value, path: &Path) -> bool {
    let Some((key, parents)) = path.keys().split_last() else { return false };
    match parents.iter().try_fold(&mut *spec, |value, key| value.get_mut(key)) {
        Some(Value::Array(list)) => key
            .parse()
            .ok()
            .filter(|index| *index < list.len())
            .map(|index| list.remove(index))
            .is_some(),
        Some(Value::Object(members)) if members.contains_key(key) => {
            key != "nodePools" && members.remove(key).is_some()
        }
        _ => parents == ["linux"] && remove(spec, &Path::dotted("linux")),
    }
}
