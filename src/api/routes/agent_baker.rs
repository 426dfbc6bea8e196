//! AgentBaker's routes, in its own wire format. They read no stored data.

use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, LOCATION};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Json, Router};
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::example;
use crate::api::App;
use crate::api::extract::{AgentBakerClient, OpenBody};
use crate::api::problem::Problem;
use crate::bootstrap::{self, Decode, NodeBootstrapping, Refusal, SigImageConfig};

const PATHS: [&str; 3] =
    ["/getnodebootstrapdata", "/getlatestsigimageconfig", "/getdistrosigimageconfig"];

/// Redirects each path with a slash at its end to the path without one, as AgentBaker does.
pub fn redirects() -> Router<App> {
    PATHS.into_iter().fold(Router::new(), |router, path| {
        router.route(
            &format!("{path}/"),
            any(async move || (StatusCode::MOVED_PERMANENTLY, [(LOCATION, path)])),
        )
    })
}

/// Decodes a body and answers it. A refusal is a 400 with one line of text, as from AgentBaker.
fn serve<Request: Decode, Answer: Serialize>(
    body: Result<OpenBody, Problem>,
    answer: impl FnOnce(&Request) -> Result<Answer, Refusal>,
) -> Response {
    let body = match body {
        Err(problem) if problem.is_transient() => return problem.into_response(),
        body => body,
    };
    let answer = body.map_err(|problem| problem.detail).and_then(|OpenBody(bytes)| {
        bootstrap::decode(&bytes)
            .and_then(|request| answer(&request))
            .map_err(|refusal| refusal.to_string())
    });
    match answer {
        Ok(answer) => ([(CACHE_CONTROL, "no-store")], Json(answer)).into_response(),
        Err(line) => (StatusCode::BAD_REQUEST, line + "\n").into_response(),
    }
}

fn example_request() -> Value {
    example(include_str!("../../../examples/node-bootstrap.json"))
}

/// Get a node's bootstrap data.
///
/// The body is AgentBaker's `NodeBootstrappingConfiguration`.
#[utoipa::path(post, path = "/getnodebootstrapdata", tag = "Node bootstrap", security(()),
    request_body(content = Object, example = json!(example_request())),
    responses(
        (status = 200, description = "The settings for the new machine.", body = NodeBootstrapping),
        (status = 400, description = "The reason for the refusal, as one line.", body = String),
    ))]
pub async fn get_node_bootstrap_data(
    _: AgentBakerClient,
    body: Result<OpenBody, Problem>,
) -> Response {
    serve(body, bootstrap::answer)
}

/// Get a distro's image.
///
/// The body has `SIGConfig`, `Distro` and `Region`.
#[utoipa::path(post, path = "/getlatestsigimageconfig", tag = "Node bootstrap", security(()),
    request_body(content = Object, example = json!({
        "SIGConfig": example_request()["SIGConfig"],
        "Region": "westeurope",
        "Distro": "aks-ubuntu-containerd-24.04-gen2",
    })),
    responses(
        (status = 200, description = "The image.", body = SigImageConfig),
        (status = 400, description = "The reason for the refusal, as one line.", body = String),
    ))]
pub async fn get_latest_image(_: AgentBakerClient, body: Result<OpenBody, Problem>) -> Response {
    serve(body, bootstrap::latest_image)
}

/// Each distro's image, keyed by the distro's name.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes the reply")]
struct Images(std::collections::BTreeMap<String, SigImageConfig>);

/// Get every distro's image.
///
/// The body has `SIGConfig`.
#[utoipa::path(post, path = "/getdistrosigimageconfig", tag = "Node bootstrap", security(()),
    request_body(content = Object, example = json!({"SIGConfig": example_request()["SIGConfig"]})),
    responses(
        (status = 200, description = "Every distro's image.", body = Images),
        (status = 400, description = "The reason for the refusal, as one line.", body = String),
    ))]
pub async fn get_all_images(_: AgentBakerClient, body: Result<OpenBody, Problem>) -> Response {
    serve(body, bootstrap::all_images)
}
