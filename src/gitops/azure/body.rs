//! The bodies of the PUT and PATCH requests that write a configuration to ARM.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::azure::resource::text;
use crate::gitops::Shape;
use crate::gitops::fields::{Field, Form, KUSTOMIZATION, SourceKind, SourceTable, seconds};
use crate::gitops::steps::Write;
use crate::input::{Path, merge_patch};

fn to_arm(field: &Field, value: &Value) -> Value {
    match field.form {
        _ if value.is_null() => Value::Null,
        _ if field.is_protected || field.form == Form::Lines => STANDARD.encode(text(value)).into(),
        Form::Period => seconds(value).into(),
        Form::Provider => if value == "github" { "GitHub" } else { "Azure" }.into(),
        _ => value.clone(),
    }
}

/// Returns ARM's block for one source or kustomization, without its secrets.
fn arm_block<'a>(fields: impl Iterator<Item = &'a Field>, values: &Value) -> Value {
    let mut block = json!({});
    for field in fields.filter(|field| !field.is_secret) {
        let value = to_arm(field, field.path().find(values));
        if !value.is_null() {
            json_patch::merge(&mut block, &Path::dotted(field.arm).patch(value));
        }
    }
    block
}

fn arm_properties(shape: &Shape) -> Value {
    let kustomizations: Value = shape
        .kustomizations
        .iter()
        .map(|(name, kustomization)| (name, arm_block(KUSTOMIZATION.iter(), &json!(kustomization))))
        .collect();
    let mut properties = json!({"suspend": shape.suspend, "kustomizations": kustomizations});
    if let Some(source) = shape.source() {
        let mut block = arm_block(source.table.fields(), source.fields);
        if source.table.kind == SourceKind::Bucket {
            // ARM turns TLS off by default, so `insecure` is always sent.
            block["insecure"] = source.url().starts_with("http:").into();
        } else if source.verifies_signatures() {
            block["verify"]["provider"] = "cosign".into();
        }
        properties["sourceKind"] = source.table.arm_kind.into();
        properties[source.table.arm_block] = block;
    }
    properties
}

/// Returns the path of a source's field in ARM's `properties`.
fn arm_path(table: &SourceTable, field: &Field) -> Path {
    let block = if field.is_protected { "configurationProtectedSettings" } else { table.arm_block };
    Path::dotted(block).join(&Path::dotted(field.arm))
}

/// Sets the value at `path`. Unlike a merge, this can store the null by which a PATCH clears a
/// field.
fn set(body: &mut Value, path: &Path, value: Value) {
    *path.keys().iter().fold(body, |place, key| &mut place[key]) = value;
}

fn add_secrets(properties: &mut Value, write: &Write) {
    let (table, _) = write.config.source();
    let exposed = write.config.exposed();
    for field in table.fields().filter(|field| field.is_secret) {
        let value = to_arm(field, field.path().find(&exposed[table.name]));
        if !value.is_null() {
            set(properties, &arm_path(table, field), value);
        }
    }
}

/// Returns the body of a PUT, which replaces the whole configuration and its secrets.
pub fn whole(write: &Write, target: &Shape) -> Value {
    let mut properties = arm_properties(target);
    properties["scope"] = json!(write.config.scope);
    properties["namespace"] = json!(write.config.namespace);
    add_secrets(&mut properties, write);
    json!({"properties": properties})
}

/// Returns the body of a PATCH. It names only what changes, so Azure keeps the other fields and
/// the secrets.
pub fn patch(write: &Write, observed: &Shape, target: &Shape) -> Value {
    let target_properties = arm_properties(target);
    let mut patch = merge_patch(&arm_properties(observed), &target_properties);
    let (Some(old), Some(new)) = (observed.source(), target.source()) else {
        return json!({"properties": patch});
    };
    let is_same_kind = old.table.kind == new.table.kind;
    if !is_same_kind {
        // The Azure CLI also clears the old source with an empty block, and not with null.
        patch[old.table.arm_block] = json!({});
    } else if old.reference() != new.reference() {
        // Azure may hold other refs that would outrank the new one, so every kind of ref is sent.
        for field in new.table.fields().filter(|field| field.arm.starts_with("repositoryRef.")) {
            set(&mut patch, &arm_path(new.table, field), field.path().find(new.fields).clone());
        }
    }
    if write.sends_credentials() {
        // Azure keeps a secret that a PATCH leaves out, so an unwanted one must be set to null.
        let spec = json!(write.config);
        let host_changed = observed.recipient() != target.recipient() || !is_same_kind;
        let old_secrets = old
            .table
            .fields()
            .filter(|field| field.is_secret && (field.is_protected || is_same_kind));
        for field in old_secrets {
            let path = Path::dotted(old.table.name).join(&field.path());
            let is_unwanted =
                path.find(&spec).is_null() && (host_changed || write.paths.0.contains(&path));
            // A null inside a section that the target lacks would bring that section back.
            let place = arm_path(old.table, field);
            let section_remains = match place.keys() {
                [block, section, _, ..] => target_properties[block][section].is_object(),
                _ => true,
            };
            if is_unwanted && section_remains {
                set(&mut patch, &place, Value::Null);
            }
        }
        add_secrets(&mut patch, write);
    }
    json!({"properties": patch})
}
