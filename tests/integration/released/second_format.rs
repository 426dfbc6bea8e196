//! The part of the scene that stored format 2 added: templates, waiting changes, repeating rollouts,
//! planners' keys, attachments, kept backups and the replacement of machines.

use serde_json::{Value, json};

use super::scene::held;
use crate::gitops::config;
use crate::gitops::samples::MARKER;
use crate::harness::*;
use crate::self_managed;

const ORDERED: &str = "/clusters/ordered";

/// Returns what a client held by the end.
pub async fn play(yard: &Yard, api: &Api) -> Value {
    let azure = &yard.azure;
    azure.lay_out_platform().await;
    let backups = self_managed::deleted_with_backups(yard, api).await;

    let registry =
        group_path("platform") + "/providers/Microsoft.ContainerRegistry/registries/platform";
    let aks = json!({
        "subscriptionId": SUBSCRIPTION, "resourceGroup": "{{ name }}", "location": "westeurope",
        "registries": [registry], "nodePools": {"system": {"count": "{{ parameters.nodes }}"}},
    });
    let flux = config("azure", json!({"git": {"httpsUser": "ci", "httpsKey": MARKER}}));
    let template = json!({
        "parameters": {"nodes": {"type": "integer", "default": 1}},
        "settable": ["labels", "maintenance"],
        "cluster": {"aks": aks, "gitops": {"platform": flux}},
    });
    api.put("/templates/standard", &template).await.expect(201);
    api.create_from(&order("ordered", 1)).await;
    let weekly = json!({
        "name": "weekly", "selector": "patched=weekly", "change": {"nodeImage": "latest"},
        "repeat": {"cron": "0 2 * * 0"},
    });
    api.succeeds(&api.post("/rollouts", &weekly).await.job()).await;

    // No request may set so long a freeze, but only this keeps the change waiting on any day.
    let frozen = json!({"maintenance": {"freezes": [{"from": "2020-01-01", "to": "2999-01-01"}]}});
    yard.store_in_spec("ordered", frozen.clone()).await;
    let larger = merged(order("ordered", 2), &frozen);
    let waiting = api.put(&format!("{ORDERED}?when=window"), &larger).await.job();
    eventually("the waiting change to be planned", async || {
        (api.get(&waiting).await.expect(200)["steps"][0]["status"] == "running").then_some(())
    })
    .await;

    let small = json!({"resourceGroup": "rolling", "nodePools": {"work": {"count": 1}}});
    api.create_from(&merged(self_managed::request(small), &json!({"name": "rolling"}))).await;
    let planner = json!({"name": "review", "role": "planner", "teams": ["*"]});
    json!({"planner": api.post("/api-keys", &planner).await.expect(201)["key"], "backups": backups})
}

/// Starts a replacement of machines, which Azure will not finish.
pub async fn leave_unfinished(api: &Api, azure: &Azure) {
    let resized = json!({"selfManaged": {"nodePools": {"work": {"vmSize": "Standard_D8s_v5"}}}});
    held(api, azure, ("POST", "/delete"), async {
        api.patch("/clusters/rolling?allowReplace=true", &resized).await.job()
    })
    .await;
}

fn order(name: &str, nodes: u32) -> Value {
    let template = json!({"name": "standard", "parameters": {"nodes": nodes}});
    json!({"name": name, "labels": {"patched": "weekly"}, "template": template})
}

/// Lets the stored jobs go on.
pub async fn resume(api: &Api) {
    api.act("/rollouts/weekly/cancel").await.expect(200);
    api.patches(ORDERED, json!({"maintenance": null})).await;
}

/// Checks what the stored jobs have done, and uses the secrets that were sealed before the backup.
pub async fn check(yard: &Yard, api: &Api, client: &Value) {
    assert_eq!(yard.azure.pools("ordered").await["system"]["count"], 2);
    let planner = api.with_key(text(&client["planner"]));
    planner.post("/clusters?dryRun=true", &order("later", 1)).await.expect(200);
    planner.post("/clusters", &order("later", 1)).await.expect(403);
    api.create_from(&order("later", 1)).await;

    let backups = format!("/kept-backups/{}", text(&client["backups"]));
    api.act(&format!("{backups}/keys")).await.expect(200);
    api.delete(&backups).await.expect(204);
}
