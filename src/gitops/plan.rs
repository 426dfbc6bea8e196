//! The planner, which turns the wanted configurations and their observations into steps.
//!
//! It does no I/O, and is the same for both back ends.

use std::collections::BTreeMap;

use serde_json::json;

use super::differences::{Difference, in_scope};
use super::native::Failing;
use super::site::not_ours;
use super::spec::DEFAULT_NAME;
use super::sync::FETCH_NOT_SEEN;
use super::{
    Backend, Compliance, Configuration, Configurations, Deployed, FluxName, Goal, Kustomization,
    Memory, Observation, Presence, Shape, Step, Subject, Suspension, azure, config_path,
};
use crate::azure::{Failure, ResourceId};
use crate::input::{Name, Scope};
use crate::jobs::{Check, FieldChange, Plan, StepPreview};

const USUAL_WRITE_SECONDS: u64 = 30;
const USUAL_SYNC_SECONDS: u64 = 60;

/// Fresh observations, by configuration. One that could not be read has no entry.
pub type Observations = BTreeMap<FluxName, Observation>;

/// Plans the deletes, then the writes, and then the waits for Flux to sync.
///
/// `cluster_id` is the cluster's id in Azure, if it has one. Installing Flux is not planned here,
/// because that takes further reads; [`survey`](super::survey()) adds it.
pub fn plan(
    subject: Subject<'_>,
    goal: Goal<'_>,
    presence: &Presence,
    cluster_id: Option<&ResourceId>,
    observations: &Observations,
) -> Plan<Step> {
    let mut planner =
        Planner { plan: Plan::default(), subject, goal, presence, cluster_id, observations };
    planner.plan_removals(&subject.to_remove(goal));
    planner.plan_writes_and_waits(&subject.to_apply(goal));
    planner.plan
}

/// Plans a refresh of the configurations that have just been `observed`. Only the native back end
/// can ask Flux to sync, so Azure's needs no step.
pub fn plan_refresh(wanted: &Configurations, observed: &Memory) -> Plan<Step> {
    let can_sync = |deployed: &Deployed| {
        deployed.observation.as_ref().is_some_and(|observation| {
            let compliance = observation.status.compliance;
            observation.shape.is_some()
                && !matches!(compliance, Compliance::Suspended | Compliance::Unknown)
        })
    };
    let steps = wanted
        .0
        .iter()
        .filter(|(_, config)| config.backend == Backend::Native)
        .filter(|(name, _)| observed.get(*name).is_some_and(can_sync))
        .map(|(name, config)| {
            if config.ready_timeout.0.is_zero() {
                return request_sync(name, config, Failing::Leave);
            }
            let resource = format!("{}/{name}", config.namespace);
            let summary = format!("Wait for Flux to sync {name}");
            let preview = StepPreview::new("wait", &resource, summary, USUAL_SYNC_SECONDS);
            (Step::Refresh { name: name.clone() }, preview)
        });
    let mut plan = Plan::default();
    plan.together(steps);
    plan
}

fn request_sync(name: &FluxName, config: &Configuration, failing: Failing) -> (Step, StepPreview) {
    let resource = format!("{}/{name}", config.namespace);
    let preview = StepPreview::new("update", &resource, format!("Ask Flux to sync {name}"), 1);
    (Step::RequestSync { name: name.clone(), failing }, preview)
}

pub(super) fn failed_check(check: &'static str, failure: Failure) -> Check {
    Check::failed(check, failure.into())
}

struct Planner<'a> {
    plan: Plan<Step>,
    subject: Subject<'a>,
    goal: Goal<'a>,
    presence: &'a Presence,
    cluster_id: Option<&'a ResourceId>,
    observations: &'a Observations,
}

impl<'a> Planner<'a> {
    /// Returns the observation of a configuration, but only if the cluster has the configuration.
    fn existing(&self, name: &FluxName) -> Option<&'a Observation> {
        self.observations.get(name).filter(|observation| observation.shape.is_some())
    }

    /// Returns the resource that a step's preview names.
    fn resource(&self, name: &FluxName, backend: Backend, namespace: &Name) -> String {
        match (backend, self.cluster_id) {
            (Backend::Azure, Some(cluster)) => azure::configuration_id(cluster, name).to_string(),
            _ => format!("{namespace}/{name}"),
        }
    }

    fn refuse(&mut self, check: &'static str, failure: Failure) {
        self.plan.checks.push(failed_check(check, failure));
    }

    fn plan_removals(&mut self, removed: &[(&FluxName, &Deployed)]) {
        let mut steps = Vec::new();
        for &(name, deployed) in removed {
            match self.presence {
                Presence::Gone(_) | Presence::ToBeCreated => {
                    steps.push(self.forget(name, deployed))
                }
                Presence::Stopped(failure) if !self.goal.force => {
                    return self.refuse("power", failure.clone());
                }
                _ => steps.push(self.remove(name, deployed)),
            }
        }
        self.plan.together(steps);
    }

    fn forget(&self, name: &FluxName, deployed: &Deployed) -> (Step, StepPreview) {
        let resource = self.resource(name, deployed.backend, &deployed.namespace);
        let summary = format!("Forget Flux configuration {name}");
        (Step::Forget { name: name.clone() }, StepPreview::new("forget", &resource, summary, 0))
    }

    fn remove(&mut self, name: &FluxName, deployed: &Deployed) -> (Step, StepPreview) {
        // A forced delete may have no fresh observation. The last one then says what is pruned.
        let observation = self.observations.get(name).or(deployed.observation.as_ref());
        let observed = observation.and_then(|observation| observation.shape.clone());
        let prunes =
            observed.as_ref().is_some_and(|shape| self.check_pruning(name, shape, |_| true));

        let path = config_path(name).to_string();
        let change = FieldChange { path, from: json!(observed), to: json!(null) };
        let resource = self.resource(name, deployed.backend, &deployed.namespace);
        let summary = format!("Delete Flux configuration {name}");
        let preview = StepPreview::new("delete", &resource, summary, USUAL_WRITE_SECONDS)
            .changing(vec![change]);
        let step = Step::Remove { name: name.clone(), force: self.goal.force };
        (step, StepPreview { disruptive: prunes, ..preview })
    }

    /// Returns whether `prune` is on in the cluster for any kustomization that is being removed.
    ///
    /// Removing such a kustomization deletes its workloads, so the plan is refused unless the
    /// request confirmed that.
    fn check_pruning(
        &mut self,
        name: &FluxName,
        observed: &Shape,
        is_removed: impl Fn(&str) -> bool,
    ) -> bool {
        let pruned: Vec<_> = observed
            .pruning_kustomizations()
            .filter(|kustomization| is_removed(kustomization))
            .collect();
        if pruned.is_empty() {
            return false;
        }
        let pruning = pruned.join(", ");
        if observed.suspend == Suspension::On {
            self.plan.warn(
                "WorkloadsKept",
                format!(
                    "{name} is suspended, so Flux will leave the workloads of {pruning} running."
                ),
            );
        }
        if !self.goal.confirm_prune {
            let message = format!(
                "Removing {pruning} from the Flux configuration {name} would delete workloads, \
                 because prune is on in the cluster."
            );
            let hint = "Make the change again, and confirm that workloads may be deleted (confirmPrune=true).";
            self.refuse("confirmation", Failure::new("PruneNotConfirmed", message, hint));
        }
        true
    }

    fn plan_writes_and_waits(&mut self, wanted: &[(&FluxName, &Configuration)]) {
        match self.presence {
            Presence::Stopped(_)
                if wanted.iter().all(|(name, config)| self.last_matched_spec(name, config)) =>
            {
                if self.goal.fetch && !wanted.is_empty() {
                    let message =
                        "The cluster is stopped, so Flux fetches nothing until it starts.";
                    self.plan.warn(FETCH_NOT_SEEN, message);
                }
                return;
            }
            Presence::Stopped(failure) | Presence::Gone(failure) if !wanted.is_empty() => {
                return self.refuse("cluster", failure.clone());
            }
            _ => {}
        }
        let mut writes = Vec::new();
        let mut waits = Vec::new();
        for &(name, config) in wanted {
            if let Some(failure) = self.ownership_conflict(name, config) {
                self.refuse("ownership", failure);
                continue;
            }
            let write = self.write(name, config);
            waits.extend(self.sync(name, config, write.is_some()));
            writes.extend(write);
        }
        self.plan.together(writes);
        self.plan.together(waits);
    }

    /// Whether the configuration matched its spec, and had synced, when it was last observed. Only then
    /// does a job have nothing to do for it on a stopped cluster.
    fn last_matched_spec(&self, name: &FluxName, config: &Configuration) -> bool {
        self.subject.last_observation(name).is_some_and(|observation| {
            let is_settled = match observation.status.compliance {
                Compliance::Compliant | Compliance::Suspended => !observation.broken,
                Compliance::Pending | Compliance::NonCompliant | Compliance::Unknown => false,
            };
            is_settled
                && self.subject.differences(name, config, observation.shape.as_ref()).is_empty()
        })
    }

    /// Returns why the configuration cannot be written, if something else is in its place.
    fn ownership_conflict(&self, name: &FluxName, config: &Configuration) -> Option<Failure> {
        let observation = self.observations.get(name);
        if let Some(object) = observation.and_then(|observed| observed.foreign_object.as_ref()) {
            return Some(not_ours(object));
        }
        // A cluster that is about to be created holds nothing, whatever Fleetyard remembers.
        let deployed = self
            .subject
            .memory
            .get(name)
            .filter(|_| !matches!(self.presence, Presence::ToBeCreated));
        let Some(earlier) = deployed else {
            // Azure's configurations carry no label, so only the memory proves who made one.
            let is_foreign = config.backend == Backend::Azure && self.existing(name).is_some();
            let hint = "Choose another name, or have an admin adopt the configuration.".into();
            let failure = not_ours(format!("a Flux configuration called {name}"));
            return is_foreign.then_some(Failure { hint, ..failure });
        };
        let is_same_place = earlier.backend == config.backend
            && earlier.namespace == config.namespace
            && earlier.scope == config.scope;
        if is_same_place {
            return None;
        }
        let message = format!(
            "An earlier Flux configuration called {name} is still in the namespace {}, with {} \
             scope, on the {} back end.",
            earlier.namespace, earlier.scope, earlier.backend
        );
        let hint = "Delete the configuration, and then create it again.";
        Some(Failure::new("EarlierConfigurationRemains", message, hint))
    }

    /// Returns the step that creates or updates the configuration, unless it needs no write.
    fn write(&mut self, name: &FluxName, config: &Configuration) -> Option<(Step, StepPreview)> {
        let observation = self.existing(name);
        let observed = observation.and_then(|observation| observation.shape.clone());
        let secrets = self.subject.secrets.within(&config_path(name));
        let knows_secrets = !secrets.any_unknown();

        // A broken configuration is repaired by a full write. But Azure does not say whether a blob
        // source has a key. A full write could erase it, so there only the changed fields are sent.
        let may_have_hidden_key = config.backend == Backend::Azure
            && config.azure_blob.is_some()
            && secrets.ids().is_empty();
        let is_broken = observation.is_some_and(|observation| observation.broken);
        let repairs_by_full_write = is_broken && knows_secrets && !may_have_hidden_key;

        let differences = self.subject.differences(name, config, observed.as_ref());
        let differences = in_scope(name, self.goal.scope, repairs_by_full_write, differences);
        if differences.is_empty() && !is_broken {
            return None;
        }
        let is_new = differences.iter().any(|difference| difference.path.keys().is_empty());
        if is_new && !knows_secrets {
            let message = format!(
                "The Flux configuration {name} must be created again, but only Azure had its \
                 credentials."
            );
            let hint = "Send the configuration again, with the real values of its secrets in \
                        place of (set).";
            self.refuse("credentials", Failure::new("SecretUnknown", message, hint));
        }
        self.add_warnings(name, config, &differences, is_new);
        let removed: Vec<_> =
            differences.iter().filter_map(Difference::unwanted_kustomization).collect();
        let prunes = observed.is_some_and(|shape| {
            self.check_pruning(name, &shape, |kustomization| removed.contains(&kustomization))
        });

        let resource = self.resource(name, config.backend, &config.namespace);
        let preview = if is_new {
            let summary = format!("Create Flux configuration {name}");
            let changes = FieldChange::setting_all(&config_path(name).patch(json!(config)));
            StepPreview::new("create", &resource, summary, USUAL_WRITE_SECONDS).changing(changes)
        } else {
            let summary = format!("Update Flux configuration {name}");
            let changes =
                differences.iter().map(|difference| difference.to_field_change(name)).collect();
            StepPreview::new("update", &resource, summary, USUAL_WRITE_SECONDS).changing(changes)
        };
        let paths = Scope(differences.into_iter().map(|difference| difference.path).collect());
        let step =
            Step::Apply { name: name.clone(), paths, whole: is_new || repairs_by_full_write };
        Some((step, StepPreview { disruptive: prunes, ..preview }))
    }

    /// Returns the step that has Flux sync the configuration, unless the job needs none.
    fn sync(
        &self,
        name: &FluxName,
        config: &Configuration,
        is_written: bool,
    ) -> Option<(Step, StepPreview)> {
        let existing = self.existing(name);
        let is_native = config.backend == Backend::Native;
        // The job must see a fetch that is later than the request, with two exceptions. A new
        // configuration's first fetch is always later. On Azure's back end, an unchanged commit or
        // digest has no new revision to fetch.
        let fetch = existing.is_some() && (is_native || is_written || !config.is_pinned());
        let is_synced = !is_written
            && existing.is_some_and(|observed| observed.status.compliance == Compliance::Compliant);
        if config.suspend || (is_synced && !(fetch && self.goal.fetch)) {
            return None;
        }
        if config.ready_timeout.0.is_zero() {
            let is_asked_for = is_written || self.goal.fetch;
            return (fetch && is_native && is_asked_for)
                .then(|| request_sync(name, config, Failing::Retry));
        }
        let resource = self.resource(name, config.backend, &config.namespace);
        let summary = format!("Wait for Flux to sync {name}");
        let step = Step::AwaitSync { name: name.clone(), scope: self.goal.scope.clone(), fetch };
        Some((step, StepPreview::new("wait", &resource, summary, USUAL_SYNC_SECONDS)))
    }

    fn add_warnings(
        &mut self,
        name: &FluxName,
        config: &Configuration,
        differences: &[Difference],
        is_new: bool,
    ) {
        let has_only_default = config
            .kustomizations
            .iter()
            .map(|(name, kustomization)| (name.as_str(), kustomization))
            .eq([(DEFAULT_NAME, &Kustomization::with_defaults())]);
        let adds_default = is_new
            || differences
                .iter()
                .any(|difference| difference.kustomization() == Some(DEFAULT_NAME));
        if has_only_default && adds_default {
            self.plan.warn(
                "WholeSourceApplied",
                format!(
                    "{name} names no kustomization, so {DEFAULT_NAME} applies the whole source."
                ),
            );
        } else if config.kustomizations.is_empty() {
            self.plan.warn(
                "NothingApplied",
                format!(
                    "{name} has no kustomization, so its source is fetched and nothing is applied."
                ),
            );
        }
        let lacks_ssh_key = config.git.as_ref().is_some_and(|git| {
            git.url.starts_with("ssh:") && git.ssh_private_key.is_none() && git.secret_ref.is_none()
        });
        if is_new && lacks_ssh_key {
            self.plan.warn(
                "SshKeyNeedsAccess",
                format!(
                    "Azure will make an SSH key for {name}. Flux can sync once you give the key in \
                 status.publicKey read access to the repository."
                ),
            );
        }
    }
}
