use std::time::Duration;

use anyhow::Context;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::output::{items, show};
use crate::input::{Fault, is_loopback};

/// Beyond the longest that the API lets a caller wait.
const TIMEOUT: Duration = Duration::from_secs(90);
const PAGE: usize = 500;
/// The most that one request waits, in all, for the rate limit.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Server {
    base: Url,
    http: reqwest::Client,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot reach Fleetyard at {server}: {cause}. Point at it with --server or FLEETYARD_URL"
    )]
    Unreachable { server: Url, cause: String },
    #[error("{}", explain(*.status, .problem))]
    Refused { status: StatusCode, problem: Value },
}

impl Error {
    pub fn is(&self, code: &str) -> bool {
        matches!(self, Self::Refused { problem, .. } if problem["code"] == code)
    }

    pub fn is_passing(&self) -> bool {
        match self {
            Self::Unreachable { .. } => true,
            Self::Refused { status, .. } => matches!(status.as_u16(), 429 | 502..=504),
        }
    }
}

fn explain(status: StatusCode, problem: &Value) -> String {
    let fault = |fault: &Value| {
        let words =
            Fault::deserialize(fault).map_or_else(|_| fault.to_string(), |own| own.in_words());
        format!("\n  {}", show(&words.into()))
    };
    let has_token = std::env::var("FLEETYARD_TOKEN").is_ok_and(|token| !token.trim().is_empty());
    match items(&problem["errors"]) {
        _ if problem["code"].is_null() => {
            format!("the server answered {status}, and not as Fleetyard does; check --server")
        }
        [] if status == StatusCode::UNAUTHORIZED && has_token => {
            format!("FLEETYARD_TOKEN was not accepted: {}", show(&problem["detail"]))
        }
        [] if status == StatusCode::UNAUTHORIZED => {
            "the server needs an API key or an OIDC token; put one in FLEETYARD_TOKEN".into()
        }
        [] => format!("{} ({})", show(&problem["detail"]), show(&problem["code"])),
        faults => show(&problem["code"]) + &String::from_iter(faults.iter().map(fault)),
    }
}

impl Server {
    pub fn new(base: Url, token: Option<&str>, team: Option<&str>) -> anyhow::Result<Self> {
        let mut headers = HeaderMap::new();
        if let Some(token) = token
            .map(|token| token.trim().trim_start_matches("Bearer "))
            .filter(|token| !token.is_empty())
        {
            let mut value = HeaderValue::try_from(format!("Bearer {token}"))
                .context("FLEETYARD_TOKEN is not a key or a token")?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        if let Some(team) = team {
            headers.insert(
                "x-act-as-team",
                team.trim().to_lowercase().try_into().context("--as-team is not a team's name")?,
            );
        }
        // A redirect would turn a write into a read, and so into a false success.
        let http = reqwest::Client::builder()
            .default_headers(headers)
            .timeout(TIMEOUT)
            .redirect(reqwest::redirect::Policy::none());
        Ok(Self { http: if is_loopback(&base) { http.no_proxy() } else { http }.build()?, base })
    }

    /// Each part of `path` is escaped.
    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.base.clone();
        url.path_segments_mut().expect("it is an HTTP URL").pop_if_empty().extend(path.iter().map(
            |part| match part.trim() {
                // These would be dropped, and the request would go to another route.
                "" | "." | ".." => "-",
                part => part,
            },
        ));
        self.http.request(method, url)
    }

    pub async fn respond(&self, request: RequestBuilder) -> Result<Response, Error> {
        let mut waited = Duration::ZERO;
        let response = loop {
            let attempt = request.try_clone().expect("no body is a stream");
            let response = attempt.send().await.map_err(|error| self.unreachable(error))?;
            // What the rate limit turned away was not looked at, so even a write can be sent again.
            let wait = response
                .headers()
                .get(RETRY_AFTER)
                .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
            let wait = wait.map(|seconds: u16| Duration::from_secs(seconds.max(1).into()));
            match wait.filter(|wait| {
                response.status() == StatusCode::TOO_MANY_REQUESTS && waited + *wait <= PATIENCE
            }) {
                Some(wait) => {
                    eprintln!("Waiting {}s for the server's rate limit.", wait.as_secs());
                    tokio::time::sleep(wait).await;
                    waited += wait;
                }
                None => break response,
            }
        };
        match response.status() {
            status if status.is_success() || status == StatusCode::NOT_MODIFIED => Ok(response),
            status => {
                Err(Error::Refused { status, problem: response.json().await.unwrap_or_default() })
            }
        }
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Value, Error> {
        self.read(self.respond(request).await?).await
    }

    pub async fn read(&self, response: Response) -> Result<Value, Error> {
        let (status, bytes) =
            (response.status(), response.bytes().await.map_err(|error| self.unreachable(error))?);
        serde_json::from_slice(&bytes).map_err(|_| Error::Refused { status, problem: Value::Null })
    }

    pub async fn get(&self, path: &[&str]) -> Result<Value, Error> {
        self.send(self.request(Method::GET, path)).await
    }

    pub async fn act(&self, path: &[&str]) -> Result<Value, Error> {
        self.send(self.request(Method::POST, path)).await
    }

    /// Over as many pages as it takes.
    pub async fn list(
        &self,
        path: &str,
        filters: &[(&str, &Option<String>)],
        most: usize,
    ) -> Result<Vec<Value>, Error> {
        let (mut all, mut cursor) = (Vec::new(), None::<String>);
        loop {
            let request =
                self.request(Method::GET, &[path]).query(filters).query(&[("cursor", &cursor)]);
            let page = self.send(request.query(&[("limit", PAGE.min(most - all.len()))])).await?;
            all.extend_from_slice(items(&page["items"]));
            cursor = page["nextCursor"].as_str().map(String::from);
            if cursor.is_none() || all.len() >= most {
                return Ok(all);
            }
        }
    }

    fn unreachable(&self, error: reqwest::Error) -> Error {
        Error::Unreachable {
            server: self.base.clone(),
            cause: anyhow::Error::from(error).root_cause().to_string(),
        }
    }
}
