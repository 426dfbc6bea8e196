use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::Args;
use reqwest::header::{ETAG, IF_MATCH};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::Session;
use super::documents::{Document, read_all};
use super::follow::Following;
use super::output::Consent;
use super::plan::Proposal;
use super::server::Error;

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
            match propose(session, &document).await {
                Ok(Some(proposal)) => proposals.push(proposal),
                Ok(None) => eprintln!("{}: started already", document.title()),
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

/// None for a rollout that was started from this very document.
async fn propose(session: &Session, document: &Document) -> anyhow::Result<Option<Proposal>> {
    let (server, plan) = (&session.server, |request: RequestBuilder| {
        Proposal::of(session, document.title(), request.json(&document.body))
    });
    if document.is_rollout() {
        return match plan(server.request(Method::POST, &["rollouts"])).await {
            Err(refusal)
                if refusal
                    .downcast_ref()
                    .is_some_and(|error: &Error| error.is("RolloutAlreadyStarted")) =>
            {
                Ok(None)
            }
            proposal => proposal.map(Some),
        };
    }
    let request = |method| server.request(method, &["clusters", &document.name]);
    let proposal = plan(request(Method::PUT)).await?;
    if !proposal.is_destructive() {
        return Ok(Some(proposal));
    }
    // Consent is to this plan, and must not stretch to a pool that someone adds in the meantime.
    let etag = server
        .respond(request(Method::GET))
        .await?
        .headers()
        .get(ETAG)
        .cloned()
        .context("the cluster has no ETag")?;
    plan(request(Method::PUT).header(IF_MATCH, etag)).await.map(Some)
}
