//! The commands for people. They use the public API alone.

mod actions;
mod apply;

mod convert;
mod delete;
mod documents;
mod follow;
mod inventory;
mod jobs;
mod offers;
mod output;
mod plan;
mod rollouts;
mod server;

use std::process::ExitCode;

use clap::{Args, Subcommand};
use url::Url;

use self::output::{Format, Output, items, show};
pub use self::server::Server;

#[derive(Args)]
#[command(next_help_heading = "Options for the commands that call a server")]
pub struct Options {
    /// Where Fleetyard is. The key or token comes from FLEETYARD_TOKEN
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "FLEETYARD_URL",
        default_value = "http://127.0.0.1:8080", value_parser = server_url
    )]
    server: Url,
    /// Act as this one of your teams
    #[arg(long, global = true, value_name = "TEAM", env = "FLEETYARD_AS_TEAM")]
    as_team: Option<String>,
    /// Print the API's own answer
    #[arg(short, long, global = true, value_name = "FORMAT", ignore_case = true)]
    output: Option<Format>,
}

fn server_url(text: &str) -> Result<Url, &'static str> {
    let url =
        text.trim().parse::<Url>().ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("the server's URL must start with https:// or http://")
}

#[derive(Subcommand)]
pub enum Command {
    /// Create or replace the clusters in files, or start their rollouts, and follow the jobs
    Apply(apply::Apply),
    /// Show what apply would do
    Plan(apply::Plan),
    /// List clusters, jobs or rollouts, or show one
    #[command(subcommand)]
    Get(Get),
    /// Delete clusters
    Delete(delete::Delete),
    /// Undo a cluster's drift, and finish changes that broke off
    Reconcile(actions::Action),
    /// Look at a cluster now, and update its status
    Refresh(actions::Action),
    /// Start a stopped cluster
    Start(actions::Action),
    /// Stop a cluster's nodes and control plane
    Stop(actions::Action),
    /// Print a cluster's kubeconfig
    Kubeconfig(inventory::Kubeconfig),
    /// List, follow, cancel or retry jobs
    #[command(alias = "job")]
    Jobs(jobs::Jobs),
    /// List, follow or steer rollouts. Start one with apply
    #[command(alias = "rollout")]
    Rollouts(rollouts::Rollouts),
    /// Turn Rancher's AKS options or kops' manifests into a cluster's file
    Convert(convert::Convert),
    /// Show the role and teams of your key or token
    Whoami,
}

#[derive(Subcommand)]
pub enum Get {
    /// Clusters, by name
    #[command(alias = "cluster")]
    Clusters(inventory::Get),
    /// Jobs, newest first
    #[command(alias = "job")]
    Jobs {
        id: Option<String>,
        #[command(flatten)]
        filter: jobs::Filter,
    },
    /// Rollouts, by name
    #[command(alias = "rollout")]
    Rollouts { name: Option<String> },
    /// The versions that an AKS cluster can be upgraded to
    Upgrades { cluster: String },
    /// The versions that a new AKS cluster can have. With -o, sizes and free quota too
    Options(offers::Options),
}

/// What every command works with.
struct Session {
    server: Server,
    out: Output,
}

pub async fn run(command: Command, options: Options) -> anyhow::Result<ExitCode> {
    let token = std::env::var("FLEETYARD_TOKEN").ok();
    let session = Session {
        server: Server::new(options.server, token.as_deref(), options.as_team.as_deref())?,
        out: Output::new(options.output),
    };
    match command {
        Command::Apply(apply) => return apply.run(&session).await,
        Command::Plan(plan) => return plan.run(&session).await,
        Command::Delete(delete) => return delete.run(&session).await,
        Command::Reconcile(action) => return action.run(&session, "reconcile").await,
        Command::Refresh(action) => return action.run(&session, "refresh").await,
        Command::Start(action) => return action.run(&session, "start").await,
        Command::Stop(action) => return action.run(&session, "stop").await,
        Command::Jobs(jobs) => return jobs.run(&session).await,
        Command::Rollouts(rollouts) => return rollouts.run(&session).await,
        Command::Get(Get::Clusters(get)) => get.run(&session).await?,
        Command::Get(Get::Jobs { id: Some(id), .. }) => jobs::show(&session, &id).await?,
        Command::Get(Get::Jobs { filter, .. }) => filter.list(&session).await?,
        Command::Get(Get::Rollouts { name: Some(name) }) => rollouts::show(&session, &name).await?,
        Command::Get(Get::Rollouts { name: None }) => rollouts::list(&session).await?,
        Command::Get(Get::Upgrades { cluster }) => offers::upgrades(&session, &cluster).await?,
        Command::Get(Get::Options(options)) => options.run(&session).await?,
        Command::Whoami => whoami(&session).await?,
        Command::Kubeconfig(kubeconfig) => kubeconfig.run(&session).await?,
        Command::Convert(convert) => convert.run(&session).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn whoami(Session { server, out }: &Session) -> anyhow::Result<()> {
    let caller = server.get(&["whoami"]).await?;
    if !out.data(&caller)? {
        let teams = Vec::from_iter(items(&caller["teams"]).iter().map(show)).join(",");
        out.table("NAME ROLE TEAMS", [vec![show(&caller["name"]), show(&caller["role"]), teams]])?;
    }
    Ok(())
}
