//! An installation with a cluster of every kind, and jobs stopped in the middle of their steps.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::second_format;
use crate::fleet::{member, to_tag};
use crate::gitops::config;
use crate::gitops::samples::MARKER;
use crate::harness::*;

const LISTS: [&str; 8] = [
    "clusters",
    "jobs",
    "rollouts",
    "cluster-sources",
    "api-keys",
    "audit",
    "templates",
    "kept-backups",
];

/// Kills the replica at the end. Returns what a client held by then.
pub async fn play(yard: &Yard) -> Value {
    let (api, azure) = (yard.replica().await, &yard.azure);
    azure.lay_out_landing_zone().await;
    let of_second_format = second_format::play(yard, &api).await;
    join_all(at_rest(azure).await.iter().map(|request| api.create_from(request))).await;
    api.run("stopped", "stop").await;
    discover(&api, azure).await;
    azure.on_cluster_put(json!({"failWith": {"code": "Broken"}})).await;
    let failed = api.begin_create(&spec("failed")).await;
    api.ends_as(&failed, "failed").await;
    let waves = json!([{"name": "staging", "selector": "env=staging", "pauseAfter": true}, {"name": "rest"}]);
    let rotation = json!({"change": {"gitopsPatch": {"platform": {"git": {"httpsUser": "ci", "httpsKey": MARKER}}}}});
    api.roll_out(&to_tag(
        "rotation",
        merged(rotation, &json!({"selector": "env", "waves": waves})),
    ))
    .await;
    api.reaches("rotation", "/phase", "paused").await;

    let request = json!({"aks": {"kubernetesVersion": "1.35"}});
    let keyed = api.with("idempotency-key", "one");
    let upgrade = held(&api, azure, ("PUT", "/managedClusters/upgrading"), async {
        keyed.patch("/clusters/upgrading", &request).await.job()
    })
    .await;
    api.begin_change("upgrading", json!({"tags": {"queued": "behind"}})).await;
    held(&api, azure, ("PUT", "/managedClusters/creating"), api.begin_create(&member("creating")))
        .await;
    let larger = json!({"nodePools": {"system": {"vmSize": "Standard_D8s_v5"}}});
    held(&api, azure, ("DELETE", "/agentPools/system"), api.begin_change("replacing", larger))
        .await;
    held(&api, azure, ("DELETE", "/managedClusters/deleting"), async {
        api.delete("/clusters/deleting").await.job()
    })
    .await;
    held(
        &api,
        azure,
        ("POST", "/delete"),
        api.begin_amend(json!({"nodePools": {"work": {"count": 1}}})),
    )
    .await;
    second_format::leave_unfinished(&api, azure).await;
    let booting = merged(
        crate::self_managed::request(json!({"resourceGroup": "booting"})),
        &json!({"name": "booting"}),
    );
    held(&api, azure, ("PUT", "/virtualMachines/"), api.begin_create(&booting)).await;

    azure.configure(json!({"fluxPaused": true})).await;
    let patch = json!({"git": {"ref": {"branch": "next"}}});
    api.waits_for(&api.patch("/clusters/external/gitops/platform", &patch).await.job(), "Flux")
        .await;
    azure
        .on(
            "PUT",
            "/managedClusters/in-doubt",
            json!({"hang": true, "arrivesAfter": 0, "hold": true}),
        )
        .await;
    api.begin_create(&spec("in-doubt")).await;
    azure.has_received(1, "PUT", "/managedClusters/in-doubt").await;
    drop(api);

    let (api, mut replies) = (yard.held_replica().await, json!({}));
    for list in LISTS {
        replies[list] = api.get(&format!("/{list}?limit=500")).await.expect(200)["items"].take();
    }
    json!({
        "key": yard.admin_key,
        "lists": replies,
        "etag": api.get("/clusters/private").await.header("etag"),
        "idempotent": {"request": request, "job": upgrade},
        "failed": failed,
        "secondFormat": of_second_format,
    })
}

/// Starts a job, and returns it once Azure is working on the write and will not finish it.
pub(super) async fn held(
    api: &Api,
    azure: &Azure,
    (method, path): (&str, &str),
    start: impl Future<Output = String>,
) -> String {
    let earlier = azure.requests(method, path).await.len();
    azure.on(method, path, json!({"hold": true})).await;
    let job = start.await;
    azure.has_received(earlier + 1, method, path).await;
    api.waits_for(&job, "Azure is").await;
    job
}

async fn at_rest(azure: &Azure) -> Vec<Value> {
    let private = include_bytes!("../../../examples/private-cluster.yaml");
    let private =
        fleetyard::input::parse_document(private, fleetyard::input::Format::Yaml).unwrap();
    let with_secret = |backend| json!({"gitops": {"platform": config(backend, json!({"git": {"httpsUser": "ci", "httpsKey": MARKER}}))}});
    let elsewhere = azure.run_elsewhere("external").await;
    azure.run_elsewhere("adopted").await;
    azure.is_idle().await;
    let mut all = Vec::from_iter(["upgrading", "replacing", "deleting", "stopped"].map(spec));
    all.extend([
        member("staging-1"),
        member("prod-1"),
        merged(private, &json!({"name": "private", "labels": null, "deletionProtection": false, "expiresAt": "2999-01-01T00:00:00Z"})),
        crate::self_managed::request(json!({"tags": {"cost-center": "42"}})),
        merged(registration("external", kubeconfig(&elsewhere.url, "simulated")), &with_secret("native")),
        merged(json!({"name": "arc", "external": {"arcResourceId": azure.connect_to_arc("arc").await}}), &with_secret("azure")),
        json!({"name": "adopted", "deletionProtection": false, "adopt": {"resourceId": cluster_path("adopted", "adopted")}}),
    ]);
    all
}

async fn discover(api: &Api, azure: &Azure) {
    let management = azure.api_server("external").await;
    let path =
        "/apis/container.cnrm.cloud.google.com/v1beta1/namespaces/config-control/containerclusters";
    management
        .post(path, &json!({"metadata": {"name": "found", "labels": {"cloud": "google"}}}))
        .await
        .expect(201);
    let kubeconfig = kubeconfig(&management.url, "simulated").to_string();
    api.put(
        "/cluster-sources/gke",
        &json!({"team": "platform", "configConnector": {"kubeconfig": kubeconfig}}),
    )
    .await
    .expect(201);
    api.act("/cluster-sources/gke/refresh").await.expect(200);
    eventually("a first look at it", async || {
        (api.phase("found.gke").await == "failed").then_some(())
    })
    .await;
}
