//! Resources and operations, with an optional journal that lets them outlast `kill -9`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::ops::Bound;
use std::path::Path;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::operations::Operation;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Entry {
    Resource(String, Option<Value>),
    Operation(Operation),
}

/// Resources are keyed by their id in lower case.
#[derive(Default)]
pub struct Store {
    resources: BTreeMap<String, Value>,
    running: BTreeMap<String, Operation>,
    finished: BTreeMap<String, Operation>,
    uncommitted: Vec<Entry>,
    journal: Option<File>,
}

impl Store {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let mut store = Self::default();
        let bytes = if path.exists() { fs::read(path)? } else { Vec::new() };
        // Skip a line that has no newline. The process died while writing it, so its request was
        // never answered.
        for line in
            bytes.split_inclusive(|byte| *byte == b'\n').filter(|line| line.ends_with(b"\n"))
        {
            let entries: Vec<Entry> = serde_json::from_slice(line)
                .with_context(|| format!("{} is damaged", path.display()))?;
            for entry in entries {
                match entry {
                    Entry::Resource(key, Some(resource)) => store.put(&key, resource),
                    Entry::Resource(key, None) => store.remove(&key),
                    Entry::Operation(operation) => store.record(operation),
                }
            }
        }

        // The journal starts afresh from the present state, so that it does not grow for ever.
        let compacted = path.with_extension("new");
        store.journal = Some(
            File::create(&compacted)
                .with_context(|| format!("cannot write {}", compacted.display()))?,
        );
        let resources = store
            .resources
            .iter()
            .map(|(key, value)| Entry::Resource(key.clone(), Some(value.clone())));
        store.uncommitted =
            resources.chain(store.operations().cloned().map(Entry::Operation)).collect();
        store.commit()?;
        fs::rename(compacted, path)?;
        Ok(store)
    }

    /// Writes the changes of one request as one line, so that a crash keeps all or none.
    pub fn commit(&mut self) -> std::io::Result<()> {
        let entries = std::mem::take(&mut self.uncommitted);
        match &mut self.journal {
            Some(journal) if !entries.is_empty() => {
                journal.write_all((serde_json::to_string(&entries)? + "\n").as_bytes())
            }
            _ => Ok(()),
        }
    }

    fn note(&mut self, entry: impl FnOnce() -> Entry) {
        if self.journal.is_some() {
            self.uncommitted.push(entry());
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.resources.get(key)
    }

    pub fn put(&mut self, key: &str, resource: Value) {
        self.note(|| Entry::Resource(key.into(), Some(resource.clone())));
        self.resources.insert(key.into(), resource);
    }

    /// Removes a resource, and all that is in or below it.
    pub fn remove(&mut self, key: &str) {
        let below: Vec<String> =
            self.under(&format!("{key}/"), "").map(|(key, _)| key.clone()).collect();
        for key in below.into_iter().chain([key.into()]) {
            self.resources.remove(&key);
            self.note(|| Entry::Resource(key, None));
        }
    }

    /// Returns the resources whose key starts with `prefix` and sorts after `after`.
    pub fn under<'a>(
        &'a self,
        prefix: &'a str,
        after: &'a str,
    ) -> impl Iterator<Item = (&'a String, &'a Value)> {
        let range =
            self.resources.range::<str, _>((Bound::Excluded(after.max(prefix)), Bound::Unbounded));
        range.take_while(move |(key, _)| key.starts_with(prefix))
    }

    pub fn record(&mut self, operation: Operation) {
        self.note(|| Entry::Operation(operation.clone()));
        self.running.remove(&operation.id);
        let map =
            if operation.finished_at.is_some() { &mut self.finished } else { &mut self.running };
        map.insert(operation.id.clone(), operation);
    }

    pub fn operation(&self, id: &str) -> Option<&Operation> {
        self.running.get(id).or(self.finished.get(id))
    }

    pub fn running(&self) -> impl Iterator<Item = &Operation> {
        self.running.values()
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.finished.values().chain(self.running.values())
    }
}
