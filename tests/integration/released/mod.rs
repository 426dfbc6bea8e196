//! What each release is held to by the earlier ones. `tests/released` has a folder for each.

mod handover;
mod scene;
mod second_format;
mod stored;
mod surface;

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::in_repository;

pub fn releases() -> Vec<PathBuf> {
    let folders = std::fs::read_dir(in_repository("tests/released")).unwrap();
    let all = Vec::from_iter(folders.map(|entry| entry.unwrap().path()));
    assert!(!all.is_empty());
    all
}

/// Where the tests leave this build's own files, which become its folder when it is released.
fn candidate() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("release");
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}
