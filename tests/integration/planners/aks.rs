use fleetyard::aks::plan::{self, BeforeCreate, BeforeUpdate};
use fleetyard::aks::{self, AksSpec, Memory, Owner, Step, Subject, Wanted, Workspace};
use fleetyard::azure::RegionVersions;
use fleetyard::azure::group::Cleanup;
use fleetyard::input::Scope;
use fleetyard::jobs::Plan;
use serde_json::{Value, json};

use super::Snapshot;
use crate::harness::landing_zone::{on_subnet, workspace};
use crate::harness::*;

/// A cluster on 1.35.1 with the pools `system` and `work`.
fn document(patch: &Value) -> Value {
    let pools = json!({"system": {}, "work": {"count": 2}});
    merged(json!({"kubernetesVersion": "1.35.1", "nodePools": pools}), patch)
}

fn read(aks: &Value) -> AksSpec {
    let spec = crate::specs::read(&spec_with("demo", json!({"aks": aks}))).unwrap();
    spec.kind.as_aks().unwrap().clone()
}

fn owner() -> Owner {
    let resource = cluster_path("demo", "demo").parse().unwrap();
    Owner { cluster_id: uuid::Uuid::nil(), resource, claimed: true, resource_uid: None }
}

/// The cluster as Azure shows it once it has been made to `spec`.
fn observation(spec: &AksSpec) -> Value {
    let mut cluster = aks::cluster_body(spec, &owner());
    let properties = &mut cluster["properties"];
    properties["provisioningState"] = "Succeeded".into();
    properties["nodeResourceGroup"] = "nodes".into();
    for pool in properties["agentPoolProfiles"].as_array_mut().unwrap() {
        pool["provisioningState"] = "Succeeded".into();
        pool["nodeImageVersion"] = "old".into();
    }
    cluster
}

/// 1.34 to 1.37 are in ordinary support.
fn region() -> RegionVersions {
    let minor = |minor: u32| {
        let plans = if minor < 34 {
            json!(["AKSLongTermSupport"])
        } else {
            json!(["KubernetesOfficial", "AKSLongTermSupport"])
        };
        json!({
            "version": format!("1.{minor}"),
            "capabilities": {"supportPlan": plans},
            "patchVersions": {format!("1.{minor}.1"): {"upgrades": [format!("1.{}.1", minor + 1)]}},
        })
    };
    RegionVersions::read(&json!({"values": (32..=37).map(minor).collect::<Value>()})).unwrap()
}

/// Plans `patch` on a cluster that was made from `before`, and that `tamper` has changed since.
fn update(before: Value, patch: Value, tamper: impl Fn(&mut Value)) -> Plan<Step> {
    let old = read(&document(&before));
    let new = read(&merged(document(&before), &patch));
    let mut memory = Memory::default();
    memory.spec_changed(&old, &new);
    let mut cluster = observation(&old);
    tamper(&mut cluster);

    let wanted = Wanted { spec: &new, pending: &memory.pending };
    let differences = aks::differences(wanted, &memory, &owner(), &cluster);
    let found = BeforeUpdate {
        cluster: &cluster,
        differences: &differences,
        versions: Some(&region()),
        grants: Vec::new(),
        workspace: None,
        linked_rule: None,
    };
    let subject = Subject { wanted, memory: &memory, owner: &owner() };
    // As in a job, the scope is what the patch names and what it changes.
    let changed = Scope::changed(&json!({"aks": old}), &json!({"aks": new}));
    plan::update(subject, &Scope::named_by(&json!({"aks": patch})).union(&changed), true, &found)
}

#[test]
fn updates() {
    let none = json!({});
    let work = |patch: Value| json!({"nodePools": {"work": patch}});
    let version = |text: &str| json!({"kubernetesVersion": text});
    let mut snapshot = Snapshot::default();
    for (case, before, patch) in [
        ("nothing changes", none.clone(), work(json!({"count": 2}))),
        ("a tag is swapped", json!({"tags": {"a": "1"}}), json!({"tags": {"a": null, "b": "2"}})),
        ("a pool grows", none.clone(), work(json!({"count": 5}))),
        ("a pool shrinks", none.clone(), work(json!({"count": 1}))),
        (
            "a pool comes before another goes",
            none.clone(),
            json!({"nodePools": {"work": null, "batch": {}}}),
        ),
        ("a pool is replaced", none.clone(), work(json!({"vmSize": "Standard_D8s_v5"}))),
        (
            "a pool gets another system",
            work(json!({"osSku": "ubuntu"})),
            work(json!({"osSku": "azureLinux"})),
        ),
        ("a network policy is turned on", none.clone(), json!({"network": {"policy": "calico"}})),
        ("an upgrade of two versions", none.clone(), version("1.37")),
        ("an upgrade leaves a pinned pool", work(version("1.35.1")), version("1.36")),
        ("an upgrade under a channel", json!({"upgradeChannel": "patch"}), version("1.36")),
        ("an upgrade from out of support", version("1.32.1"), version("1.34")),
        ("an upgrade to a version that is not on offer", none.clone(), version("1.39")),
    ] {
        snapshot.add(case, &update(before, patch, |_| ()));
    }
    let drift =
        |cluster: &mut Value| cluster["properties"]["agentPoolProfiles"][1]["count"] = 9.into();
    snapshot.add(
        "drift that is not named stays",
        &update(none.clone(), json!({"tier": "standard"}), drift),
    );
    let stop =
        |cluster: &mut Value| cluster["properties"]["powerState"] = json!({"code": "Stopped"});
    snapshot.add("the cluster is stopped", &update(none, json!({"tier": "standard"}), stop));
    snapshot.assert_matches("aks-updates");
}

#[test]
fn creates_actions_and_deletes() {
    let owner = owner();
    let plain = read(&document(&json!({})));
    let running = observation(&plain);
    let create = |spec: &AksSpec, found: BeforeCreate| {
        let subject =
            Subject { wanted: Wanted::only(spec), memory: &Memory::default(), owner: &owner };
        plan::create(subject, &found)
    };
    let nothing =
        || BeforeCreate { group_exists: false, cluster: None, workspace: None, grants: Vec::new() };
    let mut snapshot = Snapshot::default();
    snapshot.add("a create", &create(&plain, nothing()));
    let made = BeforeCreate { group_exists: true, cluster: Some(&running), ..nothing() };
    snapshot.add("a create that an earlier attempt finished", &create(&plain, made));

    let monitored = json!({"network": on_subnet("large", json!({})), "monitoring": {"workspaceId": workspace("logs")}});
    let workspace = Workspace {
        id: workspace("logs").parse().unwrap(),
        region: "westeurope".parse().unwrap(),
        exists: false,
        group_exists: true,
    };
    let found = BeforeCreate { workspace: Some(workspace), ..nothing() };
    snapshot.add("a monitored create in a subnet", &create(&read(&monitored), found));

    snapshot.add("a stop", &plan::power(&owner, &running, false));
    snapshot.add("a start of a running cluster", &plan::power(&owner, &running, true));
    let latest = [("system", "old".to_owned()), ("work", "new".to_owned())];
    snapshot.add("node images", &plan::node_images(&owner, &running, &latest));

    let group = || Cleanup {
        to_delete: vec![(owner.resource.group(), "Delete the group".into())],
        warnings: Vec::new(),
    };
    snapshot.add("a delete", &plan::delete(&owner, &Memory::default(), Some(&running), group()));
    let theirs = merged(running.clone(), &json!({"tags": null}));
    let plan = plan::delete(&owner, &Memory::default(), Some(&theirs), Cleanup::default());
    snapshot.add("a delete where somebody else's cluster has the name", &plan);
    snapshot.assert_matches("aks-lifecycle");
}
