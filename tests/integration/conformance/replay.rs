//! Plays one recording back, in order, as Azure.

use std::sync::{Arc, Mutex};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use url::Url;

use crate::harness::{items, text};

#[derive(Default)]
pub struct Tape {
    pub interactions: Vec<Value>,
    pub position: usize,
    /// The client asked for something that the recording cannot answer.
    pub ran_out: bool,
    /// Whether the write being followed has been accepted.
    pub accepted: bool,
}

pub fn url_of(interaction: &Value) -> Url {
    text(&interaction["request"]["url"]).parse().unwrap()
}

fn is_poll(path: &str) -> bool {
    ["/operations/", "/operationresults/", "/operationstatuses/"]
        .iter()
        .any(|word| path.to_lowercase().contains(word))
}

pub async fn serve(recording: &Value) -> (Url, Arc<Mutex<Tape>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let recorded = recording["interactions"]
        .to_string()
        .replace("management.azure.com:443", "management.azure.com");
    let interactions: Value =
        serde_json::from_str(&recorded.replace("https://management.azure.com", &origin)).unwrap();
    let tape = Arc::new(Mutex::new(Tape {
        interactions: items(&interactions).to_vec(),
        ..Tape::default()
    }));
    tokio::spawn(
        axum::serve(listener, Router::new().fallback(answer).with_state(tape.clone()))
            .into_future(),
    );
    (origin.parse().unwrap(), tape)
}

async fn answer(State(tape): State<Arc<Mutex<Tape>>>, request: Request) -> Response {
    let (method, path) = (request.method().as_str(), request.uri().path());
    if path.ends_with("/token") {
        return Json(json!({"access_token": "recorded", "expires_in": 3600})).into_response();
    }
    let mut tape = tape.lock().unwrap();
    // Some recorded clients watched the cluster between their reads of a pool.
    let reads_parent = |next: &Value| {
        next["request"]["method"] == "GET"
            && path.starts_with(&format!("{}/agentPools/", url_of(next).path()))
    };
    if tape.accepted && tape.interactions.get(tape.position).is_some_and(reads_parent) {
        tape.position += 1;
    }
    let next = tape.interactions.get(tape.position).cloned();
    let is_next = |next: &Value| {
        next["request"]["method"] == method && url_of(next).path().eq_ignore_ascii_case(path)
    };
    let Some(interaction) = next.clone().filter(is_next) else {
        let before_write =
            !tape.accepted && next.is_some_and(|next| next["request"]["method"] != "GET");
        let after_poll =
            tape.accepted && is_poll(url_of(&tape.interactions[tape.position - 1]).path());
        // The recorded clients did not always look before a write, poll, or read the result afterwards.
        return if after_poll && !is_poll(path) {
            Json(json!({})).into_response()
        } else {
            tape.ran_out = !before_write && !is_poll(path);
            StatusCode::NOT_FOUND.into_response()
        };
    };
    if is_poll(path) && tape.accepted {
        assert_eq!(
            request.uri().query(),
            url_of(&interaction).query(),
            "a poll URL must be followed whole"
        );
    }

    let response = &interaction["response"];
    let status =
        StatusCode::from_u16(response["status"].as_u64().unwrap().try_into().unwrap()).unwrap();
    tape.position += 1;
    tape.accepted |= method != "GET" && status.is_success() && !path.ends_with("/register");
    let headers = response["headers"].as_object().unwrap().iter();
    let headers: HeaderMap = headers
        .map(|(name, value)| (name.parse::<HeaderName>().unwrap(), text(value).parse().unwrap()))
        .collect();
    let body = Some(&response["body"]).filter(|body| !body.is_null()).map(Value::to_string);
    (status, headers, body.unwrap_or_default()).into_response()
}
