//! The files that `-f` names.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

use super::output::members;
use crate::input::{Format, Name, parse_document, parse_documents, quote};

/// A cluster or a rollout.
pub struct Document {
    pub name: String,
    pub body: Value,
}

impl Document {
    pub fn is_rollout(&self) -> bool {
        ["change", "selector", "waves"].iter().any(|field| !self.body[field].is_null())
    }

    pub fn title(&self) -> String {
        format!("{} {}", if self.is_rollout() { "rollout" } else { "cluster" }, self.name)
    }
}

/// `-` is standard input.
fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    read.with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_values(path: &Path) -> anyhow::Result<Vec<Value>> {
    let bytes = read_bytes(path)?;
    let values = match Format::of_file(path) {
        Format::Json => parse_document(&bytes, Format::Json).map(|value| vec![value]),
        Format::Yaml => parse_documents(&bytes),
    };
    values.map_err(|error| anyhow!("{} is {error}", path.display()))
}

/// A list's items, or else the document itself.
pub fn unlisted(value: Value) -> Vec<Value> {
    value.as_array().or(value["items"].as_array()).cloned().unwrap_or(vec![value])
}

/// The name of a cluster or a rollout, or what the document is instead.
fn name_of(body: &Value) -> Result<String, String> {
    let has = |fields: &[&str]| fields.iter().any(|field| !body[field].is_null());
    let in_other_case =
        members(body).map(|(key, _)| key).find(|key| key.trim().eq_ignore_ascii_case("name"));
    Err(match (&body["name"], in_other_case) {
        _ if has(&["apiVersion"]) => "is a Kubernetes manifest; for kops', run `fleetyard convert kops`".into(),
        _ if has(&["subscriptionId", "subscription-id"]) && !has(&["aks", "selfManaged"]) => {
            "has Azure's fields at its top; put them under `aks:`, or run `fleetyard convert rancher`".into()
        }
        _ if has(&["git", "oci", "bucket", "azureBlob"]) => {
            "is a Flux configuration; put it in a cluster's file, under `gitops:` and a name".into()
        }
        (Value::String(name), _) => {
            let name = name.trim();
            return Name::of_any_cluster(name).map(|_| name.into()).map_err(|error| format!("has a bad name: {error}"));
        }
        (Value::Null, Some(key)) if key != "name" => format!("has {}; did you mean 'name'?", quote(key)),
        (Value::Null, _) => "has no name, so it is no cluster and no rollout".into(),
        _ => "has a name that needs quotes".into(),
    })
}

/// A file holds YAML documents or JSON, and each may be a list, as `get -o` prints one.
pub fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
    let mut all = Vec::<Document>::new();
    for path in paths {
        let values = read_values(path)?.into_iter().flat_map(unlisted);
        let before = all.len();
        for (body, number) in values.zip(1..) {
            let name = name_of(&body)
                .map_err(|cause| anyhow!("document {number} of {} {cause}", path.display()))?;
            let document = Document { name, body };
            ensure!(
                all.iter().all(|other| other.title() != document.title()),
                "the {} is given twice",
                document.title()
            );
            all.push(document);
        }
        ensure!(all.len() > before, "{} holds no document", path.display());
    }
    Ok(all)
}
