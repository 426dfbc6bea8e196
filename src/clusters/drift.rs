//! Where a cluster differs from its spec, and the event that says so.

use serde_json::{Value, json};
use sqlx::PgConnection;
use uuid::Uuid;

use super::Phase;
use super::record::{Record, columns};
use super::view::Drift;
use crate::aks::{self, Wanted};
use crate::events::{Event, emit};

const MOST_PATHS: usize = 100;

impl Record {
    /// All but that within its Flux configurations, which have their own.
    pub(super) fn drift(&self) -> Vec<Drift> {
        let cluster = self.observed.as_ref().filter(|_| self.idle_phase != Phase::Missing);
        let own = match (&self.spec.aks, &self.spec.self_managed, cluster) {
            (_, Some(spec), Some(_)) => {
                self.subject(spec, &self.shown()).drift().into_iter().map(Drift::from).collect()
            }
            (Some(spec), _, Some(cluster)) => {
                let wanted = Wanted { spec, retired: &self.aks.retired };
                let mut differences =
                    aks::differences(wanted, &self.aks, &self.owner(spec), cluster);
                differences.sort_by(|a, b| a.path.cmp(&b.path));
                differences.dedup_by(|later, first| later.path == first.path);
                differences
                    .into_iter()
                    .map(|found| Drift {
                        path: found.path.to_string(),
                        wanted: found.wanted,
                        observed: found.observed,
                    })
                    .collect()
            }
            _ => Vec::new(),
        };
        own.into_iter().chain(self.gitops_leftovers()).collect()
    }
}

/// After a look at the cluster. Drift is announced when it is new, and not while a job other than the
/// `ending` one may yet remove it.
pub(super) async fn announce(
    transaction: &mut PgConnection,
    id: Uuid,
    ending: Option<Uuid>,
) -> sqlx::Result<()> {
    let idle = sqlx::query_as(concat!(
        "SELECT ",
        columns!(),
        " FROM clusters WHERE id = $1 AND NOT EXISTS (
             SELECT FROM jobs WHERE queue = $1 AND finished_at IS NULL AND id IS DISTINCT FROM $2)"
    ));
    let Some(record): Option<Record> =
        idle.bind(id).bind(ending).fetch_optional(&mut *transaction).await?
    else {
        return Ok(());
    };
    let of_gitops = record.spec.gitops.0.keys().flat_map(|name| record.gitops_status(name).drift);
    let paths = Vec::from_iter(
        record.drift().into_iter().chain(of_gitops).map(|drift| drift.path).take(MOST_PATHS),
    );
    let is_missing = record.idle_phase == Phase::Missing;
    let noticed: Value = if is_missing { json!("missing") } else { json!(paths) };
    let note =
        sqlx::query("UPDATE clusters SET drift_noticed = $2 WHERE id = $1 AND drift_noticed <> $2");
    if note.bind(id).bind(noticed).execute(&mut *transaction).await?.rows_affected() > 0
        && (is_missing || !paths.is_empty())
    {
        let data = json!({"cluster": record.spec.name, "team": record.spec.team, "missing": is_missing, "paths": paths});
        emit(transaction, Event::ClusterDrifted, data).await?;
    }
    Ok(())
}
