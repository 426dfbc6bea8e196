use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something that the caller should know, but that does not stop the work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    /// A stable code for programs to act on. Later releases may add codes.
    #[schema(example = "GroupKept")]
    pub code: String,
    /// A message for people. Its wording may change.
    pub message: String,
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// Returns only the messages, which replies also list as `warnings`.
    pub fn messages(warnings: &[Self]) -> Vec<String> {
        warnings.iter().map(|warning| warning.message.clone()).collect()
    }
}
