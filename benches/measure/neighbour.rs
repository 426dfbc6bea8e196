//! The burst again, while another client uses half of each limit that it needs.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::Value;

use crate::burst::{Burst, SPEED};
use crate::harness::*;
use crate::report;

/// A call that was on its way when the 429 was sent cannot be called back. On the clock.
const IN_FLIGHT: f64 = 0.05;

pub async fn run() {
    let yard = Yard::at_speed(SPEED).await;
    let azure = yard.azure.api.clone();
    let aks = format!("/subscriptions/{SUBSCRIPTION}/providers/Microsoft.ContainerService");
    // Each is a share of a limit's burst, taken at once, and of its rate. The last two count as reads too.
    let loads = [
        (Method::PUT, group_path("neighbour"), 100, 5.0),
        (Method::GET, group_path("neighbour"), 25, 11.0),
        (Method::GET, format!("{aks}/managedClusters"), 0, 0.5),
        (Method::GET, format!("{aks}/locations/westeurope/operations/0"), 100, 1.0),
    ];
    let neighbour = join_all(loads.map(async |(method, path, burst, per_second)| {
        let mut ticks = tokio::time::interval(Duration::from_secs_f64(1.0 / per_second / SPEED));
        for sent in 0.. {
            if sent >= burst {
                ticks.tick().await;
            } else {
                ticks.reset();
            }
            azure
                .send(
                    method.clone(),
                    &format!("{path}?api-version=1"),
                    r#"{"location": "westeurope"}"#,
                )
                .await;
        }
    }));

    // The simulator keeps only its latest requests.
    let mut ours = BTreeMap::new();
    let mut collect = async || {
        let log = azure.get("/_simulator/requests").await.expect(200);
        let own = items(&log).iter().filter(|call| {
            call["userAgent"].as_str().is_some_and(|agent| agent.starts_with("fleetyard"))
        });
        ours.extend(own.map(|call| (at(call).to_bits(), call.clone())));
    };
    let work = async {
        let burst = Burst::post(yard, 1000).await;
        loop {
            let outcome = tokio::time::timeout(Duration::from_secs(15), burst.finish()).await;
            collect().await;
            if let Ok(outcome) = outcome {
                return outcome;
            }
        }
    };
    let outcome = tokio::select! { outcome = work => outcome, _ = neighbour => unreachable!() };

    let refused = Vec::from_iter(ours.values().filter(|call| call["status"] == 429));
    let is_early = |call: &&Value| {
        refused.iter().any(|refusal| {
            let pause = text(&refusal["retryAfter"]).parse::<f64>().unwrap() / SPEED;
            call["method"] == refusal["method"]
                && (IN_FLIGHT..pause).contains(&(at(call) - at(refusal)))
        })
    };
    let early = ours.values().filter(is_early).count();
    let measured = format!(
        "{} succeeded, in {:.0} s*; {} 429s, and {early} calls before their Retry-After",
        outcome.succeeded,
        outcome.done_after,
        refused.len()
    );
    report(
        "1,000 creates, beside a client that uses half the limits",
        measured,
        "all; none early",
        outcome.succeeded == 1000 && early == 0,
    );
}

fn at(call: &Value) -> f64 {
    call["at"].as_f64().unwrap()
}
