//! Observes clusters that run elsewhere. Fleetyard never changes or deletes them.

use reqwest::Method;

use super::kind::{ExternalCluster, Route};
use super::observation::Observation;
use super::service::Clusters;
use crate::azure::resource::text;
use crate::azure::{ARC_API_VERSION, Call, Error, ResourceId, Session};
use crate::input::KubernetesVersion;
use crate::kubernetes;
use crate::nodes::Summary;

impl Clusters {
    /// Observes an external cluster. Its spec must have its secrets revealed.
    pub(super) async fn observe_external(
        &self,
        azure: Session<'_>,
        cluster: &ExternalCluster<'_>,
    ) -> Result<Observation, Error> {
        if let Route::Arc(id) = cluster.route {
            return observe_through_arc(azure, id).await;
        }
        let summary = async {
            let client = self.connect_by_route(cluster.route).await?;
            Ok(Summary {
                kubernetes_version: Some(client.version().await?),
                endpoint: Some(client.access().server.as_str().trim_end_matches('/').into()),
                ..Summary::default()
            })
        };
        Ok(summary.await.map_or_else(Observation::Unreachable, Observation::External))
    }
}

async fn observe_through_arc(azure: Session<'_>, id: &ResourceId) -> Result<Observation, Error> {
    let trouble = |code, message: String, hint| {
        Ok(Observation::Unreachable(kubernetes::Error::no_access(code, message, hint)))
    };
    let Some(cluster) = azure.find(&Call::on(Method::GET, id, ARC_API_VERSION)).await? else {
        return trouble(
            "ResourceNotFound",
            format!("Azure has no {id}."),
            "Correct external.arcResourceId, or delete this record.",
        );
    };
    let properties = &cluster["properties"];
    if let state @ ("Offline" | "Expired") = text(&properties["connectivityStatus"]) {
        return trouble(
            "ClusterUnreachable",
            format!("Azure Arc shows the cluster as {state}."),
            "Check Arc's agents in the cluster.",
        );
    }
    let kubernetes_version =
        KubernetesVersion::from_git_version(text(&properties["kubernetesVersion"]));
    Ok(Observation::External(Summary { kubernetes_version, ..Summary::default() }))
}
