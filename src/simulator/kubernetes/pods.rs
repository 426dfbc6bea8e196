//! The calls that a drain makes: listing a node's pods, and evicting them. No pod really runs.

use serde_json::{Value, json};

use super::{Call, refusal};
use crate::simulator::wire::{Answer, Outcome, text};
use crate::simulator::world::World;

impl World {
    /// Serves a list of pods or an eviction, and returns `None` for any other call. A disruption
    /// budget with `maxUnavailable: 0` blocks every eviction in its namespace.
    pub(super) fn serve_pods(&mut self, call: &Call) -> Option<Outcome> {
        let segments: Vec<_> = call.path.split('/').collect();
        match segments[..] {
            ["api", "v1", "pods"] => {
                let prefix = format!("{}/api/v1/namespaces/", call.root);
                let is_wanted = |pod: &&Value| {
                    call.field_selector
                        .strip_prefix("spec.nodeName=")
                        .is_none_or(|node| text(&pod["spec"]["nodeName"]) == node)
                };
                let pods = self
                    .store
                    .under(&prefix, "")
                    .filter(|(key, _)| key.contains("/pods/"))
                    .map(|(_, pod)| pod)
                    .filter(is_wanted);
                Some(Answer::ok(json!({"items": pods.collect::<Vec<_>>()})))
            }
            ["api", "v1", "namespaces", namespace, "pods", name, "eviction"] => {
                let budgets = format!(
                    "{}/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets/",
                    call.root
                );
                if self
                    .store
                    .under(&budgets, "")
                    .any(|(_, budget)| budget["spec"]["maxUnavailable"] == 0)
                {
                    return Some(Err(refusal(
                        429,
                        "Cannot evict pod as it would violate the pod's disruption budget.",
                    )));
                }
                self.store
                    .remove(&format!("{}/api/v1/namespaces/{namespace}/pods/{name}", call.root));
                Some(Ok(Answer::new(201, json!({"status": "Success"}))))
            }
            _ => None,
        }
    }
}
