use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Args;
use reqwest::Method;
use serde_json::Value;

use super::Session;
use super::documents::read_all;
use super::follow::Following;
use super::output::Consent;
use super::plan::Proposal;

#[derive(Args)]
pub struct Files {
    /// YAML with one or more documents, or JSON; - is standard input. It can be repeated
    #[arg(short = 'f', long = "filename", value_name = "FILE", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Apply {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    following: Following,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    files: Files,
    /// Exit with 2 if there are changes
    #[arg(long)]
    detailed_exitcode: bool,
}

impl Files {
    /// Fails if any one would, so that no file is half applied for a fault that could be foreseen.
    async fn propose(&self, session: &Session, prints_data: bool) -> anyhow::Result<Vec<Proposal>> {
        let (mut proposals, mut refusals) = (Vec::new(), Vec::new());
        for document in read_all(&self.paths)? {
            let request = match document.is_rollout() {
                true => session.server.request(Method::POST, &["rollouts"]),
                false => session.server.request(Method::PUT, &["clusters", &document.name]),
            };
            match Proposal::of(session, document.title(), request.json(&document.body)).await {
                Ok(proposal) => proposals.push(proposal),
                Err(refusal) => refusals.push(format!("{refusal:#}")),
            }
        }
        let plans = Value::from_iter(proposals.iter().map(|proposal| proposal.plan.clone()));
        if !refusals.is_empty() {
            bail!(refusals.join("\n"));
        } else if !(prints_data
            && session.out.data(if proposals.len() == 1 { &plans[0] } else { &plans })?)
        {
            proposals.iter().try_for_each(|proposal| proposal.print(&session.out))?;
        }
        ensure!(
            !proposals.iter().any(Proposal::is_doomed),
            "a check has failed, so nothing was done"
        );
        Ok(proposals)
    }
}

impl Plan {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let has_changes =
            self.files.propose(session, true).await?.iter().any(Proposal::changes_anything);
        Ok(if self.detailed_exitcode && has_changes { 2.into() } else { ExitCode::SUCCESS })
    }
}

impl Apply {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let proposals = self.files.propose(session, false).await?;
        if proposals.iter().any(Proposal::is_destructive) {
            self.consent.ask("This stops or destroys workloads.")?;
        }
        self.following.submit(session, proposals).await
    }
}
