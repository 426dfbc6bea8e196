//! The files that `-f` names.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

use super::output::show;
use crate::input::{Format, parse_document, parse_documents};

/// A cluster or a rollout.
pub struct Document {
    pub name: String,
    pub body: Value,
}

impl Document {
    pub fn is_rollout(&self) -> bool {
        !self.body["change"].is_null()
    }

    pub fn title(&self) -> String {
        format!("{} {}", if self.is_rollout() { "rollout" } else { "cluster" }, self.name)
    }
}

/// `-` is standard input.
pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == "-" {
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    read.with_context(|| format!("cannot read {}", path.display()))
}

/// A file holds YAML documents or JSON, and each may be a list, as `get -o` prints one.
pub fn read_all(paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
    let mut all = Vec::<Document>::new();
    for path in paths {
        let bytes = read_bytes(path)?;
        let values = match Format::of_file(path) {
            Format::Json => parse_document(&bytes, Format::Json).map(|value| vec![value]),
            Format::Yaml => parse_documents(&bytes),
        };
        let values = values.map_err(|error| anyhow!("{} is {error}", path.display()))?;
        let values = values.into_iter().filter(|value| !value.is_null()).flat_map(|value| {
            value.as_array().or(value["items"].as_array()).cloned().unwrap_or(vec![value])
        });
        let before = all.len();
        for (body, number) in values.zip(1..) {
            ensure!(
                body["name"].is_string(),
                "document {number} of {} has no name, or one that needs quotes",
                path.display()
            );
            let document = Document { name: show(&body["name"]).trim().into(), body };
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
