//! One extractor for each role. A handler gets its caller from nowhere else.

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::header;
use crate::access::{Caller, KEY_PREFIX, Role};
use crate::api::App;
use crate::api::problem::Problem;
use crate::api::trace::request_id;

macro_rules! role_extractor {
    ($role:ident) => {
        pub struct $role(pub Caller);

        impl FromRequestParts<App> for $role {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
                let caller = identify(parts, app).await?;
                caller.require_role(Role::$role)?;
                Ok(Self(caller))
            }
        }
    };
}

role_extractor!(Viewer);
role_extractor!(Operator);
role_extractor!(Admin);

/// Anyone at all, unless the operator has closed AgentBaker's routes.
pub struct AgentBakerClient;

impl FromRequestParts<App> for AgentBakerClient {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        if app.bootstrap_needs_auth {
            identify(parts, app).await?;
        }
        Ok(Self)
    }
}

async fn identify(parts: &Parts, app: &App) -> Result<Caller, Problem> {
    let refuse = |detail| Problem::new(StatusCode::UNAUTHORIZED, "Unauthenticated", detail);
    let authorization =
        header(&parts.headers, "Authorization").unwrap_or_default().unwrap_or_default();
    let bearer =
        authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let mut caller = match bearer.map(|(_, token)| token.trim()) {
        Some(key) if key.starts_with(KEY_PREFIX) => app
            .keys
            .authenticate(key)
            .await?
            .ok_or_else(|| refuse("the API key is unknown, revoked or expired"))?,
        _ if app.require_auth => {
            return Err(refuse("send an API key as 'Authorization: Bearer fyk_…'"));
        }
        _ => Caller::local("dev"),
    };
    caller.actor.request_id = request_id(&parts.headers).map(String::from);

    let Some(team) = header(&parts.headers, "X-Act-As-Team")? else { return Ok(caller) };
    let team = team.parse().map_err(|error| {
        Problem::bad_request("InvalidHeader", format!("X-Act-As-Team: {error}"))
    })?;
    Ok(caller.acting_as(&team)?)
}
