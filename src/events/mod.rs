//! The audit trail and webhooks. An entry or an event commits with the change that it describes, or not at all.

mod audit;
mod delivery;
mod outbox;
mod webhook;

pub use self::audit::{Actor, AuditEntry, AuditFilter, AuditRecord, audit};
pub use self::delivery::Courier;
pub use self::outbox::{Event, emit};
pub use self::webhook::Webhook;
