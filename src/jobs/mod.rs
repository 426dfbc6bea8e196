//! A durable queue in Postgres: ordered queues, fenced leases, stored plans, and waits that hold nothing.
//!
//! Steps are opaque here. A [`Handler`] plans a job and moves its steps.

mod changes;
mod handler;
pub mod idempotency;
mod job;
mod lease;
mod metrics;
mod plan;
mod queue;
mod turn;
mod worker;

pub use self::changes::Changes;
pub use self::handler::{Ending, Handler, Interrupted, Move, Planning};
pub use self::job::{Job, JobError, JobFilter, JobStatus, StepStatus};
pub use self::lease::{Assignment, Lease};
pub use self::plan::{Check, FieldChange, Plan, PlannedStep, Preview, StepPreview};
pub use self::queue::{NewJob, Part, Queue, WIND_DOWN};
pub use self::turn::ActiveStep;
pub use self::worker::Worker;
