use super::*;

pub const SOURCE: &str =
    "/apis/source.toolkit.fluxcd.io/v1/namespaces/flux-system/gitrepositories/platform";
pub const SECRETS: &str = "/api/v1/namespaces/flux-system/secrets";

#[tokio::test]
async fn somebody_elses_object_is_never_taken_over_or_deleted() {
    let (yard, api) = start().await;
    let cluster = yard.azure.api_server("demo").await;
    let theirs = cluster
        .post(
            SECRETS,
            &json!({"metadata": {"name": "platform-credentials"}, "data": {"a": "Yg=="}}),
        )
        .await
        .expect(201);
    let job = api
        .put(CONFIG, &config("native", json!({"git": {"httpsUser": "ci", "httpsKey": "one"}})))
        .await
        .job();
    assert_mentions(
        &api.fails_with(&job, "NotOurs").await["message"],
        "Secret flux-system/platform-credentials",
    );
    api.puts(CONFIG, &config("native", json!({"git": {"secretRef": "platform-credentials"}})))
        .await;
    assert_eq!(api.fresh_status(CONFIG).await["drift"], json!([]));
    api.deletes(&format!("{CONFIG}?confirmPrune=true")).await;
    assert_eq!(cluster.get(SECRETS).await.expect(200)["items"], json!([theirs]));
}

#[tokio::test]
async fn what_was_deleted_by_hand_comes_back_and_what_is_no_longer_wanted_goes() {
    let (yard, api) = start().await;
    let cluster = yard.azure.api_server("demo").await;
    api.puts(CONFIG, &config("native", json!({"git": {"httpsUser": "ci", "httpsKey": "one"}})))
        .await;
    for path in [format!("{SECRETS}/platform-credentials"), SOURCE.into()] {
        cluster.delete(&path).await.expect(200);
        api.run("demo", "reconcile").await;
        cluster.get(&path).await.expect(200);
    }
    api.patches(CONFIG, json!({"git": null, "oci": {"url": "oci://images.example.com/a"}})).await;
    cluster.get(SOURCE).await.expect(404);
    assert_eq!(cluster.get(SECRETS).await.expect(200)["items"], json!([]));
}

#[tokio::test]
async fn a_manifest_with_another_hash_installs_nothing() {
    let yard = Yard::at_speed(FAST).await;
    let url = format!("{}/_simulator/manifests/flux", yard.azure.api.url);
    let yard = yard
        .set("GITOPS_FLUX_MANIFEST_URL", &url)
        .set("GITOPS_FLUX_MANIFEST_SHA256", &"0".repeat(64));
    let (api, cluster) = (yard.replica().await, yard.azure.run_elsewhere("edge").await);
    let request = merged(
        registration("edge", kubeconfig(&cluster.url, "simulated")),
        &json!({"gitops": {"a": config("native", json!({"backend": null}))}}),
    );
    assert_mentions(
        &api.fails_with(&api.begin_create(&request).await, "ManifestUnusable").await,
        "has the SHA-256",
    );
    cluster.get("/apis/simulator.invalid/v1/addons/flux").await.expect(404);
}

#[tokio::test]
async fn a_kustomization_that_is_still_being_deleted_is_waited_for_and_made_again() {
    let (yard, api) = start().await;
    let (cluster, wanted) =
        (yard.azure.api_server("demo").await, config("native", json!({"readyTimeout": "0s"})));
    api.puts(CONFIG, &wanted).await;
    let apps =
        "/apis/kustomize.toolkit.fluxcd.io/v1/namespaces/flux-system/kustomizations/platform-apps";
    cluster
        .patch(apps, &json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}))
        .await
        .expect(200);
    let job = api.put(CONFIG, &wanted).await.job();
    api.fails_with(&job, "StillBeingDeleted").await;
    cluster.delete(apps).await.expect(200);
    api.succeeds(&api.retry(&job).await).await;
    cluster.get(apps).await.expect(200);
}

#[tokio::test]
async fn a_job_outwaits_an_azure_that_gives_no_credentials_for_longer_than_a_cluster_may_be_silent()
{
    let (yard, api) = start().await;
    let busy = json!({"times": 1_000_000, "reply": {"status": 503, "body": {"code": "Busy"}}});
    yard.azure.on("POST", "/listClusterAdminCredential", busy).await;
    let job = api.put(CONFIG, &config("native", json!({}))).await.job();
    // With the pauses between them, this many tries take over five minutes of Azure's time.
    eventually("twenty tries", async || {
        assert_eq!(api.get(&job).await.expect(200)["done"], false);
        (yard.azure.requests("POST", "/listClusterAdminCredential").await.len() >= 20).then_some(())
    })
    .await;
    yard.azure.clear_faults().await;
    api.succeeds(&job).await;
}

#[tokio::test]
async fn what_a_write_that_broke_off_has_left_is_repaired() {
    let (yard, api) = start().await;
    let cluster = yard.azure.api_server("demo").await;
    let wanted = config("native", json!({"readyTimeout": "0s"}));
    api.puts(CONFIG, &wanted).await;

    let apps =
        "/apis/kustomize.toolkit.fluxcd.io/v1/namespaces/flux-system/kustomizations/platform-apps";
    let earlier_source = json!({"spec": {"sourceRef": {"kind": "OCIRepository"}}});
    cluster.patch(apps, &earlier_source).await.expect(200);
    api.puts(CONFIG, &wanted).await;
    assert_eq!(cluster.get(apps).await.expect(200)["spec"]["sourceRef"]["kind"], "GitRepository");

    let own = cluster.get(SOURCE).await.expect(200)["metadata"].take();
    let metadata = json!({"name": "platform-credentials", "labels": own["labels"], "annotations": own["annotations"]});
    let secret = json!({"metadata": metadata, "data": {"password": "b25l"}});
    cluster.post(SECRETS, &secret).await.expect(201);
    api.run("demo", "reconcile").await;
    assert_eq!(cluster.get(SECRETS).await.expect(200)["items"], json!([]));
}
