//! What a cluster needs of the rest of the subscription: quota, addresses and a workspace.

use ipnet::Ipv4Net;
use serde_json::{Value, json};

use super::changes::reimages;
use super::network_profile::gives_nodes_pod_ranges;
use super::{CLUSTER_KIND, pools, refuse};
use crate::simulator::catalog;
use crate::simulator::compute::{Vcpus, add_vcpus};
use crate::simulator::wire::{Outcome, Request, is, items, text};
use crate::simulator::world::World;

fn count(pool: &Value) -> u64 {
    pool["count"].as_u64().unwrap_or(0)
}

/// Counts a pool's nodes, including the surge that a write adds while it reimages them.
fn nodes_needed(pool: &Value, cluster: &Value, old: Option<&Value>) -> u64 {
    if !old.is_some_and(|old| reimages(pool, cluster, old)) || is(&pool["scaleSetPriority"], "Spot")
    {
        return count(pool);
    }
    let max_surge = pool["upgradeSettings"]["maxSurge"].as_str().unwrap_or("10%");
    let surge = match max_surge.strip_suffix('%') {
        Some(percent) => (count(pool) * percent.parse().unwrap_or(0)).div_ceil(100),
        None => max_surge.parse().unwrap_or(0),
    };
    count(pool) + surge.min(count(pool))
}

/// Checks that the pod range is large enough. Under kubenet and overlay, each node takes a /24.
fn check_pod_range(cluster: &Value, old: Option<&Value>) -> Outcome<()> {
    let network = &cluster["properties"]["networkProfile"];
    let range = text(&network["podCidr"]).parse::<Ipv4Net>();
    let Some(range) = range.ok().filter(|_| gives_nodes_pod_ranges(network)) else { return Ok(()) };
    let nodes: u64 = pools(cluster).iter().map(|pool| nodes_needed(pool, cluster, old)).sum();
    let earlier_nodes: u64 = old.into_iter().flat_map(pools).map(count).sum();
    let needed = nodes * 256;
    let available = 1u64 << (32 - range.prefix_len());
    if nodes > earlier_nodes && needed > available {
        let message =
            format!("Pre-allocated IPs {needed} exceeds IPs available {available} in {range}.");
        return refuse("InsufficientSubnetSize", message);
    }
    Ok(())
}

fn addresses_per_node(cluster: &Value, pool: &Value) -> u64 {
    let network = &cluster["properties"]["networkProfile"];
    let flat = is(&network["networkPlugin"], "azure") && network["networkPluginMode"].is_null();
    1 + if flat { pool["maxPods"].as_u64().unwrap_or(0) } else { 0 }
}

impl World {
    fn clusters(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.store.under("/", "").filter(|(_, resource)| resource["type"] == CLUSTER_KIND)
    }

    /// Counts the addresses in `subnet` that are used by every cluster but `except`.
    pub fn addresses_used(&self, subnet: &str, except: &str) -> u64 {
        let of_cluster = |(_, cluster): (_, &Value)| -> u64 {
            let there = pools(cluster).iter().filter(|pool| is(&pool["vnetSubnetID"], subnet));
            there.map(|pool| count(pool) * addresses_per_node(cluster, pool)).sum()
        };
        self.clusters().filter(|(key, _)| *key != except).map(of_cluster).sum()
    }

    /// Returns the routes that kubenet clusters have added to a route table.
    pub fn kubenet_routes(&self, table: &str) -> Vec<Value> {
        let kubenet = self.clusters().filter(|(_, cluster)| {
            is(&cluster["properties"]["networkProfile"]["networkPlugin"], "kubenet")
        });
        let uses_table = |pool: &&Value| {
            self.find(text(&pool["vnetSubnetID"]))
                .is_some_and(|subnet| is(&subnet["properties"]["routeTable"]["id"], table))
        };
        let route = |pool: &Value| json!({"name": format!("aks-{}-00000000-vmss000000____102440024", text(&pool["name"]))});
        kubenet.flat_map(|(_, cluster)| pools(cluster)).filter(uses_table).map(route).collect()
    }

    pub(super) fn check_surroundings(
        &self,
        request: &Request,
        cluster: &Value,
        old: Option<&Value>,
    ) -> Outcome<()> {
        self.check_sizes(cluster)?;
        self.check_quota(request, cluster, old)?;
        let properties = &cluster["properties"];
        check_pod_range(cluster, old)?;
        let subnet = &properties["agentPoolProfiles"][0]["vnetSubnetID"];
        for field in ["vnetSubnetID", "podSubnetID"] {
            if pools(cluster)
                .iter()
                .any(|pool| pool[field].is_null() != pools(cluster)[0][field].is_null())
            {
                return refuse(
                    "InvalidParameter",
                    format!("Either all pools have {field}, or none."),
                );
            }
        }
        if subnet.is_string() {
            self.check_subnet(request, cluster, old, self.linked(subnet)?)?;
        }
        let identities = |cluster: &Value| cluster["identity"]["userAssignedIdentities"].clone();
        if old.is_none_or(|old| identities(old) != identities(cluster)) {
            self.check_roles(cluster, subnet)?;
        }
        let monitoring = &properties["addonProfiles"]["omsagent"];
        if monitoring["enabled"] == true {
            self.linked(&monitoring["config"]["logAnalyticsWorkspaceResourceID"])?;
        }
        Ok(())
    }

    fn check_sizes(&self, cluster: &Value) -> Outcome<()> {
        let offered = catalog::zones(text(&cluster["location"]));
        for pool in pools(cluster) {
            let closed = catalog::size(&pool["vmSize"]).and_then(|size| self.restriction(size));
            if closed.is_some_and(Vec::is_empty) {
                return refuse(
                    "VMSizeNotSupported",
                    format!("The size {} is closed to this subscription.", text(&pool["vmSize"])),
                );
            }
            let usable = |zone: &str| {
                offered.contains(&zone)
                    && closed.is_none_or(|closed| !closed.iter().any(|other| other == zone))
            };
            if let Some(zone) =
                items(&pool["availabilityZones"]).iter().find(|zone| !usable(text(zone)))
            {
                return refuse(
                    "AvailabilityZoneNotSupported",
                    format!("The zone {zone} is not supported for this pool."),
                );
            }
        }
        Ok(())
    }

    fn check_quota(&self, request: &Request, cluster: &Value, old: Option<&Value>) -> Outcome<()> {
        let subscription = request.ancestor(2);
        let own = request.ancestor(8);
        let region = text(&cluster["location"]);
        let neighbours = self
            .clusters()
            .filter(|(key, other)| key.starts_with(&subscription) && other["location"] == region);
        if old.is_none() && neighbours.count() >= self.settings.cluster_quota {
            return refuse(
                "ManagedClusterCountExceedsQuotaLimit",
                format!("The subscription has no room for another cluster in {region}."),
            );
        }
        let used = self.vcpus_used(&subscription, region, &own);
        let mut needed = Vcpus::new();
        let mut held = Vcpus::new();
        pools(cluster)
            .iter()
            .for_each(|pool| add_vcpus(&mut needed, pool, nodes_needed(pool, cluster, old)));
        old.into_iter().flat_map(pools).for_each(|pool| add_vcpus(&mut held, pool, count(pool)));
        for (quota, needed) in
            needed.iter().filter(|(quota, needed)| Some(*needed) > held.get(*quota))
        {
            let left =
                self.settings.vcpu_quota.saturating_sub(used.get(quota).copied().unwrap_or(0));
            if *needed > left {
                return refuse(
                    "QuotaExceeded",
                    format!(
                        "Not enough {quota} quota in {region}: {needed} are needed, and {left} are left."
                    ),
                );
            }
        }
        Ok(())
    }

    fn check_subnet(
        &self,
        request: &Request,
        cluster: &Value,
        old: Option<&Value>,
        subnet: &Value,
    ) -> Outcome<()> {
        let range = |value: &Value| text(value).parse::<Ipv4Net>().ok();
        let Some(own) = range(&subnet["properties"]["addressPrefix"]) else {
            return refuse("InvalidParameter", "The subnet has no range.");
        };
        let network = &cluster["properties"]["networkProfile"];
        for other in
            [range(&network["serviceCidr"]), range(&network["podCidr"])].into_iter().flatten()
        {
            if own.contains(&other) || other.contains(&own) {
                return refuse(
                    "ServiceCidrOverlapExistingSubnetsCidr",
                    format!("The range {other} overlaps the subnet {own}."),
                );
            }
        }
        let table = &subnet["properties"]["routeTable"]["id"];
        if is(&network["outboundType"], "userDefinedRouting") && table.is_null() {
            return refuse(
                "ExistingRouteTableNotAssociatedWithSubnet",
                "The subnet has no route table.",
            );
        }
        if is(&network["outboundType"], "userAssignedNATGateway")
            && subnet["properties"]["natGateway"].is_null()
        {
            return refuse("SubnetNotAssociatedWithNATGateway", "The subnet has no NAT gateway.");
        }
        if old.is_none()
            && is(&network["networkPlugin"], "kubenet")
            && table.is_string()
            && !self.kubenet_routes(text(table)).is_empty()
        {
            return refuse(
                "CustomRouteTableInvalidUpdateAttempt",
                "Kubenet clusters cannot share a route table.",
            );
        }
        let needed: u64 = pools(cluster)
            .iter()
            .map(|pool| nodes_needed(pool, cluster, old) * addresses_per_node(cluster, pool))
            .sum();
        let free = (1u64 << (32 - own.prefix_len()))
            .saturating_sub(5 + self.addresses_used(text(&subnet["id"]), &request.ancestor(8)));
        if needed > free {
            return refuse(
                "SubnetIsFull",
                format!("The subnet has room for {free} addresses, and {needed} are needed."),
            );
        }
        Ok(())
    }
}
