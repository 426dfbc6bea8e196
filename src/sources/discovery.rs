//! Lists a source's clusters. The inventory changes only if the whole list was read.

use aws_lc_rs::digest::{SHA256, digest};
use futures_util::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use sqlx::types::Json;
use uuid::Uuid;

use super::record::Record;
use super::{Sources, lock};
use crate::access::Caller;
use crate::clusters::{Clusters, Discovered, Error, Listed};
use crate::input::{Labels, Name, Preconditions};
use crate::jobs::JobError;
use crate::kubernetes::{self, config_connector};

impl Sources {
    /// Lists the clusters of every source that is due. Each source is claimed by one replica.
    pub async fn discover_due(&self) -> Result<(), Error> {
        let claim = sqlx::query_scalar(
            "UPDATE cluster_sources SET due_at = now() + $1 * interval '1s' WHERE id = ANY(ARRAY(
                 SELECT id FROM cluster_sources WHERE due_at <= now() FOR NO KEY UPDATE SKIP LOCKED))
             RETURNING name",
        );
        let due: Vec<Name> =
            claim.bind(self.interval.as_secs_f64()).fetch_all(&self.clusters.pool).await?;
        join_all(due.iter().map(|name| self.discover(name))).await.into_iter().collect()
    }

    pub async fn discover(&self, name: &Name) -> Result<(), Error> {
        let Some(source) = Record::find(&self.clusters.pool, name).await? else { return Ok(()) };
        let objects = self.list_objects(&source).await;

        let mut transaction = self.clusters.pool.begin().await?;
        // The list is out of date if the source has changed since it was read, or if another
        // replica has stored a later list.
        let current = lock(&mut transaction, name, &Preconditions::default()).await?;
        if current.is_none_or(|current| {
            current.etag() != source.etag() || current.status.listed_at > Some(source.read_at)
        }) {
            return Ok(());
        }
        let update = match objects {
            Ok(objects) => {
                let mut listed = Vec::new();
                let mut left_out = Vec::new();
                for object in &objects {
                    match describe(&source, object) {
                        Ok(cluster) => listed.push(cluster),
                        Err(cause) => left_out.push(cause),
                    }
                }
                let caller = Caller::local(&format!("source {name}"));
                Clusters::store_discovered(
                    &mut transaction,
                    &caller,
                    name,
                    &source.spec.team,
                    listed,
                )
                .await?;
                let statement = sqlx::query(
                    "UPDATE cluster_sources SET listed_at = $2, warnings = $3, problem = NULL WHERE id = $1",
                );
                statement.bind(source.id).bind(source.read_at).bind(left_out)
            }
            Err(error) => sqlx::query("UPDATE cluster_sources SET problem = $2 WHERE id = $1")
                .bind(source.id)
                .bind(Json(JobError::from(&error))),
        };
        update.execute(&mut *transaction).await?;
        transaction.commit().await?;
        self.clusters.queue.nudge();
        Ok(())
    }

    async fn list_objects(&self, source: &Record) -> Result<Vec<Value>, kubernetes::Error> {
        let place = &source.spec.config_connector;
        config_connector::list(
            &self.management.connect(source).await?,
            place.namespace.as_str(),
            &place.selector,
        )
        .await
    }
}

/// Returns the cluster that a `ContainerCluster` object describes, or the reason to leave it out.
fn describe(source: &Record, object: &Value) -> Result<Listed, String> {
    let metadata = &object["metadata"];
    let spec = &source.spec;
    let own_name = metadata["name"].as_str().unwrap_or_default();
    let name = Name::of_any_cluster(&format!("{own_name}.{}", spec.name)).map_err(|_| {
        format!("{own_name}: the name is too long once the source's name is added to it")
    })?;
    Ok(Listed {
        id: digest_of(&json!([name, metadata["uid"]])),
        name,
        origin: Discovered {
            source: spec.name.clone(),
            namespace: spec.config_connector.namespace.to_string(),
            name: own_name.into(),
        },
        labels: Labels::deserialize(&metadata["labels"]).unwrap_or_default(),
        route_digest: digest_of(&json!([config_connector::route(object), source.secrets]))
            .to_string(),
    })
}

fn digest_of(value: &Value) -> Uuid {
    let bytes = digest(&SHA256, value.to_string().as_bytes());
    uuid::Builder::from_custom_bytes(*bytes.as_ref().first_chunk().expect("it has 32 bytes"))
        .into_uuid()
}
