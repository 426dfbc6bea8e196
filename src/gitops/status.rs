//! How far Flux has got, in the same terms on both back ends.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::azure::resource::items;
use crate::input::{Timestamp, choice};

const MAX_MESSAGE_LENGTH: usize = 2000;

choice! {
    /// `compliant` once Flux has applied the present spec, at the source's present revision. `unknown`
    /// while the cluster cannot be read.
    Compliance { Compliant = "compliant", NonCompliant = "nonCompliant", Pending = "pending", Suspended = "suspended", Unknown = "unknown" }
}

/// What was last seen of a configuration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ConfigurationStatus)]
pub struct Status {
    pub compliance: Compliance,
    /// The one that every kustomization has applied.
    #[schema(example = "main@sha1:fb91123a1cf36132a68b5fb05b64d5598253f1f4")]
    pub revision: Option<String>,
    /// Why it is not compliant, in Flux's words where it gave any.
    pub message: Option<String>,
    /// Whether Flux has fetched the source.
    pub source: PartStatus,
    /// By name.
    pub kustomizations: BTreeMap<String, PartStatus>,
    /// Of the SSH key that Azure made. Give it read access to the repository.
    pub public_key: Option<String>,
    /// When it was last looked at.
    pub observed_at: Option<Timestamp>,
}

/// What was last seen of a source or a kustomization.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PartStatus {
    pub compliance: Compliance,
    /// The last that was fetched, or applied.
    pub revision: Option<String>,
    /// Flux's own.
    pub message: Option<String>,
}

impl PartStatus {
    pub const PENDING: Self =
        Self { compliance: Compliance::Pending, revision: None, message: None };

    /// `ready` is the object's `Ready` condition; null if it has none, or only one from before the last change.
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

    pub(super) fn pending_unless(mut self, is_current: bool) -> Self {
        if self.compliance == Compliance::Compliant && !is_current {
            self.compliance = Compliance::Pending;
        }
        self
    }
}

pub(super) fn message(text: &Value) -> Option<String> {
    let text = text.as_str()?.trim();
    (!text.is_empty())
        .then(|| text.chars().filter(|&c| c != '\0').take(MAX_MESSAGE_LENGTH).collect())
}

pub(super) fn ready_among(conditions: &Value) -> &Value {
    items(conditions).iter().find(|condition| condition["type"] == "Ready").unwrap_or(&Value::Null)
}

impl Status {
    /// With nothing seen of its parts.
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

    pub(super) fn of(
        suspended: bool,
        source: PartStatus,
        kustomizations: BTreeMap<String, PartStatus>,
    ) -> Self {
        let catch_up = |(name, own): (String, PartStatus)| {
            let is_current =
                source.compliance == Compliance::Compliant && own.revision == source.revision;
            (name, own.pending_unless(is_current))
        };
        let kustomizations: BTreeMap<_, _> = kustomizations.into_iter().map(catch_up).collect();
        let named = kustomizations.iter().map(|(name, own)| (format!("Kustomization {name}"), own));
        let parts: Vec<_> = [("Source".into(), &source)].into_iter().chain(named).collect();
        let worst = [Compliance::NonCompliant, Compliance::Pending]
            .into_iter()
            .find_map(|state| parts.iter().find(|(_, part)| part.compliance == state));
        let (compliance, message) = match worst {
            _ if suspended => (Compliance::Suspended, None),
            Some((name, part)) => (
                part.compliance,
                Some(format!(
                    "{name}: {}",
                    part.message
                        .as_deref()
                        .unwrap_or("Flux has not reported on this generation yet")
                )),
            ),
            None => (Compliance::Compliant, None),
        };
        let mut applied = kustomizations.values().map(|own| &own.revision);
        let first = applied.next().unwrap_or(&source.revision);
        let revision = first.clone().filter(|_| applied.all(|own| own == first));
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
