//! Scaling, adding, replacing and removing pools.

use super::*;

fn pools(patch: Value) -> Value {
    json!({"nodePools": patch})
}

#[tokio::test]
async fn the_autoscalers_count_is_kept_and_is_no_drift() {
    let (yard, api) =
        start_with(pools(json!({"system": {"count": 2, "autoscaling": {"min": 1, "max": 10}}})))
            .await;
    yard.azure.tamper_with_pool("demo", "system", json!({"count": 9})).await;
    assert_eq!(api.drift("demo").await, json!([]));
    api.change("demo", json!({"tier": "standard", "nodePools": {"system": {"maxSurge": 2}}})).await;
    assert_eq!(yard.azure.pools("demo").await["system"]["count"], 9);

    let narrower = api.plan("demo", pools(json!({"system": {"autoscaling": {"max": 4}}}))).await;
    assert_eq!(narrower["steps"][0]["disruptive"], true);
    assert_eq!(
        narrower["steps"][0]["changes"][1],
        json!({"path": "aks.nodePools.system.count", "from": 9, "to": 4})
    );
    let job = api.change("demo", pools(json!({"system": {"count": 3}}))).await;
    assert_mentions(&job["warnings"], "its count has no effect");

    // The autoscaler has acted since Fleetyard last looked.
    yard.azure.tamper_with_pool("demo", "system", json!({"count": 10})).await;
    api.change("demo", pools(json!({"system": {"autoscaling": null, "count": null}}))).await;
    assert_eq!(yard.azure.pools("demo").await["system"]["count"], 10);
    assert_eq!(api.cluster("demo").await["aks"]["nodePools"]["system"]["count"], 10);
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn the_last_working_system_pool_is_not_deleted() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure
        .on("PUT", "/agentPools/core", merged(failure("AllocationFailed"), &json!({"hold": true})))
        .await;
    api.begin_change("demo", pools(json!({"core": {"mode": "system"}}))).await;
    let removal = api.begin_change("demo", pools(json!({"system": null}))).await;
    yard.azure.release().await;
    api.fails_with(&removal, "PoolNotReady").await;
    assert_eq!(yard.azure.pools("demo").await["system"]["provisioningState"], "Succeeded");
}

#[tokio::test]
async fn a_canceled_removal_needs_consent_again() {
    let (yard, api) = start_with(pools(json!({"system": {}, "work": {}}))).await;
    yard.azure.on_cluster_put(json!({"hold": true})).await;
    let ahead = api.begin_change("demo", json!({"tier": "standard"})).await;
    let removal = api.begin_change("demo", pools(json!({"work": null}))).await;
    api.cancel(&removal).await;
    api.ends_as(&removal, "canceled").await;
    yard.azure.release().await;
    api.succeeds(&ahead).await;

    api.act("/clusters/demo/reconcile").await.problem(409, "ConfirmationRequired");
    api.put("/clusters/demo", &api.cluster("demo").await)
        .await
        .problem(409, "ConfirmationRequired");
    api.run("demo", "reconcile?confirmRemove=true").await;
    api.run("demo", "reconcile").await;
}

#[tokio::test]
async fn a_replacement_keeps_a_count_that_its_request_does_not_name() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.tamper_with_pool("demo", "system", json!({"count": 12})).await;
    api.change("demo", pools(json!({"system": {"vmSize": "Standard_D8s_v5"}}))).await;
    assert_eq!(
        api.drift("demo").await,
        json!([{"path": "aks.nodePools.system.count", "wanted": 3, "observed": 12}])
    );
}

#[tokio::test]
async fn a_system_pool_needs_room_for_thirty_pods() {
    let (_yard, api) = start().await;
    let cramped = aks_spec("demo", pools(json!({"system": {"count": 2, "maxPods": 14}})));
    assert_eq!(api.post("/clusters", &cramped).await.faults(), ["#/aks/nodePools/system/maxPods"]);
}

#[tokio::test]
async fn the_only_system_pool_cannot_go_but_can_be_swapped() {
    let (yard, api) = start_with(pools(json!({"system": {}, "work": {}}))).await;
    for patch in
        [json!({"system": null, "work": {"count": 1}}), json!({"system": {"mode": "user"}})]
    {
        let reply =
            api.patch("/clusters/demo?confirmRemove=true", &json!({"aks": pools(patch)})).await;
        assert_eq!(reply.faults(), ["#/aks/nodePools"]);
    }
    let swap = pools(json!({"system": null, "zcore": {"mode": "system"}}));
    assert_mentions(&api.plan("demo", swap.clone()).await["warnings"], "confirmRemove=true");
    assert_eq!(
        brief(&yard.azure.writes_during(api.change("demo", swap)).await),
        ["PUT zcore", "DELETE system"]
    );
}

#[tokio::test]
async fn azures_marks_on_a_spot_pool_are_no_drift_and_are_kept() {
    let (yard, api) = start_with(pools(
        json!({"system": {}, "cheap": {"priority": "spot", "labels": {"a": "1"}}}),
    ))
    .await;
    assert_eq!(api.drift("demo").await, json!([]));
    let patch =
        pools(json!({"cheap": {"labels": {"a": null, "b": "2"}, "taints": ["c=3:NoExecute"]}}));
    let sent =
        yard.azure.writes_during(api.change("demo", patch)).await[0]["body"]["properties"].take();
    assert_eq!(
        sent["nodeLabels"],
        json!({"b": "2", "kubernetes.azure.com/scalesetpriority": "spot"})
    );
    assert_eq!(
        sent["nodeTaints"],
        json!(["kubernetes.azure.com/scalesetpriority=spot:NoSchedule", "c=3:NoExecute"])
    );
}

#[tokio::test]
async fn a_node_label_that_a_kubelet_may_not_set_is_refused() {
    let (_yard, api) = start().await;
    let with_labels = async |labels: Value| {
        api.post(
            "/clusters?dryRun=true",
            &aks_spec("demo", pools(json!({"system": {"labels": labels}}))),
        )
        .await
    };
    with_labels(json!({"node.kubernetes.io/a": "b", "kubelet.kubernetes.io/c": "d"}))
        .await
        .expect(200);
    let faults = with_labels(json!({"node-role.kubernetes.io/apps": "", "long": "x".repeat(64)}))
        .await
        .faults();
    let labels = "#/aks/nodePools/system/labels";
    assert_eq!(
        faults,
        [format!("{labels}/long"), format!("{labels}/node-role.kubernetes.io~1apps")]
    );
}

/// Replays the simulator's operations: a pool carries load from its create's end to its delete's start.
async fn assert_capacity_never_fell_below(yard: &Yard, nodes: u64) {
    let (operations, puts) =
        (yard.azure.operations().await, yard.azure.requests("PUT", "/agentPools/").await);
    let mut counts = puts.iter().map(|put| put["body"]["properties"]["count"].as_u64().unwrap());
    let mut ready = std::collections::BTreeMap::from([("system", nodes)]);
    for operation in items(&operations) {
        let Some((_, pool)) = text(&operation["resourceId"]).split_once("/agentPools/") else {
            continue;
        };
        if operation["method"] == "DELETE" {
            ready.remove(pool);
        } else if let Some(count) = counts.next().filter(|_| operation["status"] == "Succeeded") {
            ready.insert(pool, count);
        }
        assert!(ready.values().sum::<u64>() >= nodes, "{ready:?} after {operation}");
    }
    assert_eq!(ready.into_keys().collect::<Vec<_>>(), ["system"]);
}

#[tokio::test]
async fn a_replacement_needs_consent_and_keeps_the_size_that_the_autoscaler_chose() {
    let (yard, api) =
        start_with(pools(json!({"system": {"autoscaling": {"min": 1, "max": 10}}}))).await;
    yard.azure.tamper_with_pool("demo", "system", json!({"count": 7})).await;
    let bigger = pools(json!({"system": {"vmSize": "Standard_D8s_v5"}}));

    let plan = api.plan("demo", bigger.clone()).await;
    assert_eq!(each(&plan["steps"], "action"), json!(["create", "delete", "create", "delete"]));
    assert_eq!(each(&plan["steps"], "disruptive"), json!([false, true, false, true]));
    assert_mentions(&plan["warnings"], "allowReplace=true");
    api.patch("/clusters/demo", &json!({"aks": bigger})).await.problem(409, "ConfirmationRequired");

    api.change("demo", bigger).await;
    assert_capacity_never_fell_below(&yard, 7).await;
    assert_eq!(yard.azure.pools("demo").await["system"]["vmSize"], "Standard_D8s_v5");
}

#[tokio::test]
async fn a_replacement_keeps_its_capacity_through_a_crash_after_each_write() {
    let yard = Yard::at_speed(FAST).await;
    yard.azure.configure(json!({"etags": false})).await;
    let mut api = yard.replica().await;
    api.create("demo").await;
    for method in ["PUT", "DELETE"] {
        yard.azure
            .on(method, "/agentPools/", json!({"hang": true, "arrivesAfter": 0, "times": 2}))
            .await;
    }
    let job = api.begin_change("demo", pools(json!({"system": {"maxPods": 50}}))).await;
    for (count, method) in [(1, "PUT"), (1, "DELETE"), (2, "PUT"), (2, "DELETE")] {
        yard.azure.has_received(count, method, "/agentPools/").await;
        drop(api);
        api = yard.replica().await;
    }
    api.succeeds(&job).await;
    assert_eq!(
        each(&yard.azure.operations().await, "method"),
        json!(["PUT", "PUT", "DELETE", "PUT", "DELETE"])
    );
    assert_eq!(yard.azure.pools("demo").await["system"]["maxPods"], 50);
    assert_capacity_never_fell_below(&yard, 3).await;
}

#[tokio::test]
async fn a_replacement_that_fails_at_any_step_is_finished_by_a_retry() {
    for (method, path) in
        [("PUT", "/tmp"), ("DELETE", "/system"), ("PUT", "/system"), ("DELETE", "/tmp")]
    {
        let (yard, api) = start_with(json!({})).await;
        yard.azure.on(method, &format!("/agentPools{path}"), failure("PodDrainFailure")).await;
        let job = api.begin_change("demo", pools(json!({"system": {"osDiskSizeGb": 256}}))).await;
        api.fails_with(&job, "PodDrainFailure").await;
        assert_ne!(api.drift("demo").await, json!([]), "{method} {path}");

        api.succeeds(&api.retry(&job).await).await;
        assert_eq!(yard.azure.pools("demo").await["system"]["osDiskSizeGB"], 256);
        api.assert_settled("demo").await;
        assert_capacity_never_fell_below(&yard, 3).await;
    }
}

#[tokio::test]
async fn node_images_are_upgraded_where_they_are_behind() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.configure(json!({"nodeImage": "newer"})).await;
    api.change("demo", pools(json!({"work": {}}))).await;
    let writes = yard.azure.writes_during(api.run("demo", "upgrade-node-images")).await;
    assert_eq!(
        each(&json!(writes), "path"),
        json!([format!("{}/agentPools/system/upgradeNodeImageVersion", demo())])
    );
    assert_eq!(
        api.cluster("demo").await["status"]["nodePools"]["system"]["nodeImageVersion"],
        "newer"
    );
}

#[tokio::test]
async fn a_pool_that_is_removed_added_and_removed_behind_a_running_job_is_not_forgotten() {
    let (yard, api) = start_with(json!({"nodePools": {"system": {}, "x": {}}})).await;
    yard.azure.on_cluster_put(json!({"hold": true})).await;
    api.begin_change("demo", json!({"tags": {"a": "b"}})).await;
    let mut jobs = Vec::new();
    for pool in [Value::Null, json!({}), Value::Null] {
        jobs.push(api.begin_change("demo", json!({"nodePools": {"x": pool}})).await);
    }
    api.cancel(&jobs[2]).await;
    yard.azure.has_received(2, "PUT", "/managedClusters/").await;
    yard.azure.release().await;
    api.succeeds(&jobs[1]).await;

    assert_eq!(each(&api.drift("demo").await, "path"), json!(["aks.nodePools.x"]));
    api.succeeds(&api.retry(&jobs[2]).await).await;
    assert_eq!(yard.azure.pools("demo").await["x"], Value::Null);
}

#[tokio::test]
async fn a_patch_after_a_failed_replacement_writes_only_what_it_names() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.on("DELETE", "/agentPools/system", failure("PodDrainFailure")).await;
    let job = api.begin_change("demo", pools(json!({"system": {"osDiskSizeGb": 256}}))).await;
    api.fails_with(&job, "PodDrainFailure").await;
    api.change("demo", pools(json!({"system": {"labels": {"a": "b"}}}))).await;
    assert_eq!(yard.azure.pools("demo").await["system"]["osDiskSizeGB"], 128);
}
