//! Networks, identities, roles and monitoring.

use super::*;
use crate::harness::landing_zone::*;

#[tokio::test]
async fn a_private_cluster_in_a_spoke_gets_its_roles_first_and_leaves_nothing_behind() {
    let (yard, api) = start_in_landing_zone().await;
    let before = yard.azure.resource_names().await;
    let not_yet = json!({"reply": {"status": 400, "body": {"error": {"code": "PrincipalNotFound"}}}, "times": 2});
    yard.azure.on("PUT", "/roleAssignments/", not_yet).await;
    let aks = json!({
        "network": on_subnet("routed", json!({"outboundType": "userDefinedRouting"})),
        "apiServer": {"private": true, "privateDnsZoneId": dns_zone()},
    });
    api.create_from(&aks_spec("demo", aks)).await;

    let grants = yard.azure.requests("PUT", "/roleAssignments/").await;
    let paths: std::collections::BTreeSet<_> =
        grants.iter().map(|grant| text(&grant["path"])).collect();
    let scopes: Vec<_> =
        paths.iter().map(|path| path.rsplit_once("/providers/").unwrap().0).collect();
    assert_eq!(scopes, [network(), dns_zone()], "one stable name for each");
    assert_mentions(&api.cluster("demo").await["status"]["endpoint"], "privatelink");
    api.change("demo", json!({"nodePools": {"work": {}}})).await;
    api.assert_settled("demo").await;

    api.destroy("demo").await;
    assert_eq!(yard.azure.resource_names().await, before);
}

#[tokio::test]
async fn a_named_identitys_roles_can_be_only_checked_and_are_never_taken_away() {
    let (yard, api) = start_in_landing_zone().await;
    let aks = |mode| json!({"network": on_subnet("large", json!({})), "identity": {"userAssignedId": identity()}, "roleAssignments": mode});
    let job = api.begin_create(&aks_spec("checked", aks("check"))).await;
    assert_mentions(&api.fails_with(&job, "RoleMissing").await, "Network Contributor");

    api.create_from(&aks_spec("granting", aks("create"))).await;
    api.destroy("granting").await;
    api.succeeds(&api.retry(&job).await).await;
    assert_eq!(yard.azure.requests("PUT", "/roleAssignments/").await.len(), 1);
}

#[tokio::test]
async fn the_default_workspace_is_made_once_and_outlasts_its_clusters() {
    let (yard, api) = start().await;
    let jobs = ["one", "two"].map(|name| aks_spec(name, json!({"monitoring": {"enabled": true}})));
    for request in &jobs {
        api.create_from(request).await;
    }
    let workspace = format!("DefaultWorkspace-{SUBSCRIPTION}-WEU");
    assert_eq!(
        brief(&yard.azure.requests("PUT", "/workspaces/").await),
        [format!("PUT {workspace}")]
    );
    assert_mentions(
        &yard.azure.cluster("two").await["properties"]["addonProfiles"]["omsagent"],
        &workspace,
    );
    for name in ["one", "two"] {
        api.destroy(name).await;
    }
    assert_eq!(yard.azure.resource_names().await, json!(["DefaultResourceGroup-WEU", workspace]));
}

#[tokio::test]
async fn monitoring_moves_to_a_workspace_in_another_region_and_is_turned_off() {
    let (yard, api) = start_in_landing_zone().await;
    yard.azure.put(&workspace("far"), json!({"location": "eastus"})).await;
    api.create_from(&aks_spec("demo", json!({"monitoring": {"workspaceId": workspace("near")}})))
        .await;
    let rules = async || -> Vec<String> {
        let names = yard.azure.resource_names().await;
        items(&names)
            .iter()
            .map(text)
            .filter(|name| name.starts_with("MSCI"))
            .map(|name| name[..11].into())
            .collect()
    };
    api.change("demo", json!({"monitoring": {"workspaceId": workspace("far")}})).await;
    assert_eq!(rules().await, ["MSCI-eastus"]);
    api.change("demo", json!({"monitoring": {"enabled": false}})).await;
    assert_eq!(rules().await, [""; 0]);
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn a_workspace_that_cannot_be_read_is_not_taken_for_absent() {
    let (yard, api) = start().await;
    let denied =
        json!({"reply": {"status": 403, "body": {"error": {"code": "AuthorizationFailed"}}}});
    yard.azure.on("GET", "/workspaces/", denied).await;
    let job = api.begin_create(&aks_spec("demo", json!({"monitoring": {}}))).await;
    api.fails_with(&job, "AuthorizationFailed").await;
    assert_eq!(yard.azure.resource_names().await, json!([]));
}

#[tokio::test]
async fn the_private_cluster_example_works_in_its_landing_zone() {
    let (_yard, api) = start_in_landing_zone().await;
    let (yaml, example) = (
        api.with("content-type", "application/yaml"),
        include_str!("../../../examples/private-cluster.yaml"),
    );
    api.succeeds(&yaml.send(reqwest::Method::POST, "/clusters", example).await.job()).await;
    api.assert_settled("payments-prod").await;
}

#[tokio::test]
async fn a_monitored_cluster_is_unlinked_before_it_is_deleted() {
    let (yard, api) = start_with(json!({"monitoring": {}})).await;
    let writes = yard.azure.writes_during(api.destroy("demo")).await;
    assert_eq!(brief(&writes)[..2], ["DELETE ContainerInsightsExtension", "DELETE demo"]);
    assert!(writes.iter().all(|write| write["status"] != 400), "{writes:#?}");
}

#[tokio::test]
async fn the_rule_of_a_cluster_that_somebody_else_deleted_goes_once_azure_lets_go_of_it() {
    let (yard, api) = Yard::start().await;
    api.create_from(&aks_spec("demo", json!({"monitoring": {}}))).await;
    let in_use = json!({"error": {"code": "ExistingAssociationsPreventDelete"}});
    yard.azure
        .on("DELETE", "/dataCollectionRules/", json!({"reply": {"status": 400, "body": in_use}}))
        .await;
    yard.azure.remove(&demo()).await;
    api.destroy("demo").await;
    assert!(!yard.azure.resource_names().await.to_string().contains("demo"));
}

#[tokio::test]
async fn a_failed_move_of_monitoring_can_be_taken_back_or_retried() {
    let (yard, api) = start_in_landing_zone().await;
    for (name, location) in [("near", "westeurope"), ("other", "westeurope"), ("far", "eastus")] {
        yard.azure.put(&workspace(name), json!({"location": location})).await;
    }
    let to = |name: &str| json!({"monitoring": {"workspaceId": workspace(name)}});
    let refusal = json!({"reply": {"status": 400, "body": {"error": {"code": "BadRequest"}}}});
    api.create_from(&aks_spec("demo", to("near"))).await;

    yard.azure.on_cluster_put(refusal.clone()).await;
    api.fails_with(&api.begin_change("demo", to("other")).await, "BadRequest").await;
    let writes = yard.azure.writes_during(api.change("demo", to("near"))).await;
    assert_mentions(&json!(brief(&writes)), "PUT MSCI");

    yard.azure.on("PUT", "/dataCollectionRuleAssociations/", refusal.clone()).await;
    let job = api.begin_change("demo", to("far")).await;
    api.fails_with(&job, "BadRequest").await;
    let retry = async { api.succeeds(&api.retry(&job).await).await };
    let writes = yard.azure.writes_during(retry).await;
    assert_mentions(&json!(brief(&writes)), "PUT ContainerInsightsExtension");

    yard.azure.on("DELETE", "/dataCollectionRules/MSCI", refusal).await;
    let job = api.begin_change("demo", to("near")).await;
    api.fails_with(&job, "BadRequest").await;
    api.succeeds(&api.retry(&job).await).await;
    assert_hides(&yard.azure.resource_names().await.to_string(), "MSCI-eastus");
}

#[tokio::test]
async fn a_failed_create_that_has_left_a_role_cannot_become_an_adoption() {
    let (yard, api) = start_in_landing_zone().await;
    let before = yard.azure.resource_names().await;
    yard.azure.on_cluster_put(json!({"reply": {"status": 400, "body": {"code": "Refused"}}})).await;
    let request = aks_spec("demo", json!({"network": on_subnet("large", json!({}))}));
    api.fails_with(&api.begin_create(&request).await, "Refused").await;

    let adopt = json!({"aks": null, "adopt": {"resourceId": cluster_path("other", "other")}});
    api.patch("/clusters/demo", &adopt).await.problem(409, "WrongClusterKind");
    api.destroy("demo").await;
    assert_eq!(yard.azure.resource_names().await, before);
}
