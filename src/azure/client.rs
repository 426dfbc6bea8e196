//! Sends calls to ARM. It never repeats a write: after a lost reply, only a look at Azure can tell
//! whether that is safe.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::ensure;
use azure_core::credentials::Secret;
use reqwest::header::{CONTENT_LENGTH, HeaderMap, IF_MATCH, IF_NONE_MATCH};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use sqlx::PgPool;
use tokio::sync::Notify;
use url::Url;
use uuid::Uuid;

use super::budget::{Budget, Spender};
use super::call::Target;
use super::catalog::{Caches, Catalog};
use super::credentials::Tokens;
use super::error::{redact, with_causes};
use super::limits::{Limit, Limits};
use super::metrics::Metrics;
use super::{ArmError, Call, Error, Pace, Precondition, Profile, Remedy, Subscriptions};
use crate::input::is_loopback;

/// ARM gives a provider 60 seconds.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(70);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a caller that cannot come back later is kept waiting.
const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);
const PAUSE_WITHOUT_RETRY_AFTER: Duration = Duration::from_secs(10);

/// A simulator on loopback that stands in for ARM and for sign-in.
#[derive(Clone, Debug)]
pub struct Simulated {
    url: Url,
    pace: Pace,
}

impl Simulated {
    pub fn new(url: Url, pace: Pace) -> Result<Self, &'static str> {
        if url.scheme() != "http" || !is_loopback(&url) {
            return Err(
                "a simulator's URL must be http on loopback, such as http://127.0.0.1:8090",
            );
        }
        Ok(Self { url, pace })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }
}

pub struct Azure {
    pub(super) http: reqwest::Client,
    pub(super) profiles: Vec<Tokens>,
    simulator: Option<Url>,
    pub(super) budget: Budget,
    pub(super) caches: Caches,
    pub(super) metrics: Metrics,
    pub(super) pool: PgPool,
    pub(super) watch_added: Notify,
    pub pace: Pace,
}

impl Azure {
    pub fn new(
        pool: PgPool,
        profiles: BTreeMap<String, Profile>,
        simulated: Option<Simulated>,
    ) -> anyhow::Result<Arc<Self>> {
        let pace = simulated.as_ref().map_or(Pace::REAL_TIME, |simulated| simulated.pace);
        let simulator = simulated.map(|simulated| simulated.url);
        let http = reqwest::Client::builder()
            .user_agent(concat!("fleetyard/", env!("CARGO_PKG_VERSION")))
            .timeout(REQUEST_TIMEOUT)
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never());
        let http =
            if simulator.is_some() { http.no_proxy().tls_certs_only([]) } else { http }.build()?;

        let profiles = profiles.into_iter().map(|(name, profile)| {
            ensure!(
                simulator.is_none() || !profile.credential.uses_host(),
                "the profile '{name}' signs in as this machine, so it cannot be used with a simulator"
            );
            Ok(Tokens::new(name, profile, http.clone(), simulator.clone())?)
        });
        let profiles = profiles.collect::<anyhow::Result<_>>()?;
        let budget = Budget::new(pool.clone(), pace);
        Ok(Arc::new(Self {
            http,
            profiles,
            simulator,
            budget,
            caches: Caches::default(),
            metrics: Metrics::default(),
            pool,
            watch_added: Notify::new(),
            pace,
        }))
    }

    pub fn covers(&self, subscription: Uuid) -> bool {
        self.tokens(subscription).is_ok()
    }

    /// For a job, which comes back later when a call cannot be made now.
    pub fn for_job<'a>(&'a self, team: &'a str) -> Session<'a> {
        Session { azure: self, spender: Spender::Job { team } }
    }

    /// For a caller that waits in place: briefly for budget, and through a passing fault or two.
    pub fn patiently(&self) -> Session<'_> {
        Session { azure: self, spender: Spender::Patient }
    }

    /// For work that nobody is waiting on. It spends only what jobs have left unused.
    pub fn in_background(&self) -> Session<'_> {
        Session { azure: self, spender: Spender::Background }
    }

    pub fn simulator_url(&self) -> Option<&Url> {
        self.simulator.as_ref()
    }

    pub fn cloud_of(&self, subscription: Uuid) -> Result<super::Cloud, Error> {
        Ok(self.tokens(subscription)?.profile().cloud)
    }

    fn tokens(&self, subscription: Uuid) -> Result<&Tokens, Error> {
        let listed = self.profiles.iter().find(|tokens| {
            matches!(&tokens.profile().subscriptions, Subscriptions::Listed(own) if own.contains(&subscription))
        });
        let catch_all = || {
            self.profiles
                .iter()
                .find(|tokens| tokens.profile().subscriptions == Subscriptions::AllOthers)
        };
        listed.or_else(catch_all).ok_or(Error::NoProfile(subscription))
    }
}

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub(super) azure: &'a Azure,
    spender: Spender<'a>,
}

impl<'a> Session<'a> {
    pub fn pace(self) -> Pace {
        self.azure.pace
    }

    pub fn catalog(self) -> Catalog<'a> {
        self.azure.catalog()
    }

    pub fn patiently(self) -> Self {
        self.azure.patiently()
    }

    /// A token for `scope`, as the identity that manages `subscription`.
    pub async fn token_for(self, subscription: Uuid, scope: &str) -> Result<Secret, Error> {
        self.azure.tokens(subscription)?.get_for(scope).await
    }

    /// Gets a token and budget for all of `calls` or for none, so that a move is not left half made.
    pub(super) async fn admit<const N: usize>(
        self,
        calls: [&Call; N],
    ) -> Result<[Permit<'a>; N], Error> {
        let tokens = self.azure.tokens(calls[0].subscription)?;
        let token = tokens.get().await?;
        let permits = calls.map(|call| Permit {
            azure: self.azure,
            tokens,
            token: token.clone(),
            limits: Limits::of(call),
        });
        let limits: Vec<&Limit> = permits.iter().flat_map(|permit| permit.limits.each()).collect();
        self.azure.budget.spend(&limits, self.spender).await?;
        Ok(permits)
    }

    /// Sends a call once.
    pub async fn send(self, call: &Call) -> Result<Reply, Error> {
        let [permit] = self.admit([call]).await?;
        permit.send(call).await
    }

    /// Sends a call that is safe to repeat.
    pub async fn fetch(self, call: &Call) -> Result<Reply, Error> {
        let started = Instant::now();
        let mut faults = 0;
        loop {
            let error = match self.send(call).await {
                Err(error) => error,
                reply => return reply,
            };
            faults += u32::from(!matches!(error, Error::Budget { .. }));
            let delay = self.retry_delay(&error, started.elapsed());
            let can_wait = !matches!(self.spender, Spender::Job { .. })
                && faults < 3
                && started.elapsed() + delay < PATIENCE;
            if error.status() == Some(401) && faults == 1 {
                continue;
            } else if error.remedy() != Remedy::Retry || !can_wait {
                return Err(error);
            }
            tokio::time::sleep(delay).await;
        }
    }

    /// Reads a resource; none if it, or its group, does not exist.
    pub async fn find(self, call: &Call) -> Result<Option<Value>, Error> {
        found(self.fetch(call).await)
    }

    /// Reads one page of a list, and gives the call for the next. An empty page need not be the last.
    pub async fn page(self, call: &Call) -> Result<(Vec<Value>, Option<Call>), Error> {
        let mut reply = self.fetch(call).await?;
        let Some(Value::Array(items)) = reply.body.get_mut("value").map(Value::take) else {
            return Err(Error::NoReply("a list came without its items".into()));
        };
        let Some(link) = reply.body["nextLink"].as_str().filter(|link| !link.is_empty()) else {
            return Ok((items, None));
        };
        let next = reply.link(link);
        let next = next.ok_or_else(|| Error::NoReply("a list goes on at another host".into()))?;
        Ok((items, Some(Call::to(Method::GET, call.subscription, next))))
    }

    /// Reads a whole list. Later pages wait for budget in place, so that earlier ones are not lost.
    pub async fn list(self, call: &Call) -> Result<Vec<Value>, Error> {
        let (mut items, mut next) = self.page(call).await?;
        while let Some(call) = next {
            let (more, after) = self.azure.patiently().page(&call).await?;
            items.extend(more);
            next = after;
        }
        Ok(items)
    }

    /// How long to wait on the clock after `error`, when trouble has lasted `so_far`.
    pub fn retry_delay(self, error: &Error, so_far: Duration) -> Duration {
        if let Error::Budget { wait, .. } = error {
            return *wait;
        }
        let asked = error.refusal().and_then(|error| error.retry_after).unwrap_or_default();
        self.pace().backoff(so_far).max(self.pace().real(asked))
    }
}

/// The resource that a read gave, with a 404 as none.
pub fn found(reply: Result<Reply, Error>) -> Result<Option<Value>, Error> {
    match reply {
        Ok(reply) if reply.body.is_object() => Ok(Some(reply.body)),
        Ok(_) => Err(Error::NoReply("a read came without the resource".into())),
        // A subscription that cannot be seen says nothing about what is in it.
        Err(Error::Refused(error))
            if error.status == Some(404) && !error.is(&["SubscriptionNotFound"]) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// A token and budget for one call.
pub(super) struct Permit<'a> {
    azure: &'a Azure,
    tokens: &'a Tokens,
    token: Secret,
    limits: Limits,
}

impl Permit<'_> {
    pub async fn refund(self) -> Result<(), Error> {
        Ok(self.azure.budget.refund(&self.limits.each().collect::<Vec<_>>()).await?)
    }

    pub async fn send(self, call: &Call) -> Result<Reply, Error> {
        let cloud = self.tokens.profile().cloud;
        let endpoint = self.azure.simulator.clone().unwrap_or_else(|| cloud.endpoint());
        let response = self.request(call, &endpoint).send().await;
        self.azure.metrics.record(call, response.as_ref().ok().map(reqwest::Response::status));
        let response = response.map_err(transport_error)?;
        let (status, headers) = (response.status(), response.headers().clone());
        let text = response.text().await.map_err(transport_error)?;
        let text = if status.is_success() { text } else { redact(&text, self.token.secret()) };
        let reply = Reply {
            status,
            headers,
            endpoint,
            body: serde_json::from_str(&text).unwrap_or_default(),
        };
        tracing::debug!(
            method = %call.method, path = call.target.path, status = status.as_u16(),
            azure_request_id = reply.request_id(), "Azure answered"
        );

        let refusal = (!status.is_success()).then(|| reply.refusal());
        // The reply may be the only record of a write, and matters more than the budget.
        if let Err(error) = self.correct_budget(call, &reply, refusal.as_ref()).await {
            tracing::warn!(%error, "cannot correct the request budget");
        }
        if status == StatusCode::UNAUTHORIZED {
            self.tokens.forget(&self.token).await;
        }
        refusal.map_or(Ok(reply), |error| Err(Error::Refused(error.into())))
    }

    fn request(&self, call: &Call, endpoint: &Url) -> reqwest::RequestBuilder {
        let request = self.azure.http.request(call.method.clone(), call.target.at(endpoint));
        let request = request
            .bearer_auth(self.token.secret())
            .header("x-ms-client-request-id", Uuid::new_v4().to_string());
        let request = match &call.precondition {
            Precondition::None => request,
            Precondition::Absent => request.header(IF_NONE_MATCH, "*"),
            Precondition::Matches(etag) => request.header(IF_MATCH, etag),
        };
        match &call.body {
            Some(body) => request.json(body),
            // ARM answers 411 to a POST that does not state its length.
            None if call.method == Method::POST => request.header(CONTENT_LENGTH, 0),
            None => request,
        }
    }

    async fn correct_budget(
        &self,
        call: &Call,
        reply: &Reply,
        refusal: Option<&ArmError>,
    ) -> sqlx::Result<()> {
        let Limits { gateway, gateway_kind, provider } = &self.limits;
        let remaining = ["", "global-"].into_iter().filter_map(|scope| {
            let header = format!("x-ms-ratelimit-remaining-subscription-{scope}{gateway_kind}");
            reply.header(&header)?.parse::<u32>().ok()
        });
        if let Some(remaining) = remaining.min() {
            self.azure.budget.correct(gateway, remaining.into()).await?;
        }

        let Some(refusal) = refusal.filter(|error| error.status == Some(429)) else {
            return Ok(());
        };
        // Some 429s are about a lock or an identity, and not about a request limit.
        let names_a_limit = refusal.is(&["Throttled", "SubscriptionRequestsThrottled"]);
        let Some(pause) =
            refusal.retry_after.or(names_a_limit.then_some(PAUSE_WITHOUT_RETRY_AFTER))
        else {
            return Ok(());
        };
        // AKS may limit PUTs across a subscription too, so a throttled one stops them all.
        let by_provider = refusal.is(&["Throttled"]) && call.method != Method::PUT;
        let limit = provider.as_ref().filter(|_| by_provider).unwrap_or(gateway);
        self.azure.budget.block(limit, pause).await
    }
}

fn transport_error(error: reqwest::Error) -> Error {
    let never_sent = error.is_connect();
    let detail = with_causes(&error.without_url());
    if never_sent { Error::Unreachable(detail) } else { Error::NoReply(detail) }
}

pub struct Reply {
    pub status: StatusCode,
    /// Null when there was none, or it was not JSON.
    pub body: Value,
    headers: HeaderMap,
    endpoint: Url,
}

impl Reply {
    pub(super) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(super) fn link(&self, url: &str) -> Option<Target> {
        Target::from_link(url, &self.endpoint)
    }

    pub(super) fn request_id(&self) -> Option<String> {
        self.header("x-ms-request-id")
            .or(self.header("x-ms-correlation-request-id"))
            .map(String::from)
    }

    /// In Azure's time.
    pub(super) fn retry_after(&self) -> Option<Duration> {
        Some(
            Duration::from_secs(self.header("retry-after")?.trim().parse().ok()?)
                .min(LONGEST_RETRY_AFTER),
        )
    }

    fn refusal(&self) -> ArmError {
        let fallback = self.status.canonical_reason().unwrap_or("UnknownStatus").replace(' ', "");
        let mut error = ArmError::read(&self.body, &fallback);
        error.status = Some(self.status.as_u16());
        error.request_id = self.request_id();
        error.retry_after = self.retry_after();
        error
    }
}
