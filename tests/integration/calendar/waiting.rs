//! Changes with `?when=window`.

use std::time::Duration;

use fleetyard::calendar::Zone;
use fleetyard::input::Timestamp;
use serde_json::{Value, json};

use crate::gitops::config;
use crate::harness::*;

/// Returns a daily window of six hours that opens so many hours from now.
pub fn window_in(hours: u64) -> Value {
    let opens = Zone::default().local(Timestamp::now() + Duration::from_hours(hours));
    json!({"window": {"start": opens.strftime("%H:%M").to_string(), "duration": "6h"}})
}

async fn open_window(api: &Api, name: &str) {
    let patch = json!({"maintenance": window_in(23)});
    api.succeeds(&api.patch(&format!("/clusters/{name}"), &patch).await.job()).await;
}

fn scale(count: u32) -> Value {
    json!({"aks": {"nodePools": {"system": {"count": count}}}})
}

#[tokio::test]
async fn a_change_waits_for_the_window_through_a_crash_and_blocks_nothing() {
    let yard = Yard::new().await.set("JOBS_DEADLINE", "10m");
    let api = yard.replica().await;
    let file = spec_with("shop", json!({"maintenance": window_in(8), "aks": {"tags": {"a": "1"}}}));
    // A create has nothing to disrupt, and so does not wait.
    api.succeeds(&api.put("/clusters/shop?when=window", &file).await.job()).await;

    let platform = json!({"git": {"url": "https://git.example.com/p", "ref": {"branch": "main"}, "httpsUser": "u", "httpsKey": "late-night-secret"}});
    let scaled = merged(merged(file, &scale(5)), &json!({"gitops": {"platform": platform}}));
    let plan = api.put("/clusters/shop?when=window&dryRun", &scaled).await.expect(200);
    assert_mentions(&plan["warningDetails"], "WaitsForWindow");
    let regretted = merged(scaled.clone(), &json!({"aks": {"tier": "standard"}}));
    let withdrawn = api
        .put(
            "/clusters/shop?when=window",
            &merged(regretted, &json!({"gitops": null, "aks": {"nodePools": null}})),
        )
        .await
        .job();
    assert_mentions(&api.put("/clusters/shop?dryRun", &scaled).await.expect(200), "ChangeWaiting");
    let keyed = api.with("idempotency-key", "once");
    let accepted = keyed.put("/clusters/shop?when=Window", &scaled).await.expect(202);
    let job = text(&accepted["url"]);
    assert_eq!(keyed.put("/clusters/shop?when=window", &scaled).await.job(), job);
    keyed.put("/clusters/shop", &scaled).await.problem(422, "IdempotencyKeyReused");
    api.fails_with(&withdrawn, "JobSuperseded").await;
    let opens = text(&scaled["maintenance"]["window"]["start"]);
    assert_mentions(&accepted["waitingFor"], &format!("T{opens}:00Z"));
    assert_eq!(
        (&accepted["kind"], &accepted["cluster"]),
        (&json!("cluster.scheduled"), &json!("shop"))
    );
    assert_hides(&yard.dump().await, "late-night-secret");

    // The spec is untouched, and other changes go ahead. The `PUT` will not take them back.
    api.change("shop", json!({"tags": {"a": "2"}})).await;
    let cluster = api.cluster("shop").await;
    assert_eq!(cluster["status"]["phase"], "ready");
    assert_eq!(cluster["aks"]["nodePools"]["system"]["count"], 3);
    let canceled = api.act("/clusters/shop/stop?when=window").await.job();
    api.cancel(&canceled).await;
    api.ends_as(&canceled, "canceled").await;
    api.act(&format!("{canceled}/retry")).await.problem(409, "WrongClusterKind");

    // The wait has outlasted the job's deadline many times over.
    eventually("the job to sleep", async || {
        let statement = "UPDATE jobs SET started_at = now() - interval '3 days' WHERE kind = 'cluster.scheduled'
                         AND idle AND NOT leased AND run_at > now() + interval '7 hours' RETURNING 1";
        sqlx::query(statement).fetch_optional(&yard.db).await.unwrap()
    })
    .await;
    drop(api);
    let (api, _second) = (yard.replica().await, yard.replica().await);
    open_window(&api, "shop").await;
    let id = api.succeeds(job).await["id"].take();
    let children = api.get(&format!("/jobs?parent={}", text(&id))).await.expect(200);
    assert_eq!(each(&children["items"], "kind"), json!(["cluster.update"]));
    let cluster = api.cluster("shop").await;
    assert_eq!(yard.azure.cluster("shop").await["tags"]["a"], "2");
    assert_eq!(cluster["status"]["nodePools"]["system"]["count"], 5);
    assert_eq!(cluster["gitops"]["platform"]["git"]["httpsKey"], "(set)");
    assert_eq!(
        (cluster["status"]["phase"].as_str(), yard.sealed_secrets().await),
        (Some("ready"), 1)
    );
}

#[tokio::test]
async fn a_waiting_change_fails_with_no_write_when_its_grounds_are_gone() {
    let (yard, api) = Yard::start().await;
    let pools = json!({"system": {}, "work": {"count": 1}});
    let more = json!({"team": "a", "maintenance": window_in(8), "aks": {"nodePools": pools}});
    api.create_from(&spec_with("shop", more)).await;
    let later = "/clusters/shop?when=window";

    api.patch("/clusters/shop?when=", &scale(4)).await.problem(400, "InvalidQuery");
    assert_eq!(api.patch(later, &scale(5000)).await.faults(), ["#/aks/nodePools/system/count"]);
    let removal = json!({"aks": {"nodePools": {"work": null}}});
    api.patch(later, &removal).await.problem(409, "ConfirmationRequired");
    let never = json!({"maintenance": {"freezes": [{"from": "2020-01-01", "to": "9999-12-31"}]}});
    assert_eq!(api.patch("/clusters/shop", &never).await.faults(), ["#/maintenance/freezes"]);

    let overtaken = api.patch(later, &scale(4)).await.job();
    let repeated = api.patch(later, &scale(5)).await.job();
    api.fails_with(&overtaken, "JobSuperseded").await;
    api.change("shop", scale(2)["aks"].take()).await;
    api.fails_with(&repeated, "JobSuperseded").await;

    let key = api
        .post("/api-keys", &json!({"name": "ci", "role": "operator", "teams": ["a"]}))
        .await
        .expect(201);
    let revoked = api.with_key(text(&key["key"])).patch(later, &scale(6)).await.job();
    api.delete(&format!("/api-keys/{}", text(&key["id"]))).await.expect(204);
    // Stopping the cluster needed no consent when it was asked for.
    let unconfirmed = api.act("/clusters/shop/stop?when=window").await.job();
    api.succeeds(&api.patch("/clusters/shop", &json!({"deletionProtection": true})).await.job())
        .await;
    let work = json!({"aks": {"nodePools": {"work": {"count": 9}}}});
    let over_limit = api.patch(later, &work).await.job();

    drop(api);
    let yard = yard.set("POLICY_TEAMS", "'*': {maxNodes: 5}");
    let api = yard.replica().await;
    let writes = yard.azure.writes_during(async {
        open_window(&api, "shop").await;
        api.fails_with(&revoked, "CallerRevoked").await;
        api.fails_with(&unconfirmed, "ConfirmationRequired").await;
        api.fails_with(&over_limit, "PolicyViolation").await;
    });
    let mut writes = writes.await;
    writes.retain(|write| !write.to_string().contains("maintenanceConfigurations"));
    assert_eq!((json!(writes), yard.sealed_secrets().await), (json!([]), 0));

    let closed = json!({"maintenance": window_in(8)});
    api.succeeds(&api.patch("/clusters/shop", &closed).await.job()).await;
    let of_old_team = api.patch(later, &scale(1)).await.job();
    api.succeeds(&api.patch("/clusters/shop", &json!({"team": "b"})).await.job()).await;
    api.fails_with(&of_old_team, "JobSuperseded").await;

    api.succeeds(&api.patch("/clusters/shop", &json!({"maintenance": null})).await.job()).await;
    api.patch(later, &scale(3)).await.problem(409, "NoMaintenanceWindow");
}

#[tokio::test]
async fn a_waiting_put_makes_the_removals_that_it_planned_and_no_others() {
    let (yard, api) = Yard::start().await;
    let file = spec_with(
        "shop",
        json!({"maintenance": window_in(8), "aks": {"nodePools": {"system": {}}}}),
    );
    let flux = |name: &str| json!({"gitops": {name: config("azure", json!({}))}});
    let with_flux = merged(file.clone(), &flux("one"));
    api.create_from(&merged(with_flux.clone(), &json!({"aks": {"nodePools": {"work": {}}}}))).await;
    let refusal = json!({"status": 400, "body": {"code": "Refused"}});
    yard.azure.on("DELETE", "/agentPools/work", json!({"reply": refusal})).await;
    let removal = api.put("/clusters/shop?confirmRemove=true", &with_flux).await.job();
    api.fails_with(&removal, "Refused").await;

    let later = "/clusters/shop?when=window&confirmRemove=true&confirmPrune=true";
    let job = api.put(later, &file).await.job();
    api.patches("/clusters/shop", flux("two")).await;
    open_window(&api, "shop").await;
    api.succeeds(&job).await;
    let cluster = api.cluster("shop").await;
    assert!(
        cluster["gitops"]["one"].is_null() && cluster["gitops"]["two"].is_object(),
        "{cluster:#}"
    );
    assert_eq!(yard.azure.pools("shop").await["work"], Value::Null);
}

#[tokio::test]
async fn an_operators_waiting_put_leaves_an_admins_change_of_a_locked_configuration() {
    let (_yard, api) = Yard::start().await;
    let file = |branch: &str| {
        let locked = config("azure", json!({"locked": true, "git": {"ref": {"branch": branch}}}));
        spec_with(
            "shop",
            json!({"team": "a", "maintenance": window_in(8), "gitops": {"platform": locked}}),
        )
    };
    let first = file("v1");
    api.create_from(&first).await;
    let second = merged(first.clone(), &json!({"gitops": file("v2")["gitops"]}));
    let admins = api.put("/clusters/shop?when=window", &second).await.job();
    let labeled = merged(first, &json!({"labels": {"env": "dev"}}));
    let operator = api.as_a("operator", &["a"]).await;
    let operators = operator.put("/clusters/shop?when=window", &labeled).await.job();

    open_window(&api, "shop").await;
    api.succeeds(&admins).await;
    api.succeeds(&operators).await;
    let cluster = api.cluster("shop").await;
    assert_eq!(cluster["gitops"]["platform"]["git"]["ref"]["branch"], "v2");
    assert_eq!(cluster["labels"]["env"], "dev");
}

#[tokio::test]
async fn a_change_learns_how_long_it_takes_although_azure_is_down_when_it_is_sent() {
    let (yard, api) = Yard::start().await;
    let pools = json!({"kubernetesVersion": "1.35"});
    api.create_from(&spec_with("shop", json!({"maintenance": window_in(8), "aks": pools}))).await;
    let down = json!({"times": 10_000, "reply": {"status": 503, "body": {"code": "Down"}}});
    yard.azure.on("GET", "/managedClusters/shop", down).await;
    let upgrade = json!({"aks": {"kubernetesVersion": "1.36"}});
    let job = api.patch("/clusters/shop?when=window", &upgrade).await.job();
    api.waits_for(&job, "Another try at the change's plan").await;

    yard.azure.clear_faults().await;
    api.waits_for(&job, "The maintenance window").await;
    assert!(
        api.get(&job).await.expect(200)["steps"].as_array().is_some_and(|steps| steps.len() == 2)
    );
}

#[tokio::test]
async fn a_configuration_that_is_added_again_supersedes_its_waiting_removal() {
    let (yard, api) = Yard::start().await;
    let file = spec_with("shop", json!({"maintenance": window_in(8)}));
    let flux = json!({"gitops": {"one": config("azure", json!({}))}});
    api.create_from(&merged(file.clone(), &flux)).await;
    let refusal = json!({"reply": {"status": 400, "body": {"code": "Refused"}}});
    yard.azure.on("DELETE", "/fluxConfigurations/one", refusal).await;
    let at_once = "/clusters/shop?confirmRemove=true&confirmPrune=true";
    api.fails_with(&api.put(at_once, &file).await.job(), "Refused").await;

    let job = api.put(&format!("{at_once}&when=window"), &file).await.job();
    api.patches("/clusters/shop", flux).await;
    api.fails_with(&job, "JobSuperseded").await;
}

#[tokio::test]
async fn a_change_notices_its_childs_end_although_the_wake_up_is_lost() {
    let (yard, api) = Yard::start().await;
    api.create_from(&spec_with("shop", json!({"maintenance": window_in(23)}))).await;
    yard.azure.on("PUT", "/agentPools/", json!({"hold": true})).await;
    let job = api.patch("/clusters/shop?when=window", &scale(5)).await.job();
    yard.azure.has_received(1, "PUT", "/agentPools/").await;
    api.waits_for(&job, "(cluster.update) to finish").await;

    // A child wakes only the job that it names as its parent.
    sqlx::query("UPDATE jobs SET parent = NULL").execute(&yard.db).await.unwrap();
    yard.azure.release().await;
    api.succeeds(&job).await;
}
