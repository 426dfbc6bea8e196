/// utoipa would keep one of them, and describe both by it.
#[test]
fn no_two_types_share_a_schemas_name() {
    let mut seen = std::collections::HashMap::new();
    for (name, schema) in
        fleetyard::api::routes::each().into_iter().flat_map(|(schemas, ..)| schemas)
    {
        let earlier = seen.insert(name.clone(), schema.clone());
        assert!(earlier.is_none_or(|earlier| earlier == schema), "{name} is two types");
    }
    assert!(seen.len() > 100);
}
