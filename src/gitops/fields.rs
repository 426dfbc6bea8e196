//! Where each field of a configuration lives in ARM and in Flux. Both back ends read and write by these
//! tables. What they read is a *shape*: the configuration as the API writes it, less its secrets.

use serde_json::{Value, json};

use self::Place::{InSecret, Spec};
use super::spec::{Period, clean_url, tidy_lines};
use crate::azure::resource::text;
use crate::input::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Plain,
    Url,
    Period,
    /// Keys and certificates, which ARM takes in base64.
    Lines,
    Provider,
    Dependencies,
    /// One that ARM takes as `true`, and Flux as the provider `azure`.
    WorkloadIdentity,
}

/// Where Flux wants a field.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Spec(&'static str),
    InSecret(&'static str),
}

pub struct Field {
    name: &'static str,
    /// In the source's block, or else a key of the protected settings.
    pub arm: &'static str,
    pub flux: Place,
    pub form: Form,
    pub is_secret: bool,
    pub is_protected: bool,
    /// As JSON: what its absence means, where a spec would say so.
    unset: Option<&'static str>,
}

const fn field(name: &'static str, arm: &'static str, flux: Place) -> Field {
    Field { name, arm, flux, form: Form::Plain, is_secret: false, is_protected: false, unset: None }
}

/// One with the same name everywhere.
const fn same(name: &'static str) -> Field {
    field(name, name, Spec(name))
}

impl Field {
    const fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    const fn protected(self) -> Self {
        Self { is_protected: true, ..self.secret() }
    }

    const fn unset(self, json: &'static str) -> Self {
        Self { unset: Some(json), ..self }
    }

    pub fn path(&self) -> Path {
        Path::dotted(self.name)
    }

    /// Puts a value that was read from a back end into a shape, spelt as a spec would have it.
    pub fn read_into(&self, shape: &mut Value, value: Value) {
        let is_empty = [Value::Null, json!(""), json!([]), json!({})].contains(&value)
            || (value == false && self.unset.is_none());
        let value = match self.form {
            _ if is_empty => self
                .unset
                .map_or(Value::Null, |json| json.parse().expect("the tables hold valid JSON")),
            Form::Url if self.flux == Spec("url") => {
                clean_url(text(&value)).map_or(value, |url| json!(url))
            }
            Form::Url => text(&value).trim_end_matches('/').into(),
            Form::Period => text(&value).parse().map_or(value, |period: Period| json!(period)),
            Form::Lines => tidy_lines(text(&value)).into(),
            Form::Provider => {
                json!(Some(text(&value).to_lowercase()).filter(|name| name != "generic"))
            }
            _ => value,
        };
        if !value.is_null() {
            json_patch::merge(shape, &self.path().patch(value));
        }
    }
}

pub fn seconds(period: &Value) -> Option<u64> {
    text(period).parse().ok().map(|period: Period| period.0.as_secs())
}

pub struct Source {
    /// Its field in a configuration.
    pub name: &'static str,
    pub arm_block: &'static str,
    pub arm_kind: &'static str,
    pub flux_kind: &'static str,
    own_fields: &'static [Field],
}

impl Source {
    pub fn of(shape: &Value) -> Option<&'static Self> {
        SOURCES.iter().find(|source| shape[source.name].is_object())
    }

    pub fn fields(&self) -> impl Iterator<Item = &'static Field> + use<> {
        self.own_fields.iter().chain(EVERY_SOURCE)
    }

    /// Reads its part of a shape. `value_of` gives a field's value from the back end.
    pub fn read(&self, value_of: impl Fn(&Field) -> Value) -> Value {
        let mut shape = json!({});
        for field in self.fields().filter(|field| !field.is_secret) {
            field.read_into(&mut shape, value_of(field));
        }
        // Flux follows the first of these that it finds.
        let followed = ["commit", "digest", "semver", "tag", "branch"]
            .into_iter()
            .find(|name| !shape["ref"][name].is_null());
        match (followed, self.name) {
            (Some(name), _) => shape["ref"] = json!({name: shape["ref"][name]}),
            (None, "git") => shape["ref"] = json!({"branch": "master"}),
            (None, "oci") => shape["ref"] = json!({"tag": "latest"}),
            (None, _) => {}
        }
        shape
    }
}

pub static SOURCES: [Source; 4] = [
    Source {
        name: "git",
        arm_block: "gitRepository",
        arm_kind: "GitRepository",
        flux_kind: "GitRepository",
        own_fields: GIT,
    },
    Source {
        name: "oci",
        arm_block: "ociRepository",
        arm_kind: "OCIRepository",
        flux_kind: "OCIRepository",
        own_fields: OCI,
    },
    Source {
        name: "bucket",
        arm_block: "bucket",
        arm_kind: "Bucket",
        flux_kind: "Bucket",
        own_fields: BUCKET,
    },
    Source {
        name: "azureBlob",
        arm_block: "azureBlob",
        arm_kind: "AzureBlob",
        flux_kind: "Bucket",
        own_fields: AZURE_BLOB,
    },
];

const INTERVAL: Field =
    field("interval", "syncIntervalInSeconds", Spec("interval")).form(Form::Period);
const TIMEOUT: Field = field("timeout", "timeoutInSeconds", Spec("timeout")).form(Form::Period);

const EVERY_SOURCE: &[Field] =
    &[INTERVAL, TIMEOUT, field("secretRef", "localAuthRef", Spec("secretRef.name"))];

const GIT: &[Field] = &[
    same("url").form(Form::Url),
    field("ref.branch", "repositoryRef.branch", Spec("ref.branch")),
    field("ref.tag", "repositoryRef.tag", Spec("ref.tag")),
    field("ref.semver", "repositoryRef.semver", Spec("ref.semver")),
    field("ref.commit", "repositoryRef.commit", Spec("ref.commit")),
    same("provider").form(Form::Provider),
    field("sshPrivateKey", "sshPrivateKey", InSecret("identity")).protected(),
    field("knownHosts", "sshKnownHosts", InSecret("known_hosts")).form(Form::Lines),
    field("httpsUser", "httpsUser", InSecret("username")),
    field("httpsKey", "httpsKey", InSecret("password")).protected(),
    field("caCertificate", "httpsCACert", InSecret("ca.crt")).form(Form::Lines),
];

const OCI: &[Field] = &[
    same("url").form(Form::Url),
    field("ref.tag", "repositoryRef.tag", Spec("ref.tag")),
    field("ref.semver", "repositoryRef.semver", Spec("ref.semver")),
    field("ref.digest", "repositoryRef.digest", Spec("ref.digest")),
    same("insecure"),
    same("serviceAccountName"),
    same("layerSelector.mediaType"),
    same("layerSelector.operation"),
    field("useWorkloadIdentity", "useWorkloadIdentity", Spec("provider"))
        .form(Form::WorkloadIdentity),
    field("tls.caCertificate", "tlsConfig.caCertificate", InSecret("ca.crt")).form(Form::Lines),
    field("tls.clientCertificate", "tlsConfig.clientCertificate", InSecret("tls.crt"))
        .form(Form::Lines),
    field("tls.privateKey", "tlsConfig.privateKey", InSecret("tls.key")).form(Form::Lines).secret(),
    field("verify.identities", "verify.matchOidcIdentity", Spec("verify.matchOIDCIdentity")),
];

const BUCKET: &[Field] = &[
    field("url", "url", Spec("endpoint")).form(Form::Url),
    same("bucketName"),
    field("accessKey", "accessKey", InSecret("accesskey")),
    field("secretKey", "bucketSecretKey", InSecret("secretkey")).protected(),
];

/// One whose place in ARM has the spec's name.
const fn credential(name: &'static str, key: &'static str) -> Field {
    field(name, name, InSecret(key))
}

const AZURE_BLOB: &[Field] = &[
    field("url", "url", Spec("endpoint")).form(Form::Url),
    field("containerName", "containerName", Spec("bucketName")),
    credential("accountKey", "accountKey").secret(),
    credential("sasToken", "sasKey").secret(),
    credential("managedIdentity.clientId", "clientId"),
    credential("servicePrincipal.tenantId", "tenantId"),
    credential("servicePrincipal.clientId", "clientId"),
    credential("servicePrincipal.clientSecret", "clientSecret").secret(),
    credential("servicePrincipal.clientCertificate", "clientCertificate")
        .form(Form::Lines)
        .secret(),
    credential("servicePrincipal.clientCertificatePassword", "clientCertificatePassword").secret(),
    credential("servicePrincipal.clientCertificateSendChain", "clientCertificateSendChain"),
];

pub const KUSTOMIZATION: &[Field] = &[
    same("path").unset(r#""./""#),
    same("dependsOn").form(Form::Dependencies),
    INTERVAL,
    TIMEOUT,
    field("retryInterval", "retryIntervalInSeconds", Spec("retryInterval")).form(Form::Period),
    same("prune").unset("false"),
    same("force").unset("false"),
    same("wait").unset("false"),
    same("postBuild.substitute"),
    same("postBuild.substituteFrom"),
];

/// Reads one kustomization's part of a shape.
pub fn read_kustomization(value_of: impl Fn(&Field) -> Value) -> Value {
    let mut shape = json!({});
    KUSTOMIZATION.iter().for_each(|field| field.read_into(&mut shape, value_of(field)));
    if let Some(Value::Array(names)) = shape.get_mut("dependsOn") {
        names.sort_by(|a, b| text(a).cmp(text(b)));
    }
    shape
}
