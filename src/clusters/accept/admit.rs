//! Each request's own rules. Rights come first, then preconditions, then content, then conflicts.

use std::collections::BTreeSet;

use sqlx::PgConnection;
use uuid::Uuid;

use super::specify::Wanted;
use super::{Confirmations, Request, Terms};
use crate::access::{Caller, Role};

use crate::clusters::order::{Order, StoredOrder, Task};
use crate::clusters::read::visible_job;
use crate::clusters::record::Record;
use crate::clusters::spec::KINDS;
use crate::clusters::{Clusters, Error, Phase};
use crate::input::{Name, Path, Scope};
use crate::jobs::{FieldChange, JobStatus};

pub(super) struct Admission<'a> {
    pub transaction: &'a mut PgConnection,
    pub clusters: &'a Clusters,
    pub caller: &'a Caller,
    pub terms: &'a Terms,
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
    /// In a dry run: the confirmations that the real request would lack.
    pub unconfirmed: Vec<Error>,
    pub spec_changes: Vec<FieldChange>,
}

impl Admitted {
    pub fn new(record: Record, task: Task, scope: Scope) -> Self {
        let order = Order {
            task,
            spec: record.spec.clone(),
            secrets: record.secrets.clone(),
            generation: record.generation,
            retired: record.aks.retired.clone(),
            scope,
            changed: Scope::default(),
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
            unconfirmed: Vec::new(),
            spec_changes: Vec::new(),
        }
    }

    /// A job that makes or adopts the cluster, as its spec says.
    pub fn provisioning(record: Record, protect: bool) -> Self {
        let protect = protect && record.spec.expires_at.is_none();
        let task = if record.spec.adopt.is_some() { Task::Adopt { protect } } else { Task::Create };
        Self::new(
            record,
            task,
            Scope(KINDS.into_iter().chain(["gitops"]).map(Path::dotted).collect()),
        )
    }
}

impl Admission<'_> {
    pub async fn admit(mut self, request: &Request) -> Result<Admitted, Error> {
        match request {
            Request::Create { document } => self.create(document).await,
            Request::Put { name, document, confirmations } => {
                self.put(name, document, *confirmations).await
            }
            Request::Patch { name, patch, confirmations } => {
                let record = self.lock(name).await?;
                self.patch(record, patch, *confirmations).await
            }
            Request::Act { name, task, confirmations } => {
                let record = self.lock(name).await?;
                self.check_preconditions(Some(&record.etag()))?;
                if task.removes_cluster() {
                    self.delete(record, *task).await
                } else {
                    self.act(record, *task, *confirmations).await
                }
            }
            Request::Gitops { place, edit, confirmations } => {
                self.edit_gitops(place, edit, *confirmations).await
            }
            Request::Retry { job } => self.retry(*job).await,
        }
    }

    pub(super) async fn act(
        &mut self,
        record: Record,
        task: Task,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let on_its_way = unfinished.iter().any(|job| job.order.task == Task::Create);
        match task {
            Task::Start | Task::Stop | Task::UpgradeNodeImages if !record.spec.is_aks() => {
                Err(Error::WrongKind("this applies to AKS clusters only"))
            }
            Task::Reconcile if record.spec.adopt.is_none() && !record.owned && !on_its_way => {
                Ok(Admitted::provisioning(record, false))
            }
            _ if !record.owned && !on_its_way => Err(Error::NotReady),
            Task::Reconcile => {
                let wanted = Wanted { spec: record.spec.clone(), secrets: record.secrets.clone() };
                self.store_change(
                    record,
                    wanted,
                    task,
                    Scope::everything(),
                    confirmations,
                    &unfinished,
                )
                .await
            }
            Task::UpgradeNodeImages if will_be_stopped(&record, &unfinished) => Err(Error::Stopped),
            _ => Ok(Admitted::new(record, task, Scope::default())),
        }
    }

    async fn delete(&mut self, record: Record, task: Task) -> Result<Admitted, Error> {
        if record.spec.discovered.is_some() {
            return Err(Error::WrongKind(
                "a discovered cluster leaves the inventory when it leaves its source",
            ));
        } else if task == Task::Orphan {
            self.caller.require_role(Role::Admin)?;
        } else if record.spec.deletion_protection {
            return Err(Error::DeletionProtected);
        }
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        let mut admitted = Admitted::new(record, task, Scope::default());
        admitted.joins = doing(task, &unfinished);
        if admitted.joins.is_none() {
            admitted.cancels = unfinished.iter().map(|job| job.id).collect();
        }
        Ok(admitted)
    }

    async fn retry(&mut self, id: Uuid) -> Result<Admitted, Error> {
        let job = visible_job(&mut *self.transaction, self.caller, id).await?;
        self.check_preconditions(Some(&job.etag()))?;
        if job.cluster.is_none() {
            return Err(Error::WrongKind(
                "a rollout's own job cannot be retried; resume the rollout, or start another",
            ));
        } else if !matches!(job.status, JobStatus::Failed | JobStatus::Canceled) {
            return Err(Error::NotRetryable(job.status));
        }
        let order = StoredOrder::of_job(&mut *self.transaction, id).await?;
        let record = Record::lock(self.transaction, &order.spec.name).await?;
        let record = record.filter(|record| record.id == job.queue).ok_or(Error::ClusterGone)?;
        self.caller.require_team(&record.spec.team)?;
        if order.task.removes_cluster() {
            return Ok(Admitted { retry_of: Some(id), ..self.delete(record, order.task).await? });
        } else if matches!(order.task, Task::Adopt { .. }) {
            self.caller.require_role(Role::Admin)?;
        }

        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let later = StoredOrder::later_than(&mut *self.transaction, record.id, job.seq).await?;
        if let Some(later) = later.iter().find(|later| later.supersedes(&order)) {
            return Err(Error::Superseded(later.id));
        }
        if record.is_locked_for(&order) {
            self.caller.require_role(Role::Admin)?;
        }
        let removed = order
            .removed
            .into_iter()
            .filter(|name| !record.spec.gitops.0.contains_key(name))
            .collect();
        let mut admitted = Admitted::new(record, order.task, order.scope);
        admitted.order = Order { removed, confirmations: order.confirmations, ..admitted.order };
        let joins = doing(order.task, &unfinished).filter(|_| order.task.provisions());
        Ok(Admitted { retry_of: Some(id), joins, ..admitted })
    }

    pub(super) async fn lock(&mut self, name: &Name) -> Result<Record, Error> {
        let record = Record::lock(self.transaction, name).await?;
        self.visible(record, name)
    }

    pub(super) fn visible(&self, record: Option<Record>, name: &Name) -> Result<Record, Error> {
        let visible = record.filter(|record| self.caller.teams.include(&record.spec.team));
        visible.ok_or_else(|| Error::ClusterNotFound(name.to_string()))
    }

    pub(super) async fn unfinished_unless_deleting(
        &mut self,
        record: &Record,
    ) -> Result<Vec<StoredOrder>, Error> {
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        if unfinished.iter().any(|job| job.order.task.removes_cluster()) {
            return Err(Error::BeingDeleted);
        }
        Ok(unfinished)
    }

    pub(super) fn check_preconditions(&self, etag: Option<&str>) -> Result<(), Error> {
        if self.terms.preconditions.allow(etag) { Ok(()) } else { Err(Error::PreconditionFailed) }
    }
}

fn doing(task: Task, unfinished: &[StoredOrder]) -> Option<Uuid> {
    unfinished.iter().find(|job| job.order.task == task && !job.cancel_requested).map(|job| job.id)
}

/// Once the jobs ahead have run.
pub(super) fn will_be_stopped(record: &Record, unfinished: &[StoredOrder]) -> bool {
    let last_power =
        unfinished.iter().rfind(|job| job.order.task.is_power() && !job.cancel_requested);
    last_power.map_or(record.idle_phase == Phase::Stopped, |job| job.order.task == Task::Stop)
}
