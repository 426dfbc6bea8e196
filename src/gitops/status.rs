//! The sync status of a configuration, which both back ends report in the same terms.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::Suspension;
use crate::azure::resource::items;
use crate::input::{Timestamp, choice};

const MAX_MESSAGE_LENGTH: usize = 2000;

choice! {
    /// Whether Flux has applied the spec. It is `compliant` once Flux has applied the current spec
    /// at the source's current revision, and `unknown` while the cluster cannot be read.
    Compliance {
        Compliant = "compliant",
        NonCompliant = "nonCompliant",
        Pending = "pending",
        Suspended = "suspended",
        Unknown = "unknown",
    }
}

/// The status of a configuration when it was last observed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ConfigurationStatus)]
pub struct Status {
    pub compliance: Compliance,
    /// The revision that every kustomization has applied. It is null while they differ.
    #[schema(example = "main@sha1:fb91123a1cf36132a68b5fb05b64d5598253f1f4")]
    pub revision: Option<String>,
    /// Why the configuration is not compliant, in Flux's own words if Flux gave a reason.
    pub message: Option<String>,
    /// Whether Flux has fetched the source.
    pub source: PartStatus,
    /// The status of each kustomization, by name.
    pub kustomizations: BTreeMap<String, PartStatus>,
    /// The public half of the SSH key that Azure made. Give it read access to the repository.
    pub public_key: Option<String>,
    /// When the configuration was last observed.
    pub observed_at: Option<Timestamp>,
}

/// The status of a source or a kustomization when it was last observed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PartStatus {
    pub compliance: Compliance,
    /// The last revision that the source fetched, or that the kustomization applied.
    pub revision: Option<String>,
    /// Flux's own message.
    pub message: Option<String>,
}

impl PartStatus {
    pub const PENDING: Self =
        Self { compliance: Compliance::Pending, revision: None, message: None };

    /// Reads a status from an object's `Ready` condition. Pass null if the object has no such
    /// condition, or only one from before the last change.
    pub(super) fn of(ready: &Value, revision: Option<&str>) -> Self {
        let compliance = match ready["status"].as_str() {
            Some("True") => Compliance::Compliant,
            Some("False") if ready["reason"] != "DependencyNotReady" => Compliance::NonCompliant,
            _ => Compliance::Pending,
        };
        Self {
            compliance,
            revision: revision.filter(|text| !text.is_empty()).map(String::from),
            message: message(&ready["message"]),
        }
    }

    /// Turns `compliant` into `pending` if the success is out of date. A failure stays a failure.
    pub(super) fn pending_unless(mut self, is_current: bool) -> Self {
        if self.compliance == Compliance::Compliant && !is_current {
            self.compliance = Compliance::Pending;
        }
        self
    }
}

/// Returns a back end's message in a form that can be stored. Postgres refuses NUL in JSON.
pub(super) fn message(text: &Value) -> Option<String> {
    let text = text.as_str()?.trim();
    (!text.is_empty())
        .then(|| text.chars().filter(|&c| c != '\0').take(MAX_MESSAGE_LENGTH).collect())
}

pub(super) fn ready_condition(conditions: &Value) -> &Value {
    items(conditions).iter().find(|condition| condition["type"] == "Ready").unwrap_or(&Value::Null)
}

impl Status {
    /// Returns a status for a configuration whose source and kustomizations were not observed.
    pub fn blank(compliance: Compliance, message: &str) -> Self {
        Self {
            compliance,
            revision: None,
            message: Some(message.into()),
            source: PartStatus::PENDING,
            kustomizations: BTreeMap::new(),
            public_key: None,
            observed_at: None,
        }
    }

    /// Combines the statuses of a configuration's parts. The worst part decides, unless the whole
    /// configuration is suspended.
    pub(super) fn of(
        suspension: Suspension,
        source: PartStatus,
        kustomizations: BTreeMap<String, PartStatus>,
    ) -> Self {
        // A kustomization is compliant only once it has applied the source's current revision.
        let is_fetched = source.compliance == Compliance::Compliant;
        let kustomizations: BTreeMap<_, _> = kustomizations
            .into_iter()
            .map(|(name, part)| {
                let is_current = is_fetched && part.revision == source.revision;
                (name, part.pending_unless(is_current))
            })
            .collect();

        let mut parts = vec![("Source".to_owned(), &source)];
        for (name, part) in &kustomizations {
            parts.push((format!("Kustomization {name}"), part));
        }
        let worst = [Compliance::NonCompliant, Compliance::Pending]
            .into_iter()
            .find_map(|state| parts.iter().find(|(_, part)| part.compliance == state));
        let (compliance, message) = match worst {
            _ if suspension == Suspension::On => (Compliance::Suspended, None),
            Some((name, part)) => {
                let reason = part
                    .message
                    .as_deref()
                    .unwrap_or("Flux has not reported on this generation yet");
                (part.compliance, Some(format!("{name}: {reason}")))
            }
            None => (Compliance::Compliant, None),
        };

        let mut applied = kustomizations.values().map(|part| &part.revision);
        let first = applied.next().unwrap_or(&source.revision);
        let revision = first.clone().filter(|_| applied.all(|other| other == first));
        Self {
            compliance,
            revision,
            message,
            source,
            kustomizations,
            public_key: None,
            observed_at: Some(Timestamp::now()),
        }
    }
}
