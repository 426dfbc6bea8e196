use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use sqlx::PgPool;
use sqlx::types::Json;

/// A gauge from a query whose rows are an object of labels, and a value.
pub async fn gauge(
    pool: &PgPool,
    query: &'static str,
) -> sqlx::Result<Family<Vec<(String, String)>, Gauge<f64, AtomicU64>>> {
    let rows: Vec<(Json<BTreeMap<String, String>>, f64)> =
        sqlx::query_as(query).fetch_all(pool).await?;
    let family = Family::<_, Gauge<_, _>>::default();
    for (Json(labels), value) in rows {
        family.get_or_create(&Vec::from_iter(labels)).set(value);
    }
    Ok(family)
}
