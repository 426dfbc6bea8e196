//! The `Microsoft.Compute` provider: which sizes a subscription may use, and its quotas.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::aks::pools;
use super::catalog::{self, SIZES, Size};
use super::wire::{Answer, Outcome, Request, is};
use super::world::World;

/// Counts of vCPUs, keyed by the name of the quota.
pub type Vcpus = BTreeMap<String, u64>;

pub fn add_vcpus(total: &mut Vcpus, pool: &Value, nodes: u64) {
    let Some(size) = catalog::size(&pool["vmSize"]) else { return };
    let quotas = if is(&pool["scaleSetPriority"], "Spot") {
        vec!["lowPriorityCores"]
    } else {
        vec!["cores", &size.family]
    };
    for quota in quotas {
        *total.entry(quota.into()).or_default() += size.vcpus * nodes;
    }
}

impl World {
    /// Returns the vCPUs that the running clusters in a subscription and region use, leaving out
    /// the cluster `except`.
    pub fn vcpus_used(&self, subscription: &str, region: &str, except: &str) -> Vcpus {
        let mut used = Vcpus::new();
        let running = |(key, cluster): &(&String, &Value)| {
            *key != except
                && cluster["location"] == region
                && cluster["properties"]["powerState"]["code"] != "Stopped"
        };
        for pool in self
            .store
            .under(subscription, "")
            .filter(running)
            .flat_map(|(_, cluster)| pools(cluster))
        {
            add_vcpus(&mut used, pool, pool["count"].as_u64().unwrap_or(0));
        }
        used
    }

    /// Returns the zones in which the subscription may not use a size. An empty list means the
    /// whole region.
    pub fn restriction(&self, size: &Size) -> Option<&Vec<String>> {
        self.settings.restricted_sizes.get(&size.name)
    }

    pub fn list_skus(&self, request: &Request) -> Outcome {
        let region = request
            .query
            .get("$filter")
            .and_then(|filter| filter.split('\'').nth(1))
            .unwrap_or("eastus");
        let Ok(region) = catalog::region(&region.into(), "") else {
            return Answer::ok(json!({"value": []}));
        };
        let skus = SIZES.iter().map(|size| {
            let restrictions = self.restriction(size).map(|zones| {
                let kind = if zones.is_empty() { "Location" } else { "Zone" };
                json!({
                    "type": kind,
                    "reasonCode": "NotAvailableForSubscription",
                    "restrictionInfo": {"locations": [region], "zones": zones},
                })
            });
            json!({
                "resourceType": "virtualMachines",
                "name": size.name,
                "family": size.family,
                "locations": [region],
                "locationInfo": [{"location": region, "zones": catalog::zones(region)}],
                "capabilities": [
                    {"name": "vCPUs", "value": size.vcpus.to_string()},
                    {"name": "MemoryGB", "value": size.memory_gb.to_string()},
                    {"name": "HyperVGenerations", "value": if size.family == "standardDv2Family" { "V1" } else { "V1,V2" }},
                ],
                "restrictions": restrictions.as_slice(),
            })
        });
        Answer::ok(json!({"value": skus.collect::<Value>()}))
    }

    pub fn list_usages(&self, request: &Request, region: &str) -> Outcome {
        let used = self.vcpus_used(
            &request.ancestor(2),
            catalog::region(&region.into(), "NoRegisteredProviderFound")?,
            "",
        );
        let names: BTreeSet<&str> = SIZES
            .iter()
            .map(|size| size.family.as_str())
            .chain(["cores", "lowPriorityCores"])
            .collect();
        let usage = |name| {
            json!({
                "name": {"value": name},
                "unit": "Count",
                "limit": self.settings.vcpu_quota,
                "currentValue": used.get(name).unwrap_or(&0),
            })
        };
        Answer::ok(json!({"value": names.into_iter().map(usage).collect::<Value>()}))
    }
}
