//! Registries, diagnostic settings, managed Prometheus and Azure's maintenance schedules.

use super::*;

const ACR_PULL: &str = "7f951dda-4ed3-4680-a7ca-43fe172d538d";
const UPGRADES: &str = "aksManagedAutoUpgradeSchedule";
const NODE_OS: &str = "aksManagedNodeOSUpgradeSchedule";

fn shared(resource: &str) -> String {
    format!("{}/providers/Microsoft.{resource}", group_path("platform"))
}

fn registry(name: &str) -> String {
    shared(&format!("ContainerRegistry/registries/{name}"))
}

fn insights(resource: &str) -> String {
    format!("{}/providers/Microsoft.Insights/{resource}", demo())
}

fn schedule(name: &str) -> String {
    format!("{}/maintenanceConfigurations/{name}", demo())
}

impl Azure {
    async fn lay_out_registries(&self) {
        self.lay_out_platform().await;
        self.put(&registry("theirs"), json!({"location": "westeurope"})).await;
        let abac = json!({"roleAssignmentMode": "AbacRepositoryPermissions"});
        self.put(&registry("abac"), json!({"location": "westeurope", "properties": abac})).await;
    }

    async fn let_demo_pull(&self, name: &str) {
        let identities = self.cluster("demo").await["properties"]["identityProfile"].take();
        let kubelet = text(&identities["kubeletidentity"]["objectId"]);
        self.assign(&registry(name), ACR_PULL, kubelet).await;
    }

    /// Returns the ids of the resources whose id has `part` in it.
    async fn ids_with(&self, part: &str) -> Vec<String> {
        let all = self.api.get("/_simulator/resources").await.expect(200);
        let ids = items(&all).iter().map(|resource| text(&resource["id"]).to_owned());
        ids.filter(|id| id.to_lowercase().contains(&part.to_lowercase())).collect()
    }

    async fn window(&self, name: &str) -> Value {
        self.resource(&schedule(name)).await["properties"]["maintenanceWindow"].take()
    }
}

#[tokio::test]
async fn attachments_are_created_changed_repaired_and_removed_under_the_shipped_role() {
    let yard = Yard::at_speed(FAST).await.set("OBSERVER_INTERVAL", "5m");
    let api = yard.replica().await;
    let azure = &yard.azure;
    azure.lay_out_registries().await;
    azure.withhold(&["*/read"]).await;
    let missing = aks_spec("demo", json!({"registries": [registry("absent")]}));
    let plan = api.post("/clusters?dryRun=true", &missing).await.expect(200);
    assert_mentions(check(&plan, "registries", "failed"), "registries/absent");

    let registries = [registry("platform"), registry("abac"), registry("ABAC")];
    let aks =
        json!({"registries": registries, "diagnostics": {}, "prometheus": {}, "monitoring": {}});
    let window = json!({"days": ["sat", "sun"], "start": "22:00", "duration": "6h", "timeZone": "Europe/Berlin"});
    let freezes = json!([{"from": "2027-11-22", "to": "2027-11-30"}]);
    let maintenance = json!({"window": window, "freezes": freezes});
    api.create_from(&spec_with("demo", json!({"aks": aks, "maintenance": maintenance}))).await;
    for name in ["platform", "abac"] {
        assert!(azure.can_pull(&demo(), &registry(name)).await, "{name}");
    }
    for name in [UPGRADES, NODE_OS] {
        let expected = json!({
            "schedule": {"weekly": {"intervalWeeks": 1, "dayOfWeek": "Saturday"}},
            "startTime": "22:00", "durationHours": 5, "utcOffset": "+01:00",
            "notAllowedDates": [{"start": "2027-11-22", "end": "2027-11-30"}],
        });
        assert_eq!(merged(azure.window(name).await, &json!({"startDate": null})), expected);
    }
    let metrics = azure.cluster("demo").await["properties"]["azureMonitorProfile"].take();
    assert_eq!(metrics["metrics"]["enabled"], true);
    api.assert_settled("demo").await;

    // Others take one of each away, which is drift that only a reconcile undoes.
    let link = insights("dataCollectionRuleAssociations/ContainerInsightsMetricsExtension");
    let assignment = azure.ids_with("registries/abac/providers").await.remove(0);
    for id in [assignment, link, insights("diagnosticSettings/fleetyard"), schedule(NODE_OS)] {
        azure.remove(&id).await;
    }
    let drifted =
        ["aks.diagnostics", "aks.prometheus.workspaceId", "aks.registries", "maintenance"];
    eventually("the observer to find the drift", async || {
        let drift = api.cluster("demo").await["status"]["drift"].take();
        (each(&drift, "path") == json!(drifted)).then_some(())
    })
    .await;
    assert_eq!(
        each(&api.plan("demo", json!({"tags": {"a": "b"}})).await["steps"], "action"),
        json!(["update"])
    );
    assert_eq!(azure.writes_during(api.run("demo", "reconcile")).await.len(), 4);
    api.assert_settled("demo").await;

    azure.let_demo_pull("theirs").await;
    let change = json!({
        "registries": [registry("theirs"), registry("platform")],
        "diagnostics": {"categories": [" Kube-Audit"], "resourceSpecific": false},
        "prometheus": {"workspaceId": shared("Monitor/accounts/platform")},
    });
    assert!(
        !api.plan("demo", change.clone()).await["steps"]
            .to_string()
            .contains("\"disruptive\":true")
    );
    api.change("demo", change).await;
    assert!(!azure.can_pull(&demo(), &registry("abac")).await);
    let setting = azure.resource(&insights("diagnosticSettings/fleetyard")).await;
    let logs = items(&setting["properties"]["logs"]).iter().filter(|log| log["enabled"] == true);
    assert_eq!(logs.map(|log| text(&log["category"])).collect::<Vec<_>>(), ["kube-audit"]);
    let rule = azure.ids_with("dataCollectionRules/MSProm").await.remove(0);
    assert_mentions(&azure.resource(&rule).await["properties"], "accounts/platform");
    api.assert_settled("demo").await;

    let short = json!({"maintenance": {"window": {"duration": "4h"}}});
    let plan = api.patch("/clusters/demo?dryRun=true", &short).await.expect(200);
    assert_mentions(&plan["warnings"], "up to 1h after the window has closed");
    api.patches("/clusters/demo", json!({"maintenance": null})).await;
    assert_eq!(azure.ids_with("maintenanceConfigurations").await, [""; 0]);

    let job =
        api.change("demo", json!({"registries": [registry("platform")], "prometheus": null})).await;
    assert_mentions(&job["warnings"], "can still pull from");
    assert!(azure.can_pull(&demo(), &registry("theirs")).await);
    assert_eq!(azure.ids_with("MSProm").await, [""; 0]);
    assert_eq!(azure.ids_with("dataCollectionRules/MSCI").await.len(), 1, "logs still flow");
    api.assert_settled("demo").await;

    api.change("demo", json!({"prometheus": {}})).await;
    api.destroy("demo").await;
    assert_eq!(azure.ids_with("Microsoft.Insights").await, [""; 0]);
    let left = azure.ids_with("roleAssignments").await;
    assert!(matches!(left.as_slice(), [own] if own.contains("theirs")), "{left:?}");
    assert_eq!(azure.ids_with("Monitor/accounts").await.len(), 2, "workspaces stay");
}

#[tokio::test]
async fn adoption_reads_the_attachments_that_it_can_express_and_leaves_the_others_alone() {
    let (yard, api) = start().await;
    let azure = &yard.azure;
    azure.lay_out_registries().await;
    let metrics = json!({"azureMonitorProfile": {"metrics": {"enabled": true}}});
    azure.plant(json!([{"id": demo(), "properties": metrics}])).await;
    azure.let_demo_pull("theirs").await;
    // A registry with ABAC ignores this role.
    azure.let_demo_pull("abac").await;
    let logs = shared("OperationalInsights/workspaces/platform");
    let audit = json!({"workspaceId": logs, "logs": [{"category": "guard", "enabled": true}]});
    azure.put(&insights("diagnosticSettings/audit"), json!({"properties": audit})).await;
    let other = json!({"workspaceId": logs, "logs": [{"category": "kube-audit", "enabled": true}]});
    azure.put(&insights("diagnosticSettings/second"), json!({"properties": other})).await;
    let (workspace, rule) =
        (shared("Monitor/accounts/platform"), shared("Insights/dataCollectionRules/own"));
    let endpoint = shared("Insights/dataCollectionEndpoints/own");
    azure.put(&endpoint, json!({"location": "westeurope", "properties": {}})).await;
    let flow = json!({
        "dataCollectionEndpointId": endpoint,
        "destinations": {"monitoringAccounts": [{"name": "a", "accountResourceId": workspace}]},
        "dataFlows": [{"streams": ["Microsoft-PrometheusMetrics"], "destinations": ["a"]}],
    });
    azure.put(&rule, json!({"location": "westeurope", "properties": flow})).await;
    let link = json!({"properties": {"dataCollectionRuleId": rule}});
    azure.put(&insights("dataCollectionRuleAssociations/terraform"), link).await;
    let every = |schedule: Value| {
        let window = json!({"schedule": schedule, "startTime": "01:00", "durationHours": 6, "utcOffset": "+05:30"});
        json!({"properties": {"maintenanceWindow": window}})
    };
    azure
        .put(
            &schedule(UPGRADES),
            every(json!({"weekly": {"intervalWeeks": 1, "dayOfWeek": "Friday"}})),
        )
        .await;
    azure
        .put(
            &schedule(NODE_OS),
            every(json!({"absoluteMonthly": {"intervalMonths": 1, "dayOfMonth": 3}})),
        )
        .await;

    let job = api.succeeds(&api.begin_create(&adoption(&demo())).await).await;
    assert_eq!(azure.requests("GET", "/maintenanceConfigurations").await.len(), 1);
    assert_mentions(&job["warnings"], NODE_OS);
    assert_mentions(&job["warnings"], "'second'");
    let cluster = api.cluster("demo").await;
    assert_eq!(cluster["aks"]["registries"], json!([registry("theirs")]));
    assert_eq!(cluster["aks"]["prometheus"], json!({"enabled": true, "workspaceId": workspace}));
    assert_eq!(
        cluster["aks"]["diagnostics"],
        json!({"enabled": true, "workspaceId": logs, "categories": ["guard"], "metrics": false, "resourceSpecific": false})
    );
    let window =
        json!({"days": ["fri"], "start": "01:00", "duration": "6h", "timeZone": "Asia/Kolkata"});
    assert_eq!(cluster["maintenance"], json!({"window": window}));
    assert_eq!(cluster["status"]["drift"], json!([]));
    api.assert_settled("demo").await;

    // A file that does not know of the logs and the metrics turns neither off.
    let older = json!({"status": null, "aks": {"diagnostics": null, "prometheus": null}});
    let plan = api.put("/clusters/demo?dryRun=true", &merged(cluster, &older)).await.expect(200);
    assert_eq!(plan["steps"], json!([]));

    // A freeze reaches the schedule that was read, and the monthly one keeps its hours.
    let freeze = json!({"maintenance": {"freezes": [{"from": "2030-01-01", "to": "2030-01-02"}]}});
    let writes = azure.writes_during(api.patches("/clusters/demo", freeze.clone())).await;
    assert_eq!(brief(&writes), [format!("PUT {UPGRADES}")]);
    api.assert_settled("demo").await;
    let writes =
        azure.writes_during(api.change("demo", json!({"diagnostics": {"metrics": true}}))).await;
    assert_eq!(brief(&writes), ["PUT audit"]);

    let nothing = json!({"maintenance": null, "aks": {"registries": null, "diagnostics": {"enabled": false}}});
    let writes = azure.writes_during(api.patches("/clusters/demo", nothing)).await;
    // Without its owner's schedule, Azure would upgrade the cluster at any hour.
    assert_eq!(brief(&writes), ["DELETE audit"]);
    assert_eq!(azure.window(NODE_OS).await["schedule"]["absoluteMonthly"]["dayOfMonth"], 3);
    assert!(azure.can_pull(&demo(), &registry("theirs")).await);
    api.assert_settled("demo").await;

    // Freezes alone get a schedule where there is none. Only a window replaces somebody else's.
    azure.remove(&schedule(UPGRADES)).await;
    let job = api.patches("/clusters/demo", freeze).await;
    assert_mentions(&job["warnings"], "The freezes do not apply");
    assert_eq!(azure.window(UPGRADES).await["durationHours"], 24);
    let nightly = json!({"maintenance": {"window": {"start": "23:00", "duration": "5h"}}});
    assert_mentions(
        &api.patches("/clusters/demo", nightly).await["warnings"],
        "replaces that schedule",
    );
    assert_eq!(azure.window(NODE_OS).await["schedule"], json!({"daily": {"intervalDays": 1}}));
    api.assert_settled("demo").await;

    // A return to somebody else's link leaves nothing of Fleetyard's, and their schedules stay.
    let other = shared("Monitor/accounts/other");
    azure.put(&other, json!({"location": "westeurope"})).await;
    for id in [other, workspace] {
        api.change("demo", json!({"prometheus": {"workspaceId": id}})).await;
    }
    assert_eq!(azure.ids_with("MSProm").await, [""; 0]);
    api.patches("/clusters/demo", json!({"maintenance": null})).await;
    assert_eq!(azure.ids_with(NODE_OS).await.len(), 1);
}

#[test]
fn team_policy_is_shown_every_registry_and_workspace_and_bad_values_are_named() {
    let aks =
        json!({"registries": [registry("a"), registry("b")], "diagnostics": {}, "prometheus": {}});
    let spec = crate::specs::read(&aks_spec("demo", aks)).unwrap();
    let references = spec.kind.as_aks().unwrap().footprint().references;
    let mut paths: Vec<_> = references.iter().map(|(path, _)| path.to_string()).collect();
    paths.sort();
    assert_eq!(
        paths,
        [
            "aks.diagnostics.workspaceId",
            "aks.prometheus.workspaceId",
            "aks.registries",
            "aks.registries"
        ]
    );

    for (aks, advice) in [
        (json!({"registries": ["platform.azurecr.io"]}), "is not a resource id"),
        (json!({"prometheus": {"workspaceId": registry("a")}}), "Microsoft.Monitor/accounts"),
        (json!({"diagnostics": {"categories": ["kube-audt"]}}), "did you mean 'kube-audit'"),
        (json!({"diagnostics": {"categories": ["allLogs", "guard"]}}), "cannot mix the groups"),
        (json!({"diagnostics": {"categories": []}}), "nothing would be sent"),
    ] {
        let faults = crate::specs::read(&aks_spec("demo", aks)).unwrap_err();
        assert_mentions(&json!(faults.to_string()), advice);
    }
}
