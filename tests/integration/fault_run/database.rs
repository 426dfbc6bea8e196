//! A Postgres that can be stopped, behind a TCP port that stays the same.

use std::net::SocketAddr;

use fleetyard::db::LocalPostgres;
use tempfile::TempDir;
use tokio::net::{TcpListener, UnixStream};
use tokio_util::task::AbortOnDropHandle;

use crate::harness::eventually;

pub struct Database {
    running: Option<(AbortOnDropHandle<()>, LocalPostgres)>,
    address: SocketAddr,
    folder: TempDir,
}

impl Database {
    pub async fn new() -> Self {
        let mut database = Self {
            running: None,
            address: ([127, 0, 0, 1], 0).into(),
            folder: tempfile::tempdir().unwrap(),
        };
        database.start().await;
        database
    }

    pub fn url(&self) -> String {
        format!("postgres://fleetyard@{}/postgres?sslmode=disable", self.address)
    }

    pub fn stop(&mut self) {
        self.running = None;
    }

    pub async fn start(&mut self) {
        let server = LocalPostgres::start(self.folder.path()).await.unwrap();
        let socket = format!("{}/.s.PGSQL.5432", server.url("").split_once("host=").unwrap().1);
        let listener =
            eventually("the port to be free", async || TcpListener::bind(self.address).await.ok())
                .await;
        self.address = listener.local_addr().unwrap();
        let relay = tokio::spawn(async move {
            while let Ok((mut client, _)) = listener.accept().await {
                let socket = socket.clone();
                tokio::spawn(async move {
                    client.set_nodelay(true)?;
                    tokio::io::copy_bidirectional(
                        &mut client,
                        &mut UnixStream::connect(socket).await?,
                    )
                    .await
                });
            }
        });
        self.running = Some((AbortOnDropHandle::new(relay), server));
    }
}
