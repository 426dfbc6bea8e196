//! The steps of a GitOps job.
//!
//! A step stores only its intent, and builds its request when it runs. So no secret is stored in a
//! step, and each write starts from a fresh observation.

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::differences::is_access_field;
use super::{
    Backend, Configuration, Deployed, Error, ExtensionObservation, FluxName, Shape, Site, Subject,
    azure, config_path, native,
};
use crate::azure::{Failure, Journal, Progress, StepState, WriteState};
use crate::input::{Path, Scope, Timestamp};
use crate::jobs::ActiveStep;

/// How long a cluster may fail to answer before the step fails. This and the poll intervals are in
/// Azure's time, which runs faster against the simulator.
const UNREACHABLE_TIMEOUT: Duration = Duration::from_mins(10);
const SHORTEST_POLL: Duration = Duration::from_secs(5);
const LONGEST_POLL: Duration = Duration::from_secs(30);

/// One step of a job. This is a stored format, so a variant is never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    /// Installs Azure's Flux extension, or waits for an install that is under way.
    InstallExtension { name: String },
    /// Gives an installed extension the spec's values of the `settings` that are named.
    ConfigureExtension { name: String, settings: Vec<String> },
    /// Installs Flux from its manifest, for the native back end.
    InstallFlux,
    /// Checks that the Flux which was just installed would confine a configuration.
    CheckLockdown { name: FluxName },
    /// Creates or updates a configuration.
    Apply {
        name: FluxName,
        /// The fields to set as the spec has them. Each path starts at the configuration.
        paths: Scope,
        /// Whether to send the whole configuration with its credentials, and not only `paths`.
        whole: bool,
    },
    /// Waits until Flux has applied a configuration.
    AwaitSync {
        name: FluxName,
        /// The job's scope. The step fails if somebody else changes a field in it.
        scope: Scope,
        /// Whether the source must be fetched again, because what Flux has may be older than the
        /// request.
        #[serde(default)]
        fetch: bool,
    },
    /// Asks Flux to sync a configuration, and does not wait.
    RequestSync { name: FluxName, failing: native::Failing },
    /// Asks Flux to sync a configuration, and records the outcome, whether good or bad.
    Refresh { name: FluxName },
    /// Deletes a configuration from the cluster.
    Remove { name: FluxName, force: bool },
    /// Drops the memory of a configuration whose cluster is gone.
    Forget { name: FluxName },
}

/// Where a step stores the cluster's memory. It is a trait because this module holds no SQL.
#[async_trait]
pub trait Records: Send + Sync {
    /// Stores the memory of a configuration, or forgets the configuration if `deployed` is `None`.
    async fn remember(&self, name: &FluxName, deployed: Option<&Deployed>) -> sqlx::Result<()>;

    async fn remember_extension(&self, observation: &ExtensionObservation) -> sqlx::Result<()>;
}

/// What a step needs in order to run.
pub struct Context<'a> {
    pub site: &'a Site<'a>,
    pub subject: Subject<'a>,
    pub step: &'a ActiveStep<'a>,
    pub journal: &'a dyn Journal,
    pub records: &'a dyn Records,
}

/// One write of one configuration.
pub(super) struct Write<'a> {
    pub name: &'a FluxName,
    pub config: &'a Configuration,
    pub paths: &'a Scope,
    pub whole: bool,
    /// The memory to store just before the write, so that a crash cannot lose track of what
    /// Fleetyard made.
    pub claim: Deployed,
}

impl Write<'_> {
    pub fn sends_credentials(&self) -> bool {
        self.whole || self.paths.0.iter().any(is_access_field)
    }

    /// Returns the configuration as it should be after this write: the `observed` shape, with
    /// `paths` as the spec has them. Fails if stored secrets would go to a different host.
    pub fn target(&self, observed: Option<&Shape>) -> Result<Shape, Failure> {
        let wanted = Shape::of(self.config);
        let target = match observed {
            Some(observed) if !self.paths.includes(&Path::default()) => {
                observed.with_values_from(&wanted, self.paths)
            }
            _ => wanted,
        };
        if self.sends_credentials() && target.recipient() != self.config.recipient() {
            return Err(changed_meanwhile(&format!("The source of {}", self.name)));
        }
        Ok(target)
    }
}

pub(super) fn changed_meanwhile(what: &str) -> Failure {
    Failure::new(
        "ChangedMeanwhile",
        format!("{what} was changed by somebody else while the job ran."),
        "Retry the job to restore the value in the spec.",
    )
}

impl Step {
    /// Makes one move. A temporary error becomes a wait, so that the job tries again.
    pub async fn advance(&self, context: &Context<'_>, state: &mut StepState) -> Progress {
        let now = context.journal.now();
        if context.journal.canceled() && !state.write.in_flight() {
            return Progress::Stopped;
        }
        let began_at = *state.began_at.get_or_insert(now);
        let error = match self.dispatch(context, state, began_at).await {
            Ok(progress) => {
                state.trouble_since = None;
                return progress;
            }
            Err(error) => error,
        };
        let azure = context.site.azure;
        let failing_for = now.since(*state.trouble_since.get_or_insert(now));
        match &error {
            Error::Azure(cause) if error.is_transient() => Progress::Wait {
                delay: azure.retry_delay(cause, failing_for),
                reason: cause.waiting_for(),
            },
            _ if error.is_delay_of_credentials()
                || (error.is_transient()
                    && failing_for < azure.pace().real(UNREACHABLE_TIMEOUT)) =>
            {
                Progress::Wait {
                    delay: azure.pace().backoff(failing_for),
                    reason: format!("Another try. {}", Failure::from(&error).message),
                }
            }
            _ => Progress::Failed((&error).into()),
        }
    }

    async fn dispatch(
        &self,
        context: &Context<'_>,
        state: &mut StepState,
        began_at: Timestamp,
    ) -> Result<Progress, Error> {
        let StepState { write: state, asked_late_at, .. } = state;
        let elapsed = context.journal.now().since(began_at);
        match self {
            Self::InstallExtension { name } => {
                Ok(azure::install_extension(context, name, state).await)
            }
            Self::ConfigureExtension { name, settings } => {
                Ok(azure::configure_extension(context, name, settings, state).await)
            }
            Self::InstallFlux => native::install(context, elapsed).await,
            Self::Apply { name, paths, whole } => context.apply(name, paths, *whole, state).await,
            Self::CheckLockdown { name } => native::check_lockdown(context, name).await,
            Self::AwaitSync { name, scope, fetch } => {
                context.await_sync(name, scope, *fetch, began_at, asked_late_at).await
            }
            Self::RequestSync { name, failing } => {
                context.request_sync(name, *failing, began_at).await
            }
            Self::Refresh { name } => context.refresh(name, began_at).await,
            Self::Remove { name, force } => context.remove(name, *force, state, elapsed).await,
            Self::Forget { name } => {
                context.records.remember(name, None).await?;
                Ok(Progress::Done)
            }
        }
    }
}

impl Context<'_> {
    /// Waits for a tenth of the time that the step has taken, so that long waits poll less often.
    pub(super) fn poll_again(&self, elapsed: Duration, reason: String) -> Progress {
        let pace = self.site.azure.pace();
        let shortest = pace.real(SHORTEST_POLL);
        let longest = pace.real(LONGEST_POLL).max(Duration::from_secs(1));
        Progress::Wait { delay: (elapsed / 10).clamp(shortest, longest), reason }
    }

    /// Stores the observation of an `extension` from ARM, if the spec has any setting to compare.
    pub(super) async fn remember_extension(&self, extension: &Value) -> sqlx::Result<()> {
        let wanted = self.subject.extension;
        if wanted.is_empty() {
            return Ok(());
        }
        self.records.remember_extension(&wanted.observe(Some(extension))).await
    }

    async fn apply(
        &self,
        name: &FluxName,
        paths: &Scope,
        whole: bool,
        state: &mut WriteState,
    ) -> Result<Progress, Error> {
        let config = &self.subject.wanted.0[name];
        let is_written = |name: &str| paths.includes(&Path::dotted("kustomizations").child(name));
        let earlier =
            self.subject.memory.get(name).cloned().unwrap_or_else(|| Deployed::new(config));
        let mut claim = Deployed {
            backend: config.backend,
            namespace: config.namespace.clone(),
            scope: config.scope,
            locked: config.locked,
            ..earlier
        };
        let written =
            config.kustomizations.keys().map(ToString::to_string).filter(|name| is_written(name));
        claim.kustomizations.extend(written);
        let mut write = Write { name, config, paths, whole, claim };
        let progress = match config.backend {
            Backend::Azure => azure::apply(self, &write, state).await?,
            Backend::Native => native::apply(self, &mut write).await?,
        };
        if progress == Progress::Done {
            let sent_credentials = write.sends_credentials();
            let mut deployed = write.claim;
            deployed
                .kustomizations
                .retain(|name| !is_written(name) || config.has_kustomization(name));
            if sent_credentials {
                deployed.secrets = self.subject.secrets.within(&config_path(name));
            }
            deployed.observation = self.site.observe(name, &deployed, None).await.ok();
            self.records.remember(name, Some(&deployed)).await?;
        }
        Ok(progress)
    }

    async fn remove(
        &self,
        name: &FluxName,
        force: bool,
        state: &mut WriteState,
        elapsed: Duration,
    ) -> Result<Progress, Error> {
        let Some(deployed) = self.subject.memory.get(name) else { return Ok(Progress::Done) };
        let progress = match deployed.backend {
            Backend::Azure => azure::remove(self, name, force, state).await,
            Backend::Native => match native::remove(self, name, deployed, force, elapsed).await {
                Err(error @ Error::Kubernetes(_)) if force => Progress::Skipped(format!(
                    "The objects of {name} may still be in the cluster. {}",
                    Failure::from(&error).message
                )),
                progress => progress?,
            },
        };
        if matches!(progress, Progress::Done | Progress::Skipped(_)) {
            self.records.remember(name, None).await?;
        }
        Ok(progress)
    }
}
