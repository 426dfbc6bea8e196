//! Management locks.

use super::*;
use crate::harness::landing_zone::*;

#[tokio::test]
async fn a_lock_shows_in_the_plan_of_a_delete_or_a_replacement_and_nothing_is_written() {
    let (yard, api) = start_with(json!({"monitoring": {}})).await;
    let larger = json!({"nodePools": {"system": {"vmSize": "Standard_D8s_v5"}}});
    let subscription = format!("/subscriptions/{SUBSCRIPTION}");
    for scope in [demo(), group_path("DEMO"), subscription, group_path("MC_demo_demo_westeurope")] {
        let lock = yard.azure.lock(&scope, "keep", "CanNotDelete").await;
        let delete = api.delete("/clusters/demo?dryRun=true").await.expect(200);
        for plan in [delete, api.plan("demo", larger.clone()).await] {
            assert_mentions(check(&plan, "locks", "failed"), "CanNotDelete lock 'keep'");
        }
        let job = async {
            api.fails_with(&api.delete("/clusters/demo").await.job(), "ScopeLocked").await
        };
        assert_eq!(yard.azure.writes_during(job).await, [Value::Null; 0]);
        api.change("demo", json!({"tags": {"locked": scope.len().to_string()}})).await;
        yard.azure.remove(&lock).await;
    }
    yard.azure.lock(&group_path("demo2"), "neighbour", "ReadOnly").await;
    api.destroy("demo").await;
}

#[tokio::test]
async fn a_lock_that_comes_after_the_plan_fails_the_job_at_once_and_by_name() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.on_cluster_put(json!({"hold": true})).await;
    let job = api.begin_change("demo", version("1.36")).await;
    api.waits_for(&job, "Azure is upgrading").await;
    yard.azure.lock(&group_path("demo"), "freeze", "ReadOnly").await;
    yard.azure.release().await;

    let error = api.fails_with(&job, "ScopeLocked").await;
    assert_mentions(&error["message"], "ReadOnly lock 'freeze'");
    assert_eq!(yard.azure.requests("PUT", "/agentPools/").await.len(), 1);
    check(&api.plan("demo", version("1.36")).await, "locks", "failed");
}

#[tokio::test]
async fn a_locked_network_keeps_its_role_assignment_but_not_the_cluster() {
    let (yard, api) = start_in_landing_zone().await;
    api.create_from(&aks_spec("demo", json!({"network": on_subnet("large", json!({}))}))).await;
    yard.azure.lock(&group_path("spoke"), "landing-zone", "CanNotDelete").await;
    assert_mentions(&api.destroy("demo").await["warnings"], "lock 'landing-zone'");
    assert!(!items(&yard.azure.resource_names().await).contains(&json!("demo")));
}

#[tokio::test]
async fn a_lock_on_one_part_of_a_self_managed_cluster_stops_its_whole_delete() {
    let (yard, api) = crate::self_managed::start_with(json!({})).await;
    let resources = yard.azure.api.get("/_simulator/resources").await.expect(200);
    let address =
        items(&resources).iter().find(|own| own["type"] == "Microsoft.Network/publicIPAddresses");
    yard.azure.lock(text(&address.unwrap()["id"]), "keep", "CanNotDelete").await;
    let job =
        async { api.fails_with(&api.delete("/clusters/own").await.job(), "ScopeLocked").await };
    assert_eq!(yard.azure.writes_during(job).await, [Value::Null; 0]);
}

#[tokio::test]
async fn locks_that_cannot_be_listed_block_nothing() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.withhold(&["*/read", "Microsoft.Authorization/locks/read"]).await;
    check(&api.delete("/clusters/demo?dryRun=true").await.expect(200), "locks", "unknown");
    api.destroy("demo").await;
}

#[tokio::test]
async fn a_record_whose_create_a_lock_stopped_can_be_deleted() {
    let (yard, api) = start_in_landing_zone().await;
    yard.azure.create_group("demo").await;
    yard.azure.lock(&group_path("demo"), "freeze", "ReadOnly").await;
    let spec = aks_spec("demo", json!({"network": on_subnet("large", json!({}))}));
    api.fails_with(&api.begin_create(&spec).await, "ScopeLocked").await;
    api.destroy("demo").await;
}

#[tokio::test]
async fn a_read_only_lock_on_the_nodes_group_shows_in_the_plan_of_an_upgrade() {
    let (yard, api) = start_with(json!({})).await;
    yard.azure.lock(&group_path("MC_demo_demo_westeurope"), "freeze", "ReadOnly").await;
    // A list of locks is kept for a while, unless the plan deletes something.
    api.delete("/clusters/demo?dryRun=true").await.expect(200);
    assert_mentions(check(&api.plan("demo", version("1.36")).await, "locks", "failed"), "freeze");
}
