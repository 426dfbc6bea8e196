//! A custom cloud's endpoints, which a node gets as a document of their own.

use std::collections::BTreeMap;

use serde::de::MapAccess;

use super::decode::{Decode, UnknownFields, go_structs, member, next_field};
use crate::bootstrap::json::Object;

const IDENTIFIERS: &str = "resourceIdentifiers";
/// In the document's order.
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

    pub fn document(&self) -> Vec<u8> {
        Object::document(|cloud| {
            for name in NAMES {
                cloud.put(
                    name,
                    if name.eq_ignore_ascii_case("name") {
                        "AzureStackCloud"
                    } else {
                        self.get(name)
                    },
                );
            }
            let own = &self.identifiers;
            cloud.object_even_if_empty(IDENTIFIERS, |ids| {
                ids.put("graph", &own.graph)
                    .put("keyVault", &own.key_vault)
                    .put("datalake", &own.datalake);
                ids.put("batch", &own.batch)
                    .put("operationalInsights", &own.operational_insights)
                    .put("storage", &own.storage);
            });
        })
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
