//! How a cluster in Azure differs from its spec. Drift is this list, and a plan is made from it.

use serde_json::{Value, json};
use uuid::Uuid;

use super::fields::{Rule, aks_path, lookup, pool_at, pool_path};
use super::import::import_pool;
use super::seen::{part, pool, requested_version, running_version};
use super::wanted::{Setting, Wanted};
use super::{Memory, Owner};
use crate::azure::resource::{State, items, provisioning_state};
use crate::input::{KubernetesVersion, Path};

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub wanted: Value,
    pub observed: Value,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Setting,
    /// Azure cannot change it in place.
    Fixed,
    Version,
    MissingPool,
    RetiredPool,
    /// A replacement stopped half-way.
    LeftoverStandIn,
    /// Part of a change that failed or was canceled, by the job that made it if that is known.
    Unfinished(Option<Uuid>),
    /// The resource is broken, and nothing says by what.
    Broken,
}

impl Difference {
    fn new(kind: Kind, path: Path, wanted: Value, observed: Value) -> Self {
        Self { path, wanted, observed, kind }
    }

    pub(super) fn pool(&self) -> Option<String> {
        pool_at(&self.path)
    }
}

pub fn differences(
    wanted: Wanted,
    memory: &Memory,
    owner: &Owner,
    cluster: &Value,
) -> Vec<Difference> {
    let mut found = of_settings(wanted.cluster_settings(), cluster);
    found.extend(of_overrides(wanted, cluster));
    found.extend(of_version(aks_path(""), wanted.spec.kubernetes_version, &cluster["properties"]));
    add_breakage(&mut found, wanted, memory, cluster, None);

    for (name, spec) in &wanted.spec.node_pools {
        let (name, path) = (name.as_str(), pool_path(name.as_str()));
        let Some(profile) = pool(cluster, name) else {
            found.push(Difference::new(Kind::MissingPool, path, json!(spec), Value::Null));
            continue;
        };
        found.extend(of_settings(wanted.pool_settings(name), profile));
        found.extend(of_version(path, wanted.pool_version(name), profile));
        add_breakage(&mut found, wanted, memory, cluster, Some(name));
    }
    for name in wanted.retired_pools() {
        let retired = |profile| {
            Difference::new(Kind::RetiredPool, pool_path(&name), Value::Null, import_pool(profile))
        };
        found.extend(pool(cluster, &name).map(retired));
    }
    for name in wanted.spec.node_pools.keys().map(ToString::to_string).chain(wanted.retired_pools())
    {
        let stand_in = owner.stand_in_for(&name);
        if pool(cluster, &stand_in).is_some() {
            found.push(Difference::new(
                Kind::LeftoverStandIn,
                pool_path(&name).child("temporaryPool"),
                Value::Null,
                stand_in.into(),
            ));
        }
    }
    found
}

pub(super) fn of_settings(settings: Vec<Setting>, arm: &Value) -> Vec<Difference> {
    let difference = |Setting { path, slot, value }| {
        let observed = slot.read(arm);
        let impossible = match slot.field.rule {
            Rule::Mutable => false,
            Rule::Fixed => true,
            Rule::OneWay => slot.unset().as_ref() == Some(&value),
        };
        let kind = if impossible { Kind::Fixed } else { Kind::Setting };
        (!slot.same(&value, &observed)).then(|| Difference::new(kind, path, value, observed))
    };
    settings.into_iter().filter_map(difference).collect()
}

pub(super) fn of_overrides(wanted: Wanted, cluster: &Value) -> Vec<Difference> {
    let overrides =
        wanted.overrides().into_iter().filter(|(path, value)| !shows(lookup(cluster, path), value));
    let difference = |(path, value): (Path, &Value)| {
        Difference::new(
            Kind::Setting,
            aks_path("armOverrides").join(&path),
            value.clone(),
            lookup(cluster, &path).clone(),
        )
    };
    overrides.map(difference).collect()
}

/// Azure adds fields to what it is sent, changes letter case, and leaves out what is false or empty.
fn shows(observed: &Value, wanted: &Value) -> bool {
    match (wanted, observed) {
        (Value::String(wanted), Value::String(observed)) => wanted.eq_ignore_ascii_case(observed),
        (Value::Number(wanted), Value::Number(observed)) => wanted.as_f64() == observed.as_f64(),
        (Value::Array(wanted), _) => {
            wanted.len() == items(observed).len()
                && wanted.iter().all(|item| items(observed).iter().any(|seen| shows(seen, item)))
        }
        (Value::Object(wanted), _) => wanted
            .iter()
            .all(|(key, item)| shows(lookup(observed, &Path::default().child(key)), item)),
        (_, Value::Null) => wanted.is_null() || *wanted == false || *wanted == "",
        _ => wanted == observed,
    }
}

/// A version above the spec's is no difference: what Azure upgraded by itself is never dragged back.
fn of_version(root: Path, wanted: Option<KubernetesVersion>, part: &Value) -> Option<Difference> {
    let (wanted, running) = (wanted?, running_version(part)?);
    (running < wanted).then(|| {
        Difference::new(
            Kind::Version,
            root.child("kubernetesVersion"),
            json!(wanted),
            json!(running),
        )
    })
}

fn add_breakage(
    found: &mut Vec<Difference>,
    wanted: Wanted,
    memory: &Memory,
    cluster: &Value,
    name: Option<&str>,
) {
    let Some(broken) = part(cluster, name).filter(|part| State::among(part) == State::Broken)
    else {
        return;
    };
    let root = name.map_or(aks_path(""), pool_path);
    let interruption = memory.interrupted.get(name.unwrap_or_default());
    let mut paths = interruption.map(|change| change.paths.clone()).unwrap_or_default();
    if requested_version(broken) > running_version(broken)
        && !paths.contains(&root.child("kubernetesVersion"))
    {
        paths.push(root.child("kubernetesVersion"));
    }

    let (spec, state) = (json!({"aks": wanted.spec}), provisioning_state(broken));
    if paths.is_empty() {
        found.push(Difference::new(
            Kind::Broken,
            root.child("provisioningState"),
            "Succeeded".into(),
            state.into(),
        ));
    }
    let kind = Kind::Unfinished(interruption.map(|change| change.job));
    let unfinished = |path: Path| {
        Difference::new(
            kind,
            path.clone(),
            path.find(&spec).clone(),
            format!("(unfinished: {state})").into(),
        )
    };
    found.extend(paths.into_iter().map(unfinished));
}
