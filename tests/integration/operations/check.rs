//! `fleetyard check`.

use super::*;

/// Whether it passed, and what it printed.
async fn check(yard: &Yard) -> (bool, Value) {
    let mut process = Process::spawn(yard.command().arg("check"));
    (process.exited().await.success(), process.output().into())
}

#[tokio::test]
async fn check_passes_on_sound_settings_and_otherwise_names_all_that_is_missing() {
    let empty = new_database().await;
    let yard =
        Yard::new().await.set("DATABASE_URL", &empty).set("SECRETS_KEYS", &("A".repeat(43) + "="));
    yard.azure.configure(json!({"unregisteredProviders": ["Microsoft.Compute"]})).await;
    for _ in 0..2 {
        let (passed, output) = check(&yard).await;
        assert!(passed, "{output}");
        assert_mentions(&output, "will be set up at the first start");
        assert_mentions(&output, "Microsoft.Compute will be registered");
    }

    yard.azure.withhold(&["*/read"]).await;
    let (passed, output) = check(&yard).await;
    assert!(passed, "{output}");
    assert_mentions(&output, "lacks */read, so it will delete no resource group");

    let contributor =
        json!([{"actions": ["*"], "notActions": ["Microsoft.Authorization/*/Write"]}]);
    yard.azure.configure(json!({"permissions": contributor})).await;
    let yard =
        yard.set("DATABASE_URL", &empty.replace("/test_", "/absent_")).set("POLICY_TEAMS", "");
    let (passed, output) = check(&yard).await;
    assert!(!passed);
    for words in [
        "FAILED  Database",
        "does not exist",
        "policy.teams is empty",
        r"it lacks Microsoft.Authorization/roleAssignments/write\n",
        "3 of 3 checks failed",
    ] {
        assert_mentions(&output, words);
    }
    let (_, output) =
        check(&yard.set("AZURE_PROFILES_MAIN_CLIENT_SECRET", "the-wrong-secret")).await;
    assert_mentions(&output, "'main' could not sign in");
    assert_hides(text(&output), "the-wrong-secret");
}

#[tokio::test]
async fn check_reads_every_page_of_the_permissions() {
    let yard = Yard::new().await;
    let next = format!("{}/next?api-version=2022-04-01&page=2", yard.azure.api.url);
    let first_page = json!({"status": 200, "body": {"value": [], "nextLink": next}});
    yard.azure.on("GET", "/permissions$", json!({"reply": first_page})).await;
    assert_mentions(&check(&yard).await.1, "has every permission");
}
