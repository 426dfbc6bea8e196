//! The Kubernetes versions that AKS offers in a region, and the way from one to another.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Error;
use super::resource::{items, text};
use crate::input::KubernetesVersion as Version;

#[derive(Debug)]
pub struct Offer {
    pub default: bool,
    pub preview: bool,
    upgrades: Vec<Version>,
}

/// By exact version, oldest first.
#[derive(Debug)]
pub struct Versions(pub BTreeMap<Version, Offer>);

impl Versions {
    pub fn read(body: &Value) -> Result<Self, Error> {
        let mut offers = BTreeMap::new();
        for minor in items(&body["values"]) {
            for (patch, about) in minor["patchVersions"].as_object().into_iter().flatten() {
                let upgrades =
                    items(&about["upgrades"]).iter().flat_map(|to| text(to).parse()).collect();
                let offer = Offer {
                    default: minor["isDefault"] == true,
                    preview: minor["isPreview"] == true,
                    upgrades,
                };
                offers.extend(patch.parse().map(|version: Version| (version, offer)));
            }
        }
        if offers.is_empty() {
            return Err(Error::NoReply("the list of Kubernetes versions was empty".into()));
        }
        Ok(Self(offers))
    }

    pub fn offers(&self, wanted: Version) -> bool {
        self.0.keys().any(|offered| *offered == wanted || offered.without_patch() == wanted)
    }

    /// The exact version to ask for: a minor's newest patch, or else the first that meets a patch.
    pub fn resolve(&self, wanted: Version) -> Option<Version> {
        let mut meeting =
            self.0.keys().filter(|offered| offered.same_minor(wanted) && **offered >= wanted);
        if wanted.has_patch() { meeting.next() } else { meeting.next_back() }.copied()
    }

    /// The newest patch of the first minor version on offer after that of `from`.
    pub fn next_minor(&self, from: Version) -> Option<Version> {
        let next = self.0.keys().find(|offered| offered.minors_ahead_of(from) > 0)?;
        self.resolve(next.without_patch())
    }

    /// Each version that a control plane passes through, one minor at a time. None if there is no way.
    pub fn hops(&self, from: Version, wanted: Version) -> Option<Vec<Version>> {
        let goal = self.resolve(wanted)?;
        let (mut hops, mut at) = (Vec::new(), from);
        while at < goal {
            let ideal = self.next_minor(at).map_or(goal, |next| next.min(goal));
            // A version that is no longer listed has no upgrades of its own to go by.
            let allowed = |offer: &Offer| {
                offer
                    .upgrades
                    .iter()
                    .copied()
                    .filter(|to| (at..=ideal).contains(to) && *to != at)
                    .max()
            };
            at = self.0.get(&at).map_or(Some(ideal), allowed)?;
            hops.push(at);
        }
        Some(hops)
    }

    /// For messages: the minor versions, as a list in words.
    pub fn summary(&self) -> String {
        let mut minors: Vec<_> =
            self.0.keys().map(|version| version.without_patch().to_string()).collect();
        minors.dedup();
        minors.join(", ")
    }
}
