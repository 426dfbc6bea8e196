//! One extractor for each role. A handler gets its caller only from these.

use axum::extract::FromRequestParts;

use axum::http::request::Parts;

use crate::access::{Caller, Role};
use crate::api::App;
use crate::api::problem::Problem;

macro_rules! role_extractor {
    ($role:ident) => {
        pub struct $role(pub Caller);

        impl FromRequestParts<App> for $role {
            type Rejection = Problem;

            async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
                app.require_database()?;
                app.gate.admit(&parts.headers, Role::$role).await.map(Self)
            }
        }
    };
}

role_extractor!(Viewer);
role_extractor!(Operator);
role_extractor!(Admin);

/// Admits anyone, unless the operator has required authentication on AgentBaker's routes.
pub struct AgentBakerClient;

impl FromRequestParts<App> for AgentBakerClient {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        if app.bootstrap_needs_auth {
            app.gate.admit(&parts.headers, Role::Viewer).await?;
        }
        Ok(Self)
    }
}
