//! What can be asked of Flux. Defaults are filled in on reading, and stored.

mod git;
mod keys;
mod kustomization;
mod oci;
mod storage;
mod values;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;
use utoipa::ToSchema;

use self::git::Git;
pub use self::git::clean_url;
pub use self::keys::tidy_lines;
pub use self::kustomization::{DEFAULT_NAME, Kustomization};
use self::oci::Oci;
use self::storage::{AzureBlob, Bucket};
pub use self::values::{FluxName, Period};
use super::fields::SOURCES;
use crate::input::{Name, Node, Path, Read, Secret, SecretField, choice};

/// In the order of `Configuration::secret_places`.
pub(super) const SECRET_PATHS: [&str; 9] = [
    "git.sshPrivateKey",
    "git.httpsKey",
    "oci.tls.privateKey",
    "bucket.secretKey",
    "azureBlob.accountKey",
    "azureBlob.sasToken",
    "azureBlob.servicePrincipal.clientSecret",
    "azureBlob.servicePrincipal.clientCertificate",
    "azureBlob.servicePrincipal.clientCertificatePassword",
];

choice! {
    /// `azure` is Azure's Flux extension, the default on AKS and Arc. `native` writes Flux's own objects.
    Backend { Azure = "azure", Native = "native" }
}

choice! {
    /// Where the kustomizations may make objects: anywhere (the default), or in their own namespace.
    #[schema(as = GitopsScope)]
    Rights { Cluster = "cluster", Namespace = "namespace" }
}

/// A source, and what to apply from it. It has exactly one of `git`, `oci`, `bucket` and `azureBlob`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Configuration {
    #[schema(required = false)]
    pub backend: Backend,
    /// For Flux's objects; `flux-system` by default. Like `scope` and `backend`, it cannot change.
    #[schema(required = false)]
    pub namespace: Name,
    #[schema(required = false)]
    pub scope: Rights,
    /// Stop syncing, and leave what is there.
    #[serde(default)]
    pub suspend: bool,
    /// Only admins set, change or delete a locked configuration.
    #[serde(default)]
    pub locked: bool,
    /// How long a job waits for the sync; `10m` by default. With `0s` it does not wait.
    #[schema(required = false)]
    pub ready_timeout: Period,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub oci: Option<Oci>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bucket: Option<Bucket>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub azure_blob: Option<AzureBlob>,
    /// Up to 50, by name. If left out, `kustomization-1` applies the whole source.
    #[schema(required = false)]
    pub kustomizations: BTreeMap<FluxName, Kustomization>,
}

/// Up to 50 Flux configurations, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Configurations(pub BTreeMap<FluxName, Configuration>);

/// Paths in jobs, plans and drift start at the root of the cluster's spec.
pub fn config_path(name: &FluxName) -> Path {
    Path::dotted("gitops").child(name.as_str())
}

pub fn kustomization_path(config: &FluxName, name: &str) -> Path {
    config_path(config).child("kustomizations").child(name)
}

impl Configurations {
    pub const LIMIT: usize = 50;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `backends` are those that the cluster can use, its default first.
    pub fn read(node: &Node, backends: &[Backend]) -> Read<Self> {
        let all: BTreeMap<FluxName, _> =
            node.map(Self::LIMIT, |name, node| Configuration::read(node, name, backends))?;
        let mut objects = BTreeMap::new();
        for (name, config) in &all {
            for own in config.kustomizations.keys() {
                let object = format!("{}/{name}-{own}", config.namespace);
                if let Some(other) = objects.insert(object.clone(), name) {
                    node.child(name.as_str())
                        .child("kustomizations")
                        .child(own.as_str())
                        .fault(format!("would be {object} in the cluster, as one of '{other}' is"));
                }
            }
        }
        guard_locked_secrets(node, &all);
        Ok(Self(all))
    }

    pub fn secrets(&mut self) -> Vec<SecretField<'_>> {
        self.0.iter_mut().flat_map(|(name, config)| config.secrets(name)).collect()
    }
}

/// Naming a locked configuration's Secret would send its key to a host of anybody's choice.
fn guard_locked_secrets(node: &Node, all: &BTreeMap<FluxName, Configuration>) {
    for (owner, locked) in all.iter().filter(|(_, config)| config.locked) {
        let guarded =
            ["credentials", "protected-parameters"].map(|suffix| format!("{owner}-{suffix}"));
        for (name, config) in
            all.iter().filter(|(_, own)| !own.locked && own.namespace == locked.namespace)
        {
            let whole = json!(config);
            let of_source =
                SOURCES.iter().filter_map(|source| whole[source.name]["secretRef"].as_str());
            let variables = config
                .kustomizations
                .values()
                .flat_map(|own| &own.post_build)
                .flat_map(|own| &own.substitute_from);
            let mut named = of_source.chain(variables.map(|own| own.name.as_str()));
            if let Some(secret) = named.find(|secret| guarded.iter().any(|own| own == secret)) {
                node.child(name.as_str())
                    .fault(format!("names {secret}, which belongs to the locked '{owner}'"));
            }
        }
    }
}

impl Configuration {
    pub(super) fn read(node: &Node, name: &str, backends: &[Backend]) -> Read<Self> {
        node.object(|fields| {
            let backend = fields.optional("backend").map(|backend| backend.unwrap_or(backends[0]));
            if backend.is_ok_and(|backend| !backends.contains(&backend)) {
                fields
                    .fault("backend", format!("must be '{}' on this kind of cluster", backends[0]));
            }
            let namespace = fields.optional("namespace");
            let scope = fields.optional("scope");
            let (suspend, locked) = (fields.or_default("suspend"), fields.or_default("locked"));
            let ready_timeout = fields.optional_with("readyTimeout", |node| node.parse());
            let git = fields.optional_with("git", |node| Git::read(node, backend));
            let (oci, bucket, azure_blob) =
                (fields.optional("oci"), fields.optional("bucket"), fields.optional("azureBlob"));
            let kustomizations = kustomization::read_all(fields, name);
            fields.ignore("status");
            values::read_own_name(fields, name);
            if SOURCES.iter().filter(|source| fields.has(source.name)).count() != 1 {
                node.fault("needs exactly one of git, oci, bucket and azureBlob");
            }
            Ok(Self {
                backend: backend?,
                namespace: namespace?
                    .unwrap_or_else(|| "flux-system".parse().expect("a valid name")),
                scope: scope?.unwrap_or(Rights::Cluster),
                suspend: suspend?,
                locked: locked?,
                ready_timeout: ready_timeout?.unwrap_or(Period::USUAL),
                git: git?,
                oci: oci?,
                bucket: bucket?,
                azure_blob: azure_blob?,
                kustomizations: kustomizations?,
            })
        })
    }

    pub fn secrets(&mut self, name: &FluxName) -> Vec<SecretField<'_>> {
        let recipient = recipient_of(&json!(self));
        let field = |(path, secret)| SecretField {
            path: config_path(name).join(&Path::dotted(path)),
            recipient: recipient.clone(),
            secret,
        };
        self.secret_places().into_iter().map(field).collect()
    }

    fn secret_places(&mut self) -> Vec<(&'static str, &mut Secret)> {
        let (ssh_key, https_key) =
            self.git.as_mut().map(|git| (&mut git.ssh_private_key, &mut git.https_key)).unzip();
        let tls_key =
            self.oci.as_mut().and_then(|oci| oci.tls.as_mut()).map(|tls| &mut tls.private_key);
        let bucket_key = self.bucket.as_mut().map(|bucket| &mut bucket.secret_key);
        let (account_key, sas_token, principal) = match &mut self.azure_blob {
            Some(blob) => (
                Some(&mut blob.account_key),
                Some(&mut blob.sas_token),
                blob.service_principal.as_mut(),
            ),
            None => (None, None, None),
        };
        let [client_secret, certificate, password] = principal.map_or([None, None, None], |own| {
            [
                &mut own.client_secret,
                &mut own.client_certificate,
                &mut own.client_certificate_password,
            ]
            .map(Some)
        });
        let places: [_; SECRET_PATHS.len()] = [
            ssh_key,
            https_key,
            tls_key,
            bucket_key,
            account_key,
            sas_token,
            client_secret,
            certificate,
            password,
        ];
        SECRET_PATHS
            .into_iter()
            .zip(places)
            .filter_map(|(path, place)| Some((path, place?.as_mut()?)))
            .collect()
    }

    /// The values of those secrets that have been revealed, in their places. For request bodies alone.
    pub(super) fn exposed(&self) -> Value {
        let mut document = json!({});
        for (path, secret) in self.clone().secret_places() {
            json_patch::merge(&mut document, &Path::dotted(path).patch(secret.expose().into()));
        }
        document
    }
}

/// The scheme, host and port to which a configuration's credentials go.
pub(super) fn recipient_of(config: &Value) -> String {
    let url =
        SOURCES.iter().find_map(|source| config[source.name]["url"].as_str()?.parse::<Url>().ok());
    url.map(|url| {
        format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort])
            .to_lowercase()
    })
    .unwrap_or_default()
}
