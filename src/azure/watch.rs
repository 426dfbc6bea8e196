//! Clusters that a job is waiting on, and what the sweep last saw of each.
//!
//! A watch only saves requests. A job whose watch is lost or stale asks Azure itself.

use std::time::Duration;

use serde_json::Value;
use uuid::Uuid;

use super::resource::operation_on;
use super::{Azure, ResourceId};
use crate::input::choice;

/// The quickest in the recordings took 166 s.
const QUICKEST_CREATE: Duration = Duration::from_secs(120);

choice! {
    Sighting { Busy = "busy", AtRest = "atRest", Absent = "absent" }
}

pub(super) struct Watch {
    /// None until a sweep has passed.
    pub sighting: Option<Sighting>,
    /// Set when it is at rest.
    pub resource: Option<Value>,
    /// Since the sighting or, without one, since the watch began.
    pub age: Duration,
}

impl Azure {
    /// Starts a watch, or renews and reads it. `creates` says that the cluster is new.
    pub(super) async fn watch(
        &self,
        cluster: &ResourceId,
        watcher: Uuid,
        creates: bool,
    ) -> sqlx::Result<Watch> {
        let (sighting, resource, age): (Option<Sighting>, Option<String>, f64) = sqlx::query_as(
            "INSERT INTO azure_watches (resource_key, subscription, watcher, ripe_at)
             VALUES ($1, $2, $3, now() + $4 * interval '1s')
             ON CONFLICT (resource_key) DO UPDATE SET watcher = $3, renewed_at = now()
             RETURNING sighting, resource, extract(epoch FROM now() - coalesce(seen_at, since))::float8",
        )
        .bind(cluster.key())
        .bind(cluster.subscription())
        .bind(watcher).bind(if creates { self.pace.real(QUICKEST_CREATE).as_secs_f64() } else { 0.0 })
        .fetch_one(&self.pool)
        .await?;
        if sighting.is_none() {
            self.watch_added.notify_one();
        }
        let resource = resource.and_then(|text| serde_json::from_str(&text).ok());
        Ok(Watch { sighting, resource, age: Duration::from_secs_f64(age.max(0.0)) })
    }

    pub(super) async fn unwatch(&self, cluster: &ResourceId) -> sqlx::Result<()> {
        let statement = sqlx::query("DELETE FROM azure_watches WHERE resource_key = $1");
        statement.bind(cluster.key()).execute(&self.pool).await.map(drop)
    }

    /// Each with whether its operation could have succeeded by now.
    pub(super) async fn watched_in(&self, subscription: Uuid) -> sqlx::Result<Vec<(String, bool)>> {
        sqlx::query_as(
            "SELECT resource_key, ripe_at <= now() FROM azure_watches WHERE subscription = $1",
        )
        .bind(subscription)
        .fetch_all(&self.pool)
        .await
    }

    /// Records what a sweep that began `ago` has seen, and returns the watchers that have news.
    /// Watches younger than the sweep are left out, since it may predate their write.
    pub(super) async fn record_sightings(
        &self,
        seen: &[(String, Option<Value>)],
        ago: Duration,
    ) -> sqlx::Result<Vec<Uuid>> {
        let (mut keys, mut sightings, mut resources) = (Vec::new(), Vec::new(), Vec::new());
        for (key, resource) in seen {
            let (sighting, kept) = match resource {
                None => (Sighting::Absent, None),
                Some(resource) if operation_on(resource).is_none() => {
                    (Sighting::AtRest, Some(resource.to_string()))
                }
                Some(_) => (Sighting::Busy, None),
            };
            keys.push(key.as_str());
            sightings.push(sighting.as_str());
            resources.push(kept);
        }
        sqlx::query_scalar(
            "WITH recorded AS (
                 UPDATE azure_watches AS watch
                 SET sighting = seen.sighting, resource = seen.resource, seen_at = now()
                 FROM unnest($1::text[], $2::text[], $3::text[]) AS seen (resource_key, sighting, resource)
                 JOIN azure_watches AS before USING (resource_key)
                 WHERE watch.resource_key = seen.resource_key AND watch.since <= now() - $4 * interval '1s'
                 RETURNING watch.watcher, seen.sighting, before.sighting AS earlier
             )
             SELECT watcher FROM recorded WHERE sighting <> 'busy' AND sighting IS DISTINCT FROM earlier",
        )
        .bind(keys)
        .bind(sightings)
        .bind(resources)
        .bind(ago.as_secs_f64())
        .fetch_all(&self.pool)
        .await
    }

    /// Drops the watches of jobs that ended without a last move.
    pub(super) async fn forget_abandoned_watches(&self) -> sqlx::Result<()> {
        let statement =
            sqlx::query("DELETE FROM azure_watches WHERE renewed_at < now() - interval '10m'");
        statement.execute(&self.pool).await.map(drop)
    }
}
