//! Callers, their roles and teams, the keys and tokens that identify them, and what teams may ask for.

mod caller;
mod keys;
mod oidc;
mod policy;

pub use self::caller::{Caller, Denied, Role, Teams};
pub use self::keys::{ApiKey, IssuedKey, KEY_PREFIX, KeyRequest, Keys};
pub use self::oidc::{Oidc, OidcSettings, TokenError};
pub use self::policy::{Footprint, Policy, TeamPolicy};
