//! Write-only fields.

use secrecy::{ExposeSecret, SecretString};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::{FromInput, Node, Path, Read};

const MAX_LENGTH: usize = 64 * 1024;

/// Write-only. It reads back as `(set)`, and sending that keeps the stored value, unless the host
/// that would receive it has changed.
#[derive(Clone, Debug, ToSchema)]
#[schema(value_type = String, example = "(set)")]
pub struct Secret(Option<SecretString>);

/// A secret in its place.
pub struct SecretField<'a> {
    pub path: Path,
    /// The host that it is sent to.
    pub recipient: String,
    pub secret: &'a mut Secret,
}

impl Secret {
    pub const SET: &str = "(set)";

    pub fn new(text: String) -> Self {
        Self(Some(text.into()))
    }

    /// None until it is revealed, unless a request has just given it.
    pub fn expose(&self) -> Option<&str> {
        self.0.as_ref().map(ExposeSecret::expose_secret)
    }

    /// `tidy` checks the text, and gives its clean form. Its errors must not quote it.
    pub fn read(node: &Node, tidy: impl FnOnce(&str) -> Result<String, String>) -> Read<Self> {
        match node.text()?.trim_start_matches('\u{feff}') {
            text if text.trim() == Self::SET => Ok(Self(None)),
            text if text.trim().is_empty() => Err(node.fault("must not be empty")),
            text if text.len() > MAX_LENGTH => Err(node.fault("is limited to 64 KiB")),
            text => tidy(text).map(Self::new).map_err(|error| node.fault(error)),
        }
    }
}

impl FromInput for Secret {
    fn from_input(node: &Node) -> Read<Self> {
        Self::read(node, |text| Ok(text.trim().into()))
    }
}

/// No reply, plan or stored spec can hold the value, since it has no written form.
impl Serialize for Secret {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(Self::SET)
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self(None))
    }
}

/// A new value shows in the references that sealing gives, and not here.
impl PartialEq for Secret {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
