use uuid::Uuid;

use super::rules::Rules;
use crate::azure::Location;
use crate::input::KubernetesVersion;

/// What some teams may choose for a new cluster. A choice is allowed if one of them may make it.
pub struct Allowance<'a> {
    /// For each team, the sets of rules that the cluster would have to meet.
    teams: Vec<Vec<&'a Rules>>,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(teams: Vec<Vec<&'a Rules>>) -> Self {
        Self { teams }
    }

    pub fn unlimited() -> Self {
        Self::new(vec![Vec::new()])
    }

    /// Keeps the teams that may use the subscription. Returns `None` if no team may.
    pub fn in_subscription(self, subscription: Uuid) -> Option<Self> {
        self.narrowed(|rules| rules.allow_subscription(subscription))
    }

    /// Keeps the teams that may use the region. Returns `None` if no team may.
    pub fn in_location(self, location: &Location) -> Option<Self> {
        self.narrowed(|rules| rules.allow_location(location))
    }

    /// Keeps the teams that may use the tier. Returns `None` if no team may.
    pub fn on_tier(self, tier: &str) -> Option<Self> {
        self.narrowed(|rules| rules.allow_tier(tier))
    }

    pub fn allows_tier(&self, tier: &str) -> bool {
        self.any_team(|rules| rules.allow_tier(tier))
    }

    pub fn allows_size(&self, size: &str) -> bool {
        self.any_team(|rules| rules.allow_size(size))
    }

    pub fn allows_version(&self, version: KubernetesVersion) -> bool {
        self.any_team(|rules| rules.allow_version(version))
    }

    fn narrowed(mut self, allow: impl Fn(&Rules) -> bool) -> Option<Self> {
        self.teams.retain(|sets| sets.iter().all(|rules| allow(rules)));
        (!self.teams.is_empty()).then_some(self)
    }

    fn any_team(&self, allow: impl Fn(&Rules) -> bool) -> bool {
        self.teams.iter().any(|sets| sets.iter().all(|rules| allow(rules)))
    }
}
