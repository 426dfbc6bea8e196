//! Seeded properties of the parsers, and of the bodies that specs give.

use fleetyard::azure::ResourceId;
use fleetyard::clusters::ClusterSpec;
use fleetyard::input::{Faults, Format, Name, parse_document};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::generators::{any_linked_request, any_request, draw};
use crate::harness::{merged, seeded};

pub fn read(document: &Value) -> Result<ClusterSpec, Faults> {
    ClusterSpec::read(document, &Name::default_team(), |_| true)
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
    fn a_stored_spec_can_be_sent_back_and_means_the_same(request in any_linked_request()) {
        let spec = read(&request).unwrap();
        let stored = json!(spec);
        prop_assert_eq!(&read(&stored).unwrap(), &spec);
        prop_assert_eq!(serde_json::from_value::<ClusterSpec>(stored).unwrap(), spec);
    }

    #[test]
    fn any_value_anywhere_is_accepted_or_refused_with_a_fault(request in any_linked_request(), place: Index, junk in any_json()) {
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
        let id = read(&request).unwrap().resource_id().unwrap();
        for spelling in [id.to_string(), id.to_string().to_lowercase(), id.to_string().to_uppercase()] {
            prop_assert_eq!(&spelling.parse::<ResourceId>().unwrap(), &id);
        }
    }
}

#[tokio::test]
async fn azure_accepts_the_body_of_any_valid_request() {
    let azure = crate::harness::Azure::start(10_000.0).await;
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    for _ in 0..100 {
        let request = draw(&any_request(), &mut runner);
        let spec =
            read(&merged(request, &json!({"aks": {"subscriptionId": uuid::Uuid::new_v4()}})))
                .unwrap();
        let id = spec.resource_id().unwrap();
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
        resource: spec.resource_id().unwrap(),
        claimed: true,
        resource_uid: None,
    };
    fleetyard::aks::cluster_body(spec.kind.as_aks().unwrap(), &owner)
}
