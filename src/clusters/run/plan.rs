//! Observing and planning, for a job and for its dry run alike.

use std::convert::Infallible;

use serde_json::Value;

use super::{Intent, adopt};
use crate::aks::{self, Goal, Subject, Wanted};
use crate::azure::{Error, Session};
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::{Clusters, groups};
use crate::input::Path;
use crate::jobs::{JobError, Plan};

pub(in crate::clusters) struct Planned {
    pub plan: Plan<Intent>,
    /// Set if Azure was asked for the cluster: what it showed.
    pub sight: Option<Option<Value>>,
    pub busy_with: Option<String>,
}

impl From<Plan<Intent>> for Planned {
    fn from(plan: Plan<Intent>) -> Self {
        Self { plan, sight: None, busy_with: None }
    }
}

fn of_aks(plan: Plan<aks::Step>) -> Plan<Intent> {
    let Ok(plan) = plan.try_map(|step| Ok::<_, Infallible>(Intent::Aks(step)));
    plan
}

impl Clusters {
    pub(in crate::clusters) async fn plan_for(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
    ) -> Result<Planned, Error> {
        let owner = record.owner(&order.spec);
        let goal = match order.task {
            Task::Adopt { .. } => return Ok(adopt::plan(azure, &order.spec).await?.into()),
            Task::Orphan => {
                let warning =
                    "Everything in Azure stays as it is. Fleetyard only forgets the cluster.";
                return Ok(Plan { warnings: vec![warning.into()], ..Plan::default() }.into());
            }
            // A record that never got as far as a spec has made nothing.
            Task::Delete if order.spec.aks.is_none() => return Ok(Plan::default().into()),
            Task::Delete => {
                let groups = groups::claimed_by(&self.pool, record.id).await?;
                return Ok(of_aks(
                    aks::survey_delete(azure, &owner, &record.memory, groups, self.installation)
                        .await?,
                )
                .into());
            }
            Task::Create => Goal::Create,
            Task::Reconcile => Goal::Reconcile { allow_replace: order.allow_replace },
            _ if record.observed.is_none() => return Ok(not_provisioned().into()),
            Task::Update if !order.scope.touches(&Path::dotted("aks")) => {
                return Ok(Plan::default().into());
            }
            Task::Update => {
                Goal::Update { scope: &order.scope, allow_replace: order.allow_replace }
            }
            Task::Refresh => Goal::Refresh,
            Task::Start | Task::Stop => Goal::Power { on: order.task == Task::Start },
            Task::UpgradeNodeImages => Goal::UpgradeNodeImages,
        };
        let Some(spec) = &order.spec.aks else { return Ok(not_provisioned().into()) };
        let subject = Subject {
            wanted: Wanted { spec, retired: &order.retired },
            memory: &record.memory,
            owner: &owner,
        };
        let survey = aks::survey(azure, subject, goal).await?;
        Ok(Planned {
            plan: of_aks(survey.plan),
            sight: Some(survey.cluster),
            busy_with: survey.busy_with,
        })
    }
}

fn not_provisioned() -> Plan<Intent> {
    let hint = "Retry its create, or correct it with a PATCH.";
    Plan::refused(
        "provisioned",
        JobError::new("ClusterNotProvisioned", "The cluster has not been made in Azure.", hint),
    )
}
