use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

#[tokio::test]
async fn the_example_becomes_a_running_cluster_with_a_kubeconfig() {
    let (yard, api) = Yard::start().await;
    let example: Value = serde_json::from_str(include_str!("../../examples/cluster.json")).unwrap();
    yard.azure.hold_next_create().await;

    let reply = api.post("/clusters", &example).await;
    assert_eq!(reply.header("location"), text(&reply.body["url"]));
    assert_eq!(
        reply.header("operation-location"),
        format!("{}{}", api.url, reply.header("location"))
    );
    assert_eq!(reply.header("retry-after"), "2");
    let job = reply.job();
    api.waits_for(&job, "Azure is creating the cluster").await;
    let status = &api.cluster("payments-dev").await["status"];
    assert_eq!(
        (text(&status["phase"]), text(&status["activeJob"]["url"])),
        ("provisioning", job.as_str())
    );
    api.act("/clusters/payments-dev/kubeconfig").await.problem(409, "ClusterNotReady");

    yard.azure.release().await;
    let finished = api.succeeds(&job).await;
    assert_eq!(
        each(&finished["steps"], "name"),
        json!(["Create resource group payments", "Create AKS cluster payments-dev"])
    );
    assert_eq!(each(&finished["steps"], "status"), json!(["succeeded", "succeeded"]));
    let status = &api.cluster("payments-dev").await["status"];
    assert_eq!((text(&status["phase"]), text(&status["kubernetesVersion"])), ("ready", "1.35.5"));
    assert_eq!(
        (&status["nodePools"]["system"]["count"], &status["nodePools"]["work"]["count"]),
        (&json!(3), &json!(1))
    );
    assert_eq!((&status["activeJob"], &status["lastJob"]["url"]), (&Value::Null, &json!(job)));

    let made = yard.azure.resource(text(&status["resourceId"])).await;
    let (network, work) =
        (&made["properties"]["networkProfile"], &made["properties"]["agentPoolProfiles"][1]);
    assert_eq!(
        (text(&network["serviceCidr"]), text(&network["dnsServiceIP"])),
        ("10.2.0.0/16", "10.2.0.10")
    );
    assert_eq!(
        json!([work["name"], work["mode"], work["minCount"], work["maxCount"]]),
        json!(["work", "User", 1, 10])
    );

    let kubeconfig = api.act("/clusters/payments-dev/kubeconfig").await;
    assert_eq!(
        (kubeconfig.header("content-type"), kubeconfig.header("cache-control")),
        ("application/yaml".into(), "no-store".into())
    );
    let kubeconfig: Value = serde_saphyr::from_str(text(&kubeconfig.expect(200))).unwrap();
    let stand_in = format!(
        "{}/_simulator/kubernetes/{}",
        yard.azure.api.url,
        text(&made["properties"]["resourceUID"])
    );
    assert_eq!(kubeconfig["clusters"][0]["cluster"]["server"], stand_in);
    assert_mentions(&status["endpoint"], text(&made["properties"]["fqdn"]));
    assert_mentions(&kubeconfig["users"], "client-certificate-data");
}

#[tokio::test]
async fn defaults_are_stored_and_the_version_once_it_is_known() {
    let (yard, api) = Yard::start().await;
    yard.azure.configure(json!({"defaultVersion": "1.36"})).await;
    api.create("least").await;

    let cluster = api.cluster("least").await;
    assert_eq!(cluster["team"], "default");
    assert_eq!(cluster["aks"]["kubernetesVersion"], "1.36");
    assert_eq!(
        cluster["aks"]["nodePools"],
        json!({"system": {"vmSize": "Standard_D4s_v5", "count": 3, "mode": "system"}})
    );
    assert_eq!(cluster["aks"]["network"]["pluginMode"], "overlay");
}

#[tokio::test]
async fn azures_other_spellings_are_stored_and_sent_in_one_form() {
    let (yard, api) = Yard::start().await;
    let aks = json!({
        "subscriptionId": "ABCDEF00-1111-1111-1111-111111111111",
        "location": "West Europe",
        "kubernetesVersion": " v1.35",
        "nodePools": {"main": {"vmSize": "standard_d4s_v5", "mode": "System"}},
    });
    api.create_from(&spec_with("spelt", json!({"aks": aks}))).await;

    let stored = &api.cluster("spelt").await["aks"];
    let sent = &yard.azure.cluster_puts().await[0]["body"];
    assert_eq!(stored["subscriptionId"], "abcdef00-1111-1111-1111-111111111111");
    let expected = json!(["westeurope", "1.35", "Standard_D4s_v5"]);
    assert_eq!(
        json!([
            stored["location"],
            stored["kubernetesVersion"],
            stored["nodePools"]["main"]["vmSize"]
        ]),
        expected
    );
    let properties = &sent["properties"];
    assert_eq!(
        json!([
            sent["location"],
            properties["kubernetesVersion"],
            properties["agentPoolProfiles"][0]["vmSize"]
        ]),
        expected
    );
}

#[tokio::test]
async fn tag_values_reach_azure_unchanged_and_reserved_characters_in_names_are_refused() {
    let (yard, api) = Yard::start().await;
    let tags = json!({"stage": "Dev/Test", "pairs": "a=b,c=d", "padded": " é \"x\" "});
    api.create_from(&spec_with("tagged", json!({"aks": {"tags": tags}}))).await;
    let in_azure = yard.azure.cluster("tagged").await["tags"].take();
    assert_eq!(merged(in_azure, &json!({"fleetyard-cluster-id": null})), tags);

    let tags = json!({"kubernetes.io/cluster": "x", "Fleetyard-Cluster-Id": "x"});
    let reply = api.post("/clusters", &spec_with("other", json!({"aks": {"tags": tags}}))).await;
    assert_eq!(
        reply.faults(),
        ["#/aks/tags/Fleetyard-Cluster-Id", "#/aks/tags/kubernetes.io~1cluster"]
    );
}

#[tokio::test]
async fn an_id_is_one_resource_however_it_is_spelt() {
    let (yard, api) = Yard::start().await;
    api.create_from(&spec_with(
        "mixed",
        json!({"aks": {"resourceGroup": "Dév(1)", "clusterName": "Mixed_Case"}}),
    ))
    .await;
    let returned = yard.azure.resource(&cluster_path("dév(1)", "Mixed_Case")).await;
    assert_mentions(&returned["id"], "/resourcegroups/dév(1)/");
    assert!(
        yard.azure.requests("GET", "/operations/").await.is_empty(),
        "the sweep should have matched the id"
    );

    let twin =
        spec_with("twin", json!({"aks": {"resourceGroup": "DÉV(1)", "clusterName": "mixed_case"}}));
    api.post("/clusters", &twin).await.problem(409, "ResourceTaken");
    api.destroy("mixed").await;
    assert_eq!(yard.azure.resource_names().await, json!([]));
}

#[tokio::test]
async fn the_longest_names_still_make_a_cluster() {
    let (_yard, api) = Yard::start().await;
    let name = format!("{}-{}", "a".repeat(53), "b".repeat(9));
    api.create_from(&spec_with(&name, json!({"aks": {"resourceGroup": "g".repeat(90)}}))).await;
    assert_eq!(api.phase(&name).await, "ready");
}

#[tokio::test]
async fn somebody_elses_cluster_is_never_written_handed_out_or_deleted() {
    let (yard, api) = Yard::start().await;
    yard.azure.create_group("theirs").await;
    yard.azure.put_cluster("theirs", "theirs", json!({})).await.expect(201);
    yard.azure.is_idle().await;
    let before = yard.azure.cluster("theirs").await;

    let plan = api.post("/clusters?dryRun=true", &spec("theirs")).await.expect(200);
    assert_eq!((&plan["steps"], &plan["checks"][0]["status"]), (&json!([]), &json!("failed")));
    let job = api.begin_create(&spec("theirs")).await;
    assert_mentions(&api.fails_with(&job, "ClusterAlreadyExists").await["hint"], "adopt");
    api.fails_with(&api.retry(&job).await, "ClusterAlreadyExists").await;
    assert_eq!(api.phase("theirs").await, "failed");
    api.act("/clusters/theirs/kubeconfig").await.problem(409, "ClusterNotReady");
    api.destroy("theirs").await;

    assert_eq!(yard.azure.cluster("theirs").await, before);
    assert_eq!(yard.azure.cluster_puts().await.len(), 1, "only its owner's");
    assert!(yard.azure.requests("POST", "/managedClusters/").await.is_empty());
    assert!(yard.azure.requests("DELETE", "/").await.is_empty());
}

#[tokio::test]
async fn a_cluster_that_appears_between_the_look_and_the_write_is_not_overwritten() {
    let (yard, api) = Yard::start().await;
    yard.azure.create_group("race").await;
    yard.azure.put_cluster("race", "race", json!({})).await.expect(201);
    yard.azure.is_idle().await;
    let before = yard.azure.cluster("race").await;
    let not_yet = json!({"status": 404, "body": {"error": {"code": "ResourceNotFound"}}});
    yard.azure.on("GET", "/managedClusters/race", json!({"times": 2, "reply": not_yet})).await;

    api.fails_with(&api.begin_create(&spec("race")).await, "ClusterAlreadyExists").await;
    assert_eq!(each(&json!(yard.azure.cluster_puts().await), "status"), json!([201, 412]));
    api.act("/clusters/race/kubeconfig").await.problem(409, "ClusterNotReady");
    api.destroy("race").await;
    assert_eq!(yard.azure.cluster("race").await, before);
}

#[tokio::test]
async fn a_create_that_failed_half_way_can_be_retried_or_deleted() {
    let (yard, api) = Yard::start().await;
    let cause = json!({"code": "OverconstrainedAllocationRequest", "message": "No capacity."});
    let error = json!({"code": "CreateVMSSAgentPoolFailed", "message": "The pool failed.", "details": [cause]});
    yard.azure.on_cluster_put(json!({"times": 2, "failWith": error})).await;
    let (kept, dropped) =
        (api.begin_create(&spec("kept")).await, api.begin_create(&spec("dropped")).await);

    let error = api.fails_with(&kept, "OverconstrainedAllocationRequest").await;
    assert_eq!(
        (text(&error["message"]), text(&error["step"])),
        ("The pool failed. No capacity.", "Create AKS cluster kept")
    );
    assert!(error["azureRequestId"].is_string());
    let status = &api.cluster("kept").await["status"];
    assert_eq!((text(&status["phase"]), &status["lastJob"]["error"]), ("failed", &error));
    let first_attempt = yard.azure.cluster("kept").await;
    api.fails_with(&dropped, "OverconstrainedAllocationRequest").await;

    let retried = api.succeeds(&api.retry(&kept).await).await;
    assert_eq!(each(&retried["steps"], "name"), json!(["Finish creating AKS cluster kept"]));
    assert_eq!(api.phase("kept").await, "ready");
    assert_eq!(
        yard.azure.cluster("kept").await["properties"]["resourceUID"],
        first_attempt["properties"]["resourceUID"]
    );
    api.destroy("dropped").await;
    assert_eq!(
        yard.azure.resource_names().await,
        json!(["kept", "kept", "MC_kept_kept_westeurope"])
    );
}

#[tokio::test]
async fn a_create_that_made_no_cluster_can_be_corrected_and_moved_by_a_patch() {
    let (yard, api) = Yard::start().await;
    yard.azure
        .on_cluster_put(
            json!({"reply": {"status": 400, "body": {"code": "BadRequest", "message": "No."}}}),
        )
        .await;
    let job = api.begin_create(&spec("moved")).await;
    api.fails_with(&job, "BadRequest").await;

    assert_eq!(api.patch("/clusters/moved", &json!({"name": "other"})).await.faults(), ["#/name"]);
    let patch = json!({"aks": {"resourceGroup": "elsewhere", "location": "northeurope"}});
    let resumed = api.succeeds(&api.patch("/clusters/moved", &patch).await.job()).await;
    assert_eq!(resumed["kind"], "cluster.create");
    assert_eq!(
        yard.azure.resource(&cluster_path("elsewhere", "moved")).await["location"],
        "northeurope"
    );
    api.act(&format!("{job}/retry")).await.problem(409, "JobSuperseded");

    api.destroy("moved").await;
    assert_eq!(yard.azure.resource_names().await, json!([]), "both groups should be gone");
}

#[tokio::test]
async fn a_dry_run_shows_the_steps_that_the_job_then_takes_and_changes_nothing() {
    let (yard, api) = Yard::start().await;
    let keyed = api.with("idempotency-key", "once");
    let plan = keyed.post("/clusters?dryRun=true", &spec("planned")).await.expect(200);
    assert_eq!(
        each(&plan["steps"], "resource"),
        json!([group_path("planned"), cluster_path("planned", "planned")])
    );
    assert!(
        items(&plan["steps"][1]["changes"])
            .contains(&json!({"path": "aks.location", "from": null, "to": "westeurope"}))
    );
    assert_eq!(api.names("/clusters").await, json!([]));
    assert_eq!(api.get("/jobs").await.body["items"], json!([]));
    assert_eq!((yard.audit().await, yard.azure.resource_names().await), (json!([]), json!([])));

    let job = api.succeeds(&keyed.begin_create(&spec("planned")).await).await;
    assert_eq!(each(&job["steps"], "name"), each(&plan["steps"], "summary"));
    api.post("/clusters?dryRun=true", &spec("planned")).await.problem(409, "NameTaken");
}

/// Posts to two replicas in turn, all at once.
async fn two_hundred_posts(key: Option<&str>) -> (Vec<Reply>, Value) {
    let (yard, first) = Yard::start().await;
    let second = yard.replica().await;
    let clients = [&first, &second]
        .map(|replica| key.map_or(Api::clone(replica), |key| replica.with("idempotency-key", key)));
    let spec = spec("contended");
    // The requests take turns at one lock. On a busy machine the last ones outwait the pool and get
    // 503, which a client answers by sending the request again.
    let post = async |index: usize| {
        let attempt = async || {
            Some(clients[index % 2].post("/clusters", &spec).await)
                .filter(|reply| reply.status != 503)
        };
        eventually("an answer other than 503", attempt).await
    };
    let replies = join_all((0..200).map(post)).await;

    let jobs = first.get("/jobs").await.expect(200)["items"].take();
    assert_eq!(items(&jobs).len(), 1);
    first.succeeds(text(&jobs[0]["url"])).await;
    assert_eq!(first.names("/clusters").await, json!(["contended"]));
    assert_eq!(yard.azure.cluster_puts().await.len(), 1);
    assert_eq!(each(&yard.audit().await, "action"), json!(["cluster.create"]));
    (replies, jobs[0]["id"].clone())
}

#[tokio::test]
async fn two_hundred_posts_of_one_name_make_one_cluster_and_one_job() {
    let (replies, _) = two_hundred_posts(None).await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 202).count(), 1);
    assert_eq!(replies.iter().filter(|reply| reply.body["code"] == "NameTaken").count(), 199);
}

#[tokio::test]
async fn two_hundred_posts_under_one_idempotency_key_all_get_the_one_job() {
    let (replies, job) = two_hundred_posts(Some("order-7")).await;
    for reply in replies {
        assert_eq!(reply.expect(202)["id"], job);
    }
}

#[tokio::test]
async fn a_cluster_cannot_be_moved_while_a_reconcile_may_create_it() {
    let (yard, api) = Yard::start().await;
    yard.azure
        .on("PUT", "/resourceGroups/twice$", json!({"times": 1000, "reply": {"status": 429}}))
        .await;
    let create = api.begin_create(&spec("twice")).await;
    yard.azure.has_received(1, "PUT", "/resourceGroups/twice").await;
    let reconcile = api.act("/clusters/twice/reconcile").await.job();
    api.cancel(&create).await;
    api.ends_as(&create, "canceled").await;

    let moved = json!({"aks": {"resourceGroup": "elsewhere"}});
    assert_eq!(api.patch("/clusters/twice", &moved).await.faults(), ["#/aks/resourceGroup"]);
    yard.azure.clear_faults().await;
    api.succeeds(&reconcile).await;
}
