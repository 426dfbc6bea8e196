//! Builds the bodies of writes to Azure. An update starts from the JSON that Azure returned, so
//! that it keeps every setting that it does not change.

use serde_json::{Value, json};

use super::Owner;
use super::companions::add_companions;
use super::fields::{CLUSTER, Slot, aks_path, lookup, store};
use super::observation::{node_count, pool, running_version};
use super::spec::{AksSpec, NodePool};
use super::support::identity_of;
use super::wanted::Wanted;
use crate::azure::ownership::OWNER_TAG;
use crate::azure::resource::{items, pools, text};
use crate::input::{KubernetesVersion, Path, Scope};

const MAX_DNS_PREFIX: usize = 54;
const MAX_NODE_GROUP_NAME: usize = 80;
const SPOT_MARK: &str = "kubernetes.azure.com/scalesetpriority";

pub fn cluster_body(spec: &AksSpec, owner: &Owner) -> Value {
    let wanted = Wanted::only(spec);
    let mut pools: Vec<_> = spec.node_pools.iter().collect();
    // List system pools first. Tools that predate pool modes assume that the first pool is one.
    pools.sort_by_key(|(_, pool)| pool.mode);
    let pools = pools.into_iter().map(|(name, pool)| {
        let mut profile = new_pool(
            wanted,
            name.as_str(),
            pool,
            blank_pool(&json!({"vnetSubnetID": spec.network.subnet_id})),
            spec.kubernetes_version,
        );
        profile["name"] = json!(name);
        profile
    });
    let mut body = without_nulls(&json!({
        "location": spec.location,
        "tags": {OWNER_TAG: owner.cluster_id},
        "identity": {"type": "SystemAssigned"},
        "properties": {
            "dnsPrefix": dns_prefix(owner.resource.name()),
            "kubernetesVersion": spec.kubernetes_version,
            "nodeResourceGroup": shortened_node_group(spec, owner),
            "enableRBAC": true,
            "agentPoolProfiles": pools.collect::<Value>(),
            "networkProfile": {"loadBalancerSku": "standard"},
        },
    }));
    if let (Some(id), Some(slot)) =
        (identity_of(spec, owner), Slot::at(CLUSTER, &Path::dotted("identity.userAssignedId")))
    {
        slot.write(&mut body, &json!(id));
    }
    changed_cluster(wanted, &Scope::everything(), body)
}

pub(super) fn changed_cluster(wanted: Wanted, scope: &Scope, mut cluster: Value) -> Value {
    let mut written = Scope::default();
    for setting in wanted.cluster_settings() {
        if scope.includes(&setting.path) {
            setting.slot.write(&mut cluster, &setting.value);
            written.0.push(setting.path);
        }
    }
    add_companions(wanted, &written, &mut cluster);
    for (path, value) in wanted.overrides() {
        if scope.includes(&aks_path("armOverrides").join(&path)) {
            store(&mut cluster, &path, value.clone());
        }
    }
    cluster
}

pub(super) fn changed_pool(wanted: Wanted, name: &str, scope: &Scope, mut profile: Value) -> Value {
    let settings =
        wanted.pool_settings(name).into_iter().filter(|setting| scope.includes(&setting.path));
    let mut scaling_changed = false;
    for setting in settings {
        scaling_changed |= setting.slot.field.name.starts_with("autoscaling");
        setting.slot.write(&mut profile, &setting.value);
    }
    if scaling_changed {
        let range = wanted.pool(name).and_then(|pool| pool.autoscaling);
        profile["enableAutoScaling"] = range.is_some().into();
        if let Some(range) = range {
            profile["count"] = node_count(&profile).clamp(range.min, range.max).into();
        }
    }
    profile
}

/// Returns the starting profile for a new pool. It copies the subnets of `sibling`, because either
/// all of a cluster's pools name their subnets or none does.
fn blank_pool(sibling: &Value) -> Value {
    without_nulls(&json!({
        "type": "VirtualMachineScaleSets",
        "osType": "Linux",
        "vnetSubnetID": sibling["vnetSubnetID"],
        "podSubnetID": sibling["podSubnetID"],
    }))
}

fn new_pool(
    wanted: Wanted,
    name: &str,
    spec: &NodePool,
    mut start: Value,
    control_plane: Option<KubernetesVersion>,
) -> Value {
    if start["count"].is_null() {
        start["count"] = spec.starting_count().into();
    }
    let mut profile = changed_pool(wanted, name, &Scope::everything(), start);
    if profile["scaleSetPriority"] == "Spot" {
        store(&mut profile, &Path::dotted("upgradeSettings"), Value::Null);
    } else {
        // The profile may be a copy of a spot pool. Remove what a regular pool may not have.
        let taints = profile.get("nodeTaints").map(|taints| {
            items(taints)
                .iter()
                .filter(|taint| !text(taint).starts_with(SPOT_MARK))
                .collect::<Vec<_>>()
        });
        let labels = profile.get("nodeLabels").map(|_| json!({SPOT_MARK: null}));
        let patch = json!({
            "spotMaxPrice": null,
            "scaleSetEvictionPolicy": null,
            "nodeTaints": taints,
            "nodeLabels": labels,
        });
        json_patch::merge(&mut profile, &patch);
    }
    // Azure reads a bare minor version as its newest patch, which may be ahead of the control
    // plane.
    let pin = spec.kubernetes_version.filter(|pin| {
        pin.has_patch() || !control_plane.is_some_and(|version| version.same_minor(*pin))
    });
    store(&mut profile, &Path::dotted("orchestratorVersion"), json!(pin.or(control_plane)));
    profile
}

/// Returns the profile of a pool to add to `cluster`. If the cluster has a pool called `like`, the
/// new pool copies its settings where the spec names none. With `keep_count`, the new pool also has
/// at least as many nodes.
pub(super) fn added_pool(
    wanted: Wanted,
    name: &str,
    cluster: &Value,
    like: &str,
    keep_count: bool,
) -> Option<Value> {
    let spec = wanted.pool(name)?;
    let model = pool(cluster, like);
    let start = match model {
        Some(model) => copy_of(model, spec),
        None => blank_pool(pools(cluster).first().unwrap_or(&Value::Null)),
    };
    let mut profile = new_pool(wanted, name, spec, start, running_version(&cluster["properties"]));
    if let Some(model) = model.filter(|_| keep_count && spec.autoscaling.is_none()) {
        profile["count"] = node_count(&profile).max(node_count(model)).into();
    }
    Some(profile)
}

/// Returns the profile of the temporary pool that carries the load while `name` is replaced. It is
/// as large as the larger of the old and new pools, and has autoscaling off.
pub(super) fn stand_in_pool(wanted: Wanted, name: &str, cluster: &Value) -> Option<Value> {
    let mut profile = added_pool(wanted, name, cluster, name, false)?;
    let old = pool(cluster, name)?;
    let count = node_count(&profile).max(node_count(old));
    json_patch::merge(
        &mut profile,
        &json!({"count": count, "enableAutoScaling": false, "minCount": null, "maxCount": null}),
    );
    Some(profile)
}

fn copy_of(model: &Value, spec: &NodePool) -> Value {
    let mut copy = model.clone();
    let mut not_copied = vec![
        "name",
        "eTag",
        "provisioningState",
        "status",
        "powerState",
        "currentOrchestratorVersion",
    ];
    // Whether a disk can be ephemeral depends on the VM size and on the disk's size.
    let disk = lookup(model, &Path::dotted("osDiskSizeGB"));
    if !text(&model["vmSize"]).eq_ignore_ascii_case(spec.vm_size.as_str())
        || spec.os_disk_size_gb.is_some_and(|size| *disk != size)
    {
        not_copied.push("osDiskType");
    }
    for field in not_copied {
        store(&mut copy, &Path::dotted(field), Value::Null);
    }
    copy
}

fn dns_prefix(cluster_name: &str) -> String {
    let prefix: String = cluster_name.replace('_', "-").chars().take(MAX_DNS_PREFIX).collect();
    prefix.trim_end_matches('-').into()
}

/// Returns a shorter name for the node resource group, if Azure's default name would be too long
/// for Azure to accept.
fn shortened_node_group(spec: &AksSpec, owner: &Owner) -> Option<String> {
    let default = format!("MC_{}_{}_{}", spec.resource_group, owner.resource.name(), spec.location);
    (default.chars().count() > MAX_NODE_GROUP_NAME)
        .then(|| owner.unique_name(&default, MAX_NODE_GROUP_NAME))
}

fn without_nulls(patch: &Value) -> Value {
    let mut merged = json!({});
    json_patch::merge(&mut merged, patch);
    merged
}
