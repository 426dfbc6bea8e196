//! Other people's operations, Azure's own repairs, and cancels.

use super::*;

fn scale_to(count: u32) -> Value {
    json!({"nodePools": {"system": {"count": count}}})
}

fn not_allowed(status: u16, message: &str) -> Value {
    json!({"reply": {"status": status, "body": {"code": "OperationNotAllowed", "message": message}}})
}

#[tokio::test]
async fn another_partys_operation_is_waited_for_and_never_aborted() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.hold_next_create().await;
    yard.azure
        .put(&demo(), merged(yard.azure.cluster("demo").await, &json!({"tags": {"theirs": "1"}})))
        .await;

    let canceled = api.begin_change("demo", scale_to(4)).await;
    api.waits_for(&canceled, "Another operation").await;
    api.cancel(&canceled).await;
    api.ends_as(&canceled, "canceled").await;

    let job = api.begin_change("demo", scale_to(5)).await;
    api.waits_for(&job, "Another operation").await;
    yard.azure.release().await;
    api.succeeds(&job).await;
    assert_eq!(
        each(&yard.azure.operations().await, "status"),
        json!(["Succeeded", "Succeeded", "Succeeded"])
    );
    api.act(&format!("{canceled}/retry")).await.problem(409, "JobSuperseded");
}

#[tokio::test]
async fn operation_not_allowed_is_waited_out_only_when_it_names_an_operation() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure
        .on(
            "PUT",
            "/agentPools/",
            not_allowed(409, "There's an in progress upgrade node pool operation."),
        )
        .await;
    assert_eq!(yard.azure.writes_during(api.change("demo", scale_to(4))).await.len(), 2);

    yard.azure
        .on("PUT", "/agentPools/", not_allowed(400, "It would exceed the approved cores quota."))
        .await;
    api.fails_with(&api.begin_change("demo", scale_to(5)).await, "OperationNotAllowed").await;
}

#[tokio::test]
async fn a_change_made_between_the_look_and_the_write_survives() {
    let (yard, api) = start_with(json!({})).await;
    let stale =
        json!({"reply": {"status": 412, "body": {"code": "PreconditionFailed"}}, "times": 1000});
    yard.azure.on_cluster_put(stale).await;
    let job = api.begin_change("demo", json!({"tier": "standard"})).await;
    yard.azure.has_received(2, "PUT", "/managedClusters/").await;
    yard.azure.tamper(&demo(), json!({"eTag": "other", "tags": {"theirs": "1"}})).await;
    yard.azure.clear_faults().await;
    api.succeeds(&job).await;
    assert_eq!(yard.azure.cluster("demo").await["tags"]["theirs"], "1");
}

#[tokio::test]
async fn a_cancel_aborts_the_pools_operation_and_leaves_drift_that_a_retry_clears() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.on("PUT", "/agentPools/", json!({"hold": true})).await;
    let job = api.begin_change("demo", scale_to(9)).await;
    api.waits_for(&job, "updating the pool").await;
    api.cancel(&job).await;
    api.ends_as(&job, "canceled").await;
    assert_eq!(yard.azure.requests("POST", "/agentPools/system/abort").await.len(), 1);
    yard.azure.is_idle().await;
    assert_eq!(each(&api.drift("demo").await, "path"), json!(["aks.nodePools.system.count"]));

    api.succeeds(&api.retry(&job).await).await;
    api.assert_settled("demo").await;
}

#[tokio::test]
async fn a_failed_create_that_azure_repairs_in_the_grace_succeeds() {
    let yard = Yard::at_speed(40.0).await;
    let api = yard.replica().await;
    yard.azure.on_cluster_put(failure("CreateVMSSAgentPoolFailed")).await;
    let job = api.begin_create(&spec("demo")).await;
    api.waits_for(&job, "may still repair").await;
    repair(&yard).await;
    api.succeeds(&job).await;
}

async fn repair(yard: &Yard) {
    yard.azure.tamper_with_pool("demo", "system", json!({"provisioningState": "Succeeded"})).await;
    yard.azure.tamper(&demo(), json!({"properties": {"provisioningState": "Succeeded"}})).await;
}

#[tokio::test]
async fn a_failed_create_that_azure_repairs_later_shows_ready_and_a_retry_does_the_rest() {
    let (yard, api) = start().await;
    yard.azure.on_cluster_put(failure("CreateVMSSAgentPoolFailed")).await;
    let job = api.begin_create(&aks_spec("demo", json!({"monitoring": {}}))).await;
    api.fails_with(&job, "CreateVMSSAgentPoolFailed").await;
    repair(&yard).await;
    api.run("demo", "refresh").await;
    assert_eq!(api.phase("demo").await, "ready");

    let writes =
        yard.azure.writes_during(async { api.succeeds(&api.retry(&job).await).await }).await;
    assert_eq!(brief(&writes), ["PUT ContainerInsightsExtension"]);
    api.act(&format!("{job}/retry")).await.problem(409, "JobSuperseded");
}

#[tokio::test]
async fn forgetting_a_cluster_during_its_create_aborts_nothing() {
    let (yard, api) = start().await;
    yard.azure.hold_next_create().await;
    api.waits_for(&api.begin_create(&spec("demo")).await, "creating the cluster").await;
    api.succeeds(&api.delete("/clusters/demo?orphan=true").await.job()).await;
    assert_eq!(each(&yard.azure.operations().await, "status"), json!(["InProgress"]));
}

#[tokio::test]
async fn a_change_that_is_canceled_between_its_attempts_is_not_restarted_by_another() {
    let yard = Yard::at_speed(30.0).await;
    let api = yard.replica().await;
    api.create("a").await;
    yard.azure
        .on(
            "PUT",
            "/agentPools/system",
            json!({"times": 9, "failWith": {"code": "InternalServerError"}}),
        )
        .await;
    let job = api.begin_change("a", json!({"nodePools": {"system": {"count": 5}}})).await;
    api.waits_for(&job, "Attempt 2").await;
    api.cancel(&job).await;
    api.ends_as(&job, "canceled").await;
    let other =
        api.begin_change("a", json!({"nodePools": {"system": {"labels": {"a": "b"}}}})).await;
    api.fails_with(&other, "EarlierChangeUnfinished").await;
}
