//! A cluster's row.

use serde_json::Value;
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::{ClusterSpec, Error, Phase};
use crate::aks::{Condition, Owner, Seen};
use crate::input::Name;

#[derive(Debug, FromRow)]
pub(super) struct Record {
    pub id: Uuid,
    #[sqlx(json)]
    pub spec: ClusterSpec,
    pub generation: i64,
    pub owned: bool,
    #[sqlx(json(nullable))]
    pub observed: Option<Seen>,
}

/// Follows the spec, and differs between two clusters that bore one name.
pub(super) fn etag(cluster: Uuid, generation: i64) -> String {
    format!("{}-{generation}", cluster.simple())
}

impl Record {
    pub fn etag(&self) -> String {
        etag(self.id, self.generation)
    }

    /// `spec` is a job's own copy, which says where that job's resource is.
    pub fn owner(&self, spec: &ClusterSpec) -> Owner {
        Owner {
            cluster_id: self.id,
            resource: spec.resource_id(),
            claimed: self.owned,
            resource_uid: self.observed.as_ref().and_then(|seen| seen.resource_uid.clone()),
        }
    }

    pub async fn find(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<Option<Self>> {
        sqlx::query_as("SELECT * FROM clusters WHERE id = $1").bind(id).fetch_optional(db).await
    }

    /// Holding this lock gives the cluster's jobs their order.
    pub async fn lock(transaction: &mut PgConnection, name: &Name) -> sqlx::Result<Option<Self>> {
        let query = sqlx::query_as("SELECT * FROM clusters WHERE name = $1 FOR NO KEY UPDATE");
        query.bind(name).fetch_optional(transaction).await
    }

    pub async fn insert(transaction: &mut PgConnection, spec: &ClusterSpec) -> Result<Self, Error> {
        let inserted = sqlx::query_as(
            "INSERT INTO clusters (id, name, team, spec, resource_key) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT DO NOTHING RETURNING *",
        )
        .bind(Uuid::now_v7())
        .bind(&spec.name)
        .bind(&spec.team)
        .bind(Json(spec))
        .bind(spec.resource_id().key())
        .fetch_optional(&mut *transaction)
        .await?;
        if let Some(record) = inserted {
            return Ok(record);
        }
        let name_taken = sqlx::query_scalar("SELECT EXISTS (SELECT FROM clusters WHERE name = $1)");
        Err(if name_taken.bind(&spec.name).fetch_one(transaction).await? {
            Error::NameTaken(spec.name.clone())
        } else {
            Error::ResourceTaken(spec.resource_id().into())
        })
    }

    /// The caller holds the row's lock.
    pub async fn set_spec(
        &mut self,
        transaction: &mut PgConnection,
        spec: ClusterSpec,
    ) -> Result<(), Error> {
        if spec == self.spec {
            return Ok(());
        }
        sqlx::query("UPDATE clusters SET spec = $2, team = $3, resource_key = $4, generation = generation + 1 WHERE id = $1")
            .bind(self.id)
            .bind(Json(&spec))
            .bind(&spec.team)
            .bind(spec.resource_id().key())
            .execute(&mut *transaction)
            .await
            .map_err(|error| match error.as_database_error() {
                Some(cause) if cause.is_unique_violation() => Error::ResourceTaken(spec.resource_id().into()),
                _ => error.into(),
            })?;
        if spec.team != self.spec.team {
            sqlx::query(
                "WITH moved AS (UPDATE jobs SET team = $2 WHERE queue = $1)
                 UPDATE audit SET team = $2 WHERE cluster_id = $1",
            )
            .bind(self.id)
            .bind(&spec.team)
            .execute(transaction)
            .await?;
        }
        self.spec = spec;
        self.generation += 1;
        Ok(())
    }

    pub async fn claim(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<()> {
        sqlx::query("UPDATE clusters SET owned = true WHERE id = $1")
            .bind(id)
            .execute(db)
            .await
            .map(drop)
    }

    /// After a create that Azure never showed any trace of.
    pub async fn release_if_never_seen(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<()> {
        let statement =
            sqlx::query("UPDATE clusters SET owned = false WHERE id = $1 AND observed IS NULL");
        statement.bind(id).execute(db).await.map(drop)
    }

    /// `cluster` is as Azure showed it; none when it is gone.
    pub async fn observe(
        db: impl PgExecutor<'_>,
        id: Uuid,
        cluster: Option<&Value>,
    ) -> sqlx::Result<()> {
        let phase =
            cluster.map_or(Some(Phase::Missing), |cluster| Condition::of(cluster).map(Phase::from));
        sqlx::query(
            "UPDATE clusters SET observed = $2, observed_at = now(), idle_phase = coalesce($3, idle_phase) WHERE id = $1",
        )
        .bind(id)
        .bind(Json(cluster.map(Seen::of).unwrap_or_default()))
        .bind(phase)
        .execute(db)
        .await
        .map(drop)
    }

    /// Stores the minor version that Azure chose, where the request left that to Azure.
    pub async fn learn_default_version(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<()> {
        sqlx::query(
            r"UPDATE clusters
              SET generation = generation + 1,
                  spec = jsonb_set(spec, '{aks,kubernetesVersion}',
                                   to_jsonb(substring(observed->>'kubernetesVersion' FROM '^\d+\.\d+')))
              WHERE id = $1 AND spec#>>'{aks,kubernetesVersion}' IS NULL AND observed->>'kubernetesVersion' IS NOT NULL",
        )
        .bind(id)
        .execute(db)
        .await
        .map(drop)
    }

    pub async fn remove(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM clusters WHERE id = $1").bind(id).execute(db).await.map(drop)
    }
}
