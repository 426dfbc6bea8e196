//! Requests on a cluster that carry no body.

use std::process::ExitCode;

use clap::Args;
use reqwest::Method;

use super::Session;
use super::follow::Following;
use super::output::Consent;
use super::plan::Proposal;

#[derive(Args)]
pub struct Action {
    /// The cluster's name
    name: String,
    #[command(flatten)]
    consent: Consent,
    #[command(flatten)]
    following: Following,
}

impl Action {
    pub(super) async fn run(self, session: &Session, verb: &str) -> anyhow::Result<ExitCode> {
        let request = session.server.request(Method::POST, &["clusters", &self.name, verb]);
        let proposal = Proposal::of(session, format!("cluster {}", self.name), request).await?;
        proposal.carry_out(session, &self.consent, &self.following).await
    }
}
