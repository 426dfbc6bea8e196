//! Judges a run, as far as can be from the simulator's own record.

use fleetyard::clusters::{SCHEDULED_KIND, Task};
use fleetyard::rollouts::Rollouts;

use super::mix::{THEIRS, WAITED};
use super::*;

/// Other faults all pass, so a job can fail only for what Azure's failed operation, another
/// request or somebody else's cluster left it.
const OUTCOMES: [&str; 13] = [
    "succeeded",
    "canceled",
    faults::FAILURE,
    "ChangeRefused",
    "ClusterAlreadyExists",
    "ClusterDeleted",
    "ClusterMissing",
    "ClusterNotProvisioned",
    "ClusterStopped",
    "EarlierChangeUnfinished",
    // A request has canceled the child of a change that waited for its window.
    "JobCanceled",
    "JobSuperseded",
    "RollbackIncomplete",
];

/// The writes of clusters that Azure accepted. They are collected as the run goes, since the
/// simulator keeps only its latest requests.
pub struct Writes<'a> {
    azure: &'a Azure,
    last_number: u64,
    accepted: Vec<Value>,
}

impl<'a> Writes<'a> {
    pub fn to(azure: &'a Azure) -> Self {
        Self { azure, last_number: 0, accepted: Vec::new() }
    }

    pub async fn catch_up(&mut self) {
        let path = format!(
            "/_simulator/requests?method=PUT&path=/managedClusters/&after={}",
            self.last_number
        );
        for request in items(&self.azure.api.get(&path).await.expect(200)) {
            self.last_number = request["number"].as_u64().unwrap();
            if request["status"].as_u64() < Some(300) {
                self.accepted.push(request.clone());
            }
        }
    }

    /// Returns the values that one tag had in the writes of a cluster, oldest first.
    fn tag_values(&self, cluster: &str, tag: &str) -> Vec<u64> {
        let ending = format!("/managedClusters/{cluster}");
        let own = self.accepted.iter().filter(|put| text(&put["path"]).ends_with(&ending));
        own.filter_map(|put| put["body"]["tags"][tag].as_str()?.parse().ok()).collect()
    }
}

#[derive(Debug, sqlx::FromRow)]
struct EndedJob {
    url: String,
    kind: String,
    subject: String,
    /// The code of the job's error, or else its status.
    outcome: String,
    error: Option<Value>,
    started_at: f64,
    finished_at: f64,
}

/// Returns how many jobs ran.
pub async fn judge(
    yard: &Yard,
    api: &Api,
    mixes: &[Mix],
    accepted: &[String],
    mut writes: Writes<'_>,
    others_resources: &BTreeSet<String>,
) -> usize {
    let clusters: Vec<_> = mixes.iter().flat_map(|mix| mix.clusters()).collect();
    let shut: Vec<_> = mixes.iter().map(|mix| mix.with_shut_window()).collect();
    for name in &shut {
        let waiting =
            api.get(&format!("/jobs?cluster={name}&kind={SCHEDULED_KIND}&limit=100")).await;
        for job in items(&waiting.expect(200)["items"]).iter().filter(|job| job["done"] == false) {
            api.act(&format!("{}/cancel", text(&job["url"]))).await;
        }
    }
    let jobs = every_job_ends(yard, api, &mut writes).await;
    assert!(
        accepted.iter().all(|url| jobs.iter().any(|job| &job.url == url)),
        "an accepted job is lost"
    );
    let odd: Vec<_> = jobs.iter().filter(|job| !OUTCOMES.contains(&job.outcome.as_str())).collect();
    assert!(
        odd.is_empty(),
        "{:#?}",
        Vec::from_iter(odd.iter().map(|job| (&job.kind, &job.subject, &job.error)))
    );
    let unasked = sqlx::query_scalar(
        "SELECT count(*) FROM jobs JOIN jobs AS child ON child.parent = jobs.id
         WHERE jobs.error ->> 'code' = 'JobCanceled' AND NOT child.cancel_requested",
    );
    assert_eq!(unasked.fetch_one(&yard.db).await.ok(), Some(0_i64), "a job was canceled unasked");
    jobs_ran_in_order(yard, &writes, &clusters).await;
    for name in &shut {
        assert!(
            writes.tag_values(name, WAITED).is_empty(),
            "{name} was changed outside its window"
        );
    }
    let operations = yard.azure.operations().await;
    for job in jobs.iter().filter(|job| job.outcome == "succeeded") {
        azure_did_it_once(job, items(&operations), &clusters);
    }

    let names = api.names("/clusters").await;
    let names = Vec::from_iter(items(&names).iter().map(text));
    no_cluster_is_forgotten(yard, &names).await;
    let ours = names.iter().filter(|name| **name != THEIRS);
    join_all(ours.map(|name| converges_on_its_spec(yard, api, name))).await;
    join_all(names.iter().map(|name| api.destroy(name))).await;
    let left = resource_ids(&yard.azure).await;
    let wrong: Vec<_> = left.symmetric_difference(others_resources).collect();
    assert!(wrong.is_empty(), "these were left behind, or were not ours to delete: {wrong:#?}");
    let theirs = cluster_path("shared", THEIRS).to_lowercase();
    let operations = yard.azure.operations().await;
    let on_theirs = items(&operations).iter().filter(|own| target_of(own).starts_with(&theirs));
    assert_eq!(on_theirs.count(), 1);
    every_kind_of_job_has_succeeded(yard).await;
    jobs.len()
}

async fn every_job_ends(yard: &Yard, api: &Api, writes: &mut Writes<'_>) -> Vec<EndedJob> {
    // A cluster that is about to expire has a job still to come.
    let unfinished = async || {
        let query = sqlx::query_scalar(
            "SELECT kind || ' of ' || subject || ': ' || coalesce(waiting_for, status) FROM jobs WHERE finished_at IS NULL
             UNION ALL
             SELECT 'the expiry of ' || name FROM clusters WHERE spec ->> 'expiresAt' IS DISTINCT FROM expiry_acted AND spec ? 'expiresAt'",
        );
        query.fetch_all(&yard.db).await.unwrap()
    };
    let mut left: Vec<String> = unfinished().await;
    while !left.is_empty() {
        left = eventually(&format!("one of {left:#?} to end"), async || {
            cancel_rollouts_at_shut_windows(yard, api).await;
            Some(unfinished().await).filter(|now: &Vec<String>| now.len() != left.len())
        })
        .await;
        writes.catch_up().await;
    }
    writes.catch_up().await;
    let query = sqlx::query_as(
        "SELECT '/jobs/' || id AS url, kind, subject, coalesce(error ->> 'code', status) AS outcome, error,
                extract(epoch FROM coalesce(started_at, finished_at))::float8 AS started_at,
                extract(epoch FROM finished_at)::float8 AS finished_at
         FROM jobs",
    );
    query.fetch_all(&yard.db).await.unwrap()
}

/// Even a tag is disruptive if its write starts a failed upgrade again. A rollout then rightly waits for
/// a window that never opens in the run.
async fn cancel_rollouts_at_shut_windows(yard: &Yard, api: &Api) {
    let query = sqlx::query_scalar(
        "SELECT subject FROM jobs WHERE finished_at IS NULL AND waiting_for LIKE '%needs its maintenance window%'",
    );
    let waiting: Vec<String> = query.fetch_all(&yard.db).await.unwrap();
    for rollout in waiting {
        api.act(&format!("/rollouts/{rollout}/cancel")).await;
    }
}

async fn every_kind_of_job_has_succeeded(yard: &Yard) {
    let query = sqlx::query_scalar("SELECT DISTINCT kind FROM jobs WHERE status = 'succeeded'");
    let succeeded: Vec<String> = query.fetch_all(&yard.db).await.unwrap();
    let of_tasks = Task::ALL.iter().map(|task| task.kind());
    for kind in of_tasks.chain(Rollouts::JOB_KINDS).chain([SCHEDULED_KIND]) {
        assert!(succeeded.iter().any(|own| own == kind), "the run needs a story with a {kind} job");
    }
}

async fn jobs_ran_in_order(yard: &Yard, writes: &Writes<'_>, clusters: &[String]) {
    let overlaps = sqlx::query_scalar(
        "SELECT count(*) FROM jobs AS earlier JOIN jobs AS later USING (queue)
         WHERE earlier.seq < later.seq AND later.steps IS NOT NULL AND later.started_at < earlier.finished_at - interval '1s'",
    );
    assert_eq!(overlaps.fetch_one(&yard.db).await.ok(), Some(0_i64));
    for name in clusters {
        let steps = writes.tag_values(name, "step");
        assert!(steps.is_sorted(), "{name}: {steps:?}");
    }
}

/// Checks a job that succeeded against the operations that began on its cluster while it ran.
fn azure_did_it_once(job: &EndedJob, operations: &[Value], of_mixes: &[String]) {
    // A scheduled change runs beside its cluster's other jobs, and its child is judged.
    if job.kind == SCHEDULED_KIND || !job.kind.starts_with("cluster.") {
        return;
    }
    let cluster = format!("/managedclusters/{}", job.subject);
    let pools = format!("{cluster}/agentpools/");
    let own: Vec<_> = operations
        .iter()
        .filter(|operation| {
            let id = target_of(operation);
            let began = operation["startedAt"].as_f64().unwrap();
            (id.ends_with(&cluster) || id.contains(&pools))
                && (job.started_at..job.finished_at).contains(&began)
        })
        .collect();
    // This shows that jobs and operations are really matched, by a stop that always has work to do.
    let must_have_one = job.subject == "legacy" && job.kind == "cluster.stop";
    assert!(!must_have_one || !own.is_empty(), "no operation was matched with {job:#?}");
    if let Some(last) = own.last() {
        let had_ended = last["finishedAt"].as_f64().is_some_and(|time| time <= job.finished_at);
        assert!(had_ended && last["status"] == "Succeeded", "{job:#?} succeeded, after {last:#}");
    }
    let is_one_operation =
        ["cluster.start", "cluster.stop", "cluster.rotateCertificates", "cluster.delete"];
    let is_plain_create = job.kind == "cluster.create" && of_mixes.contains(&job.subject);
    if is_plain_create || is_one_operation.contains(&job.kind.as_str()) {
        let done = own.iter().filter(|operation| operation["status"] == "Succeeded");
        assert!(done.count() <= 1, "{job:#?} was done twice: {own:#?}");
    }
}

/// A cluster that Azure has and the inventory lacks would go on billing, with nobody to delete it.
async fn no_cluster_is_forgotten(yard: &Yard, inventory: &[&str]) {
    for id in resource_ids(&yard.azure).await {
        if let Some((_, name)) =
            id.split_once("/managedclusters/").filter(|(_, rest)| !rest.contains('/'))
        {
            assert!(name == THEIRS || inventory.contains(&name), "{id} is forgotten");
        }
    }
}

async fn converges_on_its_spec(yard: &Yard, api: &Api, name: &str) {
    let resources = yard.azure.api.get("/_simulator/resources").await.expect(200);
    let is_stopped =
        |own: &Value| own["name"] == name && own["properties"]["powerState"]["code"] == "Stopped";
    if items(&resources).iter().any(is_stopped) {
        api.run(name, "start").await;
    }
    api.run(name, "reconcile?confirmRemove=true&confirmPrune=true").await;
    matches_its_spec(yard, api, name).await;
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
