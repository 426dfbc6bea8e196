//! Who may do what.

mod audit;
mod every_route;
mod keys;
mod oidc;
mod policy;

use serde_json::{Value, json};

use crate::harness::*;
