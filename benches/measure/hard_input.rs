//! Memory under bodies that are made to hurt, beside a replica that gets ordinary ones.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use reqwest::Method;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use crate::harness::{Api, Yard, bombs, spec};
use crate::{report, usage};

const AT_ONCE: usize = 32;
const SLOW_CLIENTS: usize = 500;

async fn post_many(api: &Api, body: &str) {
    join_all((0..AT_ONCE).map(|_| api.send(Method::POST, "/clusters?dryRun=true", body))).await;
}

pub async fn run() {
    let yard = Yard::new().await;
    let (ordinary, bombed, starved) = tokio::join!(yard.replica(), yard.replica(), yard.replica());
    post_many(&ordinary, &spec("a").to_string()).await;
    let usual = usage::peak_memory_mib(&ordinary.process);
    let compared = |peak: f64| {
        format!("{:.1} times an ordinary peak ({peak:.0} and {usual:.0} MiB)", peak / usual)
    };

    let mut slowest = Duration::ZERO;
    for (bomb, _) in bombs() {
        for api in [&*bombed, &bombed.with("content-type", "application/yaml")] {
            let started = Instant::now();
            post_many(api, &bomb).await;
            slowest = slowest.max(started.elapsed() / AT_ONCE as u32);
        }
    }
    let peak = usage::peak_memory_mib(&bombed.process);
    report(
        "Bombs, 32 at once",
        format!("{}; {slowest:.0?} each at most", compared(peak)),
        "512 MiB",
        peak < 512.0,
    );

    let start = "POST /getnodebootstrapdata HTTP/1.1\r\nHost: a\r\nContent-Length: 1000001\r\n\r\n";
    let (unfinished, mut held) = (start.to_owned() + &" ".repeat(1_000_000), Vec::new());
    for _ in 0..SLOW_CLIENTS {
        let mut stream =
            TcpStream::connect(starved.url.trim_start_matches("http://")).await.unwrap();
        stream.write_all(unfinished.as_bytes()).await.unwrap();
        held.push(stream);
    }
    post_many(&starved, &spec("a").to_string()).await;
    let peak = usage::peak_memory_mib(&starved.process);
    report("500 clients that stop 1 MB into a body", compared(peak), "512 MiB", peak < 512.0);
}
