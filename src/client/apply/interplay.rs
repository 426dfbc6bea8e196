//! What the requests of a batch mean for each other. The server plans each one as if it were alone.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::propose::Entry;
use crate::client::documents::{Document, Kind};
use crate::client::output::join;
use crate::client::selection::would_match;
use crate::input::{self, FromInput, Selector, abbreviated_list};

/// Adds to each rollout's plan the clusters that will start or stop matching it before it starts,
/// because the same batch creates or relabels them.
pub fn note_new_members(documents: &[Document], entries: &mut [Entry]) {
    for rollout in documents.iter().filter(|document| document.kind() == Kind::Rollout) {
        let Ok(selector) = input::read(&rollout.body["selector"], Selector::from_input) else {
            continue;
        };
        let mut joining = Vec::new();
        let mut leaving = Vec::new();
        let named = rollout.body["clusters"].as_array();
        let is_candidate = |entry: &&Entry| {
            let has_same_name = |name: &str| name.trim().eq_ignore_ascii_case(&entry.name);
            entry.kind == Kind::Cluster
                && named
                    .is_none_or(|names| names.iter().filter_map(Value::as_str).any(has_same_name))
        };
        for entry in entries.iter().filter(is_candidate) {
            let matched =
                entry.stored.as_ref().is_some_and(|stored| would_match(&selector, &stored.labels));
            match (matched, would_match(&selector, &labels_after(entry))) {
                (false, true) => joining.push(entry.name.clone()),
                (true, false) => leaving.push(entry.name.clone()),
                _ => {}
            }
        }
        let has_same_name =
            |entry: &&mut Entry| entry.kind == Kind::Rollout && entry.name == rollout.name;
        let Some(entry) = entries.iter_mut().find(has_same_name) else { continue };
        for (names, verb) in [(joining, "also matches"), (leaving, "no longer matches")] {
            if !names.is_empty() {
                let note = format!("Once the files are applied, it {verb} {}.", join(names, ", "));
                entry.proposal.notes.push(note);
            }
        }
    }
}

fn labels_after(entry: &Entry) -> BTreeMap<String, String> {
    let mut labels = entry.stored.as_ref().map(|stored| stored.labels.clone()).unwrap_or_default();
    for change in &entry.proposal.plan.spec_changes {
        let Some(key) = change.path.strip_prefix("labels.") else { continue };
        match change.to.as_str() {
            Some(value) => labels.insert(key.into(), value.into()),
            None => labels.remove(key),
        };
    }
    labels
}

/// Returns a refusal for each set of clusters whose requests pass one by one, and cannot all succeed.
pub fn conflicts(entries: &[Entry]) -> Vec<String> {
    let new_clusters: Vec<_> = entries.iter().filter(|entry| entry.is_new_cluster()).collect();
    let mut refusals = shared_resources(&new_clusters);
    refusals.extend(exceeded_limits(entries));
    refusals
}

/// Finds the teams' limits and Azure's quotas that the requests exceed only together. The jobs run
/// at the same time, so their surge nodes add up, and no job can count on what another frees.
/// Changes that wait for maintenance windows count too, since windows may overlap.
fn exceeded_limits(entries: &[Entry]) -> Vec<String> {
    let mut by_limit = BTreeMap::<_, Vec<_>>::new();
    for entry in entries.iter().filter(|entry| entry.needs_request) {
        for demand in &entry.proposal.plan.demands {
            by_limit.entry((&demand.limit, &demand.scope)).or_default().push((entry, demand));
        }
    }
    let mut refusals = Vec::new();
    for ((limit, scope), shares) in by_limit {
        let demands = || shares.iter().map(|(_, demand)| demand);
        let total: i64 = demands().map(|demand| demand.needed).sum();
        let free = demands().map(|demand| demand.free).min().unwrap_or_default();
        // A request that exceeds the limit alone has a failed check, which says more.
        if total > free && demands().all(|demand| demand.needed <= demand.free) {
            let names = abbreviated_list(shares.iter().map(|(entry, _)| entry.name.as_str()));
            refusals.push(format!(
                "the clusters {names} together need {total}, but only {free} of the limit '{limit}' of \
                 {scope} is free; ask for less, or have the limit raised"
            ));
        }
    }
    refusals
}

/// Finds the AKS clusters that two documents would both create or adopt.
fn shared_resources(new_clusters: &[&Entry]) -> Vec<String> {
    let mut refusals = Vec::new();
    let mut owners = HashMap::new();
    for entry in new_clusters {
        for step in entry.proposal.plan.steps.iter().filter(|step| step.is_for_aks_cluster()) {
            let resource = step.resource.to_lowercase();
            if let Some(other) =
                owners.insert(resource, &entry.name).filter(|other| **other != entry.name)
            {
                refusals.push(format!(
                    "the clusters {other} and {} are both {}; change one of them",
                    entry.name, step.resource
                ));
            }
        }
    }
    refusals
}
