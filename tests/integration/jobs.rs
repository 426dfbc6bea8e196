use serde_json::{Value, json};

use crate::harness::*;

#[tokio::test]
async fn wait_answers_on_the_end_or_with_an_etag_on_any_change_from_any_replica() {
    let (yard, first) = Yard::start().await;
    let second = yard.replica().await;
    yard.azure.hold_next_create().await;
    yard.azure.on("POST", "/abort", json!({"hold": true})).await;
    let job = first.begin_create(&spec("watched")).await;
    first.waits_for(&job, "Azure is creating").await;

    let timed_out = second.get(&format!("{job}?wait=1")).await;
    assert_eq!(
        (text(&timed_out.body["status"]), timed_out.header("retry-after")),
        ("running", "2".into())
    );
    let conditional = second.with("if-none-match", &timed_out.header("etag"));
    conditional.get(&format!("{job}?wait=1")).await.expect(304);

    let long_wait = format!("{job}?wait=60");
    let (changed, ended, ()) =
        tokio::join!(conditional.get(&long_wait), second.get(&long_wait), first.cancel(&job));
    assert_eq!(changed.expect(200)["cancelRequested"], true);
    assert!(!ended.headers.contains_key("retry-after"));
    assert_eq!(ended.expect(200)["status"], "canceled");
    second.get(&format!("{job}?wait=61")).await.problem(400, "InvalidQuery");
}

#[tokio::test]
async fn a_clusters_jobs_queue_in_order_and_a_queued_one_can_be_canceled_at_once() {
    let (yard, api) = Yard::start().await;
    yard.azure.hold_next_create().await;
    let create = api.begin_create(&spec("orderly")).await;
    let dropped = api.patch("/clusters/orderly", &json!({"labels": {"a": "1"}})).await.job();
    let last = api.patch("/clusters/orderly", &json!({"labels": {"b": "2"}})).await.job();
    api.waits_for(&last, dropped.trim_start_matches("/jobs/")).await;

    api.cancel(&dropped).await;
    api.ends_as(&dropped, "canceled").await;
    assert_eq!(api.waits_for(&last, create.trim_start_matches("/jobs/")).await["status"], "queued");
    yard.azure.release().await;
    let (create, last) = (api.succeeds(&create).await, api.succeeds(&last).await);
    assert!(text(&create["finishedAt"]) <= text(&last["startedAt"]));
}

#[tokio::test]
async fn a_job_queued_behind_a_create_that_made_nothing_fails() {
    let (yard, api) = Yard::start().await;
    yard.azure.on_cluster_put(json!({"times": 1000, "reply": {"status": 429}})).await;
    let create = api.begin_create(&spec("never")).await;
    api.waits_for(&create, "throttled").await;
    let behind = api.patch("/clusters/never", &json!({"labels": {"a": "1"}})).await.job();
    api.cancel(&create).await;
    api.ends_as(&create, "canceled").await;
    api.fails_with(&behind, "ClusterNotProvisioned").await;
}

#[tokio::test]
async fn a_canceled_create_is_aborted_and_can_be_retried_to_the_end() {
    let (yard, api) = Yard::start().await;
    yard.azure.hold_next_create().await;
    let job = api.begin_create(&spec("fickle")).await;
    api.waits_for(&job, "Azure is creating").await;
    api.act(&format!("{job}/retry")).await.problem(409, "JobNotRetryable");

    api.cancel(&job).await;
    assert_eq!(api.ends_as(&job, "canceled").await["error"], Value::Null);
    api.cancel(&job).await;
    assert_eq!(yard.azure.requests("POST", "/abort").await.len(), 1);
    assert_eq!(api.phase("fickle").await, "failed");

    let retry = api.retry(&job).await;
    assert_eq!(api.retry(&job).await, retry, "a second retry joins the first");
    assert_eq!(format!("/jobs/{}", text(&api.succeeds(&retry).await["retryOf"])), job);
    assert_eq!(api.phase("fickle").await, "ready");
    api.act(&format!("{retry}/cancel")).await.problem(409, "JobEnded");
}

#[tokio::test]
async fn a_job_ends_at_its_deadline_and_a_retry_takes_up_the_same_operation() {
    let yard = Yard::new().await.set("JOBS_DEADLINE", "3s");
    let api = yard.replica().await;
    yard.azure.hold_next_create().await;
    let job = api.begin_create(&spec("slow")).await;
    let error = api.fails_with(&job, "DeadlineExceeded").await;
    assert_eq!(error["step"], "Create AKS cluster slow");
    assert_mentions(&error["message"], "Azure is creating the cluster");

    yard.azure.release().await;
    yard.azure.is_idle().await;
    api.succeeds(&api.retry(&job).await).await;
    assert_eq!(
        (api.phase("slow").await, yard.azure.cluster_puts().await.len()),
        (json!("ready"), 1)
    );
}

#[tokio::test]
async fn history_is_newest_first_filtered_and_paged() {
    let (_yard, api) = Yard::start().await;
    tokio::join!(api.create("a"), api.create("b"));
    let mut patches = Vec::new();
    for n in 0..3 {
        patches.insert(
            0,
            api.patch("/clusters/a", &json!({"labels": {"n": n.to_string()}})).await.job(),
        );
    }
    api.succeeds(&patches[0]).await;

    let query = "/jobs?cluster=a&kind=cluster.update&status=Succeeded&limit=2";
    let first = api.get(query).await.expect(200);
    let second =
        api.get(&format!("{query}&cursor={}", text(&first["nextCursor"]))).await.expect(200);
    assert_eq!(
        (each(&first["items"], "url"), each(&second["items"], "url")),
        (json!(patches[..2]), json!(patches[2..]))
    );
    assert_eq!(second["nextCursor"], Value::Null);
    assert_eq!(api.get("/jobs?status=failed").await.expect(200)["items"], json!([]));
}

#[tokio::test]
async fn logs_are_json_and_tie_a_job_to_its_request() {
    let (yard, api) = Yard::start().await;
    let reply = api.with("x-request-id", "portal-17").post("/clusters", &spec("traced")).await;
    assert_eq!(reply.header("x-request-id"), "portal-17");
    let job = api.succeeds(&reply.job()).await;

    let ended = eventually("the log line", async || {
        let lines: Vec<Value> =
            api.process.output().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        lines.into_iter().find(|line| line["message"] == "job ended")
    });
    let span = &ended.await["span"];
    assert_eq!((&span["job_id"], text(&span["request_id"])), (&job["id"], "portal-17"));
    assert_eq!(yard.audit().await[0]["request_id"], "portal-17");
    assert_eq!(api.get("/clusters").await.header("x-request-id").len(), 36);
}

#[tokio::test]
async fn a_job_whose_cluster_cannot_be_read_ends_with_an_error() {
    let yard = Yard::new().await;
    let job = yard.held_replica().await.begin_create(&spec("garbled")).await;
    yard.store_in_spec("garbled", json!({"aks": {"nodePools": 7}})).await;
    yard.replica().await.fails_with(&job, "InternalError").await;
}

#[tokio::test]
async fn a_task_that_a_kind_cannot_do_fails_and_never_passes_for_done() {
    let (yard, api) = crate::self_managed::start_with(json!({})).await;
    let elsewhere = yard.azure.run_elsewhere("theirs").await;
    api.create_from(&registration("outside", kubeconfig(&elsewhere.url, "simulated"))).await;
    drop(api);
    let held = yard.held_replica().await;
    let mut jobs = Vec::new();
    for name in ["own", "outside"] {
        held.act(&format!("/clusters/{name}/stop")).await.problem(409, "WrongClusterKind");
        jobs.push(held.act(&format!("/clusters/{name}/refresh")).await.job());
    }
    // This stands for a later task that admission lets through by mistake.
    let mistake =
        r#"UPDATE jobs SET input = input || '{"task": "stop"}' WHERE finished_at IS NULL"#;
    sqlx::query(mistake).execute(&yard.db).await.unwrap();
    let api = yard.replica().await;
    for job in jobs {
        api.fails_with(&job, "WrongClusterKind").await;
    }
}

#[tokio::test]
async fn warnings_and_failed_checks_have_codes_in_plans_and_in_jobs() {
    let (_yard, api) = Yard::start().await;
    let pools = json!({"nodePools": {"system": {}, "work": {}}, "appRouting": true});
    let job =
        api.succeeds(&api.begin_create(&spec_with("demo", json!({"aks": pools}))).await).await;
    assert_eq!(each(&job["warningDetails"], "code"), json!(["FeatureRetired"]));
    assert_eq!(each(&job["warningDetails"], "message"), job["warnings"]);

    let plan =
        api.plan("demo", json!({"nodePools": {"work": null, "huge": {"count": 1000}}})).await;
    let codes = json!(["DestructiveChange", "ConfirmationMissing"]);
    assert_eq!(each(&plan["warningDetails"], "code"), codes);
    assert_eq!(each(&plan["warningDetails"], "message"), plan["warnings"]);
    assert_mentions(&each(&plan["checks"], "code"), "PodRangeTooSmall");
}
