//! Reads the attachments of a cluster that is being adopted.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::diagnostics::Setting;
use super::schedules::Windows;
use super::{AdoptedSchedules, Observation, diagnostics, prometheus, registries, schedules};
use crate::aks::observation::has_prometheus;
use crate::aks::spec::{Diagnostics, MAX_REGISTRIES, Prometheus};
use crate::aks::{AksSpec, Memory, Note, read_cluster};
use crate::azure::{Error, Remedy, ResourceId, Session};
use crate::calendar::Maintenance;
use crate::input::Timestamp;

/// The attachments that a spec can express. A job stores this with its step, so that it reads them
/// only once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Adoption {
    registries: Vec<ResourceId>,
    diagnostics: Option<(ResourceId, Diagnostics)>,
    prometheus_workspace: Option<ResourceId>,
    windows: Option<Windows>,
    schedules: Option<AdoptedSchedules>,
    /// A warning for each attachment that the spec does not describe, and that Fleetyard therefore
    /// leaves alone.
    #[serde(skip)]
    pub left_out: Vec<String>,
}

impl Adoption {
    /// Reads a cluster and its attachments. Returns `None` if Azure has no such cluster.
    pub async fn read(azure: Session<'_>, id: &ResourceId) -> Result<Option<(Value, Self)>, Error> {
        // AKS allows about one list of schedules a second in each subscription, so the jobs of a
        // large adoption queue for this read. It comes first, so that a job that is sent away to
        // wait has wasted no other request.
        let windows = match schedules::read(azure, id).await {
            Err(error) if error.remedy() == Remedy::Retry => return Err(error),
            windows => windows,
        };
        let azure = azure.patiently();
        let Some(cluster) = read_cluster(azure, id).await? else { return Ok(None) };
        let mut adoption = Self::default();
        adoption.take_schedules(windows)?;
        adoption.take_registries(registries::discover(azure, id.subscription(), &cluster).await)?;
        adoption.take_diagnostics(diagnostics::discover(azure, id).await)?;
        if has_prometheus(&cluster) {
            adoption.take_prometheus(prometheus::linked_workspaces(azure, id).await)?;
        }
        Ok(Some((cluster, adoption)))
    }

    /// Returns what was read. If Azure will go on refusing the read, this notes a warning and
    /// returns `None`, because a missing right must not stop an adoption.
    fn unless_refused<T>(
        &mut self,
        what: &str,
        read: Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        match read {
            Err(error) if error.remedy() != Remedy::Retry => {
                self.left_out.push(format!("The cluster's {what} could not be read: {error}"));
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    fn take_schedules(&mut self, read: Result<Windows, Error>) -> Result<(), Error> {
        let Some(windows) = self.unless_refused("maintenance schedules", read)? else {
            return Ok(());
        };
        self.schedules = AdoptedSchedules::of(&windows, Timestamp::now());
        let is_left_alone = |name: &&String| {
            self.schedules.as_ref().is_none_or(|adopted| adopted.left_alone.contains(name))
        };
        self.left_out.extend(windows.keys().filter(is_left_alone).map(|name| {
            format!(
                "The spec's maintenance section does not describe Azure's schedule {name}. That \
                 schedule stays as it is until a request sets another window."
            )
        }));
        self.windows = Some(windows);
        Ok(())
    }

    fn take_registries(&mut self, read: Result<Vec<ResourceId>, Error>) -> Result<(), Error> {
        self.registries = self.unless_refused("roles on registries", read)?.unwrap_or_default();
        for id in self.registries.split_off(self.registries.len().min(MAX_REGISTRIES)) {
            self.left_out.push(format!(
                "aks.registries holds at most {MAX_REGISTRIES} registries, so it leaves out {id}. \
                 The nodes can still pull from that registry."
            ));
        }
        Ok(())
    }

    fn take_diagnostics(
        &mut self,
        read: Result<Vec<diagnostics::Found>, Error>,
    ) -> Result<(), Error> {
        for (name, expressed) in
            self.unless_refused("diagnostic settings", read)?.unwrap_or_default()
        {
            if self.diagnostics.is_none() && expressed.is_some() {
                self.diagnostics = expressed;
            } else {
                self.left_out.push(format!(
                    "aks.diagnostics does not describe the diagnostic setting '{name}', which \
                     stays as it is."
                ));
            }
        }
        Ok(())
    }

    fn take_prometheus(&mut self, read: Result<Vec<ResourceId>, Error>) -> Result<(), Error> {
        let Some(linked) = self.unless_refused("links to data collection rules", read)? else {
            return Ok(());
        };
        self.prometheus_workspace = linked.into_iter().next();
        if self.prometheus_workspace.is_none() {
            self.left_out.push(
                "Managed Prometheus is on in Azure, but the cluster is linked to no Azure Monitor \
                 workspace, so aks.prometheus is left out of the spec."
                    .into(),
            );
        }
        Ok(())
    }

    /// Adds the attachments to an imported spec. A `maintenance` that the request gave is kept.
    pub fn add_to(&self, spec: &mut AksSpec, maintenance: &mut Option<Maintenance>) {
        spec.registries = self.registries.clone();
        spec.diagnostics = self.diagnostics.clone().map(|(_, settings)| settings);
        let workspace = self.prometheus_workspace.clone();
        spec.prometheus = workspace.map(|id| Prometheus { enabled: true, workspace_id: Some(id) });
        if maintenance.as_ref().is_none_or(Maintenance::is_empty) {
            *maintenance = self.schedules.clone().map(|adopted| adopted.maintenance);
        }
    }

    /// Stores the attachments in the cluster's memory, as its first observation of them.
    /// `maintenance` is the section in the adopted spec.
    pub fn remember(&self, memory: &mut Memory, maintenance: Option<&Maintenance>) {
        memory.attachments = Observation {
            registries: self.registries.iter().map(|id| (id.key(), true)).collect(),
            diagnostics: self.diagnostics.clone().map(|(_, settings)| Setting::Present(settings)),
            prometheus: self.prometheus_workspace.clone().map(|id| vec![id]),
            schedules: self.windows.clone().filter(|_| maintenance.is_some()),
        };
        memory.adopted_schedules =
            self.schedules.clone().filter(|adopted| Some(&adopted.maintenance) == maintenance);
        memory.inherited_schedules =
            self.windows.iter().flat_map(|windows| windows.keys().cloned()).collect();
        // An adopted diagnostic setting counts as made for this cluster, so that Fleetyard updates
        // it under its own name, and deletes it when it leaves the spec.
        if let Some((id, _)) = &self.diagnostics {
            memory.take(Note::Made(id.clone()));
        }
    }
}
