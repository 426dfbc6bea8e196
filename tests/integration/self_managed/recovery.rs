//! Mistakes and failures that must leave a way forward.

use super::*;

async fn on_existing_network(yard: &Yard) -> Value {
    let id = existing_network(yard, json!({"routeTable": {"id": "routes"}})).await;
    request(json!({"network": {"vnetId": id, "cidr": null, "subnets": {"nodes": {"cidr": null}}}}))
}

#[tokio::test]
async fn a_mistyped_subnet_can_be_taken_back() {
    let (yard, api) = start().await;
    api.create_from(&on_existing_network(&yard).await).await;
    let job = api
        .begin_amend(
            json!({"network": {"subnets": {"wrokers": {}}}, "nodePools": {"work": {"count": 3}}}),
        )
        .await;
    api.fails_with(&job, "ResourceNotFound").await;
    api.amend(
        json!({"network": {"subnets": {"wrokers": null}}, "nodePools": {"work": {"count": 3}}}),
    )
    .await;
    api.assert_settled("own").await;
}

#[tokio::test]
async fn a_delete_needs_no_rights_on_anothers_network() {
    let (yard, api) = start().await;
    let request = on_existing_network(&yard).await;
    let refusal = json!({"times": 1000, "reply": {"status": 403, "body": {"error": {"code": "AuthorizationFailed", "message": "No."}}}});
    yard.azure.on("GET", "/virtualNetworks/hub", refusal).await;
    api.fails_with(&api.begin_create(&request).await, "AuthorizationFailed").await;
    api.destroy("own").await;
    assert_eq!(yard.azure.resource_names().await, json!(["hub", "hub"]));
}

#[tokio::test]
async fn a_pool_goes_back_after_a_failed_scale_out_without_asking_for_the_capacity_again() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure
        .on(
            "PUT",
            "/virtualMachineScaleSets/",
            json!({"failWith": {"code": "AllocationFailed", "message": "Full."}}),
        )
        .await;
    api.fails_with(
        &api.begin_amend(json!({"nodePools": {"work": {"count": 5}}})).await,
        "AllocationFailed",
    )
    .await;
    let writes =
        yard.azure.writes_during(api.amend(json!({"nodePools": {"work": {"count": 2}}}))).await;
    assert_eq!((writes.len(), &writes[0]["body"]["sku"]["capacity"]), (1, &json!(2)));
    api.assert_settled("own").await;
}

#[tokio::test]
async fn an_unfinished_create_that_shrinks_loses_the_node_that_is_not_ready() {
    let (yard, api) = start_with(json!({})).await;
    let (cluster, pool) = (yard.azure.own_cluster(&api).await, yard.azure.part("pool-work").await);
    cluster.delete(&format!("/api/v1/nodes/{}000000", text(&pool["name"]))).await.expect(200);
    sqlx::query(r#"UPDATE clusters SET self_managed = self_managed || '{"isBuilt": false}'"#)
        .execute(&yard.db)
        .await
        .unwrap();
    api.amend(json!({"nodePools": {"work": {"count": 1}}})).await;
    assert_eq!(nodes(&cluster).await, ["control-plane", "pool-work000001"]);
}

#[tokio::test]
async fn what_azure_would_refuse_later_is_tidied_or_refused_first() {
    let (yard, api) =
        start_with(json!({"apiServer": {"allowedCidrs": ["203.0.113.7", "203.0.113.0/24"]}})).await;
    let rules = yard.azure.part("control-plane-nsg").await;
    assert_eq!(
        rules["properties"]["securityRules"][0]["properties"]["sourceAddressPrefixes"],
        json!(["203.0.113.0/24"])
    );
    let old = json!({"nodePools": {"old": {"vmSize": "Standard_D2_v2"}}});
    api.fails_with(&api.begin_amend(old).await, "VmSizeTooOld").await;
}

#[tokio::test]
async fn a_reserved_user_name_is_refused_and_a_cluster_that_was_stranded_by_one_can_be_corrected() {
    let (yard, api) = start().await;
    let named = |name: &str| json!({"linux": {"adminUsername": name}});
    for name in ["admin", "Root", " test "] {
        let refused = api.post("/clusters", &request(named(name))).await;
        assert_eq!(refused.faults(), ["#/selfManaged/linux/adminUsername"]);
    }

    let refusal = json!({"status": 400, "body": {"error": {"code": "InvalidParameter"}}});
    yard.azure.on("PUT", "/virtualMachines/", json!({"reply": refusal})).await;
    api.fails_with(&api.begin_create(&request(json!({}))).await, "InvalidParameter").await;
    yard.store_in_spec("own", json!({"selfManaged": named("admin")})).await;
    api.fails_with(&api.begin_amend(json!({"tags": {"a": "b"}})).await, "InvalidParameter").await;
    api.run("own", "refresh").await;
    assert_mentions(&api.cluster("own").await["status"]["problem"], "Admin Username");

    api.amend(named("operator")).await;
    assert_eq!(api.phase("own").await, "ready");
    let too_late = api.patch(CLUSTER, &json!({"selfManaged": named("other")})).await;
    assert_eq!(too_late.faults(), ["#/selfManaged/linux/adminUsername"]);
}

#[tokio::test]
async fn a_size_that_boots_only_from_nvme_can_be_used() {
    let (_yard, api) = start_with(json!({"controlPlane": {"vmSize": "Standard_D4s_v6"}})).await;
    assert_eq!(api.phase("own").await, "ready");
}
