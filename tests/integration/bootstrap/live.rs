use super::*;

const TOKENS: &str = "/api/v1/namespaces/kube-system/secrets";

#[tokio::test]
async fn an_aks_cluster_fills_in_the_request_and_gets_a_token() {
    let (yard, api) = Yard::start().await;
    let pools = json!({"system": {}, "work": {"labels": {"a": "b"}, "taints": ["c=d:NoSchedule"]}});
    api.create_from(&spec_with("demo", json!({"aks": {"nodePools": pools}}))).await;
    let route = "/clusters/demo/node-bootstrap";
    let cluster = yard.azure.api_server("demo").await;

    api.as_a("operator", &["default"]).await.act(route).await.problem(403, "Forbidden");
    api.act(&format!("{route}?pool=absent")).await.problem(404, "PoolNotFound");
    api.act(&format!("{route}?ttl=2d")).await.problem(400, "InvalidQuery");
    assert_eq!(
        api.post(route, &json!({"AgentPoolProfile": {"lables": {}}})).await.faults(),
        ["#/AgentPoolProfile/lables"]
    );
    assert_eq!(cluster.get(TOKENS).await.expect(200)["items"], json!([]));

    let reply =
        api.post(route, &json!({"agentPoolProfile": {"customNodeLabels": {"rack": "7"}}})).await;
    assert_eq!(reply.header("cache-control"), "no-store");
    let answer = reply.expect(200);
    assert_eq!(answer["SigImageConfig"]["Definition"], "2204gen2containerd");
    let settings = CloudConfig::of(&answer["CustomData"]).settings();
    let kubelet = &settings["kubelet_config"];
    let in_azure = yard.azure.cluster("demo").await;
    assert_eq!(
        ["agentpool", "a", "rack"].map(|label| text(&kubelet["kubelet_node_labels"][label])),
        ["work", "b", "7"]
    );
    assert_eq!(kubelet["kubelet_flags"]["--register-with-taints"], "c=d:NoSchedule");
    assert_eq!(settings["api_server_config"]["api_server_name"], in_azure["properties"]["fqdn"]);
    assert!(from_base64(&settings["kubernetes_ca_cert"]).starts_with("-----BEGIN CERTIFICATE"));

    let minted = cluster.get(TOKENS).await.expect(200)["items"][0]["stringData"].take();
    let id = text(&minted["token-id"]);
    let secret = text(&minted["token-secret"]);
    assert_eq!(
        settings["bootstrapping_config"]["tls_bootstrapping_token"],
        format!("{id}.{secret}")
    );
    assert_eq!(
        items(&yard.audit().await).last().unwrap()["detail"],
        json!({"tokenId": id, "expiresAt": minted["expiration"]})
    );
    assert_hides(&(yard.dump().await + &api.process.output()), secret);

    api.run("demo", "stop").await;
    api.act(route).await.problem(409, "ClusterStopped");
}

#[tokio::test]
async fn without_local_accounts_it_signs_in_to_the_cluster_with_entra() {
    let (yard, api) = Yard::start().await;
    let aks = json!({"entra": {}, "armOverrides": {"properties": {"disableLocalAccounts": true}}});
    api.create_from(&spec_with("demo", json!({"aks": aks}))).await;
    api.act("/clusters/demo/node-bootstrap").await.expect(200);
    let sign_ins = yard.azure.requests("POST", "/token").await;
    assert_eq!(
        sign_ins.last().unwrap()["body"]["scope"],
        "6dae42f8-4368-4678-94ff-3960e28e3630/.default"
    );
}
