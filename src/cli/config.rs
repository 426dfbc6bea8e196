//! The settings of `fleetyard serve`. `docs/configuration.md` describes each.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow};
use secrecy::SecretString;
use serde_json::{Value, json};
use url::Url;

use super::environment;
use super::logging::LogSettings;
use crate::azure::{Pace, Profile, Simulated};
use crate::db::SealingKey;
use crate::input::{self, Fields, Format, FromInput, Node, Read, parse_document};
use crate::kubernetes::GoogleSettings;
use crate::{gitops, self_managed};

const MAX_PROFILES: usize = 1000;
const MAX_KEYS: usize = 16;
const SPANS: std::ops::RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_secs(30 * 24 * 3600);

pub struct Config {
    pub listen: SocketAddr,
    pub public_url: Option<Url>,
    pub database: Database,
    pub jobs: Jobs,
    pub observer_interval: Duration,
    pub source_interval: Duration,
    pub google: GoogleSettings,
    pub sealing_keys: Vec<SealingKey>,
    pub bootstrap_needs_auth: bool,
    pub gitops: gitops::Settings,
    pub self_managed: self_managed::Settings,
    pub log: LogSettings,
    pub profiles: BTreeMap<String, Profile>,
    pub simulator: Option<Simulated>,
}

pub struct Database {
    pub url: SecretString,
    pub max_connections: u32,
}

pub struct Jobs {
    pub concurrency: u32,
    pub deadline: Duration,
}

impl Config {
    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        let mut document = match file {
            None => json!({}),
            Some(path) => {
                let bytes = std::fs::read(path)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                parse_document(&bytes, Format::Yaml)
                    .map_err(|error| anyhow!("{} is {error}", path.display()))?
            }
        };
        environment::apply(&mut document, std::env::vars_os())?;
        Self::read(&document)
    }

    pub fn read(document: &Value) -> anyhow::Result<Self> {
        input::read(document, Self::from_input).map_err(|faults| {
            let lines = faults.0.iter().map(|fault| {
                format!(
                    "\n  {}: {}",
                    fault.pointer.trim_start_matches("#/").replace('/', "."),
                    fault.detail
                )
            });
            anyhow!("the configuration is not valid:{}", lines.collect::<String>())
        })
    }
}

impl FromInput for Config {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let listen = fields.optional_with("listen", |node| node.parse());
            let public_url = fields.optional_with("publicUrl", read_public_url);
            let database = fields.section("database", read_database);
            let jobs = fields.section("jobs", read_jobs);
            let observer_interval = fields.section("observer", |observer| {
                read_span(observer, "interval", Duration::from_secs(300))
            });
            let source_interval = fields.section("sources", |sources| {
                read_span(sources, "interval", Duration::from_secs(60))
            });
            let google = fields.section("google", GoogleSettings::read);
            let sealing_keys = fields.section("secrets", |secrets| {
                secrets.optional_with("keys", |keys| keys.list(MAX_KEYS, SealingKey::from_input))
            });
            let bootstrap_needs_auth =
                fields.section("bootstrap", |bootstrap| bootstrap.or_default("requireAuth"));
            let log = fields.section("log", LogSettings::read);
            let azure = fields.section("azure", |azure| {
                let profiles = azure.optional_with("profiles", read_profiles);
                let simulator =
                    azure.optional_with("simulator", |node| node.object(read_simulator));
                Ok((profiles?.unwrap_or_default(), simulator?))
            });
            let simulator_url = azure
                .as_ref()
                .ok()
                .and_then(|(_, simulator)| simulator.as_ref())
                .map(Simulated::url);
            let gitops =
                fields.section("gitops", |fields| gitops::Settings::read(fields, simulator_url));
            let self_managed = fields.section("selfManaged", |fields| {
                self_managed::Settings::read(fields, simulator_url)
            });
            let (profiles, simulator) = azure?;
            Ok(Self {
                listen: listen?.unwrap_or(([0, 0, 0, 0], 8080).into()),
                public_url: public_url?,
                database: database?,
                jobs: jobs?,
                observer_interval: observer_interval?,
                source_interval: source_interval?,
                google: google?,
                sealing_keys: sealing_keys?.unwrap_or_default(),
                bootstrap_needs_auth: bootstrap_needs_auth?,
                gitops: gitops?,
                self_managed: self_managed?,
                log: log?,
                profiles,
                simulator,
            })
        })
    }
}

fn read_public_url(node: &Node) -> Read<Url> {
    let url: Url = node.parse()?;
    if !matches!(url.scheme(), "http" | "https")
        || url.query().is_some()
        || url.fragment().is_some()
    {
        return Err(node.fault("must be a URL such as https://fleetyard.example.com"));
    }
    Ok(url)
}

fn read_database(fields: &mut Fields) -> Read<Database> {
    let url = fields.required::<String>("url");
    // One connection always listens for notifications.
    let max_connections = fields.optional_with("maxConnections", |node| node.integer(3..=1000));
    Ok(Database { url: url?.into(), max_connections: max_connections?.unwrap_or(20) })
}

fn read_jobs(fields: &mut Fields) -> Read<Jobs> {
    let concurrency = fields.optional_with("concurrency", |node| node.integer(1..=1000));
    let deadline = read_span(fields, "deadline", Duration::from_secs(12 * 3600));
    Ok(Jobs { concurrency: concurrency?.unwrap_or(32), deadline: deadline? })
}

fn read_span(fields: &mut Fields, name: &'static str, default: Duration) -> Read<Duration> {
    let span = fields.optional(name)?.unwrap_or(default);
    if SPANS.contains(&span) {
        Ok(span)
    } else {
        Err(fields.fault(name, "must be from 1s to 720h"))
    }
}

fn read_profiles(node: &Node) -> Read<BTreeMap<String, Profile>> {
    let profiles: BTreeMap<String, Profile> =
        node.map(MAX_PROFILES, |_, node| Profile::from_input(node))?;
    for (index, (name, profile)) in profiles.iter().enumerate() {
        let mut earlier = profiles.iter().take(index);
        if let Some((other, _)) =
            earlier.find(|(_, other)| profile.shares_subscriptions_with(other))
        {
            node.child(name)
                .child("subscriptions")
                .fault(format!("overlap those of the profile '{other}'"));
        }
    }
    Ok(profiles)
}

fn read_simulator(fields: &mut Fields) -> Read<Simulated> {
    let url = fields.required_with("url", |node| node.parse());
    let pace = fields.optional_with("speed", |node| {
        node.value().to_string().parse().map_err(|error| node.fault(error))
    });
    Simulated::new(url?, pace?.unwrap_or(Pace::REAL_TIME))
        .map_err(|error| fields.fault("url", error))
}
