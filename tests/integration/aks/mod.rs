//! An AKS cluster's life after its create.

mod adopt;
mod changes;
mod drift;
mod interruptions;
mod pools;
mod preflight;
mod rancher;
pub mod sequences;
mod surroundings;
mod upgrades;

use serde_json::{Value, json};

use crate::harness::*;

/// Upgrades take a quarter of an hour each in Azure's time.
const FAST: f64 = 2000.0;

async fn start() -> (Yard, Replica) {
    let yard = Yard::at_speed(FAST).await;
    let replica = yard.replica().await;
    (yard, replica)
}

fn aks_spec(name: &str, aks: Value) -> Value {
    spec_with(name, json!({"aks": aks}))
}

/// With a running cluster called `demo`.
async fn start_with(aks: Value) -> (Yard, Replica) {
    let (yard, api) = start().await;
    api.create_from(&aks_spec("demo", aks)).await;
    (yard, api)
}

fn demo() -> String {
    cluster_path("demo", "demo")
}

/// Each write's method and the end of its path.
fn brief(writes: &[Value]) -> Vec<String> {
    let last = |write: &Value| text(&write["path"]).rsplit('/').next().unwrap().to_owned();
    writes.iter().map(|write| format!("{} {}", text(&write["method"]), last(write))).collect()
}

fn failure(code: &str) -> Value {
    json!({"failWith": {"code": code, "message": "Scripted."}})
}
