//! The AKS part of a job.

use super::Intent;
use super::journal::StepJournal;
use super::plan::{Planned, not_provisioned};
use crate::aks::{self, AksSpec, Goal, Subject, Wanted};
use crate::azure::{Error, Progress, Session, StepState};
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::sight::{Sight, Sights};
use crate::clusters::{Clusters, groups};
use crate::input::Path;
use crate::jobs::{Check, JobError, Plan};

impl Clusters {
    pub(super) async fn plan_aks(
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
                    aks::survey_delete(azure, &owner, &record.aks, groups, self.installation)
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
            memory: &record.aks,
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

    pub(super) async fn advance_aks(
        &self,
        journal: &StepJournal<'_>,
        step: &aks::Step,
        (record, order, spec): (&Record, &Order, &AksSpec),
        state: &mut StepState,
    ) -> sqlx::Result<Progress> {
        let context = aks::Context {
            azure: &self.azure,
            session: self.session_of(journal.lease()),
            journal,
            records: journal,
            wanted: Wanted { spec, retired: &order.retired },
            owner: &record.owner(spec),
            installation: self.installation,
        };
        step.advance(&context, &mut state.write).await
    }
}
