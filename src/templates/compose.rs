//! Decides which of a request's values may go on top of a template's rendering, and puts them there.
//!
//! A request reaches a templated cluster in one of three ways, and each has its method:
//! [`Composer::replace`] for a whole document, [`Composer::patch`] for a patch that names the
//! template, and [`Composer::change`] for any other change.

use serde_json::{Value, json};

use super::spec_paths::{POOL_SIZES, is_outside_templates, is_version, pool_sized_by, values_of};
use super::{OwnPaths, TemplateSpec};
use crate::input::{Fault, Faults, KubernetesVersion, Path, Scope, abbreviated_list, merge_patch};

/// A cluster under a template, and the caller who asks to change it.
pub struct Composer<'a> {
    pub template: &'a TemplateSpec,
    /// The rendering of `template` for this cluster.
    pub rendered: &'a Value,
    /// The rendering of the version that the cluster is under before the request, or null if it is
    /// under no template.
    pub rendered_before: &'a Value,
    /// The cluster's spec, or null if the cluster is new.
    pub stored: &'a Value,
    /// The cluster's own paths before the request.
    pub own: &'a OwnPaths,
    pub is_admin: bool,
}

/// A request that has been combined with its template.
pub struct Composed {
    /// The rendering, with the earlier own values that stay.
    pub base: Value,
    /// The request's values, as a merge patch on `base`.
    pub given: Value,
    /// The cluster's own paths after the request.
    pub own: OwnPaths,
}

impl Composer<'_> {
    /// Composes a whole document. Its values replace the own values that its caller may set. Other
    /// own values, such as an admin's, stay unless the template sets them.
    pub fn replace(&self, document: &Value) -> Result<Composed, Faults> {
        let mut given = values_of(document);
        let repeats_stored = |(path, value): &(Path, &Value)| {
            !value.is_null() && path.find(self.stored) == *value && !self.own.contains(path)
        };
        // A document that repeats values which a team cannot set was read from the API.
        let is_read_back =
            given.iter().any(|entry| repeats_stored(entry) && !self.is_settable(&entry.0));
        let mut defaults = Vec::new();
        if is_read_back {
            // The template's values must not become the cluster's own, or a new parameter or
            // version in the same document would have no effect.
            given.retain(|entry| !repeats_stored(entry) || !self.is_or_was_rendered(&entry.0));
            // The other repeated values are Fleetyard's defaults. They stay in the spec, but are
            // not own values either, because nobody has chosen them.
            let repeated = given.iter().filter(|entry| repeats_stored(entry)).map(|(path, _)| path);
            let is_own = |path: &Path| path.ancestors().any(|section| self.own.contains(&section));
            defaults.extend(repeated.filter(|path| !is_own(path)).cloned());
        }
        let kept = self.own.iter().filter(|path| !self.may_set(path) && !self.is_rendered(path));
        let mut composed = self.compose(kept, given)?;
        for path in &defaults {
            composed.own.remove(path);
        }
        Ok(composed)
    }

    /// Composes a patch that names the template. An own value stays, unless the template sets its
    /// path and does not list that path as settable.
    pub fn patch(&self, patch: &Value) -> Result<Composed, Faults> {
        let kept = self.own.iter().filter(|path| self.is_settable(path) || !self.is_rendered(path));
        let mut composed = self.compose(kept, values_of(patch))?;
        // A value that is patched back to the template's follows the template again.
        for (path, value) in values_of(&composed.given) {
            if path.find(self.rendered) == value {
                composed.own.remove(&path);
            }
        }
        Ok(composed)
    }

    /// Puts the `kept` own values on the rendering, and checks the `given` values that go on top.
    fn compose<'a>(
        &self,
        kept: impl Iterator<Item = &'a Path>,
        given: Vec<(Path, &Value)>,
    ) -> Result<Composed, Faults> {
        let mut own = OwnPaths::default();
        for path in
            kept.filter(|path| !is_outside_templates(path) && !self.is_in_dropped_part(path))
        {
            own.insert(path.clone());
        }
        let kept = own.clone();
        let mut base = self.rendered.clone();
        json_patch::merge(&mut base, &own.values_in(self.stored));

        let mut patch = json!({});
        let mut faults = Vec::new();
        for (path, value) in given {
            // `values_of` returns only empty objects, and one adds nothing to a section that exists.
            let adds_nothing = value.is_object() && path.find(&base).is_object();
            let is_repeated = path.find(self.rendered) == value || path.find(self.stored) == value;
            if adds_nothing || (is_repeated && !self.may_set(&path)) {
                continue;
            }
            if !self.may_set(&path) && !self.is_allowed_upgrade(&path, value) {
                faults.push(self.refusal(&path));
            } else if !is_repeated && self.is_below_minimum(&path, value) {
                let minimum = path.find(self.rendered).as_str().unwrap_or_default();
                let detail = format!("must be {minimum} or newer, which is the template's minimum");
                faults.push(Fault::at(&path, detail));
            } else {
                path.put(&mut patch, value.clone());
                if !is_version(&path) {
                    own.insert(path);
                }
            }
        }
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        self.drop_counts_of_autoscaled_pools(&mut base, &patch, &own);
        self.keep_removals(&kept, &patch, &mut own);
        Ok(Composed { base, given: patch, own })
    }

    /// Whether `path` lies in a pool or a Flux configuration that the cluster's earlier version had, and
    /// this one lacks. An own value there would keep a part of it, without the template's settings.
    fn is_in_dropped_part(&self, path: &Path) -> bool {
        let is_part = |part: &Path| match part.keys() {
            [section, _] => section == "gitops",
            [_, section, _] => section == "nodePools",
            _ => false,
        };
        let part = path.ancestors().find(is_part);
        part.is_some_and(|part| self.is_or_was_rendered(&part) && !self.is_rendered(&part))
    }

    /// Handles each section that an `earlier` request removed, and that `new` brings back in part. The
    /// template's other values in that section stay removed.
    fn keep_removals(&self, earlier: &OwnPaths, new: &Value, own: &mut OwnPaths) {
        let is_back = |path: &&Path| path.find(self.stored).is_null() && path.find(new).is_object();
        for section in earlier.iter().filter(is_back) {
            let difference = merge_patch(section.find(self.rendered), section.find(new));
            let removed =
                section.leaves(&difference).into_iter().filter(|(_, value)| value.is_null());
            removed.for_each(|(path, _)| own.insert(path));
        }
    }

    /// Takes the template's `count` out of each pool whose autoscaling is an own value, because
    /// that count may lie outside the autoscaler's range.
    fn drop_counts_of_autoscaled_pools(&self, base: &mut Value, patch: &Value, own: &OwnPaths) {
        for path in own.iter() {
            let Some(pool) = pool_sized_by(path) else { continue };
            let count = pool.child("count");
            let has_range = path.find(patch).is_number() || path.find(self.stored).is_number();
            if has_range && *path != count && !own.contains(&count) {
                count.set(base, &Value::Null);
            }
        }
    }

    /// Returns the paths of the values that a cluster keeps when a patch first puts it under the
    /// template. They are the values that the template says nothing about.
    pub fn values_to_keep(&self) -> OwnPaths {
        let mut own = OwnPaths::default();
        for (path, value) in values_of(self.stored) {
            if !self.is_replaced_by_template(&path) && !is_version(&path) && !value.is_null() {
                own.insert(path);
            }
        }
        own
    }

    /// Whether the template takes the place of the stored value at `path`. It replaces a Flux
    /// configuration as a whole, and either of a pool's sizes replaces both.
    fn is_replaced_by_template(&self, path: &Path) -> bool {
        let configuration = path.ancestors().nth(1).filter(|root| root.keys()[0] == "gitops");
        let has_size =
            |pool: Path| POOL_SIZES.iter().any(|field| self.is_rendered(&pool.child(field)));
        self.is_rendered(path)
            || configuration.is_some_and(|root| self.is_rendered(&root))
            || pool_sized_by(path).is_some_and(has_size)
    }

    /// Checks a change that leaves the template as it is, and returns the own paths after it.
    /// `secrets` are those that the request gave, which count as changed whatever their values.
    pub fn change(&self, new: &Value, secrets: &Scope) -> Result<OwnPaths, Faults> {
        let changed = Scope::changed(self.stored, new).union(secrets);
        let mut own = self.own.clone();
        let mut faults = Vec::new();
        for path in changed.0.iter().filter(|path| !is_outside_templates(path)) {
            let value = path.find(new);
            let is_rendered_value = value == path.find(self.rendered) && !secrets.includes(path);
            let is_allowed = self.may_set(path)
                || (is_rendered_value && !value.is_null())
                || self.is_allowed_upgrade(path, value)
                || self.follows_from_allowed(path, &changed);
            // If a whole section was removed, such as a pool, that section becomes the own path.
            // Otherwise the next rendering would bring the section back without its fields.
            let is_gone = |section: &Path| {
                section.find(new).is_null() && section.keys() != ["gitops"] && self.may_set(section)
            };
            let whole = path.ancestors().find(is_gone).unwrap_or(path.clone());
            if !is_allowed {
                faults.push(self.refusal(path));
            } else if whole.find(new) == whole.find(self.rendered) && !secrets.includes(path) {
                own.remove(&whole);
            } else if !is_version(path) {
                own.insert(whole);
            }
        }
        self.keep_removals(self.own, new, &mut own);
        if faults.is_empty() { Ok(own) } else { Err(Faults(faults)) }
    }

    /// Whether Fleetyard itself changed the value at `path`, as a consequence of a change that the
    /// caller may make. For example, turning autoscaling on removes a pool's `count`.
    fn follows_from_allowed(&self, path: &Path, changed: &Scope) -> bool {
        let cause = match pool_sized_by(path) {
            Some(pool) if *path == pool.child("count") => pool.child("autoscaling"),
            _ if *path == Path::dotted("aks.oidcIssuer") => Path::dotted("aks.workloadIdentity"),
            _ => return false,
        };
        changed.0.iter().any(|other| other.strip(&cause).is_some() && self.may_set(other))
    }

    /// Whether `value` is a Kubernetes version that the caller may set, even if it is not settable.
    /// Anyone may take another patch of the cluster's minor version, and an admin any version, as
    /// long as it is not below the template's.
    fn is_allowed_upgrade(&self, path: &Path, value: &Value) -> bool {
        let Some(wanted) = version_in(value).filter(|_| is_version(path)) else { return false };
        let stored = version_in(path.find(self.stored));
        let is_same_minor = stored.is_some_and(|stored| stored.same_minor(wanted));
        (is_same_minor || self.is_admin) && !self.is_below_minimum(path, value)
    }

    /// Whether `value` is a Kubernetes version below the template's, which is a minimum.
    fn is_below_minimum(&self, path: &Path, value: &Value) -> bool {
        let versions = version_in(value).zip(version_in(path.find(self.rendered)));
        is_version(path) && versions.is_some_and(|(wanted, minimum)| wanted.is_below(minimum))
    }

    /// Whether the caller may set `path`. Besides the settable paths, an admin may set what the
    /// template says nothing about, such as a fleet's add-ons.
    fn may_set(&self, path: &Path) -> bool {
        self.is_settable(path) || (self.is_admin && !self.is_rendered(path))
    }

    fn is_settable(&self, path: &Path) -> bool {
        let exists = |path: &Path| self.is_rendered(path) || !path.find(self.stored).is_null();
        self.template.settable.iter().any(|pattern| pattern.covers(path, exists))
    }

    fn is_rendered(&self, path: &Path) -> bool {
        !path.find(self.rendered).is_null()
    }

    fn is_or_was_rendered(&self, path: &Path) -> bool {
        self.is_rendered(path) || !path.find(self.rendered_before).is_null()
    }

    fn refusal(&self, path: &Path) -> Fault {
        let TemplateSpec { name, settable, parameters, .. } = self.template;
        let reason = if self.is_rendered(path) {
            format!("is set by the template '{name}'")
        } else {
            format!("is not among the paths that the template '{name}' lets a team set")
        };
        let paths: Vec<_> = settable.iter().map(ToString::to_string).collect();
        let parameters: Vec<_> =
            parameters.names().iter().map(|name| format!("template.parameters.{name}")).collect();
        // The lists are shortened apart, so that many paths cannot hide the parameters.
        let lists = [parameters, paths].map(|all| abbreviated_list(all.iter().map(String::as_str)));
        let choices: Vec<_> = lists.into_iter().filter(|list| !list.is_empty()).collect();
        let advice = if choices.is_empty() {
            "To allow this, an admin must change the template".to_owned()
        } else {
            let list = choices.join("; ");
            format!("You can set {list}. To allow more, an admin must change the template")
        };
        Fault::at(path, format!("{reason}. {advice}"))
    }
}

fn version_in(value: &Value) -> Option<KubernetesVersion> {
    value.as_str()?.trim().parse().ok()
}
