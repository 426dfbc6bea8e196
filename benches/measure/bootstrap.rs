//! `/getnodebootstrapdata`, beside a bare route that only parses the same body.

use std::process::Command;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::routing::post;
use serde_json::Value;

use crate::harness::{Process, Yard, merged};
use crate::{load, report, usage};

pub const SERVE_BASELINE: &str = "serve-baseline";
const ROUTE: &str = "/getnodebootstrapdata";
const ROUNDS: usize = 5;
const ROUND: Duration = Duration::from_secs(2);

pub async fn serve_baseline() {
    let parse = async |body: Bytes| {
        drop(std::hint::black_box(serde_json::from_slice::<Value>(&body).unwrap()))
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("http://{}", listener.local_addr().unwrap());
    axum::serve(listener, Router::new().route(ROUTE, post(parse))).await.unwrap();
}

pub async fn run() {
    let example: Value =
        serde_json::from_str(include_str!("../../examples/node-bootstrap.json")).unwrap();
    let stock = merged(
        example.clone(),
        &serde_json::json!({"OSSKU": "StockUbuntu", "AgentPoolProfile": {"distro": "CustomizedImage"}}),
    );
    let mut bodies = vec![("the example", example), ("the example, for a stock image", stock)];
    if std::env::var_os("FLEETYARD_REFERENCE_DIR").is_some() {
        bodies.insert(
            0,
            (
                "as AgentBaker's client sends it",
                crate::harness::reference_json("bootstrap/cases/e2e-base/request.json"),
            ),
        );
    }

    let yard = Yard::new().await;
    let fleetyard = yard.replica().await;
    let mut baseline =
        Process::spawn(Command::new(std::env::current_exe().unwrap()).arg(SERVE_BASELINE));
    let baseline_url = baseline.url_after("http://").await;
    for (name, body) in bodies {
        let request = load::request("POST", ROUTE, "", &body.to_string());
        let rate = async |url: &str| {
            let request = request.clone();
            load::rate(url, ROUND, move || request.clone()).await
        };
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            ours.push(rate(&fleetyard.url).await);
            theirs.push(rate(&baseline_url).await);
        }
        let (ours, theirs) = (load::median(ours), load::median(theirs));
        report(
            &format!("Node bootstrap: {name}"),
            format!("{:.2} of the baseline ({ours:.0} and {theirs:.0} a second)", ours / theirs),
            "0.5",
            ours / theirs >= 0.5,
        );
    }
    let peak = usage::peak_memory_mib(&fleetyard.process);
    report("Node bootstrap: peak memory", format!("{peak:.0} MiB"), "50 MiB", peak < 50.0);
}
