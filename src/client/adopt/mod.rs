//! `fleetyard adopt`: taking over the AKS clusters of whole subscriptions.
//!
//! The command keeps no state of its own. Each run compares Azure's clusters with Fleetyard's, so a
//! second run adopts only the clusters that the first did not.

mod mapping;
mod survey;

use std::process::ExitCode;

use clap::Args;
use futures_util::{StreamExt, stream};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use reqwest::{Method, RequestBuilder};
use serde_json::json;
use uuid::Uuid;

use self::mapping::Mapping;
use self::survey::{Candidate, Status, Survey};
use super::Session;
use super::consent::Consent;
use super::follow::wait_for_end;
use super::output::{Output, count_of, join, or_dash};
use super::replies::{Job, JobStatus, Plan};
use super::selection::not_blank;
use super::server::for_each;

/// Each adoption under way holds a connection while it waits for its job.
const MAX_CONCURRENT_ADOPTIONS: usize = 16;
const REDRAWS_PER_SECOND: u8 = 12;

#[derive(Args)]
pub struct Adopt {
    /// The subscription whose AKS clusters to adopt. You can give several
    #[arg(
        long = "subscription",
        value_name = "ID",
        required = true,
        num_args = 1..,
        value_delimiter = ',',
        value_parser = parse_subscription
    )]
    subscriptions: Vec<Uuid>,
    /// Adopt only the clusters in this resource group. You can give several
    #[arg(short = 'g', long = "resource-group", value_name = "NAME", value_parser = not_blank)]
    resource_groups: Vec<String>,
    #[command(flatten)]
    mapping: Mapping,
    /// Show what would be adopted and what would be refused, and adopt nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    consent: Consent,
}

fn parse_subscription(text: &str) -> Result<Uuid, &'static str> {
    text.trim().parse().map_err(|_| "give the subscription's GUID, which `az account list` shows")
}

impl Adopt {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let out = &session.out;
        let Survey { mut candidates, warnings, errors } =
            Survey::make(session, &self.subscriptions, &self.resource_groups, &self.mapping)
                .await?;
        if self.dry_run {
            leave_out_refused(session, &mut candidates).await?;
        }
        print_table(out, &candidates)?;
        warnings.iter().try_for_each(|warning| out.line(out.warning(warning)))?;
        errors.iter().for_each(|error| eprintln!("error: {error}"));
        out.line(totals(&candidates))?;

        let count = candidates.iter().filter(|candidate| candidate.status.is_pending()).count();
        if count > 0 && !self.dry_run {
            self.consent.ask(&format!(
                "This adopts {}, with deletionProtection on. It writes nothing to Azure.",
                count_of(count, "cluster")
            ))?;
            adopt_all(session, &mut candidates).await?;
            out.line(totals(&candidates))?;
        }
        if let Some(format) = out.format {
            format.print(&json!({"items": candidates}))?;
        }
        let is_complete =
            errors.is_empty() && !candidates.iter().any(|candidate| candidate.status.is_failure());
        Ok(if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Sends each new adoption as a dry run, and leaves out the clusters that the server would refuse.
async fn leave_out_refused(session: &Session, candidates: &mut [Candidate]) -> anyhow::Result<()> {
    let new: Vec<_> =
        candidates.iter_mut().filter(|candidate| candidate.status == Status::New).collect();
    let requests: Vec<_> = new.iter().map(|candidate| request_for(session, candidate)).collect();
    let check = async |request: RequestBuilder| -> anyhow::Result<()> {
        let plan: Plan = session.server.send_as(request.query(&[("dryRun", true)])).await?;
        let details = join(plan.failed_checks().map(|check| &check.detail), " ");
        anyhow::ensure!(details.is_empty(), details);
        Ok(())
    };
    let outcomes = for_each(requests, check).await?;
    for (candidate, outcome) in new.into_iter().zip(outcomes) {
        if let Err(refusal) = outcome {
            candidate.leave_out(format!("{refusal:#}"));
        }
    }
    Ok(())
}

/// Lists the clusters that Fleetyard does not manage yet, and says why some cannot be adopted.
fn print_table(out: &Output, candidates: &[Candidate]) -> std::io::Result<()> {
    let unmanaged: Vec<_> =
        candidates.iter().filter(|candidate| candidate.status != Status::Managed).collect();
    let rows = unmanaged.iter().map(|candidate| {
        let labels = candidate.labels.iter().map(|(key, value)| format!("{key}={value}"));
        vec![
            candidate.name.clone(),
            or_dash(candidate.team.as_ref()),
            candidate.resource_group.clone(),
            candidate.location.clone(),
            candidate.status.words().into(),
            join(labels, ","),
        ]
    });
    if !unmanaged.is_empty() {
        out.table("NAME TEAM GROUP LOCATION STATUS LABELS", rows)?;
    }
    for candidate in unmanaged {
        if let Some(reason) = &candidate.reason {
            out.line(format!("{} is left out: {reason}", candidate.resource_id))?;
        }
    }
    Ok(())
}

fn totals(candidates: &[Candidate]) -> String {
    let counts = Status::ALL.into_iter().filter_map(|status| {
        let count = candidates.iter().filter(|candidate| candidate.status == status).count();
        (count > 0).then(|| format!("{count} {}", status.words()))
    });
    match join(counts, ", ") {
        counts if counts.is_empty() => "No AKS cluster was found.".into(),
        counts => format!("{}: {counts}.", count_of(candidates.len(), "AKS cluster")),
    }
}

/// Adopts the pending candidates, and records each one's outcome in it.
async fn adopt_all(session: &Session, candidates: &mut [Candidate]) -> anyhow::Result<()> {
    let out = &session.out;
    let pending: Vec<_> =
        candidates.iter_mut().filter(|candidate| candidate.status.is_pending()).collect();
    let target = ProgressDrawTarget::term(out.term.clone(), REDRAWS_PER_SECOND);
    let style = ProgressStyle::with_template("Adopting {wide_bar:.cyan} {pos}/{len}, {eta} left")
        .expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(pending.len() as u64), target).with_style(style);

    let mut outcomes = stream::iter(pending)
        .map(|candidate| async move {
            let outcome = adopt(session, candidate).await;
            (candidate, outcome)
        })
        .buffer_unordered(MAX_CONCURRENT_ADOPTIONS);
    while let Some((candidate, outcome)) = outcomes.next().await {
        bar.inc(1);
        let (status, reason) = match outcome {
            Ok(()) => (Status::Adopted, None),
            Err(error) => (Status::Failed, Some(format!("{error:#}"))),
        };
        // Without a terminal there is no bar, so each success gets a line too.
        if reason.is_some() || !out.term.is_term() {
            let progress = format!("[{}/{}]", bar.position(), or_dash(bar.length()));
            let outcome = join([out.status(status.words())].iter().chain(&reason), ": ");
            bar.suspend(|| out.line(format!("{progress} {}: {outcome}", candidate.name)))?;
        }
        candidate.status = status;
        candidate.reason = reason;
    }
    bar.finish_and_clear();
    Ok(())
}

fn request_for(Session { server, .. }: &Session, candidate: &Candidate) -> RequestBuilder {
    let Candidate { name, team, labels, resource_id, .. } = candidate;
    if candidate.status == Status::Unfinished {
        // An empty patch joins an adoption that is under way, and repeats one that failed.
        server.request(Method::PATCH, &["clusters", name]).json(&json!({}))
    } else {
        let adopt = json!({"resourceId": resource_id});
        let document = json!({"name": name, "team": team, "labels": labels, "adopt": adopt});
        server.request(Method::POST, &["clusters"]).json(&document)
    }
}

async fn adopt(session: &Session, candidate: &Candidate) -> anyhow::Result<()> {
    let server = &session.server;
    let job: Job = server.send_as(request_for(session, candidate)).await?;
    let job = wait_for_end(server, job).await?;
    if let Some(error) = &job.error {
        anyhow::bail!("{} ({}) {}", error.message, error.code, error.hint);
    }
    anyhow::ensure!(job.status == JobStatus::Succeeded, "its job {} was {}", job.id, job.status);
    Ok(())
}
