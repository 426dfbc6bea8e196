//! Sends a write so that Azure receives it exactly once.

use std::time::Duration;

use reqwest::{Method, StatusCode};

use super::state::{Accepted, Phase};
use super::{Progress, Verdict, Write};
use crate::azure::permit::Permit;
use crate::azure::resource::State;
use crate::azure::{Call, Error, Operation, Reply, found, kinds};
use crate::input::Timestamp;

/// A write whose reply was lost can still land this much later.
const LATE_ARRIVAL: Duration = Duration::from_secs(90);
const OBSERVE_AGAIN_AFTER: Duration = Duration::from_secs(15);

impl Write<'_> {
    pub(super) async fn send(&mut self) -> Result<Progress, Error> {
        let time_left = self.journal.deadline().since(self.journal.now());
        if time_left < self.real(LATE_ARRIVAL) {
            // Do not send so close to the deadline: the job could end without knowing whether the
            // write had arrived.
            let reason = self.state.pause.take().map(|pause| pause.reason);
            return Ok(Progress::Wait {
                delay: time_left,
                reason: reason.unwrap_or(
                    "The job's deadline, which is too near to send another request".into(),
                ),
            });
        }
        let read = self.change.read();
        let write = self.change.write();
        let [write_permit, read_permit] = self.azure.admit([&write, &read]).await?;
        let current = self.note_observation(found(read_permit.send(&read).await)?).await?;

        let progress = match self.change.judge(current.as_ref()) {
            Verdict::Write(body, precondition) => match self.change.prepare().await? {
                None => {
                    let write = write.with_body(body, precondition);
                    let was_broken = self.broken_part(current.as_ref()).is_some();
                    return self.send_once(write_permit, &write, was_broken).await;
                }
                Some(reason) => Progress::Skipped(reason),
            },
            Verdict::Done => Progress::Done,
            Verdict::Leave(reason) => Progress::Skipped(reason),
            Verdict::Refuse(failure) => Progress::Failed(failure),
            Verdict::Blocked(reason) => self.wait(OBSERVE_AGAIN_AFTER, reason),
            Verdict::Underway => self.begin_following(None, None).await?,
        };
        write_permit.refund().await?;
        Ok(progress)
    }

    async fn send_once(
        &mut self,
        permit: Permit<'_>,
        write: &Call,
        was_broken: bool,
    ) -> Result<Progress, Error> {
        // Drop the watch, because an observation from before this write says nothing about it.
        self.unwatch().await?;
        let at = self.journal.now();
        self.state.phase = Phase::Sent { at, was_broken, answer: None };
        if !self.journal.clear_for_write(self.state).await? {
            self.state.phase = Phase::Unsent;
            return Ok(Progress::Stopped);
        }
        match permit.send(write).await {
            Ok(reply) => self.take_reply(write, reply).await,
            Err(error) if error.leaves_doubt() => {
                let answer = error.refusal().map(ToString::to_string);
                self.state.phase = Phase::Sent { at, was_broken, answer };
                Err(error)
            }
            Err(error) if write.method == Method::DELETE && error.status() == Some(404) => {
                Ok(Progress::Done)
            }
            Err(error) if error.code() == "RoleAssignmentExists" => Ok(Progress::Done),
            Err(error) => {
                self.state.phase = Phase::Unsent;
                Err(error)
            }
        }
    }

    async fn take_reply(&mut self, write: &Call, reply: Reply) -> Result<Progress, Error> {
        let operation = Operation::started_by(write, &reply);
        let finished = operation.is_none()
            && reply.header("azure-asyncoperation").is_none()
            && reply.status != StatusCode::ACCEPTED
            && State::of(&reply.body) == State::Succeeded;
        let progress = if finished {
            Progress::Done
        } else {
            self.begin_following(operation, reply.retry_after()).await?
        };
        if write.method == Method::PUT && reply.body.is_object() {
            self.change.note_observation(&reply.body).await?;
        }
        Ok(progress)
    }

    async fn begin_following(
        &mut self,
        operation: Option<Operation>,
        retry_after: Option<Duration>,
    ) -> Result<Progress, Error> {
        self.state.phase = Phase::Accepted(Accepted::new(self.journal.now(), operation));
        if let Some(cluster) = self.change.swept_cluster() {
            self.azure.azure.watch(cluster, self.journal.job_id(), self.change.creates()).await?;
        }
        Ok(self.wait_for_operation(retry_after, Duration::ZERO))
    }

    /// Learns from the resource whether a write that left doubt took effect.
    pub(super) async fn check_arrival(
        &mut self,
        sent_at: Timestamp,
        was_broken: bool,
        answer: Option<String>,
    ) -> Result<Progress, Error> {
        let cause = answer.unwrap_or("its reply was lost".into());
        // Check the time before reading, so that the read comes after the last possible arrival.
        let long_enough = self.has_passed(LATE_ARRIVAL, sent_at);
        let current = self.observe().await?;
        let broke_since = !was_broken && self.broken_part(current.as_ref()).is_some();
        Ok(match self.change.judge(current.as_ref()) {
            Verdict::Done => Progress::Done,
            Verdict::Leave(reason) => Progress::Skipped(reason),
            Verdict::Refuse(failure) => Progress::Failed(failure),
            Verdict::Underway => self.begin_following(None, None).await?,
            Verdict::Write(..) if broke_since => self.begin_following(None, None).await?,
            Verdict::Write(..) | Verdict::Blocked(_) if long_enough => {
                self.state.phase = Phase::Unsent;
                self.wait(
                    Duration::ZERO,
                    format!("Another try of a request that had no effect, since {cause}"),
                )
            }
            Verdict::Write(..) | Verdict::Blocked(_) => self.wait(
                OBSERVE_AGAIN_AFTER,
                format!("Azure to show whether a request took effect, since {cause}"),
            ),
        })
    }

    pub(super) async fn register_provider(&mut self, asked: bool) -> Result<Progress, Error> {
        let write = self.change.write();
        let namespace = write.namespace().unwrap_or("Microsoft.Resources");
        let provider = |method| kinds::provider_call(method, write.subscription, namespace);
        let call =
            if asked { provider(Method::GET) } else { provider(Method::POST).below("register") };
        let reply = self.azure.fetch(&call).await?;
        let registered = reply.body["registrationState"] == "Registered";
        self.state.phase =
            if registered { Phase::Unsent } else { Phase::Registering { asked: true } };
        Ok(self.wait(
            OBSERVE_AGAIN_AFTER,
            format!("Azure is registering {namespace} in the subscription"),
        ))
    }
}
