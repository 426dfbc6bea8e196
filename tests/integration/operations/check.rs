//! `fleetyard check`, and the Azure role that it checks for.

use std::collections::BTreeSet;

use super::*;
use crate::harness::landing_zone::{dns_zone, on_subnet};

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

/// The action that Azure asks for before it serves a call.
fn action_of(method: &str, path: &str) -> String {
    let (namespace, rest) = path
        .rsplit_once("/providers/")
        .and_then(|(_, own)| own.split_once('/'))
        .unwrap_or(("Microsoft.Resources", &path[1..]));
    let verb = match method {
        "GET" | "HEAD" => "read",
        "PUT" | "PATCH" => "write",
        "POST" => "action",
        _ => "delete",
    };
    format!("{namespace}/{}/{verb}", Vec::from_iter(rest.split('/').step_by(2)).join("/"))
}

#[tokio::test]
async fn the_published_role_allows_every_call_in_the_life_of_both_kinds_of_cluster() {
    let yard = Yard::at_speed(1000.0).await;
    let api = yard.replica().await;
    yard.azure.lay_out_landing_zone().await;
    let prepared = items(&yard.azure.api.get("/_simulator/requests").await.expect(200)).len();
    let aks = json!({"network": on_subnet("large", json!({})), "apiServer": {"private": true, "privateDnsZoneId": dns_zone()}, "monitoring": {}});
    api.create_from(&merged(crate::fleet::member("a"), &json!({"aks": aks}))).await;
    api.create_from(&crate::self_managed::request(json!({}))).await;
    api.change("a", json!({"kubernetesVersion": "1.34", "nodePools": {"more": {}}})).await;
    api.act("/clusters/a/kubeconfig").await.expect(200);
    for action in ["upgrade-node-images", "stop", "start"] {
        api.run("a", action).await;
    }
    for name in ["a", "own"] {
        api.destroy(name).await;
    }

    let role: Value =
        serde_json::from_str(include_str!("../../../deploy/azure-role.json")).unwrap();
    let requests = yard.azure.api.get("/_simulator/requests").await.expect(200);
    // The last is the simulator's own stand-in for each provider's status URL.
    let to_arm = items(&requests)[prepared..].iter().filter(|own| {
        text(&own["path"]).starts_with("/subscriptions")
            && !text(&own["path"]).to_lowercase().contains("/operationstatuses/")
    });
    let mut actions =
        BTreeSet::from_iter(to_arm.map(|own| action_of(text(&own["method"]), text(&own["path"]))));
    assert!(actions.len() > 40, "{actions:?}");
    actions.retain(|action| {
        !fleetyard::azure::probe::allows(&json!([{"actions": role["Actions"]}]), action)
    });
    assert_eq!(actions, BTreeSet::new());
}
