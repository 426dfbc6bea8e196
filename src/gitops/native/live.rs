//! Observing a configuration by reading its objects from the cluster.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::inventory::Inventories;
use super::objects::{Names, kustomizations, secret_field};
use crate::azure::resource::{items, text};
use crate::gitops::fields::{Field, Form, Place, SOURCES, SourceKind, SourceTable};
use crate::gitops::spec::GitopsScope;
use crate::gitops::status::ready_condition;
use crate::gitops::{
    Compliance, Configuration, Deployed, FluxName, KustomizationShape, Observation, PartStatus,
    Shape, Site, Status, Suspension, config_path,
};
use crate::input::Path;
use crate::kubernetes::{Client, Error, ObjectRef};

pub const SOURCE_KINDS: [&str; 3] = ["GitRepository", "OCIRepository", "Bucket"];
/// The annotation that asks Flux to sync now.
pub const SYNC_REQUEST: &str = "reconcile.fluxcd.io/requestedAt";

/// The objects of one configuration, as they are in the cluster.
pub struct LiveObjects {
    pub client: Client,
    pub names: Names,
    /// The objects that Fleetyard made, in the order in which they can be deleted.
    pub objects: Vec<(ObjectRef, Value)>,
    /// An object that somebody else made, under a name that the configuration needs.
    pub foreign: Option<ObjectRef>,
}

impl LiveObjects {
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
        let fixed_names: Vec<_> = SOURCE_KINDS
            .into_iter()
            .map(|kind| names.source(kind))
            .chain([
                names.secret(),
                names.binding(GitopsScope::Cluster),
                names.binding(GitopsScope::Namespace),
                names.account(),
            ])
            .collect();
        let collection = kustomizations().within(names.namespace.as_str());
        let (listed, fetched) = tokio::try_join!(
            client.list(&collection, ""),
            try_join_all(fixed_names.iter().map(|object| client.get(object)))
        )?;
        let listed = listed
            .into_iter()
            .flatten()
            .map(|object| (collection.named(text(&object["metadata"]["name"])), object));
        let fetched =
            fixed_names.into_iter().zip(fetched).filter_map(|(name, object)| Some((name, object?)));
        let (objects, others): (Vec<_>, Vec<_>) =
            listed.chain(fetched).partition(|(_, object)| names.owns(object));
        let needed = wanted.map(|config| needed_by(config, &names)).unwrap_or_default();
        let foreign = others.into_iter().map(|(name, _)| name).find(|name| needed.contains(name));
        Ok(Self { client, names, objects, foreign })
    }

    /// Returns an object that the configuration needs, but that Flux is still deleting.
    pub fn still_deleting(&self, config: &Configuration) -> Option<ObjectRef> {
        needed_by(config, &self.names).into_iter().find(|name| is_being_deleted(self.get(name)))
    }

    /// Returns one of Fleetyard's own objects, or null if the cluster lacks it.
    pub fn get(&self, name: &ObjectRef) -> &Value {
        let entry = self.objects.iter().find(|(candidate, _)| candidate == name);
        entry.map_or(&Value::Null, |(_, object)| object)
    }

    fn has(&self, name: &ObjectRef) -> bool {
        self.get(name).is_object()
    }

    pub(super) fn source(&self) -> Option<(&'static SourceTable, &Value)> {
        SOURCES
            .iter()
            .map(|table| (table, self.get(&self.names.source(table.flux_kind))))
            .find(|(table, object)| object.is_object() && table.fits(object))
    }

    /// Returns the kustomizations that are not being deleted, by their names in the configuration.
    pub(super) fn kustomizations(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.objects
            .iter()
            .filter(|(name, _)| name.collection.kind == "Kustomization")
            .filter(|(_, object)| !is_being_deleted(object))
            .map(|(name, object)| (self.short_name(&name.name), object))
    }

    /// Strips the configuration's prefix from the name of a kustomization object.
    fn short_name<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(self.names.config.as_str())
            .and_then(|rest| rest.strip_prefix('-'))
            .unwrap_or(name)
    }

    /// Returns the configuration's shape, or `None` if it has no source and no kustomization.
    pub fn shape(&self) -> Option<Shape> {
        let source = self.source();
        let objects = source
            .into_iter()
            .map(|(_, object)| object)
            .chain(self.kustomizations().map(|(_, object)| object));
        let suspend = Suspension::of_all(objects.map(is_suspended))?;
        let source =
            source.map(|(table, object)| (table, self.read_source(table, &object["spec"])));
        let kustomizations = self
            .kustomizations()
            .map(|(name, object)| {
                let shape = KustomizationShape::read(|field| self.value_of(field, &object["spec"]));
                (name.to_owned(), shape)
            })
            .collect();
        Some(Shape::new(suspend, source, kustomizations))
    }

    fn read_source(&self, table: &SourceTable, spec: &Value) -> Value {
        let mut fields = source_in(table, spec, |field, spec| self.value_of(field, spec));

        // Both kinds of identity keep their client id under one key of the Secret, so the table
        // reads both. Only a service principal has a tenant.
        let unused_identity = if fields["servicePrincipal"]["tenantId"].is_null() {
            "servicePrincipal"
        } else {
            "managedIdentity"
        };
        let mut corrections = json!({unused_identity: null});

        // A spec's `secretRef` names the user's Secret, and never the one that Fleetyard made.
        let secret = self.names.secret();
        if fields["secretRef"] == secret.name && self.has(&secret) {
            corrections["secretRef"] = Value::Null;
        }
        json_patch::merge(&mut fields, &corrections);
        fields
    }

    fn value_of(&self, field: &Field, spec: &Value) -> Value {
        match field.flux {
            Place::Spec(_) if field.form == Form::Dependencies => items(&spec_value(field, spec))
                .iter()
                .map(|name| self.short_name(text(name)))
                .collect(),
            Place::Spec(_) => spec_value(field, spec),
            Place::InSecret(key) => {
                let secret = self.get(&self.names.secret());
                let bytes = STANDARD.decode(text(&secret["data"][key])).unwrap_or_default();
                if key.ends_with("SendChain") {
                    (bytes == b"true").into()
                } else {
                    String::from_utf8_lossy(&bytes).replace('\0', "").into()
                }
            }
        }
    }

    pub async fn observation(&self, deployed: &Deployed) -> Observation {
        let foreign_object = self.foreign.as_ref().map(ToString::to_string);
        let Some(shape) = self.shape() else {
            return Observation { foreign_object, ..Observation::absent() };
        };
        let status = self.status(deployed, shape.suspend);
        let broken = self.is_broken(deployed);
        let source = self.source().map(|(table, object)| (table.flux_kind, object));
        let mut own: Vec<_> = source.into_iter().collect();
        own.extend(self.kustomizations().map(|(_, object)| ("Kustomization", object)));
        let objects = Inventories::new(&self.client).deployed_by(own).await;
        Observation { broken, foreign_object, objects, ..Observation::new(Some(shape), status) }
    }

    fn status(&self, deployed: &Deployed, suspension: Suspension) -> Status {
        let source = self.source().map_or(PartStatus::PENDING, |(_, object)| {
            part_status(object, &object["status"]["artifact"]["revision"])
        });
        // Each of Fleetyard's kustomizations is pending, unless its object gives it a status.
        let expected =
            deployed.kustomizations.iter().map(|name| (name.clone(), PartStatus::PENDING));
        let present = self.kustomizations().map(|(name, object)| {
            (name.to_owned(), part_status(object, &object["status"]["lastAppliedRevision"]))
        });
        Status::of(suspension, source, expected.chain(present).collect())
    }

    /// Whether the objects are wrong in a way that no shape would show: the Secret, the service account
    /// or its binding is gone, or a write has broken off half-way.
    fn is_broken(&self, deployed: &Deployed) -> bool {
        let has_binding = self.has(&self.names.binding(GitopsScope::Cluster))
            || self.has(&self.names.binding(GitopsScope::Namespace));
        if !has_binding || !self.has(&self.names.account()) {
            return true;
        }
        let Some((table, source)) = self.source() else { return false };
        let lacks_secret = !deployed.secrets.ids().is_empty()
            && (!self.has(&self.names.secret()) || source["spec"][secret_field(table)].is_null());
        lacks_secret || self.is_between_sources(table) || self.has_stray_secret(table, deployed)
    }

    /// Whether a source of another kind than `table`'s remains, or a kustomization still names one.
    fn is_between_sources(&self, table: &SourceTable) -> bool {
        let remains = |kind: &&str| {
            let source = self.get(&self.names.source(kind));
            *kind != table.flux_kind && source.is_object() && !is_being_deleted(source)
        };
        let mut named =
            self.kustomizations().map(|(_, object)| &object["spec"]["sourceRef"]["kind"]);
        SOURCE_KINDS.iter().any(remains) || named.any(|kind| kind != table.flux_kind)
    }

    /// Whether the Secret has a value that Fleetyard has no record of, since only a finished write is
    /// recorded.
    fn has_stray_secret(&self, table: &SourceTable, deployed: &Deployed) -> bool {
        let root = config_path(&self.names.config).child(table.name);
        let mut possible = Vec::new();
        let mut recorded = Vec::new();
        for field in table.fields().filter(|field| field.is_secret) {
            let Place::InSecret(key) = field.flux else { continue };
            possible.push(key);
            if deployed.secrets.has(&root.join(&field.path())) {
                recorded.push(key);
            }
        }
        let data = &self.get(&self.names.secret())["data"];
        possible.into_iter().any(|key| !data[key].is_null() && !recorded.contains(&key))
    }
}

/// Reads a field from an object's `spec`. It is null if Flux takes the field from a Secret.
pub fn spec_value(field: &Field, spec: &Value) -> Value {
    let Place::Spec(place) = field.flux else { return Value::Null };
    match (field.form, Path::dotted(place).find(spec)) {
        (Form::Dependencies, list) => {
            items(list).iter().map(|entry| text(&entry["name"])).collect()
        }
        (Form::WorkloadIdentity, provider) => (provider == "azure").into(),
        (_, value) => value.clone(),
    }
}

/// Reads a source's fields from its object's `spec`. `value_of` gives the value of each.
pub fn source_in(
    table: &SourceTable,
    spec: &Value,
    value_of: impl Fn(&Field, &Value) -> Value,
) -> Value {
    let mut fields = table.read(|field| value_of(field, spec));
    if table.kind == SourceKind::Bucket {
        let scheme = if spec["insecure"] == true { "http" } else { "https" };
        fields["url"] = format!("{scheme}://{}", text(&spec["endpoint"])).into();
    }
    fields
}

/// Reads the status of one of Flux's objects. Only its current generation counts.
pub fn part_status(object: &Value, revision: &Value) -> PartStatus {
    let is_observed = object["status"]["observedGeneration"] == object["metadata"]["generation"];
    let status =
        PartStatus::of(current_conditions(object), revision.as_str()).pending_unless(is_observed);
    if status.compliance == Compliance::Compliant && has_open_request(object) {
        let message = Some("Flux has not answered the request to sync yet".into());
        return PartStatus { compliance: Compliance::Pending, message, ..status };
    }
    status
}

/// Returns an object's conditions, or null if they are about an earlier generation.
///
/// A failing kustomization keeps its old `status.observedGeneration`. So the conditions are dated
/// by the generation in `Ready` instead.
pub fn current_conditions(object: &Value) -> &Value {
    let status = &object["status"];
    let ready = ready_condition(&status["conditions"]);
    let generation = ready.get("observedGeneration").unwrap_or(&status["observedGeneration"]);
    if *generation == object["metadata"]["generation"] {
        &status["conditions"]
    } else {
        &Value::Null
    }
}

/// Whether somebody has asked Flux to sync the object, and Flux has yet to finish doing so.
pub fn has_open_request(object: &Value) -> bool {
    let request = text(&object["metadata"]["annotations"][SYNC_REQUEST]);
    let is_handled = object["status"]["lastHandledReconcileAt"] == request;
    !request.is_empty() && !is_handled && !is_suspended(object)
}

pub fn is_suspended(object: &Value) -> bool {
    object["spec"]["suspend"] == true
}

pub fn is_being_deleted(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

/// Returns the names of all the objects that a configuration needs.
fn needed_by(config: &Configuration, names: &Names) -> Vec<ObjectRef> {
    let (table, values) = config.source();
    let secret = names.secret_object(table, &values).map(|_| names.secret());
    config
        .kustomizations
        .keys()
        .map(|name| names.kustomization(name.as_str()))
        .chain([names.source(table.flux_kind), names.account(), names.binding(config.scope)])
        .chain(secret)
        .collect()
}
