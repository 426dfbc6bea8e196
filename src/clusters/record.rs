//! A cluster's row.

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::{Value, json};
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::order::{Order, StoredOrder, Task};
use super::{ClusterSpec, Clusters, Error, Phase};
use crate::aks::{AksSpec, Memory, Owner, Seen};
use crate::db::{SecretRefs, Vault};
use crate::gitops::{self, Deployed, FluxName};
use crate::input::{Name, Path};
use crate::jobs::JobError;

#[derive(Debug, FromRow)]
pub(super) struct Record {
    pub id: Uuid,
    #[sqlx(json)]
    pub spec: ClusterSpec,
    #[sqlx(json)]
    pub secrets: SecretRefs,
    pub generation: i64,
    pub owned: bool,
    #[sqlx(json)]
    pub aks: Memory,
    #[sqlx(json)]
    pub gitops: gitops::Memory,
    #[sqlx(json)]
    pub self_managed: crate::self_managed::Memory,
    pub observed: Option<Value>,
    pub idle_phase: Phase,
}

/// Named, and never `*`: a column that a migration adds would spoil running replicas' statements.
macro_rules! columns {
    () => {
        "id, spec, secrets, generation, owned, aks, gitops, self_managed, observed, idle_phase"
    };
}
pub(super) use columns;

/// Follows the part of the spec at `place`, and differs between two clusters that bore one name. None
/// if there is no such part.
pub(super) fn etag(
    cluster: Uuid,
    generation: i64,
    spec: &ClusterSpec,
    secrets: &SecretRefs,
    place: &Path,
) -> Option<String> {
    if place.keys().is_empty() {
        return Some(format!("{}-{generation}", cluster.simple()));
    }
    let spec = json!(spec);
    let content = json!([
        cluster,
        Some(place.find(&spec)).filter(|part| !part.is_null())?,
        secrets.within(place)
    ]);
    Some(hex::encode(&digest(&SHA256, content.to_string().as_bytes()).as_ref()[..12]))
}

impl Record {
    pub fn etag(&self) -> String {
        self.etag_of(&Path::default()).unwrap_or_default()
    }

    pub fn etag_of(&self, place: &Path) -> Option<String> {
        etag(self.id, self.generation, &self.spec, &self.secrets, place)
    }

    pub fn gitops_subject(&self) -> gitops::Subject<'_> {
        gitops::Subject { wanted: &self.spec.gitops, secrets: &self.secrets, memory: &self.gitops }
    }

    /// Whether only an admin may retry or cancel the job of this order.
    pub fn is_locked_for(&self, order: &Order) -> bool {
        let wanted = &self.spec.gitops.0;
        let leftovers = self.gitops.iter().filter(|(name, _)| !wanted.contains_key(name));
        let all = wanted
            .iter()
            .map(|(name, own)| (name, own.locked))
            .chain(leftovers.map(|(name, own)| (name, own.locked)));
        let changes_its_scope = order.task == Task::ApplyGitops
            || (order.task == Task::Update && order.confirmations.confirm_prune);
        let changed = if changes_its_scope { &order.scope } else { &order.changed };
        all.filter(|(_, is_locked)| *is_locked).any(|(name, _)| {
            order.removed.contains(name) || changed.touches(&gitops::config_path(name))
        })
    }

    /// `spec` is a job's own copy, which says where that job's resource is.
    pub fn owner(&self, spec: &AksSpec) -> Owner {
        Owner {
            cluster_id: self.id,
            resource: spec.resource_id(&self.spec.name),
            claimed: self.owned,
            resource_uid: self.observed.as_ref().and_then(Owner::uid_of).map(String::from),
        }
    }

    pub async fn find(db: impl PgExecutor<'_>, id: Uuid) -> sqlx::Result<Option<Self>> {
        sqlx::query_as(concat!("SELECT ", columns!(), " FROM clusters WHERE id = $1"))
            .bind(id)
            .fetch_optional(db)
            .await
    }

    /// Holding this lock gives the cluster's jobs their order.
    pub async fn lock(transaction: &mut PgConnection, name: &Name) -> sqlx::Result<Option<Self>> {
        let query = sqlx::query_as(concat!(
            "SELECT ",
            columns!(),
            " FROM clusters WHERE name = $1 FOR NO KEY UPDATE"
        ));
        query.bind(name).fetch_optional(transaction).await
    }

    pub async fn lock_by_id(
        transaction: &mut PgConnection,
        id: Uuid,
    ) -> sqlx::Result<Option<Self>> {
        sqlx::query_as(concat!(
            "SELECT ",
            columns!(),
            " FROM clusters WHERE id = $1 FOR NO KEY UPDATE"
        ))
        .bind(id)
        .fetch_optional(transaction)
        .await
    }

    pub async fn insert(
        transaction: &mut PgConnection,
        id: Uuid,
        spec: &ClusterSpec,
        secrets: &SecretRefs,
    ) -> Result<Self, Error> {
        let inserted = sqlx::query_as(concat!(
            "INSERT INTO clusters (id, name, team, spec, resource_key, secrets)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT DO NOTHING RETURNING ",
            columns!()
        ))
        .bind(id)
        .bind(&spec.name)
        .bind(&spec.team)
        .bind(Json(spec))
        .bind(resource_key(spec))
        .bind(Json(secrets))
        .fetch_optional(&mut *transaction)
        .await?;
        if let Some(record) = inserted {
            return Ok(record);
        }
        let name_taken = sqlx::query_scalar("SELECT EXISTS (SELECT FROM clusters WHERE name = $1)");
        Err(if name_taken.bind(&spec.name).fetch_one(transaction).await? {
            Error::NameTaken(spec.name.clone())
        } else {
            resource_taken(spec)
        })
    }

    /// Stores `aks` too, which changes with the spec. The caller holds the row's lock.
    pub async fn set_spec(
        &mut self,
        transaction: &mut PgConnection,
        spec: ClusterSpec,
        secrets: SecretRefs,
    ) -> Result<(), Error> {
        if spec == self.spec && secrets == self.secrets {
            return Ok(Self::remember_aks(transaction, self.id, |memory| {
                *memory = self.aks.clone()
            })
            .await?);
        }
        sqlx::query(
            "UPDATE clusters SET spec = $2, team = $3, resource_key = $4, aks = $5, secrets = $6,
                 generation = generation + 1 WHERE id = $1",
        )
        .bind(self.id)
        .bind(Json(&spec))
        .bind(&spec.team)
        .bind(resource_key(&spec))
        .bind(Json(&self.aks))
        .bind(Json(&secrets))
        .execute(&mut *transaction)
        .await
        .map_err(|error| match error.as_database_error() {
            Some(cause) if cause.is_unique_violation() => resource_taken(&spec),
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
        (self.spec, self.secrets) = (spec, secrets);
        self.generation += 1;
        Ok(())
    }

    /// A claim is given up only on a cluster that Azure has never shown.
    pub async fn set_claim(db: impl PgExecutor<'_>, id: Uuid, claimed: bool) -> sqlx::Result<()> {
        let statement =
            sqlx::query("UPDATE clusters SET owned = $2 OR observed IS NOT NULL WHERE id = $1");
        statement.bind(id).bind(claimed).execute(db).await.map(drop)
    }

    /// Only once: a repeated step must not undo a patch that came in between.
    pub async fn adopt(
        transaction: &mut PgConnection,
        id: Uuid,
        spec: &ClusterSpec,
    ) -> sqlx::Result<()> {
        let statement = sqlx::query(
            "UPDATE clusters SET spec = $2, owned = true, generation = generation + 1 WHERE id = $1 AND spec ? 'adopt'",
        );
        statement.bind(id).bind(Json(spec)).execute(transaction).await.map(drop)
    }

    pub async fn remember_aks(
        transaction: &mut PgConnection,
        id: Uuid,
        change: impl FnOnce(&mut Memory),
    ) -> sqlx::Result<()> {
        let query = sqlx::query_scalar("SELECT aks FROM clusters WHERE id = $1 FOR NO KEY UPDATE");
        let Some(Json(mut memory)) = query.bind(id).fetch_optional(&mut *transaction).await? else {
            return Ok(());
        };
        change(&mut memory);
        let statement = sqlx::query("UPDATE clusters SET aks = $2 WHERE id = $1 AND aks <> $2");
        statement.bind(id).bind(Json(memory)).execute(transaction).await.map(drop)
    }

    /// None forgets the configuration.
    pub async fn remember_gitops(
        db: impl PgExecutor<'_>,
        id: Uuid,
        name: &FluxName,
        deployed: Option<&Deployed>,
    ) -> sqlx::Result<()> {
        let change =
            json!(Value::from_iter(deployed.map(|deployed| (name.as_str(), json!(deployed)))));
        let statement =
            sqlx::query("UPDATE clusters SET gitops = (gitops - $2) || $3 WHERE id = $1");
        statement.bind(id).bind(name).bind(change).execute(db).await.map(drop)
    }

    /// Stores the minor version that Azure chose, where the request left that to Azure.
    pub async fn learn_default_version(
        transaction: &mut PgConnection,
        id: Uuid,
    ) -> sqlx::Result<()> {
        let cluster = Self::find(&mut *transaction, id).await?.and_then(|record| record.observed);
        let Some(version) = cluster.and_then(|cluster| Seen::of(&cluster).kubernetes_version)
        else {
            return Ok(());
        };
        sqlx::query(
            "UPDATE clusters SET generation = generation + 1, spec = jsonb_set(spec, '{aks,kubernetesVersion}', $2)
             WHERE id = $1 AND is_listed AND spec#>>'{aks,kubernetesVersion}' IS NULL",
        )
        .bind(id)
        .bind(Json(version.without_patch()))
        .execute(transaction)
        .await
        .map(drop)
    }

    /// Keeps the error of the job that left the cluster failed, since later jobs take its place as the
    /// last one. That is a job that set out to make the cluster, or whose change broke off in Azure.
    pub async fn keep_cause_of_failure(
        transaction: &mut PgConnection,
        id: Uuid,
        job: Uuid,
        order: &Order,
        error: &JobError,
    ) -> sqlx::Result<()> {
        let Some(record) = Self::find(&mut *transaction, id).await? else { return Ok(()) };
        let is_unbuilt = record.spec.self_managed.is_some() && !record.self_managed.is_built;
        let is_cause = order.task.provisions()
            || (is_unbuilt && !order.task.is_refresh())
            || record.aks.interrupted.values().any(|change| change.job == job);
        if !is_cause {
            return Ok(());
        }
        let statement =
            sqlx::query("UPDATE clusters SET problem = $2 WHERE id = $1 AND idle_phase = 'failed'");
        statement.bind(id).bind(Json(error)).execute(transaction).await.map(drop)
    }

    /// After a change has succeeded.
    pub async fn settle(
        transaction: &mut PgConnection,
        id: Uuid,
        order: &Order,
    ) -> sqlx::Result<()> {
        let Some(mut record) = Self::lock_by_id(transaction, id).await? else {
            return Ok(());
        };
        if let (Some(spec), Some(cluster)) = (&mut record.spec.aks, &record.observed) {
            record.aks.correct_guessed_counts(spec, &order.scope, cluster);
        }
        record.aks.job_succeeded(&order.retired, &order.scope);
        sqlx::query(
            "UPDATE clusters SET spec = $2, aks = $3, generation = generation + (spec <> $2)::int
             WHERE id = $1",
        )
        .bind(id)
        .bind(Json(record.spec))
        .bind(Json(record.aks))
        .execute(transaction)
        .await
        .map(drop)
    }

    /// Keeps those that the spec, or a job other than the `ending` one, still needs.
    pub async fn prune_secrets(
        transaction: &mut PgConnection,
        id: Uuid,
        ending: Uuid,
    ) -> sqlx::Result<()> {
        let Some(record) = Self::lock_by_id(transaction, id).await? else { return Ok(()) };
        let jobs = StoredOrder::unfinished(&mut *transaction, id).await?;
        let of_jobs =
            jobs.iter().filter(|job| job.id != ending).flat_map(|job| job.order.secrets.ids());
        Vault::forget_all_but(
            transaction,
            id,
            &Vec::from_iter(
                of_jobs.chain(record.secrets.ids()).chain(record.self_managed.authority),
            ),
        )
        .await
    }

    pub async fn remove(transaction: &mut PgConnection, id: Uuid) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM clusters WHERE id = $1")
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        Vault::forget_all_but(transaction, id, &[]).await
    }
}

impl Clusters {
    pub(super) async fn reveal(&self, record: &mut Record) -> sqlx::Result<()> {
        self.vault.reveal(&self.pool, record.id, &record.secrets, record.spec.secrets()).await
    }
}

fn resource_key(spec: &ClusterSpec) -> Option<String> {
    spec.resource_id().map(|id| id.key())
}

fn resource_taken(spec: &ClusterSpec) -> Error {
    Error::ResourceTaken(spec.resource_id().map(|id| id.to_string()).unwrap_or_default())
}
