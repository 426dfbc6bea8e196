//! Control planes of several machines.

use super::*;

const OTHER_KEY: &str =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICAfHh0cGxoZGBcWFRQTEhEQDw4NDAsKCQgHBgUEAwIB";

#[tokio::test]
async fn three_members_are_spread_over_zones_and_a_lost_one_is_replaced() {
    let scene = Scene::with(json!({"controlPlane": {"count": null}, "networkPolicy": true})).await;
    let Scene { yard, api, cluster, .. } = &scene;
    scene.assert_members(&[0, 1, 2]).await;
    let zones = async || each(&api.status(CLUSTER).await["controlPlane"]["members"], "zone");
    assert_eq!(zones().await, json!(["1", "2", "3"]));
    assert_eq!(scene.etcd().await["encryptsSecrets"], true);
    let class = cluster.get("/apis/storage.k8s.io/v1/storageclasses/managed-csi").await.expect(200);
    assert_eq!(
        class["metadata"]["annotations"]["storageclass.kubernetes.io/is-default-class"],
        "true"
    );
    scene.daemon_set("kube-network-policies").await.expect(200);
    api.amend(json!({"networkPolicy": false})).await;
    scene.daemon_set("kube-network-policies").await.expect(404);

    yard.azure.switch(&scene.member(0), "powerOff").await;
    api.run("own", "refresh").await;
    assert_eq!(api.phase("own").await, "ready");
    assert_eq!(
        api.drift("own").await,
        json!([{"path": "selfManaged.controlPlane.count", "wanted": 3, "observed": 2}])
    );
    api.amend(json!({"nodePools": {"work": {"count": 3}}})).await;
    api.run("own", "reconcile").await;
    scene.assert_members(&[1, 2, 3]).await;
    assert_eq!(zones().await, json!(["2", "3", "1"]));

    // The second loss is of the machine itself, and the database has forgotten the later members.
    let gone = yard.azure.machine(&scene.member(2)).await;
    yard.azure.api.delete(&format!("{}?api-version=1", text(&gone["id"]))).await.expect(202);
    yard.azure.is_idle().await;
    let forget = "UPDATE clusters SET self_managed = self_managed - 'members' - 'lastMember', observed = NULL";
    sqlx::query(forget).execute(&yard.db).await.unwrap();
    api.run("own", "reconcile").await;
    scene.assert_members(&[1, 3, 4]).await;

    api.run("own", "rotate-certificates").await;
    assert_eq!(each(&scene.etcd().await["members"], "renewals"), json!([1, 1, 1]));
    let status = api.status(CLUSTER).await["controlPlane"].take();
    assert!(text(&status["certificatesExpireAt"]) > "2035", "{status}");
    assert!(text(&status["authorityExpiresAt"]) > "2035", "{status}");

    api.amend(json!({"controlPlane": {"count": 1}})).await;
    scene.assert_members(&[4]).await;
    assert_eq!(scene.etcd().await["quorumLosses"], json!([]));
    api.destroy("own").await;
    assert_eq!(yard.azure.resource_names().await, json!([]));
}

#[tokio::test]
async fn other_settings_replace_machines_only_when_that_is_allowed() {
    let scene = Scene::with(json!({})).await;
    let Scene { yard, api, cluster, .. } = &scene;
    let changes = [
        json!({"controlPlane": {"vmSize": "Standard_D8s_v5"}}),
        json!({"nodePools": {"work": {"labels": {"tier": "batch"}}}}),
        json!({"linux": {"sshPublicKeys": [OTHER_KEY]}}),
    ];
    for change in &changes {
        api.patch(CLUSTER, &json!({"selfManaged": change}))
            .await
            .problem(409, "ConfirmationRequired");
    }
    let images = format!("{CLUSTER}/upgrade-node-images");
    api.act(&images).await.problem(409, "ConfirmationRequired");
    let mut without_count = request(json!({"controlPlane": {"count": null}}));
    without_count["labels"] = json!({"a": "b"});
    assert_eq!(
        yard.azure.writes_during(api.puts(CLUSTER, &without_count)).await,
        Vec::<Value>::new()
    );

    // The sole member must stay for as long as its successor has not proved itself.
    let refusal = json!({"status": 400, "body": {"error": {"code": "SkuNotAvailable"}}});
    yard.azure.on("PUT", "/virtualMachines/control-plane-1-", json!({"reply": refusal})).await;
    let job = api.begin_amend(changes[0].clone()).await;
    api.fails_with(&job, "SkuNotAvailable").await;
    assert_eq!(each(&scene.etcd().await["members"], "name"), json!([scene.member(0)]));
    // A successor whose node is Ready, but that was never checked, is not trusted either.
    let check = format!("/virtualMachines/{}/runCommands/", scene.member(2));
    yard.azure.on("PUT", &check, json!({"reply": refusal})).await;
    let job = api.retry(&job).await;
    api.fails_with(&job, "SkuNotAvailable").await;
    api.succeeds(&api.retry(&job).await).await;
    scene.assert_members(&[3]).await;
    let machine = yard.azure.machine(&scene.member(3)).await;
    assert_eq!(machine["properties"]["hardwareProfile"]["vmSize"], "Standard_D8s_v5");

    api.amend(changes[1].clone()).await;
    assert_eq!(nodes(cluster).await, ["control-plane-3", "pool-work000002", "pool-work000003"]);
    assert_mentions(&json!(yard.azure.boot_data("pool-work").await.files), "tier=batch");
    api.amend(merged(changes[2].clone(), &json!({"nodePools": {"work": {"count": 1}}}))).await;
    assert_eq!(nodes(cluster).await, ["control-plane-4", "pool-work000004"]);
    api.succeeds(&api.act(&format!("{images}?allowReplace=true")).await.job()).await;
    assert_eq!(nodes(cluster).await, ["control-plane-5", "pool-work000005"]);
    scene.assert_members(&[5]).await;
    assert_eq!(scene.etcd().await["quorumLosses"], json!([]));
}

#[tokio::test]
async fn nodes_that_know_only_the_first_member_get_a_balancer_before_it_can_leave() {
    let (yard, api) = Scene::stage().await;
    let id = existing_network(&yard, json!({"routeTable": {"id": "routes"}})).await;
    let network = json!({"vnetId": id, "cidr": null, "subnets": {"nodes": {"cidr": null}}});
    let wanted = request(json!({"network": network, "nodePools": {"work": {"count": 1}}}));
    let scene = Scene::on(yard, api, &wanted).await;
    let Scene { yard, api, cluster, .. } = &scene;
    let grow = json!({"controlPlane": {"count": 3}});
    api.patch(CLUSTER, &json!({"selfManaged": grow})).await.problem(409, "ConfirmationRequired");
    api.amend(grow).await;
    scene.assert_members(&[0, 1, 2]).await;
    assert_eq!(nodes(cluster).await.last().unwrap(), "pool-work000001");
    let front =
        yard.azure.part("api-nodes").await["properties"]["frontendIPConfigurations"][0].take();
    let hosts = &yard.azure.boot_data("pool-work").await.files["/etc/hosts"];
    assert!(hosts.contains(text(&front["properties"]["privateIPAddress"])), "{hosts}");

    for number in [0, 1] {
        yard.azure.break_kubelet(&scene.member(number), true).await;
    }
    let reconcile = async || api.act(&format!("{CLUSTER}/reconcile")).await.job();
    api.fails_with(&reconcile().await, "ControlPlaneUnhealthy").await;
    yard.azure.break_kubelet(&scene.member(1), false).await;
    api.succeeds(&reconcile().await).await;
    scene.assert_members(&[1, 2, 3]).await;
}

#[tokio::test]
async fn a_tag_does_not_bring_back_the_first_member_after_it_was_replaced() {
    let scene = Scene::with(json!({"nodePools": {"work": {"count": 1}}})).await;
    scene.api.amend(json!({"controlPlane": {"vmSize": "Standard_D8s_v5"}})).await;
    scene.api.amend(json!({"tags": {"owner": "shop"}})).await;
    scene.assert_members(&[1]).await;
}

#[tokio::test]
async fn a_replacement_that_is_taken_up_with_a_lower_count_ends_at_that_count() {
    let scene = Scene::with(json!({"nodePools": {"work": {"count": 2, "maxSurge": 2}}})).await;
    let Scene { yard, api, cluster, .. } = &scene;
    let locked = json!({"status": 409, "body": {"error": {"code": "ScopeLocked"}}});
    yard.azure.on("POST", "/delete", json!({"reply": locked})).await;
    let pool =
        |count| json!({"nodePools": {"work": {"vmSize": "Standard_D8s_v5", "count": count}}});
    api.fails_with(&api.begin_amend(pool(2)).await, "ScopeLocked").await;

    api.amend(pool(1)).await;
    assert_eq!(nodes(cluster).await, ["control-plane", "pool-work000002"]);
    api.assert_settled("own").await;
}

#[tokio::test]
async fn a_retry_or_a_take_back_clears_away_the_member_that_a_failed_job_left() {
    let scene =
        Scene::with(json!({"kubernetesVersion": "1.34", "nodePools": {"work": {"count": 1}}}))
            .await;
    let Scene { yard, api, .. } = &scene;
    let refusal = json!({"reply": {"status": 400, "body": {"error": {"code": "Refused"}}}});
    yard.azure.on("DELETE", "/networkInterfaces/", refusal.clone()).await;
    let job = api.begin_amend(json!({"controlPlane": {"vmSize": "Standard_D8s_v5"}})).await;
    api.fails_with(&job, "Refused").await;
    api.succeeds(&api.retry(&job).await).await;
    scene.assert_members(&[1]).await;

    let version = api.cluster("own").await["selfManaged"]["kubernetesVersion"].take();
    yard.azure.on("PUT", "/virtualMachines/control-plane-2", refusal).await;
    api.fails_with(&api.begin_amend(json!({"kubernetesVersion": "1.35"})).await, "Refused").await;
    api.amend(json!({"kubernetesVersion": version})).await;
    scene.assert_members(&[1]).await;
}

#[tokio::test]
async fn an_empty_pools_new_nodes_are_awaited_and_taking_back_a_replacement_needs_consent() {
    let (yard, api) = start_with(json!({"nodePools": {"work": {"count": 0}}})).await;
    let pool = |settings: Value| json!({"nodePools": {"work": settings}});
    let job = api.amend(pool(json!({"count": 1, "labels": {"tier": "batch"}}))).await;
    assert_mentions(&job["steps"], "Wait for the nodes of pool work to be Ready");

    let size = api.cluster("own").await["selfManaged"]["nodePools"]["work"]["vmSize"].take();
    let refusal = json!({"reply": {"status": 400, "body": {"error": {"code": "Refused"}}}});
    yard.azure.on("PUT", "/virtualMachineScaleSets/", refusal).await;
    api.fails_with(&api.begin_amend(pool(json!({"vmSize": "Standard_D8s_v5"}))).await, "Refused")
        .await;
    let take_back = json!({"selfManaged": pool(json!({"vmSize": size}))});
    api.patch(CLUSTER, &take_back).await.problem(409, "ConfirmationRequired");
}
