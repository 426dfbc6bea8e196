//! Rollouts that move clusters to a template version.

use super::*;

fn template(patch: Value) -> Value {
    let aks = json!({
        "subscriptionId": SUBSCRIPTION, "resourceGroup": "{{ name }}", "location": "westeurope",
        "nodePools": {"system": {"count": "{{ parameters.nodes }}"}},
    });
    let parameters = json!({"nodes": {"type": "integer", "default": 1}});
    merged(
        json!({"parameters": parameters, "settable": ["labels.env"], "cluster": {"aks": aks}}),
        &patch,
    )
}

#[tokio::test]
async fn clusters_move_to_the_version_that_was_fixed_at_the_start_and_back() {
    let yard = Yard::at_speed(SPEED).await;
    let api = yard.replica().await;
    let with_tag = |tag: &str| template(json!({"cluster": {"aks": {"tags": {"standard": tag}}}}));
    api.put("/templates/standard", &template(json!({}))).await.expect(201);
    let order = |name: &str| json!({"name": name, "labels": {"env": name}, "template": {"name": "standard"}});
    create_all(&api, ["canary", "prod"].map(order)).await;
    api.change("prod", json!({"tags": {"standard": "its own"}})).await;
    let before = api.spec_of("prod").await;

    let locked = json!({"patch": {"aks": {"nodePools": {"system": {"count": 5}}}}});
    let refusal = api.post("/rollouts", &rollout_of("bad", locked, json!({}))).await.expect(403);
    assert_mentions(&refusal, "is set by the template 'standard'");
    let moving = |name: &str, template: Value| {
        rollout_of(
            name,
            json!({"template": template}),
            canary_then_rest(json!({"pauseAfter": true})),
        )
    };
    let absent = moving("bad", json!({"name": "standard", "version": 2}));
    assert_eq!(api.post("/rollouts", &absent).await.faults(), ["#/change/template/version"]);
    let drafted = moving("bad", json!({"name": "standard", "draft": with_tag("two")}));
    assert_eq!(api.post("/rollouts", &drafted).await.faults(), ["#/change/template/draft"]);
    let plan = api.plan_rollout(&drafted).await;
    assert_eq!(each(&plan["waves"], "clusters"), json!([["canary"], ["prod"]]));
    assert!(plan["estimatedSeconds"].as_u64() > Some(0), "{plan:#}");

    api.put("/templates/standard", &with_tag("two")).await.expect(200);
    let rollout = moving("v2", json!({"name": "standard"}));
    assert_eq!(each(&api.plan_rollout(&rollout).await["specChanges"], "to"), json!([2]));
    yard.azure.on_cluster_put(json!({"failWith": {"code": "Broken", "message": "No."}})).await;
    let job = api.roll_out(&rollout).await;
    api.reaches("v2", "/phase", "halted").await;
    api.put("/templates/standard", &with_tag("three")).await.expect(200);
    api.post("/rollouts", &rollout).await.problem(409, "RolloutAlreadyStarted");
    api.steer("v2", "resume").await;
    api.waits_for(&job, "Paused after wave canary").await;
    assert_eq!(
        yard.azure.cluster("canary").await["tags"]["standard"],
        "two",
        "the retry did the work"
    );
    let resumed = api.steer("v2", "resume").await;
    assert_eq!(resumed["status"]["waitingFor"], json!(null), "it no longer waits to be resumed");
    api.succeeds(&job).await;
    assert_eq!(api.get("/rollouts/v2").await.expect(200)["change"]["template"]["version"], 2);
    assert_eq!(yard.azure.cluster("prod").await["tags"]["standard"], "two");
    let old_file = merged(order("canary"), &json!({"template": {"version": 1}}));
    api.put("/clusters/canary", &old_file).await.problem(409, "UndoesRollout");

    // A parameter is the team's, so changing one neither stops a rollback nor is undone by it.
    let more_nodes = json!({"template": {"parameters": {"nodes": 2}}});
    api.succeeds(&api.patch("/clusters/canary", &more_nodes).await.job()).await;
    api.roll_back("v2", "").await;
    assert_eq!(api.spec_of("prod").await, before);
    assert_eq!(
        api.cluster("canary").await["template"],
        json!({"name": "standard", "version": 1, "parameters": {"nodes": 2}})
    );
    assert_eq!(yard.azure.cluster("canary").await["tags"]["standard"], Value::Null);

    // No cluster is on version 2 or, soon, on version 1, but unfinished rollouts need them.
    let later = json!({"selector": "env=none", "follow": true});
    let to_two = json!({"template": {"name": "standard", "version": 2}});
    api.roll_out(&rollout_of("waiting", to_two, later)).await;
    api.roll_out(&rollout_of(
        "v3",
        json!({"template": {"name": "standard"}}),
        json!({"follow": true}),
    ))
    .await;
    api.reaches("v3", "/counts/succeeded", 2).await;
    api.as_a("operator", &["*"]).await.act("/rollouts/waiting/pause").await.expect(403);
    for (version, rollout) in [(1, "v3"), (2, "waiting")] {
        let path = format!("/templates/standard/versions/{version}");
        api.delete(&path).await.problem(409, "TemplateInUse");
        api.steer(rollout, "cancel").await;
        api.delete(&path).await.expect(204);
    }
}

#[tokio::test]
async fn a_rollback_leaves_a_parameter_at_its_default_if_it_found_it_there() {
    let (_yard, api) = start_plain(&[]).await;
    api.put("/templates/standard", &template(json!({}))).await.expect(201);
    let order = |name: &str, parameters: Value| json!({"name": name, "template": {"name": "standard", "parameters": parameters}});
    create_all(&api, [order("plain", json!({})), order("chosen", json!({"nodes": 1}))]).await;
    let own_values = async || {
        let plain = api.status("/clusters/plain").await["ownValues"].take();
        [plain, api.status("/clusters/chosen").await["ownValues"].take()]
    };
    let before = own_values().await;
    let larger = json!({"patch": {"template": {"parameters": {"nodes": 2}}}});
    api.succeeds(&api.roll_out(&rollout_of("larger", larger, json!({}))).await).await;
    api.roll_back("larger", "").await;
    assert_eq!(own_values().await, before);
}
