//! Checks that Azure offers the versions of new pools, and that each pool's OS supports its
//! version.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Forecast;
use crate::aks::observation::{requested_version, running_version};
use crate::aks::spec::OsSku;
use crate::aks::version_advice::not_offered;
use crate::aks::{AksSpec, Wanted};
use crate::azure::resource::text;
use crate::azure::{RegionVersions, SupportPlan};
use crate::input::KubernetesVersion;
use crate::jobs::{Check, JobError};

/// Checks that Azure offers each version that the plan needs. `cluster` is `None` for a new
/// cluster.
pub(super) fn check_offered(
    spec: &AksSpec,
    cluster: Option<&Value>,
    forecast: &Forecast,
    region: &RegionVersions,
) -> Result<String, JobError> {
    let support_plan = SupportPlan::of(&forecast.outcome);
    let versions = region.under(support_plan);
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
        Some(version) => Err(not_offered(version, region, support_plan)),
    }
}

/// Checks that each pool's OS supports its Kubernetes version, and returns a failed check for each
/// pool whose OS does not. `default` is the version of a pool that names none.
pub(super) fn check_os(
    wanted: Wanted,
    forecast: &Forecast,
    default: Option<KubernetesVersion>,
) -> Vec<Check> {
    let mut failures = BTreeMap::new();
    for pool in forecast.pools_on_new_images() {
        if let Some(error) = unsupported_os(wanted, pool, default) {
            failures.entry(text(&pool["name"])).or_insert(error);
        }
    }
    let is_upgraded = |pool: &Value| forecast.drained.contains(text(&pool["name"]));
    if failures.is_empty() && forecast.pools_on_new_images().any(is_upgraded) {
        return vec![Check::passed("osSku", "Each pool's operating system supports its version.")];
    }
    failures.into_values().map(|error| Check::failed("osSku", error)).collect()
}

fn unsupported_os(
    wanted: Wanted,
    pool: &Value,
    default: Option<KubernetesVersion>,
) -> Option<JobError> {
    let (name, os) = (text(&pool["name"]), text(&pool["osSKU"]));
    let sku: OsSku = os.parse().ok()?;
    let (first, last) = sku.lifetime()?;
    let version = requested_version(pool).or(default)?;
    if sku.runs(version) {
        return None;
    }
    let hint = match wanted.pool(name).map(|spec| spec.os_sku) {
        None => {
            "That pool is not in the spec. Remove it in Azure, or change its OS SKU there, before \
             the upgrade."
        }
        Some(Some(os)) if os.runs(version) => {
            "Apply the pool's new osSku first, in a separate request, and then upgrade."
        }
        Some(_) if pool["osType"] == "Windows" && version < first => {
            "Choose an earlier osSku, or upgrade the cluster first."
        }
        Some(_) if pool["osType"] == "Windows" => {
            "Give the pool a later osSku in a separate request, which replaces the pool, and then \
             upgrade."
        }
        Some(_) => {
            "Set the pool's osSku to ubuntu or azureLinux, which work with every version. You can \
             do that in the same request."
        }
    };
    let range = last.map_or(format!("{first} and later"), |last| format!("{first} to {last}"));
    let message =
        format!("The pool {name} would run {version} on {os}, which is for Kubernetes {range}.");
    Some(JobError::new("OsSkuNotSupported", message, hint))
}
