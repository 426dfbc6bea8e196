//! Following an accepted write to its end.

use std::time::Duration;

use reqwest::Method;
use serde_json::Value;

use super::state::{Accepted, Phase};
use super::{Progress, Verdict, Write};
use crate::azure::resource::{self, State};
use crate::azure::watch::Sighting;
use crate::azure::{ArmError, Error, Failure, Poll, Remedy};
use crate::input::Timestamp;

const SHORTEST_POLL: Duration = Duration::from_secs(5);
const LONGEST_POLL: Duration = Duration::from_secs(30);
/// How often a job that leans on the sweep checks that the sweep is still running.
const CHECK_ON_SWEEP: Duration = Duration::from_secs(60);
const SIGHTING_GOES_STALE: Duration = Duration::from_secs(120);
/// On the clock, however fast a simulator runs: a busy machine is not a stopped sweep.
const SIGHTING_LASTS_AT_LEAST: Duration = Duration::from_secs(3);
/// A cluster can stay busy with someone else's work after our operation has ended.
const ASK_DESPITE_SWEEP: Duration = Duration::from_secs(600);
/// Reads can lag behind an accepted write.
const TIME_TO_SHOW: Duration = Duration::from_secs(300);
const MAX_ATTEMPTS: u32 = 4;
const BEFORE_SECOND_ATTEMPT: Duration = Duration::from_secs(30);

impl Write<'_> {
    pub(super) async fn follow(&mut self, mut accepted: Accepted) -> Result<Progress, Error> {
        let abort =
            self.change.abort().filter(|_| self.journal.canceled() && !accepted.abort_tried);
        if abort.is_none()
            && let Some(progress) = self.ask_sweep(&accepted).await?
        {
            return Ok(progress);
        }

        let poll = match &accepted.operation {
            Some(operation) => operation.poll(self.azure).await?,
            None => Poll::Forgotten,
        };
        let (retry_after, running_is_ours) = match poll {
            Poll::Succeeded => return self.finish().await,
            Poll::Failed(error) => return Ok(self.operation_failed(&error).await),
            Poll::Running { retry_after } => (retry_after, true),
            Poll::Forgotten => {
                accepted.operation = None;
                let current = self.look().await?;
                if let Some(ending) = self.ending_shown_by(current.as_ref(), accepted.at) {
                    return Ok(ending);
                }
                // Nobody else can be creating a resource that bears our tag.
                (
                    None,
                    current.is_some_and(|current| {
                        resource::provisioning_state(&current) == "Creating"
                    }),
                )
            }
        };

        if let Some(abort) = abort.filter(|_| running_is_ours)
            && self.journal.holds_lease().await?
        {
            match self.azure.send(&abort).await {
                // Not sent, or the resource does not show yet.
                Err(error) if error.status() == Some(404) => return Err(error),
                Err(error) if error.remedy() != Remedy::GiveUp && error.status() != Some(409) => {
                    return Err(error);
                }
                Err(error) => {
                    tracing::info!(%error, "too late to abort; following the operation to its end")
                }
                Ok(_) => {}
            }
            accepted.abort_tried = true;
        }
        accepted.asked_at = self.journal.now();
        let so_far = accepted.asked_at.since(accepted.at);
        self.state.phase = Phase::Accepted(accepted);
        Ok(self.wait_for_operation(retry_after, so_far))
    }

    /// Answers from the sweep where that is enough. None means that Azure must be asked.
    async fn ask_sweep(&mut self, accepted: &Accepted) -> Result<Option<Progress>, Error> {
        let Some(cluster) = self.change.swept_cluster() else { return Ok(None) };
        let watch = self.azure.azure.watch(cluster, self.journal.job_id()).await?;
        if let Some(resource) = &watch.resource
            && self.change.creates()
            && matches!(self.change.judge(Some(resource)), Verdict::Done)
        {
            self.change.saw(resource).await?;
            return Ok(Some(Progress::Done));
        }
        let still_busy = matches!(watch.sighting, None | Some(Sighting::Busy))
            && watch.age < self.real(SIGHTING_GOES_STALE).max(SIGHTING_LASTS_AT_LEAST)
            && !self.has_passed(ASK_DESPITE_SWEEP, accepted.asked_at);
        Ok(still_busy.then(|| self.wait(CHECK_ON_SWEEP, self.activity())))
    }

    pub(super) fn wait_for_operation(
        &mut self,
        retry_after: Option<Duration>,
        so_far: Duration,
    ) -> Progress {
        if let Some(asked) = retry_after {
            return self.pause(self.real(asked.max(Duration::from_secs(1))), self.activity());
        }
        let delay = (so_far / 10).clamp(self.real(SHORTEST_POLL), self.real(LONGEST_POLL));
        Progress::Wait { delay, reason: self.activity() }
    }

    fn activity(&self) -> String {
        if self.journal.canceled() {
            return "Azure to stop or finish the operation, since the job was canceled".into();
        }
        self.change.activity()
    }

    /// How the write ended, going by the resource alone. None while it may still be running.
    fn ending_shown_by(&self, current: Option<&Value>, accepted_at: Timestamp) -> Option<Progress> {
        let broken = current.filter(|current| State::of(current) == State::Broken);
        let failure = match (self.change.judge(current), broken) {
            (Verdict::Done, _) => return Some(Progress::Done),
            (Verdict::Leave(reason), _) => return Some(Progress::Skipped(reason)),
            (Verdict::Underway | Verdict::Blocked(_), _) => return None,
            (Verdict::Refuse(failure), _) => failure,
            (Verdict::Write(..), Some(_)) if self.journal.canceled() => {
                return Some(Progress::Stopped);
            }
            (Verdict::Write(..), Some(broken)) => {
                let cause = &broken["properties"]["status"]["provisioningError"];
                let code = format!("Provisioning{}", resource::provisioning_state(broken));
                (&ArmError::read(cause, &code)).into()
            }
            (Verdict::Write(..), None) if self.has_passed(TIME_TO_SHOW, accepted_at) => {
                never_showed()
            }
            (Verdict::Write(..), None) => return None,
        };
        Some(Progress::Failed(failure))
    }

    async fn finish(&mut self) -> Result<Progress, Error> {
        if self.change.write().method == Method::DELETE {
            return Ok(Progress::Done);
        }
        let at = self.journal.now();
        self.state.phase = Phase::Finished { at };
        self.read_result(at).await
    }

    pub(super) async fn read_result(&mut self, finished_at: Timestamp) -> Result<Progress, Error> {
        Ok(match self.look().await? {
            Some(_) => Progress::Done,
            None if self.has_passed(TIME_TO_SHOW, finished_at) => Progress::Failed(never_showed()),
            None => self.wait(SHORTEST_POLL, "Azure to show the resource that it has made"),
        })
    }

    async fn operation_failed(&mut self, error: &ArmError) -> Progress {
        if let Err(error) = self.look().await {
            tracing::warn!(%error, "cannot see what the failed operation left behind");
        }
        if self.journal.canceled() {
            return Progress::Stopped;
        }
        self.state.failed_attempts += 1;
        let attempts = self.state.failed_attempts;
        if !error.is_worth_another_attempt() || attempts >= MAX_ATTEMPTS {
            return Progress::Failed(error.into());
        }
        self.state.phase = Phase::Unsent;
        let delay = self
            .real(BEFORE_SECOND_ATTEMPT * (1 << (attempts - 1)))
            .mul_f64(1.0 + fastrand::f64() / 2.0);
        let reason = format!(
            "Attempt {} of {MAX_ATTEMPTS}, after a passing fault ({})",
            attempts + 1,
            error.code()
        );
        self.pause(delay, reason)
    }
}

fn never_showed() -> Failure {
    Failure::new(
        "ChangeNotSeen",
        "Azure accepted the request, but the resource does not show the change.",
        "Someone may have changed or deleted it meanwhile; see its activity log in Azure, then retry the job.",
    )
}
