//! The one way in for a change: authorise, validate, then store the spec, the job, the idempotency
//! record and the audit entry in one transaction. Accepting makes no call to Azure.
//!
//! A dry run takes the same path, and rolls the transaction back.

mod admission;
mod admit;
pub(super) mod fleet;
mod gitops;
mod policy;
pub(super) mod request;
mod review;
mod specify;
pub(super) mod submit;
