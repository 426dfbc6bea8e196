//! A custom cloud's endpoints, which a node gets as a document of their own.

use std::collections::BTreeMap;

use serde::de::MapAccess;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::decode::{Decode, UnknownFields, go_structs, member, next_field};

const IDENTIFIERS: &str = "resourceIdentifiers";
/// The names of the fields, in the order in which the node's document has them.
const NAMES: [&str; 25] = [
    "name",
    "Name",
    "mcrURL",
    "repoDepotEndpoint",
    "managementPortalURL",
    "publishSettingsURL",
    "serviceManagementEndpoint",
    "resourceManagerEndpoint",
    "activeDirectoryEndpoint",
    "galleryEndpoint",
    "keyVaultEndpoint",
    "graphEndpoint",
    "serviceBusEndpoint",
    "batchManagementEndpoint",
    "storageEndpointSuffix",
    "sqlDatabaseDNSSuffix",
    "trafficManagerDNSSuffix",
    "keyVaultDNSSuffix",
    "serviceBusEndpointSuffix",
    "serviceManagementVMDNSSuffix",
    "resourceManagerVMDNSSuffix",
    "containerRegistryDNSSuffix",
    "cosmosDBDNSSuffix",
    "tokenAudience",
    IDENTIFIERS,
];

#[derive(Default)]
pub struct CustomCloud {
    texts: BTreeMap<&'static str, String>,
    identifiers: Identifiers,
}

go_structs! {
    Identifiers {
        graph: String = "graph",
        key_vault: String = "keyVault",
        datalake: String = "datalake",
        batch: String = "batch",
        operational_insights: String = "operationalInsights",
        storage: String = "storage",
    }
}

impl CustomCloud {
    pub fn get(&self, name: &str) -> &str {
        self.texts.get(name).map_or("", String::as_str)
    }

    /// Returns the JSON document that the node gets.
    pub fn document(&self) -> String {
        serde_json::to_string(self).expect("the endpoints are plain JSON")
    }
}

/// The fields are written in AgentBaker's order, so that the node gets the same bytes from both.
impl Serialize for CustomCloud {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = serializer.serialize_map(None)?;
        for name in NAMES {
            match name {
                "name" | "Name" => document.serialize_entry(name, "AzureStackCloud")?,
                IDENTIFIERS => document.serialize_entry(name, &self.identifiers)?,
                _ if self.get(name).is_empty() => {}
                _ => document.serialize_entry(name, self.get(name))?,
            }
        }
        document.end()
    }
}

impl Serialize for Identifiers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = [
            ("graph", &self.graph),
            ("keyVault", &self.key_vault),
            ("datalake", &self.datalake),
            ("batch", &self.batch),
            ("operationalInsights", &self.operational_insights),
            ("storage", &self.storage),
        ];
        serializer.collect_map(fields.into_iter().filter(|(_, value)| !value.is_empty()))
    }
}

impl Decode for CustomCloud {
    const EXPECTS: &'static str = "an object";

    fn object<'de, A: MapAccess<'de>>(
        &mut self,
        mut members: A,
        unknown: UnknownFields,
    ) -> Result<bool, A::Error> {
        while let Some(name) = next_field(&mut members, &NAMES, unknown)? {
            match name {
                IDENTIFIERS => member(&mut members, name, &mut self.identifiers, unknown)?,
                _ => member(&mut members, name, self.texts.entry(name).or_default(), unknown)?,
            }
        }
        Ok(true)
    }
}
