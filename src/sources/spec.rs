use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::clusters::read_kubeconfig;
use crate::input::{
    self, Faults, FromInput, Name, Node, Path, Read, Secret, SecretField, Selector,
};

/// Where clusters are found, and whose they are.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SourceSpec {
    /// As in the URL. Its clusters are called `NAME.SOURCE`.
    #[schema(required = false)]
    pub name: Name,
    /// Of the clusters that it finds. `default` at first, and afterwards kept when left out.
    #[schema(required = false)]
    pub team: Name,
    pub config_connector: ConfigConnector,
}

/// A management cluster that runs Google's Config Connector.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ConfigConnector {
    /// The text of a kubeconfig for the management cluster. Write-only.
    pub kubeconfig: Secret,
    /// Of the `ContainerCluster` objects; `config-control` by default.
    #[schema(required = false)]
    pub namespace: Name,
    /// Which of them; all by default.
    #[schema(required = false)]
    pub selector: Selector,
}

impl SourceSpec {
    pub(super) fn read(document: &Value, name: &Name, default_team: &Name) -> Result<Self, Faults> {
        input::read(document, |node| {
            node.object(|fields| {
                if fields
                    .optional::<Name>("name")
                    .is_ok_and(|own| own.is_some_and(|own| own != *name))
                {
                    fields.fault("name", "must be the name in the URL");
                }
                fields.ignore("status");
                let (team, config_connector) =
                    (fields.optional("team"), fields.required("configConnector"));
                Ok(Self {
                    name: name.clone(),
                    team: team?.unwrap_or_else(|| default_team.clone()),
                    config_connector: config_connector?,
                })
            })
        })
    }

    pub(super) fn secrets(&mut self) -> Vec<SecretField<'_>> {
        let path = Path::dotted("configConnector.kubeconfig");
        vec![SecretField {
            path,
            recipient: String::new(),
            secret: &mut self.config_connector.kubeconfig,
        }]
    }
}

impl FromInput for ConfigConnector {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let kubeconfig = fields.required_with("kubeconfig", read_kubeconfig);
            let (namespace, selector) =
                (fields.optional("namespace"), fields.or_default("selector"));
            Ok(Self {
                kubeconfig: kubeconfig?,
                namespace: namespace?
                    .unwrap_or_else(|| "config-control".parse().expect("a valid name")),
                selector: selector?,
            })
        })
    }
}
