//! Whether new pools' versions are on offer, and whether each pool's system runs its version.

use serde_json::Value;

use super::Forecast;
use crate::aks::AksSpec;
use crate::aks::seen::{requested_version, running_version};
use crate::aks::spec::OsSku;
use crate::aks::version_advice::not_offered;
use crate::azure::resource::text;
use crate::azure::{RegionVersions, SupportPlan};
use crate::input::KubernetesVersion;
use crate::jobs::{Check, JobError};

/// `cluster` is none for a new one.
pub(super) fn check_offered(
    spec: &AksSpec,
    cluster: Option<&Value>,
    forecast: &Forecast,
    region: &RegionVersions,
) -> Result<String, JobError> {
    let plan = SupportPlan::of(&forecast.outcome);
    let versions = region.under(plan);
    let control_plane = cluster.and_then(|_| running_version(&forecast.outcome["properties"]));
    // A pool may always join its control plane's version.
    let mut needed = forecast
        .added
        .iter()
        .filter_map(requested_version)
        .filter(|version| Some(*version) != control_plane)
        .chain(spec.kubernetes_version.filter(|_| cluster.is_none()));
    match needed.find(|version| !versions.offers(*version)) {
        None => Ok(format!("Azure offers {} in {}.", versions.summary(), spec.location)),
        Some(version) => Err(not_offered(version, region, plan)),
    }
}

/// None unless some pool's system does not run its version. `default` is that of a pool that names none.
pub(super) fn check_os(forecast: &Forecast, default: Option<KubernetesVersion>) -> Option<Check> {
    forecast.pools_on_new_images().find_map(|pool| {
        let os: OsSku = text(&pool["osSKU"]).parse().ok()?;
        let version = requested_version(pool).or(default).filter(|version| !os.runs(*version))?;
        let (first, last) = os.lifetime()?.into_inner();
        let name = text(&pool["name"]);
        let error = JobError::new(
            "OsSkuNotSupported",
            format!("The pool {name} would run {version} on {os}, which is for Kubernetes {first} to {last}."),
            "Set its osSku to ubuntu or azureLinux, which follow Kubernetes; one request can do both.",
        );
        Some(Check::failed("osSku", error))
    })
}
