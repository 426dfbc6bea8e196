//! The rules that give later waves only what the canaries got. A release is a patch version of
//! Kubernetes, or a node image. A run pins each member's releases before it changes any cluster.

use std::collections::{BTreeMap, BTreeSet};

use crate::clusters::LatestPatch;
use crate::input::KubernetesVersion;

/// The patch version that a run gives to each minor version.
#[derive(Default)]
pub struct Patches(BTreeMap<KubernetesVersion, KubernetesVersion>);

impl Patches {
    /// Chooses the newest patch that every cluster of a minor version can get, since a new patch
    /// reaches Azure's regions on different days.
    pub fn common_to(offered: impl IntoIterator<Item = KubernetesVersion>) -> Self {
        let mut patches = BTreeMap::new();
        for version in offered {
            let common = patches.entry(version.without_patch()).or_insert(version);
            *common = version.min(*common);
        }
        Self(patches)
    }

    /// Returns the version for one cluster. One that is ahead already stays where it is.
    pub fn target_of(&self, cluster: &LatestPatch) -> KubernetesVersion {
        let common = self.0.get(&cluster.offered.without_patch());
        cluster.current.max(*common.unwrap_or(&cluster.offered))
    }
}

/// Splits a release into its line, such as `1.35` or `AKSUbuntu-2204gen2containerd`, and the numbers
/// that order the releases of that line.
fn split(release: &str) -> (&str, Vec<u64>) {
    let parts = release.rsplit_once('-').or(release.rsplit_once('.'));
    let (line, numbers) = parts.unwrap_or((release, ""));
    (line, numbers.split('.').filter_map(|number| number.parse().ok()).collect())
}

/// Returns the image in `pinned` that `latest` replaces, if `latest` is another image of the same
/// line.
pub fn replaced_by<'a>(latest: &str, pinned: &'a [String]) -> Option<&'a str> {
    let is_pinned = pinned.iter().any(|image| image == latest);
    pinned.iter().map(String::as_str).find(|image| !is_pinned && split(image).0 == split(latest).0)
}

/// The releases that the clusters of earlier waves have.
#[derive(Default)]
pub struct Tested<'a>(pub BTreeSet<&'a str>);

impl Tested<'_> {
    /// Returns the reason to skip a cluster that would get one of `releases` untested. An older
    /// release counts as tested, so that a region which lags behind the canaries' is not left out.
    pub fn objection(&self, releases: &[String]) -> Option<String> {
        let is_tested = |release: &str| {
            let (line, numbers) = split(release);
            self.0.iter().map(|tested| split(tested)).any(|own| own.0 == line && own.1 >= numbers)
        };
        let untested = releases.iter().find(|release| !is_tested(release))?;
        Some(format!("no canary got {untested}; put a cluster like this one in the canary wave"))
    }
}
