//! Accepts a change with `?when=window`.
//!
//! The request is admitted now, so that its caller hears of any fault at once, and that admission is
//! rolled back. What is stored is the request itself, to be admitted again when the window opens.

use std::time::Duration;

use serde_json::json;
use sqlx::{Connection, PgConnection};
use uuid::Uuid;

use super::admission::{Admission, Admitted};
use super::request::{Request, Terms};
use super::waiting_put::{drift_without_values, planned_changes};
use crate::access::{Caller, Role};
use crate::calendar::Maintenance;
use crate::clusters::error::Error;
use crate::clusters::record::Record;
use crate::clusters::scheduled::{SCHEDULED_KIND, ScheduledChange, ScheduledOrder};
use crate::clusters::service::Clusters;
use crate::events::{AuditEntry, audit};
use crate::input::{Faults, Path, Scope, Timestamp, abbreviated_list, format_duration};
use crate::jobs::{NewJob, Preview, Queue, Warning};

/// The most changes that may wait for one cluster's window.
const MAX_WAITING: i64 = 100;

impl Clusters {
    /// Returns the cluster whose window the request waits for, locked. Returns `None` if the request
    /// does not wait, which a `PUT` that creates its cluster never does.
    pub(super) async fn cluster_to_wait_for(
        transaction: &mut PgConnection,
        request: &Request,
        terms: &Terms,
    ) -> sqlx::Result<Option<Record>> {
        match request.cluster().filter(|_| terms.waits_for_window) {
            Some(name) => Record::lock(transaction, name).await,
            None => Ok(None),
        }
    }

    /// Admits the request, reveals its order's secrets, and leaves the transaction as it was. `waiting`
    /// is the cluster whose window the request waits for, if it waits.
    pub(super) async fn admit_and_undo(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        (request, terms): (&Request, &Terms),
        waiting: Option<&Record>,
    ) -> Result<Admitted, Error> {
        let mut trial = transaction.begin().await?;
        let mut admitted = Admission::new(&mut trial, self, caller, terms).admit(request).await?;
        if let Some(old) = waiting {
            maintenance_of(old)?;
            check_can_wait(request, old, &admitted)?;
        }
        let Admitted { record, order, warnings, team_usage, .. } = &mut admitted;
        if terms.dry_run {
            *team_usage = self.limited_usage(&mut *trial, record).await?;
        }
        if terms.dry_run && matches!(request, Request::Put { .. }) {
            warnings.extend(waiting_changes(&mut trial, record.id, caller, terms).await?);
        }
        self.vault.reveal(&mut *trial, record.id, &order.secrets, order.spec.secrets()).await?;
        trial.rollback().await?;
        Ok(admitted)
    }

    /// Stores the request as a job that waits for the window of `old`, its cluster.
    pub(super) async fn schedule(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        (request, terms): (&Request, &Terms),
        old: &Record,
    ) -> Result<Uuid, Error> {
        let mut admitted =
            self.admit_and_undo(transaction, caller, (request, terms), Some(old)).await?;
        let maintenance = maintenance_of(old)?;

        let waiting =
            sqlx::query_scalar("SELECT count(*) FROM scheduled_changes WHERE cluster_id = $1");
        if MAX_WAITING <= waiting.bind(old.id).fetch_one(&mut *transaction).await? {
            return Err(Error::Busy(
                "100 changes wait for the cluster's window, which is the limit; cancel one of \
                 their jobs",
            ));
        }
        let (stored, paths) = if let Request::Put { name, confirmations, .. } = request {
            let (patch, paths) = planned_changes(old, &mut admitted);
            let name = name.clone();
            (json!(Request::Patch { name, patch, confirmations: *confirmations }), paths)
        } else if let Request::Act { .. } = request {
            (json!(request), Scope::default())
        } else {
            (json!(request), admitted.order.scope.clone())
        };

        let Admitted { record, order, .. } = &admitted;
        let was_put = matches!(request, Request::Put { .. });
        let queue = Uuid::now_v7();
        let input = ScheduledOrder {
            caller: caller.clone(),
            cluster_id: old.id,
            request: self.vault.seal(&mut *transaction, queue, &stored.to_string()).await?,
            kind: order.task.kind().into(),
            was_put,
            declares: &record.declared_gitops - &old.declared_gitops,
            repairs: if was_put { drift_without_values(old, &admitted) } else { Scope::default() },
        };
        let job = NewJob {
            queue,
            kind: SCHEDULED_KIND,
            subject: &old.spec.name,
            team: old.spec.team.as_str(),
            input: json!(input),
            spec_changes: &admitted.spec_changes,
            retry_of: None,
            actor: &caller.actor,
            other_teams: &[],
            parent: None,
            rollout: None,
        };
        let job = Queue::enqueue(transaction, job).await?;
        let reason = wait_for_window(maintenance, Timestamp::now(), Duration::ZERO);
        Queue::set_waiting_for(transaction, job, reason.map(|(_, reason)| reason)).await?;

        let is_replaced = |earlier: &ScheduledChange| {
            earlier.sets(&paths) || (was_put && gives_way(earlier, caller))
        };
        ScheduledChange::supersede(transaction, old.id, job, is_replaced).await?;
        let for_admins = record.is_locked_for(order);
        let change = ScheduledChange {
            job,
            cluster_id: old.id,
            paths,
            was_put,
            for_admins,
            superseded_by: None,
            child: None,
        };
        change.insert(transaction).await?;
        let entry = AuditEntry {
            action: SCHEDULED_KIND,
            team: Some(&old.spec.team),
            cluster: Some((old.id, old.spec.name.as_str())),
            job: Some(job),
            detail: json!({"kind": input.kind, "changes": admitted.spec_changes}),
        };
        audit(transaction, &caller.actor, entry).await?;
        Ok(job)
    }
}

/// Whether a waiting change gives way to a later waiting `PUT` from `caller`. Two `PUT`s were planned
/// against the same spec, so the later one has every change that is still wanted. But only an admin's
/// can have a change that needs an admin.
fn gives_way(earlier: &ScheduledChange, caller: &Caller) -> bool {
    earlier.was_put && (!earlier.for_admins || caller.role == Role::Admin)
}

/// Refuses a `PUT` that first puts a cluster under a template. A waiting `PUT` is stored as a patch, and
/// such a patch would keep values that the whole document removes.
fn check_can_wait(request: &Request, old: &Record, admitted: &Admitted) -> Result<(), Faults> {
    let gets_template = old.spec.template.is_none() && admitted.record.spec.template.is_some();
    if gets_template && matches!(request, Request::Put { .. }) {
        let detail = "a whole document (PUT) that puts a cluster under a template cannot wait for \
                      the window; set template with a patch instead, or do not wait";
        return Err(Faults::one("#/template", detail));
    }
    Ok(())
}

pub(super) fn maintenance_of(record: &Record) -> Result<&Maintenance, Error> {
    record.spec.maintenance.as_ref().ok_or(Error::NoMaintenanceWindow)
}

/// Returns how long a change that `takes` so long must wait from `now`, and what for, in words.
/// Returns `None` if it may start now.
pub(in crate::clusters) fn wait_for_window(
    maintenance: &Maintenance,
    now: Timestamp,
    takes: Duration,
) -> Option<(Duration, String)> {
    let opening = maintenance.limits().next_start(now, takes);
    let delay = match opening {
        Some(opening) if opening.starts <= now => return None,
        Some(opening) => opening.starts.since(now),
        None => Duration::from_hours(24),
    };
    let when = describe_start(maintenance, opening.map(|opening| opening.starts));
    Some((delay, format!("The maintenance window, {when}")))
}

/// Says when a change that must wait can start. `None` means that no opening was found.
fn describe_start(maintenance: &Maintenance, start: Option<Timestamp>) -> String {
    match start {
        Some(start) => format!("at {}", maintenance.zone().describe(start)),
        None => "after the freezes, which last for five years or more".into(),
    }
}

/// Returns a warning for each change that waits on the cluster, for the plan of a `PUT`. Such a change
/// is not in the spec yet, so the plan would not otherwise show it.
async fn waiting_changes(
    transaction: &mut PgConnection,
    cluster: Uuid,
    caller: &Caller,
    terms: &Terms,
) -> sqlx::Result<Vec<Warning>> {
    let warn = |change: &ScheduledChange| {
        let paths: Vec<_> = change.paths.0.iter().map(Path::to_string).collect();
        let paths = abbreviated_list(paths.iter().map(String::as_str));
        let waits = format!("Job {} waits for the window to change {paths}.", change.job);
        if terms.waits_for_window && gives_way(change, caller) {
            Warning::new("ReplacesWaitingChange", format!("{waits} This document takes its place."))
        } else {
            Warning::new(
                "ChangeWaiting",
                format!("{waits} Cancel that job if you no longer want the change."),
            )
        }
    };
    let waiting = ScheduledChange::waiting_on(transaction, cluster).await?;
    Ok(waiting.iter().filter(|change| !change.paths.0.is_empty()).map(warn).collect())
}

/// Says in a dry run's plan when the change would start.
pub(super) fn add_wait_to_dry_run(maintenance: &Maintenance, plan: &mut Preview) {
    let now = Timestamp::now();
    let takes = Duration::from_secs(plan.estimated_seconds);
    let opening = maintenance.limits().next_start(now, takes);
    let start = opening.map(|opening| opening.starts);
    let message = if start.is_some_and(|start| start <= now) {
        "The window is open, so the change would start now.".into()
    } else {
        format!("The change would start {}.", describe_start(maintenance, start))
    };
    plan.warn("WaitsForWindow", message);
    if opening.is_some_and(|opening| opening.overruns) {
        let message = format!(
            "The change takes about {}, which is longer than the window. It starts when the \
             window opens, and will run past its end.",
            format_duration(takes)
        );
        plan.warn("LongerThanWindow", message);
    }
}

/// Warns in a retry's plan if the window is closed. The first job may have waited for the window, so
/// the caller may expect the same of the retry.
pub(super) fn warn_of_retry_outside_window(maintenance: &Maintenance, plan: &mut Preview) {
    let is_closed = wait_for_window(maintenance, Timestamp::now(), Duration::ZERO).is_some();
    if is_closed && !plan.steps.is_empty() {
        let message = "The retry starts at once, although the cluster's maintenance window is \
                       closed or a freeze is in force. To wait, resume the job's rollout instead, \
                       or send the first request again to wait for the window (when=window).";
        plan.warn("RetryOutsideWindow", message.into());
    }
}
