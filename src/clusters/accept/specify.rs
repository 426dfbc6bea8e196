//! `POST` and `PATCH`, and the validation that every new spec goes through.

use std::collections::BTreeSet;
use std::mem::discriminant;

use serde_json::{Value, json};
use uuid::Uuid;

use super::admission::{Admission, Admitted, SealedSpec};
use super::review::kind_differs;
use crate::aks::{self, amend};
use crate::clusters::error::Error;
use crate::clusters::groups;
use crate::clusters::kind::Kind;
use crate::clusters::kind_spec::KindSpec;
use crate::clusters::order::{Confirmations, StoredOrder};
use crate::clusters::record::Record;
use crate::clusters::spec::ClusterSpec;
use crate::clusters::task::Task;
use crate::db::{self, SecretRefs};
use crate::gitops::FluxExtension;
use crate::input::{Faults, Name, Path, Scope, Secret};
use crate::jobs::{FieldChange, Warning};
use crate::{gitops, self_managed};

/// The fields that only an admin or a template can set, besides `armOverrides` and `fluxExtension`.
const FOR_ADMINS: [&str; 3] = ["adopt", "external", "selfManaged.restoreFrom"];

impl Admission<'_> {
    pub(super) async fn create(&mut self, document: &Value) -> Result<Admitted, Error> {
        if document["template"].is_null() {
            self.create_whole(document).await
        } else {
            self.create_from_template(document).await
        }
    }

    /// Admits a new cluster whose document needs nothing more from a template.
    pub(super) async fn create_whole(&mut self, document: &Value) -> Result<Admitted, Error> {
        let default_team = self.caller.default_team();
        if document["team"].is_null() {
            self.caller.require_team(&default_team)?;
        } else if let Some(team) = ClusterSpec::team_named_in(document) {
            self.caller.require_team(&team)?;
        }
        self.guard_admin_only_fields(&Value::Null, document)?;
        self.check_preconditions(None)?;

        let whole = self.with_template_secrets(document).await?;
        let spec = ClusterSpec::read(&whole, &default_team, |id| self.clusters.azure.covers(id))?;
        self.check_timing(None, &spec)?;
        self.guard_extension(&FluxExtension::default(), &spec)?;
        check_against_request(None, &spec, document)?;
        self.lock_new_name(&spec.name).await?;
        self.check_policy(None, &spec).await?;
        self.check_group(None, &spec).await?;
        let id = Uuid::now_v7();
        let SealedSpec { spec, secrets } = self.seal(id, &SecretRefs::default(), spec).await?;
        let locked_by_caller = spec.gitops.0.iter().find(|(name, config)| {
            config.locked && !self.is_from_template(&gitops::config_path(name))
        });
        if let Some((name, _)) = locked_by_caller {
            self.require_admin_to(format!("lock the configuration '{name}'"))?;
        }
        let only_if_absent = self.terms.preconditions.if_none_match.as_deref() == Some("*");
        match Record::insert(self.transaction, id, &spec, &secrets).await {
            Err(Error::NameTaken(_)) if only_if_absent => Err(Error::PreconditionFailed),
            record => {
                let mut admitted =
                    Admitted::provisioning(record?, document["deletionProtection"].is_null());
                let names = spec.gitops.0.keys().cloned();
                let record = &mut admitted.record;
                record.change_declared_gitops(self.transaction, |all| all.extend(names)).await?;
                admitted.spec_changes = FieldChange::setting_all(&json!(spec));
                admitted.show_protection_by_adoption();
                Ok(admitted)
            }
        }
    }

    /// Locks a cluster's name, so that requests to create that cluster go one after another.
    pub(super) async fn lock_new_name(&mut self, name: &Name) -> sqlx::Result<()> {
        db::lock_name(self.transaction, &format!("cluster {name}")).await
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
        if !patch["template"].is_null() {
            return self.patch_template(record, patch, confirmations).await;
        }
        let mut whole = json!(record.spec);
        apply_patch(&record, &mut whole, patch);
        if let Some(merged) = whole.get_mut("gitops") {
            gitops::amend::complete_patch(&record.spec.gitops, merged);
        }
        self.check_preconditions(Some(&record.etag()))?;
        let old = record.spec.gitops.clone();
        let mut admitted =
            self.change_spec(record, &whole, patch, Scope::named_by(patch), confirmations).await?;
        // A configuration that a patch adds does not count as declared, so a later `PUT` that leaves
        // it out keeps it. That holds even if an earlier one of the same name was declared.
        let mut added = admitted.record.spec.gitops.0.clone();
        added.retain(|name, _| !old.0.contains_key(name));
        let forget_added = |all: &mut BTreeSet<_>| all.retain(|name| !added.contains_key(name));
        admitted.record.change_declared_gitops(self.transaction, forget_added).await?;
        Ok(admitted)
    }

    /// Validates and stores a cluster's new spec. `whole` is the complete new document, not yet
    /// validated, and `body` is the request as it was sent.
    pub(super) async fn change_spec(
        &mut self,
        mut record: Record,
        whole: &Value,
        body: &Value,
        scope: Scope,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let old = record.spec.clone();
        let spec = self.validate_change(&mut record, whole, body).await?;
        let wanted = self.seal(record.id, &record.secrets, spec).await?;
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        if wanted.spec.team != old.team && !unfinished.is_empty() {
            return Err(Error::Busy(
                "the team can change only while the cluster has no unfinished job; wait for its \
                 jobs to end",
            ));
        }

        let changed = wanted.changes_to(&record);
        // A reconcile creates an AKS cluster that Azure lacks, in the place that its own order names.
        let may_create = |task: Task| {
            task.provisions() || (task == Task::Reconcile && old.kind.as_aks().is_some())
        };
        let is_provisioning = unfinished.iter().any(|job| may_create(job.order.task));
        let needs_running_cluster = changed.touches(&Path::dotted("aks"))
            || changed.touches(&FluxExtension::path())
            || (changed.touches(&Path::dotted("gitops")) && !confirmations.force);
        let mut admitted = if !record.owned && !is_provisioning {
            // The cluster's create or adoption has failed, so this request starts it again.
            if wanted.spec.kind.is_adoption() {
                self.require_admin_to("adopt a cluster")?;
            }
            // The delete of a failed adoption removes nothing, so these would stay for ever.
            let has_leftovers = !record.columns.aks_memory().made.is_empty();
            if has_leftovers && wanted.spec.kind.is_adoption() && !old.kind.is_adoption() {
                return Err(Error::WrongKind(
                    "the cluster's failed create has left an identity, a role or the like in Azure; \
                     delete the cluster, which removes them, and then adopt the other one",
                ));
            }
            self.review_gitops(&record, &wanted, &changed, &[])?;
            record.columns.aks_memory_mut().pending = aks::Pending::default();
            record.set_spec(self.transaction, wanted.spec, wanted.secrets).await?;
            Admitted::provisioning(record, body["deletionProtection"].is_null())
        } else if old.kind.is_adoption() {
            // The request that began the adoption can be sent again, and gets the same job.
            let is_adoption = |job: &&StoredOrder| job.order.task.provisions();
            let adoption = unfinished.iter().filter(|job| !job.cancel_requested).find(is_adoption);
            let Some(adoption) = adoption.filter(|_| changed.0.is_empty()) else {
                return Err(Error::Busy("the cluster is being adopted; wait for that job to end"));
            };
            let admitted = Admitted::new(record, adoption.order.task, adoption.order.scope.clone());
            Admitted { joins: Some(adoption.id), ..admitted }
        } else if needs_running_cluster && self.would_find_cluster_stopped(&record, &unfinished) {
            return Err(Error::Stopped);
        } else {
            if let (Some(old), Some(new)) = (old.kind.as_aks(), wanted.spec.kind.as_aks()) {
                record.columns.aks_memory_mut().note_guesses(old, new, body);
            }
            // If the cluster will be stopped, a whole document touches only the fields that it
            // changes, and leaves any drift alone.
            let is_whole_document = scope.0.contains(&Path::dotted("aks"));
            let scope =
                if is_whole_document && self.would_find_cluster_stopped(&record, &unfinished) {
                    changed.clone()
                } else {
                    scope.union(&changed)
                };
            self.store_change(record, wanted, Task::Update, scope, confirmations, &unfinished)
                .await?
        };
        let new = json!(admitted.record.spec);
        admitted.spec_changes = FieldChange::between(&json!(old), &new, &changed);
        admitted.show_protection_by_adoption();
        if admitted.record.owned {
            admitted.warnings.extend(values_left_in_azure(&old, &admitted.record.spec));
        }
        admitted.order.changed = changed;
        Ok(admitted)
    }

    /// Reads `whole` as the cluster's new spec, and checks it against the caller's rights, the
    /// cluster's template and the team's policy.
    async fn validate_change(
        &mut self,
        record: &mut Record,
        whole: &Value,
        body: &Value,
    ) -> Result<ClusterSpec, Error> {
        let old = record.spec.clone();
        if ClusterSpec::team_named_in(whole).is_some_and(|team| team != old.team) {
            self.require_admin_to("move a cluster to another team")?;
        }
        self.guard_admin_only_fields(&json!(old), whole)?;

        let whole = &self.with_template_secrets(whole).await?;
        let covered = |id| {
            old.resource_id().or(old.group_id()).is_some_and(|current| current.subscription() == id)
                || self.clusters.azure.covers(id)
        };
        let mut spec = if let KindSpec::Discovered(_) = old.kind {
            old.read_discovered_change(whole)?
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
        self.guard_template(record, &mut spec).await?;
        self.check_timing(Some(&old), &spec)?;
        if old.deletion_protection && !spec.deletion_protection {
            self.require_admin_to("turn deletionProtection off")?;
        }
        self.guard_extension(&old.flux_extension, &spec)?;
        self.guard_locked_secrets(&old, &mut spec)?;
        check_against_request(Some(&old), &spec, body)?;
        if let (Some(cluster), Some(new)) = (record.kind().into_aks(), spec.kind.as_aks()) {
            amend::check_prometheus(&cluster.before_change(false), new, whole)?;
        }
        self.check_policy(Some(&old), &spec).await?;
        self.check_group(Some(&old), &spec).await?;
        Ok(spec)
    }

    async fn check_group(
        &mut self,
        old: Option<&ClusterSpec>,
        new: &ClusterSpec,
    ) -> Result<(), Error> {
        let conflict = groups::sharing_conflict(self.transaction, old, new).await?;
        conflict.map_or(Ok(()), |conflict| Err(Error::GroupShared(conflict)))
    }

    async fn seal(
        &mut self,
        cluster: Uuid,
        earlier: &SecretRefs,
        mut spec: ClusterSpec,
    ) -> Result<SealedSpec, Error> {
        let mut given = spec.secrets();
        given.retain(|field| !self.is_template_secret(&field.path));
        self.caller.discard_guesses(given);
        let secrets = self
            .clusters
            .vault
            .seal_fields(self.transaction, cluster, earlier, spec.secrets())
            .await??;
        spec.kind.check_new_kubeconfig(&secrets, earlier)?;
        Ok(SealedSpec { spec, secrets })
    }

    /// Refuses a locked configuration's secret from anyone but an admin, before it is compared with
    /// the stored one. Otherwise the answer would tell a right guess from a wrong one.
    fn guard_locked_secrets(&self, old: &ClusterSpec, new: &mut ClusterSpec) -> Result<(), Error> {
        for (name, config) in &mut new.gitops.0 {
            let is_locked = old.gitops.0.get(name).is_some_and(|config| config.locked);
            let secrets = config.secrets(name);
            let given = secrets.iter().find(|field| {
                field.secret.expose().is_some() && !self.is_template_secret(&field.path)
            });
            if let Some(field) = given.filter(|_| is_locked) {
                self.require_admin_to(format!(
                    "give {}, because its configuration is locked. Write \"{}\" to keep the stored value",
                    field.path,
                    Secret::SET
                ))?;
            }
        }
        Ok(())
    }

    fn is_template_secret(&self, path: &Path) -> bool {
        self.from_template.as_ref().is_some_and(|from| from.revealed.includes(path))
    }

    /// Lets only an admin or a template change `fluxExtension`. Its settings choose the identity that
    /// every source may use, and whether Flux confines tenants.
    fn guard_extension(&self, old: &FluxExtension, new: &ClusterSpec) -> Result<(), Error> {
        if *old == new.flux_extension || self.is_from_template(&FluxExtension::path()) {
            return Ok(());
        }
        self.require_admin_to("change fluxExtension. Leave it out to keep the stored settings")
    }

    fn guard_admin_only_fields(&self, old: &Value, new: &Value) -> Result<(), Error> {
        self.guard_document_of_planner(old, new)?;
        let mut changed = FOR_ADMINS.map(Path::dotted).to_vec();
        changed.retain(|path| path.find(old) != path.find(new));
        changed.extend(aks::changed_overrides(old, new));
        if let Some(path) = changed.iter().find(|path| !self.is_from_template(path)) {
            self.require_admin_to(format!("set or change {path}"))?;
        }
        Ok(())
    }
}

/// Merges a patch into a cluster's `whole` document, with the values that it implies for the
/// cluster's kind.
pub(super) fn apply_patch(record: &Record, whole: &mut Value, patch: &Value) {
    json_patch::merge(whole, patch);
    match record.kind() {
        Kind::Aks(cluster) => amend::complete_patch(&cluster.before_change(false), patch, whole),
        Kind::SelfManaged(cluster) => self_managed::amend::keep_patch_version(cluster.spec, whole),
        Kind::Adopting(_) | Kind::External(_) => {}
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

/// Returns a warning for each value that leaves the spec, and that Azure keeps all the same.
fn values_left_in_azure(old: &ClusterSpec, new: &ClusterSpec) -> Vec<Warning> {
    let mut paths = Vec::new();
    if let (Some(old), Some(new)) = (old.kind.as_aks(), new.kind.as_aks()) {
        paths.extend(amend::left_in_azure(old, new));
    }
    paths.extend(old.flux_extension.dropped_by(&new.flux_extension));
    let warn = |path: Path| {
        let message = format!(
            "{path} leaves the spec, but Azure keeps its value. To change the value in Azure, \
             give the field a new one."
        );
        Warning::new("ValueStaysInAzure", message)
    };
    paths.into_iter().map(warn).collect()
}

pub(super) fn name_differs() -> Error {
    Faults::one("#/name", "must be the name in the URL; a cluster cannot be renamed").into()
}
