//! The real binary, on a real Postgres, against the simulator, over HTTP.
//!
//! Tests marked `ignore` are the conformance tier; see `docs/testing.md`.

mod access;
mod aks;
mod api_rules;
mod azure_faults;
mod commands;
mod conformance;
mod crashes;
mod create;
mod delete;
mod generators;
mod harness;
mod jobs;
mod project;
mod queue;
mod sign_in;
mod simulator;
mod specs;
mod throttling;
