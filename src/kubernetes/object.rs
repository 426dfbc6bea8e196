//! Names Kubernetes objects, and builds their paths in the API.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub(super) fn escape(text: &str) -> impl fmt::Display {
    utf8_percent_encode(text, ESCAPED)
}

/// The objects of one kind, in a namespace or else in the whole cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct Collection {
    api_version: String,
    pub kind: String,
    namespace: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ObjectRef {
    pub collection: Collection,
    pub name: String,
}

impl Collection {
    pub fn of(api_version: &str, kind: &str) -> Self {
        Self { api_version: api_version.into(), kind: kind.into(), namespace: None }
    }

    pub fn within(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    pub fn named(&self, name: &str) -> ObjectRef {
        ObjectRef { collection: self.clone(), name: name.into() }
    }

    pub(super) fn path(&self) -> String {
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", &self.api_version));
        let plural = plural_of(&self.kind);
        let root =
            if group.is_empty() { "/api".into() } else { format!("/apis/{}", escape(group)) };
        let namespace = self.namespace.as_ref().map(|name| format!("/namespaces/{}", escape(name)));
        format!("{root}/{}{}/{}", escape(version), namespace.unwrap_or_default(), escape(&plural))
    }
}

/// Returns the name that a kind has in paths. It is derived by English spelling, which holds for
/// the kinds that Fleetyard uses and saves asking the server's discovery API.
fn plural_of(kind: &str) -> String {
    let kind = kind.to_ascii_lowercase();
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
    match kind.as_str() {
        "endpoints" => kind,
        _ if ends_in(&["s", "x", "z", "ch", "sh"]) => kind + "es",
        _ if ends_in(&["ay", "ey", "iy", "oy", "uy"]) => kind + "s",
        _ => match kind.strip_suffix('y') {
            Some(stem) => format!("{stem}ies"),
            None => kind + "s",
        },
    }
}

impl ObjectRef {
    pub fn of(object: &Value) -> Self {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let namespace = object["metadata"]["namespace"].as_str().map(String::from);
        let collection = Collection {
            api_version: text(&object["apiVersion"]),
            kind: text(&object["kind"]),
            namespace,
        };
        Self { collection, name: text(&object["metadata"]["name"]) }
    }

    /// Returns `content` with this object's API version, kind, name and namespace added.
    pub fn with(&self, content: Value) -> Value {
        let Collection { api_version, kind, namespace } = &self.collection;
        let identity = json!({
            "apiVersion": api_version,
            "kind": kind,
            "metadata": {"name": self.name, "namespace": namespace},
        });
        // Merging into an empty object drops every null, such as an absent namespace.
        let mut object = json!({});
        json_patch::merge(&mut object, &content);
        json_patch::merge(&mut object, &identity);
        object
    }

    pub(super) fn path(&self) -> String {
        format!("{}/{}", self.collection.path(), escape(&self.name))
    }
}

impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.collection.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.collection.kind, self.name),
            None => write!(f, "{} {}", self.collection.kind, self.name),
        }
    }
}
