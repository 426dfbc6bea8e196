//! `fleetyard get options` and `get upgrades`: the Kubernetes versions that Azure offers.

use clap::Args;
use reqwest::Method;

use super::Session;
use super::output::join;
use super::replies::{AzureOptions, Reply, Upgrades};

#[derive(Args)]
pub struct GetOptions {
    /// The subscription's GUID
    subscription: String,
    /// The Azure region, such as westeurope
    region: String,
    /// The cluster's tier. Premium lists the versions with long-term support
    #[arg(long)]
    tier: Option<String>,
}

impl GetOptions {
    pub(super) async fn run(self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let path = ["azure", &self.subscription, "locations", &self.region, "options"];
        let request = server.request(Method::GET, &path).query(&[("tier", &self.tier)]);
        let options: Reply<AzureOptions> = server.send_as(request).await?;
        if let Some(format) = out.format {
            return format.print(options.json());
        }
        let rows = options.kubernetes_versions.iter().map(|minor| {
            vec![
                minor.version.to_string(),
                minor.default.to_string(),
                minor.preview.to_string(),
                minor.long_term_only.to_string(),
                join(&minor.patches, ","),
            ]
        });
        Ok(out.table("VERSION DEFAULT PREVIEW PREMIUM-ONLY PATCHES", rows)?)
    }
}

pub(super) async fn list_upgrades(
    Session { server, out }: &Session,
    cluster: &str,
) -> anyhow::Result<()> {
    let Upgrades { current, upgrades } = server.get_as(&["clusters", cluster, "upgrades"]).await?;
    out.list("upgrades", &upgrades, "VERSION PREVIEW HOPS", |upgrade| {
        let hops = std::iter::once(&current).chain(&upgrade.hops);
        vec![upgrade.version.to_string(), upgrade.preview.to_string(), join(hops, " -> ")]
    })
}
