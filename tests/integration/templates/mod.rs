//! Cluster templates.

mod catalog;
mod moves;
mod orders;
mod rendering;

use fleetyard::input::{Format, parse_document};
use serde_json::{Value, json};

use crate::harness::*;

fn example(file: &str) -> Value {
    parse_document(&std::fs::read(in_repository(file)).unwrap(), Format::Yaml).unwrap()
}

/// Returns the template of `examples/template.yaml`, with `patch` merged into it.
fn standard(patch: Value) -> Value {
    merged(example("examples/template.yaml"), &patch)
}

fn order(name: &str, parameters: Value) -> Value {
    json!({"name": name, "template": {"name": "standard", "parameters": parameters}})
}

/// Returns a locked configuration with a secret.
fn platform(key: &str) -> Value {
    json!({
        "locked": true,
        "git": {"url": "https://git.example.com/{{ team }}", "ref": {"branch": "main"}, "httpsUser": "flux", "httpsKey": key},
    })
}
