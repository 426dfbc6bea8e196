//! `fleetyard get overview`: the fleet in numbers.

use reqwest::Method;

use super::Session;
use super::output::{count_of, join};
use super::replies::{Overview, Reply};

pub(super) async fn show(
    Session { server, out }: &Session,
    team: Option<String>,
) -> anyhow::Result<()> {
    let request = server.request(Method::GET, &["overview"]).query(&[("team", team)]);
    let overview: Reply<Overview> = server.send_as(request).await?;
    if let Some(format) = out.format {
        return format.print(overview.json());
    }
    let clusters = count_of(overview.clusters, "cluster");
    if overview.clusters == 0 {
        return Ok(out.line(clusters)?);
    }
    let phases = overview.phases.iter().filter(|(_, count)| **count > 0);
    let phases = phases.map(|(phase, count)| format!("{count} {}", out.status(phase)));
    out.line(format!("{clusters}: {}", join(phases, ", ")))?;
    let rows = overview
        .attention
        .iter()
        .map(|(reason, count)| vec![reason.to_string(), count.to_string()]);
    out.table("ATTENTION CLUSTERS", rows)?;
    if let Some((reason, _)) = overview.attention.iter().find(|(_, count)| **count > 0) {
        out.line(format!("to list them: fleetyard get clusters --attention {reason}"))?;
    }
    Ok(())
}
