//! Backing up, restoring, and rotating the sealing key.

use std::fs;
use std::path::Path;

use fleetyard::db::{postgres_programs, stored_format};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::process::Command;

use super::{candidate, read_json, releases, scene, second_format};
use crate::gitops::native::SECRETS;
use crate::harness::*;

const FAST: f64 = 1000.0;
/// Fixed, since sealed kubeconfigs name it. Tests take turns at it.
const SIMULATOR: &str = "127.0.0.1:28471";
const OLD_KEY: &str = "b2xkIG9sZCBvbGQgb2xkIG9sZCBvbGQgb2xkIG9sZCA=";
const NEW_KEY: &str = "bmV3IG5ldyBuZXcgbmV3IG5ldyBuZXcgbmV3IG5ldyA=";

/// With Azure as the file has it.
async fn yard_on(database_url: String, azure: &Path) -> Yard {
    let listener =
        eventually("the simulator's port", async || TcpListener::bind(SIMULATOR).await.ok()).await;
    let yard =
        Yard::beside(Azure::serve(listener, FAST, Some(azure)).await, database_url, FAST).await;
    // The simulator's list of 0.1.0, on which the scene is played in every release.
    let versions = json!({
        "1.31": [11, 12, 13], "1.32": [7, 8, 9], "1.33": [2, 3, 4, 5], "1.34": [0, 1, 2], "1.35": [0, 1],
        "1.36": null, "1.37": null,
    });
    yard.azure.configure(json!({"versions": versions, "defaultVersion": "1.33"})).await;
    yard.set("SECRETS_KEYS", OLD_KEY)
}

fn postgres(program: &str) -> Command {
    Command::new(postgres_programs().unwrap().join(program))
}

/// Each on a runtime of its own, whose end frees the simulator's port.
fn apart(work: impl Future<Output = ()>) {
    tokio::runtime::Runtime::new().unwrap().block_on(work);
}

#[test]
fn a_backup_of_this_build_or_of_any_release_opens_whole_and_its_jobs_finish() {
    apart(back_up_a_scene(&candidate()));
    for folder in [candidate()].into_iter().chain(releases()) {
        eprintln!("restoring {}", folder.display());
        apart(restore_and_finish(&folder));
    }
}

async fn back_up_a_scene(folder: &Path) {
    let azure = folder.join("simulator.jsonl");
    fs::write(&azure, "").unwrap();
    let yard = yard_on(new_database().await, &azure).await;
    fs::write(folder.join("client.json"), scene::play(&yard).await.to_string() + "\n").unwrap();
    // So that the backup's jobs can be finished on any day.
    sqlx::raw_sql("UPDATE jobs SET deadline = '2999-01-01' WHERE deadline IS NOT NULL")
        .execute(&yard.db)
        .await
        .unwrap();
    // Opening the journal shortens it to the present state.
    fleetyard::simulator::Simulator::open(FAST, Some(&azure)).unwrap();

    let mut dump = postgres("pg_dump");
    dump.args(["--no-owner", &yard.database_url]);
    let sql = run_to_success(dump).await;
    let unknown_to_older_versions = ["\\restrict", "\\unrestrict", "SET transaction_timeout"];
    let portable = sql
        .lines()
        .filter(|line| !unknown_to_older_versions.iter().any(|start| line.starts_with(start)));
    fs::write(folder.join("database.sql"), Vec::from_iter(portable).join("\n")).unwrap();
}

/// Whether `now` says all that `then` did.
fn holds(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().all(|(name, own)| holds(&now[name], own))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| holds(now, then))
        }
        _ => now == then,
    }
}

async fn restore_and_finish(folder: &Path) {
    let (database, scratch) = (new_database().await, tempfile::tempdir().unwrap());
    let mut restore = postgres("psql");
    restore.args(["-X", "-v", "ON_ERROR_STOP=1", &database, "-f"]).arg(folder.join("database.sql"));
    run_to_success(restore).await;
    let azure = scratch.path().join("simulator.jsonl");
    fs::copy(folder.join("simulator.jsonl"), &azure).unwrap();
    let (yard, client) = (yard_on(database, &azure).await, read_json(&folder.join("client.json")));

    let format_when_stored = stored_format(&yard.db).await.unwrap();
    let held = yard.held_replica().await;
    let api = held.with_key(text(&client["key"]));
    for (list, earlier) in members(&client["lists"]) {
        let page = api.get(&format!("/{list}?limit=500")).await.expect(200);
        for then in items(earlier) {
            assert!(
                items(&page["items"]).iter().any(|now| holds(now, then)),
                "/{list} has lost {then:#}"
            );
        }
    }
    api.with("if-match", text(&client["etag"])).get("/clusters/private").await.expect(200);
    let again = api
        .with("idempotency-key", "one")
        .patch("/clusters/upgrading", &client["idempotent"]["request"])
        .await;
    assert_eq!(again.job(), client["idempotent"]["job"]);
    // Before the old job is thrown out for its age.
    let retry = api.retry(text(&client["failed"])).await;
    drop(held);
    assert_eq!(stored_format(&yard.db).await.unwrap(), format_when_stored, "it was held");

    let yard = yard.set("SECRETS_KEYS", &format!("{NEW_KEY},{OLD_KEY}"));
    let mut reseal = yard.command();
    reseal.arg("reseal");
    run_to_success(reseal).await;
    let yard = yard.set("SECRETS_KEYS", NEW_KEY);
    let api = yard.replica().await;
    api.succeeds(&retry).await;
    let released = api.act("/hold/release").await.expect(200);
    assert_mentions(&released["jobs"], "cluster.delete");
    finish(&yard, &api, &client).await;
}

async fn finish(yard: &Yard, api: &Api, client: &Value) {
    yard.azure.release().await;
    api.act("/rollouts/rotation/resume").await.expect(200);
    let of_second_format = client.get("secondFormat");
    if of_second_format.is_some() {
        second_format::resume(api).await;
    }
    let unfinished =
        Vec::from_iter(items(&client["lists"]["jobs"]).iter().filter(|job| job["done"] == false));
    assert!(unfinished.len() >= 10, "{unfinished:#?}");
    join_all(unfinished.iter().map(|job| api.succeeds(text(&job["url"])))).await;
    for (method, path) in [
        ("PUT", "/managedClusters/in-doubt"),
        ("DELETE", "/managedClusters/deleting"),
        ("PUT", "/virtualMachines/"),
    ] {
        assert_eq!(yard.azure.requests(method, path).await, [Value::Null; 0], "it had been sent");
    }
    assert_eq!(api.cluster("upgrading").await["status"]["kubernetesVersion"], "1.35.1");
    assert_eq!(yard.azure.pools("replacing").await["system"]["vmSize"], "Standard_D8s_v5");

    api.succeeds(&api.act("/rollouts/rotation/rollback").await.job()).await;
    assert_eq!(
        api.standings("rotation").await,
        json!({"prod-1": "rolledBack", "staging-1": "rolledBack"})
    );

    // Each of these needs a secret that was sealed before the backup.
    api.act("/clusters/own/kubeconfig").await.expect(200);
    assert_eq!(
        api.act("/cluster-sources/gke/refresh").await.expect(200)["status"]["problem"],
        Value::Null
    );
    let (external, secret) =
        (yard.azure.api_server("external").await, format!("{SECRETS}/platform-credentials"));
    let before = external.delete(&secret).await.expect(200);
    api.run("external", "reconcile").await;
    assert_eq!(external.get(&secret).await.expect(200)["data"], before["data"]);

    grow_and_upgrade_own_cluster(yard, api).await;
    if let Some(client) = of_second_format {
        second_format::check(yard, api, client).await;
    }

    api.delete("/cluster-sources/gke").await.expect(204);
    let names = api.names("/clusters").await;
    join_all(items(&names).iter().map(async |name| {
        api.assert_settled(text(name)).await;
        api.destroy(text(name)).await
    }))
    .await;
    let left = yard.azure.api.get("/_simulator/resources").await.expect(200);
    assert!(!left.to_string().contains("fleetyard-cluster-id"), "{:#}", each(&left, "id"));
}

/// The self-managed cluster has kept its machine, and can get more and a newer version.
async fn grow_and_upgrade_own_cluster(yard: &Yard, api: &Api) {
    let members = async || api.status("/clusters/own").await["controlPlane"]["members"].take();
    api.assert_settled("own").await;
    let first = yard.azure.part("control-plane").await["name"].take();
    assert_eq!(each(&members().await, "name"), json!([first]));
    resize_own_cluster_by_hand(yard, api).await;
    api.amend(json!({"controlPlane": {"count": 3}, "kubernetesVersion": "1.35.0"})).await;
    assert_eq!(each(&members().await, "kubernetesVersion"), json!(["1.35.0", "1.35.0", "1.35.0"]));
    assert_eq!(yard.azure.control_plane(text(&first)).await["quorumLosses"], json!([]));
}

/// A change by hand is drift, except on the machines of 0.1.0, which could be resized in no other way.
async fn resize_own_cluster_by_hand(yard: &Yard, api: &Api) {
    let machine = yard.azure.part("control-plane").await;
    let pool = yard.azure.part("pool-work").await;
    let resize = async |machine_size: &Value, pool_size: &Value| {
        let hardware = json!({"properties": {"hardwareProfile": {"vmSize": machine_size}}});
        yard.azure.tamper(text(&machine["id"]), hardware).await;
        yard.azure.tamper(text(&pool["id"]), json!({"sku": {"name": pool_size}})).await;
        api.run("own", "refresh").await;
    };
    let drift = async || each(&api.status("/clusters/own").await["drift"], "path");
    let by_hand = json!("Standard_D16s_v5");
    resize(&by_hand, &by_hand).await;
    if machine["tags"]["fleetyard-kubernetes-version"].is_string() {
        let sizes = ["selfManaged.controlPlane.vmSize", "selfManaged.nodePools.work.vmSize"];
        assert_eq!(drift().await, json!(sizes));
        return resize(&machine["properties"]["hardwareProfile"]["vmSize"], &pool["sku"]["name"])
            .await;
    }
    assert_eq!(drift().await, json!([]));

    // A new size in the spec still replaces the machines that it is for, and only those.
    let larger = json!({"nodePools": {"work": {"vmSize": "Standard_D8s_v5"}}});
    let unconfirmed = api.patch("/clusters/own", &json!({"selfManaged": larger})).await;
    unconfirmed.problem(409, "ConfirmationRequired");
    api.amend(larger).await;
    assert_eq!(yard.azure.part("pool-work").await["sku"]["name"], "Standard_D8s_v5");
    assert_eq!(drift().await, json!([]));
}
