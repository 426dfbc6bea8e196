//! Versions, quotas, default workspaces and adoption, against what Azure was seen to say.

use fleetyard::aks::{self, Memory, Owner, Wanted};
use fleetyard::azure::{Quota, RegionVersions, SupportPlan, resource, workspace};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{reference, reference_json};
use crate::harness::{items, text};

fn first_reply(recording: &str) -> Value {
    reference_json(&format!("azure/recordings/{recording}"))["interactions"][0]["response"]["body"]
        .take()
}

#[test]
#[ignore = "conformance tier"]
fn hops_follow_the_recorded_version_list() {
    let region = RegionVersions::read(&first_reply("24-versions.json")).unwrap();
    assert_eq!(region.under(SupportPlan::LongTerm).summary(), "1.27");
    let versions = region.under(SupportPlan::Ordinary);
    let hops =
        |from: &str, to: &str| json!(versions.hops(from.parse().unwrap(), to.parse().unwrap()));
    assert_eq!(hops("1.24.9", "1.27"), json!(["1.25.6", "1.26.3", "1.27.1"]));
    assert_eq!(hops("1.25.5", "1.26.0"), json!(["1.26.0"]));
    assert_eq!(hops("1.26.3", "1.28"), Value::Null);
}

#[test]
#[ignore = "conformance tier"]
fn recorded_quotas_are_read() {
    let usages = first_reply("28-compute-usages.json");
    let quotas: Vec<_> =
        items(&usages["value"]).iter().map(|usage| Quota::read(usage).unwrap()).collect();
    assert_eq!(json!(quotas[1]), json!({"name": "cores", "limit": 100, "free": 98}));
}

#[test]
#[ignore = "conformance tier"]
fn default_workspaces_are_where_the_azure_cli_puts_them() {
    let table = reference_json("azure/log-analytics-regions.json");
    for (cloud, unlisted) in
        [("public", "atlantis"), ("china", "chinanorth9"), ("usGovernment", "usgovohio")]
    {
        for (region, expected) in table[cloud].as_object().unwrap() {
            let region = if region == "*" { unlisted } else { region };
            let (id, home) = workspace::default_for(Uuid::nil(), &region.parse().unwrap());
            let name = format!("DefaultWorkspace-{}-{}", Uuid::nil(), text(&expected[1]));
            assert_eq!((home.as_str(), id.name()), (text(&expected[0]), name.as_str()), "{region}");
        }
    }
}

#[test]
#[ignore = "conformance tier"]
fn every_recorded_cluster_imports_with_no_difference() {
    let mut imported = 0;
    for file in std::fs::read_dir(reference("azure/recordings")).unwrap().flatten() {
        let Ok(recording) = serde_json::from_slice::<Value>(&std::fs::read(file.path()).unwrap())
        else {
            continue;
        };
        for cluster in
            items(&recording["interactions"]).iter().map(|step| &step["response"]["body"])
        {
            if resource::pools(cluster).is_empty()
                || resource::operation_on(cluster).is_some()
                || cluster.to_string().contains("Canceled")
            {
                continue;
            }
            let id = resource::id(cluster).unwrap();
            let spec = aks::import(&"demo".parse().unwrap(), &id, cluster).unwrap();
            let owner =
                Owner { cluster_id: Uuid::nil(), resource: id, claimed: true, resource_uid: None };
            assert_eq!(
                aks::differences(Wanted::only(&spec), &Memory::default(), &owner, cluster),
                [],
                "{file:?}"
            );
            imported += 1;
        }
    }
    assert!(imported > 10, "only {imported}");
}
