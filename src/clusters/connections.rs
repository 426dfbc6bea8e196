//! A short-lived cache of clients for AKS clusters, whose credentials cost calls to Azure.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use uuid::Uuid;

use crate::kubernetes::Client;

const KEEP_FOR: Duration = Duration::from_secs(300);

/// A cluster's id in Fleetyard, and its unique id in Azure, which changes if it is created again.
type Key = (Uuid, Option<String>);

#[derive(Clone, Default)]
pub struct Connections(Arc<Mutex<HashMap<Key, (Instant, Client)>>>);

impl Connections {
    pub(super) fn get(&self, key: &Key) -> Option<Client> {
        self.unexpired().get(key).map(|(_, client)| client.clone())
    }

    pub(super) fn insert(&self, key: Key, client: Client) {
        self.unexpired().insert(key, (Instant::now(), client));
    }

    fn unexpired(&self) -> MutexGuard<'_, HashMap<Key, (Instant, Client)>> {
        let mut clients = self.0.lock().expect("no panic while it is held");
        clients.retain(|_, (made_at, _)| made_at.elapsed() < KEEP_FOR);
        clients
    }
}
