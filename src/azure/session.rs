//! Sends calls to Azure, and charges them to one spender's budget.
//!
//! A write is never repeated here. After a lost reply, only reading the resource can tell whether a
//! repeat is safe.

use std::time::{Duration, Instant};

use azure_core::credentials::Secret;
use reqwest::Method;
use serde_json::Value;
use uuid::Uuid;

use super::budget::Spender;
use super::limits::{Limit, Limits};
use super::permit::Permit;
use super::{Azure, Call, Catalog, Error, Remedy, Reply};
use crate::input::Pace;

/// How long a caller that cannot come back later is kept waiting.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub(super) azure: &'a Azure,
    pub(super) spender: Spender<'a>,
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

    /// Returns an access token for `scope`, as the identity that manages `subscription`.
    pub async fn token_for(self, subscription: Uuid, scope: &str) -> Result<Secret, Error> {
        self.azure.tokens(subscription)?.get_for(scope).await
    }

    /// Gets an access token and budget for all of `calls` or for none, so that a move does not run
    /// out of budget halfway.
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

    /// Sends a call that is safe to repeat. After a first 401, it tries again with a new token.
    /// Unless the session is a job's, it also waits briefly for budget and retries transient faults.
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

    /// Reads a resource. Returns `None` if the resource or its group does not exist.
    pub async fn find(self, call: &Call) -> Result<Option<Value>, Error> {
        found(self.fetch(call).await)
    }

    /// Reads one page of a list, and returns the call for the next. An empty page need not be the
    /// last.
    pub async fn page(self, call: &Call) -> Result<(Vec<Value>, Option<Call>), Error> {
        let mut reply = self.fetch(call).await?;
        let Some(Value::Array(items)) = reply.body.get_mut("value").map(Value::take) else {
            return Err(Error::NoReply("a list came without its items".into()));
        };
        let Some(link) = reply.body["nextLink"].as_str().filter(|link| !link.is_empty()) else {
            return Ok((items, None));
        };
        let next = reply.link(link);
        let next =
            next.ok_or_else(|| Error::NoReply("a list's next page is at another host".into()))?;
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

    /// Returns the real time to wait after `error`, when calls have been failing for `so_far`.
    pub fn retry_delay(self, error: &Error, so_far: Duration) -> Duration {
        if let Error::Budget { wait, .. } = error {
            return *wait;
        }
        let asked = error.refusal().and_then(|error| error.retry_after).unwrap_or_default();
        self.pace().backoff(so_far).max(self.pace().real(asked))
    }
}

/// Returns the resource from a read's reply, or `None` for a 404.
pub fn found(reply: Result<Reply, Error>) -> Result<Option<Value>, Error> {
    match reply {
        Ok(reply) if reply.body.is_object() => Ok(Some(reply.body)),
        Ok(_) => Err(Error::NoReply("a read came without the resource".into())),
        // A subscription that Fleetyard cannot access may still hold the resource.
        Err(Error::Refused(error))
            if error.status == Some(404) && !error.is(&["SubscriptionNotFound"]) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
