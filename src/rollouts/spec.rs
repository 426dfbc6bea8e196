//! The spec of a rollout and of its waves, and their validation.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::change::Change;
use crate::access::Teams;
use crate::calendar::{CronLine, Window, Zone};
use crate::input::{
    self, Faults, FromInput, Name, Node, Read, Selector, Timestamp, format_duration,
};

pub(super) const MAX_WAVES: usize = 50;
pub(super) const MAX_COUNT: u32 = 1_000_000;
const MAX_CLUSTERS: usize = 1000;
const LONGEST_SOAK: Duration = Duration::from_hours(720);

/// One change to every cluster that a selector matches. Once the rollout has started, only
/// `maxFailures` and each wave's `maxConcurrent` can change. For anything else, start another
/// rollout.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutSpec {
    /// The rollout's name. No other rollout may have it, in any team.
    pub name: Name,
    /// The teams whose clusters the rollout may change. Only a caller who is in all of these teams
    /// can see the rollout. The default is all of the caller's teams.
    #[schema(required = false)]
    pub teams: Teams,
    /// A label selector for the clusters to change. Write `{}` to match every cluster. It is
    /// required unless `clusters` is given.
    #[schema(required = false)]
    pub selector: Selector,
    /// The names of up to 1,000 clusters, to which the rollout is limited. Each must belong to one
    /// of `teams`. If there is a `selector` too, a cluster must also match that.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>, min_items = 1, max_items = 1000)]
    pub clusters: Option<Vec<Name>>,
    /// The change that each cluster gets.
    pub change: Change,
    /// Up to 50 waves, in the order in which they run. A cluster belongs to the first wave that
    /// matches it, and is skipped if none does. The default is one wave, called `all`, for every
    /// cluster.
    #[schema(required = false)]
    pub waves: Vec<Wave>,
    /// How many clusters may fail. One more failure halts the rollout. The default is 0.
    #[serde(default)]
    pub max_failures: u32,
    /// Whether the rollout keeps running after its last wave, and changes the clusters that come to
    /// match later. The default is false. It cannot be combined with `repeat` or `latestPatch`.
    #[serde(default)]
    pub follow: bool,
    /// The schedule on which the rollout runs again. The first run starts at once. Only a change of
    /// `nodeImage: latest` or `kubernetesVersion: latestPatch` can repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
}

/// When a rollout runs again.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Repeat {
    /// The times at which a run starts.
    pub cron: CronLine,
    /// The time zone of `cron`. The default is `UTC`.
    #[schema(required = false)]
    pub time_zone: Zone,
}

impl FromInput for Repeat {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            fields.refuse_blank("timeZone", "use UTC");
            let cron = fields.required("cron");
            let time_zone = fields.or_default("timeZone");
            Ok(Self { cron: cron?, time_zone: time_zone? })
        })
    }
}

/// A group of clusters that gets the change before the next wave does. A wave with `soak` or
/// `pauseAfter` is a canary wave.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wave {
    /// The wave's name, which is unique in the rollout.
    pub name: Name,
    /// A label selector for the wave's clusters. The default is all the clusters that no earlier
    /// wave has, so only the last wave may leave it out.
    #[schema(required = false)]
    pub selector: Selector,
    /// How many of the wave's clusters may have an unfinished job at once. The default is a tenth
    /// of the wave's clusters that are not skipped, rounded down, and at least one. A rollout that
    /// release 0.1.0 started has no default limit.
    #[schema(minimum = 1)]
    pub max_concurrent: Option<u32>,
    /// How long to wait after the wave's last change, up to `720h`. Fleetyard then observes each of
    /// the wave's clusters again, and a cluster fails unless it is healthy. The wait is in real
    /// time, even under `fleetyard dev`. By default there is no soak.
    #[schema(example = "30m")]
    soak: Option<String>,
    /// Whether the rollout pauses after this wave until someone resumes it. The default is false.
    #[serde(default)]
    pub pause_after: bool,
    /// The hours in which the wave's clusters may start, whether or not the change is disruptive. A
    /// disruptive change must also fit each cluster's own maintenance window. The default is any
    /// hour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    /// The earliest time at which any of the wave's clusters may start, whether or not the change
    /// is disruptive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_before: Option<Timestamp>,
}

impl RolloutSpec {
    /// Reads and validates a rollout. The change in the result still holds its secrets.
    pub fn read(document: &Value, default_teams: &Teams) -> Result<Self, Faults> {
        input::read(document, |node| {
            node.object(|fields| {
                let name = fields.required("name");
                fields.refuse_blank("teams", "mean all of your teams");
                let teams = fields.optional::<Teams>("teams");
                if matches!(&teams, Ok(Some(teams)) if teams.names().is_empty()) {
                    fields.fault(
                        "teams",
                        "is empty; name the teams, or leave it out to mean all of your teams",
                    );
                }
                fields.refuse_blank("clusters", "take every cluster that the selector matches");
                let clusters = fields.optional_with("clusters", read_clusters);
                let selector = fields.optional::<Selector>("selector");
                if fields.has("clusters") {
                    fields.refuse_blank("selector", "take all of the named clusters");
                } else if !fields.has("selector") {
                    fields.fault(
                        "selector",
                        "is required; to mean every cluster, write {}, or name some in clusters",
                    );
                }
                let change = fields.required::<Change>("change");
                fields.refuse_blank("waves", "put every cluster in one wave");
                let is_reply = fields.has("status");
                let waves = fields.optional_with("waves", |node| read_waves(node, is_reply));
                let max_failures =
                    fields.optional_with("maxFailures", |node| node.integer(0..=MAX_COUNT));
                let follow = fields.or_default("follow");
                fields.refuse_blank("repeat", "run once");
                let repeat = fields.optional("repeat");
                let follows = matches!(follow, Ok(true));
                if let Ok(change) = &change {
                    if fields.has("repeat") && !change.asks_for_latest() {
                        fields.fault(
                            "repeat",
                            "is only for nodeImage: latest and kubernetesVersion: latestPatch",
                        );
                    } else if follows && (fields.has("repeat") || change.is_latest_patch()) {
                        fields.fault(
                            "follow",
                            "cannot be combined with repeat or latestPatch; leave it out, and use \
                             repeat, whose next run includes the clusters that have come to match",
                        );
                    }
                }
                fields.ignore("status");
                Ok(Self {
                    name: name?,
                    teams: teams?.unwrap_or_else(|| default_teams.clone()),
                    selector: selector?.unwrap_or_default(),
                    clusters: clusters?,
                    change: change?,
                    waves: waves?.unwrap_or_else(|| vec![Wave::of_all()]),
                    max_failures: max_failures?.unwrap_or_default(),
                    follow: follow?,
                    repeat: repeat?,
                })
            })
        })
    }

    /// Whether each run pins the versions or images that its clusters get.
    pub(super) fn pins_releases(&self) -> bool {
        self.repeat.is_some() || self.change.is_latest_patch()
    }

    /// Whether later waves rely on this one to try the change. A rollout that repeats runs with
    /// nobody watching, so its first wave is a canary if no other is.
    pub(super) fn is_canary(&self, index: usize) -> bool {
        let guards = |wave: &Wave| wave.pause_after || wave.soak.is_some();
        guards(&self.waves[index])
            || (self.repeat.is_some() && index == 0 && !self.waves.iter().any(guards))
    }
}

impl Wave {
    fn of_all() -> Self {
        let name = "all".parse().expect("a valid name");
        Self {
            name,
            selector: Selector::default(),
            max_concurrent: None,
            soak: None,
            pause_after: false,
            window: None,
            not_before: None,
        }
    }

    pub fn soak(&self) -> Option<Duration> {
        humantime::parse_duration(self.soak.as_ref()?).ok()
    }

    /// Says what a rollout waits for while this wave soaks.
    pub(super) fn describe_soak(&self, until: Timestamp) -> String {
        format!("Wave {} to soak, until {until}", self.name)
    }

    /// `is_reply` says that the rollout was read back from the API, which gives no soak as null.
    fn read(node: &Node, is_reply: bool) -> Read<Self> {
        node.object(|fields| {
            let name = fields.required("name");
            fields.refuse_blank("selector", "take every cluster that no earlier wave has");
            let selector = fields.or_default("selector");
            let max_concurrent =
                fields.optional_with("maxConcurrent", |node| node.integer(1..=MAX_COUNT));
            if !is_reply {
                fields.refuse_blank("soak", "go on without a soak");
            }
            let soak = fields.optional::<Duration>("soak");
            if matches!(soak, Ok(Some(soak)) if soak > LONGEST_SOAK) {
                fields.fault("soak", "is limited to 720h");
            }
            fields.refuse_blank("pauseAfter", "go on without a pause");
            let pause_after = fields.or_default("pauseAfter");
            fields.refuse_blank("window", "allow any hour");
            let window = fields.optional("window");
            fields.refuse_blank("notBefore", "start as soon as the earlier waves have ended");
            let not_before = fields.optional("notBefore");
            Ok(Self {
                name: name?,
                selector: selector?,
                max_concurrent: max_concurrent?,
                soak: soak?.map(format_duration),
                pause_after: pause_after?,
                window: window?,
                not_before: not_before?,
            })
        })
    }
}

/// Reads the name of any cluster, in any letter case.
pub(super) fn read_cluster_name(node: &Node) -> Read<Name> {
    Name::of_any_cluster(&node.text()?.trim().to_lowercase()).map_err(|error| node.fault(error))
}

fn read_clusters(node: &Node) -> Read<Vec<Name>> {
    let names = node.list(MAX_CLUSTERS, read_cluster_name)?;
    if names.is_empty() {
        return Err(node.fault("is empty; name the clusters to change, or give only a selector"));
    }
    Ok(names)
}

fn read_waves(node: &Node, is_reply: bool) -> Read<Vec<Wave>> {
    let waves = node.list(MAX_WAVES, |wave| Wave::read(wave, is_reply))?;
    if waves.is_empty() {
        return Err(node.fault("is empty; leave it out to put every cluster in one wave"));
    }
    for (index, wave) in waves.iter().enumerate() {
        let earlier = &waves[..index];
        if earlier.iter().any(|other| other.name == wave.name) {
            node.item(index)
                .child("name")
                .fault("is also the name of an earlier wave; choose another");
        } else if let Some(rest) =
            earlier.iter().find(|other| other.selector == Selector::default())
        {
            node.item(index).fault(format!(
                "would be empty, since the earlier wave '{}' has no selector and takes the rest; \
                 give that wave a selector, or put it last",
                rest.name
            ));
        }
    }
    Ok(waves)
}
