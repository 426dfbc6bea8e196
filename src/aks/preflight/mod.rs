//! Checks before a plan's first write, so that a doomed job fails in seconds with nothing made.
//! One that cannot be made is `unknown`, and blocks nothing.

mod capacity;
mod forecast;
mod network;

use serde_json::Value;

use self::forecast::Forecast;
use super::{AksSpec, Step, Subject, observe};
use crate::azure::resource::text;
use crate::azure::{Call, Catalog, ResourceId, Versions, unknown_region};
use crate::jobs::{Check, JobError, Plan};

const DNS_API_VERSION: &str = "2020-06-01";

pub(super) async fn check(
    catalog: Catalog<'_>,
    subject: Subject<'_>,
    cluster: Option<&Value>,
    plan: &Plan<Step>,
) -> Vec<Check> {
    let spec = subject.wanted.spec;
    let (subscription, location) = (spec.subscription_id, &spec.location);
    let forecast = Forecast::of(subject, cluster, plan);
    let mut checks = Vec::new();

    if !forecast.added.is_empty() {
        let versions = catalog.versions(subscription, location).await;
        if let Err(error) = &versions
            && let Some(failure) = unknown_region(location, error)
        {
            return vec![Check::failed("location", failure.into())];
        }
        checks.push(Check::on("version", &versions, |versions| {
            check_versions(spec, cluster, &forecast, versions)
        }));
    }
    if forecast.peak(|_| 1) > 0 || !forecast.added.is_empty() {
        let (sizes, quotas) = tokio::join!(
            catalog.sizes(subscription, location),
            catalog.quotas(subscription, location)
        );
        checks.extend(capacity::check(&forecast, &sizes, &quotas));
        if let Some(subnet) = &spec.network.subnet_id {
            checks
                .extend(network::check(catalog, spec, subnet, &forecast, cluster.is_none()).await);
        }
    }
    if cluster.is_none() && !forecast.added.is_empty() {
        let provider = catalog.provider(subscription, "Microsoft.ContainerService").await;
        checks.push(Check::on("provider", &provider, |provider| {
            Ok(match provider.as_ref().map(|provider| text(&provider["registrationState"])) {
                Some("Registered") => "Microsoft.ContainerService is registered.".into(),
                _ => "Microsoft.ContainerService is not registered yet. The job will register it."
                    .into(),
            })
        }));
        if let Some(identity) = &spec.identity {
            let id = &identity.user_assigned_id;
            checks.push(Check::on(
                "identity",
                &catalog.resource(&observe::identity_call(id)).await,
                |found| exists(id, found),
            ));
        }
        if let Some(zone) = spec.private_dns_zone() {
            let found =
                catalog.resource(&Call::on(reqwest::Method::GET, zone, DNS_API_VERSION)).await;
            checks.push(Check::on("privateDnsZone", &found, |found| exists(zone, found)));
        }
    }
    checks
}

fn not_found(id: &ResourceId) -> JobError {
    JobError::new(
        "ResourceNotFound",
        format!("Azure has no {id}."),
        "Correct the id, or create the resource; then retry the job.",
    )
}

fn exists(id: &ResourceId, found: &Option<Value>) -> Result<String, JobError> {
    found.as_ref().map(|_| format!("{} exists.", id.name())).ok_or_else(|| not_found(id))
}

fn check_versions(
    spec: &AksSpec,
    cluster: Option<&Value>,
    forecast: &Forecast,
    versions: &Versions,
) -> Result<String, JobError> {
    let running = cluster.and_then(|cluster| super::seen::running_version(&cluster["properties"]));
    let of_pools = forecast.added.iter().filter_map(super::seen::requested_version);
    // A pool may always join its control plane's version.
    let mut needed = of_pools
        .filter(|version| Some(*version) != running)
        .chain(spec.kubernetes_version.filter(|_| cluster.is_none()));
    match needed.find(|version| !versions.offers(*version)) {
        None => Ok(format!("Azure offers {} in {}.", versions.summary(), spec.location)),
        Some(version) => {
            let message = format!(
                "Azure does not offer Kubernetes {version} in {}. It offers {}.",
                spec.location,
                versions.summary()
            );
            Err(JobError::new("VersionNotOffered", message, "PATCH the cluster with one of those."))
        }
    }
}
