//! Clusters' own API servers: ways in to them, and requests on raw JSON.

mod access;
mod client;
pub mod config_connector;
mod error;
mod google;
mod manifest;
mod object;
mod reach;

pub use self::access::{Access, Credential};
pub use self::client::Client;
pub use self::error::Error;
pub use self::google::{Google, GoogleSettings};
pub use self::manifest::Manifest;
pub use self::object::{Collection, ObjectRef};
pub use self::reach::Reach;
