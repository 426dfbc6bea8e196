//! Reads `armOverrides`, which sets ARM fields that Fleetyard does not model.
//!
//! An override keeps working when a later release adds a spec field for its path. It is then
//! refused only if a request sets that field too. So the lists of refused paths in this file must
//! never grow.

use serde_json::{Value, json};

use crate::aks::fields::{CLUSTER, Field, aks_path};
use crate::aks::{AksSpec, Wanted};
use crate::input::{Fault, Faults, Node, Path, Read};

/// The spec fields whose ARM paths no release has allowed an override to set.
const NEVER_OVERRIDDEN: &[&str] = &[
    "tags",
    "displayName",
    "dnsPrefix",
    "tier",
    "upgradeChannel",
    "nodeOsUpgradeChannel",
    "oidcIssuer",
    "workloadIdentity",
    "appRouting",
    "network.plugin",
    "network.pluginMode",
    "network.policy",
    "network.dataplane",
    "network.podCidr",
    "network.serviceCidr",
    "network.dnsServiceIp",
    "network.outboundType",
    "network.subnetId",
    "apiServer.private",
    "apiServer.privateDnsZoneId",
    "apiServer.allowedCidrs",
    "identity.userAssignedId",
    "entra.enabled",
    "entra.adminGroupIds",
    "entra.azureRbac",
    "entra.tenantId",
    "linux.adminUsername",
    "linux.sshPublicKeys",
    "monitoring.enabled",
    "monitoring.workspaceId",
];
/// The ARM paths that Fleetyard manages outside the table of fields.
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

pub(super) fn read(node: &Node) -> Read<Value> {
    if !node.value().is_object() {
        return Err(node.fault("must be an object, shaped like the cluster's ARM body"));
    }
    let leaves = Path::default().leaves(node.value());
    if leaves.len() > MAX_VALUES {
        return Err(node.fault(format!("has {} values; the limit is {MAX_VALUES}", leaves.len())));
    }
    let mut overrides = json!({});
    for (path, value) in leaves {
        // ARM ignores letter case in field names.
        let folded = Path::dotted(&path.to_string().to_lowercase());
        let touches = |arm: &str| folded.overlaps(&Path::dotted(&arm.to_lowercase()));
        let claims_it =
            |field: &&Field| NEVER_OVERRIDDEN.contains(&field.name) && field.overlaps(&path);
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

/// Refuses an override if the request also sets the spec field for the same ARM path.
///
/// A default does not count as set, since `request` is the body as it arrived. A stored field and
/// override that both come back unchanged are accepted too, so that a cluster can always be sent
/// back as it was read.
pub fn check_overrides(
    old: Option<&AksSpec>,
    new: &AksSpec,
    request: &Value,
) -> Result<(), Faults> {
    let [before, after] = [old, Some(new)].map(|spec| json!({"aks": spec}));
    let is_changed = |path: &Path| path.find(&before) != path.find(&after);
    let mut faults = Vec::new();
    for (arm_path, _) in Wanted::only(new).overrides() {
        let override_path = aks_path("armOverrides").join(&arm_path);
        for field in CLUSTER.iter().filter(|field| field.overlaps(&arm_path)) {
            let field_path = aks_path(field.name);
            let asked = field_path.find(request);
            let is_new = asked != field_path.find(&before) || is_changed(&override_path);
            if !asked.is_null() && is_new {
                let detail = format!("sets the same thing as {field_path}; take one of them out");
                faults.push(Fault::at(&override_path, detail));
            }
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Faults(faults)) }
}
