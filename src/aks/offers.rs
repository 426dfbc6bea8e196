//! Lists the versions, VM sizes and quotas that Azure offers, in a form that a portal can display.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::Tier;
use crate::access::Allowance;
use crate::azure::{Catalog, Error, Location, Quota, SizeOffer, SupportPlan, Versions};
use crate::input::KubernetesVersion;
use crate::nodes::{Upgrade, Upgrades};

/// The choices for a cluster in one region, as far as the team's policy allows them. The quotas may
/// be up to a minute old, and the versions and sizes up to an hour.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// The tiers that the team's policy allows.
    tiers: Vec<Tier>,
    /// The versions that the tier's support plan covers, oldest first.
    kubernetes_versions: Vec<MinorVersion>,
    /// The VM sizes that the subscription may use, sorted by name.
    vm_sizes: Vec<SizeOffer>,
    /// The vCPU quotas that the VM sizes count against.
    quotas: Vec<Quota>,
}

/// A minor version of Kubernetes.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct MinorVersion {
    /// The version without its patch number, such as `1.35`.
    version: KubernetesVersion,
    /// The patch versions on offer, oldest first.
    patches: Vec<KubernetesVersion>,
    /// Whether a cluster that names no version gets this one.
    default: bool,
    /// Whether Azure offers the version only as a preview.
    preview: bool,
    /// Whether the version needs long-term support, which comes with the tier `premium`.
    long_term_only: bool,
}

pub async fn options(
    catalog: Catalog<'_>,
    subscription: Uuid,
    location: &Location,
    plan: SupportPlan,
    allowed: &Allowance<'_>,
) -> Result<Options, Error> {
    let (region, sizes, quotas) = tokio::try_join!(
        catalog.versions(subscription, location),
        catalog.sizes(subscription, location),
        catalog.quotas(subscription, location),
    )?;
    let versions = region.under(plan);
    let offers: Vec<_> =
        versions.0.iter().filter(|(version, _)| allowed.allows_version(**version)).collect();
    let minors = offers.chunk_by(|a, b| a.0.same_minor(*b.0)).map(|patches| MinorVersion {
        version: patches[0].0.without_patch(),
        patches: patches.iter().map(|(version, _)| **version).collect(),
        default: patches[0].1.default,
        preview: patches[0].1.preview,
        long_term_only: !patches[0].1.is_for(SupportPlan::Ordinary),
    });
    let mut vm_sizes = sizes.to_vec();
    vm_sizes.retain(|size| allowed.allows_size(&size.name));
    vm_sizes.sort_by(|a, b| a.name.cmp(&b.name));
    let counts_vcpus = |quota: &&Quota| {
        quota.name.to_lowercase().ends_with("cores")
            || vm_sizes.iter().any(|size| size.family.eq_ignore_ascii_case(&quota.name))
    };
    let tiers = [Tier::Free, Tier::Standard, Tier::Premium].into_iter();
    Ok(Options {
        tiers: tiers.filter(|tier| allowed.allows_tier(tier.as_str())).collect(),
        kubernetes_versions: minors.collect(),
        quotas: quotas.iter().filter(counts_vcpus).cloned().collect(),
        vm_sizes,
    })
}

/// Returns the versions that a cluster can upgrade to, among those of its support plan.
pub fn upgrades(current: KubernetesVersion, versions: &Versions) -> Upgrades {
    let newer = versions.0.iter().filter(|(version, _)| **version > current);
    let upgrades = newer.filter_map(|(&version, offer)| {
        Some(Upgrade { version, hops: versions.hops(current, version)?, preview: offer.preview })
    });
    Upgrades { current, upgrades: upgrades.collect() }
}
