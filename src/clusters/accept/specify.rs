//! The requests that carry a spec: `POST`, `PUT` and `PATCH`.

use serde_json::{Value, json};

use super::Confirmations;
use super::admit::{Admission, Admitted, will_be_stopped};
use crate::access::Role;
use crate::aks::amend::{self, Before};
use crate::clusters::order::{StoredOrder, Task};
use crate::clusters::record::Record;
use crate::clusters::{ClusterSpec, Error};
use crate::input::{Faults, Name, Path, Scope};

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
        let spec = ClusterSpec::read(document, &default_team, |id| self.azure.covers(id))?;
        let only_if_absent = self.terms.preconditions.if_none_match.as_deref() == Some("*");
        match Record::insert(self.transaction, &spec).await {
            Err(Error::NameTaken(_)) if only_if_absent => Err(Error::PreconditionFailed),
            record => Ok(Admitted::provisioning(record?, document["deletionProtection"].is_null())),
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
        // The request that adopted a cluster can be sent again.
        let adopts_again = old.aks.is_some()
            && whole["adopt"]["resourceId"]
                .as_str()
                .is_some_and(|id| id.trim().parse() == Ok(old.resource_id()));
        if adopts_again && record.owned && whole["aks"].is_null() {
            json_patch::merge(&mut whole, &json!({"adopt": null, "aks": old.aks}));
        }
        if let Some(spec) = &old.aks {
            amend::complete_replacement(
                &Before {
                    spec,
                    owner: &record.owner(old),
                    cluster: record.observed.as_ref(),
                    in_motion: false,
                },
                &mut whole,
            );
        }
        let scope = if adopts_again { Scope::default() } else { Scope::everything() };
        self.respecify(record, &whole, document, scope, confirmations).await
    }

    pub(super) async fn patch(
        &mut self,
        record: Record,
        patch: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        let mut whole = json!(record.spec);
        json_patch::merge(&mut whole, patch);
        if let Some(spec) = &record.spec.aks {
            let before = Before {
                spec,
                owner: &record.owner(&record.spec),
                cluster: record.observed.as_ref(),
                in_motion: false,
            };
            amend::complete_patch(&before, patch, &mut whole);
        }
        self.respecify(record, &whole, patch, Scope::named_by(patch), confirmations).await
    }

    /// `whole` is the new spec, unread, and `body` the request as it came.
    async fn respecify(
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
        self.check_preconditions(Some(&record.etag()))?;
        let covered = |id| id == old.resource_id().subscription() || self.azure.covers(id);
        let spec = ClusterSpec::read(whole, &old.team, covered)?;
        if spec.name != old.name {
            return Err(name_differs());
        }
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        if spec.team != old.team && !unfinished.is_empty() {
            return Err(Error::Busy(
                "the team can change only while the cluster has no unfinished job",
            ));
        }

        let changed = Scope::changed(&json!(old), &json!(spec));
        let provisioning = unfinished.iter().any(|job| job.order.task.provisions());
        let mut admitted = if !record.owned && !provisioning {
            if spec.adopt.is_some() {
                self.caller.require_role(Role::Admin)?;
            }
            record.memory.retired.clear();
            record.set_spec(self.transaction, spec).await?;
            Admitted::provisioning(record, body["deletionProtection"].is_null())
        } else if old.adopt.is_some() {
            return Err(Error::Busy("the cluster is being adopted; wait for that job"));
        } else if changed.touches(&Path::dotted("aks")) && will_be_stopped(&record, &unfinished) {
            return Err(Error::Stopped);
        } else {
            if let (Some(old), Some(new)) = (&old.aks, &spec.aks) {
                record.memory.note_guessed_counts(old, new, body);
            }
            self.amend(record, spec, Task::Update, scope.and(&changed), confirmations, &unfinished)
                .await?
        };
        admitted.order.changed = changed;
        Ok(admitted)
    }

    /// For a cluster that exists, or is being created.
    pub(super) async fn amend(
        &mut self,
        mut record: Record,
        spec: ClusterSpec,
        task: Task,
        scope: Scope,
        confirmations: Confirmations,
        unfinished: &[StoredOrder],
    ) -> Result<Admitted, Error> {
        let (Some(old), Some(new)) = (&record.spec.aks, &spec.aks) else {
            return Err(Faults::one("#/adopt", "this record already has a cluster").into());
        };
        record.memory.spec_changed(old, new);
        let in_motion = unfinished.iter().any(|job| job.order.scope.touches(&Path::dotted("aks")));
        let before = Before {
            spec: old,
            owner: &record.owner(&record.spec),
            cluster: record.observed.as_ref(),
            in_motion,
        };
        let consequences = amend::review(&before, new, &record.memory, &scope)?;

        let removals = consequences
            .removed
            .into_iter()
            .filter(|_| !confirmations.confirm_remove)
            .map(Error::RemovalUnconfirmed);
        let replacements = consequences
            .replaced
            .into_iter()
            .filter(|_| !confirmations.allow_replace)
            .map(Error::ReplacementUnconfirmed);
        let mut unconfirmed = removals.chain(replacements);
        if !self.terms.dry_run
            && let Some(error) = unconfirmed.next()
        {
            return Err(error);
        }
        record.set_spec(self.transaction, spec).await?;
        let mut admitted = Admitted::new(record, task, scope);
        admitted.unconfirmed = unconfirmed
            .map(|error| format!("The real request will be refused: {error}."))
            .collect();
        admitted.order.allow_replace = confirmations.allow_replace || self.terms.dry_run;
        Ok(admitted)
    }

    fn guard_admins_fields(&self, old: &Value, new: &Value) -> Result<(), Error> {
        let changes = |path: Path| path.find(old) != path.find(new);
        if ["adopt", "aks.armOverrides"].map(Path::dotted).into_iter().any(changes) {
            self.caller.require_role(Role::Admin)?;
        }
        Ok(())
    }
}

fn fill_in(document: &mut Value, field: &str, value: Value) {
    if document.is_object() && document[field].is_null() {
        document[field] = value;
    }
}

fn name_differs() -> Error {
    Faults::one("#/name", "must be the name in the URL; a cluster cannot be renamed").into()
}
