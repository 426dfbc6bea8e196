use super::*;

#[tokio::test(flavor = "multi_thread")]
#[ignore = "Kubernetes tier"]
async fn the_example_manifests_are_accepted_under_restricted_pod_security_and_their_settings_serve()
{
    let cluster = ControlPlane::start();
    cluster.kubectl(
        "apply --validate=strict --warnings-as-errors -f -",
        include_str!("../../../deploy/fleetyard.yaml"),
    );

    let settings = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &settings,
        text(&cluster.get("configmap fleetyard -n fleetyard")["data"]["fleetyard.yaml"]),
    )
    .unwrap();
    let api = Yard::new().await.set("CONFIG", settings.path().to_str().unwrap()).replica().await;
    let probes =
        cluster.get("deployment fleetyard -n fleetyard")["spec"]["template"]["spec"]["containers"]
            [0]
        .take();
    for probe in ["startupProbe", "livenessProbe", "readinessProbe"] {
        api.get(text(&probes[probe]["httpGet"]["path"])).await.expect(200);
    }
    api.post("/clusters", &spec_with("other", json!({"team": "payments"})))
        .await
        .problem(403, "PolicyViolation");
}
