use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something to know that stops nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    /// Stable, for programs to act on. Later releases may add codes.
    #[schema(example = "GroupKept")]
    pub code: String,
    /// For people. Its wording may change.
    pub message: String,
}

impl Warning {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// Replies list the messages by themselves too, as `warnings`.
    pub fn messages(warnings: &[Self]) -> Vec<String> {
        warnings.iter().map(|warning| warning.message.clone()).collect()
    }
}
