//! Each request's own rules. Rights come first, then preconditions, then content, then conflicts.

use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use super::Request;
use crate::access::{Caller, Role};
use crate::azure::Azure;
use crate::clusters::order::{Order, StoredOrder, Task, paths_named_by};
use crate::clusters::read::visible_job;
use crate::clusters::record::Record;
use crate::clusters::{ClusterSpec, Error};
use crate::input::{Faults, Name, Preconditions};
use crate::jobs::JobStatus;

pub(super) struct Admission<'a> {
    pub transaction: &'a mut PgConnection,
    pub azure: &'a Azure,
    pub caller: &'a Caller,
    pub preconditions: &'a Preconditions,
}

/// A request that may go ahead. Its cluster is locked, and holds the new spec.
pub(super) struct Admitted {
    pub record: Record,
    pub order: Order,
    pub retry_of: Option<Uuid>,
    /// Jobs to cancel first.
    pub cancels: Vec<Uuid>,
    /// An unfinished job that is already doing the same.
    pub joins: Option<Uuid>,
}

impl Admitted {
    fn new(record: Record, task: Task, paths: Vec<Vec<String>>) -> Self {
        let order = Order { task, spec: record.spec.clone(), generation: record.generation, paths };
        Self { record, order, retry_of: None, cancels: Vec::new(), joins: None }
    }
}

impl Admission<'_> {
    pub async fn admit(mut self, request: &Request) -> Result<Admitted, Error> {
        match request {
            Request::Create { document } => self.create(document).await,
            Request::Patch { name, patch } => {
                let record = self.lock(name).await?;
                self.patch(record, patch).await
            }
            Request::Delete { name, orphan } => {
                let record = self.lock(name).await?;
                self.check_preconditions(Some(&record.etag()))?;
                self.delete(record, if *orphan { Task::Orphan } else { Task::Delete }).await
            }
            Request::Retry { job } => self.retry(*job).await,
        }
    }

    async fn create(&mut self, document: &Value) -> Result<Admitted, Error> {
        let default_team = self.caller.default_team();
        if document["team"].is_null() {
            self.caller.require_team(&default_team)?;
        } else if let Some(team) = ClusterSpec::team_named_in(document) {
            self.caller.require_team(&team)?;
        }
        self.check_preconditions(None)?;
        let spec = ClusterSpec::read(document, &default_team, |id| self.azure.covers(id))?;
        let only_if_absent = self.preconditions.if_none_match.as_deref() == Some("*");
        match Record::insert(self.transaction, &spec).await {
            Err(Error::NameTaken(_)) if only_if_absent => Err(Error::PreconditionFailed),
            record => Ok(Admitted::new(record?, Task::Create, vec![vec!["aks".into()]])),
        }
    }

    async fn patch(&mut self, mut record: Record, patch: &Value) -> Result<Admitted, Error> {
        let old = record.spec.clone();
        if ClusterSpec::team_named_in(patch).is_some_and(|team| team != old.team) {
            self.caller.require_role(Role::Admin)?;
        }
        self.check_preconditions(Some(&record.etag()))?;
        let mut document = json!(old);
        json_patch::merge(&mut document, patch);
        let covered = |id| id == old.aks.subscription_id || self.azure.covers(id);
        let spec = ClusterSpec::read(&document, &old.team, covered)?;
        if spec.name != old.name {
            return Err(Faults::one("#/name", "cannot be changed").into());
        }

        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let resumes_create = !record.owned && unfinished.is_empty();
        if spec.team != old.team && !unfinished.is_empty() {
            return Err(Error::Busy(
                "the team can change only while the cluster has no unfinished job",
            ));
        } else if spec.aks != old.aks && !resumes_create {
            return Err(Faults::one(
                "#/aks",
                "can be changed only after a create that made no cluster",
            )
            .into());
        }
        record.set_spec(self.transaction, spec).await?;
        let task = if resumes_create { Task::Create } else { Task::Update };
        Ok(Admitted::new(record, task, paths_named_by(patch)))
    }

    async fn delete(&mut self, record: Record, task: Task) -> Result<Admitted, Error> {
        if task == Task::Orphan {
            self.caller.require_role(Role::Admin)?;
        } else if record.spec.deletion_protection {
            return Err(Error::DeletionProtected);
        }
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        let same = unfinished.iter().find(|job| job.order.task == task && !job.cancel_requested);
        let mut admitted = Admitted::new(record, task, Vec::new());
        match same {
            Some(job) => admitted.joins = Some(job.id),
            None => admitted.cancels = unfinished.iter().map(|job| job.id).collect(),
        }
        Ok(admitted)
    }

    async fn retry(&mut self, id: Uuid) -> Result<Admitted, Error> {
        let job = visible_job(&mut *self.transaction, self.caller, id).await?;
        self.check_preconditions(Some(&job.etag()))?;
        if !matches!(job.status, JobStatus::Failed | JobStatus::Canceled) {
            return Err(Error::NotRetryable(job.status));
        }
        let order = StoredOrder::of_job(&mut *self.transaction, id).await?;
        let record = Record::lock(self.transaction, &order.spec.name).await?;
        let record = record.filter(|record| record.id == job.queue).ok_or(Error::ClusterGone)?;
        self.caller.require_team(&record.spec.team)?;

        let admitted = if order.task.removes_cluster() {
            self.delete(record, order.task).await?
        } else {
            let unfinished = self.unfinished_unless_deleting(&record).await?;
            let later = StoredOrder::later_than(&mut *self.transaction, record.id, job.seq).await?;
            if let Some(later) = later.iter().find(|later| later.order.names_same_fields_as(&order))
            {
                return Err(Error::Superseded(later.id));
            }
            let creating = unfinished
                .iter()
                .find(|job| job.order.task == Task::Create && !job.cancel_requested);
            let joins = creating.filter(|_| order.task == Task::Create).map(|job| job.id);
            Admitted { joins, ..Admitted::new(record, order.task, order.paths) }
        };
        Ok(Admitted { retry_of: Some(id), ..admitted })
    }

    async fn lock(&mut self, name: &Name) -> Result<Record, Error> {
        let record = Record::lock(self.transaction, name).await?;
        let visible = record.filter(|record| self.caller.teams.include(&record.spec.team));
        visible.ok_or_else(|| Error::ClusterNotFound(name.to_string()))
    }

    async fn unfinished_unless_deleting(
        &mut self,
        record: &Record,
    ) -> Result<Vec<StoredOrder>, Error> {
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        if unfinished.iter().any(|job| job.order.task.removes_cluster()) {
            return Err(Error::BeingDeleted);
        }
        Ok(unfinished)
    }

    fn check_preconditions(&self, etag: Option<&str>) -> Result<(), Error> {
        if self.preconditions.allow(etag) { Ok(()) } else { Err(Error::PreconditionFailed) }
    }
}
