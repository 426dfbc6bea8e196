//! The steps of a GitOps job. Each stores its intent, and builds its request only when it runs.

use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::differences::{in_scope, is_access, target};
use super::spec::recipient_of;
use super::{
    Backend, Compliance, Configuration, Deployed, Error, FluxName, Seen, Site, Subject, azure,
    config_path, native,
};
use crate::azure::{Failure, Journal, Progress, StepState, WriteState};
use crate::input::{Path, Scope};

/// In Azure's time, as are the next two: how long a cluster may go without answering.
const PATIENCE: Duration = Duration::from_mins(10);
const SHORTEST_POLL: Duration = Duration::from_secs(5);
const LONGEST_POLL: Duration = Duration::from_secs(30);

/// A stored format: variants are added, and never renamed or removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    InstallExtension {
        name: String,
    },
    InstallFlux,
    /// `paths` start at the configuration. With `whole`, everything is sent and not only they.
    Apply {
        name: FluxName,
        paths: Scope,
        whole: bool,
    },
    /// `scope` is the job's.
    AwaitSync {
        name: FluxName,
        scope: Scope,
    },
    Remove {
        name: FluxName,
        force: bool,
    },
    /// Of a cluster that is gone.
    Forget {
        name: FluxName,
    },
}

#[async_trait]
pub trait Records: Send + Sync {
    /// None forgets the configuration.
    async fn remember(&self, name: &FluxName, deployed: Option<&Deployed>) -> sqlx::Result<()>;
}

pub struct Context<'a> {
    pub site: &'a Site<'a>,
    pub subject: Subject<'a>,
    pub journal: &'a dyn Journal,
    pub records: &'a dyn Records,
}

/// One write of one configuration.
pub(super) struct Write<'a> {
    pub name: &'a FluxName,
    pub config: &'a Configuration,
    pub paths: &'a Scope,
    pub whole: bool,
    /// To be stored just before the write.
    pub claim: Deployed,
}

impl Write<'_> {
    pub fn sends_credentials(&self) -> bool {
        self.whole || self.paths.0.iter().any(is_access)
    }

    /// What it is to leave of the `found` shape. Refused if its secrets would go to another host than theirs.
    pub fn target(&self, found: &Value) -> Result<Value, Failure> {
        let target = target(found, self.config, self.paths);
        if self.sends_credentials() && recipient_of(&target) != recipient_of(&json!(self.config)) {
            return Err(changed_meanwhile(&format!("The source of {}", self.name)));
        }
        Ok(target)
    }
}

fn changed_meanwhile(what: &str) -> Failure {
    Failure::new(
        "ChangedMeanwhile",
        format!("{what} was changed by somebody else while the job ran."),
        "Retry the job, which sets it as the spec says.",
    )
}

impl Step {
    pub async fn advance(&self, context: &Context<'_>, state: &mut StepState) -> Progress {
        let now = context.journal.now();
        if context.journal.canceled() && !state.write.in_flight() {
            return Progress::Stopped;
        }
        let so_far = now.since(*state.began_at.get_or_insert(now));
        let error = match self.dispatch(context, &mut state.write, so_far).await {
            Ok(progress) => {
                state.trouble_since = None;
                return progress;
            }
            Err(error) => error,
        };
        let (azure, lasted) =
            (context.site.azure, now.since(*state.trouble_since.get_or_insert(now)));
        match &error {
            Error::Azure(cause) if error.is_passing() => Progress::Wait {
                delay: azure.retry_delay(cause, lasted),
                reason: cause.waiting_for(),
            },
            _ if error.is_passing() && lasted < azure.pace().real(PATIENCE) => Progress::Wait {
                delay: azure.pace().backoff(lasted),
                reason: format!("Another try. {}", Failure::from(&error).message),
            },
            _ => Progress::Failed((&error).into()),
        }
    }

    async fn dispatch(
        &self,
        context: &Context<'_>,
        state: &mut WriteState,
        so_far: Duration,
    ) -> Result<Progress, Error> {
        match self {
            Self::InstallExtension { name } => {
                Ok(azure::install_extension(context, name, state).await)
            }
            Self::InstallFlux => native::install(context, so_far).await,
            Self::Apply { name, paths, whole } => context.apply(name, paths, *whole, state).await,
            Self::AwaitSync { name, scope } => context.await_sync(name, scope, so_far).await,
            Self::Remove { name, force } => context.remove(name, *force, state, so_far).await,
            Self::Forget { name } => {
                Ok(context.records.remember(name, None).await.map(|()| Progress::Done)?)
            }
        }
    }
}

impl Context<'_> {
    pub(super) fn look_again(&self, so_far: Duration, reason: String) -> Progress {
        let pace = self.site.azure.pace();
        Progress::Wait {
            delay: (so_far / 10).clamp(
                pace.real(SHORTEST_POLL),
                pace.real(LONGEST_POLL).max(Duration::from_secs(1)),
            ),
            reason,
        }
    }

    async fn apply(
        &self,
        name: &FluxName,
        paths: &Scope,
        whole: bool,
        state: &mut WriteState,
    ) -> Result<Progress, Error> {
        let config = &self.subject.wanted.0[name];
        let is_written = |own: &str| paths.includes(&Path::dotted("kustomizations").child(own));
        let earlier =
            self.subject.memory.get(name).cloned().unwrap_or_else(|| Deployed::new(config));
        let mut claim = Deployed {
            backend: config.backend,
            namespace: config.namespace.clone(),
            scope: config.scope,
            locked: config.locked,
            ..earlier
        };
        claim.kustomizations.extend(
            config.kustomizations.keys().map(ToString::to_string).filter(|own| is_written(own)),
        );
        let mut write = Write { name, config, paths, whole, claim };
        let progress = match config.backend {
            Backend::Azure => azure::apply(self, &write, state).await?,
            Backend::Native => native::apply(self, &mut write).await?,
        };
        if progress == Progress::Done {
            let sent_credentials = write.sends_credentials();
            let mut deployed = write.claim;
            deployed.kustomizations.retain(|own| {
                !is_written(own)
                    || config.kustomizations.keys().any(|wanted| wanted.as_str() == own)
            });
            if sent_credentials {
                deployed.secrets = self.subject.secrets.within(&config_path(name));
            }
            deployed.seen =
                self.site.find(name, &deployed, None).await.ok().map(|found| found.seen);
            self.records.remember(name, Some(&deployed)).await?;
        }
        Ok(progress)
    }

    async fn await_sync(
        &self,
        name: &FluxName,
        scope: &Scope,
        so_far: Duration,
    ) -> Result<Progress, Error> {
        let (timeout, Some(deployed)) =
            (self.subject.wanted.0[name].ready_timeout, self.subject.memory.get(name))
        else {
            return Ok(Progress::Stopped);
        };
        let seen = self.site.find(name, deployed, None).await?.seen;
        let (compliance, message) =
            (seen.status.compliance, seen.status.message.clone().unwrap_or_default());
        let differences = self.subject.differences(name, &self.subject.wanted.0[name], &seen);
        let undone =
            in_scope(name, scope, false, differences).first().map(|own| own.change(name).path);
        let undated = |seen: &Seen| super::Status { observed_at: None, ..seen.status.clone() };
        if deployed
            .seen
            .as_ref()
            .is_none_or(|last| undated(last) != undated(&seen) || last.shape != seen.shape)
        {
            self.records
                .remember(name, Some(&Deployed { seen: Some(seen), ..deployed.clone() }))
                .await?;
        }
        Ok(match (compliance, undone) {
            (Compliance::Suspended, _) => Progress::Skipped(format!(
                "{name} is suspended in the cluster, and so does not sync."
            )),
            (_, Some(path)) => Progress::Failed(changed_meanwhile(&path)),
            (Compliance::Compliant, _) => Progress::Done,
            _ if so_far >= timeout.0 => {
                let hint = "Flux goes on trying. Mend the source or the configuration; then retry the job, which only waits again.";
                Progress::Failed(Failure::new(
                    "SyncFailed",
                    format!("{name} did not sync in {timeout}. {message}"),
                    hint,
                ))
            }
            _ => self.look_again(so_far, format!("Flux to sync {name}. {message}")),
        })
    }

    async fn remove(
        &self,
        name: &FluxName,
        force: bool,
        state: &mut WriteState,
        so_far: Duration,
    ) -> Result<Progress, Error> {
        let Some(deployed) = self.subject.memory.get(name) else { return Ok(Progress::Done) };
        let progress = match deployed.backend {
            Backend::Azure => azure::remove(self, name, force, state).await,
            Backend::Native => match native::remove(self, name, deployed, force, so_far).await {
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
