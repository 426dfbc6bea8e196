use serde_json::json;

use super::required_path;
use crate::harness::*;

#[tokio::test]
#[ignore = "conformance tier"]
async fn microsofts_sdk_creates_reads_lists_and_deletes_clusters_on_the_simulator() {
    let azure = Azure::start(SPEED).await;
    azure.configure(json!({"pageSize": 1})).await;
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python/sdk_lifecycle.py");
    let mut python = tokio::process::Command::new(required_path("FLEETYARD_TEST_PYTHON"));
    python.arg(script).arg(&azure.api.url);
    run_to_success(python).await;

    assert_eq!(
        each(&azure.operations().await, "method"),
        json!(["PUT", "PUT", "DELETE", "DELETE"])
    );
    assert_eq!(azure.resource_names().await, json!([]));
}
