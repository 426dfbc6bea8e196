use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::MAX_SKEW;
use super::node::{self, EvictionPolicy, OsSku, Priority, Surge};
use crate::azure::VmSize;
use crate::input::{FromInput, KubernetesVersion, Labels, Node, Read, choice};
use crate::nodes::{PoolName, Taint, read_zones};

pub const MAX_POOLS: usize = 100;
const MAX_NODES: u32 = 1000;
const DEFAULT_NAME: &str = "system";
const DEFAULT_COUNT: u32 = 3;
const SYSTEM_PODS: u32 = 30;

choice! {
    /// A system pool also runs Kubernetes' own pods. The default is `system` for a cluster's only
    /// pool and for one called `system`, and `user` for the rest.
    PoolMode { System = "system", User = "user" }
}

/// A set of identical nodes. Changing its VM size, zones, priority, disk or pod limit replaces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodePool {
    /// The nodes' VM size. The default is Standard_D4s_v5.
    #[schema(required = false)]
    pub vm_size: VmSize,
    /// The number of nodes, which is 3 by default. With `autoscaling`, it is only the starting
    /// number.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 1000)]
    pub count: Option<u32>,
    #[schema(required = false)]
    pub mode: PoolMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autoscaling: Option<Autoscaling>,
    /// Pins the pool to a Kubernetes version, which it keeps when the cluster is upgraded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubernetes_version: Option<KubernetesVersion>,
    /// Availability zones, such as `["1", "2", "3"]`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub zones: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Priority>,
    /// The most to pay for a spot node, in US dollars an hour. The value -1 means the regular
    /// price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spot_max_price: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub eviction_policy: Option<EvictionPolicy>,
    /// The Kubernetes labels to put on the nodes.
    #[serde(default, skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    /// The Kubernetes taints to put on the nodes.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub taints: BTreeSet<Taint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub os_sku: Option<OsSku>,
    /// The size of each node's disk.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 30, maximum = 2048)]
    pub os_disk_size_gb: Option<u32>,
    /// The most pods on one node.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(minimum = 10, maximum = 250)]
    pub max_pods: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_surge: Option<Surge>,
}

/// The range within which the cluster autoscaler sizes a pool.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Autoscaling {
    /// The fewest nodes.
    #[schema(maximum = 1000)]
    pub min: u32,
    /// The most nodes.
    #[schema(minimum = 1, maximum = 1000)]
    pub max: u32,
}

impl NodePool {
    pub fn starting_count(&self) -> u32 {
        self.count.or(self.autoscaling.map(|range| range.min)).unwrap_or(DEFAULT_COUNT)
    }

    fn read(
        node: &Node,
        default_mode: PoolMode,
        cluster_version: Option<KubernetesVersion>,
    ) -> Read<Self> {
        node.object(|fields| {
            let vm_size = fields.optional("vmSize");
            let count = fields.optional_with("count", |node| node.integer(0..=MAX_NODES));
            let mode = fields.optional("mode").map(|mode| mode.unwrap_or(default_mode));
            let autoscaling = fields.optional::<Autoscaling>("autoscaling");
            let for_system = matches!(mode, Ok(PoolMode::System));
            let kubernetes_version =
                fields.optional_with("kubernetesVersion", |node| read_pin(node, cluster_version));
            let zones = fields.optional_with("zones", read_zones);
            let spot = node::read_spot(fields, for_system);
            let labels = fields.optional_with("labels", node::read_labels);
            let taints =
                fields.optional_with("taints", |taints| node::read_taints(taints, for_system));
            let os_sku = fields.optional("osSku");
            let os_disk_size_gb =
                fields.optional_with("osDiskSizeGb", |node| node.integer(30..=2048));
            let max_pods = fields.optional_with("maxPods", |node| node.integer(10..=250));
            let max_surge = fields.optional("maxSurge");

            if for_system {
                let needs_a_node = "a system pool needs at least one node";
                if matches!(count, Ok(Some(0))) {
                    fields.fault("count", needs_a_node);
                }
                if matches!(autoscaling, Ok(Some(Autoscaling { min: 0, .. }))) {
                    node.child("autoscaling").child("min").fault(needs_a_node);
                }
            }
            let (count, autoscaling) = (count?, autoscaling?);
            if let (Some(count), Some(Autoscaling { min, max })) = (count, autoscaling)
                && !(min..=max).contains(&count)
            {
                fields.fault("count", format!("is outside the autoscaling range, {min} to {max}"));
            }
            let fewest = autoscaling.map(|range| range.min).or(count).unwrap_or(DEFAULT_COUNT);
            let lacks_room = |pods: u32| (1..SYSTEM_PODS).contains(&(pods * fewest));
            if for_system && matches!(max_pods, Ok(Some(pods)) if lacks_room(pods)) {
                let room = format!("{SYSTEM_PODS} pods on its {fewest} nodes together");
                fields.fault("maxPods", format!("a system pool needs room for {room}"));
            }
            let (priority, spot_max_price, eviction_policy) = spot?;
            Ok(Self {
                vm_size: vm_size?.unwrap_or_else(default_size),
                count: count.or(autoscaling.is_none().then_some(DEFAULT_COUNT)),
                mode: mode?,
                autoscaling,
                kubernetes_version: kubernetes_version?,
                zones: zones?.unwrap_or_default(),
                priority,
                spot_max_price,
                eviction_policy,
                labels: labels?.unwrap_or_default(),
                taints: taints?.unwrap_or_default(),
                os_sku: os_sku?,
                os_disk_size_gb: os_disk_size_gb?,
                max_pods: max_pods?,
                max_surge: max_surge?,
            })
        })
    }
}

impl FromInput for Autoscaling {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let min = fields.required_with("min", |node| node.integer(0..=MAX_NODES));
            let max = fields.required_with("max", |node| node.integer(1..=MAX_NODES));
            let (min, max) = (min?, max?);
            if max < min {
                return Err(fields.fault("max", format!("is below min, which is {min}")));
            }
            Ok(Self { min, max })
        })
    }
}

fn read_pin(node: &Node, cluster_version: Option<KubernetesVersion>) -> Read<KubernetesVersion> {
    let pin = KubernetesVersion::from_input(node)?;
    match cluster_version {
        Some(cluster)
            if pin.minors_ahead_of(cluster) > 0 || (cluster.has_patch() && pin > cluster) =>
        {
            Err(node.fault(format!("{pin} is newer than the cluster's {cluster}")))
        }
        Some(cluster) if cluster.minors_ahead_of(pin) > MAX_SKEW => Err(node.fault(format!(
            "{pin} is more than {MAX_SKEW} minor versions behind the cluster's {cluster}"
        ))),
        _ => Ok(pin),
    }
}

pub(super) fn read_pools(
    node: &Node,
    cluster_version: Read<Option<KubernetesVersion>>,
    needs_system_pool: bool,
) -> Read<BTreeMap<PoolName, NodePool>> {
    let given = node.value().as_object().into_iter().flatten().filter(|(_, pool)| !pool.is_null());
    let given: Vec<_> = given.collect();
    let default_mode = |name: &str| {
        if (given.len() == 1 && needs_system_pool) || name.trim() == DEFAULT_NAME {
            PoolMode::System
        } else {
            PoolMode::User
        }
    };
    let pools = node.map(MAX_POOLS, |name, pool| {
        NodePool::read(pool, default_mode(name), cluster_version.unwrap_or(None))
    });

    // Check the raw input, so that another fault in a pool does not hide this one.
    let all_for_users = given.iter().all(|(name, pool)| {
        pool["mode"].as_str().map_or(Ok(default_mode(name)), str::parse) == Ok(PoolMode::User)
    });
    if needs_system_pool && node.value().is_object() && all_for_users {
        return Err(node.fault("needs at least one pool with mode 'system'"));
    }
    pools
}

pub(super) fn default_pools() -> BTreeMap<PoolName, NodePool> {
    let pools = serde_json::json!({DEFAULT_NAME: {}});
    crate::input::read(&pools, |node| read_pools(node, Ok(None), true))
        .expect("the defaults are valid")
}

fn default_size() -> VmSize {
    "Standard_D4s_v5".parse().expect("a valid size")
}
