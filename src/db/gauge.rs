use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use sqlx::PgPool;
use sqlx::types::Json;

/// Builds a gauge from a query. Each row must hold a JSON object of labels, and a value.
pub async fn gauge(
    pool: &PgPool,
    query: &'static str,
) -> sqlx::Result<Family<Vec<(String, String)>, Gauge<f64, AtomicU64>>> {
    let rows: Vec<(Json<BTreeMap<String, String>>, f64)> =
        sqlx::query_as(query).fetch_all(pool).await?;
    let family = Family::<_, Gauge<_, _>>::default();
    for (Json(labels), value) in rows {
        family.get_or_create(&labels.into_iter().collect()).set(value);
    }
    Ok(family)
}
