//! Callers, their roles and teams, and the API keys that identify them.

mod caller;
mod keys;

pub use self::caller::{Caller, Denied, Role, Teams};
pub use self::keys::{ApiKey, IssuedKey, KEY_PREFIX, KeyRequest, Keys};
