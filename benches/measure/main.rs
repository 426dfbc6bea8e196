//! Speed and memory, each beside a baseline in the same run. `docs/performance.md` has the method.
//!
//! `cargo bench` runs everything, and `cargo bench -- NAME…` some of it. Linux only.

mod bootstrap;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/integration/harness/mod.rs"]
mod harness;
mod load;
mod usage;

#[tokio::main]
async fn main() {
    let asked: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if asked == [bootstrap::SERVE_BASELINE] {
        return bootstrap::serve_baseline().await;
    }
    let wants = |name: &str| asked.is_empty() || asked.iter().any(|word| word == name);
    println!("| Work | Measured | Target | Met |\n|---|---|---|---|");
    if wants("bootstrap") {
        bootstrap::run().await;
    }
}

fn report(work: &str, measured: String, target: &str, is_met: bool) {
    println!("| {work} | {measured} | {target} | {} |", if is_met { "yes" } else { "**no**" });
}
