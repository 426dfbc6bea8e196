use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use reqwest::Method;
use serde_json::Value;

use super::Session;
use super::documents::read_all;
use super::follow::Following;
use super::output::{Consent, items, members, show};
use super::plan::Proposal;

const HEADING: &str = "NAME TEAM KIND PHASE VERSION NODES DRIFT LABELS";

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
            let drift = [status]
                .into_iter()
                .chain(members(&status["gitops"]).map(|(_, own)| own))
                .map(|own| items(&own["drift"]).len())
                .sum::<usize>();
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
                drift.to_string(),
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
        }
        Ok(())
    }
}

#[derive(Args)]
pub struct Delete {
    /// Their names. As with kubectl, the word 'cluster' may come first
    names: Vec<String>,
    /// Those that this label selector matches
    #[arg(short = 'l', long)]
    selector: Option<String>,
    /// Those in this file
    #[arg(short = 'f', long = "filename", value_name = "FILE", conflicts_with = "selector")]
    files: Vec<PathBuf>,
    /// Only forget them, and leave Azure alone. Admins only
    #[arg(long)]
    orphan: bool,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    following: Following,
}

impl Delete {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let mut proposals = Vec::new();
        for name in self.chosen(session).await? {
            let request = session
                .server
                .request(Method::DELETE, &["clusters", &name])
                .query(&[("orphan", self.orphan)]);
            proposals.push(Proposal::of(session, format!("cluster {name}"), request).await?);
        }
        proposals.iter().try_for_each(|proposal| proposal.print(&session.out))?;
        let what = if let [only] = proposals.as_slice() {
            format!("the {}", only.title)
        } else {
            format!("{} clusters", proposals.len())
        };
        self.consent
            .ask(&format!("This {} {what}.", if self.orphan { "forgets" } else { "deletes" }))?;
        self.following.submit(session, proposals).await
    }

    async fn chosen(&self, session: &Session) -> anyhow::Result<Vec<String>> {
        let has_kind =
            self.names.first().is_some_and(|word| word == "cluster" || word == "clusters");
        let mut names = self.names[usize::from(has_kind)..].to_vec();
        ensure!(
            names.is_empty() != (self.selector.is_none() && self.files.is_empty()),
            "name the clusters, or give -l or -f"
        );
        if let Some(selector) = &self.selector {
            ensure!(
                !selector.trim().is_empty(),
                "the selector is blank, which would match every cluster"
            );
            names.extend(
                session
                    .server
                    .list("clusters", &[("labelSelector", &self.selector)], usize::MAX)
                    .await?
                    .iter()
                    .map(|cluster| show(&cluster["name"])),
            );
        }
        names.extend(
            read_all(&self.files)?
                .into_iter()
                .filter(|document| !document.is_rollout())
                .map(|document| document.name),
        );
        ensure!(!names.is_empty(), "that names no cluster");
        Ok(names)
    }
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
