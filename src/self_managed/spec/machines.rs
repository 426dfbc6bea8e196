use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Network, SubnetName, valid};
use crate::azure::VmSize;
use crate::input::{Fields, Labels, Read};
use crate::nodes::{PoolName, Taint, read_zones};

const MAX_POOLS: usize = 100;
/// The most machines that a scale set with one placement group can hold.
const MAX_NODES: u32 = 100;
const MAX_TAINTS: usize = 64;

/// The settings of the control plane's machine, or of each machine in a pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Machines {
    /// The VM size. The default is Standard_D4s_v5.
    #[schema(required = false)]
    pub vm_size: VmSize,
    /// The name of one of `network.subnets`. It can be left out if there is only one.
    #[schema(required = false)]
    pub subnet: SubnetName,
    /// Availability zones, such as `["1", "2"]`. The control plane takes one at most.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub zones: BTreeSet<String>,
    /// The size of the OS disk in GB. The default is 128.
    #[schema(required = false, minimum = 30, maximum = 2048)]
    pub os_disk_size_gb: u32,
}

/// A scale set of identical nodes. Only its `count` can change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = SelfManagedPool)]
pub struct Pool {
    /// The number of nodes. The default is 3.
    #[schema(required = false, maximum = 100)]
    pub count: u32,
    #[serde(flatten)]
    pub machines: Machines,
    #[serde(default, skip_serializing_if = "Labels::is_empty")]
    pub labels: Labels,
    /// Up to 64 Kubernetes taints to put on the nodes.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub taints: BTreeSet<Taint>,
}

impl Machines {
    fn read(fields: &mut Fields, network: &Read<Network>) -> Read<Self> {
        let vm_size = fields.optional("vmSize");
        let subnet = fields.optional("subnet");
        let zones = fields.optional_with("zones", read_zones);
        let disk = fields.optional_with("osDiskSizeGb", |node| node.integer(30..=2048));
        let network = network.as_ref().map_err(|reported| *reported)?;
        let names: Vec<_> = network.subnets.keys().collect();
        let subnet = match (subnet?, names.as_slice()) {
            (Some(name), _) if names.contains(&&name) => name,
            (None, &[only]) => only.clone(),
            _ => {
                let names: Vec<_> = names.iter().map(|name| name.as_str()).collect();
                let detail =
                    format!("must be exactly one of network.subnets: {}", names.join(", "));
                return Err(fields.fault("subnet", detail));
            }
        };
        Ok(Self {
            vm_size: vm_size?.unwrap_or_else(|| valid("Standard_D4s_v5")),
            subnet,
            zones: zones?.unwrap_or_default(),
            os_disk_size_gb: disk?.unwrap_or(128),
        })
    }

    pub(super) fn read_control_plane(fields: &mut Fields, network: &Read<Network>) -> Read<Self> {
        const ONLY_ONE: &str = "a self-managed cluster has exactly one control-plane node";
        let _ = fields.optional_with("count", |count| {
            if count.value() == 1 { Ok(()) } else { Err(count.fault(ONLY_ONE)) }
        });
        let machine = Self::read(fields, network)?;
        if machine.zones.len() > 1 {
            fields.fault("zones", format!("takes one zone, since {ONLY_ONE}"));
        }
        Ok(machine)
    }
}

impl Pool {
    fn read(fields: &mut Fields, network: &Read<Network>) -> Read<Self> {
        let count = fields.optional_with("count", |node| node.integer(0..=MAX_NODES));
        let labels = fields.optional_with("labels", Labels::for_nodes);
        let taints = fields
            .optional_with("taints", |node| node.list(MAX_TAINTS, |taint| taint.parse::<Taint>()));
        let machines = Machines::read(fields, network)?;
        Ok(Self {
            count: count?.unwrap_or(3),
            machines,
            labels: labels?.unwrap_or_default(),
            taints: taints?.into_iter().flatten().collect(),
        })
    }

    pub fn is_like(&self, other: &Self) -> bool {
        *self == Self { count: self.count, ..other.clone() }
    }
}

pub(super) fn read_pools(
    fields: &mut Fields,
    network: &Read<Network>,
) -> Read<BTreeMap<PoolName, Pool>> {
    let given = fields.optional_with("nodePools", |all| {
        all.map(MAX_POOLS, |_, pool| pool.object(|fields| Pool::read(fields, network)))
    })?;
    match given {
        Some(pools) => Ok(pools),
        None if network.as_ref().is_ok_and(|network| network.subnets.len() > 1) => {
            Err(fields.fault("nodePools", "is required when there are several subnets"))
        }
        None => Ok(BTreeMap::from([(
            valid("nodes"),
            fields.section("nodePools", |fields| Pool::read(fields, network))?,
        )])),
    }
}
