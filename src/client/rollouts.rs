use std::process::ExitCode;

use clap::{Args, Subcommand};
use reqwest::Method;
use serde_json::Value;

use super::Session;
use super::follow::Following;
use super::output::{self, Consent, age, items, members};
use super::plan::Proposal;

#[derive(Args)]
pub struct Rollouts {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// By name. This is the default
    List,
    /// Show each cluster's status, wave by wave
    #[command(alias = "status")]
    Get { name: String },
    /// Follow it until it ends, pauses or halts
    Follow { name: String },
    /// Start no further cluster
    Pause { name: String },
    /// Go on, and try the failed clusters again
    Resume { name: String },
    /// End it. Clusters that have started finish
    Cancel {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
    /// Restore each cluster's earlier configuration
    #[command(alias = "undo")]
    Rollback {
        name: String,
        #[command(flatten)]
        consent: Consent,
        #[command(flatten)]
        following: Following,
    },
    /// Forget one that has ended
    Delete {
        name: String,
        #[command(flatten)]
        consent: Consent,
    },
}

impl Rollouts {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<ExitCode> {
        let server = &session.server;
        let steer =
            async |name: &str, verb| print(session, &server.act(&["rollouts", name, verb]).await?);
        match self.command.unwrap_or(Command::List) {
            Command::List => list(session).await?,
            Command::Get { name } => show(session, &name).await?,
            Command::Pause { name } => steer(&name, "pause").await?,
            Command::Resume { name } => steer(&name, "resume").await?,
            Command::Cancel { name, consent } => {
                consent.ask("A canceled rollout cannot be resumed.")?;
                steer(&name, "cancel").await?;
            }
            Command::Delete { name, consent } => {
                consent.ask("A forgotten rollout cannot be rolled back.")?;
                server.respond(server.request(Method::DELETE, &["rollouts", &name])).await?;
                session.out.line(format!("{name}: forgotten"))?;
            }
            Command::Follow { name } => {
                let id = output::show(&server.get(&["rollouts", &name]).await?["status"]["job"]);
                return Following::default()
                    .follow(session, &mut server.get(&["jobs", &id]).await?)
                    .await;
            }
            Command::Rollback { name, consent, following } => {
                let proposal = Proposal::of(
                    session,
                    format!("rollout {name}"),
                    server.request(Method::POST, &["rollouts", &name, "rollback"]),
                )
                .await?;
                proposal.print(&session.out)?;
                consent.ask("This ends the rollout, and undoes it.")?;
                return following.submit(session, vec![proposal]).await;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn tally(status: &Value) -> String {
    Vec::from_iter(members(&status["counts"]).map(|(state, count)| format!("{count} {state}")))
        .join(", ")
}

pub(super) async fn list(Session { server, out }: &Session) -> anyhow::Result<()> {
    out.list(
        "rollouts",
        &server.list("rollouts", &[], usize::MAX).await?,
        "NAME PHASE AGE CLUSTERS",
        |rollout| {
            let status = &rollout["status"];
            vec![
                output::show(&rollout["name"]),
                out.state(&status["phase"]),
                age(&status["createdAt"]),
                tally(status),
            ]
        },
    )
}

pub(super) async fn show(session: &Session, name: &str) -> anyhow::Result<()> {
    print(session, &session.server.get(&["rollouts", name]).await?)
}

fn print(Session { out, .. }: &Session, rollout: &Value) -> anyhow::Result<()> {
    if out.data(rollout)? {
        return Ok(());
    }
    let status = &rollout["status"];
    let reason = if status["reason"].is_null() {
        String::new()
    } else {
        format!(". {}", output::show(&status["reason"]))
    };
    out.line(format!(
        "{}: {} ({}){reason}",
        output::show(&rollout["name"]),
        out.state(&status["phase"]),
        tally(status)
    ))?;
    if status["phase"] == "running" && status["waitingFor"].is_string() {
        out.line(format!("waiting for: {}", output::show(&status["waitingFor"])))?;
    }
    let mut clusters = Vec::from_iter(members(&status["clusters"]));
    clusters.sort_by_key(|(_, own)| {
        items(&rollout["waves"])
            .iter()
            .position(|wave| wave["name"] == own["wave"])
            .unwrap_or(usize::MAX)
    });
    let row = |(name, own): (&String, &Value)| {
        vec![
            output::show(&own["wave"]),
            name.clone(),
            out.state(&own["status"]),
            output::show(&own["reason"]),
        ]
    };
    Ok(out.table("WAVE CLUSTER STATUS REASON", clusters.into_iter().map(row))?)
}
