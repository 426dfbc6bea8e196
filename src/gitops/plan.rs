//! From what is wanted and what was found to steps, for either back end. No I/O.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::differences::{Difference, in_scope};
use super::site::not_ours;
use super::spec::DEFAULT_NAME;
use super::{
    Backend, Compliance, Configuration, Deployed, FluxName, Goal, Kustomization, Presence, Seen,
    Status, Step, Subject, azure, config_path,
};
use crate::azure::{Failure, ResourceId};
use crate::input::{Name, Scope, Timestamp};
use crate::jobs::{Check, FieldChange, Plan, StepPreview};

/// Estimates, in seconds.
const TO_WRITE: u64 = 30;
const TO_SYNC: u64 = 60;

/// What is in the cluster under a configuration's names.
pub struct Found {
    pub seen: Seen,
    /// Something there that Fleetyard did not make.
    pub foreign: Option<String>,
}

impl Found {
    pub fn nothing() -> Self {
        let status = Status {
            observed_at: Some(Timestamp::now()),
            ..Status::blank(Compliance::NonCompliant, "It is not in the cluster.")
        };
        Self { seen: Seen { shape: Value::Null, broken: false, status }, foreign: None }
    }
}

pub struct Planner<'a> {
    pub plan: Plan<Step>,
    pub subject: Subject<'a>,
    pub goal: Goal<'a>,
    pub presence: &'a Presence,
    pub resource: Option<&'a ResourceId>,
    pub found: &'a BTreeMap<&'a FluxName, Found>,
}

pub fn failed(check: &'static str, failure: Failure) -> Check {
    Check::failed(check, failure.into())
}

impl<'a> Planner<'a> {
    /// None if the cluster does not have it.
    pub fn seen(&self, name: &FluxName) -> Option<&'a Seen> {
        self.found.get(name).map(|found| &found.seen).filter(|seen| !seen.shape.is_null())
    }

    fn preview(
        &self,
        action: &'static str,
        summary: &str,
        name: &FluxName,
        (backend, namespace): (Backend, &Name),
        seconds: u64,
    ) -> StepPreview {
        let resource = match (backend, self.resource) {
            (Backend::Azure, Some(cluster)) => azure::configuration_id(cluster, name).to_string(),
            _ => format!("{namespace}/{name}"),
        };
        StepPreview::new(action, &resource, format!("{summary} {name}"), seconds)
    }

    fn refuse(&mut self, check: &'static str, failure: Failure) {
        self.plan.checks.push(failed(check, failure));
    }

    pub fn remove(&mut self, removed: &[(&FluxName, &Deployed)]) {
        let mut steps = Vec::new();
        for &(name, deployed) in removed {
            let place = (deployed.backend, &deployed.namespace);
            let shape = self
                .found
                .get(name)
                .map(|found| &found.seen)
                .or(deployed.seen.as_ref())
                .map_or(&Value::Null, |seen| &seen.shape);
            match self.presence {
                Presence::Gone(_) | Presence::ToBeMade => {
                    steps.push((
                        Step::Forget { name: name.clone() },
                        self.preview("forget", "Forget Flux configuration", name, place, 0),
                    ));
                    continue;
                }
                Presence::Stopped(failure) if !self.goal.force => {
                    return self.refuse("power", failure.clone());
                }
                _ => {}
            }
            let prunes = self.check_pruning(
                name,
                shape,
                shape["kustomizations"]
                    .as_object()
                    .into_iter()
                    .flatten()
                    .map(|(own, _)| own.as_str()),
            );
            let change = FieldChange {
                path: config_path(name).to_string(),
                from: shape.clone(),
                to: Value::Null,
            };
            let preview = self
                .preview("delete", "Delete Flux configuration", name, place, TO_WRITE)
                .changing(vec![change]);
            steps.push((
                Step::Remove { name: name.clone(), force: self.goal.force },
                StepPreview { disruptive: prunes, ..preview },
            ));
        }
        self.plan.together(steps);
    }

    /// Returns whether removing these kustomizations removes workloads.
    fn check_pruning<'b>(
        &mut self,
        name: &FluxName,
        shape: &Value,
        going: impl Iterator<Item = &'b str>,
    ) -> bool {
        let pruning =
            Vec::from_iter(going.filter(|own| shape["kustomizations"][own]["prune"] == true))
                .join(", ");
        if pruning.is_empty() {
            return false;
        }
        if shape["suspend"] == true {
            self.plan.warnings.push(format!(
                "{name} is suspended, so Flux will leave the workloads of {pruning} running."
            ));
        }
        if !self.goal.confirm_prune {
            let message = format!(
                "In the cluster, prune is on for {pruning} of {name}, whose workloads would be deleted."
            );
            self.refuse(
                "confirmation",
                Failure::new(
                    "PruneNotConfirmed",
                    message,
                    "Send the request again with ?confirmPrune=true.",
                ),
            );
        }
        true
    }

    pub fn apply(&mut self, asked: &[(&FluxName, &Configuration)]) {
        match self.presence {
            Presence::Stopped(_)
                if asked.iter().all(|(name, config)| self.was_in_place(name, config)) =>
            {
                return;
            }
            Presence::Stopped(failure) | Presence::Gone(failure) if !asked.is_empty() => {
                return self.refuse("cluster", failure.clone());
            }
            _ => {}
        }
        let (mut writes, mut waits) = (Vec::new(), Vec::new());
        for &(name, config) in asked {
            if let Some(failure) = self.obstacle(name, config) {
                self.refuse("ownership", failure);
                continue;
            }
            let write = self.write(name, config);
            let is_synced = write.is_none()
                && self
                    .seen(name)
                    .is_some_and(|seen| seen.status.compliance == Compliance::Compliant);
            writes.extend(write);
            if !is_synced && !config.suspend && !config.ready_timeout.0.is_zero() {
                waits.push((
                    Step::AwaitSync { name: name.clone(), scope: self.goal.scope.clone() },
                    self.preview(
                        "wait",
                        "Wait for Flux to sync",
                        name,
                        (config.backend, &config.namespace),
                        TO_SYNC,
                    ),
                ));
            }
        }
        self.plan.together(writes);
        self.plan.together(waits);
    }

    /// Whether the configuration was as the spec says when it was last seen.
    fn was_in_place(&self, name: &FluxName, config: &Configuration) -> bool {
        let last_seen = self.subject.memory.get(name).and_then(|deployed| deployed.seen.as_ref());
        last_seen.is_some_and(|seen| self.subject.differences(name, config, seen).is_empty())
    }

    fn obstacle(&self, name: &FluxName, config: &Configuration) -> Option<Failure> {
        let deployed =
            self.subject.memory.get(name).filter(|_| !matches!(self.presence, Presence::ToBeMade));
        match (deployed, self.found.get(name).and_then(|found| found.foreign.as_ref())) {
            (_, Some(object)) => Some(not_ours(object)),
            (None, _) if config.backend == Backend::Azure && self.seen(name).is_some() => {
                Some(not_ours(format!("a Flux configuration called {name}")))
            }
            (Some(earlier), _)
                if (earlier.backend, &earlier.namespace, earlier.scope)
                    != (config.backend, &config.namespace, config.scope) =>
            {
                let message = format!(
                    "An earlier {name} is still in the namespace {}, with {} scope, on the {} back end.",
                    earlier.namespace, earlier.scope, earlier.backend
                );
                Some(Failure::new(
                    "EarlierConfigurationRemains",
                    message,
                    "Delete the configuration; then make it again.",
                ))
            }
            _ => None,
        }
    }

    fn write(&mut self, name: &FluxName, config: &Configuration) -> Option<(Step, StepPreview)> {
        let (seen, nothing) = (self.seen(name), Found::nothing().seen);
        let all = self.subject.differences(name, config, seen.unwrap_or(&nothing));
        let secrets = self.subject.secrets.within(&config_path(name));
        let has_secrets = !secrets.any_unknown();
        // Azure shows no sign of a blob's key, and a write of the whole would drop one that only it has.
        let may_hide_key = config.backend == Backend::Azure
            && config.azure_blob.is_some()
            && secrets.ids().is_empty();
        let is_broken = seen.is_some_and(|seen| seen.broken);
        let is_rewritten = is_broken && has_secrets && !may_hide_key;
        let asked = in_scope(name, self.goal.scope, is_rewritten, all);
        if asked.is_empty() && !is_broken {
            return None;
        }
        let is_new = asked.iter().any(|own| own.path.keys().is_empty());
        if is_new && !has_secrets {
            let message = format!("{name} must be made again, and only Azure had its credentials.");
            self.refuse(
                "credentials",
                Failure::new("SecretUnknown", message, "PATCH the configuration with them."),
            );
        }
        self.warn(name, config, &asked, is_new);
        let going =
            asked.iter().filter(|own| own.wanted.is_null()).filter_map(Difference::kustomization);
        let prunes = self.check_pruning(name, &seen.unwrap_or(&nothing).shape, going);

        let place = (config.backend, &config.namespace);
        let preview = if is_new {
            self.preview("create", "Create Flux configuration", name, place, TO_WRITE)
                .changing(FieldChange::setting_all(&config_path(name).patch(json!(config))))
        } else {
            self.preview("update", "Update Flux configuration", name, place, TO_WRITE)
                .changing(asked.iter().map(|own| own.change(name)).collect())
        };
        let paths = Scope(asked.into_iter().map(|own| own.path).collect());
        Some((
            Step::Apply { name: name.clone(), paths, whole: is_new || is_rewritten },
            StepPreview { disruptive: prunes, ..preview },
        ))
    }

    fn warn(
        &mut self,
        name: &FluxName,
        config: &Configuration,
        asked: &[Difference],
        is_new: bool,
    ) {
        let is_default = config
            .kustomizations
            .iter()
            .map(|(own, spec)| (own.as_str(), spec))
            .eq([(DEFAULT_NAME, &Kustomization::with_defaults())]);
        if is_default
            && (is_new || asked.iter().any(|own| own.kustomization() == Some(DEFAULT_NAME)))
        {
            self.plan.warnings.push(format!(
                "{name} names no kustomization, so {DEFAULT_NAME} applies the whole source."
            ));
        } else if config.kustomizations.is_empty() {
            self.plan.warnings.push(format!(
                "{name} has no kustomization, so its source is fetched and nothing is applied."
            ));
        }
        if is_new
            && config.git.as_ref().is_some_and(|git| {
                git.url.starts_with("ssh:")
                    && git.ssh_private_key.is_none()
                    && git.secret_ref.is_none()
            })
        {
            self.plan.warnings.push(format!("Azure will make an SSH key for {name}. It syncs once you give its status.publicKey read access."));
        }
    }
}
