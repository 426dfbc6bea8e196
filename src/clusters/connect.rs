//! Ways in to clusters' API servers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::json;
use uuid::Uuid;

use super::record::Record;
use super::sight::Sight;
use super::spec::Kind;
use super::{ClusterSpec, Clusters, external};
use crate::aks;
use crate::azure::{self, Session};
use crate::gitops::{Connector, Site};
use crate::input::Secret;
use crate::kubernetes::{Access, Client, Error, Reach};

const KEEP_FOR: Duration = Duration::from_secs(300);

/// A record, and which of its successive clusters.
type Key = (Uuid, Option<String>);

/// Clients whose credentials cost calls to Azure.
#[derive(Clone, Default)]
pub struct Connections(Arc<Mutex<HashMap<Key, (Instant, Client)>>>);

impl Connections {
    fn fresh(&self) -> MutexGuard<'_, HashMap<Key, (Instant, Client)>> {
        let mut clients = self.0.lock().expect("no panic while it is held");
        clients.retain(|_, (made_at, _)| made_at.elapsed() < KEEP_FOR);
        clients
    }
}

struct Route<'a> {
    clusters: &'a Clusters,
    azure: Session<'a>,
    record: &'a Record,
    spec: &'a ClusterSpec,
    client: tokio::sync::OnceCell<Client>,
}

#[async_trait]
impl Connector for Route<'_> {
    async fn connect(&self) -> Result<Client, Error> {
        self.client
            .get_or_try_init(|| self.clusters.connect(self.azure, self.record, self.spec))
            .await
            .cloned()
    }
}

impl Clusters {
    pub(super) fn site<'a>(
        &'a self,
        azure: Session<'a>,
        record: &'a Record,
        spec: &'a ClusterSpec,
    ) -> Site<'a> {
        let connector =
            Box::new(Route { clusters: self, azure, record, spec, client: Default::default() });
        Site {
            azure,
            resource: spec.resource_id(),
            connector,
            reach: self.reach(),
            record: record.id,
            settings: &self.gitops,
        }
    }

    pub(super) fn reach(&self) -> Reach {
        Reach::beside(self.azure.simulator_url())
    }

    /// `spec` has its secrets revealed.
    pub(super) async fn connect(
        &self,
        azure: Session<'_>,
        record: &Record,
        spec: &ClusterSpec,
    ) -> Result<Client, Error> {
        match spec.kind() {
            Kind::Aks(aks) => {
                let owner = record.owner(aks);
                let key = (record.id, owner.resource_uid.clone());
                if let Some((_, client)) = self.connections.fresh().get(&key) {
                    return Ok(client.clone());
                }
                let client = Client::connect(aks::access(azure, &owner).await?, self.reach())?;
                self.connections.fresh().insert(key, (Instant::now(), client.clone()));
                Ok(client)
            }
            Kind::SelfManaged(spec) => {
                let authority = self.authority_of(record).await.map_err(azure::Error::from)?;
                record.subject(spec, &record.shown()).connect(&self.azure, authority.as_ref())
            }
            Kind::Kubeconfig(kubeconfig) => connect_by(kubeconfig, self.reach()),
            Kind::Discovered(origin) => {
                Client::connect(self.sources.access_to(origin).await?, self.reach())
            }
            Kind::Arc(_) | Kind::Adopting(_) => Err(Error::no_access(
                "NoCredentials",
                "Fleetyard has no credentials for this cluster's API server.",
                "Register it by its kubeconfig.",
            )),
        }
    }

    /// At a cluster of any kind but AKS.
    pub(super) async fn look(
        &self,
        azure: Session<'_>,
        record: &Record,
        spec: &ClusterSpec,
    ) -> Result<Sight, azure::Error> {
        if let Kind::Arc(id) = spec.kind() {
            return external::look_at_arc(azure, id).await;
        } else if let Kind::SelfManaged(spec) = spec.kind() {
            let authority = self.authority_of(record).await?;
            return record
                .subject(spec, &record.shown())
                .look(&self.azure, azure, authority.as_ref())
                .await
                .map(Sight::SelfManaged);
        }
        let seen = async {
            let client = self.connect(azure, record, spec).await?;
            let endpoint = client.access().server.as_str().trim_end_matches('/');
            Ok(json!({"kubernetesVersion": client.version().await?, "endpoint": endpoint}))
        };
        Ok(seen.await.map_or_else(Sight::Unreachable, Sight::Reached))
    }
}

/// `kubeconfig` has been revealed.
pub fn connect_by(kubeconfig: &Secret, reach: Reach) -> Result<Client, Error> {
    let unusable = |cause| {
        Error::no_access(
            "InvalidCredentials",
            format!("The stored kubeconfig cannot be used: {cause}."),
            "Replace it.",
        )
    };
    Client::connect(
        Access::from_kubeconfig(kubeconfig.expose().unwrap_or_default()).map_err(unusable)?,
        reach,
    )
}
