//! Fleetyard and its simulator against evidence from outside: Azure's recorded traffic, its published
//! schemas, and Microsoft's own SDK.

mod catalog;
mod python_sdk;
mod rancher;
mod recordings;
mod replay;
mod schemas;

use std::path::PathBuf;

use serde_json::Value;

fn required_path(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}; see docs/testing.md"))
        .into()
}

fn reference(path: &str) -> PathBuf {
    required_path("FLEETYARD_REFERENCE_DIR").join(path)
}

fn reference_json(path: &str) -> Value {
    let path = reference(path);
    serde_json::from_slice(
        &std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())),
    )
    .unwrap()
}
