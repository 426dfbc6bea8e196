use serde_json::{Value, json};

use super::reference_json;
use crate::generators::ssh_key;
use crate::harness::*;

#[tokio::test]
#[ignore = "conformance tier"]
async fn each_example_is_refused_and_warned_of_as_expected() {
    let (_yard, api) = Yard::start().await;
    for example in items(&reference_json("azure/rancher-examples.json")) {
        let reply = api.post("/convert/rancher", &example["options"]).await;
        assert!(!reply.body.to_string().contains("not-a-real-secret"));
        for option in items(&example["expect"]["warn"]) {
            assert_mentions(&reply.body["warnings"], &format!("\"{}: ", text(option)));
        }
        let mut rejected: Vec<_> = items(&example["expect"]["reject"])
            .iter()
            .map(|name| format!("#/{}", text(name)))
            .collect();
        rejected.sort();
        if rejected.is_empty() {
            api.post("/clusters", &reply.expect(200)["cluster"]).await.expect(202);
        } else {
            assert_eq!(reply.faults(), rejected);
        }
    }
}

#[tokio::test]
#[ignore = "conformance tier"]
async fn every_spelling_of_every_option_means_the_same_and_none_is_lost_in_silence() {
    let (_yard, api) = Yard::start().await;
    let base = json!({
        "name": "demo", "subscription-id": SUBSCRIPTION, "resource-group": "demo", "virtual-network": "net", "subnet": "a",
        "network-plugin": "kubenet", "log-analytics-workspace": "logs", "ssh-public-key-contents": ssh_key(1),
    });
    let samples = json!({
        "subscription-id": uuid::Uuid::max(), "agent-vm-size": "Standard_D8s_v5", "ssh-public-key-contents": ssh_key(2),
        "dns-service-ip": "10.0.0.53", "pod-cidr": "10.8.0.0/16", "service-cidr": "10.9.0.0/16", "network-plugin": "azure",
        "network-policy": "calico", "kubernetes-version": "1.36", "tags": ["a=b"], "count": 50, "max-pods": 50,
        "agent-osdisk-size": 50, "enable-monitoring": false, "enable-http-application-routing": true,
    });
    let convert = async |options: &Value| api.post("/convert/rancher", options).await;
    let unchanged = convert(&base).await.expect(200);
    for option in items(&reference_json("azure/rancher-options.json")) {
        let usual = text(&option["kebab"]);
        let value = samples.get(usual).cloned().unwrap_or("sample".into());
        let mut clusters = Vec::new();
        for spelling in items(&option["aliases"]).iter().map(text).chain([usual]) {
            let options =
                merged(merged(base.clone(), &json!({usual: null})), &json!({spelling: value}));
            let reply = convert(&options).await;
            assert!(option["secret"] == false || !reply.body.to_string().contains("sample"));
            assert!(!reply.body.to_string().contains("not an option"), "{spelling}");
            assert!(option["today"] != "reject" || reply.status == 422, "{spelling}");
            if reply.status == 422 {
                assert_ne!(option["today"], "map", "{:#}", reply.body);
                assert_eq!(reply.faults(), [format!("#/{spelling}")]);
            } else {
                assert_ne!(reply.body, unchanged, "{spelling} was lost");
                clusters.push(reply.body["cluster"].clone());
            }
        }
        assert!(clusters.windows(2).all(|pair| pair[0] == pair[1]), "{usual}");
    }
}
