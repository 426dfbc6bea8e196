use std::time::Duration;

use axum::Router;
use axum::routing::get;
use fleetyard::api::Limits;
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use crate::harness::*;

const WITH_BODIES: [&str; 5] =
    ["/clusters", "/rollouts", "/convert/rancher", "/convert/kops", "/api-keys"];

#[tokio::test]
async fn a_small_body_that_would_grow_huge_is_refused_on_every_route() {
    let (_yard, api) = Yard::start().await;
    for (bomb, cause) in bombs() {
        let as_yaml = api.with("content-type", "application/yaml");
        let is_json = bomb.starts_with(['{', '[']);
        let json_routes = WITH_BODIES.into_iter().filter(|path| is_json && !path.ends_with("kops"));
        for (path, api) in WITH_BODIES
            .map(|path| (path, &as_yaml))
            .into_iter()
            .chain(json_routes.map(|path| (path, &*api)))
        {
            let problem =
                api.send(Method::POST, path, bomb.clone()).await.problem(400, "InvalidSyntax");
            assert!(text(&problem["detail"]).len() < 1000);
            assert_mentions(&problem["detail"], cause);
        }
        assert_eq!(api.send(Method::POST, "/getnodebootstrapdata", bomb).await.status, 400);
    }
}

async fn send_raw(api: &Api, start: &str) -> TcpStream {
    let mut stream = TcpStream::connect(api.url.trim_start_matches("http://")).await.unwrap();
    stream.write_all(start.as_bytes()).await.unwrap();
    stream
}

/// All that comes before the server hangs up.
async fn last_words(mut stream: TcpStream) -> String {
    let mut bytes = Vec::new();
    let hung_up = tokio::time::timeout(Duration::from_secs(120), stream.read_to_end(&mut bytes));
    drop(hung_up.await.expect("the connection stayed open"));
    String::from_utf8_lossy(&bytes).into()
}

#[tokio::test]
async fn slow_clients_are_cut_off_and_crowd_out_no_ordinary_request() {
    let (yard, api) = Yard::start().await;
    let head = format!(
        "POST /clusters HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {}\r\n",
        yard.admin_key
    );
    let silent = send_raw(&api, "").await;
    let endless_head = send_raw(&api, &head).await;
    let endless_body = send_raw(&api, &format!("{head}Content-Length: 9\r\n\r\n{{")).await;
    let mut hoarders = Vec::new();
    let large = spec("large").to_string() + &" ".repeat(1_040_000);
    let send_large = async || api.send(Method::POST, "/clusters?dryRun=true", large.clone()).await;
    let refusal = eventually("the room to run out", async || {
        let unfinished = format!("{head}Content-Length: 1000001\r\n\r\n{}", " ".repeat(1_000_000));
        for _ in 0..if hoarders.is_empty() { 64 } else { 1 } {
            hoarders.push(send_raw(&api, &unfinished).await);
        }
        Some(send_large().await).filter(|reply| reply.status != 200)
    })
    .await;
    refusal.problem(503, "TooBusy");
    api.create("ordinary").await;
    let for_a_node = super::example("node-bootstrap.json") + &" ".repeat(1_000_000);
    api.send(Method::POST, "/getnodebootstrapdata", for_a_node).await.expect(200);

    let huge_head = send_raw(&api, &format!("{head}X: {}", "x".repeat(65 * 1024))).await;
    assert!(last_words(huge_head).await.starts_with("HTTP/1.1 431"));
    assert_eq!([last_words(silent).await, last_words(endless_head).await], ["", ""]);
    assert!(last_words(endless_body).await.contains("BodyTooSlow"));
    for hoarder in hoarders {
        last_words(hoarder).await;
    }
    send_large().await.expect(200);
}

/// The listener alone, with one route whose reply never fits in a socket's buffers.
async fn listen(limits: Limits) -> Api {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let api = Api::new(format!("http://{}", listener.local_addr().unwrap()));
    let router = Router::new()
        .route("/small", get(async || "small"))
        .route("/huge", get(async || vec![b' '; 64 << 20]));
    tokio::spawn(fleetyard::api::serve(listener, router, limits, CancellationToken::new()));
    api
}

#[tokio::test]
async fn a_reader_that_stalls_loses_its_connection() {
    let api = listen(Limits { connections: 1, patience: Duration::from_secs(2) }).await;
    let stalled = send_raw(&api, "GET /huge HTTP/1.1\r\nHost: a\r\n\r\n").await;
    // The only place is free again once the stalled reader has been cut off.
    let next = send_raw(&api, "GET /small HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n").await;
    assert!(last_words(next).await.ends_with("small"));
    assert!(last_words(stalled).await.len() < 64 << 20);
}

#[tokio::test]
async fn a_connection_past_the_cap_waits_until_a_place_is_free() {
    let api = listen(Limits { connections: 1, patience: Duration::from_hours(1) }).await;
    let request = "GET /small HTTP/1.1\r\nHost: a\r\n\r\n";
    let mut first = send_raw(&api, "").await;
    let mut second = send_raw(&api, request).await;
    // Without the cap, the second would be answered long before the first has had these replies.
    for _ in 0..20 {
        first.write_all(request.as_bytes()).await.unwrap();
        assert!(first.read(&mut [0; 1024]).await.unwrap() > 0);
    }
    assert!(second.try_read(&mut [0; 1024]).is_err());
    drop(first);
    assert!(second.read(&mut [0; 1024]).await.unwrap() > 0);
}
