//! Flux configurations as the API returns them.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::accept::request::GitopsPlace;
use super::drift::Drift;
use super::error::Error;
use super::record::Record;
use super::service::Clusters;
use crate::access::Caller;
use crate::gitops::{
    Configuration, FluxName, Kustomization, PartStatus, Status, config_path, kustomization_path,
};
use crate::input::Name;

/// A Flux configuration's spec, with what was observed in `status`. It can be sent back unchanged.
#[derive(Debug, Serialize, ToSchema)]
pub struct ConfigurationView {
    /// The configuration's name, which is unique in its cluster.
    pub name: FluxName,
    #[serde(flatten)]
    spec: Configuration,
    status: GitopsStatus,
    #[serde(skip)]
    pub etag: String,
}

/// The observed state of a configuration.
#[derive(Debug, Serialize, ToSchema)]
pub struct GitopsStatus {
    #[serde(flatten)]
    status: Status,
    /// Where the cluster differs from the spec.
    pub(super) drift: Vec<Drift>,
}

/// A kustomization's spec and status. It can be sent back unchanged.
#[derive(Debug, Serialize, ToSchema)]
pub struct KustomizationView {
    /// The kustomization's name, which is unique in its configuration.
    pub name: FluxName,
    #[serde(flatten)]
    spec: Kustomization,
    status: PartStatus,
    #[serde(skip)]
    pub etag: String,
}

impl Record {
    /// Returns drift for each configuration that has left the spec but is still in the cluster.
    pub(super) fn gitops_leftovers(&self) -> impl Iterator<Item = Drift> {
        let leftovers =
            self.gitops.iter().filter(|(name, _)| !self.spec.gitops.0.contains_key(name));
        leftovers.filter_map(|(name, deployed)| {
            let observed = serde_json::json!(deployed.observation.as_ref()?.shape.as_ref()?);
            Some(Drift {
                path: config_path(name).to_string(),
                wanted: Value::Null,
                observed,
                unfinished: false,
            })
        })
    }

    pub(super) fn gitops_status(&self, name: &FluxName) -> GitopsStatus {
        let (status, changes) = self.gitops_subject().status(name);
        GitopsStatus { status, drift: changes.into_iter().map(Drift::from).collect() }
    }
}

impl Clusters {
    /// Returns the cluster's configurations, in order of name.
    pub async fn configurations(
        &self,
        caller: &Caller,
        cluster: &Name,
    ) -> Result<Vec<ConfigurationView>, Error> {
        let record = self.row(caller, cluster).await?.record;
        let view = |(name, spec): (&FluxName, &Configuration)| ConfigurationView {
            name: name.clone(),
            spec: spec.clone(),
            status: record.gitops_status(name),
            etag: record.etag_of(&config_path(name)).unwrap_or_default(),
        };
        Ok(record.spec.gitops.0.iter().map(view).collect())
    }

    pub async fn configuration(
        &self,
        caller: &Caller,
        place: &GitopsPlace,
    ) -> Result<ConfigurationView, Error> {
        let mut all = self.configurations(caller, &place.cluster).await?.into_iter();
        all.find(|own| own.name == place.config).ok_or_else(|| place.not_found(false))
    }

    pub async fn kustomization(
        &self,
        caller: &Caller,
        place: &GitopsPlace,
    ) -> Result<KustomizationView, Error> {
        let mut all = self.kustomizations(caller, place).await?.into_iter();
        all.find(|own| Some(&own.name) == place.kustomization.as_ref())
            .ok_or_else(|| place.not_found(true))
    }

    /// Returns the kustomizations of the configuration at `place`, in order of name.
    pub async fn kustomizations(
        &self,
        caller: &Caller,
        place: &GitopsPlace,
    ) -> Result<Vec<KustomizationView>, Error> {
        let record = self.row(caller, &place.cluster).await?.record;
        let config =
            record.spec.gitops.0.get(&place.config).ok_or_else(|| place.not_found(false))?;
        let statuses = record.gitops_status(&place.config).status.kustomizations;
        let view = |(name, spec): (&FluxName, &Kustomization)| KustomizationView {
            name: name.clone(),
            spec: spec.clone(),
            status: statuses.get(name.as_str()).cloned().unwrap_or(PartStatus::PENDING),
            etag: record
                .etag_of(&kustomization_path(&place.config, name.as_str()))
                .unwrap_or_default(),
        };
        Ok(config.kustomizations.iter().map(view).collect())
    }
}
