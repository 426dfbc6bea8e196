//! The observer keeps clusters' `status` fresh between jobs. It changes nothing in any cluster, and
//! spends only the part of Azure's request budget that jobs have left.

mod lists;
mod visits;

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::service::Clusters;

const POLLS_PER_INTERVAL: u32 = 5;

pub struct Observer {
    pub clusters: Clusters,
    /// How often each cluster is observed. It is in Azure's time, which the simulator can speed up.
    pub interval: Duration,
}

impl Observer {
    pub async fn run(self, shutdown: CancellationToken) {
        let interval = self.clusters.azure.pace.real(self.interval);
        let both = async {
            tokio::join!(
                repeat(interval, || self.clusters.read_due_lists(interval)),
                repeat(interval, || self.clusters.pay_due_visits(interval))
            )
        };
        shutdown.run_until_cancelled(both).await;
    }
}

async fn repeat<Round: Future<Output = sqlx::Result<()>>>(
    interval: Duration,
    round: impl Fn() -> Round,
) {
    loop {
        tokio::time::sleep(interval / POLLS_PER_INTERVAL).await;
        if let Err(error) = round().await {
            tracing::warn!(%error, "cannot look for due observations");
        }
    }
}
