//! What a job does when Azure misbehaves or refuses.

use serde_json::{Value, json};

use crate::harness::*;

fn inner_throttle() -> Value {
    json!({"code": "ReconcileStandardLoadBalancerError", "message": "Reconcile failed: StatusCode=429, retry later."})
}

#[tokio::test]
async fn an_operation_that_fails_on_an_inner_429_is_started_again() {
    let (yard, api) = Yard::start().await;
    yard.azure.on_cluster_put(json!({"failWith": inner_throttle()})).await;
    api.create("second-try").await;

    let operations = yard.azure.operations().await;
    assert_eq!(each(&operations, "status"), json!(["Failed", "Succeeded"]));
    let pause = operations[1]["startedAt"].as_f64().unwrap()
        - operations[0]["finishedAt"].as_f64().unwrap();
    assert!(pause * SPEED >= 29.0, "it should back off, but came back after {pause} s");
}

#[tokio::test]
async fn a_job_says_what_azure_answered_while_it_looks_whether_the_write_took_effect() {
    let (yard, api) = Yard::start().await;
    let down = json!({"status": 503, "body": {"code": "Down", "message": "AKS is down."}});
    yard.azure.on_cluster_put(json!({"times": 1000, "reply": down})).await;
    let job = api.begin_create(&spec("patient")).await;
    api.waits_for(&job, "took effect, since Azure answered Down: AKS is down.").await;
    yard.azure.clear_faults().await;
    api.succeeds(&job).await;
}

#[tokio::test]
async fn attempts_are_bounded_and_end_with_azures_text() {
    let (yard, api) = Yard::start().await;
    yard.azure.on_cluster_put(json!({"times": 100, "failWith": inner_throttle()})).await;
    let error = api
        .fails_with(&api.begin_create(&spec("doomed")).await, "ReconcileStandardLoadBalancerError")
        .await;
    assert_eq!(error["message"], inner_throttle()["message"]);
    assert_eq!(yard.azure.cluster_puts().await.len(), 4);
}

#[tokio::test]
async fn a_cluster_that_reads_404_after_its_create_is_looked_for_and_not_made_twice() {
    let (yard, api) = Yard::start().await;
    yard.azure.configure(json!({"etags": false})).await;
    yard.azure.on("PUT", "/managedClusters/shy", json!({"hideFor": 120})).await;
    yard.azure
        .on("PUT", "/managedClusters/lost", json!({"hideFor": 120, "forgetOperation": true}))
        .await;
    tokio::join!(api.create("shy"), api.create("lost"));
    assert_eq!(yard.azure.cluster_puts().await.len(), 2);
    let reads = yard.azure.requests("GET", "/managedClusters/lost").await;
    assert!(
        reads.iter().filter(|read| read["status"] == 404).count() > 2,
        "it should have met the 404"
    );
}

#[tokio::test]
async fn a_cluster_that_never_shows_fails_the_job_without_a_second_write() {
    let (yard, api) = Yard::start().await;
    yard.azure.on_cluster_put(json!({"hideFor": 1_000_000})).await;
    api.fails_with(&api.begin_create(&spec("ghost")).await, "ChangeNotSeen").await;
    assert_eq!(yard.azure.cluster_puts().await.len(), 1);
}

#[tokio::test]
async fn a_write_that_lands_late_after_a_timeout_is_not_repeated() {
    let yard = Yard::at_speed(60.0).await;
    let api = yard.replica().await;
    yard.azure.on_cluster_put(json!({"reply": {"status": 504}, "arrivesAfter": 60})).await;
    api.create("tardy").await;
    assert_eq!(yard.azure.cluster_puts().await.len(), 1);
}

#[tokio::test]
async fn a_write_that_never_landed_is_repeated_after_ninety_seconds() {
    let (yard, api) = Yard::start().await;
    yard.azure.on_cluster_put(json!({"reply": {"status": 500, "body": "<html>"}})).await;
    api.create("again").await;
    let puts = yard.azure.cluster_puts().await;
    let gap = puts[1]["at"].as_f64().unwrap() - puts[0]["at"].as_f64().unwrap();
    assert!(gap * SPEED >= 90.0, "repeated after {gap} s");
}

#[tokio::test]
async fn a_failure_is_read_from_the_cluster_when_its_operation_has_vanished() {
    let (yard, api) = Yard::start().await;
    let error = json!({"code": "SubnetIsFull", "message": "No addresses are left."});
    yard.azure.on_cluster_put(json!({"failWith": error, "forgetOperation": true})).await;
    let error = api.fails_with(&api.begin_create(&spec("full")).await, "SubnetIsFull").await;
    assert_eq!(error["message"], "No addresses are left.");
}

#[tokio::test]
async fn failed_reads_never_fail_an_operation() {
    let (yard, api) = Yard::start().await;
    let refusal = |status: u16| json!({"times": 3, "reply": {"status": status}});
    yard.azure.on("GET", "/managedClusters/", refusal(503)).await;
    yard.azure
        .on("GET", "/managedClusters$", merged(refusal(403), &json!({"times": 10_000})))
        .await;
    for status in [502, 403, 200] {
        yard.azure.on("GET", "/operations/", refusal(status)).await;
    }
    yard.azure.hold_next_create().await;
    let job = api.begin_create(&spec("patient")).await;
    // With no list to go by, the job polls on after each of the nine failures.
    yard.azure.has_received(10, "GET", "/operations/").await;
    yard.azure.release().await;
    api.succeeds(&job).await;
    assert_eq!(yard.azure.cluster_puts().await.len(), 1);
}

#[tokio::test]
async fn a_policy_refusal_fails_at_once_and_a_retry_works_after_the_exemption() {
    let (yard, api) = Yard::start().await;
    let error = json!({
        "code": "RequestDisallowedByPolicy",
        "message": "Resource 'governed' was disallowed by policy.",
        "additionalInfo": [{"type": "PolicyViolation", "info": {"policyAssignmentDisplayName": "Private clusters only"}}],
    });
    yard.azure
        .on_cluster_put(json!({"times": 100, "reply": {"status": 403, "body": {"error": error}}}))
        .await;
    let job = api.begin_create(&spec("governed")).await;
    assert_mentions(
        &api.fails_with(&job, "RequestDisallowedByPolicy").await["hint"],
        "Private clusters only",
    );
    assert_eq!(yard.azure.cluster_puts().await.len(), 1);

    yard.azure.clear_faults().await;
    api.succeeds(&api.retry(&job).await).await;
}

#[tokio::test]
async fn an_unregistered_provider_is_registered() {
    let (yard, api) = Yard::start().await;
    yard.azure.configure(json!({"unregisteredProviders": ["Microsoft.ContainerService"]})).await;
    api.create("first-ever").await;
    assert_eq!(yard.azure.requests("POST", "/Microsoft.ContainerService/register").await.len(), 1);
}

#[tokio::test]
async fn a_subscription_that_refuses_us_fails_the_create_and_the_record_can_still_be_deleted() {
    let (yard, api) = Yard::start().await;
    let denied = json!({"status": 403, "body": {"error": {"code": "AuthorizationFailed", "message": "No\u{0} access."}}});
    yard.azure.on("GET", "/subscriptions/", json!({"times": 100, "reply": denied})).await;
    api.post("/clusters?dryRun=true", &spec("locked-out")).await.problem(502, "AzureRefused");
    let error =
        api.fails_with(&api.begin_create(&spec("locked-out")).await, "AuthorizationFailed").await;
    assert_eq!(error["message"], "No access.");
    assert_mentions(&api.destroy("locked-out").await["warnings"], "AuthorizationFailed");
}

#[tokio::test]
async fn links_to_another_origin_get_no_request_and_no_token() {
    let (yard, api) = Yard::start().await;
    let elsewhere = Azure::start(SPEED).await;
    let link =
        format!("{}/subscriptions/{SUBSCRIPTION}/resourcegroups?api-version=1", elsewhere.api.url);
    let reply = json!({"status": 201, "headers": {"azure-asyncoperation": link}, "body": {"properties": {"provisioningState": "Creating"}}});
    yard.azure.on_cluster_put(json!({"reply": reply, "arrivesAfter": 0})).await;
    yard.azure
        .on(
            "GET",
            "/managedClusters$",
            json!({"reply": {"status": 200, "body": {"value": [], "nextLink": link}}}),
        )
        .await;
    yard.azure
        .on(
            "GET",
            "/managedClusters$",
            json!({"reply": {"status": 307, "headers": {"location": link}}}),
        )
        .await;

    api.create("careful").await;
    assert_eq!(elsewhere.stats().await["requests"], 0);
}

#[tokio::test]
async fn a_registration_that_does_not_help_ends_with_azures_own_words() {
    let (yard, api) = Yard::start().await;
    let error = json!({"code": "MissingSubscriptionRegistration", "message": "Not registered to use Microsoft.Other."});
    yard.azure
        .on_cluster_put(json!({"times": 1000, "reply": {"status": 409, "body": {"error": error}}}))
        .await;
    let error = api
        .fails_with(&api.begin_create(&spec("a")).await, "MissingSubscriptionRegistration")
        .await;
    assert_mentions(&error["message"], "Microsoft.Other");
}

#[tokio::test]
async fn tokens_that_expire_one_after_another_fail_no_job() {
    let (yard, api) = Yard::start().await;
    let expired = json!({"status": 401, "body": {"error": {"code": "ExpiredAuthenticationToken"}}});
    yard.azure.on("GET", "/managedClusters/", json!({"times": 5, "reply": expired})).await;
    api.create("a").await;
}
