use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use clap::Args;
use reqwest::Method;

use super::Session;
use super::documents::read_all;
use super::follow::Following;
use super::output::{Consent, show};
use super::plan::Proposal;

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
        proposals.iter().try_for_each(Proposal::require_feasible)?;
        let what = if let [only] = proposals.as_slice() {
            format!("the {}", only.title)
        } else {
            format!("{} clusters", proposals.len())
        };
        let verb = if self.orphan { "forgets" } else { "deletes" };
        self.consent.ask(&format!("This {verb} {what}."))?;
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
