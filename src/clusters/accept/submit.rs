//! The transaction in which a request is accepted.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;
use sqlx::PgConnection;
use uuid::Uuid;

use super::admission::{Admission, Admitted};
use super::demands;
use super::request::{Outcome, Request, Terms};
use super::schedule::{add_wait_to_dry_run, maintenance_of, warn_of_retry_outside_window};
use crate::access::Caller;
use crate::clusters::error::Error;
use crate::clusters::order::StoredOrder;
use crate::clusters::read::visible_job;
use crate::clusters::record::{Record, etag};
use crate::clusters::scheduled::{SCHEDULED_KIND, ScheduledChange, ScheduledOrder};
use crate::clusters::service::Clusters;
use crate::clusters::task::Task;
use crate::events::{AuditEntry, audit};
use crate::input::Scope;
use crate::jobs::idempotency::{Earlier, Key};
use crate::jobs::{Check, Job, JobError, NewJob, Plan, Preview, Queue, WIND_DOWN};

/// The most unfinished jobs that requests may queue on one cluster. Each admission reads them all.
const MAX_UNFINISHED_JOBS: usize = 100;

impl Clusters {
    /// Accepts a request and queues its job. For a dry run it returns the plan instead.
    pub async fn submit(
        &self,
        caller: &Caller,
        request: Request,
        terms: Terms,
    ) -> Result<Outcome, Error> {
        let place = match request.cluster() {
            Some(name) => Some(self.turnstile.enter(name).await?),
            None => None,
        };
        let mut transaction = self.pool.begin().await?;
        let key = terms.idempotency_key.clone().filter(|_| !terms.dry_run);
        let key = key.map(|key| {
            let content =
                if terms.waits_for_window { json!({"window": request}) } else { json!(request) };
            Key::new(caller.scope(), key, content)
        });
        if let Some(key) = &key {
            match key.lock(&mut transaction).await? {
                Earlier::Nothing => {}
                Earlier::SameRequest(job) => {
                    return repeat_answer(&mut transaction, caller, job).await;
                }
                Earlier::OtherRequest => return Err(Error::IdempotencyKeyReused),
            }
        }

        let waiting = Self::cluster_to_wait_for(&mut transaction, &request, &terms).await?;
        let (job, etag) = match &waiting {
            _ if terms.dry_run => {
                let waiting = waiting.as_ref();
                let admitted = self
                    .admit_and_undo(&mut transaction, caller, (&request, &terms), waiting)
                    .await;
                transaction.rollback().await?;
                drop(place);
                return self.dry_run(admitted, waiting).await.map(Outcome::Planned);
            }
            Some(record) => {
                (self.schedule(&mut transaction, caller, (&request, &terms), record).await?, None)
            }
            None => {
                let admitted =
                    Admission::new(&mut transaction, self, caller, &terms).admit(&request).await?;
                if admitted.joins.is_none() && admitted.jobs_ahead >= MAX_UNFINISHED_JOBS {
                    return Err(Error::QueueFull(MAX_UNFINISHED_JOBS));
                }
                let job = store(&mut transaction, caller, &request, &admitted, None).await?;
                (job, admitted.record.etag_of(&admitted.order.place))
            }
        };
        if let Some(key) = &key {
            key.record(&mut transaction, job).await?;
        }

        let job = visible_job(&mut *transaction, caller, job).await?;
        transaction.commit().await?;
        self.queue.nudge();
        tracing::info!(job_id = %job.id, kind = job.kind, cluster = job.cluster, "request accepted");
        Ok(Outcome::Accepted { job: job.into(), etag })
    }

    /// Plans the job of a request whose admission has been undone. `waiting` is the cluster whose
    /// window the real request would wait for.
    async fn dry_run(
        &self,
        admitted: Result<Admitted, Error>,
        waiting: Option<&Record>,
    ) -> Result<Preview, Error> {
        let mut admitted = match admitted {
            // A dry run stops here, so that Azure is not asked about what the team may not use.
            Err(Error::Policy(faults)) => {
                let refusal = JobError::new(
                    "PolicyViolation",
                    format!("The team's policy forbids this: {faults}."),
                    "Change the request, or ask Fleetyard's operator to change the policy.",
                );
                return Ok(Plan::<()>::refused("policy", refusal).preview());
            }
            admitted => admitted?,
        };
        let team_demands = self.team_demands(&admitted.record, admitted.team_usage.take()).await?;
        let maintenance_of_retried =
            admitted.retry_of.and_then(|_| admitted.record.spec.maintenance.clone());
        let mut plan = self.preview(admitted).await?;
        if let Some(maintenance) = &maintenance_of_retried {
            warn_of_retry_outside_window(maintenance, &mut plan);
        }
        plan.demands.extend(team_demands);
        if let Some(record) = waiting {
            add_wait_to_dry_run(maintenance_of(record)?, &mut plan);
        }
        Ok(plan)
    }

    /// Queues the job of a request that Fleetyard makes itself, such as the delete of an expired
    /// cluster. The transaction must hold the cluster's lock.
    pub(in crate::clusters) async fn submit_in(
        &self,
        transaction: &mut PgConnection,
        caller: &Caller,
        request: &Request,
    ) -> Result<Uuid, Error> {
        let terms = Terms::default();
        let admitted = Admission::new(transaction, self, caller, &terms).admit(request).await?;
        Ok(store(transaction, caller, request, &admitted, None).await?)
    }

    /// Queues the job of a request whose window has opened, as a child of `parent`. The transaction
    /// must hold the cluster's lock.
    pub(in crate::clusters) async fn start_scheduled(
        &self,
        transaction: &mut PgConnection,
        order: &ScheduledOrder,
        request: &Request,
        parent: Uuid,
    ) -> Result<Uuid, Error> {
        let terms = Terms::default();
        let mut admitted =
            Admission::new(transaction, self, &order.caller, &terms).admit(request).await?;
        let declare = |all: &mut BTreeSet<_>| all.extend(order.declares.iter().cloned());
        admitted.record.change_declared_gitops(transaction, declare).await?;
        admitted.order.scope = admitted.order.scope.union(&order.repairs);
        // The job must be a child, so that its end wakes the parent.
        admitted.joins = None;
        Ok(store(transaction, &order.caller, request, &admitted, Some(parent)).await?)
    }

    async fn preview(&self, admitted: Admitted) -> Result<Preview, Error> {
        self.warm_prices(&admitted.record, &admitted.order);
        let planned =
            self.plan_for(self.azure.patiently(), &admitted.record, &admitted.order).await?;
        let cost = self.cost_of_plan(&admitted.record, &admitted.order, &planned).await;
        let mut preview = planned.plan.preview();
        preview.cost = cost.map(Box::new);
        preview.demands = planned.quota_demand.iter().map(demands::of_quota).collect();
        admitted
            .unconfirmed
            .iter()
            .for_each(|destruction| destruction.add_to_dry_run(&mut preview));
        preview.spec_changes = admitted.spec_changes;
        preview.spec_changes.extend(self.default_version_change(&admitted.order).await?);
        for (path, value) in admitted.kept_values {
            preview.keep(&path, value);
        }
        for warning in admitted.warnings {
            preview.warn(&warning.code, warning.message);
        }
        if self.policy.get().is_enforced()
            && (admitted.order.task.provisions() || admitted.order.task == Task::Update)
        {
            preview.checks.push(Check::passed("policy", "The team's policy allows the request."));
        }
        if let Some(operation) = planned.busy_with {
            let message = format!(
                "An operation is under way on the cluster ({operation}). The job will wait for it \
                 and then plan again, so its steps may differ from these."
            );
            preview.warn("OperationUnderWay", message);
        }
        Ok(preview)
    }
}

pub(super) async fn enqueue(
    transaction: &mut PgConnection,
    caller: &Caller,
    admitted: &Admitted,
    parent: Option<Uuid>,
) -> sqlx::Result<Uuid> {
    let Admitted { record, order, .. } = admitted;
    if !admitted.cancels.is_empty() {
        // An orphaning gives the canceled jobs no time to wind down, so that they leave their
        // operations running instead of aborting them.
        let wind_down = if order.task == Task::Orphan { Duration::ZERO } else { WIND_DOWN };
        Queue::request_cancel(transaction, &admitted.cancels, wind_down).await?;
        Job::record_canceler(&mut *transaction, &admitted.cancels, &caller.actor).await?;
    }
    let job = NewJob {
        queue: record.id,
        kind: order.task.kind(),
        subject: &record.spec.name,
        team: record.spec.team.as_str(),
        input: json!(order),
        spec_changes: &admitted.spec_changes,
        retry_of: admitted.retry_of,
        actor: &caller.actor,
        other_teams: &[],
        parent,
        rollout: None,
    };
    let job = Queue::enqueue(transaction, job).await?;
    ScheduledChange::notify_of_new_job(transaction, record.id, job, order, parent).await?;
    Ok(job)
}

/// Queues the request's job, unless it joins an unfinished one, and writes its audit entry.
async fn store(
    transaction: &mut PgConnection,
    caller: &Caller,
    request: &Request,
    admitted: &Admitted,
    parent: Option<Uuid>,
) -> sqlx::Result<Uuid> {
    let job = match admitted.joins {
        // A job that is held after a restore may go on, since this request asks for it afresh.
        Some(job) => Queue::release(transaction, Some(job)).await.map(|_| job)?,
        None => enqueue(transaction, caller, admitted, parent).await?,
    };
    audit(transaction, &caller.actor, audit_entry(request, admitted, job)).await.map(|()| job)
}

pub(in crate::clusters) async fn enqueue_refresh(
    transaction: &mut PgConnection,
    caller: &Caller,
    record: Record,
    parent: Option<Uuid>,
) -> sqlx::Result<Uuid> {
    enqueue(transaction, caller, &Admitted::new(record, Task::Refresh, Scope::default()), parent)
        .await
}

/// Repeats the answer to an earlier request, with its job as it stands now.
async fn repeat_answer(
    transaction: &mut PgConnection,
    caller: &Caller,
    job: Uuid,
) -> Result<Outcome, Error> {
    let job = visible_job(&mut *transaction, caller, job).await?;
    if job.kind == SCHEDULED_KIND {
        return Ok(Outcome::Accepted { job: job.into(), etag: None });
    }
    let order = StoredOrder::of_job(transaction, job.id).await?;
    Ok(Outcome::Accepted {
        etag: etag(job.queue, order.generation, &order.spec, &order.secrets, &order.place),
        job: job.into(),
    })
}

fn audit_entry<'a>(request: &Request, admitted: &'a Admitted, job: Uuid) -> AuditEntry<'a> {
    let Admitted { record, order, .. } = admitted;
    let (action, detail) = match request {
        Request::Retry { job, .. } => ("job.retry", json!({"retryOf": job})),
        Request::Act { .. } if order.task.removes_cluster() => {
            let detail =
                json!({"task": order.task, "canceled": admitted.cancels, "spec": order.spec});
            (order.task.kind(), detail)
        }
        Request::Act { .. } => {
            (order.task.kind(), json!({"task": order.task, "canceled": admitted.cancels}))
        }
        Request::Gitops { .. } => (
            order.task.kind(),
            json!({
                "path": order.place.to_string(),
                "spec": order.place.find(&json!(order.spec)),
                "changed": order.changed,
                "changes": admitted.spec_changes,
            }),
        ),
        Request::Create { .. } | Request::Put { .. } | Request::Patch { .. } => {
            let mut spec = order.spec.clone();
            // An adoption's job turns protection on, and writes no entry of its own.
            spec.deletion_protection |= order.task == Task::Adopt { protect: true };
            // The changes of a new cluster would only repeat its spec.
            let is_new = order.changed.0.is_empty();
            let changes = if is_new { &[] } else { admitted.spec_changes.as_slice() };
            (order.task.kind(), json!({"spec": spec, "changed": order.changed, "changes": changes}))
        }
    };
    let cluster = Some((record.id, record.spec.name.as_str()));
    AuditEntry { action, team: Some(&record.spec.team), cluster, job: Some(job), detail }
}
