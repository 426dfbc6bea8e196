use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::Args;
use reqwest::header::{ETAG, IF_MATCH};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::Session;
use super::documents::{Document, read_all};
use super::follow::{Following, ways_on};
use super::output::{Consent, items, show};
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
                Ok(None) => {}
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
        for hazard in BTreeSet::from_iter(proposals.iter().filter_map(Proposal::hazard)) {
            self.consent.ask(hazard)?;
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
        return propose_rollout(session, document).await;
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

async fn propose_rollout(
    session: &Session,
    document: &Document,
) -> anyhow::Result<Option<Proposal>> {
    let (server, title) = (&session.server, document.title());
    let request = server.request(Method::POST, &["rollouts"]).json(&document.body);
    let is_started = |error: &Error| error.is("RolloutAlreadyStarted");
    match Proposal::of(session, title.clone(), request).await {
        Err(refusal) if refusal.downcast_ref().is_some_and(is_started) => {
            let status = server.get(&["rollouts", &document.name]).await?["status"].take();
            let standing = format!("{title}: started already, and {}", show(&status["phase"]));
            // A pipeline that is run again must not turn green.
            ensure!(status["phase"] != "halted", "{standing}. {}", ways_on(&document.name));
            ensure!(
                status["phase"] != "canceled",
                "{standing}. To run it afresh, give it another name."
            );
            eprintln!("{standing}");
            Ok(None)
        }
        Ok(proposal)
            if document.body["follow"] != true
                && items(&proposal.plan["waves"])
                    .iter()
                    .all(|wave| items(&wave["clusters"]).is_empty()) =>
        {
            let causes = Vec::from_iter(items(&proposal.plan["warnings"]).iter().map(show));
            bail!("{title} would change no cluster. {}", causes.join(" "))
        }
        proposal => proposal.map(Some),
    }
}
