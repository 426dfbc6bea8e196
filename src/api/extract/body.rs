use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use serde_json::Value;

use crate::api::problem::Problem;
use crate::input::{Format, parse_document};

const MAX_BYTES: usize = 1024 * 1024;
const TIME_TO_SEND: Duration = Duration::from_secs(30);

/// The body: JSON, unless its `Content-Type` says YAML.
pub struct Document(pub Value);

impl<S: Send + Sync> FromRequest<S> for Document {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, Problem> {
        let too_large = || {
            Problem::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                "BodyTooLarge",
                "a body is limited to 1 MiB",
            )
        };
        let headers = request.headers();
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        if header(CONTENT_LENGTH)
            .and_then(|length| length.parse().ok())
            .is_some_and(|length: usize| length > MAX_BYTES)
        {
            return Err(too_large());
        }
        let is_yaml = header(CONTENT_TYPE)
            .is_some_and(|media_type| media_type.to_ascii_lowercase().contains("yaml"));

        DefaultBodyLimit::max(MAX_BYTES).apply(&mut request);
        let bytes =
            match tokio::time::timeout(TIME_TO_SEND, Bytes::from_request(request, state)).await {
                Ok(Ok(bytes)) => bytes,
                Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                    return Err(too_large());
                }
                Ok(Err(rejection)) => return Err(Problem::bad_request("InvalidSyntax", rejection)),
                Err(_) => {
                    return Err(Problem::new(
                        StatusCode::REQUEST_TIMEOUT,
                        "BodyTooSlow",
                        "a body must arrive within 30s",
                    ));
                }
            };
        if bytes.trim_ascii().is_empty() {
            return Err(Problem::bad_request("InvalidSyntax", "the body is empty"));
        }
        parse_document(&bytes, if is_yaml { Format::Yaml } else { Format::Json }).map(Self).map_err(
            |error| {
                let might_be_yaml = !is_yaml && !bytes.contains(&b'{');
                let advice = if might_be_yaml {
                    "; for YAML, send Content-Type: application/yaml"
                } else {
                    ""
                };
                Problem::bad_request("InvalidSyntax", format!("the body is {error}{advice}"))
            },
        )
    }
}
