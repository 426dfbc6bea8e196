//! Telling Fleetyard's own cluster from somebody else's of the same name.

use serde_json::Value;
use uuid::Uuid;

use crate::azure::{Failure, ResourceId, resource};

pub(super) const OWNER_TAG: &str = "fleetyard-cluster-id";

/// A record in Fleetyard, and its hold on a resource in Azure.
#[derive(Clone, Debug)]
pub struct Owner {
    pub cluster_id: Uuid,
    pub resource: ResourceId,
    /// Whether Postgres records that Fleetyard set out to create the resource.
    pub claimed: bool,
    /// Azure's own unique id, once seen. It outlasts the tag, which `az aks update --tags` removes.
    pub resource_uid: Option<String>,
}

impl Owner {
    pub fn owns(&self, cluster: &Value) -> bool {
        let tagged = resource::tag(cluster, OWNER_TAG) == Some(&self.cluster_id.to_string());
        let uid = cluster["properties"]["resourceUID"].as_str();
        self.claimed && (tagged || (uid.is_some() && uid == self.resource_uid.as_deref()))
    }

    pub(super) fn name_is_taken(&self) -> Failure {
        Failure::new(
            "ClusterAlreadyExists",
            format!("Azure already has {}, and this record did not create it.", self.resource),
            "Choose another aks.clusterName or resource group; or, to manage that cluster, delete \
             this record, which leaves it alone, and adopt it.",
        )
    }

    pub(super) fn someone_elses(&self) -> String {
        format!("The cluster {} in Azure stays: Fleetyard did not make it.", self.resource.name())
    }
}
