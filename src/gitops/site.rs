//! The cluster that configurations are written to, and how Fleetyard reaches it.

use async_trait::async_trait;
use url::Url;
use uuid::Uuid;

use crate::azure::{Failure, RemoteError, ResourceId, Session};
use crate::input::{Fields, KubernetesVersion, Read};
use crate::kubernetes::{self, Client, Manifest, Reach};

const FLUX_SETTING: &str = "gitops.fluxManifest";
const FLUX_URL: &str = "https://github.com/fluxcd/flux2/releases/download/v2.8.8/install.yaml";
const FLUX_SHA256: &str = "cc23846dc86bec37c060d860c1188447e896a93fa1d9e1e3aca4e25726c1ae61";
/// The oldest Kubernetes that `flux check` of the release at `FLUX_URL` accepts.
const FLUX_OLDEST_KUBERNETES: KubernetesVersion = KubernetesVersion::minor(33);

/// The `gitops` settings of Fleetyard itself, which say which Flux each back end installs.
#[derive(Clone)]
pub struct Settings {
    pub(super) flux: Manifest,
    /// The oldest Kubernetes that `flux` supports. It is known only for the default manifest.
    pub(super) oldest_kubernetes: Option<KubernetesVersion>,
    pub(super) extension_version: Option<String>,
    pub(super) release_train: Option<String>,
}

impl Settings {
    pub fn read(fields: &mut Fields, simulator: Option<&Url>) -> Read<Self> {
        let flux = fields.optional_with("fluxManifest", |node| {
            node.object(|fields| Manifest::read(FLUX_SETTING, fields))
        });
        let (version, train) = fields.section("extension", |extension| {
            Ok((extension.optional("version"), extension.optional("releaseTrain")))
        })?;
        let default = Manifest::by_default(
            FLUX_SETTING,
            FLUX_URL,
            FLUX_SHA256,
            simulator.map(|url| (url, "flux")),
        );
        let flux = flux?;
        Ok(Self {
            oldest_kubernetes: flux.is_none().then_some(FLUX_OLDEST_KUBERNETES),
            flux: flux.unwrap_or(default),
            extension_version: version?,
            release_train: train?,
        })
    }
}

/// Connects to a cluster's API server. Only the native back end needs a connection.
#[async_trait]
pub trait Connector: Send + Sync {
    async fn connect(&self) -> Result<Client, kubernetes::Error>;
}

/// An error can stand in for a connector, so that a cluster which has just failed with that error
/// is not called again.
#[async_trait]
impl Connector for kubernetes::Error {
    async fn connect(&self) -> Result<Client, kubernetes::Error> {
        Err(self.clone())
    }
}

/// One cluster, with what each back end needs to reach it.
pub struct Site<'a> {
    pub azure: Session<'a>,
    /// The cluster's id in Azure. Only AKS and Arc clusters have one.
    pub resource: Option<ResourceId>,
    pub connector: Box<dyn Connector + 'a>,
    pub reach: Reach,
    /// The id of the cluster's record. It labels the objects that Fleetyard makes for that record.
    pub record: Uuid,
    pub settings: &'a Settings,
}

/// Why a configuration could not be read or written.
pub type Error = RemoteError;

pub(super) fn not_ours(what: impl std::fmt::Display) -> Failure {
    Failure::new(
        "NotOurs",
        format!("The cluster already has {what}, and Fleetyard did not make it."),
        "Choose another name or namespace, or remove the existing one. Then try again.",
    )
}
