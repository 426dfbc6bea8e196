//! Random requests that race each other on a few clusters. Many are refused, canceled or overtaken.
//! A run can have several mixes at once, each with clusters of its own.

use fleetyard::input::Timestamp;
use reqwest::Method;
use tokio::sync::Mutex;

use super::*;
use crate::gitops::config;

const PAUSE: Duration = Duration::from_millis(60);
/// A cluster's name is one of these letters, and then the number of its mix.
const LETTERS: [char; 8] = ['a', 'b', 'c', 'd', 'e', 'f', OPEN, SHUT];
/// These clusters have a resource group each. The others share one.
const IN_OWN_GROUP: [char; 4] = ['a', 'b', 'c', 'd'];
/// This cluster's maintenance window is open for the whole run.
const OPEN: char = 'g';
/// This cluster's window never opens.
const SHUT: char = 'h';
/// Somebody else's cluster, in the group that half of ours share.
pub const THEIRS: &str = "theirs";
/// The tag that only changes with `?when=window` set.
pub const WAITED: &str = "waited";

/// One stream of requests, by its number.
#[derive(Clone, Copy)]
pub struct Mix(pub u64);

impl Mix {
    fn name(self, letter: char) -> String {
        format!("{letter}{}", self.0)
    }

    /// Returns the names of its own clusters.
    pub fn clusters(self) -> [String; 8] {
        LETTERS.map(|letter| self.name(letter))
    }

    pub fn with_own_groups(self) -> [String; 4] {
        IN_OWN_GROUP.map(|letter| self.name(letter))
    }

    pub fn with_shut_window(self) -> String {
        self.name(SHUT)
    }

    fn label(self) -> String {
        format!("mix{}", self.0)
    }
}

/// Sends `steps` requests, and returns the URLs of the jobs that were accepted.
pub async fn send(
    api: &Api,
    mix: Mix,
    mut random: Rng,
    steps: u64,
    writes: &Mutex<Writes<'_>>,
) -> Vec<String> {
    let mut accepted: Vec<String> = Vec::new();
    let mut last_rollout: Option<String> = None;
    for step in 1..=steps {
        let recent = &accepted[accepted.len().saturating_sub(6)..];
        let (method, path, body) = request(mix, &mut random, step, recent, last_rollout.as_deref());
        let content = if body.is_null() { String::new() } else { body.to_string() };
        let reply = api.send(method, &path, content).await;
        // A 400 would mean that the mix has a request which can never be accepted.
        assert!(reply.status < 500 && reply.status != 400, "{path}: {}", reply.body);
        accepted.extend(reply.body["url"].as_str().map(String::from));
        if path == "/rollouts" && reply.status == 202 {
            last_rollout = body["name"].as_str().map(String::from);
        }
        writes.lock().await.catch_up().await;
        tokio::time::sleep(PAUSE).await;
    }
    accepted
}

/// Every write of a cluster names its step in a tag, by which the order can be read off Azure's log.
fn request(
    mix: Mix,
    random: &mut Rng,
    step: u64,
    jobs: &[String],
    rollout: Option<&str>,
) -> (Method, String, Value) {
    let names = [&mix.clusters()[..], &[THEIRS.to_owned()]].concat();
    let name = pick(random, &names);
    let cluster = format!("/clusters/{name}");
    let tags = json!({"step": step.to_string()});
    let post = |path: String| (Method::POST, path, Value::Null);
    let patch = |body| (Method::PATCH, format!("{cluster}?confirmRemove=true"), body);
    let backend = pick(random, &["azure", "native"]);
    let flux = config(backend, json!({"git": {"ref": {"branch": format!("b{step}")}}}));
    match (random.u8(..36), rollout) {
        (0..8, _) => (Method::POST, "/clusters".into(), new_cluster(mix, &name, &tags)),
        (8..12, _) => patch(json!({"aks": {"tags": tags}})),
        (12..14, _) => {
            patch(json!({"aks": {"nodePools": {"system": {"count": random.u32(1..5)}}}}))
        }
        (14, _) => patch(json!({"aks": {"nodePools": {"more": random.bool().then(|| json!({}))}}})),
        (15, _) => patch(json!({"aks": {"kubernetesVersion": "1.36"}})),
        (16, _) if random.bool() => patch(json!({"aks": attachments()})),
        (16, _) => {
            patch(json!({"aks": {"registries": null, "diagnostics": null, "prometheus": null}}))
        }
        (17, _) => patch(json!({"expiresAt": Timestamp::now() + Duration::from_secs(2)})),
        (18..20, _) => {
            let path = format!("/clusters/{}?when=window", mix.name(pick(random, &[OPEN, SHUT])));
            (Method::PATCH, path, json!({"aks": {"tags": {WAITED: step.to_string()}}}))
        }
        (20..24, _) => {
            let actions = [
                "stop",
                "start",
                "start",
                "refresh",
                "reconcile",
                "upgrade-node-images",
                "rotate-certificates",
            ];
            post(format!("{cluster}/{}", pick(random, &actions)))
        }
        (24..26, _) => (Method::PUT, format!("{cluster}/gitops/{backend}"), flux),
        (26, _) => {
            (Method::DELETE, format!("{cluster}/gitops/{backend}?confirmPrune=true"), Value::Null)
        }
        (27, Some(rollout)) if random.bool() => {
            post(format!("/rollouts/{rollout}/rollback?confirmPrune=true"))
        }
        (27..29, _) => {
            let changes = [
                json!({"gitops": {backend: flux}}),
                json!({"patch": {"aks": {"tags": {"rollout": step.to_string()}}}}),
            ];
            let rollout = json!({
                "name": format!("{}-r{step}", mix.label()),
                "selector": format!("part={}", mix.label()),
                "change": pick(random, &changes),
                "waves": [{"name": "all", "maxConcurrent": 3}],
                "maxFailures": 99,
            });
            (Method::POST, "/rollouts".into(), rollout)
        }
        (29..34, _) if !jobs.is_empty() => {
            post(format!("{}/{}", pick(random, jobs), pick(random, &["cancel", "cancel", "retry"])))
        }
        _ => (Method::DELETE, cluster, Value::Null),
    }
}

fn new_cluster(mix: Mix, name: &str, tags: &Value) -> Value {
    let group = if name.starts_with(IN_OWN_GROUP) { name } else { "shared" };
    let fields =
        json!({"labels": {"part": mix.label()}, "aks": {"resourceGroup": group, "tags": tags}});
    let mut cluster = spec_with(name, fields);
    if name.starts_with(OPEN) {
        cluster["maintenance"] = window_in(23);
    } else if name.starts_with(SHUT) {
        cluster["maintenance"] = window_in(8);
    }
    cluster
}
