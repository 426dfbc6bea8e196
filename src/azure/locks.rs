//! Management locks. A lock applies to its scope and everything below, whatever Fleetyard's role.

use std::fmt;

use serde_json::Value;

use super::resource::text;
use super::{ArmError, Call, Catalog, Failure, ResourceId};

pub(super) const API_VERSION: &str = "2016-09-01";
pub(super) const PATH: &str = "providers/Microsoft.Authorization/locks";
pub const SCOPE_LOCKED: &str = "ScopeLocked";

#[derive(Debug)]
pub struct Lock {
    name: String,
    scope: String,
    /// The level is `CanNotDelete` or `ReadOnly`.
    level: String,
}

/// Whether the ARM path `path` is `scope` or lies below it, ignoring letter case.
fn is_within(path: &str, scope: &str) -> bool {
    format!("{path}/").to_lowercase().starts_with(&format!("{scope}/").to_lowercase())
}

impl Lock {
    pub(super) fn read(lock: &Value) -> Option<Self> {
        let id = text(&lock["id"]);
        let scope_length = id.to_ascii_lowercase().rfind(&format!("/{PATH}/").to_lowercase())?;
        Some(Self {
            name: text(&lock["name"]).into(),
            scope: id[..scope_length].into(),
            level: text(&lock["properties"]["level"]).into(),
        })
    }

    /// Whether the lock is on `resource` or above it. Any such lock stops a delete.
    pub fn covers(&self, resource: &ResourceId) -> bool {
        is_within(&resource.to_string(), &self.scope)
    }

    /// Whether the lock is on `resource` or on something in it.
    pub fn lies_in(&self, resource: &ResourceId) -> bool {
        is_within(&self.scope, &resource.to_string())
    }

    /// Whether the lock stops every write, and not only deletes.
    pub fn is_read_only(&self) -> bool {
        self.level.eq_ignore_ascii_case("ReadOnly")
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} lock '{}' on {}", self.level, self.name, self.scope)
    }
}

/// Adds the names of the locks to a refusal, because Azure names only the locked scopes.
pub(super) async fn explain(catalog: Catalog<'_>, write: &Call, refusal: &ArmError) -> Failure {
    let failure = Failure::from(refusal);
    let Ok(locks) = catalog.fresh().locks(write.subscription).await else { return failure };
    let locked_scopes = refusal.message.rsplit_once("locked:").map_or("", |(_, scopes)| scopes);
    let is_named = |lock: &&Lock| {
        locked_scopes.split(['\'', ',', ' ']).any(|scope| scope.eq_ignore_ascii_case(&lock.scope))
    };
    let named: Vec<_> = locks.iter().filter(is_named).map(ToString::to_string).collect();
    if named.is_empty() {
        return failure;
    }
    Failure { message: format!("{} That is {}.", failure.message, named.join(" and ")), ..failure }
}
