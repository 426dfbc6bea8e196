//! What Azure offers: to a new cluster, and as upgrades.

use clap::Args;
use reqwest::Method;

use super::Session;
use super::output::{items, show};

#[derive(Args)]
pub struct Options {
    /// The subscription's GUID
    subscription: String,
    /// Such as westeurope
    region: String,
    /// The cluster's tier. With premium, the versions are those of long-term support
    #[arg(long)]
    tier: Option<String>,
}

impl Options {
    pub(super) async fn run(self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let path = ["azure", &self.subscription, "locations", &self.region, "options"];
        let request = server.request(Method::GET, &path).query(&[("tier", &self.tier)]);
        let options = server.send(request).await?;
        if out.data(&options)? {
            return Ok(());
        }
        let rows = items(&options["kubernetesVersions"]).iter().map(|minor| {
            let patches: Vec<_> = items(&minor["patches"]).iter().map(show).collect();
            let flags = ["default", "preview", "longTermOnly"].map(|flag| show(&minor[flag]));
            [show(&minor["version"])].into_iter().chain(flags).chain([patches.join(",")]).collect()
        });
        Ok(out.table("VERSION DEFAULT PREVIEW PREMIUM-ONLY PATCHES", rows)?)
    }
}

pub(super) async fn upgrades(Session { server, out }: &Session, name: &str) -> anyhow::Result<()> {
    let answer = server.get(&["clusters", name, "upgrades"]).await?;
    out.list("upgrades", items(&answer["upgrades"]), "VERSION PREVIEW HOPS", |own| {
        let hops = [&answer["current"]].into_iter().chain(items(&own["hops"])).map(show);
        vec![show(&own["version"]), show(&own["preview"]), Vec::from_iter(hops).join(" -> ")]
    })
}
