//! The parts that every ARM resource has, read from its raw JSON.

use serde_json::Value;

use super::ResourceId;

/// `provisioningState`. The set is open, and anything unknown is an operation under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Succeeded,
    /// Failed or canceled.
    Broken,
    Deleting,
    Busy,
}

impl State {
    pub fn of(resource: &Value) -> Self {
        match provisioning_state(resource).to_ascii_lowercase().as_str() {
            "succeeded" => Self::Succeeded,
            "failed" | "canceled" => Self::Broken,
            "deleting" => Self::Deleting,
            _ => Self::Busy,
        }
    }

    pub fn at_rest(self) -> bool {
        matches!(self, Self::Succeeded | Self::Broken)
    }
}

/// ARM leaves the field out of resources that have no long-running operations.
pub fn provisioning_state(resource: &Value) -> &str {
    resource["properties"]["provisioningState"].as_str().unwrap_or("Succeeded")
}

pub fn id(resource: &Value) -> Option<ResourceId> {
    resource["id"].as_str()?.parse().ok()
}

pub fn tag<'a>(resource: &'a Value, name: &str) -> Option<&'a str> {
    let tags = resource["tags"].as_object()?;
    tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
}

/// At the top of a cluster, and among a pool's properties. Azure does not always give one.
pub fn etag(resource: &Value) -> Option<&str> {
    resource["eTag"].as_str().or(resource["properties"]["eTag"].as_str())
}
