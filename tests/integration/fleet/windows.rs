//! Rollouts that wait for windows, freezes, `notBefore` and sleeping clusters, and their plans.

use std::time::Duration;

use fleetyard::calendar::Zone;
use fleetyard::input::{Format, Timestamp, parse_document};

use super::*;

/// Formats the time that is so many days from now, in UTC.
fn in_days(days: u64, format: &str) -> String {
    let time = Timestamp::now() + Duration::from_hours(24 * days);
    Zone::default().local(time).strftime(format).to_string()
}

/// A window that next opens at midnight, so many days from now.
fn opening_in(days: u64, duration: &str) -> Value {
    json!({"days": [in_days(days, "%a")], "start": "00:00", "duration": duration})
}

fn always_open() -> Value {
    json!({"days": ["mon"], "start": "00:00", "duration": "168h", "timeZone": "UTC"})
}

#[tokio::test]
async fn only_a_disruptive_change_waits_for_a_clusters_hours_and_every_change_for_its_waves() {
    let yard = Yard::at_speed(SPEED).await;
    let api = yard.replica().await;
    let freeze = json!({"from": "2020-01-01", "to": in_days(4, "%F")});
    let clusters = [
        ("frozen", json!({"maintenance": {"freezes": [freeze]}})),
        ("short", json!({"maintenance": {"window": opening_in(3, "1m")}})),
        ("sleeper", json!({"power": {"start": format!("0 0 {} *", in_days(2, "%-d %-m"))}})),
    ];
    let with_wave = |(name, patch)| {
        merged(plain_member(name, patch), &json!({"aks": {"kubernetesVersion": "1.35"}}))
    };
    create_all(&api, clusters.map(with_wave)).await;

    let tagging = |name: &str, wave: Value| {
        let waves = json!({"waves": [merged(json!({"name": "all", "maxConcurrent": 3}), &wave)]});
        rollout_of(name, json!({"patch": {"aks": {"tags": {name: "yes"}}}}), waves)
    };
    api.succeeds(&api.roll_out(&tagging("harmless", json!({}))).await).await;
    for (name, wave, day, words) in [
        ("hours", json!({"window": opening_in(5, "6h")}), 5, "the wave's window"),
        ("later", json!({"notBefore": in_days(9, "%FT00:00:00Z")}), 9, "the wave's notBefore"),
    ] {
        let midnight = in_days(day, "%FT00:00:00.000Z");
        let rollout = tagging(name, wave);
        assert_eq!(api.plan_rollout(&rollout).await["waves"][0]["startsAt"], midnight);
        api.roll_out(&rollout).await;
        let status = api.reaches(name, "/waitsUntil", midnight).await;
        assert_mentions(&status["clusters"]["frozen"]["reason"], words);
        assert_eq!(status["counts"], json!({"pending": 3}));
    }

    let upgrade = |patch| rollout_of("upgrade", json!({"kubernetesVersion": "1.36"}), patch);
    for window in [merged(always_open(), &json!({"days": []})), opening_in(5, "6h")] {
        let never =
            upgrade(json!({"selector": "env=short", "waves": [{"name": "all", "window": window}]}));
        assert!(api.post("/rollouts", &never).await.faults()[0].starts_with("#/waves/0/window"));
    }

    api.run("sleeper", "stop").await;
    let waves = ["sleeper", "short", "frozen"]
        .map(|name| json!({"name": name, "selector": format!("env={name}")}));
    let plan = api.plan_rollout(&upgrade(json!({"waves": waves}))).await;
    assert_eq!(
        each(&plan["waves"], "startsAt"),
        json!([2, 3, 5].map(|day| in_days(day, "%FT00:00:00.000Z")))
    );
    assert_mentions(&plan["warnings"], "longer than the window of short");
    assert_mentions(&plan["warnings"], "such a wait: sleeper, short, frozen.");
    assert_mentions(&plan["unchecked"]["sleeper"], "asleep");
    assert_eq!(plan["skipped"], json!({}));
    let unknown = rollout_of(
        "unknown",
        json!({"patch": {"aks": {"tier": "premium"}}}),
        json!({"selector": "env=sleeper"}),
    );
    assert_eq!(
        api.plan_rollout(&unknown).await["steps"][0]["disruptive"],
        true,
        "no cluster shows that it is harmless"
    );

    let job = api.roll_out(&upgrade(json!({"waves": [{"name": "all", "maxConcurrent": 3}]}))).await;
    api.gives_reason("upgrade", "frozen", "the end of its freeze").await;
    api.gives_reason("upgrade", "short", "its maintenance window").await;
    let status = api.gives_reason("upgrade", "sleeper", "the cluster to wake").await;
    assert_eq!(status["counts"], json!({"pending": 3}));
    api.run("sleeper", "start").await;
    for (cluster, maintenance) in
        [("frozen", Value::Null), ("short", json!({"window": always_open()}))]
    {
        api.patch(&format!("/clusters/{cluster}"), &json!({"maintenance": maintenance}))
            .await
            .job();
    }
    api.succeeds(&job).await;
    assert_eq!(api.rollout("upgrade").await["counts"], json!({"succeeded": 3}));
}

#[tokio::test]
async fn a_retry_does_not_wait_for_the_window_and_counts_for_a_resumed_rollout() {
    let (yard, api) = start(&[]).await;
    api.create_from(&plain_member("a", json!({"aks": {"kubernetesVersion": "1.35"}}))).await;
    let refusal = json!({"status": 400, "body": {"code": "QuotaExceeded", "message": "No."}});
    yard.azure.on_cluster_put(json!({"reply": refusal})).await;
    let job =
        api.roll_out(&rollout_of("up", json!({"kubernetesVersion": "1.36"}), json!({}))).await;
    let status = api.reaches("up", "/phase", "halted").await;
    let id = text(&status["clusters"]["a"]["job"]);
    let shell = Shell(&yard, &api);
    let shown = ["part of the rollout up", "ended at 2", "fleetyard rollouts resume up"];
    shell.run(&format!("jobs get {id}"), "").await.exits(0, &shown);

    api.patches("/clusters/a", json!({"maintenance": {"window": opening_in(3, "6h")}})).await;
    api.steer("up", "resume").await;
    api.gives_reason("up", "a", "its maintenance window").await;
    let failed = format!("/jobs/{id}");
    let plan = api.act(&format!("{failed}/retry?dryRun=true")).await.expect(200);
    assert_mentions(&plan["warningDetails"], "RetryOutsideWindow");
    api.succeeds(&api.retry(&failed).await).await;
    api.succeeds(&job).await;
    assert_eq!(api.standings("up").await, json!({"a": "succeeded"}));
}

#[tokio::test]
async fn a_plan_sums_quota_over_the_clusters_that_change_at_once_and_adds_up_their_estimates() {
    let yard = Yard::at_speed(SPEED).await;
    let api = yard.replica().await;
    let aks = json!({"kubernetesVersion": "1.35", "nodePools": {"system": {"count": 1, "vmSize": "Standard_D4s_v5"}}});
    create_all(&api, ["a", "b", "c"].map(|name| plain_member(name, json!({"aks": aks})))).await;
    // The clusters use 12 vCPUs, so there is room for two more nodes.
    yard.azure.configure(json!({"vcpuQuota": 20})).await;
    let plan_at = async |most: u32, aks: Value| {
        let waves = json!({"waves": [{"name": "all", "maxConcurrent": most}]});
        api.plan_rollout(&rollout_of("plan", json!({"patch": {"aks": aks}}), waves)).await
    };
    let wave_quota = |plan: &Value| {
        items(&plan["checks"]).iter().find(|check| check["name"] == "waveQuota").unwrap().clone()
    };

    let upgrade = json!({"kubernetesVersion": "1.36"});
    let alone = api.plan("a", upgrade.clone()).await["estimatedSeconds"].as_u64().unwrap();
    let together = eventually("the new quota to be read", async || {
        Some(plan_at(3, upgrade.clone()).await)
            .filter(|plan| wave_quota(plan)["status"] == "failed")
    })
    .await;
    assert_mentions(&wave_quota(&together)["detail"], "needs 12 vCPUs");
    assert_eq!(json!([together["estimatedSeconds"], together["wouldFail"]]), json!([alone, {}]));
    let in_pairs = plan_at(2, upgrade).await;
    assert_eq!(
        json!([wave_quota(&in_pairs)["status"], in_pairs["estimatedSeconds"]]),
        json!(["passed", 2 * alone])
    );
    let growth = plan_at(1, json!({"nodePools": {"system": {"count": 2}}})).await;
    assert_eq!(
        wave_quota(&growth)["status"],
        "failed",
        "new nodes stay, however few are added at a time"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_quarterly_upgrade_of_sixty_clusters_is_one_file() {
    let yard = Yard::at_speed(SPEED).await;
    let api = yard.replica().await;
    let old =
        json!({"aks": {"kubernetesVersion": "1.35.2", "nodePools": {"system": {"count": 1}}}});
    let weekly = merged(old.clone(), &json!({"maintenance": {"window": opening_in(3, "6h")}}));
    let dev = (1..=20).map(|number| plain_member(&format!("dev-{number}"), old.clone()));
    let prod = (1..=40).map(|number| plain_member(&format!("prod-{number}"), weekly.clone()));
    create_all(&api, dev.chain(prod)).await;
    let budget =
        json!({"namespace": "shop", "name": "web", "pods": 3, "healthy": 3, "maxUnavailable": 0});
    yard.azure.run_workloads(&cluster_path("prod-7", "prod-7"), json!({"budgets": [budget]})).await;

    let file = include_str!("../../../examples/quarterly-upgrade.yaml");
    let name = "quarterly-upgrade";
    let opens = in_days(3, "%FT00:00:00.000Z");
    let plan = api.plan_rollout(&parse_document(file.as_bytes(), Format::Yaml).unwrap()).await;
    assert_eq!(Vec::from_iter(members(&plan["wouldFail"]).map(|(name, _)| name)), ["prod-7"]);
    assert_mentions(&plan["wouldFail"]["prod-7"], "shop/web");
    assert_eq!(json!([plan["waves"][1]["startsAt"], plan["unchecked"]]), json!([opens, {}]));

    let shell = Shell(&yard, &api);
    shell.run("apply -f - --yes --no-wait", file).await.exits(0, &["prod-7", "shop/web"]);
    shell
        .run(&format!("rollouts skip {name} prod-7 --reason budget"), "")
        .await
        .exits(0, &["1 skipped"]);
    let job = format!("/jobs/{}", text(&api.rollout(name).await["job"]));
    api.waits_for(&job, "Wave dev to soak").await;
    api.steer(name, "end-soak").await;
    let waiting = api.reaches(name, "/waitsUntil", opens.clone()).await;
    assert_eq!(waiting["counts"], json!({"succeeded": 20, "pending": 39, "skipped": 1}));
    shell.run(&format!("rollouts follow {name}"), "").await.exits(0, &[&opens[..10]]);

    drop(api);
    let api = yard.replica().await;
    assert_eq!(api.rollout(name).await["clusters"], waiting["clusters"]);
    let open_all = "UPDATE clusters SET spec = jsonb_set(spec, '{maintenance,window}', $1) WHERE spec ? 'maintenance'";
    sqlx::query(open_all).bind(always_open()).execute(&yard.db).await.unwrap();
    api.succeeds(&job).await;
    let status = api.rollout(name).await;
    assert_eq!(
        json!([status["counts"], status["versions"]]),
        json!([{"succeeded": 59, "skipped": 1}, ["1.35.5"]])
    );
    let jobs =
        api.get(&format!("/jobs?rollout={name}&kind=cluster.update&limit=500")).await.expect(200);
    assert_eq!(items(&jobs["items"]).len(), 59, "each cluster was changed once");
    for (cluster, version) in [("dev-1", "1.35.5"), ("prod-40", "1.35.5"), ("prod-7", "1.35.2")] {
        assert_eq!(
            yard.azure.cluster(cluster).await["properties"]["currentKubernetesVersion"],
            version
        );
    }
}

#[tokio::test]
async fn a_waiting_rollout_dates_its_later_waves_and_never_gives_the_time_of_a_moved_window() {
    let (_yard, api) = start_plain(&[]).await;
    let cluster = |(name, days)| {
        let window = json!({"window": opening_in(days, "6h")});
        plain_member(name, json!({"maintenance": window, "aks": {"kubernetesVersion": "1.35"}}))
    };
    create_all(&api, [("canary", 2), ("prod", 4)].map(cluster)).await;
    let waves = canary_then_rest(json!({}));
    api.roll_out(&rollout_of("upgrade", json!({"kubernetesVersion": "1.36"}), waves)).await;
    let midnight = |days| in_days(days, "%FT00:00:00.000Z");
    let status = api.reaches("upgrade", "/waitsUntil", midnight(2)).await;
    assert_mentions(&status["clusters"]["prod"]["reason"], &midnight(4));

    let moved = json!({"maintenance": {"window": opening_in(3, "6h")}});
    api.patch("/clusters/canary", &moved).await.job();
    assert_ne!(api.rollout("upgrade").await["waitsUntil"], midnight(2));
    api.reaches("upgrade", "/waitsUntil", midnight(3)).await;
}
