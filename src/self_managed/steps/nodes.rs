//! The steps that let nodes join: installing the add-ons, issuing a join token, and waiting for the
//! nodes to be Ready.

use std::time::Duration;

use super::{Context, Error};
use crate::azure::{Failure, Progress};
use crate::input::abbreviated_list;
use crate::nodes::PoolName;
use crate::self_managed::observe::ready_nodes;
use crate::self_managed::{Note, Part};

const TOKEN_LIFE: Duration = Duration::from_hours(6);

impl Context<'_> {
    pub(super) async fn install_addons(&self) -> Result<Progress, Error> {
        let client = self.client()?;
        let cni = &self.settings.cni;
        let subject = self.subject;
        let mut objects: Vec<_> =
            cni.objects(self.reach).await?.iter().map(|object| subject.fitted(object)).collect();
        objects.sort_by_key(|object| object["kind"] != "Namespace");
        let cloud = self.azure.cloud_of(subject.spec.subscription_id)?;
        objects.extend(subject.cloud_provider(self.settings, cloud)?);
        if !self.journal.holds_lease().await? {
            return Ok(Progress::Stopped);
        }
        cni.install(&client, &objects).await?;
        Ok(Progress::Done)
    }

    pub(super) async fn issue_token(&self) -> Result<Progress, Error> {
        let token = self.authority()?.join_token(self.journal.job_id());
        self.client()?.apply(&token.object(self.journal.now() + TOKEN_LIFE), true).await?;
        Ok(Progress::Done)
    }

    pub(super) async fn await_nodes(
        &self,
        pools: &[PoolName],
        so_far: Duration,
    ) -> Result<Progress, Error> {
        let subject = self.subject;
        let ready = ready_nodes(&self.client()?).await?;
        let control_plane = subject.id(&Part::Machine).name().to_owned();
        let mut awaited = Vec::new();
        if !ready.contains(&control_plane) {
            awaited.push(control_plane);
        }
        for pool in pools {
            let (present, mut late): (Vec<_>, Vec<_>) = subject
                .instances(self.session, pool)
                .await?
                .into_iter()
                .map(|own| own.node)
                .partition(|node| ready.contains(node));
            // Go by the spec's count. Azure's list can lag behind new machines, and a pool that is
            // about to shrink needs only the nodes that stay.
            let lacking =
                (subject.spec.node_pools[pool].count as usize).saturating_sub(present.len());
            late.resize(lacking, format!("a machine of pool {pool}"));
            awaited.append(&mut late);
        }
        if awaited.is_empty() {
            return Ok(self.records.note(Note::Built).await.map(|()| Progress::Done)?);
        }
        let names = abbreviated_list(awaited.iter().map(String::as_str));
        let hint = "See those machines' boot diagnostics in Azure. Mend the cause and retry the \
                    job; or shrink the pool, which removes them first, and grow it again.";
        Ok(self.wait(so_far, format!("Nodes to be Ready: {names}")).ok_or_else(|| {
            Failure::new("NodesNotReady", format!("These nodes are not Ready: {names}."), hint)
        })?)
    }
}
