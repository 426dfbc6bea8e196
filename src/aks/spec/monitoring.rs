use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::azure::{Location, ResourceId, workspace};
use crate::input::{Node, Read};

/// Container Insights: logs and metrics in a Log Analytics workspace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Monitoring {
    /// True by default.
    #[schema(required = false)]
    pub enabled: bool,
    /// The region's default workspace unless given. It is made if it is missing, and never deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace_id: Option<ResourceId>,
}

impl Monitoring {
    pub(super) fn read(
        node: &Node,
        subscription: Read<Uuid>,
        location: &Read<Location>,
    ) -> Read<Self> {
        node.object(|fields| {
            let enabled = fields.optional("enabled");
            let named = fields
                .optional_with("workspaceId", |node| ResourceId::read_a(workspace::KIND, node));
            let (enabled, named) = (enabled?.unwrap_or(true), named?);
            let (default, _) = workspace::default_for(subscription?, &location.clone()?);
            Ok(Self { enabled, workspace_id: named.or(enabled.then_some(default)) })
        })
    }
}
