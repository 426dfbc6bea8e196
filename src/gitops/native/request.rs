//! Asking Flux to sync a configuration now, and not at its next interval.
//!
//! A request is a token in an annotation, which Flux echoes in the object's status once it has done
//! the work. The source is asked first. A kustomization that was asked at the same time could start
//! on the old revision, and Flux would finish that health check before it took the new one.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::live::{LiveObjects, SYNC_REQUEST, current_conditions, has_open_request, is_suspended};
use crate::gitops::Deployed;
use crate::gitops::status::ready_condition;
use crate::kubernetes::{Error, ObjectRef};

/// What a request does about a kustomization whose last attempt failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Failing {
    /// Flux is asked to try the kustomization again.
    Retry,
    /// Flux is not asked, so that the failure stays in the status. A new revision still starts
    /// another attempt.
    Leave,
}

/// How far Flux has come with a request.
#[derive(Clone, Copy, PartialEq)]
pub enum RequestState {
    /// A part of the request has just been sent, so the objects as they were read are out of date.
    JustSent,
    /// Flux is still working on the request.
    InProgress,
    /// Flux has done what was asked, or has failed to fetch the source.
    Finished,
    /// Somebody has suspended the source, so Flux does not fetch it.
    SourceSuspended,
}

/// Sends the next part of the request called `token`, if one is due, and notes that in `deployed`.
pub async fn request_sync(
    live: &LiveObjects,
    deployed: &mut Deployed,
    token: &str,
    failing: Failing,
) -> Result<RequestState, Error> {
    let Some((table, source)) = live.source() else { return Ok(RequestState::Finished) };
    if is_suspended(source) {
        return Ok(RequestState::SourceSuspended);
    }
    if deployed.sync_request.as_deref() != Some(token) {
        ask(live, &live.names.source(table.flux_kind), token).await?;
        deployed.sync_request = Some(token.into());
        return Ok(RequestState::JustSent);
    }
    match readiness(source) {
        _ if has_open_request(source) => return Ok(RequestState::InProgress),
        None => return Ok(RequestState::InProgress),
        Some(false) => return Ok(RequestState::Finished),
        Some(true) => {}
    }
    if deployed.apply_request.as_deref() != Some(token) {
        for (name, object) in live.kustomizations() {
            // An attempt that is under way ends later than the request anyway. Asking would queue
            // another, whose start would erase the first one's failure before it could be read.
            if readiness(object).is_some_and(|is_ready| is_ready || failing == Failing::Retry) {
                ask(live, &live.names.kustomization(name), token).await?;
            }
        }
        deployed.apply_request = Some(token.into());
        return Ok(RequestState::JustSent);
    }
    let is_open = live.kustomizations().any(|(_, object)| has_open_request(object));
    Ok(if is_open { RequestState::InProgress } else { RequestState::Finished })
}

/// Sends a whole request at once, for a job that does not wait for the answer.
pub async fn request_sync_at_once(
    live: &LiveObjects,
    token: &str,
    failing: Failing,
) -> Result<(), Error> {
    if let Some((table, _)) = live.source() {
        ask(live, &live.names.source(table.flux_kind), token).await?;
    }
    for (name, object) in live.kustomizations() {
        if readiness(object) == Some(false) && failing == Failing::Retry {
            ask(live, &live.names.kustomization(name), token).await?;
        }
    }
    Ok(())
}

/// Whether Flux's last attempt on the object's current generation succeeded. It is `None` until
/// that attempt has ended.
fn readiness(object: &Value) -> Option<bool> {
    match ready_condition(current_conditions(object))["status"].as_str()? {
        "True" => Some(true),
        "False" => Some(false),
        _ => None,
    }
}

async fn ask(live: &LiveObjects, object: &ObjectRef, token: &str) -> Result<(), Error> {
    let request = json!({"metadata": {"annotations": {SYNC_REQUEST: token}}});
    live.client.merge(object, &request).await.map(drop)
}
