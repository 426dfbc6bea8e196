//! The state of a request while it is being admitted, and the result of admitting it.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use super::demands::Usage;
use super::request::Terms;
use crate::access::Caller;
use crate::clusters::error::{Destruction, Error, require_admin};
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::{Confirmations, Order, StoredOrder};
use crate::clusters::phase::Phase;
use crate::clusters::record::Record;
use crate::clusters::service::Clusters;
use crate::clusters::spec::ClusterSpec;
use crate::clusters::task::Task;
use crate::db::SecretRefs;
use crate::gitops::FluxExtension;
use crate::input::{Name, Path, Scope};
use crate::jobs::{FieldChange, JobStatus, Warning};
use crate::templates::{OwnPaths, Template};

pub(super) struct Admission<'a> {
    pub transaction: &'a mut PgConnection,
    pub clusters: &'a Clusters,
    pub caller: &'a Caller,
    pub terms: &'a Terms,
    /// This is set once the request has been combined with its template.
    pub from_template: Option<FromTemplate>,
    /// How many unfinished jobs the request's job would wait for. This is set once they have been read.
    pub jobs_ahead: usize,
}

/// Which of a request's values came from its template, and which from the caller. That matters because
/// a template may hold values that only an admin can set.
pub(super) struct FromTemplate {
    pub template: Template,
    /// The template's document for this cluster.
    pub rendered: Value,
    /// The document of the template version that the cluster was under before, or null.
    pub rendered_before: Value,
    /// The places to which the request gives a value itself.
    pub given: Scope,
    /// The places whose values come from this request or an earlier one, and not from the template.
    pub own: OwnPaths,
    /// The places that hold one of the template's secrets.
    pub revealed: Scope,
}

/// A request that may go ahead. Its cluster is locked, and holds the new spec.
pub(super) struct Admitted {
    pub record: Record,
    pub order: Order,
    pub retry_of: Option<Uuid>,
    /// The jobs to cancel before this request's job is queued.
    pub cancels: Vec<Uuid>,
    /// An unfinished job that already does the same work. The request returns it and queues none.
    pub joins: Option<Uuid>,
    /// How many unfinished jobs the request's job waits for. A delete cancels them, so it has none.
    pub jobs_ahead: usize,
    /// The destructive changes that the request has not confirmed. Only a dry run goes on with any.
    pub unconfirmed: Vec<Destruction>,
    pub spec_changes: Vec<FieldChange>,
    /// The stored values that a `PUT` keeps. Only a dry run works them out.
    pub kept_values: Vec<(Path, Value)>,
    /// What a team with limits would use once the request is stored. Only a dry run reads it.
    pub team_usage: Option<Usage>,
    /// What a dry run should say about the request itself, beside the planner's warnings.
    pub warnings: Vec<Warning>,
}

impl Admitted {
    pub fn new(record: Record, task: Task, scope: Scope) -> Self {
        let order = Order {
            task,
            spec: record.spec.clone(),
            secrets: record.secrets.clone(),
            generation: record.generation,
            pending: record.columns.aks_memory().pending.clone(),
            scope,
            changed: Scope::default(),
            changed_earlier: Scope::default(),
            is_retry: false,
            removed: BTreeSet::new(),
            place: Path::default(),
            confirmations: Confirmations::default(),
        };
        Self {
            record,
            order,
            retry_of: None,
            cancels: Vec::new(),
            joins: None,
            jobs_ahead: 0,
            unconfirmed: Vec::new(),
            spec_changes: Vec::new(),
            kept_values: Vec::new(),
            team_usage: None,
            warnings: Vec::new(),
        }
    }

    /// Admits a refresh. It joins an equal one that is last in the queue and has not started, since
    /// that one will see all that a new one would.
    pub fn refresh(record: Record, task: Task, scope: Scope, unfinished: &[StoredOrder]) -> Self {
        let is_equal = |job: &&StoredOrder| job.order.task == task && job.order.scope == scope;
        // A child may be canceled with its parent.
        let will_run = |job: &&StoredOrder| {
            job.status == JobStatus::Queued && !job.cancel_requested && job.parent.is_none()
        };
        let joins = unfinished.last().filter(is_equal).filter(will_run).map(|job| job.id);
        Self { joins, ..Self::new(record, task, scope) }
    }

    /// Adds to `spec_changes` that the job turns `deletionProtection` on, if it is an adoption that
    /// does. The spec itself gets that value only once the cluster is adopted.
    pub fn show_protection_by_adoption(&mut self) {
        let will_protect = self.order.task == Task::Adopt { protect: true };
        if !will_protect || self.joins.is_some() || self.record.spec.deletion_protection {
            return;
        }
        let path = "deletionProtection";
        match self.spec_changes.iter_mut().find(|change| change.path == path) {
            Some(change) => change.to = json!(true),
            None => {
                let change = FieldChange { path: path.into(), from: json!(false), to: json!(true) };
                self.spec_changes.push(change);
            }
        }
    }

    /// Notes those of `destructions` that `confirmations` do not cover.
    pub fn require_confirmation(
        &mut self,
        destructions: impl IntoIterator<Item = Destruction>,
        confirmations: Confirmations,
    ) {
        let destructions = destructions.into_iter();
        self.unconfirmed
            .extend(destructions.filter(|destruction| !destruction.is_confirmed_by(confirmations)));
    }

    /// Refuses the request if it lacks a confirmation. An undone rollout is named first, because it
    /// means that the document is stale, and the other losses may be unintended.
    pub fn if_confirmed(mut self) -> Result<Self, Error> {
        self.unconfirmed
            .sort_by_key(|destruction| !matches!(destruction, Destruction::RolloutUndone { .. }));
        if self.unconfirmed.is_empty() {
            Ok(self)
        } else {
            Err(Error::Unconfirmed(self.unconfirmed.swap_remove(0)))
        }
    }

    /// Admits a job that creates or adopts the cluster, whichever its spec asks for. With `protect`,
    /// an adoption turns `deletionProtection` on, unless the cluster has an `expiresAt`.
    pub fn provisioning(record: Record, protect: bool) -> Self {
        let protect = protect && record.spec.expires_at.is_none();
        let task =
            if record.spec.kind.is_adoption() { Task::Adopt { protect } } else { Task::Create };
        let flux = vec![Path::dotted("gitops"), FluxExtension::path()];
        let maintenance = vec![Path::dotted("maintenance")];
        Self::new(record, task, Scope([KindSpec::paths(), flux, maintenance].concat()))
    }
}

/// A valid spec, with its secrets sealed.
pub(super) struct SealedSpec {
    pub spec: ClusterSpec,
    pub secrets: SecretRefs,
}

impl SealedSpec {
    pub fn changes_to(&self, record: &Record) -> Scope {
        Scope::changed(&json!(record.spec), &json!(self.spec))
            .union(&self.secrets.changed_from(&record.secrets))
    }
}

impl<'a> Admission<'a> {
    pub(super) fn new(
        transaction: &'a mut PgConnection,
        clusters: &'a Clusters,
        caller: &'a Caller,
        terms: &'a Terms,
    ) -> Self {
        Self { transaction, clusters, caller, terms, from_template: None, jobs_ahead: 0 }
    }

    /// Whether the template sets or removes the value at `path`, with no part of it from the caller.
    pub(super) fn is_from_template(&self, path: &Path) -> bool {
        self.from_template.as_ref().is_some_and(|from| {
            let is_rendered = [&from.rendered, &from.rendered_before]
                .map(|document| !path.find(document).is_null());
            is_rendered.contains(&true) && !from.given.touches(path)
        })
    }

    pub(super) async fn lock(&mut self, name: &Name) -> Result<Record, Error> {
        let record = Record::lock(self.transaction, name).await?;
        self.visible(record, name)
    }

    pub(super) fn visible(&self, record: Option<Record>, name: &Name) -> Result<Record, Error> {
        let visible = record.filter(|record| self.caller.teams.includes(&record.spec.team));
        visible.ok_or_else(|| Error::ClusterNotFound(name.to_string()))
    }

    /// Returns the cluster's unfinished jobs, and stores their number in `jobs_ahead`. Refuses the
    /// request if one of them deletes or orphans the cluster.
    pub(super) async fn unfinished_unless_deleting(
        &mut self,
        record: &Record,
    ) -> Result<Vec<StoredOrder>, Error> {
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        if unfinished.iter().any(|job| job.order.task.removes_cluster()) {
            return Err(Error::BeingDeleted);
        }
        self.jobs_ahead = unfinished.len();
        Ok(unfinished)
    }

    /// Whether the change would find the cluster stopped. The answer is no for a scheduled change if
    /// the cluster has a `power.start`, because the change then also waits for that start.
    pub(super) fn would_find_cluster_stopped(
        &self,
        record: &Record,
        unfinished: &[StoredOrder],
    ) -> bool {
        let has_scheduled_start =
            record.spec.power.as_ref().is_some_and(|power| power.start.is_some());
        will_be_stopped(record, unfinished) && !(self.terms.waits_for_window && has_scheduled_start)
    }

    /// Refuses a caller who is not an admin. `action` completes the sentence "Only an admin can".
    pub(super) fn require_admin_to(&self, action: impl Into<String>) -> Result<(), Error> {
        require_admin(self.caller, action)
    }

    pub(super) fn check_preconditions(&self, etag: Option<&str>) -> Result<(), Error> {
        if self.terms.preconditions.allow(etag) { Ok(()) } else { Err(Error::PreconditionFailed) }
    }
}

/// Whether the cluster will be stopped once its unfinished jobs have run.
pub(in crate::clusters) fn will_be_stopped(record: &Record, unfinished: &[StoredOrder]) -> bool {
    let last_power =
        unfinished.iter().rfind(|job| job.order.task.is_power() && !job.cancel_requested);
    last_power.map_or(record.idle_phase == Phase::Stopped, |job| job.order.task == Task::Stop)
}
