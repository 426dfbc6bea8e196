//! Attaches examples to operations. A request's example is in its handler's annotation. A reply's
//! example is in `replies.yaml`, under its schema's name.

use serde_json::{Value, json};

use super::{members, name_referred_to};
use crate::input::{Format, parse_document};

pub fn of_replies() -> Value {
    let mut replies = parse_document(include_bytes!("replies.yaml"), Format::Yaml)
        .expect("the file is valid YAML");
    members(&mut replies).map(|(name, value)| (name, json!({"value": value}))).collect()
}

pub fn attach(operation: &mut Value) {
    // One example serves every media type.
    if let Some(content) = operation.pointer_mut("/requestBody/content") {
        let example = members(content).find_map(|(_, media)| media.get("example").cloned());
        members(content).for_each(|(_, media)| media["example"] = json!(example));
    }
    let successes =
        members(&mut operation["responses"]).filter(|(status, _)| status.starts_with('2'));
    for (_, media) in successes.flat_map(|(_, reply)| reply.get_mut("content")).flat_map(members) {
        if let Some(name) = name_referred_to(&media["schema"]) {
            media["examples"] = json!({name: {"$ref": format!("#/components/examples/{name}")}});
        }
    }
}
