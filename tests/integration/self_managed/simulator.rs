//! The simulator refuses what Azure refuses, so that the other tests mean something.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::day_two::expire_tokens;
use super::*;

#[tokio::test]
async fn missing_references_resources_in_use_and_concurrent_writes_are_refused() {
    let (yard, _api) = start_with(json!({})).await;
    let (azure, network) = (&yard.azure, yard.azure.part("network").await);
    let url = |resource: &Value| format!("{}?api-version=1", text(&resource["id"]));
    let code = |reply: Reply| reply.body["error"]["code"].clone();
    assert_eq!(code(azure.api.delete(&url(&network)).await), "InUseSubnetCannotBeDeleted");
    assert_eq!(
        code(azure.api.delete(&url(&azure.part("api-ip").await)).await),
        "PublicIPAddressCannotBeDeleted"
    );
    let broken: Value =
        network.to_string().replace("/natGateways/", "/natGateways/no-").parse().unwrap();
    assert_eq!(code(azure.api.put(&url(&network), &broken).await), "InvalidResourceReference");
    azure.on("PUT", "/virtualNetworks/", json!({"hold": true})).await;
    azure.api.put(&url(&network), &network).await.expect(200);
    assert_eq!(code(azure.api.put(&url(&network), &network).await), "AnotherOperationInProgress");
}

#[tokio::test]
async fn a_node_joins_only_with_a_valid_token_the_right_pin_and_a_way_through() {
    const KUBEADM: &str = "/etc/kubernetes/kubeadm.yaml";
    for fault in ["none", "token", "pin", "rule", "probe"] {
        let (yard, api) = start_with(json!({})).await;
        let (azure, cluster, boot) = (
            &yard.azure,
            yard.azure.own_cluster(&api).await,
            yard.azure.boot_data("pool-work").await,
        );
        let mut config = boot.text.clone();
        match fault {
            "token" => expire_tokens(&cluster).await,
            "pin" => {
                config = config.replace(
                    &STANDARD.encode(&boot.files[KUBEADM]),
                    &STANDARD.encode(boot.files[KUBEADM].replace("sha256:", "sha256:00")),
                )
            }
            "rule" | "probe" => {
                let (part, from, to) = if fault == "rule" {
                    ("control-plane-nsg", r#""priority":210"#, r#""priority":5000"#)
                } else {
                    ("api", r#""port":443"#, r#""port":80"#)
                };
                let changed: Value =
                    azure.part(part).await.to_string().replace(from, to).parse().unwrap();
                azure.tamper(text(&changed["id"]), changed.clone()).await;
            }
            _ => {}
        }
        let profile = json!({"virtualMachineProfile": {"osProfile": {"customData": STANDARD.encode(config)}}});
        let grown = merged(
            azure.part("pool-work").await,
            &json!({"sku": {"capacity": 3}, "properties": profile}),
        );
        azure.put(text(&grown["id"]), grown.clone()).await;
        azure.is_idle().await;
        if fault == "probe" {
            cluster.get("/api/v1/nodes").await.expect(504);
        } else {
            assert_eq!(nodes(&cluster).await.len(), if fault == "none" { 4 } else { 3 }, "{fault}");
        }
    }
}
