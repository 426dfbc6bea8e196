//! Reading a configuration's objects from a cluster.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::objects::{Names, kustomizations, secret_field};
use crate::azure::resource::{items, text};
use crate::gitops::fields::{Field, Form, Place, SOURCES, Source, read_kustomization};
use crate::gitops::plan::Found;
use crate::gitops::spec::Rights;
use crate::gitops::status::ready_among;
use crate::gitops::{Configuration, Deployed, FluxName, PartStatus, Seen, Site, Status};
use crate::input::Path;
use crate::kubernetes::{Client, Error, ObjectRef};

pub const SOURCE_KINDS: [&str; 3] = ["GitRepository", "OCIRepository", "Bucket"];
pub const SYNC_REQUEST: &str = "reconcile.fluxcd.io/requestedAt";

pub struct Live {
    pub client: Client,
    pub names: Names,
    /// Fleetyard's own, in the order in which they can be deleted.
    pub objects: Vec<(ObjectRef, Value)>,
    /// Somebody else's, under a name that the configuration wants.
    pub foreign: Option<ObjectRef>,
}

impl Live {
    pub async fn read(
        site: &Site<'_>,
        name: &FluxName,
        deployed: &Deployed,
        wanted: Option<&Configuration>,
    ) -> Result<Self, Error> {
        let client = site.connector.connect().await?;
        let names = Names {
            config: name.clone(),
            namespace: deployed.namespace.clone(),
            record: site.record,
        };
        let singles = SOURCE_KINDS.map(|kind| names.source(kind)).into_iter().chain([
            names.secret(),
            names.binding(Rights::Cluster),
            names.binding(Rights::Namespace),
            names.account(),
        ]);
        let singles: Vec<_> = singles.collect();
        let collection = kustomizations().within(names.namespace.as_str());
        let (listed, read) = tokio::try_join!(
            client.list(&collection, ""),
            try_join_all(singles.iter().map(|object| client.get(object)))
        )?;
        let listed = listed
            .into_iter()
            .flatten()
            .map(|object| (collection.named(text(&object["metadata"]["name"])), object));
        let all = listed.chain(
            singles.into_iter().zip(read).filter_map(|(name, object)| Some((name, object?))),
        );
        let (objects, others): (Vec<_>, Vec<_>) = all.partition(|(_, object)| names.owns(object));
        let needed = wanted.map(|config| needed_by(config, &names)).unwrap_or_default();
        let foreign = others.into_iter().map(|(name, _)| name).find(|name| needed.contains(name));
        Ok(Self { client, names, objects, foreign })
    }

    /// One that the configuration wants, but that Flux is still deleting.
    pub fn in_the_way(&self, config: &Configuration) -> Option<ObjectRef> {
        needed_by(config, &self.names).into_iter().find(|name| is_leaving(self.get(name)))
    }

    pub fn get(&self, name: &ObjectRef) -> &Value {
        self.objects.iter().find(|(own, _)| own == name).map_or(&Value::Null, |(_, object)| object)
    }

    fn source(&self) -> Option<(&'static Source, &Value)> {
        let is_own = |source: &Source, object: &Value| {
            object.is_object()
                && (source.flux_kind != "Bucket"
                    || (object["spec"]["provider"] == "azure") == (source.name == "azureBlob"))
        };
        SOURCES
            .iter()
            .map(|source| (source, self.get(&self.names.source(source.flux_kind))))
            .find(|(source, object)| is_own(source, object))
    }

    /// By their names in the configuration.
    fn kustomizations(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.objects
            .iter()
            .filter(|(name, object)| name.collection.kind == "Kustomization" && !is_leaving(object))
            .map(|(name, object)| (self.short_name(&name.name), object))
    }

    fn short_name<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(self.names.config.as_str())
            .and_then(|rest| rest.strip_prefix('-'))
            .unwrap_or(name)
    }

    pub fn shape(&self) -> Value {
        let parts = self
            .source()
            .map(|(_, object)| object)
            .into_iter()
            .chain(self.kustomizations().map(|(_, object)| object));
        let suspend = match parts
            .map(|object| object["spec"]["suspend"] == true)
            .partition::<Vec<_>, _>(|is_suspended| *is_suspended)
        {
            (suspended, running) if suspended.is_empty() && running.is_empty() => {
                return Value::Null;
            }
            (suspended, running) if suspended.is_empty() || running.is_empty() => {
                json!(running.is_empty())
            }
            _ => json!("partly"),
        };
        let kustomizations = self.kustomizations().map(|(name, object)| {
            (name, read_kustomization(|field| self.value_of(field, &object["spec"])))
        });
        let mut shape =
            json!({"suspend": suspend, "kustomizations": Value::from_iter(kustomizations)});
        if let Some((source, object)) = self.source() {
            shape[source.name] = self.source_shape(source, &object["spec"]);
        }
        shape
    }

    fn source_shape(&self, source: &Source, spec: &Value) -> Value {
        let mut own = source.read(|field| self.value_of(field, spec));
        let other_identity = if own["servicePrincipal"]["tenantId"].is_null() {
            "servicePrincipal"
        } else {
            "managedIdentity"
        };
        let mut patch = json!({other_identity: null});
        if own["secretRef"] == self.names.secret().name
            && self.get(&self.names.secret()).is_object()
        {
            patch["secretRef"] = Value::Null;
        }
        if source.name == "bucket" {
            patch["url"] = format!(
                "{}://{}",
                if spec["insecure"] == true { "http" } else { "https" },
                text(&spec["endpoint"])
            )
            .into();
        }
        json_patch::merge(&mut own, &patch);
        own
    }

    fn value_of(&self, field: &Field, spec: &Value) -> Value {
        match field.flux {
            Place::Spec(place) => match (field.form, Path::dotted(place).find(spec)) {
                (Form::Dependencies, list) => {
                    items(list).iter().map(|own| self.short_name(text(&own["name"]))).collect()
                }
                (Form::WorkloadIdentity, provider) => (provider == "azure").into(),
                (_, value) => value.clone(),
            },
            Place::InSecret(key) => {
                let bytes = STANDARD
                    .decode(text(&self.get(&self.names.secret())["data"][key]))
                    .unwrap_or_default();
                if key.ends_with("SendChain") {
                    (bytes == b"true").into()
                } else {
                    String::from_utf8_lossy(&bytes).replace('\0', "").into()
                }
            }
        }
    }

    pub fn found(&self, deployed: &Deployed) -> Found {
        let (shape, foreign) = (self.shape(), self.foreign.as_ref().map(ToString::to_string));
        if shape.is_null() {
            return Found { foreign, ..Found::nothing() };
        }
        let source = self.source().map_or(PartStatus::PENDING, |(_, object)| {
            let is_unanswered = deployed.sync_request.as_ref().is_some_and(|ours| {
                object["metadata"]["annotations"][SYNC_REQUEST] == *ours
                    && object["status"]["lastHandledReconcileAt"] != *ours
            });
            part_status(object, &object["status"]["artifact"]["revision"])
                .pending_unless(!is_unanswered)
        });
        let lost = deployed.kustomizations.iter().map(|name| (name.clone(), PartStatus::PENDING));
        let present = self.kustomizations().map(|(name, object)| {
            (name.to_owned(), part_status(object, &object["status"]["lastAppliedRevision"]))
        });
        let status =
            Status::of(shape["suspend"] == true, source, BTreeMap::from_iter(lost.chain(present)));

        let has = |name: ObjectRef| self.get(&name).is_object();
        let lacks_secret = !deployed.secrets.ids().is_empty()
            && self.source().is_some_and(|(source, object)| {
                !has(self.names.secret()) || object["spec"][secret_field(source)].is_null()
            });
        let broken = lacks_secret
            || !has(self.names.account())
            || !(has(self.names.binding(Rights::Cluster))
                || has(self.names.binding(Rights::Namespace)));
        Found { seen: Seen { shape, broken, status }, foreign }
    }
}

/// A failing kustomization keeps its old `observedGeneration`, so failure is read from the condition's own.
fn part_status(object: &Value, revision: &Value) -> PartStatus {
    let (generation, status) = (&object["metadata"]["generation"], &object["status"]);
    let ready = ready_among(&status["conditions"]);
    let is_current =
        ready.get("observedGeneration").unwrap_or(&status["observedGeneration"]) == generation;
    PartStatus::of(if is_current { ready } else { &Value::Null }, revision.as_str())
        .pending_unless(status["observedGeneration"] == *generation)
}

fn is_leaving(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

fn needed_by(config: &Configuration, names: &Names) -> Vec<ObjectRef> {
    let spec = json!(config);
    let source = Source::of(&spec).expect("a configuration has a source");
    let secret = names.secret_object(source, &spec[source.name]).map(|_| names.secret());
    let kustomizations =
        config.kustomizations.keys().map(|name| names.kustomization(name.as_str()));
    kustomizations
        .chain([names.source(source.flux_kind), names.account(), names.binding(config.scope)])
        .chain(secret)
        .collect()
}
