//! Reading clusters.

use std::io::Write;

use clap::Args;
use reqwest::Method;
use serde_json::Value;

use super::Session;
use super::follow::remarks;
use super::output::{Output, items, members, show};

const HEADING: &str = "NAME TEAM KIND PHASE VERSION NODES GITOPS DRIFT LABELS";
const WORST_FIRST: [&str; 5] = ["nonCompliant", "unknown", "pending", "suspended", "compliant"];

#[derive(Args)]
pub struct Get {
    #[arg(conflicts_with_all = ["selector", "team", "phase"])]
    name: Option<String>,
    /// A label selector, such as 'env in (staging,prod)'
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Only this team's
    #[arg(long)]
    team: Option<String>,
    /// Only those in this phase
    #[arg(long)]
    phase: Option<String>,
}

impl Get {
    pub(super) async fn run(self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let row = |cluster: &Value| {
            let status = &cluster["status"];
            let kind = ["aks", "selfManaged", "external", "discovered", "adopt"]
                .into_iter()
                .find(|kind| !cluster[kind].is_null());
            let nodes = members(&status["nodePools"])
                .filter_map(|(_, pool)| pool["count"].as_u64())
                .reduce(|sum, count| sum + count);
            let gitops = WORST_FIRST.into_iter().find(|state| {
                members(&status["gitops"]).any(|(_, own)| own["compliance"] == *state)
            });
            let labels = Vec::from_iter(
                members(&cluster["labels"]).map(|(key, value)| format!("{key}={}", show(value))),
            )
            .join(",");
            vec![
                show(&cluster["name"]),
                show(&cluster["team"]),
                show(&kind.into()),
                out.state(&status["phase"]),
                show(&status["kubernetesVersion"]),
                show(&nodes.into()),
                out.state(&gitops.into()),
                drift_of(status).count().to_string(),
                labels,
            ]
        };
        let Some(name) = &self.name else {
            let all = server
                .list(
                    "clusters",
                    &[
                        ("labelSelector", &self.selector),
                        ("team", &self.team),
                        ("phase", &self.phase),
                    ],
                    usize::MAX,
                )
                .await?;
            return out.list("clusters", &all, HEADING, row);
        };
        let cluster = server.get(&["clusters", name]).await?;
        if !out.data(&cluster)? {
            out.table(HEADING, [row(&cluster)])?;
            troubles(out, &cluster).into_iter().try_for_each(|line| out.line(line))?;
        }
        Ok(())
    }
}

fn drift_of(status: &Value) -> impl Iterator<Item = &Value> {
    let parts = [status].into_iter().chain(members(&status["gitops"]).map(|(_, own)| own));
    parts.flat_map(|own| items(&own["drift"]))
}

fn describe_drift(drift: &Value) -> String {
    let [path, observed, wanted] = ["path", "observed", "wanted"].map(|field| show(&drift[field]));
    if observed.starts_with("(unfinished") {
        format!("drift: the change of {path} did not finish")
    } else {
        format!("drift: {path} is {observed}, and not {wanted}")
    }
}

/// All that is amiss or under way, and what to do about it.
fn troubles(out: &Output, cluster: &Value) -> Vec<String> {
    let (status, mut lines) = (&cluster["status"], Vec::new());
    let (active, last, problem) = (&status["activeJob"], &status["lastJob"], &status["problem"]);
    // A failed job that is the cause is shown below, with the way to retry it.
    if problem.is_object() && (active.is_object() || problem["code"] != last["error"]["code"]) {
        lines.push(format!("problem: {} {}", show(&problem["message"]), show(&problem["hint"])));
    }
    for (name, own) in members(&status["gitops"]).filter(|(_, own)| own["message"].is_string()) {
        lines.push(format!(
            "gitops {name}: {}: {}",
            out.state(&own["compliance"]),
            show(&own["message"])
        ));
    }
    if active.is_object() {
        lines.push(format!(
            "{} is under way: fleetyard jobs follow {}",
            show(&active["kind"]),
            show(&active["id"])
        ));
        return lines;
    } else if last["error"].is_object() {
        lines.push(format!("its last job, {}, failed", show(&last["kind"])));
        lines.extend(remarks(out, last));
    }
    lines.extend(drift_of(status).map(describe_drift));
    lines.extend(drift_of(status).next().map(|_| {
        format!("to bring the cluster to its spec: fleetyard reconcile {}", show(&cluster["name"]))
    }));
    lines
}

#[derive(Args)]
pub struct Kubeconfig {
    /// The cluster's
    name: String,
    /// Its admin credential. Admins only
    #[arg(long)]
    admin: bool,
}

impl Kubeconfig {
    pub(super) async fn run(self, Session { server, .. }: &Session) -> anyhow::Result<()> {
        let request = server
            .request(Method::POST, &["clusters", &self.name, "kubeconfig"])
            .query(&[("admin", self.admin)]);
        Ok(std::io::stdout().write_all(&server.respond(request).await?.bytes().await?)?)
    }
}
