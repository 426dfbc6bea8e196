//! What is wrong with a document, and where.

use std::fmt::{self, Display};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Path, nearest};

const UNKNOWN_FIELD: &str = "unknown field";
/// The fault of a URL that holds a password or a token.
pub const CREDENTIALS_IN_URL: &str = "must not have credentials or a query, since it is stored and \
    shown in the clear; give credentials in the source's other fields";
const ESCAPED_IN_POINTERS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// One thing wrong with a request's content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Fault {
    /// Which value is wrong, as a JSON pointer in a URI fragment. `#` is the whole body.
    #[schema(example = "#/aks/location")]
    pub pointer: String,
    /// What is wrong, and how to fix it.
    pub detail: String,
}

impl Fault {
    pub fn at(path: &Path, detail: impl Into<String>) -> Self {
        let pointer =
            path.keys().iter().fold("#".into(), |pointer: String, key| descend(&pointer, key));
        Self { pointer, detail: detail.into() }
    }

    /// Returns the fault as one line with a dotted path, such as `aks.location: is required`.
    pub fn to_line(&self) -> String {
        let path = self.path();
        if path.keys().is_empty() {
            self.detail.clone()
        } else {
            format!("{path}: {}", self.detail)
        }
    }

    pub fn is_unknown_field(&self) -> bool {
        self.detail.starts_with(UNKNOWN_FIELD)
    }

    pub fn is_credentials_in_url(&self) -> bool {
        self.detail == CREDENTIALS_IN_URL
    }

    /// Whether the value has the wrong type, so that no other value of that type would do.
    pub fn is_wrong_type(&self) -> bool {
        let found = ["a boolean", "a number", "text", "a list"];
        found.iter().any(|found| self.detail.ends_with(&format!(", not {found}")))
    }

    pub fn path(&self) -> Path {
        let key = |token| {
            percent_decode_str(token).decode_utf8_lossy().replace("~1", "/").replace("~0", "~")
        };
        self.pointer.split('/').skip(1).fold(Path::default(), |path, token| path.child(&key(token)))
    }
}

/// Appends `key` to a JSON pointer, escaped for a URI fragment.
pub(super) fn descend(pointer: &str, key: &str) -> String {
    let token = key.replace('~', "~0").replace('/', "~1");
    format!("{pointer}/{}", utf8_percent_encode(&token, ESCAPED_IN_POINTERS))
}

#[derive(Debug, thiserror::Error)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    pub fn one(pointer: &str, detail: impl Into<String>) -> Self {
        Self(vec![Fault { pointer: pointer.into(), detail: detail.into() }])
    }

    /// Moves the faults of a part to the place that it has in its document, a dotted path.
    pub fn within(self, place: &str) -> Self {
        let root = Path::dotted(place);
        let moved =
            self.0.into_iter().map(|fault| Fault::at(&root.join(&fault.path()), fault.detail));
        Self(moved.collect())
    }
}

impl Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.0.iter().map(Fault::to_line);
        f.write_str(&each.collect::<Vec<_>>().join("; "))
    }
}

/// Returns the message for an unknown field. It suggests the nearest known field, or else lists
/// them all.
pub fn unknown_field(key: &str, known: &[&str]) -> String {
    match nearest(key, known.iter().copied()) {
        Some(nearest) => format!("{UNKNOWN_FIELD}; did you mean '{nearest}'?"),
        None => format!("{UNKNOWN_FIELD}; the known ones are {}", known.join(", ")),
    }
}
