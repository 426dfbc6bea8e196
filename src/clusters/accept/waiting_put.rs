//! Turns a `PUT` that waits for the window into a patch, so that it does not undo what others change
//! during the wait.

use serde_json::{Value, json};

use super::admission::Admitted;
use crate::clusters::record::Record;
use crate::gitops::config_path;
use crate::input::{Path, Scope, merge_patch};

/// The sections whose members are independent of each other. A spec leaves some of them out when they are empty.
const COLLECTIONS: [&str; 4] = ["labels", "tags", "gitops", "maintenance"];

/// Returns the changes that a `PUT` planned, as a merge patch, and the fields that they touch. The
/// patch also names the fields that have drifted, so that its job corrects them too.
pub(super) fn planned_changes(old: &Record, admitted: &mut Admitted) -> (Value, Scope) {
    let Admitted { record: new, order, .. } = admitted;
    let spec = json!(new.spec);
    let changes_template = new.spec.template.is_some()
        && (order.changed.touches(&Path::dotted("template")) || old.own_paths != new.own_paths);
    let mut patch = if changes_template {
        patch_between(old, new, &order.changed)
    } else {
        // A spec leaves out an empty collection. A patch that removed it whole would also remove the
        // members that others add during the wait.
        let before = json!(old.spec);
        let mut after = spec.clone();
        for section in COLLECTIONS {
            if before[section].is_object() && after[section].is_null() {
                after[section] = json!({});
            }
        }
        merge_patch(&before, &after)
    };
    for field in order.spec.secrets() {
        let is_from_template = changes_template && !new.own_paths.contains(&field.path);
        if order.changed.includes(&field.path) && !is_from_template {
            field.path.put(&mut patch, json!(field.secret.expose()));
        }
    }

    let mut paths = order.changed.clone();
    let drifted: Vec<_> = old.drift().into_iter().map(|drift| format!("{}.", drift.path)).collect();
    for (path, value) in Path::default().leaves(&spec) {
        let dotted = format!("{path}.");
        if order.scope.includes(&path)
            && !paths.includes(&path)
            && drifted.iter().any(|root| dotted.starts_with(root))
        {
            path.put(&mut patch, value.clone());
            paths.0.push(path);
        }
    }
    // These configurations left the spec earlier, but their removal from the cluster has failed.
    for name in order.removed.iter().filter(|name| !old.spec.gitops.0.contains_key(name)) {
        config_path(name).put(&mut patch, Value::Null);
        paths.0.push(config_path(name));
    }
    (patch, paths)
}

/// Returns the places in a `PUT`'s scope that have drifted and have no value in the spec, such as a pool
/// whose removal has failed. A patch cannot name them all.
pub(super) fn drift_without_values(old: &Record, admitted: &Admitted) -> Scope {
    let spec = json!(admitted.record.spec);
    let paths = old.drift().into_iter().map(|drift| {
        // The name of a tag may hold dots.
        match drift.path.split_once(".tags.") {
            Some((section, name)) => Path::dotted(section).child("tags").child(name),
            None => Path::dotted(&drift.path),
        }
    });
    let is_meant = |path: &Path| admitted.order.scope.includes(path) && path.find(&spec).is_null();
    Scope(paths.filter(is_meant).collect())
}

/// Returns the patch that makes the same change to a templated cluster as a whole document did.
/// It names only the template and the own values, since the rest follows from those.
fn patch_between(old: &Record, new: &Record, changed: &Scope) -> Value {
    let [before, after] = [old, new].map(|record| json!(record.spec));
    let mut patch = json!({"team": new.spec.team});
    let own = old.own_paths.iter().chain(new.own_paths.iter());
    let versions = ["aks.kubernetesVersion", "selfManaged.kubernetesVersion"].map(Path::dotted);
    // If the document removed a whole section, such as a pool, the patch removes that section too, and
    // not only its fields.
    let is_gone = |section: &Path| {
        let is_collection =
            section.keys().last().is_some_and(|key| COLLECTIONS.contains(&key.as_str()));
        section.find(&after).is_null() && !is_collection
    };
    for path in own.chain(&versions).filter(|path| changed.touches(path)) {
        let path = path.ancestors().find(is_gone).unwrap_or(path.clone());
        path.put(&mut patch, merge_patch(path.find(&before), path.find(&after)));
    }
    let [given_before, given_after] = [(old, &before), (new, &after)]
        .map(|(record, spec)| json!({"parameters": record.own_paths.values_in(spec)["template"]["parameters"]}));
    patch["template"] = merge_patch(&given_before, &given_after);
    for field in ["name", "version"] {
        patch["template"][field] = after["template"][field].clone();
    }
    patch
}
