//! Keeps Azure's schedules for its own upgrades inside a cluster's maintenance window.

use std::collections::BTreeMap;

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Attachment, Attachments, Observation, Schedule, change, unless_refused};
use crate::aks::Step;
use crate::aks::plan::{remove_made, usually};
use crate::azure::resource::text;
use crate::azure::{AKS_API_VERSION, Call, Error, ResourceId, Session};
use crate::calendar::Maintenance;
use crate::input::{Path, Timestamp, format_duration};
use crate::jobs::{FieldChange, Plan, StepPreview};

const COLLECTION: &str = "maintenanceConfigurations";
/// Azure's name for each schedule, and what it governs. A third one, `default`, is for AKS's own
/// weekly releases, and Fleetyard leaves it alone.
const SCHEDULES: [(&str, &str); 2] = [
    ("aksManagedAutoUpgradeSchedule", "automatic upgrades"),
    ("aksManagedNodeOSUpgradeSchedule", "node OS upgrades"),
];

/// Azure's JSON for each schedule's window, by the schedule's name.
pub(super) type Windows = BTreeMap<String, Value>;

/// How an adoption translated a cluster's schedules. This is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AdoptedSchedules {
    /// The section that the adoption read from one of the schedules.
    pub(super) maintenance: Maintenance,
    /// The names of the schedules that were absent, or that the section does not describe.
    pub(super) left_alone: Vec<String>,
}

impl AdoptedSchedules {
    /// Reads the first schedule that a `maintenance` section can express.
    pub(super) fn of(windows: &Windows, now: Timestamp) -> Option<Self> {
        let read = |name: &str| Schedule::from_azure(windows.get(name)?, now);
        let names = SCHEDULES.map(|(name, _)| name);
        let maintenance = names.iter().find_map(|name| read(name)?.as_maintenance(now))?;
        let schedule = Some(Schedule::inside(&maintenance, now));
        let left_alone = names.into_iter().filter(|name| read(name) != schedule);
        Some(Self { maintenance, left_alone: left_alone.map(String::from).collect() })
    }
}

pub(super) fn path() -> Path {
    Path::dotted("maintenance")
}

pub fn id(cluster: &ResourceId, name: &str) -> ResourceId {
    cluster.child(&format!("{COLLECTION}/{name}"))
}

pub fn is_schedule(id: &ResourceId) -> bool {
    id.is_a("Microsoft.ContainerService/managedClusters/maintenanceConfigurations")
}

pub(super) async fn read(azure: Session<'_>, cluster: &ResourceId) -> Result<Windows, Error> {
    let all =
        azure.list(&Call::on(Method::GET, cluster, AKS_API_VERSION).below(COLLECTION)).await?;
    let window = |(name, _): (&str, &str)| {
        let found =
            all.iter().find(|schedule| text(&schedule["name"]).eq_ignore_ascii_case(name))?;
        Some((name.to_owned(), found["properties"]["maintenanceWindow"].clone()))
    };
    Ok(SCHEDULES.into_iter().filter_map(window).collect())
}

pub(super) async fn observe(
    wanted: Attachments<'_>,
    azure: Session<'_>,
    cluster_exists: bool,
) -> Result<Option<Windows>, Error> {
    if wanted.maintenance.is_none_or(Maintenance::is_empty) {
        Ok(None)
    } else if cluster_exists {
        unless_refused(read(azure, &wanted.owner.resource).await)
    } else {
        Ok(Some(Windows::new()))
    }
}

/// One of the two schedules, as Azure has it and as Fleetyard wants it.
struct Comparison<'a> {
    name: &'static str,
    governs: &'static str,
    id: ResourceId,
    found: Option<&'a Value>,
    /// Whether Fleetyard has written the schedule, other than one that an adoption read into the spec.
    is_ours: bool,
    /// Whether the schedule was there before the adoption. It then stays when `maintenance` leaves the
    /// spec, even if Fleetyard has written to it.
    is_inherited: bool,
    /// The schedule that Azure should have, or `None` if the spec asks for none or Fleetyard leaves
    /// this one alone.
    wanted: Option<Schedule>,
}

impl Comparison<'_> {
    fn to_write(&self, now: Timestamp) -> Option<&Schedule> {
        let found = self.found.and_then(|window| Schedule::from_azure(window, now));
        self.wanted.as_ref().filter(|wanted| found.as_ref() != Some(*wanted))
    }

    fn is_to_be_removed(&self) -> bool {
        self.is_ours && !self.is_inherited && self.wanted.is_none()
    }

    fn is_someone_elses(&self) -> bool {
        self.found.is_some() && !self.is_ours
    }
}

fn compare<'a>(wanted: Attachments, windows: Option<&'a Windows>) -> [Comparison<'a>; 2] {
    SCHEDULES.map(|(name, governs)| {
        let id = id(&wanted.owner.resource, name);
        let adopted = wanted.memory.adopted_schedules.as_ref();
        let was_read =
            adopted.is_some_and(|adopted| !adopted.left_alone.iter().any(|left| left == name));
        let is_ours = !was_read && wanted.memory.made.contains(&id);
        let found = windows.and_then(|windows| windows.get(name));
        let is_inherited = wanted.memory.inherited_schedules.iter().any(|other| other == name);
        let mut comparison =
            Comparison { name, governs, id, found, is_ours, is_inherited, wanted: None };
        let maintenance = wanted.maintenance.filter(|section| !section.is_empty());
        let maintenance =
            maintenance.filter(|section| !is_left_alone(wanted, section, &comparison));
        comparison.wanted = maintenance.map(|section| Schedule::inside(section, wanted.now));
        comparison
    })
}

/// Whether Fleetyard leaves a schedule as it is.
///
/// A schedule that somebody else wrote is replaced only when a request sets a window other than the
/// adopted one. Freezes alone do not replace it, because its hours would be lost. A schedule that
/// was absent at adoption stays absent until `maintenance` changes.
fn is_left_alone(wanted: Attachments, section: &Maintenance, schedule: &Comparison) -> bool {
    let adopted = wanted.memory.adopted_schedules.as_ref();
    let adopted =
        adopted.filter(|adopted| adopted.left_alone.iter().any(|name| name == schedule.name));
    let adopted = adopted.map(|adopted| &adopted.maintenance);
    if schedule.is_someone_elses() {
        section.window.is_none() || adopted.is_some_and(|adopted| adopted.window == section.window)
    } else {
        !schedule.is_ours && adopted == Some(section)
    }
}

pub(super) fn drift(wanted: Attachments, observed: &Observation) -> Option<FieldChange> {
    if wanted.maintenance.is_none() && wanted.made(is_schedule).is_empty() {
        return None;
    }
    let mut found = BTreeMap::new();
    let mut expected = BTreeMap::new();
    for comparison in compare(wanted, observed.schedules.as_ref()) {
        if comparison.is_to_be_removed() {
            found
                .insert(comparison.name, comparison.found.cloned().unwrap_or(json!(comparison.id)));
            expected.insert(comparison.name, Value::Null);
        } else if let Some(schedule) =
            comparison.to_write(wanted.now).filter(|_| observed.schedules.is_some())
        {
            found.insert(comparison.name, comparison.found.cloned().unwrap_or_default());
            expected.insert(comparison.name, schedule.to_azure());
        }
    }
    (!expected.is_empty()).then(|| change(&path(), found, expected))
}

pub(super) fn plan(wanted: Attachments, plan: &mut Plan<Step>, observed: &Observation) {
    // The schedules are not read for a spec without `maintenance`, so the stored observation is
    // used.
    let stored = &wanted.memory.attachments.schedules;
    let has_section = wanted.maintenance.is_some_and(|section| !section.is_empty());
    let windows = if has_section { &observed.schedules } else { stored };
    for comparison in compare(wanted, windows.as_ref()) {
        if let Some(schedule) = comparison.to_write(wanted.now) {
            write(wanted, plan, &comparison, schedule);
        } else if comparison.is_to_be_removed() {
            remove_made(plan, wanted.owner, [&comparison.id].into_iter());
        } else if comparison.wanted.is_none() && comparison.is_someone_elses() {
            warn_of_kept_schedule(wanted, plan, comparison.governs);
        }
    }
}

fn write(wanted: Attachments, plan: &mut Plan<Step>, comparison: &Comparison, schedule: &Schedule) {
    if let Some(window) = wanted.maintenance.and_then(|section| section.window.as_ref()) {
        let overrun = Schedule::overrun(window, wanted.now);
        if !overrun.is_zero() {
            let message = format!(
                "Azure's schedules last at least four hours and ignore daylight saving, so they do \
                 not fit the window. Azure may start its own upgrades up to {} after the window \
                 has closed. To prevent that, lengthen the window to {}.",
                format_duration(overrun),
                format_duration(window.duration.0 + overrun),
            );
            plan.warn("WindowTooShort", message);
        }
    }
    if comparison.is_someone_elses() {
        let message = format!(
            "Azure has a schedule for {} that Fleetyard did not write. The cluster's maintenance \
             window replaces that schedule.",
            comparison.governs
        );
        plan.warn("ScheduleReplaced", message);
    }
    let action = if comparison.found.is_some() { "update" } else { "create" };
    let summary = format!("Schedule Azure's {} {schedule}", comparison.governs);
    let preview = StepPreview::new(action, &comparison.id, summary, usually::AT_ONCE)
        .changing(vec![change(&path(), comparison.found, schedule.to_azure())]);
    let attachment =
        Attachment::Schedule { name: comparison.name.into(), schedule: schedule.clone() };
    plan.then(Step::Attach { attachment }, preview);
}

fn warn_of_kept_schedule(wanted: Attachments, plan: &mut Plan<Step>, governs: &str) {
    let adopted = wanted.memory.adopted_schedules.as_ref().map(|adopted| &adopted.maintenance);
    let consequence = match wanted.maintenance.filter(|section| !section.is_empty()) {
        None => "",
        Some(section) if section.freezes.is_empty() || adopted == Some(section) => return,
        Some(_) => " The freezes do not apply to it until a request sets another window.",
    };
    let message =
        format!("Azure's schedule for {governs} stays: Fleetyard did not write it.{consequence}");
    plan.warn("ResourceKept", message);
}
