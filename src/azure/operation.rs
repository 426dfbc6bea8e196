//! ARM's long-running operations, in both of their header forms.

use std::time::Duration;

use reqwest::{Method, StatusCode};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::call::Target;
use super::{ArmError, Call, Error, Reply, Session};

/// Where to ask how a write is going.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    form: Form,
    subscription: Uuid,
    target: Target,
    /// Of the write, which is what Azure's support asks for.
    request_id: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Form {
    /// `Azure-AsyncOperation`: a document with a status.
    Status,
    /// `Location`: 202 until it is over.
    Location,
}

#[derive(Debug)]
pub enum Poll {
    Running {
        retry_after: Option<Duration>,
    },
    Succeeded,
    Failed(ArmError),
    /// Azure no longer knows the operation, so only the resource can tell how it went.
    Forgotten,
    /// Fleetyard's role may not read the operation. That can pass, or last for good.
    Forbidden,
}

impl Operation {
    /// The operation that a write started, if its reply names one at ARM's own origin.
    pub fn started_by(call: &Call, reply: &Reply) -> Option<Self> {
        let link = |header| reply.link(reply.header(header)?);
        let status = link("azure-asyncoperation").map(|target| (Form::Status, target));
        let location = link("location").filter(|_| reply.status == StatusCode::ACCEPTED);
        let (form, target) = status.or(location.map(|target| (Form::Location, target)))?;
        Some(Self { form, target, subscription: call.subscription, request_id: reply.request_id() })
    }

    /// An error here is a failed read. The operation goes on.
    pub async fn poll(&self, azure: Session<'_>) -> Result<Poll, Error> {
        let call = Call::to(Method::GET, self.subscription, self.target.clone());
        let reply = match (azure.fetch(&call).await, self.form) {
            (Ok(reply), _) => reply,
            (Err(error), _) if error.status() == Some(403) => return Ok(Poll::Forbidden),
            (Err(error), _) if error.status() == Some(404) => return Ok(Poll::Forgotten),
            // In this form, the poll's own status is the operation's result.
            (Err(Error::Refused(error)), Form::Location)
                if matches!(error.status, Some(400 | 409)) =>
            {
                return Ok(Poll::Failed(*error));
            }
            (Err(error), _) => return Err(error),
        };
        let running = Poll::Running { retry_after: reply.retry_after() };
        if matches!(self.form, Form::Location) {
            return Ok(if reply.status == StatusCode::ACCEPTED {
                running
            } else {
                Poll::Succeeded
            });
        }
        let Some(status) = reply.body["status"].as_str() else {
            return Err(Error::NoReply("an operation came without its status".into()));
        };
        // Only `status` decides: running and successful operations often carry an `error` too.
        let fallback_code = match status.to_ascii_lowercase().as_str() {
            "succeeded" => return Ok(Poll::Succeeded),
            "failed" => "OperationFailed",
            "canceled" => "OperationCanceled",
            _ => return Ok(running),
        };
        let mut error = ArmError::read(&reply.body["error"], fallback_code);
        error.request_id = self.request_id.clone().or(reply.request_id());
        Ok(Poll::Failed(error))
    }
}
