use axum::body::Body;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use futures_util::TryStreamExt;
use serde_json::Value;
use tokio::sync::Semaphore;

use crate::api::problem::Problem;
use crate::api::server::PATIENCE;
use crate::input::{Format, SyntaxError, parse_document, parse_documents};

const MAX_BYTES: usize = 1024 * 1024;
/// Many clients see only a broken connection unless they can finish sending. So some of the excess
/// is read, and thrown away, before the refusal.
const DISCARD_UP_TO: usize = 16 * MAX_BYTES;
/// Bodies up to this size are always taken, so that large ones cannot crowd them out.
const SMALL: usize = 16 * 1024;
/// In bytes, for all the larger bodies that are arriving at one time.
static ROOM: Semaphore = Semaphore::const_new(64 * MAX_BYTES);

/// The body's bytes, within the limits on size and time.
pub struct RawBody(pub Vec<u8>);

impl<S: Sync> FromRequest<S> for RawBody {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let too_slow = |_| {
            Problem::new(
                StatusCode::REQUEST_TIMEOUT,
                "BodyTooSlow",
                "a body must arrive within 30s",
            )
        };
        tokio::time::timeout(PATIENCE, receive(request.into_body()))
            .await
            .map_err(too_slow)?
            .map(Self)
    }
}

/// The body, if there is one: JSON, unless its `Content-Type` says YAML.
pub struct OptionalDocument(pub Option<Value>);

impl<S: Sync> FromRequest<S> for OptionalDocument {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let is_yaml = media_type.is_some_and(|text| text.to_ascii_lowercase().contains("yaml"));
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        if bytes.trim_ascii().is_empty() {
            return Ok(Self(None));
        }
        let document = if is_yaml {
            read_yaml(&bytes, |bytes| parse_document(bytes, Format::Yaml))
        } else {
            parse_document(&bytes, Format::Json).map_err(|error| {
                malformed(format!("the body is {error}{}", advice_on_json(&bytes)))
            })
        };
        Ok(Self(Some(document?)))
    }
}

pub struct Document(pub Value);

impl<S: Sync> FromRequest<S> for Document {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let OptionalDocument(document) = OptionalDocument::from_request(request, state).await?;
        document.map(Self).ok_or_else(|| malformed("the body is empty"))
    }
}

/// A YAML stream, or JSON, whatever the `Content-Type`.
pub struct Documents(pub Vec<Value>);

impl<S: Sync> FromRequest<S> for Documents {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        read_yaml(&bytes, parse_documents).map(Self)
    }
}

/// `curl -d @FILE` drops line breaks, and a comment then swallows the rest of the file.
fn read_yaml<T>(
    bytes: &[u8],
    parse: impl Fn(&[u8]) -> Result<T, SyntaxError>,
) -> Result<T, Problem> {
    const ADVICE: &str = "it has no line breaks, so with curl use --data-binary and not -d";
    let is_flattened = !bytes.contains(&b'\n') && !looks_like_json(bytes);
    let has_comment = bytes.starts_with(b"#") || bytes.windows(2).any(|pair| pair == b" #");
    match parse(bytes) {
        Ok(_) if is_flattened && has_comment => {
            Err(malformed(format!("a comment may hide part of the body; {ADVICE}")))
        }
        Err(error) if is_flattened => Err(malformed(format!("the body is {error}; {ADVICE}"))),
        parsed => parsed.map_err(|error| malformed(format!("the body is {error}"))),
    }
}

fn looks_like_json(bytes: &[u8]) -> bool {
    matches!(bytes.trim_ascii_start(), [b'{' | b'[', ..])
}

fn advice_on_json(bytes: &[u8]) -> &'static str {
    if [&b".json"[..], b".yaml", b".yml"].iter().any(|ending| bytes.ends_with(ending))
        && !bytes.contains(&b' ')
    {
        "; it looks like a file's name, which curl wants with an @ before it"
    } else if looks_like_json(bytes) {
        ""
    } else {
        "; for YAML, send Content-Type: application/yaml"
    }
}

fn malformed(detail: impl std::fmt::Display) -> Problem {
    Problem::bad_request("InvalidSyntax", detail)
}

async fn receive(body: Body) -> Result<Vec<u8>, Problem> {
    let (mut chunks, mut bytes, mut received) = (body.into_data_stream(), Vec::new(), 0);
    let (mut room, mut fits) = (Vec::new(), true);
    while received <= DISCARD_UP_TO
        && let Some(chunk) = chunks.try_next().await.map_err(malformed)?
    {
        received += chunk.len();
        fits &= received <= MAX_BYTES;
        if fits && received > SMALL {
            fits = ROOM.try_acquire_many(chunk.len() as u32).map(|taken| room.push(taken)).is_ok();
        }
        if fits {
            bytes.extend_from_slice(&chunk);
        } else {
            (bytes, room) = Default::default();
        }
    }
    if received > MAX_BYTES {
        return Err(Problem::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            "BodyTooLarge",
            "a body is limited to 1 MiB",
        ));
    } else if !fits {
        return Err(Problem::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "TooBusy",
            "too many large bodies are arriving at once; try again",
        ));
    }
    Ok(bytes)
}
