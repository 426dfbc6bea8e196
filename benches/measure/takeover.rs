use std::time::Instant;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::harness::*;
use crate::report;

/// The replica is stopped while it holds the job, waiting for Azure's answer to the read before its write.
pub async fn run() {
    for (how, signal) in [("killed", Signal::SIGKILL), ("frozen", Signal::SIGSTOP)] {
        let (yard, first) = Yard::start().await;
        for fault in [json!({}), json!({"slowBy": SPEED})] {
            yard.azure.on("GET", "/managedClusters/", fault).await;
        }
        let job = first.begin_create(&spec("a")).await;
        yard.azure.has_received(2, "GET", "/managedClusters/").await;
        first.process.signal(signal);
        let (stopped_at, second) = (Instant::now(), yard.replica().await);
        yard.azure.has_received(1, "PUT", "/managedClusters/").await;
        let seconds = stopped_at.elapsed().as_secs_f64();

        let finished = second.succeeds(&job).await;
        if signal == Signal::SIGSTOP {
            first.process.signal(Signal::SIGCONT);
            eventually("the thawed turn to end", async || {
                first.process.output().contains("another worker has taken").then_some(())
            })
            .await;
        }
        let strays = yard.azure.cluster_puts().await.len() - 1
            + usize::from(second.get(&job).await.body != finished);
        report(
            &format!("A replica is {how}"),
            format!("another goes on after {seconds:.1} s; {strays} stray writes"),
            "10 s; none",
            seconds <= 10.0 && strays == 0,
        );
    }
}
