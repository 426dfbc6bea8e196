//! What AKS and self-managed clusters both say of their nodes. Neither kind imports the other.

mod linux;
mod pool;
mod summary;

pub use self::linux::Linux;
pub use self::pool::{AZURES_PREFIX, PoolName, Taint, read_zones};
pub use self::summary::{PoolStatus, Summary};
