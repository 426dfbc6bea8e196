//! The self-managed part of a job.

use async_trait::async_trait;
use serde_json::Value;

use super::Intent;
use super::journal::StepJournal;
use super::plan::{Planned, not_provisioned};
use crate::aks;
use crate::azure::{Error, Progress, ResourceId, Session, StepState};
use crate::clusters::order::{Order, Task};
use crate::clusters::record::Record;
use crate::clusters::sight::{Sight, Sights};
use crate::clusters::{Clusters, groups};
use crate::db::Vault;
use crate::input::Path;
use crate::jobs::Plan;
use crate::self_managed::{
    Authority, Context, Goal, Look, Note, Part, Records, SelfManagedSpec, Step,
};

impl Clusters {
    pub(super) async fn plan_self_managed(
        &self,
        azure: Session<'_>,
        record: &Record,
        order: &Order,
        spec: &SelfManagedSpec,
    ) -> Result<Planned, Error> {
        let last_shown = record.shown();
        let subject = record.subject(spec, &last_shown);
        if order.task == Task::Delete {
            let groups = groups::claimed_by(&self.pool, record.id).await?;
            return Ok(subject
                .plan_delete(azure, record.owned, groups, self.installation)
                .await?
                .map(Intent::SelfManaged)
                .into());
        }
        // Until its first write a record can still be moved, which a create alone is safe from.
        if !record.owned && order.task != Task::Create {
            return Ok(not_provisioned().into());
        }
        let is_about_it = order.scope.touches(&Path::dotted("selfManaged"));
        if !is_about_it && order.task != Task::Refresh {
            let needs_cluster = order.scope.touches(&Path::dotted("gitops"));
            return Ok(if needs_cluster && !record.self_managed.is_built {
                not_provisioned().into()
            } else {
                Planned::default()
            });
        }
        let look =
            subject.look(&self.azure, azure, self.authority_of(record).await?.as_ref()).await?;
        let goal = Goal { scope: &order.scope, confirm_remove: order.confirmations.confirm_remove };
        let plan = if is_about_it {
            record.subject(spec, &look.shown).plan(azure, goal, &look.condition).await?
        } else {
            Plan::default()
        };
        Ok(Planned {
            sights: Sights { cluster: Some(Sight::SelfManaged(look)), ..Sights::default() },
            ..plan.map(Intent::SelfManaged).into()
        })
    }

    pub(super) async fn advance_self_managed(
        &self,
        journal: &StepJournal<'_>,
        step: &Step,
        (record, spec): (&Record, &SelfManagedSpec),
        state: &mut StepState,
    ) -> sqlx::Result<Progress> {
        let (shown, authority) = (record.shown(), self.authority_of(record).await?);
        let context = Context {
            azure: &self.azure,
            session: self.session_of(journal.lease()),
            journal,
            records: &Ledger { journal, vault: &self.vault },
            subject: record.subject(spec, &shown),
            authority: authority.as_ref(),
            settings: &self.self_managed,
            reach: self.reach(),
            installation: self.installation,
        };
        Ok(step.advance(&context, state).await)
    }
}

/// The cluster's row, behind the job's lease.
struct Ledger<'a> {
    journal: &'a StepJournal<'a>,
    vault: &'a Vault,
}

#[async_trait]
impl Records for Ledger<'_> {
    async fn claim(&self) -> sqlx::Result<()> {
        aks::Records::set_claim(self.journal, true).await
    }

    async fn keep_authority(&self, authority: &Authority) -> sqlx::Result<()> {
        let (mut transaction, id) = self.journal.begin().await?;
        if let Some(Record { self_managed: mut memory, .. }) =
            Record::lock_by_id(&mut transaction, id).await?
            && memory.authority.is_none()
        {
            memory.authority =
                Some(self.vault.seal(&mut *transaction, id, &authority.to_text()).await?);
            Record::store_self_managed(&mut transaction, id, &memory).await?;
        }
        self.journal.commit(transaction).await.map(drop)
    }

    async fn note(&self, note: Note) -> sqlx::Result<()> {
        let (mut transaction, id) = self.journal.begin().await?;
        if let Some(mut record) = Record::lock_by_id(&mut transaction, id).await? {
            record.self_managed.take(note);
            Record::store_self_managed(&mut transaction, record.id, &record.self_managed).await?;
        }
        self.journal.commit(transaction).await.map(drop)
    }

    async fn record_part(&self, part: &Part, resource: &Value) -> sqlx::Result<()> {
        let (mut transaction, id) = self.journal.begin().await?;
        Record::store_part(&mut *transaction, id, part, resource).await?;
        self.journal.commit(transaction).await.map(drop)
    }

    async fn record_look(&self, look: Look) -> sqlx::Result<()> {
        let (mut transaction, id) = self.journal.begin().await?;
        Sight::SelfManaged(look).store(&mut transaction, id).await?;
        self.journal.commit(transaction).await.map(drop)
    }

    async fn leave_group(&self, group: &ResourceId) -> sqlx::Result<bool> {
        aks::Records::leave_group(self.journal, group).await
    }
}
