//! The GitOps part of a job.

use super::Intent;
use super::journal::StepJournal;
use super::plan::Planned;
use crate::aks::{self, Condition};
use crate::azure::{Error, Failure, Progress, Session, StepState};
use crate::clusters::Clusters;
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::sight::Sight;
use crate::clusters::spec::Kind;
use crate::gitops::{self, Goal, Presence, Subject};
use crate::input::Scope;
use crate::jobs::{Check, Interrupted, Lease, Move, StepPreview};

impl Clusters {
    /// Adds to what is planned for the cluster itself.
    pub(super) async fn plan_gitops(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
        planned: &mut Planned,
    ) -> Result<(), Error> {
        let (site, presence) =
            (self.site(azure, record, &order.spec), presence(record, order, planned));
        if order.task.is_refresh() {
            let scope =
                if order.task == Task::Refresh { &Scope::everything() } else { &order.scope };
            if matches!(presence, Presence::Running { .. }) {
                planned.sights.configurations =
                    gitops::observe(&site, &record.gitops, scope).await?;
            }
            return Ok(());
        }

        let goal = Goal {
            scope: &order.scope,
            removed: &order.removed,
            confirm_prune: order.confirmations.confirm_prune,
            force: order.confirmations.force,
        };
        match gitops::survey(&site, subject_of(record, order), goal, &presence).await {
            Ok((plan, seen)) => {
                planned.plan.append(plan.map(Intent::Gitops));
                planned.sights.configurations = seen;
            }
            Err(gitops::Error::Azure(error)) => return Err(error),
            Err(error) => {
                planned.plan.checks.push(Check::failed("connection", (&error).into()));
                planned.may_pass = error.is_passing();
            }
        }

        if let (Task::Adopt { .. }, Kind::Adopting(_) | Kind::Aks(_)) | (Task::Create, Kind::Arc(_)) =
            (order.task, order.spec.kind())
            && let Some(id) = &site.resource
        {
            planned.plan.then(
                Intent::ImportGitops,
                StepPreview::new("read", id, "Import its Flux configurations".into(), 1),
            );
        }
        Ok(())
    }

    pub(super) async fn advance_gitops(
        &self,
        journal: &StepJournal<'_>,
        step: &gitops::Step,
        (record, order): (&Record, &Order),
        state: &mut StepState,
    ) -> Progress {
        let site = &self.site(self.session_of(journal.lease()), record, &order.spec);
        let subject = subject_of(record, order);
        step.advance(&gitops::Context { site, subject, journal, records: journal }, state).await
    }

    pub(super) async fn import_gitops(
        &self,
        lease: &Lease,
        record: &Record,
        order: &Order,
    ) -> Result<Move, Interrupted> {
        let site = self.site(self.session_of(lease), record, &order.spec);
        let found = match gitops::import(&site).await {
            Ok(found) => found,
            Err(error) => return Ok(self.move_after(lease, &error)),
        };
        let mut transaction = lease.begin().await?;
        let Some(mut record) = Record::lock_by_id(&mut transaction, record.id).await? else {
            return Ok(Move::Stopped);
        };
        let (mut spec, mut secrets, mut left_out) =
            (record.spec.clone(), record.secrets.clone(), Vec::new());
        for (name, imported) in found {
            match imported {
                Ok((name, ..))
                    if spec.gitops.0.contains_key(&name) || record.gitops.contains_key(&name) => {}
                Ok((name, mut config, deployed)) => {
                    secrets.add_unknown(config.secrets(&name));
                    Record::remember_gitops(&mut *transaction, record.id, &name, Some(&deployed))
                        .await?;
                    spec.gitops.0.insert(name, config);
                }
                Err(faults) => left_out
                    .push(format!("The Flux configuration {name} stays unmanaged: {faults}.")),
            }
        }
        if let Err(crate::clusters::Error::Database(error)) =
            record.set_spec(&mut transaction, spec, secrets).await
        {
            return Err(error.into());
        }
        lease.commit(transaction).await?;
        Ok(if left_out.is_empty() { Move::Done } else { Move::Skipped(left_out.join(" ")) })
    }
}

fn subject_of<'a>(record: &'a Record, order: &'a Order) -> Subject<'a> {
    Subject { wanted: &order.spec.gitops, secrets: &order.secrets, memory: &record.gitops }
}

fn presence(record: &Record, order: &Order, planned: &Planned) -> Presence {
    let makes_it = order.task == Task::Create || order.task == Task::Reconcile;
    match (&planned.sights.cluster, order.spec.kind()) {
        (Some(Sight::Missing), _) if makes_it => Presence::ToBeMade,
        (Some(Sight::Missing), Kind::Aks(spec)) => Presence::Gone(record.owner(spec).is_missing()),
        (Some(Sight::Missing), _) => Presence::Gone(Failure::new(
            "ClusterMissing",
            "The cluster is gone.",
            "Delete the record.",
        )),
        (_, Kind::SelfManaged(_)) if !record.self_managed.is_built => Presence::ToBeMade,
        (Some(Sight::Aks(cluster)), _) => match Condition::of(cluster) {
            Some(Condition::Stopped) => Presence::Stopped(aks::cluster_is_stopped()),
            None | Some(Condition::Broken) if order.task == Task::Create => Presence::ToBeMade,
            _ => Presence::Running { on_service_principal: cluster["identity"].is_null() },
        },
        _ => Presence::Running { on_service_principal: false },
    }
}
