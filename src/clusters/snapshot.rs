//! The values that a rollout found in a cluster's spec, or left there. A rollback restores the
//! first, as long as the cluster still has the second.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::gitops::amend::without_secrets;
use crate::gitops::{FluxName, config_path};
use crate::input::{Name, Path};
use crate::templates::OwnPaths;

/// The objects whose members are independent of each other. A spec may leave one out when it is
/// empty.
const OPEN_MAPS: [&str; 5] = ["labels", "tags", "gitops", "settings", "parameters"];

/// Values by their paths in a spec. A null stands for an absent value. A Flux configuration is
/// always one value, as is anything that the change added or removed whole. This is a stored format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Snapshot(pub BTreeMap<Path, Value>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Values(Vec<(Path, Value)>),
    /// 0.1.0 stored only configurations, by name.
    Configurations(BTreeMap<FluxName, Value>),
}

impl From<Stored> for Snapshot {
    fn from(stored: Stored) -> Self {
        Self(match stored {
            Stored::Values(values) => values.into_iter().collect(),
            Stored::Configurations(all) => {
                all.into_iter().map(|(name, config)| (config_path(&name), config)).collect()
            }
        })
    }
}

impl From<Snapshot> for Stored {
    fn from(snapshot: Snapshot) -> Self {
        Self::Values(snapshot.0.into_iter().collect())
    }
}

impl Snapshot {
    /// Takes the values at `paths` from a spec.
    pub fn of<'a>(spec: &Value, paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), path.find(spec).clone())).collect())
    }

    /// Returns the paths that a snapshot of the change from `old` to `new` must hold.
    pub fn paths_changed(old: &Value, new: &Value) -> BTreeSet<Path> {
        let mut paths = BTreeSet::new();
        add_differences(Path::default(), old, new, &mut paths);
        paths
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn without_secrets(&self) -> Self {
        let hide = |(path, value): (&Path, &Value)| match configuration_at(path) {
            Some(_) => (path.clone(), without_secrets(value)),
            None => (path.clone(), value.clone()),
        };
        Self(self.0.iter().map(hide).collect())
    }

    /// Returns the values in a document that is shaped like a spec.
    pub fn to_document(&self) -> Value {
        let mut document = json!({});
        self.0.iter().for_each(|(path, value)| path.set(&mut document, value));
        document
    }

    pub fn configurations(&self) -> Vec<FluxName> {
        self.0.keys().filter_map(configuration_at).collect()
    }

    pub(super) fn has_only_configurations(&self) -> bool {
        self.configurations().len() == self.0.len()
    }

    /// Whether the change took the cluster from one template version to another.
    pub(super) fn moves_template(&self) -> bool {
        template_paths().iter().any(|path| self.0.contains_key(path))
    }

    /// Notes as absent each parameter that was at its default, so that a rollback does not make the
    /// default one of the cluster's `own` values. A move's rollback restores no parameter.
    pub(super) fn forget_default_parameters(&mut self, own: &OwnPaths) {
        if self.moves_template() {
            return;
        }
        let parameters = Path::dotted("template.parameters");
        for (path, value) in &mut self.0 {
            if path.strip(&parameters).is_some() && !own.contains(path) {
                *value = Value::Null;
            }
        }
    }

    /// Returns the template version that the values name, if they name one.
    pub fn template(&self) -> Option<(Name, u32)> {
        let template = &self.to_document()["template"];
        Some((
            template["name"].as_str()?.parse().ok()?,
            u32::deserialize(&template["version"]).ok()?,
        ))
    }

    /// Returns the first path at which `other` has another value. After a move between template
    /// versions only the version counts, since the rest follows the parameters, which are the team's.
    pub fn first_difference(&self, other: &Self) -> Option<&Path> {
        let is_move = self.moves_template();
        self.0
            .iter()
            .filter(|(path, _)| !is_move || template_paths().contains(path))
            .find(|(path, value)| other.0.get(path) != Some(value))
            .map(|(path, _)| path)
    }

    /// Returns the snapshot that a retry should keep for a rollback. Where the cluster still has the `later`
    /// value that the first attempt left, it has that attempt's `earlier` value instead. Otherwise a
    /// rollback would go back only to the first attempt.
    pub fn before_attempt(mut self, earlier: &Self, later: &Self) -> Self {
        for (path, found) in self.without_secrets().0 {
            if let Some(original) =
                earlier.0.get(&path).filter(|_| later.0.get(&path) == Some(&found))
            {
                self.0.insert(path, original.clone());
            }
        }
        self
    }
}

/// Returns the paths that say which version of which template a cluster is on.
pub(super) fn template_paths() -> [Path; 2] {
    ["template.name", "template.version"].map(Path::dotted)
}

/// Returns the name of the configuration that is at exactly this path.
pub(super) fn configuration_at(path: &Path) -> Option<FluxName> {
    match path.keys() {
        [section, name] if section == "gitops" => name.parse().ok(),
        _ => None,
    }
}

fn add_differences(path: Path, old: &Value, new: &Value, paths: &mut BTreeSet<Path>) {
    if old == new {
        return;
    }
    let is_open_map = path.keys().last().is_some_and(|key| OPEN_MAPS.contains(&key.as_str()));
    let has_members = |value: &Value| value.is_object() || (value.is_null() && is_open_map);
    if has_members(old) && has_members(new) && configuration_at(&path).is_none() {
        let members = [old, new].into_iter().filter_map(Value::as_object).flatten();
        let keys: BTreeSet<_> = members.map(|(key, _)| key).collect();
        for key in keys {
            add_differences(path.child(key), &old[key], &new[key], paths);
        }
    } else if template_paths().contains(&path) {
        // A version means nothing without its template's name.
        paths.extend(template_paths());
    } else {
        paths.insert(path);
    }
}
