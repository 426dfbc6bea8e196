//! The Kubernetes versions on offer.

use serde_json::{Map, Value, json};

use crate::simulator::catalog;
use crate::simulator::settings::Settings;
use crate::simulator::wire::{Answer, Outcome, text};
use crate::simulator::world::World;

/// The minor and patch numbers of a full version.
pub fn numbers(version: &str) -> (u32, u32) {
    let mut parts = version.split('.').skip(1).map(|part| part.parse().unwrap_or(0));
    (parts.next().unwrap_or(0), parts.next().unwrap_or(0))
}

fn offered(settings: &Settings) -> impl Iterator<Item = String> {
    settings
        .versions
        .iter()
        .flat_map(|(minor, patches)| patches.iter().map(move |patch| format!("{minor}.{patch}")))
}

/// The exact version that `wanted` stands for. A minor version means its newest patch, unless the
/// resource is on that minor already.
pub fn resolve(settings: &Settings, wanted: &Value, current: &Value) -> Outcome<String> {
    let wanted = text(wanted);
    let meets = |version: &str| {
        version == wanted || version.rsplit_once('.').is_some_and(|(minor, _)| minor == wanted)
    };
    let current = current.as_str().filter(|current| meets(current)).map(String::from);
    current.or_else(|| offered(settings).filter(|version| meets(version)).last()).ok_or_else(|| {
        let minors = settings.versions.keys().cloned().collect::<Vec<_>>().join(", ");
        let message = format!(
            "Version {wanted} is not supported in this region. The supported ones are {minors}."
        );
        Answer::aks_error(400, "K8sVersionNotSupported", message)
    })
}

pub fn can_upgrade(from: &str, to: &str) -> bool {
    numbers(to) > numbers(from) && numbers(to).0 <= numbers(from).0 + 1
}

impl World {
    pub(super) fn list_versions(&self, region: &str) -> Outcome {
        catalog::region(&region.into(), "NoRegisteredProviderFound")?;
        let settings = &self.settings;
        // Newest first, since Azure's own list is in no order.
        let values = settings.versions.iter().rev().map(|(minor, patches)| {
            let patches = patches.iter().map(|patch| format!("{minor}.{patch}")).map(|version| {
                let upgrades: Vec<_> =
                    offered(settings).filter(|to| can_upgrade(&version, to)).collect();
                (version, json!({"upgrades": upgrades}))
            });
            let mut value = json!({
                "version": minor,
                "capabilities": {"supportPlan": ["KubernetesOfficial"]},
                "patchVersions": patches.collect::<Map<_, _>>(),
            });
            if *minor == settings.default_version {
                value["isDefault"] = true.into();
            }
            value
        });
        Answer::ok(json!({"values": values.collect::<Value>()}))
    }
}
