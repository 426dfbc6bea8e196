//! What the later tiers need from outside the repository.

use std::path::PathBuf;

use serde_json::Value;

pub fn required_path(variable: &str) -> PathBuf {
    std::env::var_os(variable)
        .unwrap_or_else(|| panic!("set {variable}; see docs/testing.md"))
        .into()
}

pub fn reference(path: &str) -> PathBuf {
    required_path("FLEETYARD_REFERENCE_DIR").join(path)
}

pub fn reference_json(path: &str) -> Value {
    let path = reference(path);
    serde_json::from_slice(
        &std::fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display())),
    )
    .unwrap()
}
