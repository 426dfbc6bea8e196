use super::*;

#[tokio::test]
async fn membership_is_fixed_at_the_start_unless_it_follows() {
    let (_yard, api) = start(&["prod-1", "dev-1"]).await;
    let job = api
        .roll_out(&to_tag(
            "v2",
            json!({"selector": "env=prod", "waves": [{"name": "all", "pauseAfter": true}]}),
        ))
        .await;
    api.reaches("v2", "/phase", "paused").await;
    api.create_from(&member("prod-2")).await;
    api.steer("v2", "resume").await;
    api.succeeds(&job).await;
    assert_eq!(api.refs().await, json!(["main", "v2", "main"]));

    api.run("prod-2", "stop").await;
    let job = api.roll_out(&to_tag("v3", json!({"selector": "env=prod", "follow": true}))).await;
    api.waits_for(&job, "More clusters to match").await;
    api.begin_create(&member("prod-3")).await;
    api.run("prod-2", "start").await;
    api.patches("/clusters/dev-1", json!({"labels": {"env": "prod"}})).await;
    api.patches("/clusters/prod-1", json!({"labels": {"env": "retired"}})).await;

    api.reaches("v3", "/counts", json!({"succeeded": 4})).await;
    let status = api
        .reaches(
            "v3",
            "/clusters/prod-1/reason",
            "it no longer matches the selector, and keeps what it has",
        )
        .await;
    assert_eq!(
        (&status["phase"], api.refs().await),
        (&json!("running"), json!(["v3", "v3", "v3", "v3"]))
    );

    // A name that passes to a new cluster is a new member.
    api.destroy("prod-3").await;
    api.create_from(&member("prod-3")).await;
    eventually("the new cluster's turn", async || {
        (api.jobs_of("v3").await.len() == 5).then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_newer_rollout_takes_over_from_one_that_follows_and_conflicts_with_any_other() {
    let (_yard, api) = start(&["dev-1", "prod-1"]).await;
    let oldest = api.roll_out(&to_tag("v2", json!({"follow": true}))).await;
    api.waits_for(&oldest, "More clusters to match").await;

    let of_dev = to_tag("v3", json!({"selector": "env=dev", "follow": true}));
    assert_mentions(
        &api.post("/rollouts?dryRun=true", &of_dev).await.expect(200)["warnings"],
        "over from the rollout 'v2'",
    );
    let older = api.roll_out(&of_dev).await;
    for name in ["dev-2", "prod-2"] {
        api.create_from(&member(name)).await;
    }
    api.reaches("v3", "/counts", json!({"succeeded": 2})).await;
    api.reaches("v2", "/clusters/prod-2/status", "succeeded").await;
    api.waits_for(&oldest, "More clusters to match").await;
    assert_eq!(api.refs().await, json!(["v3", "v3", "v2", "v2"]));

    api.roll_out(&to_tag("v4", json!({"waves": [{"name": "dev", "selector": "env=dev", "pauseAfter": true}, {"name": "rest"}]}))).await;
    for job in [oldest, older] {
        api.succeeds(&job).await;
    }
    assert_eq!(api.rollout("v2").await["reason"], "A newer rollout has taken over.");

    let refusal = api
        .post("/rollouts", &to_tag("v5", json!({"selector": "env=prod"})))
        .await
        .problem(409, "RolloutConflict");
    assert_mentions(&refusal["detail"], "'prod-1', the rollout 'v4' sets the same");
    api.roll_out(&to_tag(
        "other",
        json!({"change": {"gitops": {"other": config("azure", json!({}))}}}),
    ))
    .await;
}

#[tokio::test]
async fn a_rollback_lets_the_rollout_that_was_taken_over_follow_again() {
    let (_yard, api) = start(&["canary-1", "prod-1"]).await;
    let waves = canary_then_rest(json!({"pauseAfter": true}));
    let following = merged(waves, &json!({"follow": true}));
    let oldest = api.roll_out(&to_tag("v2", json!({"follow": true}))).await;
    api.waits_for(&oldest, "More clusters to match").await;
    for name in ["v3", "v4"] {
        api.roll_out(&to_tag(name, following.clone())).await;
        api.reaches(name, "/phase", "paused").await;
    }

    // Only the rollout that v4 took over from comes back, and it is still paused.
    assert_mentions(&api.roll_back("v4", "").await["warnings"], "the rollout 'v3' is paused");
    api.reaches("v3", "/clusters/prod-1/status", "pending").await;
    let plan = api.act("/rollouts/v3/rollback?dryRun=true").await.expect(200);
    assert_mentions(&plan["warnings"], "the rollout 'v2' follows its selector again");
    assert_eq!(api.rollout("v2").await["phase"], "succeeded");

    assert_mentions(&api.roll_back("v3", "").await["warningDetails"], "OlderRolloutReopened");
    api.create_from(&member("prod-2")).await;
    api.reaches("v2", "/counts", json!({"succeeded": 3})).await;
    api.reaches("v2", "/state", "following").await;
    assert_eq!(api.refs().await, json!(["v2", "v2", "v2"]));
}

#[tokio::test]
async fn a_rollout_of_the_first_release_comes_back_paused_and_an_archived_one_not_at_all() {
    let (yard, api) = start(&["prod-1"]).await;
    let take_over = async |name| {
        let job = api.roll_out(&to_tag(name, json!({"follow": true}))).await;
        api.waits_for(&job, "More clusters to match").await;
    };
    take_over("v2").await;
    take_over("v3").await;
    // The migration leaves these values in a rollout that release 0.1.0 ended.
    let as_migrated =
        "UPDATE rollouts SET ended_at = NULL, was_running_at_takeover = DEFAULT WHERE name = 'v2'";
    sqlx::query(as_migrated).execute(&yard.db).await.unwrap();
    assert_mentions(&api.roll_back("v3", "").await["warnings"], "the rollout 'v2' is paused");
    api.act("/rollouts/v2/resume").await.expect(200);
    api.reaches("v2", "/state", "following").await;

    take_over("v4").await;
    let age = "UPDATE rollouts SET ended_at = ended_at - interval '91 days', created_at = created_at - interval '91 days'
               WHERE name IN ('v2', 'v4')";
    sqlx::query(age).execute(&yard.db).await.unwrap();
    api.reaches("v2", "/archived", true).await;
    assert_mentions(&api.roll_back("v4", "").await["warningDetails"], "OlderRolloutArchived");
    assert_eq!(api.rollout("v2").await["phase"], "succeeded");
    assert_eq!(api.refs().await, json!(["v2"]));
}

#[tokio::test]
async fn of_rivals_posted_at_once_one_is_accepted() {
    let (_yard, api) = start(&["prod-1"]).await;
    let post = async |number| {
        api.post(
            "/rollouts",
            &to_tag(&format!("v{number}"), json!({"waves": [{"name": "all", "pauseAfter": true}]})),
        )
        .await
        .status
    };
    let mut statuses = join_all((0..6).map(post)).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [202, 409, 409, 409, 409, 409]);
}

#[tokio::test]
async fn a_follower_retries_on_resume_and_is_not_taken_over_in_part() {
    let (yard, api) = start(&["prod-1"]).await;
    break_flux_on(&yard, &["platform"]).await;
    let both = json!({"gitops": {"a": config("azure", json!({"readyTimeout": "2s"})), "b": config("azure", json!({"readyTimeout": "2s"}))}});
    api.roll_out(&to_tag("both", json!({"change": both, "follow": true, "maxFailures": 1}))).await;
    api.reaches("both", "/counts", json!({"failed": 1})).await;
    break_flux_on(&yard, &[]).await;
    api.steer("both", "resume").await;
    api.reaches("both", "/counts", json!({"succeeded": 1})).await;
    api.post(
        "/rollouts",
        &to_tag("one", json!({"change": {"gitops": {"a": both["gitops"]["a"]}}})),
    )
    .await
    .problem(409, "RolloutConflict");
}
