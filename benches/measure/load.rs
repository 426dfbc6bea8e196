//! A load generator that does as little as it can, since it shares the machine with what it measures.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

pub const CONNECTIONS: usize = 32;

pub fn request(method: &str, path: &str, headers: &str, body: &str) -> Vec<u8> {
    format!(
        "{method} {path} HTTP/1.1\r\nHost: localhost\r\n{headers}Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .into()
}

/// Successful replies a second. Any other reply ends the run.
pub async fn rate(
    url: &str,
    span: Duration,
    next_request: impl Fn() -> Vec<u8> + Send + Sync + 'static,
) -> f64 {
    let (started, next_request) = (Instant::now(), Arc::new(next_request));
    let connections = (0..CONNECTIONS).map(|_| {
        let (address, next_request) =
            (url.trim_start_matches("http://").to_owned(), next_request.clone());
        tokio::spawn(async move {
            let (mut stream, mut replies) =
                (BufReader::new(TcpStream::connect(address).await.unwrap()), 0);
            while started.elapsed() < span {
                stream.write_all(&next_request()).await.unwrap();
                read_reply(&mut stream).await;
                replies += 1;
            }
            replies
        })
    });
    let replies: u32 = join_all(connections).await.into_iter().map(Result::unwrap).sum();
    f64::from(replies) / started.elapsed().as_secs_f64()
}

pub async fn read_reply(stream: &mut BufReader<TcpStream>) {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert!(stream.read_line(&mut head).await.unwrap() > 0);
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    stream.read_exact(&mut body).await.unwrap();
    assert!(head.starts_with("HTTP/1.1 20"), "{head}{}", String::from_utf8_lossy(&body));
}

pub fn median(values: Vec<f64>) -> f64 {
    percentile(values, 50)
}

pub fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}
