//! A cluster as its readers see it. Reads come from Postgres, never from Azure.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sqlx::{FromRow, PgExecutor, QueryBuilder};
use utoipa::ToSchema;
use uuid::Uuid;

use super::ClusterSpec;
use super::gitops_view::GitopsStatus;
use super::record::{Record, columns};
use super::selection::and_matching;
use crate::aks::{Condition, PoolStatus, Seen};
use crate::azure::ResourceId;
use crate::input::{KubernetesVersion, Name, Selector, Timestamp, choice};
use crate::jobs::{FieldChange, JobError, JobStatus};

choice! {
    /// `provisioning`, `updating` and `deleting` while a job is unfinished; otherwise how the cluster
    /// was last seen. One that was never made, that does not answer, or that has a failed pool is `failed`.
    Phase {
        Provisioning = "provisioning",
        Ready = "ready",
        Updating = "updating",
        Stopped = "stopped",
        Deleting = "deleting",
        Failed = "failed",
        Missing = "missing",
    }
}

impl From<Condition> for Phase {
    fn from(condition: Condition) -> Self {
        match condition {
            Condition::Running => Self::Ready,
            Condition::Stopped => Self::Stopped,
            Condition::Broken => Self::Failed,
        }
    }
}

/// What was asked for, and in `status` what was seen. It can be sent back as it is.
#[derive(Debug, Serialize, ToSchema)]
pub struct Cluster {
    #[serde(flatten)]
    pub spec: ClusterSpec,
    pub status: ClusterStatus,
    #[serde(skip)]
    pub etag: String,
}

/// What was last seen of a cluster.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClusterStatus {
    pub phase: Phase,
    /// The control plane's exact version.
    pub kubernetes_version: Option<KubernetesVersion>,
    /// The URL of the API server.
    pub endpoint: Option<String>,
    /// For federated credentials; set while `oidcIssuer` is on.
    pub oidc_issuer_url: Option<String>,
    /// Null unless Azure has the cluster as one resource.
    pub resource_id: Option<ResourceId>,
    /// By name. A missing cluster has none.
    pub node_pools: BTreeMap<String, PoolStatus>,
    /// The first unfinished job.
    pub active_job: Option<JobSummary>,
    /// The job that ended last.
    pub last_job: Option<JobSummary>,
    /// Where Azure differs from the spec. Only a request undoes it.
    pub drift: Vec<Drift>,
    /// Of its Flux configurations, by name.
    pub gitops: BTreeMap<String, GitopsStatus>,
    /// Why the cluster is `failed`. It stays until the cluster is seen to be well.
    pub problem: Option<JobError>,
    /// When it was last looked at.
    pub observed_at: Option<Timestamp>,
}

/// A field that is not as the spec says.
#[derive(Debug, Serialize, ToSchema)]
pub struct Drift {
    /// Its place in the spec.
    #[schema(example = "aks.nodePools.work.count")]
    pub path: String,
    /// Null for something that should be gone.
    pub wanted: Value,
    /// Null for something that is absent.
    pub observed: Value,
}

impl From<FieldChange> for Drift {
    fn from(change: FieldChange) -> Self {
        Self { path: change.path, wanted: change.to, observed: change.from }
    }
}

/// One of a cluster's jobs, in brief.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct JobSummary {
    /// The job's id.
    pub id: Uuid,
    /// Where to read the whole job.
    pub url: String,
    /// What was asked for.
    pub kind: String,
    pub status: JobStatus,
    /// Set when the job has failed.
    pub error: Option<JobError>,
}

#[derive(Debug, Default)]
pub struct ClusterFilter<'a> {
    pub teams: Option<&'a [String]>,
    pub name: Option<&'a Name>,
    pub team: Option<&'a Name>,
    pub phase: Option<Phase>,
    pub selector: Option<&'a Selector>,
}

#[derive(FromRow)]
pub(super) struct Row {
    #[sqlx(flatten)]
    pub record: Record,
    pub phase: Phase,
    observed_at: Option<Timestamp>,
    #[sqlx(json(nullable))]
    problem: Option<JobError>,
    #[sqlx(json(nullable))]
    active_job: Option<JobSummary>,
    #[sqlx(json(nullable))]
    last_job: Option<JobSummary>,
}

macro_rules! select_job_summary {
    () => {
        "SELECT jsonb_build_object('id', id, 'url', '/jobs/' || id, 'kind', kind, 'status', status, 'error', error)
         FROM jobs WHERE queue = clusters.id"
    };
}

impl Row {
    /// By name, starting after `after`. The phase is worked out from the jobs, so the two cannot disagree.
    pub async fn select(
        db: impl PgExecutor<'_>,
        filter: &ClusterFilter<'_>,
        after: &str,
        limit: i64,
    ) -> sqlx::Result<Vec<Self>> {
        let mut query = QueryBuilder::new(concat!(
            "SELECT ", columns!(), ", observed_at, problem, phase, (",
            select_job_summary!(),
            " AND finished_at IS NULL ORDER BY seq LIMIT 1) AS active_job, (",
            select_job_summary!(),
            " AND finished_at IS NOT NULL ORDER BY finished_at DESC LIMIT 1) AS last_job
             FROM clusters, LATERAL (
                 SELECT CASE WHEN bool_or(kind = 'cluster.delete') THEN 'deleting'
                             WHEN bool_or(kind IN ('cluster.create', 'cluster.adopt')) THEN 'provisioning'
                             WHEN bool_or(kind NOT LIKE '%.refresh') THEN 'updating'
                             ELSE idle_phase END AS phase
                 FROM jobs WHERE queue = clusters.id AND finished_at IS NULL
             ) AS unfinished
             WHERE name > "
        ));
        query.push_bind(after);
        if let Some(teams) = filter.teams {
            query.push(" AND team = ANY(").push_bind(teams).push(")");
        }
        if let Some(name) = filter.name {
            query.push(" AND name = ").push_bind(name);
        }
        if let Some(team) = filter.team {
            query.push(" AND team = ").push_bind(team);
        }
        if let Some(phase) = filter.phase {
            query.push(" AND phase = ").push_bind(phase);
        }
        if let Some(selector) = filter.selector {
            and_matching(&mut query, selector);
        }
        query.push(" ORDER BY name LIMIT ").push_bind(limit);
        query.build_query_as().fetch_all(db).await
    }
}

impl From<Row> for Cluster {
    fn from(row: Row) -> Self {
        let etag = row.record.etag();
        let drift = row.record.drift();
        let gitops = row
            .record
            .spec
            .gitops
            .0
            .keys()
            .map(|name| (name.to_string(), row.record.gitops_status(name)))
            .collect();
        let own = row
            .record
            .spec
            .self_managed
            .as_ref()
            .map(|spec| row.record.subject(spec, &row.record.shown()).seen());
        let Record { spec, observed, idle_phase, .. } = row.record;
        let resource_id = spec.resource_id().filter(|_| observed.is_some());
        let seen = match (&spec.aks, &observed) {
            (_, None) => Seen::default(),
            (Some(_), Some(cluster)) => Seen::of(cluster),
            (None, Some(seen)) => {
                Seen::deserialize(own.as_ref().unwrap_or(seen)).unwrap_or_default()
            }
        };
        let status = ClusterStatus {
            phase: row.phase,
            kubernetes_version: seen.kubernetes_version,
            endpoint: seen.endpoint,
            oidc_issuer_url: seen.oidc_issuer_url,
            resource_id,
            drift,
            node_pools: if idle_phase == Phase::Missing {
                BTreeMap::new()
            } else {
                seen.node_pools
            },
            active_job: row.active_job,
            last_job: row.last_job,
            gitops,
            problem: row.problem,
            observed_at: row.observed_at,
        };
        Self { spec, status, etag }
    }
}
