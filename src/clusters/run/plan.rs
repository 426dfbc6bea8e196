//! Observing and planning, for a job and for its dry run alike.

use super::locks::{self, AksPlace};
use super::{Intent, adopt};
use crate::aks;
use crate::azure::{Error, Session};
use crate::clusters::Clusters;
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::sight::{Sight, Sights};
use crate::clusters::spec::Kind;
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
        // A create deletes nothing, so it is safe to let Azure refuse it.
        if order.task != Task::Create {
            let cluster = record.observed.as_ref().and_then(|cluster| {
                Some(AksPlace {
                    id: order.spec.resource_id()?,
                    node_group: aks::node_group(cluster)?,
                })
            });
            locks::check(azure.catalog(), &mut planned.plan, cluster.as_ref()).await;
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
                Check::failed("connection", error.into()),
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
    let hint = "Reconcile the cluster, which creates it, or correct it with a PATCH.";
    Plan::refused(
        "provisioned",
        JobError::new(
            "ClusterNotProvisioned",
            "The cluster has not been made, or has never answered.",
            hint,
        ),
    )
}
