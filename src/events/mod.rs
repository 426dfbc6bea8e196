//! The audit trail. An entry commits with the change that it describes, or not at all.

use serde_json::Value;
use sqlx::PgExecutor;
use uuid::Uuid;

use crate::input::Name;

/// Who is acting, and in which HTTP request.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Actor {
    pub id: String,
    pub name: String,
    pub request_id: Option<String>,
}

#[derive(Default)]
pub struct AuditEntry<'a> {
    pub action: &'a str,
    pub team: Option<&'a Name>,
    pub cluster: Option<(Uuid, &'a str)>,
    pub job: Option<Uuid>,
    /// Never holds a secret.
    pub detail: Value,
}

pub async fn audit(
    db: impl PgExecutor<'_>,
    actor: &Actor,
    entry: AuditEntry<'_>,
) -> sqlx::Result<()> {
    sqlx::query(
        "INSERT INTO audit (caller_id, caller_name, request_id, action, team, cluster_id, cluster, job_id, detail)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(&actor.id)
    .bind(&actor.name)
    .bind(&actor.request_id)
    .bind(entry.action)
    .bind(entry.team)
    .bind(entry.cluster.map(|(id, _)| id))
    .bind(entry.cluster.map(|(_, name)| name))
    .bind(entry.job)
    .bind(entry.detail)
    .execute(db)
    .await
    .map(drop)
}
