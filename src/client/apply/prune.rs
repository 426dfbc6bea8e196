//! `--prune`: deleting the clusters that match a selector and have no file.

use std::collections::HashSet;

use anyhow::{Context, anyhow, bail, ensure};
use reqwest::Method;
use reqwest::header::IF_MATCH;

use super::propose::{Entry, Stored};
use crate::client::Session;
use crate::client::documents::{Document, Kind};
use crate::client::harm::Harm;
use crate::client::proposal::Proposal;
use crate::client::replies::{Cluster, ClusterKind};
use crate::client::selection::{clusters_matching, would_match};
use crate::client::switches::Timing;
use crate::input::Selector;

/// The clusters that match the selector and have no file.
#[derive(Default)]
pub struct Pruning {
    /// The selector, which each cluster must still match when its delete is planned.
    pub selector: String,
    /// The names of the clusters to delete.
    pub to_delete: Vec<String>,
    /// The names of the clusters that are not deleted, each with the reason.
    pub spared: Vec<(String, &'static str)>,
}

pub async fn find(
    session: &Session,
    selector: &str,
    documents: &[Document],
) -> anyhow::Result<Pruning> {
    parse(selector)?;
    let clusters = documents.iter().filter(|document| document.kind() == Kind::Cluster);
    let described: HashSet<_> = clusters.map(|document| document.name.as_str()).collect();
    ensure!(
        !described.is_empty(),
        "the files hold no cluster, so --prune would delete every cluster that the selector \
         matches; check the path, or use `fleetyard delete -l`"
    );
    let mut pruning = Pruning { selector: selector.into(), ..Pruning::default() };
    for cluster in clusters_matching(session, selector).await? {
        if described.contains(&*cluster.name) {
            continue;
        }
        match reason_to_spare(&cluster) {
            Some(reason) => pruning.spared.push((cluster.name.to_string(), reason)),
            None => pruning.to_delete.push(cluster.name.to_string()),
        }
    }
    Ok(pruning)
}

fn parse(text: &str) -> anyhow::Result<Selector> {
    let selector: Selector = text.parse().map_err(|fault| anyhow!("-l is not valid: {fault}"))?;
    ensure!(
        !selector.0.is_empty(),
        "the selector is blank, which would match every cluster; give one such as env=dev"
    );
    Ok(selector)
}

/// Returns why pruning must leave the cluster alone, in words that follow "because".
fn reason_to_spare(cluster: &Cluster) -> Option<&'static str> {
    match cluster.kind() {
        _ if cluster.deletion_protection => Some(
            "it has deletionProtection. To delete it, an admin must first apply its file with that set to false",
        ),
        _ if &*cluster.status.phase == "deleting" => Some("its delete is under way already"),
        Some(ClusterKind::Aks | ClusterKind::SelfManaged) => None,
        Some(ClusterKind::External) => Some("it is external"),
        Some(ClusterKind::Discovered) => Some("it was discovered"),
        Some(ClusterKind::Adopting) => Some("its adoption has not finished"),
        None => Some("this program does not know its kind"),
    }
}

/// Plans a cluster's delete. A list has no ETags, so the cluster is read and judged once more.
pub async fn propose(
    session: &Session,
    name: &str,
    selector: &str,
    timing: Timing,
) -> anyhow::Result<Entry> {
    let server = &session.server;
    let title = format!("cluster {name}");
    let path = ["clusters", name];
    let (cluster, etag) =
        server.get_with_etag::<Cluster>(&path).await.with_context(|| title.clone())?;
    if let Some(reason) = reason_to_spare(&cluster) {
        bail!("{title} can no longer be pruned, because {reason}; plan again");
    }
    let stored = Stored::cluster(&cluster, etag);
    ensure!(
        would_match(&parse(selector)?, &stored.labels),
        "{title} no longer matches the selector; plan again"
    );

    let request = server.request(Method::DELETE, &path).header(IF_MATCH, stored.etag.clone());
    let mut proposal = Proposal::dry_run(session, title, timing.add_to(request)).await?;
    proposal.summary = "has no file, and is deleted".into();
    proposal.harms = [Harm::DeletesClusters].into();
    let stored = Some(stored);
    Ok(Entry { kind: Kind::Cluster, name: name.into(), proposal, stored, needs_request: true })
}
