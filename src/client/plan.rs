//! A write that is planned before it is sent, and its plan as a diff.

use std::process::ExitCode;

use anyhow::{Context, ensure};
use reqwest::RequestBuilder;
use serde_json::Value;

use super::Session;
use super::follow::Following;
use super::output::{Consent, Output, items, members, show};
use crate::input::format_duration;

pub struct Proposal {
    pub title: String,
    pub plan: Value,
    request: RequestBuilder,
}

impl Proposal {
    pub async fn of(
        session: &Session,
        title: String,
        request: RequestBuilder,
    ) -> anyhow::Result<Self> {
        let dry_run =
            request.try_clone().context("the request is malformed")?.query(&[("dryRun", true)]);
        let plan = session.server.send(dry_run).await.with_context(|| title.clone())?;
        Ok(Self { title, plan, request })
    }

    /// It confirms what the plan showed, and no more. Returns the job.
    pub async fn submit(self, session: &Session) -> anyhow::Result<Value> {
        let confirmations =
            Vec::from_iter(items(&self.plan["confirmations"]).iter().map(|name| (name, true)));
        session.server.send(self.request.query(&confirmations)).await.context(self.title)
    }

    /// Shows the plan, asks if it does harm, and follows the job.
    pub(super) async fn carry_out(
        self,
        session: &Session,
        consent: &Consent,
        following: &Following,
    ) -> anyhow::Result<ExitCode> {
        self.print(&session.out)?;
        self.require_feasible()?;
        self.hazard().map_or(Ok(()), |hazard| consent.ask(hazard))?;
        following.submit(session, vec![self]).await
    }

    /// Why to ask before it is sent.
    pub fn hazard(&self) -> Option<&'static str> {
        if self.is_destructive() {
            Some("This stops or disrupts workloads.")
        } else {
            let lacks_canary =
                items(&self.plan["waves"]).iter().any(|wave| wave["guardsNothing"] == true);
            lacks_canary.then_some("This goes to the later waves untried.")
        }
    }

    pub fn require_feasible(&self) -> anyhow::Result<()> {
        ensure!(!self.is_doomed(), "a check has failed, so nothing was done");
        Ok(())
    }

    fn is_doomed(&self) -> bool {
        items(&self.plan["checks"]).iter().any(|check| check["status"] == "failed")
    }

    pub fn is_destructive(&self) -> bool {
        !items(&self.plan["confirmations"]).is_empty()
            || items(&self.plan["steps"]).iter().any(|step| step["disruptive"] == true)
    }

    pub fn changes_anything(&self) -> bool {
        !items(&self.plan["steps"]).is_empty() || !items(&self.plan["specChanges"]).is_empty()
    }

    pub fn print(&self, out: &Output) -> std::io::Result<()> {
        let plan = &self.plan;
        let summary = match (
            items(&plan["steps"]).len(),
            plan["estimatedSeconds"].as_u64().unwrap_or_default(),
        ) {
            _ if self.is_doomed() => "cannot be done".into(),
            (0, _) if self.changes_anything() => "only its record changes".into(),
            (0, _) => "nothing to do in the cluster".into(),
            (count, seconds) => {
                let time = if seconds < 60 {
                    String::new()
                } else {
                    format!(
                        ", about {}",
                        format_duration(std::time::Duration::from_mins((seconds + 30) / 60))
                    )
                };
                format!("{count} step{}{time}", if count == 1 { "" } else { "s" })
            }
        };
        out.line(format!("{}: {summary}", out.style().bold().apply_to(&self.title)))?;
        let in_steps = Vec::from_iter(
            items(&plan["steps"])
                .iter()
                .flat_map(|step| items(&step["changes"]))
                .map(|change| show(&change["path"])),
        );
        for change in items(&plan["specChanges"])
            .iter()
            .filter(|change| !in_steps.iter().any(|path| show(&change["path"]).starts_with(path)))
        {
            out.line(format!("  {}", diff_line(out, change)))?;
        }
        for (index, step) in items(&plan["steps"]).iter().enumerate() {
            let caution = if step["disruptive"] == true {
                out.style().red().apply_to(" (disruptive)").to_string()
            } else {
                String::new()
            };
            out.line(format!(
                "  {} {}{caution}",
                sign(out, step["action"].as_str().unwrap_or_default()),
                show(&step["summary"])
            ))?;
            items(&step["changes"])
                .iter()
                .try_for_each(|change| out.line(format!("      {}", diff_line(out, change))))?;
            items(&plan["waves"][index]["clusters"])
                .iter()
                .try_for_each(|name| out.line(format!("      {}", show(name))))?;
        }
        for (name, reason) in members(&plan["skipped"]) {
            out.line(format!(
                "  {} {name}: {}",
                out.style().yellow().apply_to("skips"),
                show(reason)
            ))?;
        }
        for check in items(&plan["checks"]).iter().filter(|check| check["status"] != "passed") {
            out.line(format!(
                "  check {} {}: {}",
                show(&check["name"]),
                out.state(&check["status"]),
                show(&check["detail"])
            ))?;
        }
        // The skipped are listed in full above, and the confirmations are this program's to give.
        for warning in items(&plan["warnings"])
            .iter()
            .map(show)
            .filter(|warning| !warning.starts_with("Skipped "))
        {
            let unconfirmed = warning
                .strip_prefix("The real request will be refused: ")
                .and_then(|rest| rest.split_once(", which needs"));
            out.line(format!(
                "  {} {}",
                out.style().yellow().apply_to("warning:"),
                unconfirmed.map_or(warning.as_str(), |(what, _)| what)
            ))?;
        }
        Ok(())
    }
}

fn sign(out: &Output, action: &str) -> String {
    match action {
        "create" => out.style().green().apply_to("+"),
        "delete" => out.style().red().apply_to("-"),
        "read" | "wait" => out.style().dim().apply_to("·"),
        _ => out.style().yellow().apply_to("~"),
    }
    .to_string()
}

fn diff_line(out: &Output, change: &Value) -> String {
    let (path, from, to) = (show(&change["path"]), show(&change["from"]), show(&change["to"]));
    match (change["from"].is_null(), change["to"].is_null()) {
        (true, _) => format!("{} {path}: {to}", sign(out, "create")),
        (_, true) => format!("{} {path}: {from}", sign(out, "delete")),
        _ => format!("{} {path}: {from} -> {to}", sign(out, "update")),
    }
}
