//! The rules for each kind of request. Rights are checked first, then preconditions, then content,
//! then conflicts.

use uuid::Uuid;

use super::admission::{Admission, Admitted, SealedSpec};
use super::request::Request;
use crate::clusters::error::{Destruction, Error};
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::{Confirmations, Order, StoredOrder};
use crate::clusters::read::visible_job;
use crate::clusters::record::Record;
use crate::clusters::scheduled::SCHEDULED_KIND;
use crate::clusters::task::Task;
use crate::input::Scope;
use crate::jobs::JobStatus;
use crate::self_managed;

impl Admission<'_> {
    pub async fn admit(mut self, request: &Request) -> Result<Admitted, Error> {
        let mut admitted = self.apply_rules(request).await?;
        admitted.jobs_ahead = self.jobs_ahead;
        self.guard_task_of_planner(&admitted)?;
        if self.terms.dry_run { Ok(admitted) } else { admitted.if_confirmed() }
    }

    /// Refuses the tasks and the confirmations that are for admins.
    fn guard_admin_only_task(&self, task: Task, confirmations: Confirmations) -> Result<(), Error> {
        if task == Task::RotateCertificates {
            self.require_admin_to("rotate a cluster's certificates")?;
        }
        if matches!(task, Task::Restore { .. }) {
            self.require_admin_to("restore a cluster")?;
        }
        if confirmations.force_upgrade {
            self.require_admin_to("force an upgrade")?;
        }
        Ok(())
    }

    async fn apply_rules(&mut self, request: &Request) -> Result<Admitted, Error> {
        match request {
            Request::Create { document } => self.create(document).await,
            Request::Put { name, document, confirmations } => {
                self.guard_admin_only_task(Task::Update, *confirmations)?;
                self.put(name, document, *confirmations).await
            }
            Request::Patch { name, patch, confirmations } => {
                let record = self.lock(name).await?;
                self.guard_admin_only_task(Task::Update, *confirmations)?;
                self.patch(record, patch, *confirmations).await
            }
            Request::Act { name, task, confirmations } => {
                let record = self.lock(name).await?;
                self.guard_admin_only_task(*task, *confirmations)?;
                self.check_preconditions(Some(&record.etag()))?;
                if task.removes_cluster() {
                    self.delete(record, *task, *confirmations).await
                } else {
                    self.act(record, *task, *confirmations).await
                }
            }
            Request::Gitops { place, edit, confirmations } => {
                self.edit_gitops(place, edit, *confirmations).await
            }
            Request::Retry { job, confirm_protected } => self.retry(*job, *confirm_protected).await,
        }
    }

    /// Admits an action, which is a request with no body, such as a stop or a reconcile.
    pub(super) async fn act(
        &mut self,
        record: Record,
        task: Task,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let is_being_created = unfinished.iter().any(|job| job.order.task == Task::Create);
        let exists = record.owned || is_being_created;
        task.check_applies_to(&record.spec.kind).map_err(Error::WrongKind)?;
        match task {
            Task::Reconcile if !exists && !record.spec.kind.is_adoption() => {
                Ok(Admitted::provisioning(record, false))
            }
            _ if !exists => Err(Error::NotReady),
            Task::Reconcile => {
                let wanted =
                    SealedSpec { spec: record.spec.clone(), secrets: record.secrets.clone() };
                let scope = Scope::everything();
                self.store_change(record, wanted, task, scope, confirmations, &unfinished).await
            }
            Task::UpgradeNodeImages if self.would_find_cluster_stopped(&record, &unfinished) => {
                Err(Error::Stopped)
            }
            Task::Refresh => Ok(Admitted::refresh(record, task, Scope::default(), &unfinished)),
            Task::Start
            | Task::Stop
            | Task::UpgradeNodeImages
            | Task::Restore { .. }
            | Task::RotateCertificates => {
                let replaces_machines = if let KindSpec::SelfManaged(spec) = &record.spec.kind
                    && task == Task::UpgradeNodeImages
                {
                    self_managed::amend::replaced_for_images(spec)
                } else {
                    Vec::new()
                };
                let mut admitted = Admitted::new(record, task, Scope::default());
                let replaced = replaces_machines.into_iter().map(Destruction::MachineReplacement);
                admitted.require_confirmation(replaced, confirmations);
                admitted.order.confirmations.force_upgrade = confirmations.force_upgrade;
                guard_protected(&mut admitted, confirmations);
                Ok(admitted)
            }
            Task::Create
            | Task::Adopt { .. }
            | Task::Update
            | Task::ApplyGitops
            | Task::DeleteGitops
            | Task::RefreshGitops
            | Task::AdoptGitops
            | Task::Delete
            | Task::Orphan => {
                Err(Error::WrongKind("this task has a request of its own, and is not an action"))
            }
        }
    }

    async fn delete(
        &mut self,
        record: Record,
        task: Task,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        if let KindSpec::Discovered(_) = record.spec.kind {
            return Err(Error::WrongKind(
                "a discovered cluster cannot be deleted here; it leaves Fleetyard when its source \
                 stops listing it",
            ));
        } else if task == Task::Orphan {
            self.require_admin_to("orphan a cluster")?;
        } else if record.spec.deletion_protection {
            return Err(Error::DeletionProtected);
        }
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        let mut admitted = Admitted::new(record, task, Scope::default());
        guard_protected(&mut admitted, confirmations);
        admitted.order.confirmations.delete_backups = confirmations.delete_backups;
        admitted.joins = unfinished_job_for(task, &unfinished);
        if let Some(job) = admitted.joins.filter(|_| confirmations.delete_backups)
            && matches!(admitted.record.spec.kind, KindSpec::SelfManaged(_))
            && !StoredOrder::of_job(&mut *self.transaction, job).await?.confirmations.delete_backups
        {
            return Err(Error::Busy(
                "the cluster is already being deleted by a job that keeps its backups; cancel that \
                 job and delete again, or have an admin delete the kept backups afterwards",
            ));
        }
        if admitted.joins.is_none() {
            admitted.cancels = unfinished.iter().map(|job| job.id).collect();
        }
        Ok(admitted)
    }

    async fn retry(&mut self, id: Uuid, confirm_protected: bool) -> Result<Admitted, Error> {
        let job = visible_job(&mut *self.transaction, self.caller, id).await?;
        self.check_preconditions(Some(&job.etag()))?;
        if job.cluster.is_none() {
            return Err(Error::WrongKind(
                "a rollout's own job cannot be retried; resume the rollout, or start another",
            ));
        } else if job.kind == SCHEDULED_KIND {
            return Err(Error::WrongKind(
                "a scheduled change cannot be retried; send its request again, or retry the job that it started",
            ));
        } else if !matches!(job.status, JobStatus::Failed | JobStatus::Canceled) {
            return Err(Error::NotRetryable(job.status));
        }
        let mut order = StoredOrder::of_job(&mut *self.transaction, id).await?;
        order.confirmations.confirm_protected |= confirm_protected;
        let record = Record::lock(self.transaction, &order.spec.name).await?;
        let record = record.filter(|record| record.id == job.queue).ok_or(Error::ClusterGone)?;
        self.caller.require_team(&record.spec.team)?;
        self.guard_admin_only_task(order.task, order.confirmations)?;
        if order.task.removes_cluster() {
            let admitted = self.delete(record, order.task, order.confirmations).await?;
            return Ok(Admitted { retry_of: Some(id), ..admitted });
        } else if matches!(order.task, Task::Adopt { .. } | Task::AdoptGitops) {
            self.require_admin_to("retry an adoption")?;
        }

        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let later = StoredOrder::later_than(&mut *self.transaction, record.id, job.seq).await?;
        if let Some(later) = later.iter().find(|later| later.supersedes(&order)) {
            return Err(Error::Superseded(later.id));
        }
        if record.is_locked_for(&order) {
            self.require_admin_to(
                "retry a job that changes a locked configuration or fluxExtension",
            )?;
        }
        let removed = order
            .removed
            .into_iter()
            .filter(|name| !record.spec.gitops.0.contains_key(name))
            .collect();
        let mut admitted = Admitted::new(record, order.task, order.scope);
        // The retry changes no field itself, so it supersedes no job. But the locks that applied to
        // the first job's changes apply to the retry too.
        let changed_earlier = order.changed.union(&order.changed_earlier);
        admitted.order = Order {
            removed,
            changed_earlier,
            is_retry: true,
            confirmations: order.confirmations,
            ..admitted.order
        };
        guard_protected(&mut admitted, order.confirmations);
        let joins = unfinished_job_for(order.task, &unfinished).filter(|_| order.task.provisions());
        Ok(Admitted { retry_of: Some(id), joins, ..admitted })
    }
}

/// Requires a confirmation to stop or orphan a protected cluster. The order keeps the confirmation,
/// so that a retry of the job has it too.
fn guard_protected(admitted: &mut Admitted, confirmations: Confirmations) {
    let destruction = if admitted.order.task == Task::Stop {
        Destruction::StopUnderProtection
    } else if admitted.order.task == Task::Orphan {
        Destruction::OrphaningUnderProtection
    } else {
        return;
    };
    admitted.order.confirmations = confirmations;
    if admitted.record.spec.deletion_protection {
        admitted.require_confirmation([destruction], confirmations);
    }
}

fn unfinished_job_for(task: Task, unfinished: &[StoredOrder]) -> Option<Uuid> {
    unfinished.iter().find(|job| job.order.task == task && !job.cancel_requested).map(|job| job.id)
}
