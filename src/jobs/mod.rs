//! A durable queue in Postgres: ordered queues, fenced leases, stored plans, and waits that hold nothing.
//!
//! Steps are opaque here. A [`Handler`] plans a job and moves its steps.
//!
//! Any job can have children, which are ordinary jobs that name it as their parent. A parent has a queue
//! of its own, so while it waits, for a child or for a time, it stands before no other job.

mod changes;
mod handler;
pub mod idempotency;
mod job;
mod lease;
mod metrics;
mod plan;
mod queue;
mod turn;
mod warning;
mod worker;

pub use self::changes::Changes;
pub use self::handler::{Ending, Handler, Interrupted, Move, Planning};
pub use self::job::{Job, JobError, JobFilter, JobStatus, StepStatus};
pub use self::lease::{Assignment, Lease};
pub use self::plan::{Check, CheckStatus, FieldChange, Plan, PlannedStep, Preview, StepPreview};
pub use self::queue::{NewJob, Queue, WIND_DOWN};
pub use self::turn::ActiveStep;
pub use self::warning::Warning;
pub use self::worker::Worker;
