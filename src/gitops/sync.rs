//! The steps that have Flux sync a configuration, and wait for the outcome.
//!
//! A compliant status may be about the commit before the one that the caller has just pushed. So
//! the native back end asks Flux to fetch. Azure has no such call, so there a job waits for the
//! fetch that the source's interval brings.

use std::time::Duration;

use super::differences::in_scope;
use super::native::{self, Failing, LiveObjects, RequestState};
use super::steps::changed_meanwhile;
use super::{
    Backend, Compliance, Configuration, Context, Deployed, Error, FluxName, Observation, Status,
};
use crate::azure::{Failure, Progress};
use crate::input::{Scope, Timestamp};
use crate::jobs::Warning;

/// How long a fetch may take to show in Azure, in Azure's time. It took under a minute in the
/// recordings.
const TIME_TO_REPORT: Duration = Duration::from_mins(2);
/// The longest that a refresh waits for Flux, in Azure's time. The cluster's later jobs wait too.
const LONGEST_REFRESH: Duration = Duration::from_mins(2);
/// The least real time that a refresh is given for its polls, however fast a simulator runs.
const SHORTEST_REFRESH_LIMIT: Duration = Duration::from_secs(10);

/// The code of the warning that a job has not seen Flux fetch the source after the request.
pub(super) const FETCH_NOT_SEEN: &str = "FetchNotSeen";

impl Context<'_> {
    pub(super) async fn await_sync(
        &self,
        name: &FluxName,
        scope: &Scope,
        fetch: bool,
        began_at: Timestamp,
        asked_late_at: &mut Option<Timestamp>,
    ) -> Result<Progress, Error> {
        let config = &self.subject.wanted.0[name];
        let Some(deployed) = self.subject.memory.get(name) else { return Ok(Progress::Stopped) };
        let (observation, request) = if fetch && deployed.backend == Backend::Native {
            self.ask_and_observe(name, deployed, began_at, Failing::Retry).await?
        } else {
            let observation = self.site.observe(name, deployed, None).await?;
            self.remember_observation(name, deployed.clone(), &observation).await?;
            (observation, RequestState::Finished)
        };
        let now = self.journal.now();
        let timeout = config.ready_timeout;
        // Flux gets its whole time for a request that Fleetyard was too late to send.
        if request == RequestState::JustSent && now.since(began_at) >= timeout.0 {
            asked_late_at.get_or_insert(now);
        }
        let elapsed = now.since(asked_late_at.unwrap_or(began_at));
        let message = observation.status.message.as_deref().unwrap_or_default();

        // The job has already written everything in its scope, so any difference there is new.
        let differences = self.subject.differences(name, config, observation.shape.as_ref());
        let overwritten = in_scope(name, scope, false, differences)
            .first()
            .map(|difference| difference.to_field_change(name).path);

        Ok(match (observation.status.compliance, overwritten) {
            (Compliance::Suspended, _) => Progress::Skipped(format!(
                "{name} is suspended in the cluster, so Flux does not sync it."
            )),
            (_, Some(path)) => Progress::Failed(changed_meanwhile(&path)),
            _ if request == RequestState::JustSent => {
                self.poll_again(elapsed, format!("Flux to sync {name}."))
            }
            (Compliance::Compliant, _) if fetch && deployed.backend == Backend::Azure => {
                self.await_fetch_in_azure(name, config, &observation, elapsed).await
            }
            (Compliance::Compliant, _) => {
                if request == RequestState::SourceSuspended {
                    let cause = "Its source is suspended in the cluster.";
                    self.warn_of_no_fetch(name, &observation.status, cause).await;
                }
                Progress::Done
            }
            _ if elapsed >= timeout.0 => Progress::Failed(Failure::new(
                "SyncFailed",
                format!("{name} did not sync in {timeout}. {message}"),
                "Flux keeps trying. Fix the source or the configuration, or raise readyTimeout if \
                 Flux needs longer. Then retry the job, which only waits for the sync again.",
            )),
            _ => self.poll_again(elapsed, format!("Flux to sync {name}. {message}")),
        })
    }

    /// Decides whether a compliant configuration on Azure's back end is done.
    async fn await_fetch_in_azure(
        &self,
        name: &FluxName,
        config: &Configuration,
        observation: &Observation,
        elapsed: Duration,
    ) -> Progress {
        let requested_at = self.step.lease().job.created_at;
        if observation.fetched_at >= Some(requested_at) {
            return Progress::Done;
        }
        // Azure's statuses name no generation. One that the cluster sent just as a change arrived
        // looks like that change's result, until the next report replaces it.
        let pace = self.site.azure.pace();
        if elapsed < pace.real(TIME_TO_REPORT).min(config.ready_timeout.0) {
            return self.poll_again(elapsed, format!("Azure's next report on {name}"));
        }
        if config.is_pinned() {
            return Progress::Done;
        }
        let interval = config.source_interval();
        let time_to_show = pace.real(interval.0 + TIME_TO_REPORT);
        let may_yet_show = self.journal.now().since(requested_at) < time_to_show;
        let cause = if pace.real(interval.0) > config.ready_timeout.0 {
            format!(
                "Flux fetches only every {interval}, and readyTimeout is too short to wait for \
                 that. Lower the source's interval, or raise readyTimeout."
            )
        } else if may_yet_show && elapsed < config.ready_timeout.0 {
            let reason = format!("Flux to fetch the source of {name}, as it does every {interval}");
            return self.poll_again(elapsed, reason);
        } else {
            format!(
                "The job waited out the source's interval of {interval}. Azure reports only a \
                 fetch that finds a new revision, so there may have been none to find."
            )
        };
        self.warn_of_no_fetch(name, &observation.status, &cause).await;
        Progress::Done
    }

    async fn warn_of_no_fetch(&self, name: &FluxName, status: &Status, cause: &str) {
        let revision = status.revision.as_deref().unwrap_or("an earlier revision");
        let message = format!(
            "Fleetyard saw no fetch of {name} after this request, and the cluster is at \
             {revision}. {cause}"
        );
        self.step.warn(Warning::new(FETCH_NOT_SEEN, message)).await;
    }

    pub(super) async fn request_sync(
        &self,
        name: &FluxName,
        failing: Failing,
        began_at: Timestamp,
    ) -> Result<Progress, Error> {
        let Some(deployed) = self.subject.memory.get(name) else { return Ok(Progress::Stopped) };
        let live = LiveObjects::read(self.site, name, deployed, None).await?;
        native::request_sync_at_once(&live, &began_at.to_string(), failing).await?;
        Ok(Progress::Done)
    }

    pub(super) async fn refresh(
        &self,
        name: &FluxName,
        began_at: Timestamp,
    ) -> Result<Progress, Error> {
        let Some(deployed) = self.subject.memory.get(name) else { return Ok(Progress::Done) };
        let (observation, request) =
            self.ask_and_observe(name, deployed, began_at, Failing::Leave).await?;
        let elapsed = self.journal.now().since(began_at);
        let longest = self.site.azure.pace().real(LONGEST_REFRESH).max(SHORTEST_REFRESH_LIMIT);
        let limit = self.subject.wanted.0[name].ready_timeout.0.min(longest);
        let message = observation.status.message.as_deref().unwrap_or_default();
        let is_pending = observation.status.compliance == Compliance::Pending;

        if request == RequestState::SourceSuspended
            || (request == RequestState::Finished && !is_pending)
        {
            return Ok(Progress::Done);
        }
        if request == RequestState::JustSent || elapsed < limit {
            return Ok(self.poll_again(elapsed, format!("Flux to sync {name}. {message}")));
        }
        let message =
            format!("Flux had not finished syncing {name} when the refresh ended. {message}");
        self.step.warn(Warning::new("SyncUnfinished", message)).await;
        Ok(Progress::Done)
    }

    /// Observes a native configuration, and sends the next part of the step's request to sync. The
    /// time at which the step began is the request's token.
    async fn ask_and_observe(
        &self,
        name: &FluxName,
        deployed: &Deployed,
        began_at: Timestamp,
        failing: Failing,
    ) -> Result<(Observation, RequestState), Error> {
        let live = LiveObjects::read(self.site, name, deployed, None).await?;
        let observation = live.observation(deployed).await.with_earlier_failures(deployed);
        let mut deployed = deployed.clone();
        let token = began_at.to_string();
        let request = native::request_sync(&live, &mut deployed, &token, failing).await?;
        self.remember_observation(name, deployed, &observation).await?;
        Ok((observation, request))
    }

    /// Stores `deployed` with a fresh observation, unless only the observation's time would change.
    async fn remember_observation(
        &self,
        name: &FluxName,
        mut deployed: Deployed,
        observation: &Observation,
    ) -> sqlx::Result<()> {
        let stored = self.subject.memory.get(name);
        let undated = |status: &Status| Status { observed_at: None, ..status.clone() };
        let is_unchanged = deployed.observation.as_ref().is_some_and(|last| {
            undated(&last.status) == undated(&observation.status)
                && last.shape == observation.shape
                && last.objects == observation.objects
        });
        if is_unchanged && stored == Some(&deployed) {
            return Ok(());
        }
        deployed.observation = Some(observation.clone());
        self.records.remember(name, Some(&deployed)).await
    }
}
