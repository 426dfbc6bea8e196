use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::aks::AksSpec;
use crate::azure::{AKS_CLUSTER, ResourceId};
use crate::input::{self, Faults, FromInput, Labels, Name, Node, Read};

/// What is asked of a cluster. It has exactly one of `aks` and `adopt`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterSpec {
    /// Unique in the service.
    pub name: Name,
    /// By default the caller's only team, else `default`.
    #[schema(required = false)]
    pub team: Name,
    #[serde(default)]
    pub labels: Labels,
    /// While true, the cluster cannot be deleted.
    #[serde(default)]
    pub deletion_protection: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aks: Option<AksSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adopt: Option<Adoption>,
}

/// Take over an existing AKS cluster, with no write to Azure. The job replaces this with `aks`, and
/// turns `deletionProtection` on unless the request names it. Admins only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Adoption {
    pub resource_id: ResourceId,
}

impl ClusterSpec {
    /// `covered` says whether the operator has given Fleetyard a way in to a subscription.
    pub fn read(
        document: &Value,
        default_team: &Name,
        covered: impl Fn(Uuid) -> bool,
    ) -> Result<Self, Faults> {
        let check_covered = |node: Node, subscription: Option<Uuid>| {
            if subscription.is_some_and(|id| !covered(id)) {
                node.fault("no Azure profile covers this subscription; ask Fleetyard's operator");
            }
        };
        let read_aks = |aks: &Node| {
            check_covered(
                aks.child("subscriptionId"),
                aks.value()["subscriptionId"].as_str().and_then(|text| text.trim().parse().ok()),
            );
            AksSpec::from_input(aks)
        };
        let read_adoption = |node: &Node| -> Read<Adoption> {
            let resource_id = node.object(|fields| {
                fields.required_with("resourceId", |id| ResourceId::read_a(AKS_CLUSTER, id))
            })?;
            check_covered(node.child("resourceId"), Some(resource_id.subscription()));
            Ok(Adoption { resource_id })
        };
        input::read(document, |node| {
            node.object(|fields| {
                let name = fields.required("name");
                let team = fields.optional("team");
                let labels = fields.or_default("labels");
                let deletion_protection = fields.or_default("deletionProtection");
                let aks = fields.optional_with("aks", read_aks);
                let adopt = fields.optional_with("adopt", read_adoption);
                fields.ignore("status");
                match (fields.has("aks"), fields.has("adopt")) {
                    (false, false) => {
                        Err(fields.fault("aks", "is required, unless adopt is given"))
                    }
                    (true, true) => Err(fields.fault("adopt", "cannot be given together with aks")),
                    _ => Ok(Self {
                        name: name?,
                        team: team?.unwrap_or_else(|| default_team.clone()),
                        labels: labels?,
                        deletion_protection: deletion_protection?,
                        aks: aks?,
                        adopt: adopt?,
                    }),
                }
            })
        })
    }

    /// The team that a document names, to be checked before anything else in it.
    pub fn team_named_in(document: &Value) -> Option<Name> {
        document["team"].as_str()?.trim().parse().ok()
    }

    pub fn resource_id(&self) -> ResourceId {
        let adopted = self.adopt.as_ref().map(|adoption| adoption.resource_id.clone());
        adopted
            .or_else(|| Some(self.aks.as_ref()?.resource_id(&self.name)))
            .expect("a spec has aks or adopt")
    }
}
