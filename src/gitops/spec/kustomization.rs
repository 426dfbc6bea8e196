use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;
use utoipa::ToSchema;

use super::values::{self, FluxName, Period};
use crate::input::{self, Fields, FromInput, Node, Read, choice, quote};

/// The Azure CLI's.
pub const DEFAULT_NAME: &str = "kustomization-1";
const MAX_KUSTOMIZATIONS: usize = 50;
const MAX_VARIABLES: usize = 200;

/// A folder of the source to apply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Kustomization {
    /// From the source's root, which is the default.
    #[schema(required = false, example = "./apps")]
    pub path: String,
    /// Kustomizations of the same configuration that must be ready first.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub depends_on: BTreeSet<FluxName>,
    /// How often it is applied; `10m` by default.
    #[schema(required = false)]
    pub interval: Period,
    /// For each apply and its health checks; `10m` by default.
    #[schema(required = false)]
    pub timeout: Period,
    /// How soon it is tried again after a failure; `interval` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_interval: Option<Period>,
    /// Delete objects that leave the source, and all of them when the kustomization is removed.
    #[serde(default)]
    pub prune: bool,
    /// Make an object anew when a field that cannot change does.
    #[serde(default)]
    pub force: bool,
    /// Count as ready only once its objects are healthy. True by default.
    #[schema(required = false)]
    pub wait: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub post_build: Option<PostBuild>,
}

/// Values for `${NAME}` in the manifests.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PostBuild {
    /// Up to 200 variables. They are shown in the clear, and win over `substituteFrom`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub substitute: BTreeMap<String, String>,
    /// Objects in the configuration's namespace whose keys are variables.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub substitute_from: Vec<Variables>,
}

choice! {
    /// What holds variables.
    VariablesKind { ConfigMap = "ConfigMap", Secret = "Secret" }
}

/// An object that holds variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Variables {
    pub kind: VariablesKind,
    /// The object's.
    pub name: String,
    /// Whether it may be missing.
    #[serde(default)]
    pub optional: bool,
}

impl Kustomization {
    pub fn with_defaults() -> Self {
        input::read(&json!({}), |node| Self::read(node, DEFAULT_NAME))
            .expect("the defaults are valid")
    }

    fn read(node: &Node, name: &str) -> Read<Self> {
        node.object(|fields| {
            let path = fields.optional_with("path", |path| {
                if path.value() == "" { Ok("./".into()) } else { values::read_line(path) }
            });
            let depends_on = fields.optional_with("dependsOn", |names| {
                names.list(MAX_KUSTOMIZATIONS, FluxName::from_input)
            });
            let (interval, timeout) =
                (Period::or_usual(fields, "interval"), Period::or_usual(fields, "timeout"));
            let retry_interval = fields.optional("retryInterval");
            let (prune, force, wait) =
                (fields.or_default("prune"), fields.or_default("force"), fields.optional("wait"));
            let post_build = fields.optional::<PostBuild>("postBuild");
            fields.ignore("status");
            values::read_own_name(fields, name);
            Ok(Self {
                path: path?.unwrap_or_else(|| "./".into()),
                depends_on: depends_on?.into_iter().flatten().collect(),
                interval: interval?,
                timeout: timeout?,
                retry_interval: retry_interval?,
                prune: prune?,
                force: force?,
                wait: wait?.unwrap_or(true),
                post_build: post_build?
                    .filter(|own| !own.substitute.is_empty() || !own.substitute_from.is_empty()),
            })
        })
    }
}

pub(super) fn read_all(
    fields: &mut Fields,
    config: &str,
) -> Read<BTreeMap<FluxName, Kustomization>> {
    let too_long = |name: &str| {
        (config.len() + 1 + name.len() > 63).then(|| {
            format!("its name in the cluster, {config}-{name}, would be over 63 characters")
        })
    };
    let given = fields.optional_with("kustomizations", |all| {
        check_dependencies(all);
        all.map(MAX_KUSTOMIZATIONS, |name, node| {
            if let Some(detail) = too_long(name) {
                node.fault(detail);
            }
            Kustomization::read(node, name)
        })
    });
    match (given?, too_long(DEFAULT_NAME)) {
        (Some(given), _) => Ok(given),
        (None, Some(detail)) => Err(fields
            .fault("kustomizations", format!("name one, since the default will not do: {detail}"))),
        (None, None) => Ok(BTreeMap::from([(
            DEFAULT_NAME.parse().expect("a valid name"),
            Kustomization::with_defaults(),
        )])),
    }
}

/// From the input, so that other faults do not hide these.
fn check_dependencies(all: &Node) {
    let given = all
        .value()
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, own)| !own.is_null())
        .take(MAX_KUSTOMIZATIONS + 1);
    let mut waiting: BTreeMap<&str, Vec<&str>> = given
        .map(|(name, own)| {
            let needs = own["dependsOn"].as_array().into_iter().flatten().take(MAX_KUSTOMIZATIONS);
            (name.trim(), needs.filter_map(|name| Some(name.as_str()?.trim())).collect())
        })
        .collect();
    for (name, needs) in &waiting {
        for missing in needs.iter().filter(|need| !waiting.contains_key(*need)) {
            all.child(name).child("dependsOn").fault(format!(
                "{} needs {}, and there would be no such kustomization",
                quote(name),
                quote(missing)
            ));
        }
    }
    while let Some(cycle) = find_cycle(&mut waiting) {
        all.child(cycle[0])
            .child("dependsOn")
            .fault(format!("makes a cycle: {}", cycle.join(" → ")));
        waiting.retain(|name, _| !cycle.contains(name));
    }
}

/// Drops from `waiting` all that can start, at once or in the end. Whatever is left leads into a cycle.
fn find_cycle<'a>(waiting: &mut BTreeMap<&'a str, Vec<&'a str>>) -> Option<Vec<&'a str>> {
    let blocker = |waiting: &BTreeMap<&'a str, Vec<&'a str>>, name: &str| {
        waiting[name].iter().copied().find(|need| waiting.contains_key(need))
    };
    while let Some(free) = waiting.keys().copied().find(|name| blocker(waiting, name).is_none()) {
        waiting.remove(free);
    }
    let mut trail = vec![*waiting.keys().next()?];
    loop {
        let next = blocker(waiting, trail.last()?)?;
        let seen_at = trail.iter().position(|name| *name == next);
        trail.push(next);
        if let Some(start) = seen_at {
            return Some(trail.split_off(start));
        }
    }
}

impl FromInput for PostBuild {
    fn from_input(node: &Node) -> Read<Self> {
        let read_variable = |name: &str, value: &Node| {
            if name.is_empty()
                || name.starts_with(|c: char| c.is_ascii_digit())
                || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            {
                value.fault(
                    "a variable's name has letters, digits and '_', and starts with no digit",
                );
            }
            value.text().map(String::from)
        };
        node.object(|fields| {
            let substitute =
                fields.optional_with("substitute", |all| all.map(MAX_VARIABLES, read_variable));
            let from = fields.optional_with("substituteFrom", |all| {
                all.list(MAX_VARIABLES, Variables::from_input)
            });
            Ok(Self {
                substitute: substitute?.unwrap_or_default(),
                substitute_from: from?.unwrap_or_default(),
            })
        })
    }
}

impl FromInput for Variables {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
            let (kind, optional) = (fields.required("kind"), fields.or_default("optional"));
            let name = fields.required_with("name", values::read_object_name);
            Ok(Self { kind: kind?, name: name?, optional: optional? })
        })
    }
}
