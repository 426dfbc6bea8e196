//! The dry runs of everything that one `plan` or `apply` is given.

use std::collections::BTreeMap;

use anyhow::ensure;
use serde_json::{Value, json};

use super::propose::{Drafts, Entry, Proposer};
use super::prune::{self, Pruning};
use super::{Switches, interplay, summary};
use crate::client::Session;
use crate::client::documents::{Document, Kind};
use crate::client::error::has_code;
use crate::client::harm::Harm;
use crate::client::output::Output;
use crate::client::proposal::{Proposal, harms_of};
use crate::client::replies::{Rollout, RolloutPhase, RolloutStatus};
use crate::client::server::for_each;

#[derive(Default)]
pub struct Batch {
    pub documents: Vec<Document>,
    pub pruning: Pruning,
    /// The requests, in the order in which they are sent.
    pub entries: Vec<Entry>,
    /// The rollouts that were started earlier from the same documents, and so need no request. Each
    /// comes with its title.
    pub started_rollouts: Vec<(String, RolloutStatus)>,
    /// Why some of the documents cannot be applied.
    pub refusals: Vec<String>,
}

impl Batch {
    pub async fn dry_run(
        session: &Session,
        documents: Vec<Document>,
        pruning: Pruning,
        switches: Switches,
    ) -> anyhow::Result<Self> {
        let mut batch = Self::default();
        // A rollout that would change nothing is usually a mistake. It is allowed beside clusters,
        // because it may be meant for the clusters that the same files create or label.
        let allows_empty_rollout =
            documents.iter().any(|document| document.kind() == Kind::Cluster);
        let mut proposer =
            Proposer { session, switches, allows_empty_rollout, drafts: Drafts::new() };

        // The templates go first, because the other documents are planned with their drafts.
        let (templates, others): (Vec<_>, Vec<_>) =
            documents.iter().partition(|document| document.kind() == Kind::Template);
        batch.add(&proposer, &templates).await?;
        proposer.take_drafts(&templates, &batch.entries);
        batch.add(&proposer, &others).await?;

        let propose_deletion = async |name: String| {
            prune::propose(session, &name, &pruning.selector, switches.timing).await
        };
        for outcome in for_each(pruning.to_delete.clone(), propose_deletion).await? {
            batch.record(outcome);
        }
        interplay::note_new_members(&documents, &mut batch.entries);
        batch.refusals.extend(interplay::conflicts(&batch.entries));
        Ok(Self { documents, pruning, ..batch })
    }

    async fn add(
        &mut self,
        proposer: &Proposer<'_>,
        documents: &[&Document],
    ) -> anyhow::Result<()> {
        let propose = async |index: usize| proposer.propose(documents[index]).await;
        let outcomes = for_each(0..documents.len(), propose).await?;
        for (document, outcome) in documents.iter().zip(outcomes) {
            if outcome.as_ref().is_err_and(|error| has_code(error, "RolloutAlreadyStarted")) {
                let rollout: Rollout =
                    proposer.session.server.get_as(&["rollouts", &document.name]).await?;
                self.started_rollouts.push((document.title(), rollout.status));
            } else {
                self.record(outcome);
            }
        }
        Ok(())
    }

    fn record(&mut self, outcome: anyhow::Result<Entry>) {
        match outcome {
            Ok(entry) => self.entries.push(entry),
            Err(refusal) => self.refusals.push(format!("{refusal:#}")),
        }
    }

    pub fn proposals(&self) -> impl Iterator<Item = &Proposal> {
        self.entries.iter().map(|entry| &entry.proposal)
    }

    pub fn harms(&self) -> BTreeMap<Harm, Vec<&str>> {
        harms_of(self.proposals())
    }

    pub fn has_changes(&self) -> bool {
        self.proposals().any(|proposal| proposal.plan.has_effect())
    }

    /// Whether a rollout in the files has halted or was canceled. A pipeline that failed because of
    /// its rollout must not pass just by being run again.
    pub fn has_failed_rollout(&self) -> bool {
        let mut phases = self.started_rollouts.iter().map(|(_, status)| &status.phase);
        phases.any(|phase| matches!(phase, RolloutPhase::Halted | RolloutPhase::Canceled))
    }

    pub fn ensure_no_refusal(&self) -> anyhow::Result<()> {
        ensure!(self.refusals.is_empty(), self.refusals.join("\n"));
        Ok(())
    }

    pub fn ensure_no_failed_check(&self) -> anyhow::Result<()> {
        self.proposals().try_for_each(Proposal::ensure_no_failed_check)
    }

    /// Describes what gets no request: the rollouts that were started earlier, and the clusters
    /// that have no file and stay all the same.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (title, status) in &self.started_rollouts {
            let state = status.state();
            let words = match state.as_str() {
                "rolledBack" => "was rolled back",
                "partlyRolledBack" => "was partly rolled back",
                other => other,
            };
            remarks.push(format!("{title}: started already, and {words}"));
            remarks.extend(status.reason.iter().map(|reason| format!("{title}: {reason}")));
            if status.phase == RolloutPhase::Canceled {
                remarks.push(format!(
                    "{title}: To run it again, give it a new name. Otherwise remove its file."
                ));
            }
        }
        for (name, reason) in &self.pruning.spared {
            remarks.push(format!("cluster {name}: has no file, and stays because {reason}"));
        }
        remarks
    }

    pub fn print(&self, out: &Output) -> std::io::Result<()> {
        self.proposals().try_for_each(|proposal| proposal.print(out))?;
        self.remarks().iter().try_for_each(|remark| out.line(remark))?;
        if self.entries.len() > 1 {
            out.line(summary::totals(self))?;
        }
        Ok(())
    }

    /// Returns the server's plans, each with the kind and the name of what it is for.
    pub fn named_plans(&self) -> Vec<Value> {
        let named = |entry: &Entry| {
            let mut plan = entry.proposal.plan.json().clone();
            json_patch::merge(&mut plan, &json!({"kind": entry.kind, "name": entry.name}));
            plan
        };
        self.entries.iter().map(named).collect()
    }
}
