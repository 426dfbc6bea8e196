//! Keeps a release away from data that a newer one has stored, and that it would misread or drop.

use anyhow::ensure;
use sqlx::PgExecutor;

/// The layout of all stored JSON: specs, memories, and jobs with their steps. A release that stores
/// a new field or variant raises it, and still reads every earlier format.
pub const FORMAT: i16 = 2;

/// For a replica that is ready to serve, since it sends any older ones away.
pub async fn raise_format(db: impl PgExecutor<'_>) -> anyhow::Result<()> {
    let query = sqlx::query_scalar(
        "UPDATE installation SET format = greatest(format, $1) RETURNING format",
    );
    require_known(query.bind(FORMAT).fetch_one(db).await?)
}

pub async fn stored_format(db: impl PgExecutor<'_>) -> sqlx::Result<i16> {
    sqlx::query_scalar("SELECT format FROM installation").fetch_one(db).await
}

pub fn require_known(format: i16) -> anyhow::Result<()> {
    ensure!(
        format <= FORMAT,
        "a newer Fleetyard has taken the database to format {format}, and this one knows up to {FORMAT}; \
         run the newer one, or restore a backup from before it"
    );
    Ok(())
}
