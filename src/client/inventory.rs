//! `fleetyard get clusters`: listing clusters, or showing one with its problems.

use std::num::NonZeroUsize;

use clap::Args;

use super::output::{Output, date, date_and_time, format_value, join, or_dash};
use super::replies::{Cluster, ClusterKind, ClusterStatus, Drift, Job, Reply, Support};
use super::selection::not_blank;
use super::{Session, job_notes};
use crate::input::Timestamp;

const HEADING: &str = "NAME TEAM KIND PHASE VERSION NODES GITOPS DRIFT LABELS";

#[derive(Args)]
pub struct GetClusters {
    /// Show only this cluster, with its problems and what to do about them
    #[arg(conflicts_with_all = ["ClusterFilter", "sort", "limit"])]
    name: Option<String>,
    #[command(flatten)]
    filter: ClusterFilter,
    /// Sort by name, team, phase, version, location, nodes, cost or expiresAt. A leading - reverses the order
    #[arg(long, value_name = "FIELD", allow_hyphen_values = true, value_parser = not_blank)]
    sort: Option<String>,
    /// List at most this many clusters
    #[arg(long)]
    limit: Option<NonZeroUsize>,
}

#[derive(Args)]
pub struct ClusterFilter {
    /// List only the clusters whose name contains this text
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    search: Option<String>,
    /// List only the clusters that match a label selector, such as 'env in (staging,prod)'
    #[arg(short = 'l', long, value_parser = not_blank)]
    selector: Option<String>,
    /// List only the clusters of this team
    #[arg(long, value_parser = not_blank)]
    team: Option<String>,
    /// List only the clusters in this phase
    #[arg(long, value_parser = not_blank)]
    phase: Option<String>,
    /// List only the clusters whose version's support is in this state: supported, ending or ended
    #[arg(long, value_name = "STATE", value_parser = not_blank)]
    support: Option<String>,
    /// List only the clusters that need attention for this reason: failed, drifted, supportEnding or expiring
    #[arg(long, value_name = "REASON", value_parser = not_blank)]
    attention: Option<String>,
    /// List only the clusters that use this template
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    template: Option<String>,
}

impl ClusterFilter {
    pub(super) fn parameters(&self) -> Vec<(&'static str, &Option<String>)> {
        vec![
            ("search", &self.search),
            ("labelSelector", &self.selector),
            ("team", &self.team),
            ("phase", &self.phase),
            ("support", &self.support),
            ("attention", &self.attention),
            ("template", &self.template),
        ]
    }
}

impl GetClusters {
    pub(super) async fn run(self, session: &Session) -> anyhow::Result<()> {
        match &self.name {
            Some(name) => show(session, name).await,
            None => self.list(session).await,
        }
    }

    async fn list(&self, session: &Session) -> anyhow::Result<()> {
        let out = &session.out;
        let mut parameters = self.filter.parameters();
        parameters.push(("sort", &self.sort));
        let limit = self.limit.map_or(usize::MAX, NonZeroUsize::get);
        let clusters: Vec<Reply<Cluster>> =
            session.server.list_as("clusters", &parameters, limit).await?;
        out.list("clusters", &clusters, HEADING, |cluster| row(out, cluster))
    }
}

async fn show(Session { server, out }: &Session, name: &str) -> anyhow::Result<()> {
    let cluster: Reply<Cluster> = server.get_as(&["clusters", name]).await?;
    if let Some(format) = out.format {
        return format.print(cluster.json());
    }
    out.table(HEADING, [row(out, &cluster)])?;
    let mut failed_job: Option<Job> = None;
    if let Some(job) = cluster.status.last_job.as_ref().filter(|job| job.error.is_some()) {
        failed_job = Some(server.get_as(&["jobs", &job.id]).await?);
    }
    let notes = notes(out, &cluster, failed_job.as_ref());
    for line in facts(out, &cluster).into_iter().chain(notes) {
        out.line(line)?;
    }
    Ok(())
}

fn row(out: &Output, cluster: &Cluster) -> Vec<String> {
    let status = &cluster.status;
    let labels = cluster.labels.iter().map(|(key, value)| format!("{key}={value}"));
    vec![
        cluster.name.to_string(),
        or_dash(cluster.team.as_ref()),
        or_dash(cluster.kind().map(ClusterKind::field_name)),
        out.status(&status.phase),
        or_dash(status.kubernetes_version.as_ref()),
        or_dash(status.node_count()),
        out.status(or_dash(status.worst_compliance())),
        status.all_drift().count().to_string(),
        join(labels, ","),
    ]
}

/// Describes what a cluster has beyond the table's columns.
fn facts(out: &Output, cluster: &Cluster) -> Vec<String> {
    let status = &cluster.status;
    let mut lines = Vec::new();
    if let Some(template) = &cluster.template {
        let parameters = template
            .parameters
            .iter()
            .map(|(key, value)| format!(", {key}={}", format_value(value)));
        let parameters = join(parameters, "");
        lines
            .push(format!("template: {}, version {}{parameters}", template.name, template.version));
    }
    if let Some(time) = cluster.expires_at {
        lines.push(format!("expires, and is then deleted: {}", date_and_time(time)));
    }
    lines.extend(status.cost.iter().map(|cost| format!("monthly list price: {cost}")));
    lines.extend(status.support.iter().map(|support| describe_support(out, support)));
    if let Some(maintenance) = &cluster.maintenance {
        if let Some(window) = &maintenance.window {
            lines.push(format!(
                "maintenance window: {} at {} for {} ({})",
                join(&window.days, ", "),
                window.start,
                window.duration,
                window.time_zone
            ));
        }
        let freezes = maintenance.freezes.iter();
        lines.extend(freezes.map(|freeze| format!("freeze: {} to {}", freeze.from, freeze.to)));
    }
    if let Some(power) = &cluster.power {
        let events = [("stops", &power.stop), ("starts", &power.start)].into_iter();
        let events =
            events.filter_map(|(verb, line)| Some(format!("{verb} at '{}'", line.as_ref()?)));
        lines.push(format!("power: {} ({})", join(events, ", "), power.time_zone));
    }
    if let Some(plane) = &status.control_plane {
        let ready = plane.members.iter().filter(|member| member.ready).count();
        let names = join(plane.members.iter().map(|member| &member.name), ", ");
        let all = plane.members.len();
        lines.push(format!("control plane: {ready} of {all} machines ready ({names})"));
        let end = plane.certificates_expire_at;
        lines.extend(end.map(|end| format!("certificates expire: {}", date(end))));
    }
    if let Some(backups) = &status.backups {
        let names = join(backups.available.iter().take(3).map(|backup| &backup.name), ", ");
        lines.push(format!(
            "backups: {} kept; the newest: {}",
            backups.available.len(),
            or_dash((!names.is_empty()).then_some(names))
        ));
    }
    for setting in &status.unmanaged {
        lines.push(format!("unmanaged: {}: {}", setting.path, format_value(&setting.value)));
    }
    lines
}

fn describe_support(out: &Output, support: &Support) -> String {
    let end = match support.ends_at {
        Some(end) if end < Timestamp::now() && &*support.state != "ended" => {
            format!(" (Azure still offers it, although its last day was to be {})", date(end))
        }
        Some(end) => format!(" (last day {})", date(end)),
        None => String::new(),
    };
    format!("support for {}: {}{end}", support.version, out.status(&support.state))
}

/// Describes what is wrong with a cluster or under way in it, and what the user can do next.
/// `failed_job` is its last job, if that has failed.
fn notes(out: &Output, cluster: &Cluster, failed_job: Option<&Job>) -> Vec<String> {
    let status = &cluster.status;
    let mut lines = Vec::new();
    lines.extend(describe_problem(status));
    let members = status.control_plane.as_ref().map_or(&[][..], |plane| &plane.members);
    let has_lost_all = !members.is_empty() && !members.iter().any(|member| member.ready);
    if status.problem.is_some() && has_lost_all {
        lines.push(format!(
            "if its control-plane machines are off, start them in Azure. If they are gone: \
             fleetyard restore {}",
            cluster.name
        ));
    }
    for (name, configuration) in &status.gitops {
        if let Some(message) = &configuration.message {
            let compliance = out.status(&configuration.compliance);
            lines.push(format!("gitops {name}: {compliance}: {message}"));
        }
    }
    // An active job may fix an earlier failure or the drift, so neither is reported meanwhile.
    if let Some(job) = &status.active_job {
        lines.push(format!("{} is under way: fleetyard jobs follow {}", job.kind, job.id));
        return lines;
    }
    if let Some(job) = failed_job {
        lines.push(format!("its last job, {}, failed", job.kind));
        lines.extend(job_notes::error_and_next_steps(out, job));
    } else if let Some(job) = &status.problem_job {
        lines.push(job_notes::how_to_retry(job));
    }
    lines.extend(status.all_drift().map(describe_drift));
    if status.all_drift().next().is_some() {
        let name = &cluster.name;
        lines.push(format!("to bring the cluster to its spec: fleetyard reconcile {name}"));
    }
    lines
}

/// Describes the cluster's problem, unless `notes` will print the same error for the last job.
fn describe_problem(status: &ClusterStatus) -> Option<String> {
    let problem = status.problem.as_ref()?;
    let last_error = status.last_job.as_ref().and_then(|job| job.error.as_ref());
    let is_last_error = last_error.is_some_and(|error| error.code == problem.code);
    if is_last_error && status.active_job.is_none() {
        return None;
    }
    Some(format!("problem: {} {}", problem.message, problem.hint))
}

fn describe_drift(drift: &Drift) -> String {
    let path = &drift.path;
    let observed = format_value(&drift.observed);
    let wanted = format_value(&drift.wanted);
    if drift.unfinished {
        format!("drift: the change of {path} did not finish")
    } else if drift.observed.is_null() {
        format!("drift: {path} is not set, but the spec says {wanted}")
    } else if drift.wanted.is_null() {
        format!("drift: {path} is {observed}, but the spec does not set it")
    } else {
        format!("drift: {path} is {observed}, but the spec says {wanted}")
    }
}
