//! The bodies of writes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::azure::resource::text;
use crate::gitops::fields::{Field, Form, KUSTOMIZATION, Source, seconds};
use crate::gitops::spec::recipient_of;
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

fn block<'a>(fields: impl Iterator<Item = &'a Field>, shape: &Value) -> Value {
    let mut block = json!({});
    for field in fields.filter(|field| !field.is_secret) {
        let value = to_arm(field, field.path().find(shape));
        if !value.is_null() {
            json_patch::merge(&mut block, &Path::dotted(field.arm).patch(value));
        }
    }
    block
}

fn properties(shape: &Value) -> Value {
    let kustomizations = shape["kustomizations"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, own)| (name, block(KUSTOMIZATION.iter(), own)));
    let mut properties =
        json!({"suspend": shape["suspend"], "kustomizations": Value::from_iter(kustomizations)});
    if let Some(source) = Source::of(shape) {
        let mut own = block(source.fields(), &shape[source.name]);
        if source.name == "bucket" {
            // ARM's default is true.
            own["insecure"] = text(&own["url"]).starts_with("http:").into();
        } else if own["verify"].is_object() {
            own["verify"]["provider"] = "cosign".into();
        }
        properties["sourceKind"] = source.arm_kind.into();
        properties[source.arm_block] = own;
    }
    properties
}

fn place_of(source: &Source, field: &Field) -> Path {
    Path::dotted(if field.is_protected {
        "configurationProtectedSettings"
    } else {
        source.arm_block
    })
    .join(&Path::dotted(field.arm))
}

/// Unlike a merge, it can store a null.
fn put(body: &mut Value, path: &Path, value: Value) {
    *path.keys().iter().fold(body, |place, key| &mut place[key]) = value;
}

fn add_secrets(properties: &mut Value, write: &Write) {
    let exposed = write.config.exposed();
    let Some(source) = Source::of(&exposed) else { return };
    for field in source.fields().filter(|field| field.is_secret) {
        let value = to_arm(field, field.path().find(&exposed[source.name]));
        if !value.is_null() {
            put(properties, &place_of(source, field), value);
        }
    }
}

pub fn whole(write: &Write, target: &Value) -> Value {
    let mut properties = properties(target);
    json_patch::merge(
        &mut properties,
        &json!({"scope": write.config.scope, "namespace": write.config.namespace}),
    );
    add_secrets(&mut properties, write);
    json!({"properties": properties})
}

/// It names only what is to change, so Azure keeps the rest, secrets included.
pub fn patch(write: &Write, found: &Value, target: &Value) -> Value {
    let mut patch = merge_patch(&properties(found), &properties(target));
    let (Some(old), Some(new)) = (Source::of(found), Source::of(target)) else {
        return json!({"properties": patch});
    };
    if old.name != new.name {
        // As the Azure CLI clears it.
        patch[old.arm_block] = json!({});
    } else if found[old.name]["ref"] != target[old.name]["ref"] {
        // Azure may hold further refs, one of which would outrank the new one.
        for field in new.fields().filter(|field| field.arm.starts_with("repositoryRef.")) {
            put(&mut patch, &place_of(new, field), field.path().find(&target[new.name]).clone());
        }
    }
    if write.sends_credentials() {
        let (spec, host_changed) = (
            json!(write.config),
            recipient_of(found) != recipient_of(target) || old.name != new.name,
        );
        for field in old
            .fields()
            .filter(|field| field.is_secret && (field.is_protected || old.name == new.name))
        {
            let (path, place) = (Path::dotted(old.name).join(&field.path()), place_of(old, field));
            let is_in_kept_section = place.keys().len() == 2
                || properties(target)[&place.keys()[0]][&place.keys()[1]].is_object();
            if path.find(&spec).is_null()
                && (host_changed || write.paths.0.contains(&path))
                && is_in_kept_section
            {
                put(&mut patch, &place, Value::Null);
            }
        }
        add_secrets(&mut patch, write);
    }
    json!({"properties": patch})
}
