//! `PUT` of a cluster's whole document, and what leaving a field out of that document means.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::admission::{Admission, Admitted};
use super::kept::kept_values;
use super::review::is_aks_being_changed;
use super::specify::{apply_patch, name_differs};
use crate::access::Role;
use crate::clusters::error::{Destruction, Error};
use crate::clusters::kind::Kind;
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::{Confirmations, StoredOrder};
use crate::clusters::record::Record;
use crate::clusters::spec::ClusterSpec;
use crate::gitops::{FluxExtension, FluxName, config_path};
use crate::input::{Name, Path, Scope};
use crate::{aks, gitops, self_managed};

impl Admission<'_> {
    pub(super) async fn put(
        &mut self,
        name: &Name,
        document: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let mut document = document.clone();
        fill_in(&mut document, "name", json!(name));
        let mut record = Record::lock(self.transaction, name).await?;
        if record.is_none() {
            // Another request may be creating the cluster. This one then replaces what that stored.
            self.lock_new_name(name).await?;
            record = Record::lock(self.transaction, name).await?;
        }
        if record.is_some() {
            let record = self.visible(record, name)?;
            // Leaving `template` out keeps the cluster under it. Only a null takes it off.
            let is_templated = match document.get("template") {
                Some(template) => !template.is_null(),
                None => record.spec.template.is_some() && document.is_object(),
            };
            if is_templated {
                self.replace_under_template(record, &document, confirmations).await
            } else {
                self.replace(record, document, confirmations).await
            }
        } else if document["name"].as_str().is_some_and(|given| given.trim() != name.as_str()) {
            Err(name_differs())
        } else {
            self.create(&document).await
        }
    }

    pub(super) async fn replace(
        &mut self,
        record: Record,
        mut document: Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        for section in ["/gitops", "/aks/nodePools"] {
            trim_keys(document.pointer_mut(section));
        }
        let named = configurations_named_in(&document);
        let dropped = self.dropped_configurations(&record, &named)?;
        self.check_preconditions(Some(&record.etag()))?;

        let (whole, mut scope) = self.complete(&record, &document, &dropped).await?;
        scope.0.extend(aks::amend::migrations_named_in(&document).0);
        scope.0.extend(named.iter().chain(&dropped).map(config_path));
        if FluxExtension::path().find(&document).is_object() {
            scope.0.push(FluxExtension::path());
        }

        let old = record.spec.clone();
        let mut admitted =
            self.change_spec(record, &whole, &document, scope, confirmations).await?;
        require_consent_to_removals(&mut admitted, confirmations);
        self.guard_rollouts(&old, &mut admitted, confirmations).await?;
        self.declare(&mut admitted.record, named, dropped).await?;
        if self.terms.dry_run {
            let team = self.caller.default_team();
            admitted.kept_values = kept_values(&old, &admitted.record.spec, &document, &team);
        }
        Ok(admitted)
    }

    /// Replaces the spec with a template's `document`, and applies `patch` to that. Unlike a `PUT`,
    /// the job touches only what changes, what the patch names, and what an earlier job left `unfinished`.
    pub(super) async fn replace_and_patch(
        &mut self,
        record: Record,
        document: &Value,
        patch: &Value,
        unfinished: &Scope,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let named = configurations_named_in(document);
        let dropped = self.dropped_configurations(&record, &named)?;
        let (mut whole, _) = self.complete(&record, document, &dropped).await?;
        patch_document(&record, &mut whole, patch);
        let mut scope = Scope::named_by(patch).union(unfinished);
        scope.0.extend(dropped.iter().map(config_path));

        let mut body = document.clone();
        json_patch::merge(&mut body, patch);
        let mut admitted = self.change_spec(record, &whole, &body, scope, confirmations).await?;
        require_consent_to_removals(&mut admitted, confirmations);
        self.declare(&mut admitted.record, named, dropped).await?;
        Ok(admitted)
    }

    /// Returns `document` with the stored values that it keeps, and the part of the spec that it
    /// describes.
    async fn complete(
        &mut self,
        record: &Record,
        document: &Value,
        dropped: &BTreeSet<FluxName>,
    ) -> sqlx::Result<(Value, Scope)> {
        let unfinished = StoredOrder::unfinished(&mut *self.transaction, record.id).await?;
        let mut whole = document.clone();
        let scope = complete_cluster(record, &unfinished, &mut whole);
        complete_gitops(&record.spec, dropped, &mut whole);
        if self.from_template.is_some() {
            patch_document(record, &mut whole, &self.dropped_by_template(document));
        }
        Ok((whole, scope))
    }

    /// Returns the configurations that the document once declared and no longer names, as long as
    /// the spec or the cluster has them.
    fn dropped_configurations(
        &self,
        record: &Record,
        named: &BTreeSet<FluxName>,
    ) -> Result<BTreeSet<FluxName>, Error> {
        let exists = |name: &&FluxName| {
            record.spec.gitops.0.contains_key(*name) || record.gitops.contains_key(*name)
        };
        let dropped: BTreeSet<_> =
            record.declared_gitops.difference(named).filter(exists).cloned().collect();
        let needs_admin =
            |name: &&FluxName| record.is_locked(name) && !self.is_from_template(&config_path(name));
        if let Some(name) = dropped.iter().find(needs_admin) {
            self.require_admin_to(format!(
                "remove the locked configuration '{name}'. Put it back in the document"
            ))?;
        }
        Ok(dropped)
    }

    /// Marks the configurations that the document named as declared, so that a later document removes
    /// them by leaving them out. The `dropped` ones stay declared until they have left the cluster.
    async fn declare(
        &mut self,
        record: &mut Record,
        mut named: BTreeSet<FluxName>,
        dropped: BTreeSet<FluxName>,
    ) -> sqlx::Result<()> {
        // Only an admin sets a locked configuration. Anyone else's document only repeats it.
        named.retain(|name| {
            self.caller.role == Role::Admin
                || !record.is_locked(name)
                || record.declared_gitops.contains(name)
                || self.is_from_template(&config_path(name))
        });
        record.change_declared_gitops(self.transaction, |all| *all = &named | &dropped).await
    }
}

fn configurations_named_in(document: &Value) -> BTreeSet<FluxName> {
    let given = document["gitops"].as_object().into_iter().flatten();
    given
        .filter(|(_, config)| !config.is_null())
        .filter_map(|(name, _)| name.parse().ok())
        .collect()
}

/// Applies a patch to a template's `whole` document. The pools' counts in that document are treated as
/// if the patch named them, so that they are not replaced by the sizes that an autoscaler left.
fn patch_document(record: &Record, whole: &mut Value, patch: &Value) {
    let scope = Scope::named_by(patch);
    let mut named = patch.clone();
    for (name, pool) in whole["aks"]["nodePools"].as_object().into_iter().flatten() {
        let path = Path::dotted("aks.nodePools").child(name);
        let is_resized =
            ["count", "autoscaling"].iter().any(|field| scope.touches(&path.child(field)));
        if pool["count"].is_number() && !is_resized {
            path.child("count").put(&mut named, pool["count"].clone());
        }
    }
    apply_patch(record, whole, &named);
}

fn require_consent_to_removals(admitted: &mut Admitted, confirmations: Confirmations) {
    let removed = admitted.order.removed.clone().into_iter();
    let removals = removed.map(|name| Destruction::ConfigurationRemoval(name.to_string()));
    admitted.require_confirmation(removals, confirmations);
}

/// Adds to `whole` the stored values that a `PUT` keeps, apart from GitOps. Returns the part of the
/// spec that the document describes.
fn complete_cluster(record: &Record, unfinished: &[StoredOrder], whole: &mut Value) -> Scope {
    let old = &record.spec;
    fill_in(whole, "deletionProtection", json!(old.deletion_protection));
    // An operator's document cannot set the extension's settings, so it must not lose them either.
    if !old.flux_extension.is_empty() {
        fill_in(whole, "fluxExtension", json!({}));
        if let Some(section) = whole.get_mut("fluxExtension") {
            fill_in(section, "settings", json!(old.flux_extension.settings));
        }
    }

    // The request that adopted a cluster can be sent again.
    let adopts_again = old.kind.as_aks().is_some()
        && whole["adopt"]["resourceId"]
            .as_str()
            .is_some_and(|id| id.trim().parse().ok() == old.resource_id());
    if adopts_again && record.owned && whole["aks"].is_null() {
        json_patch::merge(whole, &json!({"adopt": null, "aks": old.kind.as_aks()}));
    }
    match record.kind() {
        Kind::Aks(cluster) => {
            let before = cluster.before_change(is_aks_being_changed(unfinished));
            aks::amend::complete_replacement(&before, whole);
        }
        Kind::SelfManaged(cluster) if record.owned => {
            self_managed::amend::complete_replacement(cluster.spec, whole);
        }
        Kind::SelfManaged(_) | Kind::Adopting(_) | Kind::External(_) => {}
    }
    if adopts_again {
        // The window may have come from Azure with the rest of the cluster.
        fill_in(whole, "maintenance", json!(old.maintenance));
        return Scope::default();
    }
    Scope([KindSpec::paths(), vec![Path::dotted("maintenance")]].concat())
}

/// Adds to `whole` the stored configurations that it neither names nor has `dropped`, and the
/// settings that a named one keeps.
fn complete_gitops(old: &ClusterSpec, dropped: &BTreeSet<FluxName>, whole: &mut Value) {
    let section = Path::dotted("gitops").find(whole);
    // A document or a section of the wrong type is left for validation to report.
    if !whole.is_object() || !(section.is_object() || section.is_null()) {
        return;
    }
    for (name, stored) in old.gitops.0.iter().filter(|(name, _)| !dropped.contains(name)) {
        let config = config_path(name).place_in(whole);
        if config.is_null() {
            *config = json!(stored);
        }
        gitops::amend::complete_replacement(&json!(stored), config);
    }
}

/// Takes stray spaces off an object's keys, so that its members are matched with the stored ones.
/// Two spellings of one key both stay, for validation to report.
fn trim_keys(section: Option<&mut Value>) {
    let Some(Value::Object(members)) = section else { return };
    let untidy: Vec<_> = members.keys().filter(|key| key.trim() != *key).cloned().collect();
    for key in untidy {
        if !members.contains_key(key.trim())
            && let Some(value) = members.remove(&key)
        {
            members.insert(key.trim().into(), value);
        }
    }
}

fn fill_in(document: &mut Value, field: &str, value: Value) {
    if document.is_object() && document[field].is_null() {
        document[field] = value;
    }
}
