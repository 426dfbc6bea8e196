use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::Args;
use reqwest::header::{ETAG, IF_MATCH};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::Session;
use super::documents::{Document, read_all};
use super::follow::Following;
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

/// What the files come to.
#[derive(Default)]
struct Intentions {
    proposals: Vec<Proposal>,
    /// The `status` of each rollout that was started from its document before.
    started: Vec<Value>,
}

impl Files {
    /// Fails if any one would, so that no file is half applied for a fault that could be foreseen.
    async fn propose(&self, session: &Session, prints_data: bool) -> anyhow::Result<Intentions> {
        let (documents, mut found, mut refusals) =
            (read_all(&self.paths)?, Intentions::default(), Vec::new());
        // Otherwise a rollout may be for clusters that these very files make or label.
        let has_only_rollouts = documents.iter().all(Document::is_rollout);
        for document in &documents {
            match propose(session, document).await {
                Ok(Some(proposal)) if has_only_rollouts && is_idle(document, &proposal.plan) => {
                    let causes = Vec::from_iter(items(&proposal.plan["warnings"]).iter().map(show));
                    refusals.push(format!(
                        "{} would change no cluster. {}",
                        proposal.title,
                        causes.join(" ")
                    ));
                }
                Ok(Some(proposal)) => found.proposals.push(proposal),
                Ok(None) => {
                    let status =
                        session.server.get(&["rollouts", &document.name]).await?["status"].take();
                    eprintln!(
                        "{}: started already, and {}",
                        document.title(),
                        show(&status["phase"])
                    );
                    found.started.push(status);
                }
                Err(refusal) => refusals.push(format!("{refusal:#}")),
            }
        }
        let plans = Value::from_iter(found.proposals.iter().map(|proposal| proposal.plan.clone()));
        if !refusals.is_empty() {
            bail!(refusals.join("\n"));
        } else if !(prints_data
            && session.out.data(if found.proposals.len() == 1 { &plans[0] } else { &plans })?)
        {
            found.proposals.iter().try_for_each(|proposal| proposal.print(&session.out))?;
        }
        found.proposals.iter().try_for_each(Proposal::require_feasible)?;
        Ok(found)
    }
}

fn is_idle(rollout: &Document, plan: &Value) -> bool {
    rollout.body["follow"] != true
        && items(&plan["waves"]).iter().all(|wave| items(&wave["clusters"]).is_empty())
}

impl Plan {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let Intentions { proposals, .. } = self.files.propose(session, true).await?;
        let has_changes = proposals.iter().any(Proposal::changes_anything);
        Ok(if self.detailed_exitcode && has_changes { 2.into() } else { ExitCode::SUCCESS })
    }
}

impl Apply {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let Intentions { proposals, started } = self.files.propose(session, false).await?;
        for hazard in BTreeSet::from_iter(proposals.iter().filter_map(Proposal::hazard)) {
            self.consent.ask(hazard)?;
        }
        // A pipeline that is run again must not turn green.
        let has_failed = started
            .iter()
            .any(|status| status["phase"] == "halted" || status["phase"] == "canceled");
        let mut jobs = Vec::new();
        for status in started
            .iter()
            .filter(|status| status["phase"] != "succeeded" && status["phase"] != "canceled")
        {
            jobs.push(session.server.get(&["jobs", &show(&status["job"])]).await?);
        }
        let code = self.following.submit_beside(session, proposals, jobs).await?;
        Ok(if has_failed && code == ExitCode::SUCCESS { ExitCode::FAILURE } else { code })
    }
}

/// None for a rollout that was started from this very document.
async fn propose(session: &Session, document: &Document) -> anyhow::Result<Option<Proposal>> {
    let (server, plan) = (&session.server, |request: RequestBuilder| {
        Proposal::of(session, document.title(), request.json(&document.body))
    });
    if document.is_rollout() {
        let is_started = |error: &Error| error.is("RolloutAlreadyStarted");
        return match plan(server.request(Method::POST, &["rollouts"])).await {
            Err(refusal) if refusal.downcast_ref().is_some_and(is_started) => Ok(None),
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
