//! Simulates Flux's controllers.

use serde_json::{Value, json};

use crate::simulator::flux::{fetch, ready};
use crate::simulator::wire::text;
use crate::simulator::world::World;

impl World {
    pub(super) fn play_flux(&mut self, root: &str) {
        let of_group = |group: &str| {
            self.store
                .under(&format!("{root}/apis/{group}.toolkit.fluxcd.io/"), "")
                .map(|(key, object)| (key.clone(), object.clone()))
                .collect::<Vec<_>>()
        };
        let sources = of_group("source");
        let kustomizations = of_group("kustomize");
        let fetched = |source: &Value| {
            fetch(
                self,
                source["spec"].get("url").unwrap_or(&source["spec"]["endpoint"]),
                &source["spec"]["ref"],
            )
        };
        let applied = |own: &Value| {
            let source = sources
                .iter()
                .find(|(_, source)| source["metadata"]["name"] == own["spec"]["sourceRef"]["name"]);
            self.flux_failure(&own["spec"]["path"]).and(
                source.map_or(Err("The source is missing.".into()), |(_, source)| fetched(source)),
            )
        };
        let outcomes: Vec<_> = sources
            .iter()
            .map(|own| (own, fetched(&own.1)))
            .chain(kustomizations.iter().map(|own| (own, applied(&own.1))))
            .collect();
        for ((key, object), outcome) in outcomes {
            let metadata = &object["metadata"];
            let mut object = object.clone();
            let mut condition = ready(&outcome, "Applied revision: ");
            condition["observedGeneration"] = metadata["generation"].clone();
            let status = json!({
                "conditions": [condition],
                "observedGeneration": metadata["generation"],
                "artifact": {"revision": outcome.as_ref().ok()},
                "lastAppliedRevision": outcome.as_ref().ok(),
                "lastHandledReconcileAt": text(&metadata["annotations"]["reconcile.fluxcd.io/requestedAt"]),
            });
            if object["status"] != status
                && object["spec"]["suspend"] != true
                && !self.settings.flux_paused
            {
                object["status"] = status;
                self.store.put(key, object);
            }
        }
    }
}
