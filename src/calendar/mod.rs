//! The hours that a cluster's owners choose: maintenance windows, freezes, and cron lines.
//!
//! Everything here is a pure function of a given time, so that every replica reaches the same
//! answer. A job decides when to start by the database's clock. Validation and dry runs use the
//! replica's own clock.

mod cron;
mod freeze;
mod limits;
mod maintenance;
mod power;
mod window;
mod zone;

pub use self::cron::CronLine;
pub use self::freeze::Freeze;
pub use self::limits::{GRACE, Limits, Opening};
pub use self::maintenance::Maintenance;
pub use self::power::{Power, PowerEvent};
pub use self::window::{Day, Length, TimeOfDay, Window};
pub use self::zone::Zone;
