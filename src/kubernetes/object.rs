//! Where an object lives in the API.

use std::fmt;

use kube::core::{ApiResource, GroupVersionKind};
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
        let plural =
            ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, &self.kind)).plural;
        let root =
            if group.is_empty() { "/api".into() } else { format!("/apis/{}", escape(group)) };
        let namespace = self.namespace.as_ref().map(|name| format!("/namespaces/{}", escape(name)));
        format!("{root}/{}{}/{}", escape(version), namespace.unwrap_or_default(), escape(&plural))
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

    /// The object, with `content` merged in.
    pub fn with(&self, content: Value) -> Value {
        let Collection { api_version, kind, namespace } = &self.collection;
        let mut object = json!({});
        for part in [
            content,
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": self.name, "namespace": namespace}}),
        ] {
            json_patch::merge(&mut object, &part);
        }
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
