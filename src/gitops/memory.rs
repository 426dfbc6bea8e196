//! What Fleetyard remembers of the configurations that it has put in a cluster. A stored format.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::spec::Rights;
use super::{Backend, Configuration, FluxName, Status};
use crate::db::SecretRefs;
use crate::input::Name;

pub type Memory = BTreeMap<FluxName, Deployed>;

/// It is stored before the first write, and is what makes the configuration Fleetyard's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Deployed {
    pub backend: Backend,
    pub namespace: Name,
    pub scope: Rights,
    pub locked: bool,
    /// Fleetyard's own, as against those that others add.
    pub kustomizations: BTreeSet<String>,
    /// The values that the cluster has been given.
    pub secrets: SecretRefs,
    /// A new secret changes no generation. So Flux is asked to sync, and echoes this when it has.
    pub sync_request: Option<String>,
    pub seen: Option<Seen>,
}

impl Deployed {
    pub(super) fn new(config: &Configuration) -> Self {
        Self {
            backend: config.backend,
            namespace: config.namespace.clone(),
            scope: config.scope,
            locked: config.locked,
            kustomizations: BTreeSet::new(),
            secrets: SecretRefs::default(),
            sync_request: None,
            seen: None,
        }
    }
}

/// A configuration as its back end showed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Seen {
    /// Null if it is absent.
    pub shape: Value,
    /// Its last write failed, or an object that goes with it is gone.
    pub broken: bool,
    pub status: Status,
}
