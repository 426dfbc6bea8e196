//! Admits the requests on a cluster that is under a template, or is being put under one.
//!
//! A request that names the template, and any `PUT`, is turned into a whole document here, which is
//! then admitted like any other. Every other change is checked against the template afterwards, by
//! comparing the specs, so that no route can get around it.

use std::mem::take;

use serde_json::{Value, json};

use super::admission::{Admission, Admitted, FromTemplate};
use crate::access::Role;
use crate::clusters::error::Error;
use crate::clusters::order::{Confirmations, StoredOrder};
use crate::clusters::record::Record;
use crate::clusters::spec::ClusterSpec;
use crate::gitops::{FluxExtension, FluxName, config_path};
use crate::input::{self, Fault, Faults, FromInput, Name, Path, Scope, merge_patch};
use crate::jobs::Warning;
use crate::templates::{
    Composed, Composer, OwnPaths, Rendering, Template, TemplateChoice, TemplateUse, Values,
};

/// The fields that say where a cluster is in Azure. They cannot change once it exists.
const PLACEMENT: [&str; 4] = ["subscriptionId", "resourceGroup", "location", "clusterName"];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    WholeDocument,
    Patch,
}

/// A request, combined with its template.
struct Expanded {
    /// The whole document, without the template's secrets.
    base: Value,
    /// The request's own values, as a merge patch on `base`.
    given: Value,
    own: OwnPaths,
    rendering: Rendering,
    warnings: Vec<Warning>,
}

impl Expanded {
    fn document(&self) -> Value {
        let mut document = self.base.clone();
        json_patch::merge(&mut document, &self.given);
        document
    }

    /// Points the faults in the template's values at the parameters that caused them.
    fn blame(&self, error: Error) -> Error {
        let blame = |Faults(faults): Faults| {
            let blame = |fault: Fault| {
                let is_given = !fault.path().find(&self.given).is_null();
                if is_given { fault } else { self.rendering.blame(fault) }
            };
            Faults(faults.into_iter().map(blame).collect())
        };
        if let Error::Invalid(faults) = error {
            Error::Invalid(blame(faults))
        } else if let Error::Policy(faults) = error {
            Error::Policy(blame(faults))
        } else {
            error
        }
    }
}

impl Admission<'_> {
    pub(super) async fn create_from_template(
        &mut self,
        document: &Value,
    ) -> Result<Admitted, Error> {
        let expanded = self.expand(None, document, Form::WholeDocument).await?;
        let admitted = self.create_whole(&expanded.document()).await;
        self.finish(admitted, expanded).await
    }

    pub(super) async fn replace_under_template(
        &mut self,
        record: Record,
        document: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        self.check_preconditions(Some(&record.etag()))?;
        let expanded = self.expand(Some(&record), document, Form::WholeDocument).await?;
        let admitted = self.replace(record, expanded.document(), confirmations).await;
        self.finish(admitted, expanded).await
    }

    /// Admits a patch that names the template, its version or a parameter.
    pub(super) async fn patch_template(
        &mut self,
        record: Record,
        patch: &Value,
        confirmations: Confirmations,
    ) -> Result<Admitted, Error> {
        self.check_preconditions(Some(&record.etag()))?;
        let expanded = self.expand(Some(&record), patch, Form::Patch).await?;
        let unfinished = self.unfinished_work(&record, &expanded.base, patch).await?;
        let Expanded { base, given, .. } = &expanded;
        let admitted =
            self.replace_and_patch(record, base, given, &unfinished, confirmations).await;
        self.finish(admitted, expanded).await
    }

    /// Returns the fields that are left to change, if the patch repeats a version or a parameter whose
    /// own job has not succeeded. Such a patch changes nothing in the spec, and so would otherwise do
    /// nothing. `new` is the document that it gives.
    async fn unfinished_work(
        &mut self,
        record: &Record,
        new: &Value,
        patch: &Value,
    ) -> sqlx::Result<Scope> {
        let stored = json!(record.spec);
        let mut scope = Scope::default();
        for (path, _) in Path::dotted("template").leaves(&patch["template"]) {
            if path.find(&stored) == path.find(new)
                && let Some(job) =
                    StoredOrder::undone_change_of(&mut *self.transaction, record.id, &path).await?
            {
                scope = scope.union(&job.order.changed);
            }
        }
        Ok(scope)
    }

    async fn finish(
        &mut self,
        admitted: Result<Admitted, Error>,
        expanded: Expanded,
    ) -> Result<Admitted, Error> {
        let mut admitted = admitted.map_err(|error| expanded.blame(error))?;
        admitted.record.set_own_paths(self.transaction, expanded.own).await?;
        admitted.warnings.extend(expanded.warnings);
        Ok(admitted)
    }

    async fn expand(
        &mut self,
        record: Option<&Record>,
        request: &Value,
        form: Form,
    ) -> Result<Expanded, Error> {
        let old = record.map(|record| &record.spec);
        let stored = json!(old);
        let (name, team) = self.name_and_team(old, request)?;
        let choice = read_choice(record, request, form)?;
        let template = self.chosen_template(old, &choice, &team).await?;
        let parameters = given_parameters(record, &template, choice.parameters, request, form);
        let values = template.spec.parameters.complete(&parameters)?;
        let mut rendering = template.spec.render(&name, &team, &values)?;
        let warnings = record.map(|record| keep_placement(record, &mut rendering, &parameters));
        let rendered_before = match old {
            Some(old) => self.rendering_of(old).await?.map(|(_, rendering)| rendering.document),
            None => None,
        };

        let no_paths = OwnPaths::default();
        let mut composer = Composer {
            template: &template.spec,
            rendered: &rendering.document,
            rendered_before: rendered_before.as_ref().unwrap_or(&Value::Null),
            stored: &stored,
            own: record.map_or(&no_paths, |record| &record.own_paths),
            is_admin: self.caller.role == Role::Admin,
        };
        let mut kept;
        if let Some(record) = record.filter(|record| record.spec.template.is_none())
            && form == Form::Patch
        {
            kept = composer.values_to_keep();
            forget_others_configurations(&mut kept, record, &rendering);
            composer.own = &kept;
        }
        let composed = match form {
            Form::WholeDocument => composer.replace(request),
            Form::Patch => composer.patch(request),
        };
        let Composed { mut base, given, mut own } = composed.map_err(Error::SetByTemplate)?;
        for parameter in parameters.keys() {
            own.insert(Path::dotted("template.parameters").child(parameter));
        }
        base["name"] = json!(name);
        base["team"] = json!(team);
        base["template"] =
            json!(TemplateUse { name: choice.name, version: template.version, parameters: values });

        self.from_template = Some(FromTemplate {
            rendered: rendering.document.clone(),
            rendered_before: rendered_before.unwrap_or_default(),
            given: Scope::named_by(&given),
            own: own.clone(),
            revealed: Scope::default(),
            template,
        });
        Ok(Expanded { base, given, own, rendering, warnings: warnings.unwrap_or_default() })
    }

    fn name_and_team(
        &self,
        old: Option<&ClusterSpec>,
        request: &Value,
    ) -> Result<(Name, Name), Error> {
        let (name, team) = input::read(request, |node| {
            let read = |key, stored: Option<Name>| match node.child(key) {
                field if field.value().is_null() => {
                    stored.ok_or_else(|| field.fault("is required"))
                }
                field => Name::from_input(&field),
            };
            let default_team =
                old.map_or_else(|| self.caller.default_team(), |old| old.team.clone());
            let name = read("name", old.map(|old| old.name.clone()));
            let team = read("team", Some(default_team));
            Ok((name?, team?))
        })?;
        self.caller.require_team(&team)?;
        Ok((name, team))
    }

    async fn chosen_template(
        &mut self,
        old: Option<&ClusterSpec>,
        choice: &TemplateChoice,
        team: &Name,
    ) -> Result<Template, Error> {
        let current = old.and_then(|old| old.template.as_ref());
        if let Some(current) = current.filter(|current| current.name != choice.name) {
            self.require_admin_to(format!("take a cluster off its template '{}'", current.name))?;
        }
        let current = current.filter(|current| current.name == choice.name);
        let template = match &choice.draft {
            Some(draft) => self.draft_template(choice, draft).await?,
            None => {
                let version = choice.version.or(current.map(|current| current.version));
                self.saved_template(&choice.name, version).await?
            }
        };
        // A cluster may stay on its version, even if the template has since been closed to its team.
        let stays = current.is_some_and(|current| current.version == template.version);
        if !stays && !template.open_to.includes(team) {
            return Err(Error::TemplateClosed {
                template: choice.name.clone(),
                team: team.clone(),
            });
        }
        Ok(template)
    }

    async fn saved_template(
        &mut self,
        name: &Name,
        version: Option<u32>,
    ) -> Result<Template, Error> {
        if let Some(template) = Template::find(&mut *self.transaction, name, version).await? {
            return Ok(template);
        }
        let fault = match Template::find(&mut *self.transaction, name, None).await? {
            Some(latest) => Faults::one(
                "#/template/version",
                format!("the template has no such version; its latest is {}", latest.version),
            ),
            None => Faults::one(
                "#/template/name",
                format!(
                    "there is no template called '{name}'; choose one from the list of templates"
                ),
            ),
        };
        Err(fault.into())
    }

    /// Returns the version that saving the draft would make.
    async fn draft_template(
        &mut self,
        choice: &TemplateChoice,
        draft: &Value,
    ) -> Result<Template, Error> {
        self.require_admin_to("plan with a template's draft")?;
        if !self.terms.dry_run {
            let detail = "is for dry runs only; save the template, and leave this out";
            return Err(Faults::one("#/template/draft", detail).into());
        }
        let spec = self.clusters.read_template(&choice.name, draft);
        let spec = spec.map_err(|faults| faults.within("template.draft"))?;
        let latest = Template::find(&mut *self.transaction, &choice.name, None).await?;
        if latest.as_ref().is_some_and(|latest| !latest.is_visible_to(&self.caller.teams)) {
            return Err(Error::TemplateNotFound(choice.name.to_string()));
        }
        let next =
            Template::next(&mut *self.transaction, spec, latest.as_ref(), self.caller).await?;
        if choice.version.is_some_and(|version| version != next.version) {
            let detail = format!(
                "must be {}, which is the version that saving the draft would create",
                next.version
            );
            return Err(Faults::one("#/template/version", detail).into());
        }
        Ok(next)
    }

    /// Returns the template that a cluster is under, and its rendering for that cluster.
    async fn rendering_of(
        &mut self,
        spec: &ClusterSpec,
    ) -> Result<Option<(Template, Rendering)>, Error> {
        let Some(TemplateUse { name, version, parameters }) = &spec.template else {
            return Ok(None);
        };
        let template = self.saved_template(name, Some(*version)).await?;
        let rendering = template.spec.render(&spec.name, &spec.team, parameters)?;
        Ok(Some((template, rendering)))
    }

    /// Returns a merge patch that removes what the cluster's earlier template had in `aks` and
    /// `fluxExtension`, and `document` lacks. A `PUT` would keep some of those values, but a cluster that
    /// moves should end as one that was ordered afresh.
    pub(super) fn dropped_by_template(&self, document: &Value) -> Value {
        let mut patch = json!({});
        let Some(from) = &self.from_template else { return patch };
        let difference = merge_patch(&from.rendered_before["aks"], &document["aks"]);
        let root = Path::dotted("aks");
        for (path, value) in root.leaves(&difference) {
            if value.is_null() && path != root {
                path.put(&mut patch, Value::Null);
            }
        }
        let extension = FluxExtension::path();
        if !extension.find(&from.rendered_before).is_null() && extension.find(document).is_null() {
            extension.put(&mut patch, Value::Null);
        }
        patch
    }

    /// Returns `document` with the template's secrets in it, if it came from a template.
    pub(super) async fn with_template_secrets(&mut self, document: &Value) -> sqlx::Result<Value> {
        let mut document = document.clone();
        if let Some(FromTemplate { template, own, revealed, .. }) = &mut self.from_template {
            let vault = &self.clusters.vault;
            let is_own = |path: &Path| own.contains(path);
            *revealed =
                template.reveal_into(&mut *self.transaction, vault, &mut document, is_own).await?;
        }
        Ok(document)
    }

    /// Checks a change that does not name the template, and stores which values are now the
    /// cluster's own.
    pub(super) async fn guard_template(
        &mut self,
        record: &mut Record,
        new: &mut ClusterSpec,
    ) -> Result<(), Error> {
        if self.from_template.is_some() {
            return Ok(());
        }
        let Some((template, rendering)) = self.rendering_of(&record.spec).await? else {
            return Ok(());
        };
        if new.template.is_none() {
            let name = &template.spec.name;
            self.require_admin_to(format!("take a cluster off its template '{name}'"))?;
            return Ok(record.set_own_paths(self.transaction, OwnPaths::default()).await?);
        }
        let mut secrets = new.secrets();
        secrets.retain(|field| field.secret.expose().is_some());
        let secrets = Scope(secrets.into_iter().map(|field| field.path).collect());
        let composer = Composer {
            template: &template.spec,
            rendered: &rendering.document,
            rendered_before: &rendering.document,
            stored: &json!(record.spec),
            own: &record.own_paths,
            is_admin: self.caller.role == Role::Admin,
        };
        let mut own = composer.change(&json!(new), &secrets).map_err(Error::SetByTemplate)?;
        let added = new.gitops.0.keys().filter(|name| !record.spec.gitops.0.contains_key(name));
        added.filter(|name| !rendering.has(name)).for_each(|name| own.remove(&config_path(name)));
        forget_others_configurations(&mut own, record, &rendering);
        Ok(record.set_own_paths(self.transaction, own).await?)
    }
}

/// Reads the request's `template` section. What it leaves out is taken from the stored one, except
/// that a whole document which names the template gives all its parameters.
fn read_choice(
    record: Option<&Record>,
    request: &Value,
    form: Form,
) -> Result<TemplateChoice, Faults> {
    let mut section = request["template"].clone();
    if let Some(record) = record
        && let Some(current) = &record.spec.template
        && (section.is_null() || (form == Form::Patch && section.is_object()))
    {
        let own = record.own_paths.values_in(&json!(record.spec));
        let given = take(&mut section);
        section = json!({"name": current.name, "parameters": own["template"]["parameters"]});
        if given.is_object() {
            json_patch::merge(&mut section, &given);
        }
        // A draft is a whole document, in which a null means something.
        section["draft"] = given["draft"].clone();
    }
    input::read(&section, TemplateChoice::from_input).map_err(|faults| faults.within("template"))
}

/// Returns the parameters that requests have chosen, as opposed to those that have their defaults.
fn given_parameters(
    record: Option<&Record>,
    template: &Template,
    mut parameters: Values,
    request: &Value,
    form: Form,
) -> Values {
    let Some(record) = record else { return parameters };
    let Some(current) = &record.spec.template else { return parameters };
    // A document that was read from the API shows the defaults too.
    let is_read_back = form == Form::WholeDocument && request.get("status").is_some();
    parameters.retain(|name, value| {
        let is_stored = current.parameters.get(name) == Some(value);
        let is_named = !request["template"]["parameters"][name].is_null();
        let is_own = record.own_paths.contains(&Path::dotted("template.parameters").child(name));
        let is_obsolete = !template.spec.parameters.has(name) && (!is_named || is_read_back);
        !is_stored || !(is_obsolete || (is_read_back && !is_own))
    });
    parameters
}

/// Keeps an existing cluster where it is, unless the request chose another place by a parameter.
/// So an adopted cluster can be put under a template that would name its group differently.
fn keep_placement(record: &Record, rendering: &mut Rendering, given: &Values) -> Vec<Warning> {
    let stored = json!(record.spec);
    let is_new_choice = |name: &str| {
        given.get(name).is_some_and(|value| stored["template"]["parameters"][name] != *value)
    };
    let kinds = ["aks", "selfManaged"].map(Path::dotted);
    let kind = kinds.iter().find(|kind| {
        record.owned && kind.find(&stored).is_object() && kind.find(&rendering.document).is_object()
    });
    let mut warnings = Vec::new();
    for path in kind.iter().flat_map(|kind| PLACEMENT.map(|field| kind.child(field))) {
        let kept = path.find(&stored);
        let wanted = path.find(&rendering.document).clone();
        if rendering.parameters_at(&path).any(is_new_choice) {
            continue;
        }
        if !wanted.is_null() && !wanted.to_string().eq_ignore_ascii_case(&kept.to_string()) {
            let message = format!(
                "{path} stays {kept}, since a cluster cannot move. The template would give {wanted}."
            );
            warnings.push(Warning::new("PlacementKept", message));
        }
        path.set(&mut rendering.document, kept);
    }
    warnings
}

/// Drops the own paths in the configurations that neither the template nor the cluster's document
/// declares, such as a rollout's. Those stay in the spec whatever a document says.
fn forget_others_configurations(own: &mut OwnPaths, record: &Record, rendering: &Rendering) {
    let is_declared =
        |name: &FluxName| rendering.has(name) || record.declared_gitops.contains(name);
    for name in record.spec.gitops.0.keys().filter(|name| !is_declared(name)) {
        own.remove(&config_path(name));
    }
}
