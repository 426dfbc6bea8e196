//! Puts the schemas in the form that generators and the docs page read best.

use serde_json::{Value, json};

use super::{members, name_referred_to, reference_to};

/// These say nothing of what a field is for, so a field of one needs words of its own.
const GENERAL: [&str; 7] =
    ["AddressRange", "FluxName", "KubernetesVersion", "Name", "ResourceId", "Secret", "Timestamp"];

pub fn tidy(schemas: &mut Value) {
    let named = schemas.clone();
    for (name, schema) in members(schemas) {
        // utoipa copies a generic's argument in, and a generator would make a second type of it.
        if let Some(item) = name.strip_prefix("Page_") {
            schema["properties"]["items"]["items"] = reference_to(item);
        }
        describe_fields(schema, &named);
    }
}

/// An optional field's description is hidden in a `oneOf`. One with none takes its type's.
fn describe_fields(schema: &mut Value, named: &Value) {
    for part in schema.get_mut("allOf").and_then(Value::as_array_mut).into_iter().flatten() {
        describe_fields(part, named);
    }
    for (_, field) in schema.get_mut("properties").into_iter().flat_map(members) {
        let inner = if field["oneOf"].is_array() { &mut field["oneOf"][0] } else { &mut *field };
        let own = inner.as_object_mut().and_then(|inner| inner.remove("description"));
        let particular_type = name_referred_to(inner).filter(|name| !GENERAL.contains(name));
        let of_type = particular_type.map(|name| json!(named[name]["description"]));
        if let Some(description) = own.or(of_type).filter(|_| field["description"].is_null()) {
            field["description"] = description;
        }
    }
}
