//! `plan --out FILE` and `apply FILE`: doing exactly what was reviewed, or nothing.
//!
//! A saved plan holds the documents, and each one's plan and ETag. Applying it makes the dry runs
//! again, with the applier's key, and goes on only if they give the same plans. So nothing in the
//! file is taken on trust, and it needs no signature.
//!
//! It holds `(set)` in place of each secret, and no digest of one, from which a weak secret could be
//! guessed. The values are read again from the documents' own files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Switches;
use super::batch::Batch;
use super::propose::Entry;
use super::prune::Pruning;
use crate::client::Session;
use crate::client::documents::{Document, Kind, is_saved_plan, read_all, read_bytes, secrets};
use crate::client::output::{format_value, write_whole};
use crate::client::replies::{Caller, Plan};
use crate::input::abbreviated_list;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedPlan {
    /// The version of this format. It comes first, because it is how the file is recognised.
    fleetyard_plan: u32,
    server: String,
    /// False if the plan was made with the planner role. That role cannot compare secrets, so its
    /// plans show every given secret as a change.
    compared_secrets: bool,
    switches: Switches,
    documents: Vec<Document>,
    /// The titles of the documents whose secrets were left out.
    with_secrets: BTreeSet<String>,
    prune_selector: String,
    pruned: Vec<String>,
    /// What was reviewed, by title.
    plans: BTreeMap<String, Reviewed>,
}

#[derive(Serialize, Deserialize)]
struct Reviewed {
    /// The ETag of the cluster or the template, or `None` if it did not exist.
    etag: Option<String>,
    plan: Value,
}

/// Removes the plan that an earlier run saved. It fails if the file holds anything else.
pub fn discard(path: &Path) -> anyhow::Result<()> {
    let file = path.display();
    match fs::metadata(path) {
        Ok(_) if is_saved_plan(path) => {
            fs::remove_file(path).with_context(|| format!("cannot replace {file}"))
        }
        // `mktemp` leaves an empty file.
        Ok(metadata) if metadata.is_file() && metadata.len() == 0 => Ok(()),
        Ok(_) => bail!("{file} exists and is not a saved plan; give --out another name"),
        Err(_) => Ok(()),
    }
}

impl SavedPlan {
    pub async fn of(session: &Session, batch: &Batch, switches: Switches) -> anyhow::Result<Self> {
        let caller: Caller = session.server.get_as(&["whoami"]).await?;
        let with_secrets =
            batch.documents.iter().filter(|document| secrets::any_in(&document.body));
        let hidden = |document: &Document| Document {
            body: secrets::hidden(&document.body),
            ..document.clone()
        };
        let reviewed = |entry: &Entry| {
            let plan = entry.proposal.plan.json().clone();
            (entry.proposal.title.clone(), Reviewed { etag: etag_of(entry), plan })
        };
        Ok(Self {
            fleetyard_plan: FORMAT,
            server: session.server.address(),
            compared_secrets: &*caller.role != "planner",
            switches,
            documents: batch.documents.iter().map(hidden).collect(),
            with_secrets: with_secrets.map(Document::title).collect(),
            prune_selector: batch.pruning.selector.clone(),
            pruned: batch.pruning.to_delete.clone(),
            plans: batch.entries.iter().map(reviewed).collect(),
        })
    }

    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        write_whole(path, &(serde_json::to_string_pretty(self)? + "\n"))
    }

    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let file = path.display();
        let bytes = read_bytes(path).with_context(|| format!("cannot read {file}"))?;
        let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        ensure!(
            !json["fleetyardPlan"].is_null(),
            "{file} is not a plan from `plan --out`, or is cut short; to apply a cluster's file, use -f"
        );
        ensure!(
            json["fleetyardPlan"] == FORMAT,
            "another version of fleetyard saved {file}; plan again with this one"
        );
        serde_json::from_value(json).with_context(|| format!("{file} is damaged; plan again"))
    }

    /// Makes the dry runs again, and fails unless they give the saved plans. The secrets are read
    /// from `paths`, or from the documents' own files if that is empty.
    pub async fn plan_again(self, session: &Session, paths: &[PathBuf]) -> anyhow::Result<Batch> {
        let server = session.server.address();
        ensure!(
            self.server == server,
            "the plan was made for {}, and not for {server}; check --server",
            self.server.escape_debug()
        );
        let documents = self.documents_with_secrets(paths)?;
        let pruning = Pruning {
            selector: self.prune_selector.clone(),
            to_delete: self.pruned.clone(),
            spared: Vec::new(),
        };
        let batch = Batch::dry_run(session, documents, pruning, self.switches).await?;
        batch.ensure_no_refusal().context("the saved plan cannot be applied")?;

        let mut differences = Vec::new();
        for entry in &batch.entries {
            let title = &entry.proposal.title;
            differences
                .extend(self.difference(entry)?.map(|change| format!("  {title}: {change}")));
        }
        for (title, _) in &batch.started_rollouts {
            if self.plans.contains_key(title) {
                differences
                    .push(format!("  {title}: it has been started since the plan was saved"));
            }
        }
        // A failed check leaves a plan with no steps. Its cause says more than their absence.
        ensure!(
            differences.is_empty() || batch.ensure_no_failed_check().is_err(),
            "the saved plan is out of date, so nothing was done; plan again\n{}",
            differences.join("\n")
        );
        Ok(batch)
    }

    fn documents_with_secrets(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<Document>> {
        let has_secrets = |document: &&Document| self.with_secrets.contains(&document.title());
        let own_files =
            self.documents.iter().filter(has_secrets).map(|document| document.file.clone());
        let own_files: BTreeSet<_> = own_files.filter(|file| file != Path::new("-")).collect();
        let paths: Vec<_> =
            if paths.is_empty() { own_files.into_iter().collect() } else { paths.to_vec() };
        let advice = "a saved plan holds no secret, so secrets are read from the original files; \
                      name the files with -f if they have moved";
        let given = read_all(&paths).context(advice)?;
        let mut given: HashMap<_, _> =
            given.into_iter().map(|document| (document.title(), document)).collect();

        let mut documents = self.documents.clone();
        for document in &mut documents {
            let title = document.title();
            let Some(given) = given.remove(&title) else {
                ensure!(!self.with_secrets.contains(&title), "the {title} is missing; {advice}");
                continue;
            };
            let has_secrets = self.with_secrets.contains(&title);
            ensure!(
                secrets::hidden(&given.body) == document.body
                    && secrets::any_in(&given.body) == has_secrets,
                "the {title} in {} has changed since the plan was saved; plan again",
                given.file.display()
            );
            document.body = given.body;
        }
        ensure!(
            given.is_empty(),
            "the saved plan does not have the {}; plan again",
            abbreviated_list(given.keys().map(String::as_str))
        );
        Ok(documents)
    }

    /// Says how a new plan differs from the saved one, if it does.
    fn difference(&self, entry: &Entry) -> anyhow::Result<Option<String>> {
        let title = &entry.proposal.title;
        let Some(reviewed) = self.plans.get(title) else {
            return Ok(Some("it is not in the saved plan".into()));
        };
        let saved = Plan::deserialize(&reviewed.plan).context("the saved plan is damaged")?;
        let fresh = &entry.proposal.plan;
        // A changed ETag does not matter if neither plan does anything to the cluster.
        let does_anything = saved.has_changes() || fresh.has_changes() || entry.is_deletion();
        if does_anything && reviewed.etag != etag_of(entry) {
            return Ok(Some(
                "it has been changed, created or deleted since the plan was saved".into(),
            ));
        }
        let saved = self.effects(entry.kind, &saved);
        let fresh = self.effects(entry.kind, fresh);
        let added = abbreviated_list(fresh.difference(&saved).map(String::as_str));
        if !added.is_empty() {
            return Ok(Some(format!("its plan now has: {added}")));
        }
        // A secret that a planner took for a change may turn out to be the stored one.
        let may_do_less = !self.compared_secrets && self.with_secrets.contains(title);
        let lost = abbreviated_list(saved.difference(&fresh).map(String::as_str));
        Ok((!lost.is_empty() && !may_do_less).then(|| format!("its plan no longer has: {lost}")))
    }

    /// Lists what a plan does. Estimates, prices, checks and most warnings are left out, since they vary
    /// with the time and the caller.
    fn effects(&self, kind: Kind, plan: &Plan) -> BTreeSet<String> {
        // The planner role cannot tell whether a template with a secret gets a new version.
        let is_template = |title: &String| title.starts_with("template ");
        let knows_versions = self.compared_secrets || !self.with_secrets.iter().any(is_template);

        let mut effects = BTreeSet::new();
        let step_changes = plan.steps.iter().flat_map(|step| &step.changes);
        for change in plan.spec_changes.iter().chain(step_changes) {
            if knows_versions || &*change.path != "template.version" {
                let [from, to] = [&change.from, &change.to].map(format_value);
                effects.insert(format!("{}: {from} -> {to}", change.path));
            }
        }
        // A rollout's steps are its waves, which follow.
        for step in plan.steps.iter().filter(|_| kind != Kind::Rollout) {
            let mark = if step.disruptive { " (disruptive)" } else { "" };
            effects.insert(format!("{}{mark}", step.summary));
        }
        for (wave, number) in plan.waves.iter().zip(1..) {
            effects.extend(wave.clusters.iter().map(|name| format!("{name} in wave {number}")));
        }
        effects.extend(plan.confirmations.iter().map(|name| format!("the need for {name}")));
        effects.extend(plan.withdrawals().map(|warning| warning.message.to_string()));
        effects
    }
}

fn etag_of(entry: &Entry) -> Option<String> {
    let etag = &entry.stored.as_ref()?.etag;
    Some(String::from_utf8_lossy(etag.as_bytes()).into_owned())
}
