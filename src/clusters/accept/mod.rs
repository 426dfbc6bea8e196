//! Every change to a cluster is accepted here. A request is authorised and validated, and then the
//! spec, the job, the idempotency record and the audit entry are stored in one transaction.
//! Accepting makes no call to Azure.
//!
//! A dry run takes the same path, and rolls the transaction back.
//!
//! Start reading at `submit`, which holds the transaction. `admit` then picks the rules for the kind
//! of request: `specify` for a `POST` or `PATCH`, `replace` for a `PUT`, and `gitops` for a change to
//! one configuration. `review` finds what a new spec would destroy, and stores that spec.

pub(super) mod admission;
mod admit;
mod demands;
pub(super) mod fleet;
mod gitops;
mod kept;
mod planner;
mod policy;
mod replace;
pub(super) mod request;
mod review;
pub(super) mod schedule;
mod specify;
pub(super) mod submit;
mod templated;
mod timing;
mod undo;
mod waiting_put;
