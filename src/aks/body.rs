//! The ARM body of a new cluster.

use serde_json::{Value, json};

use super::owner::OWNER_TAG;
use super::spec::{Network, NodePool, PluginMode, PoolMode, PoolName};
use super::{AksSpec, Owner};

const MAX_DNS_PREFIX: usize = 54;
const MAX_NODE_GROUP_NAME: usize = 80;

pub fn cluster_body(spec: &AksSpec, owner: &Owner) -> Value {
    let mut pools: Vec<_> = spec.node_pools.iter().collect();
    // Tools that came before pool modes take the first pool for the system one.
    pools.sort_by_key(|(_, pool)| pool.mode);
    let mut body = json!({
        "location": spec.location,
        "tags": spec.tags,
        "identity": {"type": "SystemAssigned"},
        "properties": {
            "dnsPrefix": dns_prefix(owner.resource.name()),
            "kubernetesVersion": spec.kubernetes_version,
            "nodeResourceGroup": shortened_node_group(spec, owner),
            "enableRBAC": true,
            "agentPoolProfiles": pools.into_iter().map(pool_profile).collect::<Value>(),
            "networkProfile": network_profile(&spec.network),
        },
    });
    body["tags"][OWNER_TAG] = json!(owner.cluster_id);
    without_nulls(body)
}

fn pool_profile((name, pool): (&PoolName, &NodePool)) -> Value {
    without_nulls(json!({
        "name": name,
        "mode": match pool.mode {
            PoolMode::System => "System",
            PoolMode::User => "User",
        },
        "type": "VirtualMachineScaleSets",
        "osType": "Linux",
        "vmSize": pool.vm_size,
        "count": pool.starting_count(),
        "enableAutoScaling": pool.autoscaling.is_some(),
        "minCount": pool.autoscaling.map(|range| range.min),
        "maxCount": pool.autoscaling.map(|range| range.max),
    }))
}

fn network_profile(network: &Network) -> Value {
    json!({
        "networkPlugin": network.plugin,
        "networkPluginMode": network.plugin_mode.filter(|mode| *mode == PluginMode::Overlay),
        "networkPolicy": network.policy,
        "podCidr": network.pod_cidr,
        "serviceCidr": network.service_cidr,
        "dnsServiceIP": network.dns_service_ip,
        "loadBalancerSku": "standard",
    })
}

fn dns_prefix(cluster_name: &str) -> String {
    let prefix: String = cluster_name.replace('_', "-").chars().take(MAX_DNS_PREFIX).collect();
    prefix.trim_end_matches('-').into()
}

/// None while Azure's own default is short enough for Azure to accept.
fn shortened_node_group(spec: &AksSpec, owner: &Owner) -> Option<String> {
    let default = format!("MC_{}_{}_{}", spec.resource_group, owner.resource.name(), spec.location);
    (default.chars().count() > MAX_NODE_GROUP_NAME).then(|| {
        // The end of the id is its random part.
        let suffix = format!("_{}", &owner.cluster_id.simple().to_string()[24..]);
        default.chars().take(MAX_NODE_GROUP_NAME - suffix.len()).chain(suffix.chars()).collect()
    })
}

fn without_nulls(patch: Value) -> Value {
    let mut merged = json!({});
    json_patch::merge(&mut merged, &patch);
    merged
}
