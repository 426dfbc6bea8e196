//! The checks before an upgrade, forcing one, rotating certificates, and life without local accounts.

use fleetyard::kubernetes::DeprecatedApi;

use super::*;
use crate::gitops::{CONFIG, config};

fn budget(name: &str, healthy: u32, rule: Value) -> Value {
    merged(json!({"namespace": "shop", "name": name, "pods": 3, "healthy": healthy}), &rule)
}

async fn is_forced(yard: &Yard) -> bool {
    let settings = yard.azure.cluster("demo").await["properties"]["upgradeSettings"].take();
    settings["overrideSettings"]["forceUpgrade"] == true
}

#[tokio::test]
async fn a_plan_names_what_would_block_an_upgrade_and_an_admin_forces_that_upgrade_alone() {
    let (yard, api) = start_with(version("1.34")).await;
    let plan = api.plan("demo", version("1.35")).await;
    for name in ["disruptionBudgets", "deprecatedApis", "osSku", "quota", "locks"] {
        check(&plan, name, "passed");
    }

    let removed_in = |resource: &str, release: &str| json!({"group": "batch", "version": "v1beta1", "resource": resource, "removedRelease": release});
    let workloads = json!({
        "budgets": [
            budget("web", 3, json!({"maxUnavailable": 0})),
            budget("db", 3, json!({"minAvailable": "100%"})),
            budget("cache", 2, json!({"minAvailable": 2})),
            budget("fine", 3, json!({"minAvailable": 2})),
        ],
        "deprecatedApis": [removed_in("cronjobs", "1.35"), removed_in("jobs", "1.37")],
    });
    yard.azure.run_workloads(&demo(), workloads).await;
    let plan = api.plan("demo", version("1.35")).await;
    let budgets = check(&plan, "disruptionBudgets", "failed");
    for name in ["shop/web", "shop/db", "shop/cache (2 of 3 pods are healthy)"] {
        assert_mentions(budgets, name);
    }
    assert!(!text(budgets).contains("shop/fine"), "{budgets}");
    assert_mentions(
        check(&plan, "deprecatedApis", "failed"),
        ": batch/v1beta1 cronjobs (removed in 1.35).",
    );
    let refused = api.begin_change("demo", version("1.35")).await;
    api.fails_with(&refused, "UnsatisfiablePDB").await;
    assert_eq!(yard.azure.cluster_puts().await.len(), 1, "only the create was sent");

    let force = "/clusters/demo?forceUpgrade=true";
    let upgrade = json!({"aks": version("1.35")});
    let team = api.cluster("demo").await["team"].take();
    let operator = api.as_a("operator", &[text(&team)]).await;
    assert_mentions(&operator.patch(force, &upgrade).await.expect(403), "force an upgrade");

    // The forced job breaks off, and neither a retry nor a later upgrade inherits its force.
    yard.azure.on("PUT", "/agentPools/", failure("Scripted")).await;
    let broken = api.patch(force, &upgrade).await.job();
    api.fails_with(&broken, "Scripted").await;
    operator.act(&format!("{broken}/retry")).await.expect(403);
    let plan = api.plan("demo", version("1.35")).await;
    assert_eq!(plan["steps"][0]["summary"], "Stop forcing upgrades");
    check(&plan, "disruptionBudgets", "failed");

    let job = api.succeeds(&api.retry(&broken).await).await;
    assert_mentions(&job["warnings"], "The upgrade is forced");
    assert_eq!(versions(&api).await, json!(["1.35.5", "1.35.5"]));
    assert!(!is_forced(&yard).await);
    api.assert_settled("demo").await;

    yard.azure.publish_node_image("209901.01.0").await;
    let images = "/clusters/demo/upgrade-node-images";
    api.fails_with(&api.act(images).await.job(), "UnsatisfiablePDB").await;
    api.succeeds(&api.act(&format!("{images}?forceUpgrade=true")).await.job()).await;
    assert!(!is_forced(&yard).await);
}

#[tokio::test]
async fn gitops_works_on_every_replica_after_one_rotation_whose_reply_was_lost() {
    let (yard, api) = start_with(json!({})).await;
    let other = yard.replica().await;
    api.puts(CONFIG, &config("native", json!({}))).await;
    let bootstrap =
        async |replica: &Api| replica.post("/clusters/demo/node-bootstrap", &json!({})).await;
    for replica in [&api, &other] {
        bootstrap(replica).await.expect(200);
    }

    let rotate = "/clusters/demo/rotate-certificates";
    let team = api.cluster("demo").await["team"].take();
    api.as_a("operator", &[text(&team)]).await.act(rotate).await.expect(403);
    let plan = api.act(&format!("{rotate}?dryRun=true")).await.expect(200);
    assert_eq!(each(&plan["steps"], "disruptive"), json!([true]));
    assert_mentions(&plan["warnings"], "Every kubeconfig stops working");

    let before = api.act("/clusters/demo/kubeconfig?admin=true").await.expect(200);
    let lost = json!({"reply": {"status": 502}, "arrivesAfter": 0});
    yard.azure.on("POST", "/rotateClusterCertificates", lost).await;
    assert_eq!(api.run("demo", "rotate-certificates").await["kind"], "cluster.rotateCertificates");
    assert_eq!(yard.azure.requests("POST", "/rotateClusterCertificates").await.len(), 1);
    assert_ne!(api.act("/clusters/demo/kubeconfig?admin=true").await.expect(200), before);
    for replica in [&api, &other] {
        bootstrap(replica).await.expect(200);
    }
    api.patches(CONFIG, json!({"git": {"ref": {"branch": "next"}}})).await;
}

#[tokio::test]
async fn without_local_accounts_fleetyard_signs_in_with_entra_or_names_the_grant_that_it_lacks() {
    let aks =
        json!({"kubernetesVersion": "1.34", "entra": {"azureRbac": true}, "localAccounts": false});
    let (yard, api) = start_with(aks).await;
    let bootstrap = async || api.post("/clusters/demo/node-bootstrap", &json!({})).await;
    api.puts(CONFIG, &config("native", json!({}))).await;
    bootstrap().await.expect(200);
    api.act("/clusters/demo/kubeconfig").await.expect(200);
    let refusal = api.act("/clusters/demo/kubeconfig?admin=true").await;
    assert_mentions(&refusal.body, "local accounts turned off");

    yard.azure.configure(json!({"permissions": [{"actions": ["*"]}]})).await;
    let role = format!("Azure Kubernetes Service RBAC Cluster Admin on {}", demo());
    assert_mentions(&bootstrap().await.body, &role);
    assert_mentions(
        check(&api.plan("demo", version("1.35")).await, "disruptionBudgets", "unknown"),
        &role,
    );
    let job = api.patch(CONFIG, &json!({"git": {"ref": {"branch": "next"}}})).await.job();
    assert_mentions(&api.fails_with(&job, "ClusterAccessDenied").await, &role);
}

#[test]
fn the_metrics_tell_a_deprecated_api_that_is_only_read_from_one_that_is_written() {
    let metrics = r#"# HELP apiserver_requested_deprecated_apis [STABLE] Gauge of deprecated APIs.
apiserver_requested_deprecated_apis{group="",removed_release="",resource="endpoints",subresource="",version="v1"} 1
apiserver_requested_deprecated_apis{group="a.io",removed_release="1.32",resource="read",subresource="",version="v1beta3"} 1
apiserver_requested_deprecated_apis{group="a.io",removed_release="1.32",resource="written",subresource="status",version="v1beta3"} 1
apiserver_request_total{code="200",group="a.io",resource="read",subresource="",verb="LIST",version="v1beta3"} 7
apiserver_request_total{code="200",group="a.io",resource="read",subresource="",verb="PUT",version="v1"} 7
apiserver_request_total{code="200",group="a.io",resource="written",subresource="",verb="GET",version="v1beta3"} 1e+06
apiserver_request_total{code="200",group="a.io",resource="written",subresource="status",verb="PATCH",version="v1beta3"} 2
"#;
    let found: Vec<_> =
        DeprecatedApi::list(metrics).into_iter().map(|api| (api.name, api.is_only_read)).collect();
    assert_eq!(found, [("a.io/v1beta3 read".into(), true), ("a.io/v1beta3 written".into(), false)]);
}

#[tokio::test]
async fn a_retry_finishes_a_forced_upgrade_that_failed_at_its_last_step() {
    let pinned = json!({"kubernetesVersion": "1.35", "nodePools": {"system": version("1.35")}});
    let (yard, api) = start_with(pinned).await;
    // The first two writes turn forcing on, and upgrade the control plane.
    yard.azure.on_cluster_put(json!({"slowBy": 1, "times": 2})).await;
    yard.azure.on_cluster_put(failure("QuotaExceeded")).await;
    let upgrade = json!({"aks": version("1.36")});
    let job = api.patch("/clusters/demo?forceUpgrade=true", &upgrade).await.job();
    api.fails_with(&job, "QuotaExceeded").await;
    api.succeeds(&api.retry(&job).await).await;
    api.assert_settled("demo").await;
}
