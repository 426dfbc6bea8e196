//! Checks that the subnet named in the spec exists, has room, and suits the cluster.

use ipnet::Ipv4Net;
use reqwest::Method;
use serde_json::Value;

use super::Forecast;
use super::references::not_found;
use crate::aks::spec::{Network, OutboundType, Plugin, PluginMode};
use crate::aks::{AksSpec, observe};
use crate::azure::kinds::NETWORK_API_VERSION;
use crate::azure::resource::{items, text};
use crate::azure::{Call, Catalog};
use crate::input::AddressRange;
use crate::jobs::{Check, JobError};

const RESERVED_IN_EACH_RANGE: i64 = 5;
const FLAT_CNI_DEFAULT_PODS: i64 = 30;

/// What a plan asks of the subnet.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub is_new: bool,
    pub adds_nodes: bool,
    pub sets_ranges: bool,
    pub sets_outbound_type: bool,
}

pub(super) async fn check(
    catalog: Catalog<'_>,
    spec: &AksSpec,
    forecast: &Forecast,
    needs: Needs,
) -> Vec<Check> {
    let is_needed = needs.adds_nodes || needs.sets_ranges || needs.sets_outbound_type;
    let Some(id) = spec.network.subnet_id.as_ref().filter(|_| is_needed) else { return Vec::new() };
    let known = observe::network(catalog, id).await;
    let network = known.as_deref().ok().and_then(Option::as_ref);
    let Some((network, subnet)) =
        network.and_then(|network| Some((network, observe::subnet_in(network, id)?)))
    else {
        return vec![Check::on("subnet", &known, |_| Err(not_found(id)))];
    };
    let mut checks = Vec::new();
    if needs.adds_nodes {
        let room = check_region(spec, network)
            .and_then(|()| check_room(&spec.network, subnet, forecast, needs.is_new));
        checks.push(Check::of("subnet", room));
    }
    if needs.sets_ranges {
        checks
            .push(Check::of("addressRanges", check_overlap(&spec.network, network, needs.is_new)));
    }
    if needs.sets_outbound_type {
        checks.extend(check_way_out(&spec.network, subnet));
    }
    if needs.is_new {
        checks.extend(check_route_table(catalog, &spec.network, subnet).await);
    }
    checks
}

fn ranges(subnet: &Value) -> impl Iterator<Item = Ipv4Net> {
    let properties = &subnet["properties"];
    let mut all: Vec<Ipv4Net> = items(&properties["addressPrefixes"])
        .iter()
        .chain([&properties["addressPrefix"]])
        .flat_map(|range| text(range).parse())
        .collect();
    all.dedup();
    all.into_iter()
}

fn check_region(spec: &AksSpec, network: &Value) -> Result<(), JobError> {
    let region = text(&network["location"]);
    if region.parse().as_ref() == Ok(&spec.location) {
        return Ok(());
    }
    let message = format!("The subnet is in {region}, and the cluster in {}.", spec.location);
    Err(JobError::new("SubnetInOtherRegion", message, "Choose a subnet in the cluster's region."))
}

fn check_room(
    network: &Network,
    subnet: &Value,
    forecast: &Forecast,
    is_new: bool,
) -> Result<String, JobError> {
    let is_flat = network.plugin_mode == Some(PluginMode::Flat);
    let needed = forecast.peak(|pool| {
        1 + if is_flat { pool["maxPods"].as_i64().unwrap_or(FLAT_CNI_DEFAULT_PODS) } else { 0 }
    });
    let size: i64 =
        ranges(subnet).map(|range| (1 << (32 - range.prefix_len())) - RESERVED_IN_EACH_RANGE).sum();
    let free = size - items(&subnet["properties"]["ipConfigurations"]).len() as i64;
    let finding = format!(
        "The subnet {} has {free} addresses free, and {needed} more are needed, surge included.",
        text(&subnet["name"])
    );
    if needed > free {
        let hint = if is_new {
            "Use a larger subnet, fewer nodes or pods, or overlay networking."
        } else {
            "Ask for fewer nodes or a smaller maxSurge, or free some of the subnet's addresses."
        };
        return Err(JobError::new("SubnetIsFull", finding, hint));
    }
    Ok(finding)
}

fn check_overlap(spec: &Network, network: &Value, is_new: bool) -> Result<String, JobError> {
    // Only the pod range can change on a cluster that exists.
    let service_cidr = is_new.then_some(spec.service_cidr);
    for subnet in items(&network["properties"]["subnets"]) {
        for (field, own) in [("serviceCidr", service_cidr), ("podCidr", spec.pod_cidr)] {
            if let Some(own) = own
                && let Some(taken) = ranges(subnet).find(|range| AddressRange(*range).overlaps(own))
            {
                let message = format!(
                    "{field} {own} overlaps {taken}, the subnet {}.",
                    text(&subnet["name"])
                );
                return Err(JobError::new(
                    "AddressRangesOverlap",
                    message,
                    format!(
                        "Send the request again, with aks.network.{field} set to a range outside the network."
                    ),
                ));
            }
        }
    }
    Ok("The service and pod ranges overlap no subnet.".into())
}

/// Returns a failed check if the subnet lacks what the outbound type needs, and otherwise `None`.
fn check_way_out(network: &Network, subnet: &Value) -> Option<Check> {
    let lacks = |part: &str| subnet["properties"][part].is_null();
    match network.outbound_type? {
        OutboundType::UserDefinedRouting if lacks("routeTable") => {
            let message = "userDefinedRouting needs a route table on the subnet.";
            let hint = "Attach one with a default route; then retry the job.";
            Some(Check::failed("routeTable", JobError::new("RouteTableMissing", message, hint)))
        }
        OutboundType::UserAssignedNatGateway if lacks("natGateway") => {
            let message = "userAssignedNatGateway needs a NAT gateway on the subnet.";
            let hint = "Attach one; then retry the job.";
            Some(Check::failed("natGateway", JobError::new("NatGatewayMissing", message, hint)))
        }
        OutboundType::LoadBalancer
        | OutboundType::ManagedNatGateway
        | OutboundType::UserAssignedNatGateway
        | OutboundType::UserDefinedRouting => None,
    }
}

async fn check_route_table(
    catalog: Catalog<'_>,
    network: &Network,
    subnet: &Value,
) -> Option<Check> {
    let id = observe::route_table_of(subnet).filter(|_| network.plugin == Plugin::Kubenet)?;
    let table = catalog.resource(&Call::on(Method::GET, &id, NETWORK_API_VERSION)).await;
    Some(Check::on("routeTable", &table, |table| {
        // Kubenet adds a route for each node, under the node's name.
        let mut routes = table
            .iter()
            .flat_map(|table| items(&table["properties"]["routes"]))
            .map(|route| text(&route["name"]));
        match routes.find(|name| name.starts_with("aks-") && name.contains("vmss")) {
            None => Ok(format!("No other kubenet cluster uses the route table {}.", id.name())),
            Some(route) => {
                let message = format!(
                    "Another kubenet cluster uses the route table {}: it has the route {route}.",
                    id.name()
                );
                Err(JobError::new(
                    "RouteTableInUse",
                    message,
                    "Use a subnet with a route table of its own, or overlay networking.",
                ))
            }
        }
    }))
}
