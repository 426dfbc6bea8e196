//! A configuration as Kubernetes objects, under the names that Azure would give them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::azure::resource::{items, text};
use crate::gitops::FluxName;
use crate::gitops::fields::{Field, Form, KUSTOMIZATION, Place, Source, seconds};
use crate::gitops::spec::Rights;
use crate::input::{Name, Path};
use crate::kubernetes::{Collection, ObjectRef};

const RBAC: &str = "rbac.authorization.k8s.io/v1";
const RECORD_LABEL: &str = "fleetyard-record";
const CONFIGURATION_LABEL: &str = "fleetyard-configuration";

pub fn sources(kind: &str) -> Collection {
    Collection::of("source.toolkit.fluxcd.io/v1", kind)
}

pub fn kustomizations() -> Collection {
    Collection::of("kustomize.toolkit.fluxcd.io/v1", "Kustomization")
}

pub struct Names {
    pub config: FluxName,
    pub namespace: Name,
    pub record: Uuid,
}

impl Names {
    fn in_namespace(&self, collection: Collection, suffix: &str) -> ObjectRef {
        collection.within(self.namespace.as_str()).named(&format!("{}{suffix}", self.config))
    }

    pub fn source(&self, kind: &str) -> ObjectRef {
        self.in_namespace(sources(kind), "")
    }

    pub fn kustomization(&self, name: &str) -> ObjectRef {
        self.in_namespace(kustomizations(), &format!("-{name}"))
    }

    pub fn secret(&self) -> ObjectRef {
        self.in_namespace(Collection::of("v1", "Secret"), "-credentials")
    }

    pub fn account(&self) -> ObjectRef {
        self.in_namespace(Collection::of("v1", "ServiceAccount"), "-applier")
    }

    pub fn binding(&self, rights: Rights) -> ObjectRef {
        match rights {
            Rights::Namespace => self.in_namespace(Collection::of(RBAC, "RoleBinding"), "-applier"),
            Rights::Cluster => Collection::of(RBAC, "ClusterRoleBinding")
                .named(&format!("fleetyard:{}:{}", self.namespace, self.config)),
        }
    }

    pub fn owns(&self, object: &Value) -> bool {
        let labels = &object["metadata"]["labels"];
        labels[RECORD_LABEL] == self.record.to_string()
            && labels[CONFIGURATION_LABEL] == self.config.as_str()
    }

    fn labelled(&self, object: &ObjectRef, mut content: Value) -> Value {
        content["metadata"]["labels"] = json!({"app.kubernetes.io/managed-by": "fleetyard", RECORD_LABEL: self.record, CONFIGURATION_LABEL: self.config});
        object.with(content)
    }

    /// The account as which the kustomizations are applied, and its rights.
    pub fn applier(&self, rights: Rights) -> [Value; 2] {
        let binding = json!({
            "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
            "subjects": [{"kind": "ServiceAccount", "name": self.account().name, "namespace": self.namespace}],
        });
        [self.labelled(&self.account(), json!({})), self.labelled(&self.binding(rights), binding)]
    }

    /// None if the source needs none. `values` is its part of the shape, with its secrets.
    pub fn secret_object(&self, source: &Source, values: &Value) -> Option<Value> {
        let entries =
            source.fields().filter_map(|field| match (field.flux, field.path().find(values)) {
                (Place::Spec(_), _) | (_, Value::Null) => None,
                (Place::InSecret(key), Value::String(text)) => Some((key, STANDARD.encode(text))),
                (Place::InSecret(key), other) => Some((key, STANDARD.encode(other.to_string()))),
            });
        let data = Value::from_iter(entries);
        (data != json!({})).then(|| self.labelled(&self.secret(), json!({"data": data})))
    }

    pub fn source_object(
        &self,
        source: &Source,
        shape: &Value,
        has_secret: bool,
        suspend: bool,
    ) -> Value {
        let mut spec = self.spec(source.fields(), shape);
        let url = text(&shape["url"]);
        json_patch::merge(
            &mut spec,
            &match source.name {
                "bucket" => {
                    json!({"provider": "generic", "endpoint": url.split_once("://").map(|(_, host)| host), "insecure": url.starts_with("http:")})
                }
                "azureBlob" => json!({"provider": "azure"}),
                _ => json!({"verify": shape.get("verify").map(|_| json!({"provider": "cosign"}))}),
            },
        );
        if has_secret {
            spec[secret_field(source)] = json!({"name": self.secret().name});
        }
        spec["suspend"] = suspend.into();
        self.labelled(&self.source(source.flux_kind), json!({"spec": spec}))
    }

    pub fn kustomization_object(
        &self,
        name: &str,
        shape: &Value,
        source: &Source,
        suspend: bool,
    ) -> Value {
        let mut spec = self.spec(KUSTOMIZATION.iter(), shape);
        json_patch::merge(
            &mut spec,
            &json!({"sourceRef": {"kind": source.flux_kind, "name": self.config}, "serviceAccountName": self.account().name, "suspend": suspend}),
        );
        self.labelled(&self.kustomization(name), json!({"spec": spec}))
    }

    fn spec<'a>(&self, fields: impl Iterator<Item = &'a Field>, shape: &Value) -> Value {
        let mut spec = json!({});
        for field in fields {
            let (Place::Spec(place), value) = (field.flux, field.path().find(shape)) else {
                continue;
            };
            let value = match field.form {
                _ if value.is_null() => continue,
                // A source's timeout takes no hours.
                Form::Period => json!(seconds(value).map(|seconds| format!("{seconds}s"))),
                Form::Dependencies => items(value)
                    .iter()
                    .map(|name| json!({"name": self.kustomization(text(name)).name}))
                    .collect(),
                Form::WorkloadIdentity => "azure".into(),
                _ => value.clone(),
            };
            json_patch::merge(&mut spec, &Path::dotted(place).patch(value));
        }
        spec
    }
}

/// The field by which a source names the Secret that Fleetyard makes for it.
pub fn secret_field(source: &Source) -> &'static str {
    if source.name == "oci" { "certSecretRef" } else { "secretRef" }
}
