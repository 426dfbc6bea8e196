//! The connection pool, migrations, sealed secrets, and the Postgres that `fleetyard dev` starts.

mod local;
mod secret_refs;
mod vault;

use std::time::Duration;

use anyhow::Context;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{Connection, Executor, PgConnection, PgPool};
use uuid::Uuid;

pub use self::local::LocalPostgres;
pub use self::secret_refs::SecretRefs;
pub use self::vault::{SealingKey, Vault};

/// Migrates the database and opens a pool. Any number of replicas may do so at once.
pub async fn open(url: &str, max_connections: u32) -> anyhow::Result<PgPool> {
    let options: PgConnectOptions = url.parse().context("the database URL is not valid")?;
    let options = options.application_name("fleetyard");

    let mut connection = PgConnection::connect_with(&options).await.with_context(|| {
        format!("cannot connect to Postgres at {}:{}", options.get_host(), options.get_port())
    })?;
    connection.execute("SET client_min_messages = warning").await?;
    let mut migrator = sqlx::migrate!();
    // During a rolling upgrade, an older replica may restart on the newer schema.
    migrator.set_ignore_missing(true);
    migrator.run(&mut connection).await.context("cannot migrate the database")?;
    connection.close().await?;

    Ok(PgPoolOptions::new()
        .max_connections(max_connections)
        .acquire_timeout(Duration::from_secs(5))
        .after_connect(|connection, _| {
            // A frozen replica must not keep its locks.
            let setting = "SET idle_in_transaction_session_timeout = '5s'";
            Box::pin(async move { connection.execute(setting).await.map(drop) })
        })
        .connect_lazy_with(options))
}

pub async fn installation_id(pool: &PgPool) -> sqlx::Result<Uuid> {
    sqlx::query_scalar("SELECT id FROM installation").fetch_one(pool).await
}

/// Holds a lock on something that has no row of its own, until the transaction ends.
pub async fn lock_name(transaction: &mut PgConnection, name: &str) -> sqlx::Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))")
        .bind(name)
        .execute(transaction)
        .await
        .map(drop)
}

/// As [`lock_name`], but any number may hold it together.
pub async fn share_name(transaction: &mut PgConnection, name: &str) -> sqlx::Result<()> {
    sqlx::query("SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))")
        .bind(name)
        .execute(transaction)
        .await
        .map(drop)
}

/// Whether the database could not be reached, as opposed to refusing a statement.
pub fn is_outage(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed => true,
        // SQLSTATE classes: connection exception, insufficient resources, operator intervention.
        sqlx::Error::Database(error) => error
            .code()
            .is_some_and(|code| ["08", "53", "57"].iter().any(|class| code.starts_with(class))),
        _ => false,
    }
}
