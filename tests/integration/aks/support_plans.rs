//! Which versions a cluster may have, and the ways between them that Azure allows.

use super::*;

const OPTIONS: &str = "/azure/11111111-1111-1111-1111-111111111111/locations/westeurope/options";

/// Has Azure offer this many newer minor versions, which pushes as many out of ordinary support.
async fn let_time_pass(yard: &Yard, api: &Api, releases: u32) {
    let newer: Value =
        (38..38 + releases).map(|minor| (format!("1.{minor}"), json!([0]))).collect();
    yard.azure.configure(json!({"versions": newer})).await;
    // Fleetyard keeps a region's versions for an hour of Azure's time.
    let newest = format!("1.{}", 37 + releases);
    eventually("the new versions to show", async || {
        let offered = api.get(OPTIONS).await.expect(200)["kubernetesVersions"].take();
        items(&offered).iter().any(|minor| minor["version"] == newest).then_some(())
    })
    .await;
}

async fn support_plan(yard: &Yard) -> Value {
    yard.azure.cluster("demo").await["properties"]["supportPlan"].take()
}

#[tokio::test]
async fn options_checks_and_conversions_follow_the_support_plan() {
    let (_yard, api) = start().await;
    let ordinary = api.get(OPTIONS).await.expect(200)["kubernetesVersions"].take();
    assert_eq!(each(&ordinary, "version"), json!(["1.34", "1.35", "1.36", "1.37"]));
    let premium = api.get(&format!("{OPTIONS}?tier=Premium")).await.expect(200);
    let marks = [true, true, true, false, false, false, false];
    assert_eq!(each(&premium["kubernetesVersions"], "longTermOnly"), json!(marks));

    let pinned = json!({"nodePools": {"system": {}, "old": version("1.33")}});
    for aks in [version("1.33"), pinned] {
        let plan = api.post("/clusters?dryRun=true", &aks_spec("demo", aks)).await.expect(200);
        assert_mentions(check(&plan, "version", "failed"), "premium tier");
    }
    let options = json!({"name": "a", "subscription-id": SUBSCRIPTION, "resource-group": "a", "kubernetes-version": "1.33"});
    let refusal = api.post("/convert/rancher", &options).await.problem(422, "InvalidContent");
    assert_mentions(&refusal["errors"], "needs long-term support");
}

#[tokio::test]
async fn premium_gives_long_term_support_and_can_be_left_on_an_ordinary_version() {
    let (yard, api) = start_with(json!({"tier": "premium", "kubernetesVersion": "1.32"})).await;
    assert_eq!(support_plan(&yard).await, "AKSLongTermSupport");
    let reach = api.get("/clusters/demo/upgrades").await.expect(200);
    assert_eq!(reach["upgrades"][0]["version"], "1.33.11");

    let too_soon = api.plan("demo", json!({"tier": "standard"})).await;
    assert_mentions(check(&too_soon, "version", "failed"), "Raise aks.kubernetesVersion");
    let job = api.change("demo", json!({"tier": "standard", "kubernetesVersion": "1.34"})).await;
    assert_eq!(job["steps"][0]["name"], "Upgrade the control plane to 1.33.13");
    assert_eq!(support_plan(&yard).await, "KubernetesOfficial");
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn premium_without_the_plan_is_no_drift_and_gets_it_when_a_request_names_or_needs_it() {
    let (yard, api) = start_with(json!({"tier": "premium", "kubernetesVersion": "1.34"})).await;
    let without_plan = json!({"properties": {"supportPlan": "KubernetesOfficial"}});
    yard.azure.tamper(&demo(), without_plan.clone()).await;
    api.assert_settled("demo").await;
    api.change("demo", json!({"tier": "premium"})).await;
    assert_eq!(support_plan(&yard).await, "AKSLongTermSupport");

    yard.azure.tamper(&demo(), without_plan).await;
    let_time_pass(&yard, &api, 2).await;
    api.change("demo", version("1.35")).await;
    assert_eq!(support_plan(&yard).await, "AKSLongTermSupport");
}

#[tokio::test]
async fn an_override_of_the_support_plan_still_wins() {
    let overrides = json!({"properties": {"supportPlan": "KubernetesOfficial"}});
    let (yard, api) = start_with(json!({"tier": "standard", "armOverrides": overrides})).await;
    api.change("demo", json!({"tier": "premium"})).await;
    assert_eq!(support_plan(&yard).await, "KubernetesOfficial");
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn an_upgrade_works_under_every_channel() {
    let (yard, api) = start().await;
    for channel in ["patch", "stable", "rapid", "nodeImage"] {
        let pools = json!({"system": {}, "work": {"count": 20}});
        api.create_from(&aks_spec("demo", json!({"upgradeChannel": channel, "nodePools": pools})))
            .await;
        let plan = api.plan("demo", version("1.37")).await;
        assert_eq!(each(&plan["steps"], "disruptive"), json!([true, true]));
        assert_mentions(check(&plan, "quota", "passed"), "and 12 more are needed");

        let writes = yard.azure.writes_during(api.change("demo", version("1.37"))).await;
        assert_eq!(brief(&writes), ["PUT demo", "PUT demo"]);
        assert_eq!(versions(&api).await, json!(["1.37.1", "1.37.1", "1.37.1"]));
        api.destroy("demo").await;
    }
}

#[tokio::test]
async fn a_pinned_pool_is_refused_where_every_pool_must_move_unless_the_channel_goes_too() {
    let pools = json!({"system": {}, "old": version("1.35")});
    let (_yard, api) = start_with(json!({"upgradeChannel": "patch", "nodePools": pools})).await;
    let job = api.begin_change("demo", version("1.36")).await;
    let error = api.fails_with(&job, "PoolPinned").await;
    assert_mentions(&error["hint"], "aks.nodePools.old.kubernetesVersion");

    api.change("demo", json!({"upgradeChannel": null, "kubernetesVersion": "1.36"})).await;
    assert_eq!(versions(&api).await, json!(["1.36.2", "1.35.5", "1.36.2"]));
}

#[tokio::test]
async fn a_cluster_that_is_out_of_support_jumps_whole_to_the_oldest_supported_version() {
    let (yard, api) = start_with(version("1.34")).await;
    let theirs = json!({"properties": {"count": 1, "vmSize": "Standard_D2s_v5"}});
    yard.azure.put(&format!("{}/agentPools/theirs", demo()), theirs).await;
    yard.azure.is_idle().await;
    let_time_pass(&yard, &api, 2).await;
    api.change("demo", json!({"nodePools": {"work": {}}})).await;

    let refused = api.plan("demo", version("1.35")).await;
    assert_mentions(check(&refused, "version", "failed"), "premium tier");
    let job = api.change("demo", version("1.37")).await;
    let steps = [
        "Upgrade the control plane and every pool to 1.36.2",
        "Upgrade the control plane to 1.37.1",
        "Upgrade pool system to 1.37.1",
        "Upgrade pool work to 1.37.1",
    ];
    assert_eq!(each(&job["steps"], "name"), json!(steps));
    assert_mentions(&job["warnings"], "not in the spec: theirs");
    assert_eq!(versions(&api).await, json!(["1.37.1", "1.37.1", "1.36.2", "1.37.1"]));
}

#[tokio::test]
async fn a_whole_upgrade_that_fails_or_loses_its_replica_is_finished() {
    let (yard, api) = start_with(json!({"upgradeChannel": "patch"})).await;
    yard.azure.on_cluster_put(failure("UpgradeFailed")).await;
    let job = api.begin_change("demo", version("1.37")).await;
    api.fails_with(&job, "UpgradeFailed").await;

    yard.azure.on_cluster_put(json!({"hang": true, "arrivesAfter": 0})).await;
    let retry = api.retry(&job).await;
    yard.azure.has_received(3, "PUT", "/managedClusters/").await;
    drop(api);
    let api = yard.replica().await;
    api.succeeds(&retry).await;
    assert_eq!(yard.azure.cluster_puts().await.len(), 4, "the create, the failure, and two hops");
    assert_eq!(versions(&api).await, json!(["1.37.1", "1.37.1"]));
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn no_write_sends_back_a_node_image_or_a_service_principal_without_its_secret() {
    let (yard, api) = start().await;
    yard.azure.create_group("demo").await;
    let principal = json!({"servicePrincipalProfile": {"clientId": "theirs", "secret": "hidden"}});
    let body = json!({"identity": null, "properties": principal});
    yard.azure.put_cluster("demo", "demo", body).await.expect(201);
    api.create_from(&adoption(&demo())).await;

    let change = json!({"tags": {"a": "b"}, "kubernetesVersion": "1.36"});
    let writes = json!(yard.azure.writes_during(api.change("demo", change)).await).to_string();
    assert!(
        !writes.contains("nodeImageVersion") && !writes.contains("servicePrincipal"),
        "{writes}"
    );
    let kept = &yard.azure.cluster("demo").await["properties"]["servicePrincipalProfile"];
    assert_eq!(kept, &json!({"clientId": "theirs"}));
}

#[tokio::test]
async fn a_failed_upgrade_whose_version_has_left_ordinary_support_is_finished_on_premium() {
    let (yard, api) =
        start_with(json!({"kubernetesVersion": "1.34", "upgradeChannel": "patch"})).await;
    yard.azure.on_cluster_put(failure("UpgradeFailed")).await;
    api.fails_with(&api.begin_change("demo", version("1.35")).await, "UpgradeFailed").await;
    let_time_pass(&yard, &api, 2).await;
    api.change("demo", json!({"tier": "premium", "kubernetesVersion": "1.35"})).await;
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn the_list_of_upgrades_counts_on_the_support_that_the_job_would_turn_on() {
    let (yard, api) = start_with(json!({"tier": "premium", "kubernetesVersion": "1.31"})).await;
    yard.azure.tamper(&demo(), json!({"properties": {"supportPlan": "KubernetesOfficial"}})).await;
    api.run("demo", "refresh").await;
    let upgrades = api.get("/clusters/demo/upgrades").await.expect(200)["upgrades"].take();
    assert_mentions(&each(&upgrades, "version"), "1.32.");
}

#[tokio::test]
async fn a_pool_that_is_pinned_to_an_old_version_keeps_its_cluster_on_premium() {
    let pools = json!({"system": {}, "old": version("1.33")});
    let (_yard, api) = start_with(json!({"tier": "premium", "nodePools": pools})).await;
    let plan = api.plan("demo", json!({"tier": "standard"})).await;
    assert_mentions(check(&plan, "version", "failed"), "1.33");
}

#[tokio::test]
async fn a_new_surge_is_set_before_the_upgrade_that_comes_with_it() {
    let pool = |surge| json!({"nodePools": {"system": {"count": 10, "maxSurge": surge}}});
    let (_yard, api) = start_with(pool("100%")).await;
    let plan = api.plan("demo", merged(pool("1"), &version("1.36"))).await;
    assert_eq!(plan["steps"][0]["summary"], "Update pool system");
    assert_mentions(check(&plan, "quota", "passed"), "and 4 more are needed");
}
