//! Seeded properties of the parsers and the planner.

use fleetyard::azure::ResourceId;
use fleetyard::clusters::ClusterSpec;
use fleetyard::input::{Faults, Format, Name, parse_document};
use proptest::collection::{btree_map, vec};
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::harness::{SUBSCRIPTION, merged, seeded};

pub fn read(document: &Value) -> Result<ClusterSpec, Faults> {
    ClusterSpec::read(document, &Name::default_team(), |_| true)
}

fn any_pool() -> impl Strategy<Value = Value> {
    let size = of(select(&["Standard_D2s_v5", "standard_e8ds_v5", " STANDARD_D4S_V5 "]));
    let scale = prop_oneof![
        of(1..50u32).prop_map(|count| json!({"count": count})),
        (1..5u32, 5..50u32).prop_map(|(min, max)| json!({"autoscaling": {"min": min, "max": max}})),
    ];
    (size, scale, of(select(&["system", "User"])))
        .prop_map(|(size, scale, mode)| merged(scale, &json!({"vmSize": size, "mode": mode})))
}

fn any_network() -> impl Strategy<Value = Value> {
    let plugin = select(vec![
        json!({}),
        json!({"plugin": "Azure", "policy": "azure"}),
        json!({"pluginMode": "overlay", "podCidr": "192.168.0.0/16"}),
        json!({"plugin": "kubenet", "policy": "calico"}),
        json!({"plugin": "none"}),
    ]);
    (plugin, of((0..200u8, 16..=28u8))).prop_map(|(plugin, range)| {
        merged(plugin, &json!({"serviceCidr": range.map(|(n, bits)| format!("10.{n}.0.0/{bits}"))}))
    })
}

/// Valid requests, in the spellings that people use.
pub fn any_request() -> impl Strategy<Value = Value> {
    let names = (
        "[a-z]([a-z0-9-]{0,61}[a-z0-9])?",
        "[A-Za-zé()_.-]{0,89}[a-z]",
        of("[A-Z][a-z_-]{0,61}[0-9]"),
    );
    let place = (select(&["westeurope", "East US 2"]), of(select(&["1.33", "v1.32.7"])));
    let maps = (
        btree_map("[a-z]{1,9}", "[a-z]{0,9}", 0..3),
        btree_map("t[a-z: ]{0,9}[a-z]", "\\PC{0,20}", 0..3),
    );
    let pools = (btree_map("p[a-z0-9]{0,11}", any_pool(), 0..4), any_pool());
    (names, place, maps, of(pools), of(any_network())).prop_map(|(names, place, maps, pools, network)| {
        let pools = pools.map(|(others, system)| merged(json!(others), &json!({"system": merged(system, &json!({"mode": null}))})));
        let aks = json!({
            "subscriptionId": SUBSCRIPTION, "resourceGroup": names.1, "clusterName": names.2, "location": place.0,
            "kubernetesVersion": place.1, "tags": maps.1, "nodePools": pools, "network": network,
        });
        json!({"name": names.0, "labels": maps.0, "aks": aks})
    })
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "\\PC{0,12}".prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            btree_map("\\PC{0,6}", inner, 0..4).prop_map(|map| json!(map))
        ]
    })
}

fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        pointers(inner, format!("{at}/{key}"), found);
    }
    found.push(at);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_stored_spec_can_be_sent_back_and_means_the_same(request in any_request()) {
        let spec = read(&request).unwrap();
        let stored = json!(spec);
        prop_assert_eq!(&read(&stored).unwrap(), &spec);
        prop_assert_eq!(serde_json::from_value::<ClusterSpec>(stored).unwrap(), spec);
    }

    #[test]
    fn any_value_anywhere_is_accepted_or_refused_with_a_fault(request in any_request(), place: Index, junk in any_json()) {
        let mut document = json!(read(&request).unwrap());
        let mut places = Vec::new();
        pointers(&document, String::new(), &mut places);
        *document.pointer_mut(&places[place.index(places.len())]).unwrap() = junk;
        match read(&document) {
            Ok(spec) => prop_assert_eq!(read(&json!(spec)).unwrap(), spec),
            Err(faults) => prop_assert!(!faults.0.is_empty()),
        }
    }

    #[test]
    fn json_and_yaml_carry_any_value_unchanged(value in any_json()) {
        let document = json!({"value": value});
        let yaml = serde_saphyr::to_string(&document).unwrap();
        prop_assert_eq!(&parse_document(document.to_string().as_bytes(), Format::Json).unwrap(), &document);
        prop_assert_eq!(parse_document(yaml.as_bytes(), Format::Yaml).unwrap(), document);
    }

    #[test]
    fn an_id_equals_itself_in_any_letter_case(request in any_request()) {
        let id = read(&request).unwrap().resource_id();
        for spelling in [id.to_string(), id.to_string().to_lowercase(), id.to_string().to_uppercase()] {
            prop_assert_eq!(&spelling.parse::<ResourceId>().unwrap(), &id);
        }
    }
}

#[tokio::test]
async fn azure_accepts_the_body_of_any_valid_request() {
    use proptest::strategy::ValueTree;

    let azure = crate::harness::Azure::start(10_000.0).await;
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    for _ in 0..100 {
        let request = any_request().new_tree(&mut runner).unwrap().current();
        let spec =
            read(&merged(request, &json!({"aks": {"subscriptionId": uuid::Uuid::new_v4()}})))
                .unwrap();
        let id = spec.resource_id();
        azure
            .api
            .put(&format!("{}?api-version=1", id.group()), &json!({"location": "westus"}))
            .await
            .expect(201);
        azure.api.put(&format!("{id}?api-version=1"), &body_of(&spec)).await.expect(201);
    }
}

pub fn body_of(spec: &ClusterSpec) -> Value {
    let owner = fleetyard::aks::Owner {
        cluster_id: uuid::Uuid::now_v7(),
        resource: spec.resource_id(),
        claimed: true,
        resource_uid: None,
    };
    fleetyard::aks::cluster_body(spec.aks.as_ref().unwrap(), &owner)
}
