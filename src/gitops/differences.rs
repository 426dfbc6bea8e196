//! How a configuration in a cluster differs from its spec. Drift is this list, and a plan is made from it.

use serde_json::{Value, json};

use super::fields::{SOURCES, Source};
use super::spec::recipient_of;
use super::{Compliance, Configuration, Deployed, FluxName, Seen, Status, Subject, config_path};
use crate::input::{Path, Scope, Secret};
use crate::jobs::FieldChange;

/// Its path starts at the configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub wanted: Value,
    pub observed: Value,
}

impl Difference {
    pub fn change(&self, name: &FluxName) -> FieldChange {
        FieldChange {
            path: config_path(name).join(&self.path).to_string(),
            from: self.observed.clone(),
            to: self.wanted.clone(),
        }
    }

    /// The name of the kustomization that it makes or removes as a whole.
    pub fn kustomization(&self) -> Option<&str> {
        match self.path.keys() {
            [first, name] if first == "kustomizations" => Some(name),
            _ => None,
        }
    }
}

/// The part of a configuration that can differ in a cluster.
pub(super) fn shape_of(config: &Configuration) -> Value {
    let mut whole = json!(config);
    let source = Source::of(&whole).expect("a configuration has a source");
    for field in source.fields().filter(|field| {
        field.is_secret && !field.path().find(&json!(config)[source.name]).is_null()
    }) {
        field.path().set(&mut whole[source.name], &Value::Null);
    }
    json!({"suspend": config.suspend, source.name: whole[source.name], "kustomizations": whole["kustomizations"]})
}

/// Whether a path is part of where the source is, or of how Flux signs in there. Those change together,
/// so that no secret goes to any host but its own.
pub(super) fn is_access(path: &Path) -> bool {
    let mut keys = path.keys().iter().map(String::as_str);
    keys.next().is_none_or(|first| SOURCES.iter().any(|source| source.name == first))
        && !matches!(keys.next(), Some("ref" | "interval" | "timeout"))
}

impl Subject<'_> {
    pub(super) fn differences(
        self,
        name: &FluxName,
        config: &Configuration,
        seen: &Seen,
    ) -> Vec<Difference> {
        let (wanted, shape) = (shape_of(config), &seen.shape);
        let at = |path: Path| Difference {
            wanted: path.find(&wanted).clone(),
            observed: path.find(shape).clone(),
            path,
        };
        let (Some(deployed), false) = (self.memory.get(name), shape.is_null()) else {
            return vec![Difference {
                path: Path::default(),
                wanted: json!(config),
                observed: Value::Null,
            }];
        };

        // A part that one side lacks differs as a whole, and so does a ref.
        let unit_of = |path: Path| {
            let prefixes = (1..=path.keys().len().min(2)).map(|length| {
                path.keys()[..length].iter().fold(Path::default(), |path, key| path.child(key))
            });
            let is_unit = |prefix: &Path| {
                prefix.find(&wanted).is_null()
                    || prefix.find(shape).is_null()
                    || (prefix.keys().get(1).is_some_and(|key| key == "ref")
                        && prefix.keys()[0] != "kustomizations")
            };
            Vec::from_iter(prefixes).into_iter().find(is_unit).unwrap_or(path)
        };
        let mut found: Vec<_> =
            Scope::changed(shape, &wanted).0.into_iter().map(unit_of).map(at).collect();
        found.dedup();
        found.retain(|own| {
            own.kustomization()
                .is_none_or(|name| !own.wanted.is_null() || deployed.kustomizations.contains(name))
        });
        found.extend(self.of_secrets(name, deployed, &recipient_of(&wanted)));
        found
    }

    fn of_secrets(self, name: &FluxName, deployed: &Deployed, recipient: &str) -> Vec<Difference> {
        let root = config_path(name);
        let wanted = self.secrets.within(&root);
        // One that only Azure has could never be put back, so it stays while its host does.
        let is_kept = |path: &Path| {
            !wanted.has(path) && deployed.secrets.sole_holder(path) == Some(recipient)
        };
        let changed =
            wanted.changed_from(&deployed.secrets).0.into_iter().filter(|path| !is_kept(path));
        changed
            .filter_map(|path| {
                Some(Difference {
                    wanted: json!(wanted.has(&path).then_some(Secret::SET)),
                    observed: json!(deployed.secrets.has(&path).then_some(Secret::SET)),
                    path: path.strip(&root)?,
                })
            })
            .collect()
    }

    /// For readers. What Flux says of an earlier spec does not count for this one.
    pub fn status(self, name: &FluxName) -> (Status, Vec<FieldChange>) {
        let (Some(config), Some(seen)) =
            (self.wanted.0.get(name), self.memory.get(name).and_then(|own| own.seen.as_ref()))
        else {
            return (
                Status::blank(Compliance::Pending, "It has not been applied yet."),
                Vec::new(),
            );
        };
        let drift: Vec<_> =
            self.differences(name, config, seen).iter().map(|own| own.change(name)).collect();
        let mut status = seen.status.clone();
        if let (Compliance::Compliant, Some(first)) = (status.compliance, drift.first()) {
            status = Status {
                compliance: Compliance::Pending,
                message: Some(format!("{} in the cluster is not as the spec says.", first.path)),
                ..status
            };
        }
        (status, drift)
    }
}

/// The differences that a request is about. `sends_credentials` is for a write that does so in any case.
pub(super) fn in_scope(
    name: &FluxName,
    scope: &Scope,
    sends_credentials: bool,
    all: Vec<Difference>,
) -> Vec<Difference> {
    let root = config_path(name);
    let names_access =
        scope.0.iter().any(|path| path.strip(&root).is_some_and(|rest| is_access(&rest)));
    let asked = |own: &Difference| scope.touches(&root.join(&own.path));
    let any_access = sends_credentials
        || names_access
        || all.iter().any(|own| is_access(&own.path) && asked(own));
    all.into_iter().filter(|own| asked(own) || (any_access && is_access(&own.path))).collect()
}

/// What a write is to leave: `shape` as it was found, with `paths` as the spec has them.
pub(super) fn target(shape: &Value, config: &Configuration, paths: &Scope) -> Value {
    let (wanted, mut target) = (shape_of(config), shape.clone());
    if shape.is_null() || paths.includes(&Path::default()) {
        return wanted;
    }
    for path in paths.0.iter().filter(|path| path.find(shape) != path.find(&wanted)) {
        path.set(&mut target, path.find(&wanted));
    }
    target
}
