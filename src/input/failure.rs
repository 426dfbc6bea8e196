use serde::{Deserialize, Serialize};

/// Why work cannot be finished, in words for the user. It is stored as JSON, so its fields cannot
/// be renamed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub hint: String,
    pub request_id: Option<String>,
}

impl Failure {
    pub fn new(code: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), hint: hint.into(), request_id: None }
    }
}
