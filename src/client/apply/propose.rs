//! The request and the dry run for one document.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, bail};
use reqwest::header::{HeaderValue, IF_MATCH, IF_NONE_MATCH};
use reqwest::{Method, RequestBuilder};
use serde_json::Value;

use super::Switches;
use crate::client::Session;
use crate::client::documents::{Document, Kind};
use crate::client::error::has_code;
use crate::client::harm::Harm;
use crate::client::output::join;
use crate::client::proposal::Proposal;
use crate::client::replies::{Cluster, PlanStep, StepAction, Template};
use crate::client::rollouts::TIME_TO_START;

/// One request of a batch.
pub struct Entry {
    pub kind: Kind,
    pub name: String,
    pub proposal: Proposal,
    /// What the server has under that name, if anything.
    pub stored: Option<Stored>,
    /// False if sending the request would only add a job with no steps.
    pub needs_request: bool,
}

pub struct Stored {
    /// The ETag to which the request is tied.
    pub etag: HeaderValue,
    /// A cluster's labels.
    pub labels: BTreeMap<String, String>,
    /// A template's latest version.
    pub version: u64,
}

impl Stored {
    pub fn cluster(cluster: &Cluster, etag: HeaderValue) -> Self {
        Self { etag, labels: cluster.plain_labels(), version: 0 }
    }
}

impl Entry {
    pub fn is_deletion(&self) -> bool {
        self.proposal.harms.contains(&Harm::DeletesClusters)
    }

    pub fn is_new_cluster(&self) -> bool {
        self.kind == Kind::Cluster && self.stored.is_none()
    }
}

/// The templates that the batch gives a new version, by name.
pub type Drafts = HashMap<String, Draft>;

pub struct Draft {
    document: Value,
    /// The latest version that is saved, or 0 for a new template.
    saved_version: u64,
}

pub struct Proposer<'a> {
    pub session: &'a Session,
    pub switches: Switches,
    pub allows_empty_rollout: bool,
    pub drafts: Drafts,
}

impl Proposer<'_> {
    pub async fn propose(&self, document: &Document) -> anyhow::Result<Entry> {
        match document.kind() {
            Kind::Template => self.template(document).await,
            Kind::Cluster => self.cluster(document).await,
            Kind::Rollout => self.rollout(document).await,
        }
    }

    /// Remembers the templates whose plans have changes. `entries` holds those plans.
    pub fn take_drafts(&mut self, templates: &[&Document], entries: &[Entry]) {
        for entry in entries.iter().filter(|entry| entry.needs_request) {
            let Some(template) = templates.iter().find(|template| template.name == entry.name)
            else {
                continue;
            };
            let saved_version = entry.stored.as_ref().map_or(0, |stored| stored.version);
            let draft = Draft { document: template.body.clone(), saved_version };
            self.drafts.insert(entry.name.clone(), draft);
        }
    }

    async fn template(&self, document: &Document) -> anyhow::Result<Entry> {
        let server = &self.session.server;
        let path = ["templates", &document.name];
        let found = server.find_with_etag::<Template>(&path).await;
        let stored = found.with_context(|| document.title())?.map(|(template, etag)| Stored {
            etag,
            labels: BTreeMap::new(),
            version: template.version,
        });
        let request = with_precondition(stored.as_ref(), server.request(Method::PUT, &path));
        let mut proposal =
            Proposal::dry_run(self.session, document.title(), request.json(&document.body)).await?;

        let needs_request = stored.is_none() || proposal.plan.has_changes();
        proposal.summary = match &stored {
            None => "a new template".into(),
            Some(_) if needs_request => {
                "a new version; its clusters stay on their current versions".into()
            }
            Some(stored) => format!("nothing to do; it stays at version {}", stored.version),
        };
        Ok(Entry {
            kind: Kind::Template,
            name: document.name.clone(),
            proposal,
            stored,
            needs_request,
        })
    }

    async fn cluster(&self, document: &Document) -> anyhow::Result<Entry> {
        let server = &self.session.server;
        let Switches { timing, forcing } = self.switches;
        let path = ["clusters", &document.name];
        let found = server.find_with_etag::<Cluster>(&path).await;
        let (cluster, etag) = found.with_context(|| document.title())?.unzip();
        let stored =
            cluster.as_ref().zip(etag).map(|(cluster, etag)| Stored::cluster(cluster, etag));

        let current_template = cluster.as_ref().and_then(|cluster| cluster.template.as_ref());
        let current_template = current_template.map(|template| &*template.name);
        let put = || {
            forcing.add_to(with_precondition(stored.as_ref(), server.request(Method::PUT, &path)))
        };
        let timed_put = || timing.add_to(put());
        let mut proposal =
            match self.dry_run(document, timed_put, "/template", current_template).await {
                // A cluster needs no window if its file changes nothing.
                Err(refusal) if has_code(&refusal, "NoMaintenanceWindow") => {
                    let untimed =
                        self.dry_run(document, put, "/template", current_template).await?;
                    if untimed.plan.has_changes() {
                        return Err(refusal);
                    }
                    untimed
                }
                proposal => proposal?,
            };
        let is_removal =
            |step: &PlanStep| step.action == StepAction::Delete && step.is_for_gitops();
        if proposal.harms.contains(&Harm::PrunesWorkloads)
            && proposal.plan.steps.iter().any(is_removal)
        {
            proposal.harms.insert(Harm::RemovesConfiguration);
        }

        // A request with no steps still waits behind an unfinished job, and declares the file's
        // configurations. A file that the user names always gets a job, which scripts read.
        let is_settled = cluster.is_some_and(|cluster| cluster.status.active_job.is_none());
        let has_side_effect =
            !is_settled || !document.body["gitops"].is_null() || !document.is_from_folder;
        let needs_request = stored.is_none()
            || proposal.plan.has_effect()
            || (has_side_effect && !timing.waits_for_window());
        Ok(Entry {
            kind: Kind::Cluster,
            name: document.name.clone(),
            proposal,
            stored,
            needs_request,
        })
    }

    async fn rollout(&self, document: &Document) -> anyhow::Result<Entry> {
        let post =
            || self.session.server.request(Method::POST, &["rollouts"]).timeout(TIME_TO_START);
        let proposal = self.dry_run(document, post, "/change/template", None).await?;
        let is_empty = proposal.plan.waves.iter().all(|wave| wave.clusters.is_empty());
        if is_empty && !self.allows_empty_rollout && !document.reaches_later_clusters() {
            let causes = proposal.plan.warnings().map(|warning| &warning.message);
            bail!("{} would change no cluster. {}", proposal.title, join(causes, " "));
        }
        let name = document.name.clone();
        Ok(Entry { kind: Kind::Rollout, name, proposal, stored: None, needs_request: true })
    }

    /// Plans a document that may use a template, at `pointer`. If it will get a version that the
    /// batch has not saved yet, its dry run carries that version as a draft.
    async fn dry_run(
        &self,
        document: &Document,
        request: impl Fn() -> RequestBuilder,
        pointer: &str,
        current_template: Option<&str>,
    ) -> anyhow::Result<Proposal> {
        let mut planned = document.body.clone();
        if let Some(usage) = planned.pointer_mut(pointer)
            && let Some(draft) = self.draft_for(usage, current_template)
        {
            usage["draft"] = draft.document.clone();
        }
        let real = request().json(&document.body);
        let substitute = request().json(&planned);
        Proposal::dry_run_with_substitute(self.session, document.title(), real, substitute).await
    }

    fn draft_for(&self, usage: &Value, current_template: Option<&str>) -> Option<&Draft> {
        let name = usage["name"].as_str()?.trim();
        let draft = self.drafts.get(name)?;
        let gets_draft = match &usage["version"] {
            // With no version, a cluster stays on the one that it has.
            Value::Null => current_template != Some(name),
            version => version.as_u64()? > draft.saved_version,
        };
        gets_draft.then_some(draft)
    }
}

/// Makes the server refuse a request if someone has changed or created the resource since it was
/// read. The user agrees to one plan, which must not grow to undo that person's work.
fn with_precondition(stored: Option<&Stored>, request: RequestBuilder) -> RequestBuilder {
    match stored {
        Some(stored) => request.header(IF_MATCH, stored.etag.clone()),
        None => request.header(IF_NONE_MATCH, "*"),
    }
}
