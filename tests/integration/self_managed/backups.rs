//! Backups of etcd, and restores from them.

use super::*;

const NOTES: &str = "/api/v1/namespaces/shop/configmaps";
const RESTORE: &str = "/clusters/own/restore";

async fn with_backups(patch: Value) -> Scene {
    let (yard, api) = Scene::stage().await;
    with_backups_on(yard, api, patch).await
}

pub(super) async fn with_backups_on(yard: Yard, api: Replica, patch: Value) -> Scene {
    let backups = json!({"storageAccountId": yard.azure.storage_account("safe").await, "keep": 2});
    let own = json!({"backups": backups, "nodePools": {"work": {"count": 1}}});
    Scene::on(yard, api, &merged(request(patch), &json!({"selfManaged": own}))).await
}

impl Scene {
    pub async fn note(&self, name: &str) {
        self.cluster.post(NOTES, &json!({"metadata": {"name": name}})).await.expect(201);
    }

    pub async fn notes(&self) -> Value {
        each(&each(&self.cluster.get(NOTES).await.expect(200)["items"], "metadata"), "name")
    }
}

#[tokio::test]
async fn a_cluster_that_has_lost_its_quorum_comes_back_from_a_backup() {
    let scene = with_backups(json!({"controlPlane": {"count": 3}})).await;
    let Scene { yard, api, cluster, first } = &scene;
    assert_eq!(api.status(CLUSTER).await["backups"]["lastGood"]["kubernetesVersion"], "1.34.3");
    for name in ["first", "second"] {
        scene.note(name).await;
        yard.azure.take_scheduled_backup(first).await;
    }
    api.amend(json!({"nodePools": {"work": {"count": 2}}})).await;
    let backups = api.status(CLUSTER).await["backups"].take();
    assert_eq!(items(&backups["available"]).len(), 2);
    assert_eq!(backups["lastGood"], backups["available"][0]);
    api.fails_with(&api.act(RESTORE).await.job(), "ClusterHasQuorum").await;

    for number in [0, 2] {
        yard.azure.switch(&scene.member(number), "deallocate").await;
    }
    let refused =
        api.fails_with(&api.act(&format!("{CLUSTER}/reconcile")).await.job(), "QuorumLost").await;
    assert_mentions(&refused["hint"], "restore");
    api.as_a("operator", &["default"]).await.act(RESTORE).await.expect(403);
    api.act(&format!("{RESTORE}?backup=newest")).await.problem(400, "InvalidQuery");
    api.fails_with(
        &api.act(&format!("{RESTORE}?backup=20200101T000000Z")).await.job(),
        "BackupNotFound",
    )
    .await;
    let older = &backups["available"][1];
    let path = format!("{RESTORE}?backup={}", text(&older["name"]));
    let plan = api.act(&format!("{path}&dryRun=true")).await.expect(200);
    assert_mentions(&plan["warnings"], &format!("since {}, when", text(&older["takenAt"])));

    // The restore breaks off once the new member answers, and only a restore may go on from there.
    let refusal = json!({"status": 400, "body": {"error": {"code": "InvalidParameter"}}});
    let command = format!("/virtualMachines/{}/runCommands/", scene.member(3));
    yard.azure.on("PUT", &command, json!({"reply": refusal})).await;
    let job = api.act(&path).await.job();
    api.fails_with(&job, "InvalidParameter").await;
    api.fails_with(&api.act(&format!("{CLUSTER}/reconcile")).await.job(), "RestoreUnfinished")
        .await;
    api.succeeds(&api.retry(&job).await).await;
    assert_eq!(scene.notes().await, json!(["first"]));
    scene.assert_members(&[3, 4, 5]).await;
    assert_eq!(nodes(cluster).await[3..], ["pool-work000000", "pool-work000002"]);
    assert!(items(&scene.etcd().await["members"]).iter().all(|own| own["schedule"]["keep"] == 2));

    assert_mentions(&api.destroy("own").await["warnings"], "deleteBackups");
    assert_mentions(&yard.azure.resource_names().await, "etcd-own-");
}

#[tokio::test]
async fn a_sole_machine_without_a_balancer_is_restored_at_its_own_address() {
    let scene = with_backups(json!({"apiServer": {"loadBalancer": null}})).await;
    let Scene { yard, api, first, .. } = &scene;
    scene.note("kept").await;
    yard.azure.take_scheduled_backup(first).await;
    api.amend(json!({"backups": null})).await;
    assert_eq!(scene.etcd().await["members"][0]["schedule"], Value::Null);

    // Fleetyard gets no answer, but the machine itself knows that etcd is well.
    yard.azure.configure(json!({"callerAddress": "198.51.100.1"})).await;
    api.fails_with(&api.act(RESTORE).await.job(), "ClusterHasQuorum").await;
    yard.azure.configure(json!({"callerAddress": null})).await;

    let machine = yard.azure.machine(first).await;
    yard.azure.api.delete(&format!("{}?api-version=1", text(&machine["id"]))).await.expect(202);
    yard.azure.is_idle().await;
    api.run("own", "refresh").await;
    assert_eq!(api.phase("own").await, "missing");
    api.run("own", "restore").await;
    assert_eq!(scene.notes().await, json!(["kept"]));
    scene.assert_members(&[0]).await;

    api.succeeds(&api.delete(&format!("{CLUSTER}?deleteBackups=true")).await.job()).await;
    assert_eq!(yard.azure.resource_names().await, json!(["backups", "safe"]));
    assert_eq!(api.get("/kept-backups").await.expect(200)["items"], json!([]));
    assert_eq!(yard.sealed_secrets().await, 0);
}

#[tokio::test]
async fn a_retry_takes_the_backup_at_which_an_upgrade_failed() {
    let scene = with_backups(json!({})).await;
    let Scene { yard, api, .. } = &scene;
    yard.azure.on("POST", "/delete", json!({"hold": true})).await;
    let job = api.begin_amend(json!({"kubernetesVersion": "1.35.5"})).await;
    yard.azure.has_received(1, "POST", "/delete").await;
    let refusal = json!({"status": 400, "body": {"error": {"code": "Refused"}}});
    yard.azure.on("PUT", "/runCommands/", json!({"reply": refusal})).await;
    yard.azure.release().await;
    api.fails_with(&job, "Refused").await;

    api.succeeds(&api.retry(&job).await).await;
    assert_eq!(api.status(CLUSTER).await["backups"]["lastGood"]["kubernetesVersion"], "1.35.5");
}

#[tokio::test]
async fn a_delete_of_the_backups_does_not_join_a_delete_that_keeps_them() {
    let Scene { yard, api, .. } = &with_backups(json!({})).await;
    yard.azure.on("DELETE", "/virtualMachines/", json!({"hold": true})).await;
    let job = api.delete(CLUSTER).await.job();
    yard.azure.has_received(1, "DELETE", "/virtualMachines/").await;
    api.delete(&format!("{CLUSTER}?deleteBackups=true")).await.problem(409, "ClusterBusy");
    assert_eq!(api.delete(CLUSTER).await.job(), job);
}
