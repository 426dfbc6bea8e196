//! What a move to another version of a template keeps, removes and finishes.

use super::*;

const SHOP: &str = "/clusters/shop";

fn version(number: u32) -> Value {
    json!({"template": {"version": number}})
}

#[tokio::test]
async fn a_move_or_a_parameter_that_is_sent_again_finishes_its_failed_job() {
    let (yard, api) = Yard::start().await;
    api.put("/templates/standard", &standard(json!({}))).await.expect(201);
    api.create_from(&order("shop", json!({}))).await;
    let second = standard(json!({"cluster": {"aks": {"tier": "standard"}}}));
    api.put("/templates/standard", &second).await.expect(200);

    let refusal = json!({"reply": {"status": 400, "body": {"code": "Refused"}}});
    let more_nodes = json!({"template": {"parameters": {"nodes": 5}}});
    for patch in [version(2), more_nodes] {
        yard.azure.on("PUT", "/managedClusters/shop", refusal.clone()).await;
        api.fails_with(&api.patch(SHOP, &patch).await.job(), "Refused").await;
        api.patches(SHOP, patch).await;
        api.assert_settled("shop").await;
    }

    // Once the work is done, the patch leaves alone what others change.
    yard.azure.tamper(&cluster_path("rg-shop", "shop"), json!({"sku": {"tier": "Free"}})).await;
    assert_eq!(json!(yard.azure.writes_during(api.patches(SHOP, version(2))).await), json!([]));
}

#[tokio::test]
async fn a_move_brings_back_no_removed_value_and_keeps_no_part_of_a_dropped_pool() {
    let (yard, api) = Yard::start().await;
    let template = |pools: Value| {
        let power = json!({"stop": "0 0 1 1 *", "start": "0 0 2 1 *"});
        let cluster = json!({"power": power, "aks": {"nodePools": pools}});
        standard(json!({"settable": ["power", "aks.nodePools.*.count"], "cluster": cluster}))
    };
    let work = json!({"work": {"count": 1, "taints": ["batch=yes:NoSchedule"]}});
    api.put("/templates/standard", &template(work)).await.expect(201);
    api.create_from(&order("shop", json!({}))).await;
    api.change("shop", json!({"nodePools": {"work": {"count": 2}}})).await;
    api.patches(SHOP, json!({"power": null})).await;
    api.patches(SHOP, json!({"power": {"start": "0 0 3 1 *"}})).await;

    api.put("/templates/standard", &template(json!({}))).await.expect(200);
    api.patch(SHOP, &version(2)).await.problem(409, "ConfirmationRequired");
    let confirmed = format!("{SHOP}?confirmRemove=true");
    let refusal = json!({"reply": {"status": 400, "body": {"code": "Refused"}}});
    yard.azure.on("DELETE", "/agentPools/work", refusal).await;
    api.fails_with(&api.patch(&confirmed, &version(2)).await.job(), "Refused").await;
    api.patch(SHOP, &version(2)).await.problem(409, "ConfirmationRequired");
    api.patches(&confirmed, version(2)).await;
    let power = api.cluster("shop").await["power"].take();
    assert_eq!(json!([power["stop"], power["start"]]), json!([null, "0 0 3 1 *"]));
    let in_azure = yard.azure.resource(&cluster_path("rg-shop", "shop")).await;
    assert_eq!(each(&in_azure["properties"]["agentPoolProfiles"], "name"), json!(["system"]));
}
