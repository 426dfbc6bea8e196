//! The GitOps part of a job.

use super::import;
use super::intent::{Intent, Patience, Planned};
use super::journal::StepJournal;
use crate::aks::{self, Condition};
use crate::azure::{Error, Failure, Progress, Session, StepState};
use crate::clusters::kind::{ExternalCluster, Kind, Route};
use crate::clusters::observation::Observation;
use crate::clusters::order::Order;
use crate::clusters::record::Record;
use crate::clusters::service::Clusters;
use crate::clusters::task::Task;
use crate::gitops::{self, Goal, Presence, Subject};
use crate::input::Scope;
use crate::jobs::{Check, StepPreview};

impl Clusters {
    /// Adds the GitOps steps to what has been planned for the cluster itself.
    pub(super) async fn plan_gitops(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
        planned: &mut Planned,
    ) -> Result<(), Error> {
        let site = self.site(azure, record, &order.spec);
        let presence = presence(record, order, planned);
        if order.task.only_observes() {
            let scope =
                if order.task == Task::Refresh { &Scope::everything() } else { &order.scope };
            if matches!(presence, Presence::Running { .. }) {
                let observed = gitops::observe(&site, &record.gitops, scope).await?;
                let plan = gitops::plan_refresh(&order.spec.gitops, &observed);
                planned.plan.append(plan.map(Intent::Gitops));
                planned.observations.configurations = observed;
                if order.task == Task::Refresh {
                    inspect(&site, subject_of(record, order), planned).await?;
                }
            }
            return Ok(());
        } else if order.task == Task::AdoptGitops {
            planned.plan.append(import::plan_adoption(&site, record, order).await?);
            return Ok(());
        }

        let goal = Goal {
            scope: &order.scope,
            removed: &order.removed,
            confirm_prune: order.confirmations.confirm_prune,
            force: order.confirmations.force,
            // An unchanged document, and a reconcile that finds no drift, must plan as nothing to do.
            fetch: order.is_retry || order.task == Task::ApplyGitops,
            kubernetes_version: order.spec.kubernetes_version(),
        };
        match gitops::survey(&site, subject_of(record, order), goal, &presence).await {
            Ok(survey) => {
                planned.plan.append(survey.plan.map(Intent::Gitops));
                planned.observations.configurations = survey.memory;
                planned.observations.extension = survey.extension;
            }
            Err(gitops::Error::Azure(error)) => return Err(error),
            Err(error) => {
                planned.plan.checks.push(Check::failed("connection", (&error).into()));
                planned.patience = if error.is_delay_of_credentials() {
                    Patience::UntilDeadline
                } else if error.is_transient() {
                    Patience::Brief
                } else {
                    Patience::None
                };
            }
        }

        // A cluster that Fleetyard did not make may have configurations in Azure already.
        let may_have_configurations = match record.kind_in(&order.spec) {
            Kind::Aks(_) | Kind::Adopting(_) => matches!(order.task, Task::Adopt { .. }),
            Kind::External(ExternalCluster { route: Route::Arc(_), .. }) => {
                order.task == Task::Create
            }
            Kind::External(_) | Kind::SelfManaged(_) => false,
        };
        if let Some(id) = site.resource.as_ref().filter(|_| may_have_configurations) {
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
        let context = gitops::Context { site, subject, step: journal.0, journal, records: journal };
        step.advance(&context, state).await
    }
}

/// Observes the unmanaged configurations and Azure's extension for a refresh. A refresh has other
/// uses, so it goes on with a warning if they cannot be read.
async fn inspect(
    site: &gitops::Site<'_>,
    subject: Subject<'_>,
    planned: &mut Planned,
) -> Result<(), Error> {
    match planned.observations.inspect_flux(site, subject).await {
        Err(gitops::Error::Azure(error @ Error::Budget { .. })) => return Err(error),
        Err(error) => {
            let message = format!(
                "The cluster's Flux installation and any unmanaged configurations could not be read, so \
                 what Fleetyard shows of them may be out of date. {}",
                Failure::from(&error).message
            );
            planned.plan.warn("FluxNotInspected", message);
        }
        Ok(()) => {}
    }
    Ok(())
}

fn subject_of<'a>(record: &'a Record, order: &'a Order) -> Subject<'a> {
    Subject {
        wanted: &order.spec.gitops,
        extension: &order.spec.flux_extension,
        secrets: &order.secrets,
        memory: &record.gitops,
    }
}

/// Says whether the cluster will be there and running when the GitOps steps start.
fn presence(record: &Record, order: &Order, planned: &Planned) -> Presence {
    let may_create_cluster = order.task == Task::Create || order.task == Task::Reconcile;
    let observation = planned.observations.cluster.as_ref();
    let is_missing = matches!(observation, Some(Observation::Missing));
    let running = Presence::Running { on_service_principal: false };
    match record.kind_in(&order.spec) {
        _ if is_missing && may_create_cluster => Presence::ToBeCreated,
        Kind::Aks(cluster) if is_missing => Presence::Gone(cluster.owner.missing_cluster_failure()),
        Kind::Aks(_) => {
            let Some(Observation::Aks(cluster)) = observation else { return running };
            match Condition::of(cluster) {
                Some(Condition::Stopped) => Presence::Stopped(aks::stopped_cluster_failure()),
                None | Some(Condition::Broken) if order.task == Task::Create => {
                    Presence::ToBeCreated
                }
                None | Some(Condition::Broken | Condition::Running) => {
                    Presence::Running { on_service_principal: cluster["identity"].is_null() }
                }
            }
        }
        Kind::SelfManaged(cluster) if !cluster.memory.is_built => Presence::ToBeCreated,
        Kind::SelfManaged(_) | Kind::Adopting(_) | Kind::External(_) => running,
    }
}
