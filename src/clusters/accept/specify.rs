//! The requests that carry a spec: `POST`, `PUT` and `PATCH`.

use std::mem::discriminant;

use serde_json::{Value, json};
use uuid::Uuid;

use super::admission::{Admission, Admitted, SealedSpec, will_be_stopped};
use super::review::kind_differs;
use crate::access::Role;
use crate::aks::{self, amend};
use crate::clusters::error::Error;
use crate::clusters::kind::Kind;
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::Confirmations;
use crate::clusters::record::Record;
use crate::clusters::spec::ClusterSpec;
use crate::clusters::task::Task;
use crate::db::SecretRefs;
use crate::input::{Faults, Name, Path, Scope};
use crate::jobs::FieldChange;
use crate::{gitops, self_managed};

const FOR_ADMINS: [&str; 3] = ["adopt", "external", "aks.armOverrides"];

impl Admission<'_> {
    pub(super) async fn create(&mut self, document: &Value) -> Result<Admitted, Error> {
        let default_team = self.caller.default_team();
        if document["team"].is_null() {
            self.caller.require_team(&default_team)?;
        } else if let Some(team) = ClusterSpec::team_named_in(document) {
            self.caller.require_team(&team)?;
        }
        self.guard_admins_fields(&Value::Null, document)?;
        self.check_preconditions(None)?;

        let spec = ClusterSpec::read(document, &default_team, |id| self.clusters.azure.covers(id))?;
        check_against_request(None, &spec, document)?;
        self.check_policy(None, &spec).await?;
        let id = Uuid::now_v7();
        let SealedSpec { spec, secrets } = self.seal(id, &SecretRefs::default(), spec).await?;
        if spec.gitops.0.values().any(|config| config.locked) {
            self.caller.require_role(Role::Admin)?;
        }
        let only_if_absent = self.terms.preconditions.if_none_match.as_deref() == Some("*");
        match Record::insert(self.transaction, id, &spec, &secrets).await {
            Err(Error::NameTaken(_)) if only_if_absent => Err(Error::PreconditionFailed),
            record => {
                let mut admitted =
                    Admitted::provisioning(record?, document["deletionProtection"].is_null());
                if let KindSpec::External(_) = spec.kind {
                    // Registering has no steps, so a dry run shows the spec as its changes instead.
                    admitted.spec_changes = FieldChange::setting_all(&json!(spec));
                }
                Ok(admitted)
            }
        }
    }

    pub(super) async fn put(
        &mut self,
        name: &Name,
        document: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let mut whole = document.clone();
        fill_in(&mut whole, "name", json!(name));
        let Some(record) = Record::lock(self.transaction, name).await? else {
            let is_another = whole["name"].as_str().is_some_and(|own| own.trim() != name.as_str());
            return if is_another { Err(name_differs()) } else { self.create(&whole).await };
        };
        let record = self.visible(Some(record), name)?;
        let old = &record.spec;
        fill_in(&mut whole, "deletionProtection", json!(old.deletion_protection));
        fill_in(&mut whole, "expiresAt", json!(old.expires_at));

        // The request that adopted a cluster can be sent again.
        let adopts_again = old.kind.as_aks().is_some()
            && whole["adopt"]["resourceId"]
                .as_str()
                .is_some_and(|id| id.trim().parse().ok() == old.resource_id());
        if adopts_again && record.owned && whole["aks"].is_null() {
            json_patch::merge(&mut whole, &json!({"adopt": null, "aks": old.kind.as_aks()}));
        }
        match record.kind() {
            Kind::Aks(cluster) => {
                amend::complete_replacement(&cluster.before_change(false), &mut whole)
            }
            Kind::SelfManaged(cluster) if record.owned => {
                self_managed::amend::complete_replacement(cluster.spec, &mut whole);
            }
            Kind::SelfManaged(_) | Kind::Adopting(_) | Kind::External(_) => {}
        }
        let mut scope = Scope(if adopts_again { Vec::new() } else { KindSpec::paths() });
        scope.0.extend(amend::migrations_named_in(document).0);
        scope.0.extend(keep_unnamed_gitops(&json!(old.gitops), &mut whole));
        self.check_preconditions(Some(&record.etag()))?;
        self.respecify(record, &whole, document, scope, confirmations).await
    }

    pub(super) async fn patch(
        &mut self,
        record: Record,
        patch: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        if patch.is_array() {
            return Err(Faults::one(
                "#",
                "must be a merge patch, shaped like the cluster, and not a JSON Patch list",
            )
            .into());
        }
        let mut whole = json!(record.spec);
        json_patch::merge(&mut whole, patch);
        match record.kind() {
            Kind::Aks(cluster) => {
                amend::complete_patch(&cluster.before_change(false), patch, &mut whole)
            }
            Kind::SelfManaged(cluster) => {
                self_managed::amend::keep_patch_version(cluster.spec, &mut whole)
            }
            Kind::Adopting(_) | Kind::External(_) => {}
        }
        if let Some(merged) = whole.get_mut("gitops") {
            gitops::amend::complete_patch(&record.spec.gitops, merged);
        }
        self.check_preconditions(Some(&record.etag()))?;
        self.respecify(record, &whole, patch, Scope::named_by(patch), confirmations).await
    }

    /// Validates and stores a cluster's new spec. `whole` is the complete new document, not yet
    /// validated, and `body` is the request as it was sent.
    pub(super) async fn respecify(
        &mut self,
        mut record: Record,
        whole: &Value,
        body: &Value,
        scope: Scope,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let old = record.spec.clone();
        if ClusterSpec::team_named_in(whole).is_some_and(|team| team != old.team) {
            self.caller.require_role(Role::Admin)?;
        }
        self.guard_admins_fields(&json!(old), whole)?;

        let covered = |id| {
            old.resource_id().or(old.group_id()).is_some_and(|own| own.subscription() == id)
                || self.clusters.azure.covers(id)
        };
        let spec = if let KindSpec::Discovered(_) = old.kind {
            old.with_only_gitops_of(whole)?
        } else {
            old.read_change(whole, covered)?
        };
        // A create that failed can become an adoption, and the other way round.
        let keeps_kind = discriminant(&spec.kind) == discriminant(&old.kind)
            || (spec.kind.is_aks() && old.kind.is_aks());
        if spec.name != old.name {
            return Err(name_differs());
        } else if !keeps_kind {
            return Err(kind_differs());
        }
        check_against_request(Some(&old), &spec, body)?;
        self.check_policy(Some(&old), &spec).await?;
        let wanted = self.seal(record.id, &record.secrets, spec).await?;
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        if wanted.spec.team != old.team && !unfinished.is_empty() {
            return Err(Error::Busy(
                "the team can change only while the cluster has no unfinished job",
            ));
        }

        let changed = wanted.changes_to(&record);
        let provisioning = unfinished.iter().any(|job| job.order.task.provisions());
        let mut admitted = if !record.owned && !provisioning {
            if wanted.spec.kind.is_adoption() {
                self.caller.require_role(Role::Admin)?;
            }
            self.review_gitops(&record, &wanted, &changed, &[])?;
            record.columns.aks_memory_mut().pending = aks::Pending::default();
            record.set_spec(self.transaction, wanted.spec, wanted.secrets).await?;
            Admitted::provisioning(record, body["deletionProtection"].is_null())
        } else if old.kind.is_adoption() {
            return Err(Error::Busy("the cluster is being adopted; wait for that job"));
        } else if (changed.touches(&Path::dotted("aks"))
            || changed.touches(&Path::dotted("gitops")) && !confirmations.force)
            && will_be_stopped(&record, &unfinished)
        {
            return Err(Error::Stopped);
        } else {
            if let (Some(old), Some(new)) = (old.kind.as_aks(), wanted.spec.kind.as_aks()) {
                record.columns.aks_memory_mut().note_guessed_counts(old, new, body);
            }
            // If the cluster will be stopped, a whole document touches only the fields that it
            // changes, and leaves any drift alone.
            let is_whole_document = scope.0.contains(&Path::dotted("aks"));
            let scope = if is_whole_document && will_be_stopped(&record, &unfinished) {
                changed.clone()
            } else {
                scope.union(&changed)
            };
            self.store_change(record, wanted, Task::Update, scope, confirmations, &unfinished)
                .await?
        };
        let [before, after] = [&old, &admitted.record.spec].map(|spec| json!(spec));
        let change = |path: &Path| FieldChange {
            path: path.to_string(),
            from: path.find(&before).clone(),
            to: path.find(&after).clone(),
        };
        admitted.spec_changes = changed.0.iter().map(change).collect();
        admitted.order.changed = changed;
        Ok(admitted)
    }

    async fn seal(
        &mut self,
        cluster: Uuid,
        earlier: &SecretRefs,
        mut spec: ClusterSpec,
    ) -> Result<SealedSpec, Error> {
        let secrets = self
            .clusters
            .vault
            .seal_fields(self.transaction, cluster, earlier, spec.secrets())
            .await??;
        Ok(SealedSpec { spec, secrets })
    }

    fn guard_admins_fields(&self, old: &Value, new: &Value) -> Result<(), Error> {
        let changes = |path: Path| path.find(old) != path.find(new);
        if FOR_ADMINS.map(Path::dotted).into_iter().any(changes) {
            self.caller.require_role(Role::Admin)?;
        }
        Ok(())
    }
}

/// Applies the rules that depend on what the request itself says, and not only on the resulting spec.
fn check_against_request(
    old: Option<&ClusterSpec>,
    new: &ClusterSpec,
    request: &Value,
) -> Result<(), Faults> {
    let Some(new) = new.kind.as_aks() else { return Ok(()) };
    aks::check_overrides(old.and_then(|old| old.kind.as_aks()), new, request)
}

/// Copies into `whole` the configurations that a `PUT` does not name, since it replaces only those
/// that it names. Returns the paths of the named ones.
fn keep_unnamed_gitops(old: &Value, whole: &mut Value) -> Vec<Path> {
    fill_in(whole, "gitops", json!({}));
    let Some(Value::Object(given)) = whole.get_mut("gitops") else { return Vec::new() };
    *given = std::mem::take(given)
        .into_iter()
        .map(|(name, config)| (name.trim().into(), config))
        .collect();
    given.retain(|_, config| !config.is_null());
    let named = given.keys().map(|name| Path::dotted("gitops").child(name)).collect();
    for (name, config) in old.as_object().into_iter().flatten() {
        gitops::amend::complete_replacement(config, given.entry(name).or_insert(config.clone()));
    }
    if given.is_empty() {
        whole["gitops"] = Value::Null;
    }
    named
}

fn fill_in(document: &mut Value, field: &str, value: Value) {
    if document.is_object() && document[field].is_null() {
        document[field] = value;
    }
}

fn name_differs() -> Error {
    Faults::one("#/name", "must be the name in the URL; a cluster cannot be renamed").into()
}
