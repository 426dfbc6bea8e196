//! Observing and planning, for a job and for its dry run alike.

use super::{Intent, adopt, job_error};
use crate::aks::{self, AksSpec, Goal, Subject, Wanted};
use crate::azure::{Error, Session};
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::sight::{Sight, Sights};
use crate::clusters::spec::Kind;
use crate::clusters::{Clusters, groups};
use crate::input::Path;
use crate::jobs::{Check, JobError, Plan};

#[derive(Default)]
pub(in crate::clusters) struct Planned {
    pub plan: Plan<Intent>,
    pub sights: Sights,
    pub busy_with: Option<String>,
    /// Whether the plan's refusal is one that waiting may lift.
    pub may_pass: bool,
}

impl From<Plan<Intent>> for Planned {
    fn from(plan: Plan<Intent>) -> Self {
        Self { plan, ..Self::default() }
    }
}

impl Clusters {
    /// `order` has its secrets revealed.
    pub(in crate::clusters) async fn plan_for(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Planned, Error> {
        let mut planned = self.plan_cluster(azure, record, order).await?;
        if planned.plan.refusal().is_none() {
            self.plan_gitops(azure, record, order, &mut planned).await?;
        }
        Ok(planned)
    }

    async fn plan_cluster(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Planned, Error> {
        match (order.task, order.spec.kind()) {
            (Task::Orphan, _)
            | (Task::Delete, Kind::Kubeconfig(_) | Kind::Arc(_) | Kind::Adopting(_)) => {
                let warning = "The cluster stays as it is, with all that runs in it. Fleetyard only forgets it.";
                Ok(Plan { warnings: vec![warning.into()], ..Plan::default() }.into())
            }
            (Task::Adopt { .. }, Kind::Adopting(id)) => {
                Ok(adopt::plan(azure, &order.spec.name, id).await?.into())
            }
            (_, Kind::Adopting(_)) => Ok(not_provisioned().into()),
            (_, Kind::SelfManaged(spec)) => {
                self.plan_self_managed(azure, record, order, spec).await
            }
            (_, Kind::Aks(spec)) => self.plan_aks(azure, record, order, spec).await,
            (_, Kind::Kubeconfig(_) | Kind::Arc(_) | Kind::Discovered(_)) => {
                self.plan_external(azure, record, order).await
            }
        }
    }

    async fn plan_aks(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
        spec: &AksSpec,
    ) -> Result<Planned, Error> {
        let owner = record.owner(spec);
        let goal = match order.task {
            Task::Delete | Task::Orphan => {
                let groups = groups::claimed_by(&self.pool, record.id).await?;
                let plan =
                    aks::survey_delete(azure, &owner, &record.memory, groups, self.installation)
                        .await?;
                return Ok(plan.map(Intent::Aks).into());
            }
            Task::Create => Goal::Create,
            Task::Reconcile => Goal::Reconcile { allow_replace: order.confirmations.allow_replace },
            _ if record.observed.is_none() => return Ok(not_provisioned().into()),
            Task::Update if order.scope.touches(&Path::dotted("aks")) => Goal::Update {
                scope: &order.scope,
                allow_replace: order.confirmations.allow_replace,
            },
            Task::Update if !order.scope.touches(&Path::dotted("gitops")) => {
                return Ok(Planned::default());
            }
            // Whose cluster it is must be known before its configurations are touched.
            Task::Update
            | Task::Refresh
            | Task::Adopt { .. }
            | Task::ApplyGitops
            | Task::DeleteGitops
            | Task::RefreshGitops => Goal::Refresh,
            Task::Start | Task::Stop => Goal::Power { on: order.task == Task::Start },
            Task::UpgradeNodeImages => Goal::UpgradeNodeImages,
        };
        let subject = Subject {
            wanted: Wanted { spec, retired: &order.retired },
            memory: &record.memory,
            owner: &owner,
        };
        let mut survey = aks::survey(azure, subject, goal).await?;
        survey.plan.checks.extend(self.forbid_making_workspace(order, spec, &survey.plan));
        Ok(Planned {
            plan: survey.plan.map(Intent::Aks),
            sights: Sights { cluster: Some(Sight::of_aks(survey.cluster)), ..Sights::default() },
            busy_with: survey.busy_with,
            may_pass: false,
        })
    }

    /// A missing workspace is made, which a team that may only refer to it must not cause.
    fn forbid_making_workspace(
        &self,
        order: &Order,
        spec: &AksSpec,
        plan: &Plan<aks::Step>,
    ) -> Option<Check> {
        let (rules, workspace) = (self.policy.of(order.spec.team.as_str())?, spec.workspace()?);
        let makes_it =
            plan.stages.iter().flatten().any(|step| step.preview.resource == workspace.to_string());
        (makes_it && !rules.may_create(workspace)).then(|| {
            let message = format!(
                "{workspace} does not exist, and the team may refer to it but not create it."
            );
            Check::failed(
                "policy",
                JobError::new(
                    "PolicyViolation",
                    message,
                    "Name a workspace that exists, or one in the team's own resource groups.",
                ),
            )
        })
    }

    /// There is nothing to do but to see that the cluster answers.
    async fn plan_external(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Planned, Error> {
        let is_about_it = order.task == Task::Refresh
            || order.scope.touches(&Path::dotted("external"))
            || (order.spec.discovered.is_some() && record.observed.is_none());
        if !is_about_it && record.observed.is_none() && order.scope.touches(&Path::dotted("gitops"))
        {
            return Ok(not_provisioned().into());
        } else if !is_about_it {
            return Ok(Planned::default());
        }
        let sight = self.look(azure, record, &order.spec).await?;
        let (check, may_pass) = match &sight {
            Sight::Unreachable(error) => (
                Check::failed("connection", job_error(error.into())),
                error.is_passing() && order.task != Task::Refresh,
            ),
            _ => (Check::passed("connection", "The cluster answers."), false),
        };
        Ok(Planned {
            plan: Plan { checks: vec![check], ..Plan::default() },
            sights: Sights { cluster: Some(sight), ..Sights::default() },
            busy_with: None,
            may_pass,
        })
    }
}

pub(super) fn not_provisioned() -> Plan<Intent> {
    let hint = "Retry its create, or correct it with a PATCH.";
    Plan::refused(
        "provisioned",
        JobError::new(
            "ClusterNotProvisioned",
            "The cluster has not been made, or has never answered.",
            hint,
        ),
    )
}
