//! The back end for AKS and Arc: Azure's Flux extension and its configurations.

mod body;
mod extension;
mod read;
mod write;

use reqwest::Method;

pub(super) use self::extension::{install_extension, prepare};
pub(super) use self::read::find;
pub use self::read::import;
pub(super) use self::write::{apply, remove};
use super::{FluxName, Site};
use crate::azure::{Call, ResourceId};

const PROVIDER: &str = "Microsoft.KubernetesConfiguration";
const API_VERSION: &str = "2025-04-01";

pub(super) fn configuration_id(cluster: &ResourceId, name: &FluxName) -> ResourceId {
    cluster.child(&format!("providers/{PROVIDER}/fluxConfigurations/{name}"))
}

impl Site<'_> {
    fn in_azure(&self) -> &ResourceId {
        self.resource.as_ref().expect("only a cluster in Azure takes this back end")
    }

    fn configuration(&self, method: Method, name: &FluxName) -> Call {
        Call::on(method, &configuration_id(self.in_azure(), name), API_VERSION)
    }

    /// Empty where the provider is not registered yet, or does not know the cluster.
    async fn list(
        &self,
        kind: &str,
        api_version: &str,
    ) -> Result<Vec<serde_json::Value>, crate::azure::Error> {
        match self
            .azure
            .list(
                &Call::on(Method::GET, self.in_azure(), api_version)
                    .below(&format!("providers/{PROVIDER}/{kind}")),
            )
            .await
        {
            Err(error)
                if error.status() == Some(404)
                    || error.remedy() == crate::azure::Remedy::RegisterProvider =>
            {
                Ok(Vec::new())
            }
            list => list,
        }
    }
}
