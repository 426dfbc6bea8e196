//! What Fleetyard's own identity may do, as Azure lists it.

use reqwest::Method;
use serde_json::Value;
use wildmatch::WildMatch;

use super::resource::{items, text};
use super::{Call, Error, ResourceId, Session, roles};

/// The action that stands for reading every kind of resource.
pub const READ_EVERYTHING: &str = "*/read";
pub(super) const PATH: &str = "providers/Microsoft.Authorization/permissions";

/// The identity's permissions on a scope, with one entry for each of its roles.
pub struct Permissions(pub Vec<Value>);

impl Permissions {
    pub async fn on(azure: Session<'_>, scope: &ResourceId) -> Result<Self, Error> {
        azure.list(&Call::on(Method::GET, scope, roles::API_VERSION).below(PATH)).await.map(Self)
    }

    pub fn allow(&self, action: &str) -> bool {
        self.any_role(action, |excluded| matches(excluded, action))
    }

    /// Whether one role reads every kind of resource, with no exception.
    pub fn allow_every_read(&self) -> bool {
        self.any_role(READ_EVERYTHING, could_name_a_read)
    }

    fn any_role(&self, action: &str, is_exception: impl Fn(&str) -> bool) -> bool {
        self.0.iter().any(|role| {
            items(&role["actions"]).iter().any(|pattern| matches(text(pattern), action))
                && !items(&role["notActions"]).iter().map(text).any(&is_exception)
        })
    }
}

fn matches(pattern: &str, action: &str) -> bool {
    WildMatch::new_case_insensitive(pattern).matches(action)
}

/// Whether `pattern` could match a read action. A `*` matches any text, so only what follows the
/// last one can rule that out.
fn could_name_a_read(pattern: &str) -> bool {
    let pattern = pattern.to_lowercase();
    pattern.ends_with("/read")
        || pattern.rsplit_once('*').is_some_and(|(_, end)| "/read".ends_with(end))
}
