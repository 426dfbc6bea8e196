//! `fleetyard reconcile`, `refresh`, `start` and `stop`, which each take only a cluster's name.

use std::process::ExitCode;

use clap::Args;
use reqwest::Method;

use super::Session;
use super::consent::Consent;
use super::follow::FollowOptions;
use super::proposal::Proposal;

#[derive(Args)]
pub struct Action {
    /// The cluster's name
    name: String,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    follow: FollowOptions,
}

impl Action {
    pub(super) async fn run(self, session: &Session, verb: &str) -> anyhow::Result<ExitCode> {
        let title = format!("cluster {}", self.name);
        let request = session.server.request(Method::POST, &["clusters", &self.name, verb]);
        let proposal = Proposal::dry_run(session, title, request).await?;
        proposal.carry_out(session, &self.consent, &self.follow).await
    }
}
