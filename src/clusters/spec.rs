use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::aks::AksSpec;
use crate::azure::ResourceId;
use crate::input::{self, Faults, FromInput, Labels, Name};

/// What is asked of a cluster.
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
    pub aks: AksSpec,
}

impl ClusterSpec {
    /// `covered` says whether the operator has given Fleetyard a way in to a subscription.
    pub fn read(
        document: &Value,
        default_team: &Name,
        covered: impl Fn(Uuid) -> bool,
    ) -> Result<Self, Faults> {
        input::read(document, |node| {
            node.object(|fields| {
                let name = fields.required("name");
                let team = fields.optional("team");
                let labels = fields.or_default("labels");
                let deletion_protection = fields.or_default("deletionProtection");
                let aks = fields.required_with("aks", |aks| {
                    let subscription = aks.child("subscriptionId");
                    let id =
                        subscription.value().as_str().and_then(|text| text.trim().parse().ok());
                    if id.is_some_and(|id| !covered(id)) {
                        subscription.fault(
                            "no Azure profile covers this subscription; ask Fleetyard's operator",
                        );
                    }
                    AksSpec::from_input(aks)
                });
                fields.ignore("status");
                Ok(Self {
                    name: name?,
                    team: team?.unwrap_or_else(|| default_team.clone()),
                    labels: labels?,
                    deletion_protection: deletion_protection?,
                    aks: aks?,
                })
            })
        })
    }

    /// The team that a document names, to be checked before anything else in it.
    pub fn team_named_in(document: &Value) -> Option<Name> {
        document["team"].as_str()?.trim().parse().ok()
    }

    pub fn resource_id(&self) -> ResourceId {
        self.aks.resource_id(&self.name)
    }
}
