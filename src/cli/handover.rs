//! How one release hands the service over to the next, so that some replica is ready throughout.

use std::time::Duration;

use sqlx::PgPool;
use tokio::time::{Instant, sleep};

use crate::db;
use crate::input::Pace;

/// How long older replicas go on serving beside a new one, so that a load balancer can find the new
/// one ready. It is two of Kubernetes' default probe periods.
const OVERLAP: Duration = Duration::from_secs(20);
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// Raises the stored format to this release's, once the older replicas have gone or the overlap has
/// passed. This replica must be answering requests meanwhile.
pub async fn take_over(pool: &PgPool, pace: Pace) {
    let overlap_ends = Instant::now() + pace.real(OVERLAP);
    let try_to_take_over = async || {
        if Instant::now() < overlap_ends && db::older_replica_is_serving(pool).await? {
            tracing::info!("serving beside replicas of an older release, which still run the jobs");
            return Ok(false);
        }
        db::raise_format(pool).await.map(|()| true)
    };
    loop {
        match try_to_take_over().await {
            Ok(true) => return,
            Ok(false) => {}
            Err(error) => tracing::warn!(%error, "cannot raise the stored format"),
        }
        sleep(CHECK_EVERY).await;
    }
}

/// Returns once a newer release has taken over, with the error that says so.
pub async fn until_outdated(pool: &PgPool) -> anyhow::Error {
    loop {
        sleep(CHECK_EVERY).await;
        if let Ok(Err(error)) = db::stored_format(pool).await.map(db::require_known) {
            return error;
        }
    }
}
