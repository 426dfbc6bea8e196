//! Following jobs: a line for each thing that happens and, on a terminal, a live one for each job.

use std::collections::HashSet;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use reqwest::header::{ETAG, HeaderValue, IF_NONE_MATCH};
use reqwest::{Method, StatusCode};
use serde_json::Value;

use super::Session;
use super::output::{Output, items, show};
use super::plan::Proposal;
use super::server::Error;

/// For a server that is restarting.
const PATIENCE: Duration = Duration::from_secs(120);
const INTERRUPTED: u8 = 130;
/// Each takes a connection, and a line of the terminal.
const FOLLOWED_AT_ONCE: usize = 20;

#[derive(clap::Args, Default)]
pub struct Following {
    /// Return once the job is accepted
    #[arg(long)]
    no_wait: bool,
}

impl Following {
    /// Those that were accepted are followed even if a later one is refused.
    pub(super) async fn submit(
        &self,
        session: &Session,
        proposals: Vec<Proposal>,
    ) -> anyhow::Result<ExitCode> {
        self.submit_beside(session, proposals, Vec::new()).await
    }

    /// Also follows `jobs`, which were accepted earlier.
    pub(super) async fn submit_beside(
        &self,
        session: &Session,
        proposals: Vec<Proposal>,
        mut jobs: Vec<Value>,
    ) -> anyhow::Result<ExitCode> {
        let count = jobs.len() + proposals.len();
        let work = async {
            let mut refusal = None;
            for proposal in proposals {
                match proposal.submit(session).await {
                    Ok(job) => {
                        introduce(session, &job)?;
                        jobs.push(job);
                    }
                    Err(error) => {
                        refusal =
                            Some(error.context(format!("{} of {count} were sent", jobs.len())));
                        break;
                    }
                }
            }
            let outcome = self.follow_all(session, &mut jobs).await;
            refusal.map_or(outcome, Err)
        };
        let outcome = unless_interrupted(work).await;
        if outcome.is_none() && jobs.len() < count {
            eprintln!("\n{} of {count} were sent, and one more may have been.", jobs.len());
        }
        conclude(session, &jobs, outcome)
    }

    /// `job` is kept up to date.
    pub(super) async fn follow(
        &self,
        session: &Session,
        job: &mut Value,
    ) -> anyhow::Result<ExitCode> {
        introduce(session, job)?;
        let jobs = std::slice::from_mut(job);
        let outcome = unless_interrupted(self.follow_all(session, jobs)).await;
        conclude(session, jobs, outcome)
    }

    /// Returns whether all went well.
    async fn follow_all(&self, session: &Session, jobs: &mut [Value]) -> anyhow::Result<bool> {
        let bars =
            MultiProgress::with_draw_target(ProgressDrawTarget::term(session.out.term.clone(), 12));
        let each = stream::iter(jobs.iter_mut().filter(|_| !self.no_wait))
            .map(|job| Follower::new(session, &bars, job).run());
        let outcomes: Vec<_> = each.buffer_unordered(FOLLOWED_AT_ONCE).collect().await;
        outcomes.into_iter().try_fold(true, |all, own| Ok(all & own?))
    }
}

async fn unless_interrupted<T>(work: impl Future<Output = T>) -> Option<T> {
    tokio::select! { biased; _ = tokio::signal::ctrl_c() => None, outcome = work => Some(outcome) }
}

fn introduce(session: &Session, job: &Value) -> std::io::Result<()> {
    session.out.line(format!("{}: job {} ({})", subject(job), show(&job["id"]), show(&job["kind"])))
}

fn conclude(
    session: &Session,
    jobs: &[Value],
    outcome: Option<anyhow::Result<bool>>,
) -> anyhow::Result<ExitCode> {
    let Some(went_well) = outcome.transpose()? else {
        for job in jobs.iter().filter(|job| job["done"] != true) {
            eprintln!(
                "\nThe job for {} goes on. Follow it with: fleetyard jobs follow {}",
                subject(job),
                show(&job["id"])
            );
        }
        return Ok(INTERRUPTED.into());
    };
    session.out.data(&if let [only] = jobs { only.clone() } else { jobs.into() })?;
    Ok(u8::from(!went_well).into())
}

pub fn subject(job: &Value) -> String {
    show(if job["cluster"].is_null() { &job["rollout"] } else { &job["cluster"] })
}

/// What can be done with a rollout that is paused or halted. Only a change to GitOps can be rolled back.
fn ways_on(rollout: &Value) -> String {
    let is_reversible =
        ["gitops", "gitopsPatch"].iter().any(|kind| !rollout["change"][kind].is_null());
    let ways = if is_reversible { "`rollouts resume`, `rollback`" } else { "`rollouts resume`" };
    format!("See `fleetyard rollouts get {}`; then {ways} or `cancel` it.", show(&rollout["name"]))
}

/// What there is to say of a job beyond its steps.
pub fn remarks(out: &Output, job: &Value) -> Vec<String> {
    let warnings = items(&job["warnings"])
        .iter()
        .map(|warning| format!("{} {}", out.style().yellow().apply_to("warning:"), show(warning)));
    let mut lines = Vec::from_iter(warnings);
    if let error @ Value::Object(_) = &job["error"] {
        lines.push(format!(
            "{} {}",
            out.style().red().apply_to(show(&error["code"]) + ":"),
            show(&error["message"])
        ));
        lines.push(format!("hint: {}", show(&error["hint"])));
        lines.extend(
            error["azureRequestId"]
                .is_string()
                .then(|| format!("Azure's request id: {}", show(&error["azureRequestId"]))),
        );
        if !show(&job["kind"]).starts_with("rollout.") {
            lines.push(format!("to retry: fleetyard jobs retry {}", show(&job["id"])));
        }
    }
    lines
}

struct Follower<'a> {
    session: &'a Session,
    bar: ProgressBar,
    job: &'a mut Value,
    etag: Option<HeaderValue>,
    said: HashSet<String>,
}

impl<'a> Follower<'a> {
    fn new(session: &'a Session, bars: &MultiProgress, job: &'a mut Value) -> Self {
        let style =
            ProgressStyle::with_template("{spinner:.cyan} {prefix}: {wide_msg} {elapsed:.dim}")
                .expect("a valid template");
        let bar = bars.add(ProgressBar::new_spinner().with_style(style).with_prefix(subject(job)));
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { session, bar, job, etag: None, said: HashSet::new() }
    }

    /// Returns whether it went well.
    async fn run(mut self) -> anyhow::Result<bool> {
        let mut heard_at = Instant::now();
        loop {
            match self.next().await {
                Ok(Some((is_well, verdict))) => {
                    remarks(&self.session.out, self.job)
                        .into_iter()
                        .chain([verdict])
                        .try_for_each(|line| self.say(&line))?;
                    return Ok(is_well);
                }
                Ok(None) => heard_at = Instant::now(),
                Err(error)
                    if error.downcast_ref().is_some_and(Error::is_passing)
                        && heard_at.elapsed() < PATIENCE =>
                {
                    self.bar.set_message("Fleetyard does not answer; trying again");
                    tokio::time::sleep(Duration::from_secs(1)).await;
                }
                Err(error) => {
                    return Err(error.context(format!(
                        "lost sight of the job {}, which may go on",
                        show(&self.job["id"])
                    )));
                }
            }
        }
    }

    /// Waits for a change, and reports it. Returns the outcome once there is one.
    async fn next(&mut self) -> anyhow::Result<Option<(bool, String)>> {
        let (server, out) = (&self.session.server, &self.session.out);
        let mut request = server.request(Method::GET, &["jobs", &show(&self.job["id"])]);
        if let Some(etag) = &self.etag {
            request = request.header(IF_NONE_MATCH, etag).query(&[("wait", 30)]);
        }
        let response = server.respond(request).await?;
        if response.status() != StatusCode::NOT_MODIFIED {
            let etag = response.headers().get(ETAG).cloned();
            (*self.job, self.etag) = (server.read(response).await?, etag);
        }
        self.report()?;
        if self.job["done"] == true {
            return Ok(Some((self.job["status"] == "succeeded", out.state(&self.job["status"]))));
        } else if self.job["cluster"].is_string() || self.job["waitingFor"].is_null() {
            return Ok(None);
        }
        // A rollout may wait for a person, or for ever.
        let (name, waiting_for) = (subject(self.job), show(&self.job["waitingFor"]));
        let rollout = server.get(&["rollouts", &name]).await?;
        let status = &rollout["status"];
        Ok(match status["phase"].as_str() {
            Some(phase @ ("paused" | "halted")) => Some((
                phase == "paused",
                format!("{} {}", show(&status["reason"]), ways_on(&rollout)),
            )),
            _ => waiting_for
                .starts_with("More clusters")
                .then(|| (true, "through its waves, and following the selector".into())),
        })
    }

    fn report(&mut self) -> std::io::Result<()> {
        let (out, mut news) = (&self.session.out, Vec::new());
        let steps = items(&self.job["steps"]);
        for (index, step) in
            steps.iter().enumerate().filter(|(_, step)| step["status"] != "pending")
        {
            if step["status"] != "running" || !out.term.is_term() {
                news.push(format!(
                    "[{}/{}] {}: {}",
                    index + 1,
                    steps.len(),
                    show(&step["name"]),
                    out.state(&step["status"])
                ));
            }
        }
        let waiting_for = self.job["waitingFor"]
            .is_string()
            .then(|| format!("waiting for: {}", show(&self.job["waitingFor"])));
        let running = steps.iter().enumerate().find(|(_, step)| step["status"] == "running");
        let running = running.map(|(index, step)| {
            format!("[{}/{}] {}", index + 1, steps.len(), show(&step["name"]))
        });
        self.bar
            .set_message(Vec::from_iter(running.into_iter().chain(waiting_for.clone())).join(", "));
        news.extend(waiting_for.filter(|_| !out.term.is_term()));
        for line in news {
            if self.said.insert(line.clone()) {
                self.say(&line)?;
            }
        }
        Ok(())
    }

    fn say(&self, line: &str) -> std::io::Result<()> {
        self.bar.suspend(|| self.session.out.line(format!("{}: {line}", subject(self.job))))
    }
}

impl Drop for Follower<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
