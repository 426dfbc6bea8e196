//! Callers that each wait on their own job at one replica, while another replica changes the jobs.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use crate::harness::*;
use crate::load::{self, CONNECTIONS};
use crate::report;

const WAITERS: usize = 5000;
const BETWEEN_CHANGES: Duration = Duration::from_millis(4);

pub async fn run() {
    let yard = Yard::new().await;
    let (waiting_at, changing_at) = (yard.held_replica().await, yard.held_replica().await);
    let create = async |number| {
        let job = changing_at.begin_create(&spec(&format!("c{number}"))).await;
        (changing_at.get(&job).await.header("etag"), job)
    };
    let jobs: Vec<_> = stream::iter(0..WAITERS).map(create).buffered(CONNECTIONS).collect().await;
    let mut waiters = Vec::new();
    for (etag, job) in &jobs {
        let headers =
            format!("Authorization: Bearer {}\r\nIf-None-Match: {etag}\r\n", yard.admin_key);
        let mut stream = BufReader::new(
            TcpStream::connect(waiting_at.url.trim_start_matches("http://")).await.unwrap(),
        );
        stream
            .write_all(&load::request("GET", &format!("{job}?wait=60"), &headers, ""))
            .await
            .unwrap();
        waiters.push(tokio::spawn(async move {
            load::read_reply(&mut stream).await;
            Instant::now()
        }));
    }
    tokio::time::sleep(Duration::from_secs(3)).await;
    let connections = sqlx::query_scalar(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()",
    );
    let connections: i64 = connections.fetch_one(&yard.db).await.unwrap();

    let (mut ticks, mut changes) = (tokio::time::interval(BETWEEN_CHANGES), Vec::new());
    for (_, job) in jobs {
        ticks.tick().await;
        let (api, asked_at) = (Api::clone(&changing_at), Instant::now());
        changes.push((asked_at, tokio::spawn(async move { api.cancel(&job).await })));
    }
    let mut delays = Vec::new();
    for (waiter, (asked_at, change)) in waiters.into_iter().zip(changes) {
        change.await.unwrap();
        delays.push(
            waiter
                .await
                .unwrap()
                .checked_duration_since(asked_at)
                .expect("it was answered before its change")
                .as_secs_f64()
                * 1000.0,
        );
    }
    let p99 = load::percentile(delays, 99);
    let measured = format!("woken in {p99:.0} ms (p99); {connections} database connections in all");
    report(
        "5,000 callers on `?wait`",
        measured,
        "250 ms; none of their own",
        p99 <= 250.0 && connections < 50,
    );
}
