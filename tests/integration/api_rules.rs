//! The rules that hold for every route.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;

#[tokio::test]
async fn every_fault_is_listed_at_once_with_the_nearest_known_name() {
    let (yard, api) = Yard::start().await;
    let document = json!({
        "name": "Payments Prod",
        "labels": {"example.com/ok": "no spaces"},
        "aks": {
            "subscriptionId": "nope",
            "resourceGroup": "ends.",
            "locaton": "westeurope",
            "kubernetesVersion": 1.30,
            "nodePools": {"Too-Long-A-Name": {"mode": "user"}, "work": {"count": "3", "mode": "user", "autoscaling": {"min": 5, "max": 2}}},
            "network": {"serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.3.0.10", "podCidr": "10.2.128.0/17"},
        },
    });
    let reply = api.post("/clusters", &document).await;
    for words in
        ["did you mean 'location'", "did you mean 'payments-prod'", "1.30 would be read as 1.3"]
    {
        assert_mentions(&reply.body["errors"], words);
    }
    assert_eq!(
        reply.faults(),
        [
            "#/aks/kubernetesVersion",
            "#/aks/location",
            "#/aks/locaton",
            "#/aks/network/dnsServiceIp",
            "#/aks/network/podCidr",
            "#/aks/nodePools",
            "#/aks/nodePools/Too-Long-A-Name",
            "#/aks/nodePools/work/autoscaling/max",
            "#/aks/nodePools/work/count",
            "#/aks/resourceGroup",
            "#/aks/subscriptionId",
            "#/labels/example.com~1ok",
            "#/name",
        ]
    );
    assert_eq!(yard.azure.stats().await["requests"], 0);
}

#[tokio::test]
async fn yaml_saved_on_windows_means_the_same_as_json() {
    let (_yard, api) = Yard::start().await;
    let yaml = format!(
        "\u{feff}# A cluster\r\nname: same\r\nlabels: {{public: no}}\r\naks:\r\n  subscriptionId: {SUBSCRIPTION}\r\n  \
         resourceGroup: same\r\n  location: West Europe\r\n"
    );
    let keyed = api.with("idempotency-key", "same");
    let from_json = keyed
        .begin_create(&spec_with(
            "same",
            json!({"labels": {"public": "no"}, "aks": {"location": "West Europe"}}),
        ))
        .await;
    let as_yaml = keyed.with("content-type", "Application/YAML; charset=utf-8");
    assert_eq!(as_yaml.send(Method::POST, "/clusters", yaml.clone()).await.job(), from_json);

    let unlabelled =
        api.send(Method::POST, "/clusters", "name: same").await.problem(400, "InvalidSyntax");
    assert_mentions(&unlabelled["detail"], "application/yaml");
}

#[tokio::test]
async fn malformed_and_oversized_requests_get_a_problem_that_names_the_cause() {
    let (_yard, api) = Yard::start().await;
    let nested = "[".repeat(100_000);
    for (body, cause) in [
        ("", "empty"),
        ("{\"name\": ", "line 1"),
        (&nested, "32 levels"),
        ("{\"name\": \"\\u0000\"}", "NUL"),
    ] {
        assert_mentions(
            &api.send(Method::POST, "/clusters", body).await.problem(400, "InvalidSyntax"),
            cause,
        );
    }
    assert_mentions(
        &api.send(Method::POST, "/clusters", " ".repeat(1024 * 1024 + 1))
            .await
            .problem(413, "BodyTooLarge"),
        "1 MiB",
    );
    assert_eq!(api.post("/clusters", &json!([])).await.faults(), ["#"]);

    let many = |count: usize, value: Value| {
        (0..count).map(|n| (format!("k{n}"), value.clone())).collect::<Value>()
    };
    let crowded = spec_with(
        "crowded",
        json!({"labels": many(65, json!("")), "aks": {"nodePools": many(101, json!({"mode": "system"}))}}),
    );
    let errors =
        api.post("/clusters", &crowded).await.problem(422, "InvalidContent")["errors"].take();
    assert_eq!(
        each(&errors, "detail"),
        json!(["has 65 entries; the limit is 64", "has 101 entries; the limit is 100"])
    );

    api.get("/nowhere").await.problem(404, "RouteNotFound");
    api.delete("/jobs").await.problem(405, "MethodNotAllowed");
    api.get("/clusters/%00%ff").await.problem(404, "ClusterNotFound");
    api.get("/jobs/7").await.problem(404, "InvalidId");
    for query in [
        "/clusters?limit=501",
        "/clusters?limit=-1",
        "/clusters?phase=sleepy",
        "/jobs?kind=%00",
        "/clusters?teem=a",
    ] {
        api.get(query).await.problem(400, "InvalidQuery");
    }
}

#[tokio::test]
async fn a_misspelt_dry_run_deletes_nothing() {
    let (_yard, api) = Yard::start().await;
    api.create("safe").await;
    for query in ["dryrun=true", "dry-run=true", "dryRun=maybe"] {
        assert_mentions(
            &api.delete(&format!("/clusters/safe?{query}")).await.problem(400, "InvalidQuery"),
            "dryRun",
        );
    }
    for query in ["dryRun=True", "dryRun"] {
        api.delete(&format!("/clusters/SAFE?{query}")).await.expect(200);
    }
    assert_eq!(api.phase("safe").await, "ready");
}

#[tokio::test]
async fn an_idempotency_key_replays_its_own_request_for_its_own_caller() {
    let (_yard, api) = Yard::start().await;
    let keyed = api.with("idempotency-key", "k-1");
    keyed.post("/clusters", &json!({})).await.problem(422, "InvalidContent");
    let first = keyed.post("/clusters", &spec("once")).await;
    let (etag, job) = (first.header("etag"), first.job());
    api.succeeds(&job).await;

    let again = api.with("idempotency-key", "\"k-1\"").post("/clusters", &spec("once")).await;
    assert_eq!((again.header("etag"), again.job()), (etag, job));
    keyed.post("/clusters", &spec("twice")).await.problem(422, "IdempotencyKeyReused");
    keyed.delete("/clusters/once").await.problem(422, "IdempotencyKeyReused");
    let other_caller = api.as_a("admin", &[]).await.with("idempotency-key", "k-1");
    other_caller.post("/clusters", &spec("once")).await.problem(409, "NameTaken");

    let delete = other_caller.delete("/clusters/once").await.job();
    api.succeeds(&delete).await;
    assert_eq!(other_caller.delete("/clusters/once").await.job(), delete);
    api.with("idempotency-key", &"k".repeat(256))
        .post("/clusters", &spec("long"))
        .await
        .problem(400, "InvalidHeader");
}

#[tokio::test]
async fn the_etag_follows_the_spec_and_guards_writes() {
    let (_yard, api) = Yard::start().await;
    let pinned = spec_with(
        "guarded",
        json!({"labels": {"keep": "1", "drop": "2"}, "aks": {"kubernetesVersion": "1.35"}}),
    );
    let created = api.post("/clusters", &pinned).await;
    let etag = created.header("etag");
    api.succeeds(&created.job()).await;
    let read = api.get("/clusters/guarded").await;
    assert_eq!(read.header("etag"), etag, "the status changed, and the spec did not");
    api.with("if-none-match", &format!("W/{etag}")).get("/clusters/guarded").await.expect(304);

    let sent_back = api
        .with("if-match", &format!("\"old\", {etag}"))
        .patch("/clusters/guarded", &read.body)
        .await;
    assert_eq!(sent_back.header("etag"), etag);
    api.succeeds(&sent_back.job()).await;
    let patch = json!({"labels": {"drop": null, "new": "3"}});
    api.with("if-match", &format!("W/{etag}"))
        .patch("/clusters/guarded", &patch)
        .await
        .problem(412, "PreconditionFailed");
    api.with("if-match", &etag).patch("/clusters/guarded", &patch).await.job();
    assert_eq!(api.cluster("guarded").await["labels"], json!({"keep": "1", "new": "3"}));

    let stale = api.with("if-match", &etag);
    stale.patch("/clusters/guarded", &patch).await.problem(412, "PreconditionFailed");
    stale.delete("/clusters/guarded").await.problem(412, "PreconditionFailed");
    stale.get("/clusters/guarded").await.problem(412, "PreconditionFailed");
    api.with("if-none-match", "*")
        .post("/clusters", &pinned)
        .await
        .problem(412, "PreconditionFailed");
    api.with("if-match", "*")
        .post("/clusters", &spec("absent"))
        .await
        .problem(412, "PreconditionFailed");
}

#[tokio::test]
async fn clusters_are_listed_by_name_filtered_and_paged() {
    let (yard, api) = Yard::start().await;
    api.create("ab").await;
    yard.azure.on_cluster_put(json!({"times": 4, "hold": true})).await;
    for name in ["b", "a-c", "a", "c"] {
        api.begin_create(&spec_with(name, json!({"team": "blue"}))).await;
    }

    let first = api.get("/clusters?limit=2").await.expect(200);
    assert_eq!(each(&first["items"], "name"), json!(["a", "a-c"]));
    let cursor = text(&first["nextCursor"]);
    let rest = api.get(&format!("/clusters?limit=3&cursor={cursor}")).await.expect(200);
    assert_eq!(
        (each(&rest["items"], "name"), &rest["nextCursor"]),
        (json!(["ab", "b", "c"]), &Value::Null)
    );
    api.get(&format!("/clusters?team=blue&cursor={cursor}")).await.problem(400, "InvalidCursor");
    api.get("/clusters?cursor=junk").await.problem(400, "InvalidCursor");
    assert_eq!(api.names("/clusters?phase=ready&team=").await, json!(["ab"]));
    assert_eq!(
        api.names("/clusters?phase=provisioning&team=blue").await,
        json!(["a", "a-c", "b", "c"])
    );
}

#[tokio::test]
async fn the_public_url_is_used_for_operation_location() {
    let yard = Yard::new().await.set("PUBLIC_URL", "https://portal.example.com/fleetyard/");
    let reply = yard.replica().await.post("/clusters", &spec("proxied")).await;
    assert_eq!(
        reply.header("operation-location"),
        format!("https://portal.example.com/fleetyard{}", reply.header("location"))
    );
}
