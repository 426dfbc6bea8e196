use std::process::ExitCode;

use clap::{Args, Subcommand};
use reqwest::Method;

use super::Session;
use super::follow::{Following, remarks, subject};
use super::output::{self, Consent, age, items};
use super::plan::Proposal;

#[derive(Args)]
pub struct Jobs {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Subcommand)]
enum Command {
    /// Newest first. This is the default
    List(Filter),
    /// Show a job's steps and its error
    Get { id: String },
    /// Follow a job to its end
    #[command(alias = "wait", alias = "watch")]
    Follow { id: String },
    /// Start no further step, and abort Azure's operation where that is possible
    Cancel {
        id: String,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        following: Following,
    },
    /// Plan a failed or canceled job afresh, and run that
    Retry {
        id: String,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        following: Following,
    },
}

#[derive(Args)]
pub struct Filter {
    /// Only this cluster's
    #[arg(long)]
    cluster: Option<String>,
    /// Only this rollout's
    #[arg(long)]
    rollout: Option<String>,
    /// Only those with this status
    #[arg(long)]
    status: Option<String>,
    /// How many at most
    #[arg(long, default_value = "30")]
    limit: std::num::NonZeroUsize,
}

impl Jobs {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let server = &session.server;
        match self.command.unwrap_or(Command::List(self.filter)) {
            Command::List(filter) => filter.list(session).await?,
            Command::Get { id } => show(session, &id).await?,
            Command::Follow { id } => {
                return Following::default()
                    .follow(session, &mut server.get(&["jobs", &id]).await?)
                    .await;
            }
            Command::Cancel { id, consent, following } => {
                if server.get(&["jobs", &id]).await?["cluster"].is_null() {
                    consent.ask("This cancels a rollout, which cannot be resumed.")?;
                }
                let mut job = server.act(&["jobs", &id, "cancel"]).await?;
                let code = following.follow(session, &mut job).await?;
                // Here it is success that the job did not get to its end.
                return Ok(if job["done"] == true {
                    u8::from(job["status"] != "canceled").into()
                } else {
                    code
                });
            }
            Command::Retry { id, consent, following } => {
                let proposal = Proposal::of(
                    session,
                    format!("job {id}"),
                    server.request(Method::POST, &["jobs", &id, "retry"]),
                )
                .await?;
                return proposal.carry_out(session, &consent, &following).await;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Filter {
    pub(super) async fn list(&self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let all = server
            .list(
                "jobs",
                &[("cluster", &self.cluster), ("rollout", &self.rollout), ("status", &self.status)],
                self.limit.get(),
            )
            .await?;
        out.list("jobs", &all, "ID KIND FOR STATUS AGE BY", |job| {
            vec![
                output::show(&job["id"]),
                output::show(&job["kind"]),
                subject(job),
                out.state(&job["status"]),
                age(&job["createdAt"]),
                output::show(&job["createdBy"]),
            ]
        })
    }
}

pub(super) async fn show(Session { server, out }: &Session, id: &str) -> anyhow::Result<()> {
    let job = server.get(&["jobs", id]).await?;
    if out.data(&job)? {
        return Ok(());
    }
    out.line(format!(
        "{} for {}: {}",
        output::show(&job["kind"]),
        subject(&job),
        out.state(&job["status"])
    ))?;
    if let steps @ [_, ..] = items(&job["steps"]) {
        out.table(
            "STATUS STEP",
            steps.iter().map(|step| vec![out.state(&step["status"]), output::show(&step["name"])]),
        )?;
    }
    let waiting_for = job["waitingFor"]
        .is_string()
        .then(|| format!("waiting for: {}", output::show(&job["waitingFor"])));
    Ok(waiting_for.into_iter().chain(remarks(out, &job)).try_for_each(|line| out.line(line))?)
}
