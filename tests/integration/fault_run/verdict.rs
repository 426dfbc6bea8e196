use std::collections::BTreeSet;

use futures_util::future::join_all;

use super::*;

pub async fn judge(yard: &Yard, api: &Api, accepted: &[String]) {
    every_job_ends(yard, accepted).await;
    jobs_ran_in_order(yard).await;

    let names = api.names("/clusters").await;
    let ours = Vec::from_iter(items(&names).iter().map(text).filter(|name| *name != THEIRS));
    join_all(ours.iter().map(async |name| {
        api.run(name, "reconcile?confirmRemove=true&confirmPrune=true").await;
        matches_its_spec(yard, api, name).await;
    }))
    .await;
    let resources = yard.azure.api.get("/_simulator/resources").await.expect(200);
    let in_azure = items(&resources)
        .iter()
        .filter(|own| text(&own["type"]).to_lowercase().ends_with("/managedclusters"));
    assert_eq!(
        BTreeSet::from_iter(in_azure.map(|own| text(&own["name"]))),
        BTreeSet::from_iter(ours.into_iter().chain([THEIRS]))
    );

    join_all(items(&names).iter().map(|name| api.destroy(text(name)))).await;
    assert_eq!(
        yard.azure.resource_names().await,
        json!(["MC_shared_theirs_westeurope", "shared", THEIRS])
    );
    let operations = yard.azure.operations().await;
    assert_eq!(
        items(&operations).iter().filter(|own| text(&own["resourceId"]).contains(THEIRS)).count(),
        1
    );
}

async fn every_job_ends(yard: &Yard, accepted: &[String]) {
    let unfinished = async || {
        let query = sqlx::query_scalar(
            "SELECT kind || ' of ' || subject || ': ' || coalesce(waiting_for, status) FROM jobs WHERE finished_at IS NULL",
        );
        query.fetch_all(&yard.db).await.unwrap()
    };
    let mut left: Vec<String> = unfinished().await;
    while !left.is_empty() {
        left = eventually(&format!("one of {left:#?} to end"), async || {
            Some(unfinished().await).filter(|now: &Vec<String>| now.len() != left.len())
        })
        .await;
    }
    let query =
        sqlx::query_as("SELECT '/jobs/' || id, coalesce(error ->> 'code', status) FROM jobs");
    let stored: std::collections::BTreeMap<String, String> =
        query.fetch_all(&yard.db).await.unwrap().into_iter().collect();
    assert!(accepted.iter().all(|job| stored.contains_key(job)), "an accepted job is lost");
    // The faults all pass, so a job can fail only for what a cancel, a delete or the other's cluster left it.
    let expected = [
        "succeeded",
        "canceled",
        "ClusterAlreadyExists",
        "ClusterNotProvisioned",
        "ClusterDeleted",
        "EarlierChangeUnfinished",
        "ClusterMissing",
    ];
    let outcomes = BTreeSet::from_iter(stored.values().map(String::as_str));
    assert!(outcomes.contains("succeeded") && outcomes.is_subset(&expected.into()), "{outcomes:?}");
}

async fn jobs_ran_in_order(yard: &Yard) {
    let overlaps = sqlx::query_scalar(
        "SELECT count(*) FROM jobs AS earlier JOIN jobs AS later USING (queue)
         WHERE earlier.seq < later.seq AND later.steps IS NOT NULL AND later.started_at < earlier.finished_at - interval '1s'",
    );
    assert_eq!(overlaps.fetch_one(&yard.db).await.ok(), Some(0_i64));
    let puts = yard.azure.cluster_puts().await;
    for name in NAMES {
        let taken = puts.iter().filter(|put| {
            text(&put["path"]).ends_with(&format!("/{name}")) && put["status"].as_u64() < Some(300)
        });
        let steps = Vec::from_iter(
            taken.filter_map(|put| put["body"]["tags"]["step"].as_str()?.parse::<u64>().ok()),
        );
        assert!(steps.is_sorted(), "{name}: {steps:?}");
    }
}

async fn matches_its_spec(yard: &Yard, api: &Api, name: &str) {
    let cluster = api.cluster(name).await;
    let (spec, made) =
        (&cluster["aks"], yard.azure.resource(text(&cluster["status"]["resourceId"])).await);
    let sizes: Value = items(&made["properties"]["agentPoolProfiles"])
        .iter()
        .map(|pool| (text(&pool["name"]), pool["count"].clone()))
        .collect();
    let wanted: Value = spec["nodePools"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, pool)| (name, pool["count"].clone()))
        .collect();
    assert_eq!(
        (sizes, &made["tags"]["step"], &made["properties"]["provisioningState"]),
        (wanted, &spec["tags"]["step"], &json!("Succeeded")),
        "{name}"
    );
    assert!(
        text(&made["properties"]["currentKubernetesVersion"])
            .starts_with(spec["kubernetesVersion"].as_str().unwrap_or("1.")),
        "{name}"
    );
    assert_eq!(api.drift(name).await, json!([]), "{name}");
    for (config, status) in api.cluster(name).await["status"]["gitops"].as_object().unwrap() {
        assert_eq!(
            json!([status["compliance"], status["drift"]]),
            json!(["compliant", []]),
            "{name} {config}"
        );
    }
}
