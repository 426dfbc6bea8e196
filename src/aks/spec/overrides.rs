//! `armOverrides`: the way to set what Fleetyard does not model.

use serde_json::Value;

use crate::aks::fields::{CLUSTER, Field};
use crate::input::{Node, Path, Read};

/// Modelled, though not through the table of fields.
const ALSO_MODELLED: [&str; 9] = [
    "id",
    "name",
    "location",
    "properties.kubernetesVersion",
    "properties.agentPoolProfiles",
    "properties.powerState",
    "properties.resourceUID",
    "properties.servicePrincipalProfile",
    "properties.addonProfiles.omsagent",
];
const SECRETS: [&str; 2] =
    ["properties.windowsProfile.adminPassword", "properties.aadProfile.serverAppSecret"];
const MAX_VALUES: usize = 200;

/// `spec` is the `aks` section that the overrides are in.
pub(super) fn read(node: &Node, spec: &Value) -> Read<Value> {
    if !node.value().is_object() {
        return Err(node.fault("must be an object, shaped like the cluster's ARM body"));
    }
    let leaves = Path::default().leaves(node.value());
    if leaves.len() > MAX_VALUES {
        return Err(node.fault(format!("has {} values; the limit is {MAX_VALUES}", leaves.len())));
    }
    let mut overrides = serde_json::json!({});
    for (path, value) in leaves {
        // ARM ignores letter case in field names.
        let folded = Path::dotted(&path.to_string().to_lowercase());
        let touches = |arm: &str| folded.overlaps(&Path::dotted(&arm.to_lowercase()));
        let claims_it = |field: &&Field| {
            touches(field.arm)
                && !(field.is_overridable && Path::dotted(field.name).find(spec).is_null())
        };
        if let Some(field) = CLUSTER.iter().find(claims_it) {
            node.at(&path).fault(format!("Fleetyard models this; use aks.{}", field.name));
        } else if ALSO_MODELLED.into_iter().any(touches) {
            node.at(&path).fault("Fleetyard manages this itself");
        } else if SECRETS.into_iter().any(touches) {
            node.at(&path).fault("is a secret, and overrides are stored and shown in the clear");
        } else if value.is_null() {
            node.at(&path).fault(
                "must have a value; to turn something off, set it to false or to an empty value",
            );
        }
        json_patch::merge(&mut overrides, &path.patch(value.clone()));
    }
    Ok(overrides)
}
