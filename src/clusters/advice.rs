//! Answers that help to write a request, and store nothing.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use super::record::Record;
use super::{ClusterSpec, Clusters, Error};
use crate::access::Caller;
use crate::aks::offers::{self, Options, Upgrades};
use crate::aks::rancher::Conversion;
use crate::aks::{Seen, Tier, Wanted};
use crate::azure::{self, Location, unknown_region};
use crate::input::{Faults, Name};

/// Another tool's description of a cluster, in Fleetyard's terms.
#[derive(Serialize, ToSchema)]
pub struct Converted {
    /// Ready to be posted to `/clusters`.
    pub cluster: ClusterSpec,
    /// What was dropped or assumed. Each starts with the option's name.
    pub warnings: Vec<String>,
}

impl Clusters {
    pub async fn upgrades(&self, caller: &Caller, name: &Name) -> Result<Upgrades, Error> {
        let Record { spec, observed, .. } = self.row(caller, name).await?.record;
        if !spec.is_aks() {
            return Err(Error::WrongKind("this applies to AKS clusters only"));
        }
        let (Some(spec), Some(cluster)) = (&spec.aks, &observed) else {
            return Err(Error::NotReady);
        };
        let current = Seen::of(cluster).kubernetes_version.ok_or(Error::NotReady)?;
        let versions = self
            .azure
            .catalog()
            .versions(spec.subscription_id, &spec.location)
            .await
            .map_err(azure::Error::from)?;
        let plan = Wanted::only(spec).support_plan_for_upgrade(cluster, &versions);
        Ok(offers::upgrades(current, &versions.under(plan)))
    }

    pub async fn options(
        &self,
        caller: &Caller,
        subscription: Uuid,
        location: &Location,
        tier: Option<Tier>,
    ) -> Result<Options, Error> {
        if !self.azure.covers(subscription)
            || !self.policy.opens_subscription_to(&caller.teams, subscription)
        {
            return Err(Error::SubscriptionNotCovered(subscription));
        }
        let plan = Tier::support_plan(tier);
        offers::options(self.azure.catalog(), subscription, location, plan).await.map_err(|error| {
            unknown_region(location, &error)
                .map_or_else(|| error.into(), |failure| Error::RegionNotFound(failure.message))
        })
    }

    /// A refusal comes with the warnings too.
    pub async fn convert_rancher(
        &self,
        caller: &Caller,
        options: &Value,
    ) -> Result<Converted, (Faults, Vec<String>)> {
        let mut conversion = Conversion::of(options);
        if let Some((subscription, location)) = conversion.version_to_check() {
            let versions = self.azure.catalog().versions(subscription, &location).await;
            conversion.check_version(versions.as_deref().map_err(ToString::to_string));
        }
        let spec = ClusterSpec::read(&conversion.document, &caller.default_team(), |id| {
            self.azure.covers(id)
        });
        conversion.finish(spec).map(|(cluster, warnings)| Converted { cluster, warnings })
    }
}
