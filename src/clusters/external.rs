//! Clusters that run elsewhere. Fleetyard looks at them, and never changes or deletes them.

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::sight::Sight;
use crate::azure::resource::text;
use crate::azure::{ARC_API_VERSION, ARC_CLUSTER, Call, Error, ResourceId, Session};
use crate::input::{FromInput, KubernetesVersion, Node, Read, Secret};
use crate::kubernetes::{self, Access};

/// A cluster that runs elsewhere, given by one of these two. Admins only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct External {
    /// A kubeconfig's text, with a token or a client certificate in it. Its current context is used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kubeconfig: Option<Secret>,
    /// A cluster that is connected to Azure Arc.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arc_resource_id: Option<ResourceId>,
}

pub fn read_kubeconfig(node: &Node) -> Read<Secret> {
    Secret::read(node, |text| Access::from_kubeconfig(text).map(|_| text.replace("\r\n", "\n")))
}

impl FromInput for External {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let kubeconfig = fields.optional_with("kubeconfig", read_kubeconfig);
            let arc =
                fields.optional_with("arcResourceId", |id| ResourceId::read_a(ARC_CLUSTER, id));
            if fields.has("kubeconfig") == fields.has("arcResourceId") {
                node.fault("needs exactly one of kubeconfig and arcResourceId");
            }
            Ok(Self { kubeconfig: kubeconfig?, arc_resource_id: arc? })
        })
    }
}

pub(super) async fn look_at_arc(azure: Session<'_>, id: &ResourceId) -> Result<Sight, Error> {
    let trouble = |code, message: String, hint| {
        Ok(Sight::Unreachable(kubernetes::Error::no_access(code, message, hint)))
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
    let version = KubernetesVersion::reported(text(&properties["kubernetesVersion"]));
    Ok(Sight::Reached(json!({"kubernetesVersion": version})))
}
