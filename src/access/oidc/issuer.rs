//! One issuer's signing keys, which can change at any moment.

use std::sync::RwLock;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use jsonwebtoken::DecodingKey;
use jsonwebtoken::jwk::Jwk;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::TokenError;
use crate::azure::Pace;
use crate::azure::resource::items;
use crate::input::is_safe_for_secrets;
use crate::kubernetes::Reach;

const TIMEOUT: Duration = Duration::from_secs(10);
const REFRESH: Duration = Duration::from_secs(3600);
/// So that made-up key ids cannot make Fleetyard flood the issuer.
const REFRESH_FOR_UNKNOWN: Duration = Duration::from_secs(300);
const RETRY_WITH_NO_KEYS: Duration = Duration::from_secs(5);

type Keys = Vec<(Option<String>, DecodingKey)>;

pub(super) struct Issuer {
    /// Exactly as in its tokens' `iss`.
    pub name: String,
    http: reqwest::Client,
    reach: Reach,
    pace: Pace,
    /// The last good ones.
    keys: RwLock<Keys>,
    /// When the last fetch ended, and why it failed. Held during a fetch.
    last_fetch: tokio::sync::Mutex<Option<(Instant, Option<String>)>>,
}

impl Issuer {
    pub fn new(name: &str, reach: Reach, pace: Pace) -> anyhow::Result<Self> {
        let http =
            reach.http().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self {
            name: name.into(),
            http,
            reach,
            pace,
            keys: RwLock::default(),
            last_fetch: Default::default(),
        })
    }

    pub async fn key(&self, id: Option<&str>) -> Result<Option<DecodingKey>, TokenError> {
        let (mut last_fetch, patience) = match (self.known(id), self.last_fetch.try_lock()) {
            (Ok(Some(key)), Err(_)) => return Ok(Some(key)),
            (Ok(Some(_)), Ok(held)) => (held, REFRESH),
            (known, held) => {
                drop(held);
                (
                    self.last_fetch.lock().await,
                    if known.is_ok() { REFRESH_FOR_UNKNOWN } else { RETRY_WITH_NO_KEYS },
                )
            }
        };
        if last_fetch.as_ref().is_none_or(|(at, _)| at.elapsed() >= self.pace.real(patience)) {
            // Noted first, so that a caller who hangs up in the middle cannot start another at once.
            *last_fetch = Some((Instant::now(), Some("the last try broke off".into())));
            let failure = self
                .fetch()
                .await
                .map(|keys| *self.keys.write().expect("no panic while it is held") = keys)
                .err();
            let failure = failure.map(|error| format!("{error:#}")).inspect(|error| {
                tracing::warn!(issuer = self.name, error, "cannot fetch signing keys")
            });
            *last_fetch = Some((Instant::now(), failure));
        }
        self.known(id).map_err(|NoKeys| {
            TokenError::IssuerUnavailable(
                last_fetch.as_ref().and_then(|(_, failure)| failure.clone()).unwrap_or_default(),
            )
        })
    }

    /// A token may leave out the key's id if there is only one key.
    fn known(&self, id: Option<&str>) -> Result<Option<DecodingKey>, NoKeys> {
        let keys = self.keys.read().expect("no panic while it is held");
        let found = keys
            .iter()
            .find(|(own, _)| id.map_or(keys.len() == 1, |id| own.as_deref() == Some(id)));
        if keys.is_empty() { Err(NoKeys) } else { Ok(found.map(|(_, key)| key.clone())) }
    }

    pub async fn fetch(&self) -> anyhow::Result<Keys> {
        let about = self
            .get(&format!("{}/.well-known/openid-configuration", self.name.trim_end_matches('/')))
            .await?;
        ensure!(
            about["issuer"] == self.name,
            "it calls itself {}; use that exact text",
            about["issuer"]
        );
        let published =
            self.get(about["jwks_uri"].as_str().context("it names no jwks_uri")?).await?;
        // One key of an unknown type must not spoil the rest.
        let signing = items(&published["keys"])
            .iter()
            .filter(|key| key["use"] != "enc")
            .filter_map(|key| Jwk::deserialize(key).ok());
        let keys = Vec::from_iter(signing.filter_map(|key| {
            Some((key.common.key_id.clone(), DecodingKey::from_jwk(&key).ok()?))
        }));
        ensure!(!keys.is_empty(), "it publishes no usable key");
        Ok(keys)
    }

    async fn get(&self, url: &str) -> anyhow::Result<Value> {
        let url: Url = url.parse()?;
        ensure!(is_safe_for_secrets(&url), "{url} is not https");
        self.reach.check(&url)?;
        Ok(self.http.get(url).send().await?.error_for_status()?.json().await?)
    }
}

struct NoKeys;
