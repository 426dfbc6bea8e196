use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::harness::*;

fn throttled_for(seconds: u32) -> Value {
    let body = json!({"code": "Throttled", "message": "Too many requests."});
    json!({"reply": {"status": 429, "headers": {"retry-after": seconds.to_string()}, "body": body}})
}

/// Azure's seconds from the 429 to the next of `requests`.
fn pause_after_429(requests: &[Value], speed: f64) -> f64 {
    let refused = requests.iter().position(|request| request["status"] == 429).unwrap();
    (requests[refused + 1]["at"].as_f64().unwrap() - requests[refused]["at"].as_f64().unwrap())
        * speed
}

#[tokio::test]
async fn after_a_throttled_write_no_replica_writes_to_aks_until_retry_after() {
    let yard = Yard::at_speed(10.0).await;
    let (first, second) = tokio::join!(yard.replica(), yard.replica());
    yard.azure.on_cluster_put(throttled_for(20)).await;
    let refused = first.begin_create(&spec("refused")).await;
    first.waits_for(&refused, "throttled").await;
    let bystander = second.begin_create(&spec("bystander")).await;
    second.waits_for(&bystander, "throttled").await;

    second.waits_for(&refused, "Azure is creating").await;
    second.waits_for(&bystander, "Azure is creating").await;
    assert!(pause_after_429(&yard.azure.cluster_puts().await, 10.0) >= 20.0);
}

#[tokio::test]
async fn one_resources_429_delays_no_other_job_and_a_throttled_aks_delays_no_other_provider() {
    let yard = Yard::at_speed(20.0).await;
    let api = yard.replica().await;
    let body = json!({"error": {"code": "OperationNotAllowed", "message": "Too many requests."}});
    let refusal = json!({"status": 429, "headers": {"retry-after": "3600"}, "body": body});
    yard.azure.on("PUT", "/applicationSecurityGroups/", json!({"reply": refusal})).await;
    api.waits_for(&api.begin_create(&crate::self_managed::request(json!({}))).await, "throttled")
        .await;

    yard.azure.on_cluster_put(throttled_for(3600)).await;
    api.begin_create(&spec("refused")).await;
    yard.azure.has_received(1, "PUT", "/managedClusters/refused").await;
    api.begin_create(&spec("bystander")).await;
    yard.azure.has_received(1, "PUT", "/resourceGroups/bystander").await;
}

#[tokio::test]
async fn after_the_gateways_429_no_provider_is_written_to_until_retry_after() {
    let (yard, api) = Yard::start().await;
    let body = json!({"error": {"code": "SubscriptionRequestsThrottled"}});
    let refusal = json!({"status": 429, "headers": {"retry-after": "600"}, "body": body});
    yard.azure.on_cluster_put(json!({"reply": refusal})).await;
    api.waits_for(&api.begin_create(&spec("refused")).await, "throttled").await;
    api.create("bystander").await;
    assert!(pause_after_429(&yard.azure.requests("PUT", "/").await, SPEED) >= 600.0);
}

#[tokio::test]
async fn after_a_throttled_poll_no_replica_polls_until_retry_after_and_the_jobs_succeed() {
    let (yard, first) = Yard::start().await;
    let second = yard.replica().await;
    yard.azure.on_cluster_put(throttled_for(20)).await;
    yard.azure.on("GET", "/managedClusters$", throttled_for(20)).await;
    tokio::join!(first.create("one"), second.create("two"));
    let lists = yard
        .azure
        .requests(
            "GET",
            &format!("{SUBSCRIPTION}/providers/Microsoft.ContainerService/managedClusters"),
        )
        .await;
    assert!(pause_after_429(&lists, SPEED) >= 20.0);

    yard.azure.on("GET", "/operations/", throttled_for(600)).await;
    let one = first.delete("/clusters/one").await.job();
    first.waits_for(&one, "throttled").await;
    let two = second.delete("/clusters/two").await.job();
    tokio::join!(first.succeeds(&one), second.succeeds(&two));
    assert!(pause_after_429(&yard.azure.requests("GET", "/operations/").await, SPEED) >= 600.0);
}

#[tokio::test]
async fn a_burst_past_azures_limits_is_never_throttled_and_is_followed_by_lists_alone() {
    const CLUSTERS: usize = 260;
    let yard = Yard::at_speed(5.0).await;
    let replicas = tokio::join!(yard.replica(), yard.replica());
    yard.azure.create_group("burst").await;
    let specs: Vec<_> = (0..CLUSTERS)
        .map(|n| spec_with(&format!("c{n}"), json!({"aks": {"resourceGroup": "burst"}})))
        .collect();
    for batch in specs.chunks(20) {
        join_all(batch.iter().map(|spec| replicas.0.begin_create(spec))).await;
    }
    let started = async || (items(&yard.azure.operations().await).len() == CLUSTERS).then_some(());
    eventually("every create to be sent", started).await;
    assert_eq!(yard.azure.stats().await["throttled"], 0);
    assert_eq!(yard.azure.requests("GET", "/operations/").await.len(), 0);
}

#[tokio::test]
async fn the_sweep_sees_every_create_end_whatever_the_page_size() {
    let yard = Yard::at_speed(100.0).await;
    let api = yard.replica().await;
    yard.azure.configure(json!({"pageSize": 2})).await;
    let names: Vec<_> = (0..9).map(|n| format!("c{n}")).collect();
    join_all(names.iter().map(|name| api.create(name))).await;
    assert_eq!(yard.azure.requests("GET", "/operations/").await.len(), 0);

    // With one cluster to follow among five pages, reading it is cheaper than listing.
    yard.azure.hold_next_create().await;
    let job = api.begin_create(&spec("alone")).await;
    yard.azure.has_received(6, "GET", "/managedClusters/alone").await;
    yard.azure.release().await;
    api.succeeds(&job).await;
}

#[tokio::test]
async fn a_create_that_lists_leave_out_is_followed_by_its_operation() {
    let (yard, api) = Yard::start().await;
    yard.azure.configure(json!({"listsNewClusters": false})).await;
    api.create("unlisted").await;
    assert!(!yard.azure.requests("GET", "/operations/").await.is_empty());
}

#[tokio::test]
async fn when_azure_reports_little_left_fleetyard_leaves_it_to_others() {
    let yard = Yard::at_speed(1.0).await;
    let api = yard.replica().await;
    let headers = json!({"x-ms-ratelimit-remaining-subscription-writes": "0"});
    yard.azure
        .on(
            "PUT",
            "/resourceGroups/",
            json!({"reply": {"status": 201, "headers": headers}, "arrivesAfter": 0}),
        )
        .await;
    let job = api.begin_create(&spec("polite")).await;
    api.waits_for(&job, "budget").await;
    assert!(yard.azure.cluster_puts().await.is_empty());
}

#[tokio::test]
async fn one_teams_burst_does_not_put_another_teams_write_behind_it() {
    let yard = Yard::at_speed(1.0).await;
    let api = yard.replica().await;
    yard.azure.create_group("all").await;
    let of_team = |team: &str, n: usize| {
        spec_with(&format!("{team}-{n}"), json!({"team": team, "aks": {"resourceGroup": "all"}}))
    };
    yard.azure.on_cluster_put(throttled_for(4)).await;
    api.waits_for(&api.begin_create(&of_team("big", 0)).await, "throttled").await;
    for n in 1..100 {
        api.begin_create(&of_team("big", n)).await;
    }
    api.begin_create(&of_team("small", 0)).await;
    // On a busy machine, the burst is under way before the small team's request is stored.
    let sent_already = yard.azure.cluster_puts().await.len();

    yard.azure.has_received(1, "PUT", "/small-0").await;
    let puts = yard.azure.cluster_puts().await;
    let place = puts.iter().position(|put| text(&put["path"]).ends_with("small-0")).unwrap();
    let went_first = place.saturating_sub(sent_already);
    assert!(went_first < 60, "{went_first} of the burst's waiting writes went first");
}
