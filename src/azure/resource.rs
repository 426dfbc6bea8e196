//! The parts that every ARM resource has, read from its raw JSON.

use serde_json::Value;

use super::ResourceId;

/// A resource's `provisioningState`. Azure may add values, so an unknown one counts as `Busy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Succeeded,
    /// The last operation failed or was canceled.
    Broken,
    Deleting,
    Busy,
}

impl State {
    pub fn of(resource: &Value) -> Self {
        Self::among(&resource["properties"])
    }

    /// Reads the state from a resource's properties, or from a pool's profile in its cluster.
    pub fn among(properties: &Value) -> Self {
        match provisioning_state(properties).to_ascii_lowercase().as_str() {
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

/// A missing field counts as `Succeeded`, because ARM leaves it out of resources that have no
/// long-running operations.
pub fn provisioning_state(properties: &Value) -> &str {
    properties["provisioningState"].as_str().unwrap_or("Succeeded")
}

pub fn id(resource: &Value) -> Option<ResourceId> {
    resource["id"].as_str()?.parse().ok()
}

pub fn tag<'a>(resource: &'a Value, name: &str) -> Option<&'a str> {
    let tags = resource["tags"].as_object()?;
    tags.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn pools(cluster: &Value) -> &[Value] {
    items(&cluster["properties"]["agentPoolProfiles"])
}

/// Returns the state of an operation that is under way on a cluster or on any of its pools.
pub fn operation_on(cluster: &Value) -> Option<&str> {
    let mut parts = [&cluster["properties"]].into_iter().chain(pools(cluster));
    parts.find(|part| !State::among(part).at_rest()).map(provisioning_state)
}
