//! The roles that a cluster's own identity needs on a network and on a private DNS zone.

use serde_json::{Value, json};

use super::refuse;
use crate::simulator::wire::{Outcome, ancestor, is, text};
use crate::simulator::world::World;

const NETWORK_CONTRIBUTOR: &str = "4d97b98b-1d4f-4787-a291-c67834d212e7";
const DNS_ZONE_CONTRIBUTOR: &str = "b12aa53e-6015-4669-85d0-8515ebb3ae7f";

impl World {
    pub(super) fn check_roles(&self, cluster: &Value, subnet: &Value) -> Outcome<()> {
        let zone = &cluster["properties"]["apiServerAccessProfile"]["privateDNSZone"];
        let zone = Some(zone).filter(|zone| text(zone).starts_with('/'));
        let identities = cluster["identity"]["userAssignedIdentities"].as_object();
        let Some(identity) = identities.and_then(|ids| ids.keys().next()) else {
            return zone.map_or(Ok(()), |_| {
                refuse("InvalidParameter", "A private DNS zone needs a user-assigned identity.")
            });
        };
        let principal = &self.linked(&json!(identity))?["properties"]["principalId"];
        if let Some(zone) = zone {
            self.check_zone(principal, zone)?;
        }
        if subnet.is_string() {
            self.check_network_roles(principal, subnet, &cluster["properties"]["networkProfile"])?;
        }
        Ok(())
    }

    fn check_zone(&self, principal: &Value, zone: &Value) -> Outcome<()> {
        self.linked(zone)?;
        let subscription = ancestor(&text(zone).to_lowercase(), 2);
        if self.registration_state(&subscription, "Microsoft.ContainerService") != "Registered" {
            let message = "Microsoft.ContainerService is not registered in the private DNS zone's subscription.";
            return refuse("SubscriptionNotRegistered", message);
        }
        if !self.holds(principal, DNS_ZONE_CONTRIBUTOR, zone).any(|held| self.has_spread(held)) {
            let message = format!("The cluster's identity must be given access to {}.", text(zone));
            return refuse("CustomPrivateDNSZoneMissingPermissionError", message);
        }
        Ok(())
    }

    fn check_network_roles(
        &self,
        principal: &Value,
        subnet: &Value,
        network: &Value,
    ) -> Outcome<()> {
        // This is stricter than Azure, which accepts a cluster that lacks the role, and breaks later.
        if self.holds(principal, NETWORK_CONTRIBUTOR, subnet).next().is_none() {
            let message = format!("The cluster's identity has no rights on {}.", text(subnet));
            return refuse("LinkedAuthorizationFailed", message);
        }
        let table = &self.linked(subnet)?["properties"]["routeTable"]["id"];
        if is(&network["networkPlugin"], "kubenet")
            && table.is_string()
            && !self.holds(principal, NETWORK_CONTRIBUTOR, table).any(|held| self.has_spread(held))
        {
            let message =
                format!("The cluster's identity must be given access to {}.", text(table));
            return refuse("CustomRouteTableMissingPermission", message);
        }
        Ok(())
    }

    /// Returns the principal's assignments of `role` at or above `scope`.
    fn holds<'a>(
        &'a self,
        principal: &'a Value,
        role: &'a str,
        scope: &Value,
    ) -> impl Iterator<Item = &'a Value> {
        let scope = format!("{}/", text(scope).to_lowercase());
        self.assignments(principal).filter(move |held| {
            scope.starts_with(&format!("{}/", text(&held["scope"])))
                && text(&held["roleDefinitionId"]).ends_with(role)
        })
    }
}
