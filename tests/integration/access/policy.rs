use futures_util::future::join_all;

use super::*;
use crate::harness::landing_zone::{dns_zone, identity, on_subnet, workspace};

async fn under(teams: Value) -> (Yard, Replica) {
    let yard = Yard::new().await.set("POLICY_TEAMS", &teams.to_string());
    let api = yard.replica().await;
    (yard, api)
}

/// Returns the sorted pointers of the policy's breaches.
#[track_caller]
pub fn breaches(reply: Reply) -> Vec<String> {
    let mut pointers: Vec<String> =
        serde_json::from_value(each(&reply.problem(403, "PolicyViolation")["errors"], "pointer"))
            .unwrap();
    pointers.sort();
    pointers
}

fn of_red(name: &str, aks: Value) -> Value {
    spec_with(name, json!({"team": "red", "aks": aks}))
}

#[tokio::test]
async fn every_breach_is_listed_in_any_spelling_and_a_dry_run_shows_them_without_asking_azure() {
    let rules = json!({
        "subscriptions": [SUBSCRIPTION], "resourceGroups": ["Red-*"], "locations": ["North Europe"], "vmSizes": ["standard_d?s_v5"],
        "requiredTags": ["Owner"], "requireEntra": true, "maxNodes": 10,
    });
    let (yard, api) = under(json!({"red": rules})).await;
    let wrong = of_red(
        "other",
        json!({
            "subscriptionId": "22222222-2222-2222-2222-222222222222",
            "nodePools": {"system": {"vmSize": "Standard_E64s_v5", "autoscaling": {"min": 1, "max": 11}}},
            "network": on_subnet("large", json!({})), "identity": {"userAssignedId": identity()},
            "apiServer": {"private": true, "privateDnsZoneId": dns_zone()}, "monitoring": {}, "tags": {"owner": " "},
        }),
    );
    let fields = [
        "apiServer/privateDnsZoneId",
        "entra",
        "identity/userAssignedId",
        "location",
        "monitoring/workspaceId",
        "network/subnetId",
        "nodePools",
        "nodePools/system/vmSize",
        "resourceGroup",
        "subscriptionId",
        "tags/Owner",
    ];
    assert_eq!(
        breaches(api.post("/clusters", &wrong).await),
        fields.map(|field| format!("#/aks/{field}"))
    );
    let plan = api.post("/clusters?dryRun=true", &wrong).await.expect(200);
    assert_eq!(
        json!([
            plan["checks"][0]["name"],
            plan["checks"][0]["status"],
            yard.azure.stats().await["requests"]
        ]),
        json!(["policy", "failed", 0])
    );
    let own = merged(
        crate::self_managed::request(
            json!({"location": "northeurope", "resourceGroup": "red-own", "tags": {"owner": "a"}, "controlPlane": {"vmSize": "Standard_E4s_v5"}}),
        ),
        &json!({"team": "red"}),
    );
    assert_eq!(
        breaches(api.post("/clusters", &own).await),
        ["#/selfManaged/controlPlane/vmSize", "#/selfManaged/entra"]
    );

    let right =
        of_red("red-1", json!({"location": "northeurope", "tags": {"OWNER": "a"}, "entra": {}}));
    let plan = api.post("/clusters?dryRun=true", &right).await.expect(200);
    assert_eq!(
        json!(items(&plan["checks"]).last()),
        json!({"name": "policy", "status": "passed", "code": null, "detail": "The team's policy allows the request."})
    );
    api.create_from(&right).await;
    assert_eq!(
        breaches(api.patch("/clusters/red-1", &json!({"aks": {"tags": {"OWNER": null}}})).await),
        ["#/aks/tags/Owner"]
    );
    let options = |subscription| format!("/azure/{subscription}/locations/westeurope/options");
    api.with("x-act-as-team", "red")
        .get(&options("22222222-2222-2222-2222-222222222222"))
        .await
        .problem(404, "SubscriptionNotFound");
}

#[tokio::test]
async fn what_a_team_may_refer_to_it_may_not_create_or_create_in() {
    let (yard, api) = under(
        json!({"red": {"resourceGroups": ["red-*"], "mayReferTo": [group_path("SPOKE") + "/"]}}),
    )
    .await;
    yard.azure.lay_out_landing_zone().await;
    api.create_from(&of_red("red-1", json!({"network": on_subnet("large", json!({}))}))).await;
    assert_eq!(
        breaches(api.post("/clusters", &of_red("spoke", json!({}))).await),
        ["#/aks/resourceGroup"]
    );
    let next_door = workspace("logs").replace("/spoke/", "/spoke-2/");
    assert_eq!(
        breaches(
            api.post(
                "/clusters",
                &of_red("red-2", json!({"monitoring": {"workspaceId": next_door}}))
            )
            .await
        ),
        ["#/aks/monitoring/workspaceId"]
    );

    let job = api
        .begin_create(&of_red("red-2", json!({"monitoring": {"workspaceId": workspace("logs")}})))
        .await;
    api.fails_with(&job, "PolicyViolation").await;
    assert_eq!(yard.azure.requests("PUT", "/workspaces/").await, [] as [Value; 0]);
    yard.azure.put(&workspace("logs"), json!({"location": "westeurope"})).await;
    api.succeeds(&api.retry(&job).await).await;
}

#[tokio::test]
async fn limits_hold_under_requests_at_once_on_two_replicas_and_on_a_change_of_team() {
    let (yard, api) = under(json!({"red": {"maxClusters": 3, "maxNodes": 13}, "blue": {}})).await;
    let replicas = [&api, &yard.replica().await];
    let creates = (0..12).map(async |number| {
        replicas[number % 2].post("/clusters", &of_red(&format!("red-{number}"), json!({}))).await
    });
    let jobs = Vec::from_iter(
        join_all(creates).await.into_iter().filter(|reply| reply.status != 403).map(Reply::job),
    );
    assert_eq!(jobs.len(), 3);
    join_all(jobs.iter().map(|job| api.succeeds(job))).await;

    let names = api.names("/clusters").await;
    let grow = json!({"aks": {"nodePools": {"system": {"count": 5}}}});
    let patches = items(&names).iter().zip(0..).map(async |(name, number)| {
        replicas[number % 2].patch(&format!("/clusters/{}", text(name)), &grow).await.status
    });
    let mut statuses = join_all(patches).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [202, 202, 403]);

    api.create_from(&spec_with("blue-1", json!({"team": "blue"}))).await;
    assert_eq!(
        breaches(api.patch("/clusters/blue-1", &json!({"team": "red"})).await),
        ["#/aks/nodePools", "#/team"]
    );
    assert_eq!(
        breaches(api.patch("/clusters/blue-1", &json!({"team": "green"})).await),
        ["#/team"]
    );
}

#[tokio::test]
async fn a_cluster_from_before_its_policy_can_shrink_and_go_but_not_grow() {
    let (yard, api) = Yard::start().await;
    for team in ["red", "green"] {
        api.create_from(&spec_with(team, json!({"team": team}))).await;
    }
    drop(api);
    let api = yard.set("POLICY_TEAMS", "red: {maxNodes: 1, locations: [eastus]}").replica().await;
    let count = |count| json!({"aks": {"nodePools": {"system": {"count": count}}}});
    api.patches("/clusters/red", count(2)).await;
    assert_eq!(breaches(api.patch("/clusters/red", &count(3)).await), ["#/aks/nodePools"]);

    assert_mentions(
        &api.post("/clusters", &spec("new")).await.problem(403, "PolicyViolation"),
        "'default' has no policy",
    );
    assert_eq!(breaches(api.patch("/clusters/green", &count(4)).await), ["#/team"]);
    api.patches("/clusters/green", json!({"labels": {"a": "b"}})).await;
    api.destroy("green").await;
}

#[tokio::test]
async fn serve_with_no_policy_creates_nothing() {
    let api = Yard::new().await.set("POLICY_TEAMS", "").replica().await;
    api.post("/clusters", &spec("new")).await.problem(403, "PolicyViolation");
}

#[tokio::test]
async fn only_admins_set_change_or_remove_a_reserved_label() {
    let api = Yard::new()
        .await
        .set("POLICY_RESERVED_LABELS", "ring,platform.example.com/*")
        .replica()
        .await;
    let red = api.as_a("operator", &["red"]).await;
    red.post("/clusters", &spec_with("a", json!({"labels": {"platform.example.com/tier": "1"}})))
        .await
        .problem(403, "Forbidden");
    api.create_from(&spec_with("a", json!({"team": "red", "labels": {"ring": "0"}}))).await;
    for labels in [json!({"ring": "1"}), json!({" ring ": "1", "ring": null}), Value::Null] {
        assert_mentions(
            &red.patch("/clusters/a", &json!({"labels": labels})).await.problem(403, "Forbidden"),
            "'ring'",
        );
    }
    red.put("/clusters/a", &spec("a")).await.problem(403, "Forbidden");
    red.patches("/clusters/a", json!({"labels": {"own": "1", "ring": "0"}})).await;
}

#[tokio::test]
async fn nodes_count_until_azure_has_removed_them() {
    let (yard, api) = under(json!({"red": {"maxNodes": 4}})).await;
    api.create_from(&of_red("a", json!({}))).await;
    yard.azure.on("PUT", "/managedClusters/a", json!({"reply": {"status": 400}})).await;
    api.ends_as(
        &api.begin_change("a", json!({"nodePools": {"system": {"count": 1}}})).await,
        "failed",
    )
    .await;
    assert_eq!(breaches(api.post("/clusters", &of_red("b", json!({}))).await), ["#/aks/nodePools"]);
    api.run("a", "reconcile").await;
    api.begin_create(&of_red("b", json!({}))).await;
}

#[tokio::test]
async fn nodes_that_a_failed_removal_left_count_when_the_same_cluster_grows() {
    let (yard, api) = under(json!({"red": {"maxNodes": 6}, "blue": {"maxNodes": 6}})).await;
    let pools = json!({"system": {"count": 1}, "work": {"count": 5}});
    api.create_from(&of_red("a", json!({"nodePools": pools}))).await;
    let own = crate::self_managed::request(json!({"nodePools": {"work": {"count": 5}}}));
    api.create_from(&merged(own, &json!({"team": "blue"}))).await;

    for (cluster, kind, pool_in_azure) in [
        ("/clusters/a", "aks", "/agentPools/work"),
        ("/clusters/own", "selfManaged", "/virtualMachineScaleSets/"),
    ] {
        yard.azure.on("DELETE", pool_in_azure, json!({"reply": {"status": 400}})).await;
        let removal = json!({kind: {"nodePools": {"work": null}}});
        let job = api.patch(&format!("{cluster}?confirmRemove=true"), &removal).await.job();
        api.ends_as(&job, "failed").await;

        let growth = json!({kind: {"nodePools": {"more": {"count": 5}}}});
        assert_eq!(breaches(api.patch(cluster, &growth).await), [format!("#/{kind}/nodePools")]);
        api.succeeds(&api.retry(&job).await).await;
        api.patch(cluster, &growth).await.job();
    }
}
