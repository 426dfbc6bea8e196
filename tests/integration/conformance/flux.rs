//! Azure's Flux back end, against its recordings and schemas.

use serde_json::{Value, json};

use super::recordings::play;
use super::schemas::assert_valid;
use crate::gitops::{in_azure, sequences, start};
use crate::harness::*;

const WITH_CONFIGURATIONS: [&str; 3] = [
    "flux-and-extension-sample-2024-11-01",
    "flux-configuration-2023-05-01",
    "flux-configuration-2024-11-01",
];

fn recording(name: &str) -> Value {
    reference_json(&format!("gitops/recordings/{name}.json"))
}

#[tokio::test]
#[ignore = "conformance tier"]
async fn the_recorded_operations_are_followed_to_their_ends() {
    let pool = fleetyard::db::open(&new_database().await, 3).await.unwrap();
    let both = "PUT done, PUT done, DELETE done, DELETE done";
    let cases = [
        ("extension-2024-11-01", "PUT done, DELETE done"),
        ("extension-protected-settings-2024-11-01", "PUT done, DELETE done"),
        (WITH_CONFIGURATIONS[1], both),
        (WITH_CONFIGURATIONS[2], both),
    ];
    for (name, outcomes) in cases {
        assert_eq!(play(&recording(name), &pool).await, outcomes, "{name}");
    }
}

#[tokio::test]
#[ignore = "conformance tier"]
async fn a_configuration_that_azure_calls_succeeded_but_never_synced_fails_its_job() {
    for name in WITH_CONFIGURATIONS {
        let recording = recording(name);
        let mut bodies =
            items(&recording["interactions"]).iter().map(|exchange| &exchange["response"]["body"]);
        let recorded =
            bodies.rfind(|body| body["properties"]["complianceState"] == "Non-Compliant").unwrap();
        assert_eq!(recorded["properties"]["provisioningState"], "Succeeded");

        let (yard, api) = start().await;
        yard.azure.configure(json!({"fluxPaused": true})).await;
        yard.azure
            .tamper(
                &in_azure(&format!("fluxConfigurations/{}", text(&recorded["name"]))),
                recorded.clone(),
            )
            .await;
        api.deletes("/clusters/demo?orphan=true").await;
        api.create_from(
            &json!({"name": "demo", "adopt": {"resourceId": cluster_path("demo", "demo")}}),
        )
        .await;
        let path = format!("/clusters/demo/gitops/{}", text(&recorded["name"]));
        let status = api.status(&path).await;
        assert_eq!(
            (&status["compliance"], &status["drift"]),
            (&json!("nonCompliant"), &json!([])),
            "{name}"
        );

        let error = api
            .fails_with(&api.patch(&path, &json!({"readyTimeout": "1s"})).await.job(), "SyncFailed")
            .await;
        let conditions = items(&recorded["properties"]["statuses"])
            .iter()
            .flat_map(|object| items(&object["statusConditions"]));
        let mut failures = conditions
            .filter(|condition| condition["status"] == "False")
            .map(|condition| text(&condition["message"]).trim());
        assert!(
            failures.any(|message| text(&error["message"]).contains(message)),
            "{name}: {error}"
        );
    }
}

#[tokio::test]
#[ignore = "conformance tier"]
async fn what_is_sent_and_each_patchs_result_meet_azures_schemas() {
    let schema = |name: &str| {
        jsonschema::validator_for(&reference_json(&format!(
            "gitops/schemas/{name}-put.schema.json"
        )))
        .unwrap()
    };
    let (yard, api) = start().await;
    sequences::play(&api, "azure", 60).await;

    assert_valid(
        &schema("extension"),
        &yard.azure.requests("PUT", "/extensions/").await[0]["body"],
    );

    let (schema, patches) =
        (schema("flux-configuration"), yard.azure.requests("PATCH", "/fluxConfigurations/").await);
    let mut result = yard.azure.requests("PUT", "/fluxConfigurations/").await[0]["body"].take();
    assert_valid(&schema, &result);
    assert!(patches.len() > 30);
    for patch in patches {
        result = merged(result, &patch["body"]);
        assert_valid(&schema, &result);
    }
    assert!(
        !schema
            .is_valid(&merged(result, &json!({"properties": {"gitRepository": {"interval": 1}}})))
    );
}
