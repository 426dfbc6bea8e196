//! Rules of the repository itself.

use std::fs;
use std::path::Path;

/// From the top. A module imports only those after it.
const LAYERS: &[&str] = &[
    "cli",
    "client",
    "api",
    "console",
    "rollouts",
    "sources",
    "clusters",
    "self_managed",
    "aks",
    "gitops",
    "bootstrap",
    "access",
    "jobs",
    "events",
    "azure",
    "kubernetes",
    "db",
    "input",
    "simulator",
];
const FEATURES: &[&str] = &["self_managed", "aks", "gitops", "bootstrap"];

fn sources(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() { sources(&path) } else { vec![fs::read_to_string(path).unwrap()] }
        })
        .collect()
}

/// The top-level modules that `source` names after `crate::`.
fn imports(source: &str) -> Vec<&str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(['}']).next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths
        .filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
        .collect()
}

#[test]
fn imports_point_down_and_features_hold_no_sql() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(
        fs::read_dir(&root).unwrap().flatten().filter(|entry| entry.path().is_dir()).count(),
        LAYERS.len()
    );
    for (depth, layer) in LAYERS.iter().enumerate() {
        let source = sources(&root.join(layer)).concat();
        for import in imports(&source) {
            assert!(LAYERS[depth..].contains(&import), "{layer} imports {import}");
            assert!(
                import != "simulator" || ["cli", "simulator"].contains(layer),
                "{layer} imports the simulator"
            );
            assert!(
                !["client", "console"].contains(layer) || ["client", "input"].contains(&import),
                "{layer} must use the public API alone"
            );
            assert!(import != "azure" || *layer != "jobs", "jobs know nothing of Azure");
        }
        assert!(!FEATURES.contains(layer) || !source.contains("sqlx::query"), "{layer} holds SQL");
    }
}

#[test]
fn no_statement_returns_whatever_columns_a_table_has() {
    let source = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).concat();
    for star in ["SELECT *", "RETURNING *", ".*, "] {
        assert!(!source.contains(star), "'{star}' breaks when a migration adds a column");
    }
}
