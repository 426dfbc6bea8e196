//! What a platform team has in Azure before its first cluster: a spoke network, and a hub in another
//! subscription.

use serde_json::{Value, json};

use super::{Azure, group_path, merged};

const HUB: &str = "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub";

fn in_spoke(rest: &str) -> String {
    format!("{}/providers/{rest}", group_path("spoke"))
}

pub fn network() -> String {
    in_spoke("Microsoft.Network/virtualNetworks/spoke")
}

/// `large` is 10.224.0.0/14, `small` is 10.0.1.0/24, and `routed` has a route table.
pub fn subnet(name: &str) -> String {
    format!("{}/subnets/{name}", network())
}

pub fn route_table() -> String {
    in_spoke("Microsoft.Network/routeTables/egress")
}

pub fn identity() -> String {
    in_spoke("Microsoft.ManagedIdentity/userAssignedIdentities/platform")
}

pub fn workspace(name: &str) -> String {
    in_spoke(&format!("Microsoft.OperationalInsights/workspaces/{name}"))
}

pub fn dns_zone() -> String {
    format!("{HUB}/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io")
}

/// A network section for a cluster in one of the subnets.
pub fn on_subnet(name: &str, more: Value) -> Value {
    merged(json!({"subnetId": subnet(name), "serviceCidr": "10.2.0.0/16"}), &more)
}

impl Azure {
    pub async fn lay_out_landing_zone(&self) {
        let here = json!({"location": "westeurope"});
        for id in [group_path("spoke"), HUB.into(), route_table(), identity(), dns_zone()] {
            self.put(&id, here.clone()).await;
        }
        let subnets = json!([
            {"name": "large", "properties": {"addressPrefix": "10.224.0.0/14"}},
            {"name": "small", "properties": {"addressPrefix": "10.0.1.0/24"}},
            {"name": "routed", "properties": {"addressPrefix": "10.228.0.0/16", "routeTable": {"id": route_table()}}},
        ]);
        self.put(&network(), merged(here, &json!({"properties": {"subnets": subnets}}))).await;
    }
}
