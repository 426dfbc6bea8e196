//! Clusters that sleep on a schedule.

use std::time::Duration;

use fleetyard::calendar::Zone;
use fleetyard::input::Timestamp;
use serde_json::{Value, json};

use crate::harness::*;

/// Returns a daily schedule whose stop and start last fired so many hours ago.
fn fired(stop: u64, start: u64) -> Value {
    let line = |hours| {
        let time = Zone::default().local(Timestamp::now() - Duration::from_hours(hours));
        format!("{} {} * * *", time.minute(), time.hour())
    };
    json!({"stop": line(stop), "start": line(start)})
}

/// Makes it as if Fleetyard had been down for a week, in which nobody touched the cluster. It
/// returns once a replica has dealt with that.
async fn miss_a_week(yard: &Yard, age_of_jobs: &str) {
    let statement = sqlx::query(
        "WITH aged AS (UPDATE jobs SET created_at = created_at - $1::interval)
         UPDATE clusters SET power_due_at = now() - interval '7 days'",
    );
    statement.bind(age_of_jobs).execute(&yard.db).await.unwrap();
    eventually("the schedule to be followed", async || {
        let query = sqlx::query("SELECT FROM clusters WHERE power_due_at > now()");
        query.fetch_optional(&yard.db).await.unwrap()
    })
    .await;
}

async fn scheduled_jobs(api: &Api) -> Vec<Value> {
    let mut jobs = items(&api.get("/jobs").await.expect(200)["items"]).to_vec();
    jobs.retain(|job| job["createdBy"] == "power schedule");
    jobs
}

#[tokio::test]
async fn after_downtime_a_cluster_goes_once_to_the_state_that_is_due() {
    let (yard, api) = Yard::start().await;
    let _second = yard.replica().await;
    let operator = api.as_a("operator", &["a"]).await;
    operator.create_from(&spec_with("dev", json!({"power": fired(1, 5)}))).await;
    assert_eq!(api.phase("dev").await, "ready", "a new schedule waits for its next event");

    yard.azure.on("PUT", "agentPools", json!({"hold": true})).await;
    let scaling = api.begin_change("dev", json!({"nodePools": {"system": {"count": 4}}})).await;
    miss_a_week(&yard, "7 days").await;
    let stops = scheduled_jobs(&api).await;
    assert_eq!(each(&json!(stops), "kind"), json!(["cluster.stop"]));
    assert_mentions(&stops[0]["waitingFor"], "cluster.update");
    yard.azure.has_received(1, "PUT", "agentPools").await;
    yard.azure.release().await;
    api.succeeds(&scaling).await;
    api.succeeds(text(&stops[0]["url"])).await;
    assert_eq!(api.phase("dev").await, "stopped");

    // A start by hand holds until the next stop.
    api.run("dev", "start").await;
    miss_a_week(&yard, "0").await;
    assert_eq!((scheduled_jobs(&api).await.len(), api.phase("dev").await), (1, json!("ready")));

    let protect = json!({"deletionProtection": true});
    operator.patch("/clusters/dev", &protect).await.problem(403, "Forbidden");
    api.succeeds(&api.patch("/clusters/dev", &protect).await.job()).await;
    operator.patch("/clusters/dev", &json!({"power": fired(2, 5)})).await.problem(403, "Forbidden");
    miss_a_week(&yard, "7 days").await;
    api.succeeds(text(&scheduled_jobs(&api).await[0]["url"])).await;
    assert_eq!(api.phase("dev").await, "stopped");

    // A change that waits for the window waits for the cluster to wake too.
    let always = json!({"window": {"start": "00:00", "duration": "24h"}});
    let wakes = json!({"power": fired(5, 1), "maintenance": always});
    api.succeeds(&api.patch("/clusters/dev", &wakes).await.job()).await;
    let tagging =
        api.patch("/clusters/dev?when=window", &json!({"aks": {"tags": {"a": "1"}}})).await.job();
    api.waits_for(&tagging, "The sleeping cluster to start").await;
    miss_a_week(&yard, "7 days").await;
    api.succeeds(&tagging).await;
    let jobs = scheduled_jobs(&api).await;
    assert_eq!(
        each(&json!(jobs), "kind"),
        json!(["cluster.start", "cluster.stop", "cluster.stop"])
    );
    api.succeeds(text(&jobs[0]["url"])).await;
}

#[tokio::test]
async fn a_schedule_starts_a_cluster_whose_last_start_failed() {
    let (yard, api) = Yard::start().await;
    api.create_from(&spec_with("dev", json!({"power": fired(5, 1)}))).await;
    api.run("dev", "stop").await;
    let failure = json!({"failWith": {"code": "AllocationFailed", "message": "No capacity."}});
    yard.azure.on("POST", "/managedClusters/dev/start", failure).await;
    api.ends_as(&api.act("/clusters/dev/start").await.job(), "failed").await;

    miss_a_week(&yard, "7 days").await;
    let jobs = scheduled_jobs(&api).await;
    assert_eq!(each(&json!(jobs), "kind"), json!(["cluster.start"]));
    api.succeeds(text(&jobs[0]["url"])).await;
    assert_eq!(api.phase("dev").await, "ready");
}
