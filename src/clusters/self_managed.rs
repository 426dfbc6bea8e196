//! A self-managed cluster's part of its row.

use serde::Deserialize;
use serde_json::Value;
use sqlx::types::Json;
use sqlx::{PgConnection, PgExecutor};
use uuid::Uuid;

use super::Clusters;
use super::record::Record;
use crate::self_managed::{Authority, Memory, Part, SelfManagedSpec, Shown, Subject};

impl Record {
    pub fn shown(&self) -> Shown {
        self.observed
            .as_ref()
            .and_then(|observed| Shown::deserialize(observed).ok())
            .unwrap_or_default()
    }

    /// `spec` may be a job's own copy.
    pub fn subject<'a>(&'a self, spec: &'a SelfManagedSpec, shown: &'a Shown) -> Subject<'a> {
        Subject { record: self.id, name: &self.spec.name, spec, memory: &self.self_managed, shown }
    }

    /// The caller holds the row's lock.
    pub async fn store_self_managed(
        transaction: &mut PgConnection,
        id: Uuid,
        memory: &Memory,
    ) -> sqlx::Result<()> {
        sqlx::query("UPDATE clusters SET self_managed = $2 WHERE id = $1")
            .bind(id)
            .bind(Json(memory))
            .execute(transaction)
            .await
            .map(drop)
    }

    pub async fn store_part(
        db: impl PgExecutor<'_>,
        id: Uuid,
        part: &Part,
        resource: &Value,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE clusters SET observed = coalesce(observed, '{}') || jsonb_build_object($2, $3) WHERE id = $1",
        );
        statement.bind(id).bind(part.key()).bind(resource).execute(db).await.map(drop)
    }
}

impl Clusters {
    pub(super) async fn authority_of(&self, record: &Record) -> sqlx::Result<Option<Authority>> {
        let sealed = self
            .vault
            .open(&self.pool, record.id, record.self_managed.authority.as_slice())
            .await?;
        let authority = sealed.values().next().map(|text| serde_json::from_str(text));
        authority.transpose().map_err(|error| sqlx::Error::Decode(error.into()))
    }
}
