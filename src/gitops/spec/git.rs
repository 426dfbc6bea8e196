use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use super::Backend;
use super::keys;
use super::values::{self, Period, read_line, read_word};
use crate::input::{Fields, FromInput, Node, Read, Secret, choice};

const FORMS: &str = "https://HOST/PATH, ssh://git@HOST/PATH or git@HOST:PATH";
const FOR_SSH: [&str; 2] = ["sshPrivateKey", "knownHosts"];
const FOR_HTTPS: [&str; 3] = ["httpsUser", "httpsKey", "caCertificate"];

choice! {
    /// Sign in with workload identity (`azure`), or as the GitHub App in `secretRef` (`github`).
    GitProvider { Generic = "generic", Azure = "azure", Github = "github" }
}

/// A Git repository. Keys and certificates are plain text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Git {
    /// `https://`, `http://` or `ssh://`. The form `git@HOST:PATH` is stored as an `ssh://` URL.
    #[schema(example = "https://git.example.com/platform")]
    pub url: String,
    pub r#ref: GitRef,
    /// How often it is fetched; `10m` by default.
    #[schema(required = false)]
    pub interval: Period,
    /// For each fetch; `10m` by default.
    #[schema(required = false)]
    pub timeout: Period,
    /// Without one, Azure makes a pair, and `status.publicKey` has its public half.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ssh_private_key: Option<Secret>,
    /// The server's SSH keys, one on each line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_hosts: Option<String>,
    /// Goes with `httpsKey`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub https_user: Option<String>,
    /// A password or an access token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub https_key: Option<Secret>,
    /// The authorities to trust, as PEM.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_certificate: Option<String>,
    /// A Secret in the configuration's namespace that holds the credentials instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<GitProvider>,
}

/// Exactly one of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct GitRef {
    /// Follows its newest commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// A tag, by its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// Follows the newest tag in a range, such as `>=1.2 <2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub semver: Option<String>,
    /// A whole commit hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Git {
    pub(super) fn read(node: &Node, backend: Read<Backend>) -> Read<Self> {
        node.object(|fields| {
            let url = fields.required_with("url", |node| {
                clean_url(&read_line(node)?).map_err(|error| node.fault(error))
            });
            let r#ref = fields.required("ref");
            let (interval, timeout) =
                (Period::or_usual(fields, "interval"), Period::or_usual(fields, "timeout"));
            let ssh_private_key = fields.optional_with("sshPrivateKey", keys::read_private_key);
            let known_hosts = fields.optional_with("knownHosts", keys::read_known_hosts);
            let (https_user, https_key) =
                (fields.optional_with("httpsUser", read_line), fields.optional("httpsKey"));
            let ca_certificate = fields.optional_with("caCertificate", keys::read_certificates);
            let secret_ref = fields.optional_with("secretRef", values::read_object_name);
            let provider = fields.optional("provider");
            if let Ok(url) = &url {
                check_credentials(fields, url, backend);
            }
            if matches!(provider, Ok(Some(GitProvider::Github))) && !fields.has("secretRef") {
                fields.fault("secretRef", "is required with the provider 'github'");
            }
            Ok(Self {
                url: url?.into(),
                r#ref: r#ref?,
                interval: interval?,
                timeout: timeout?,
                ssh_private_key: ssh_private_key?,
                known_hosts: known_hosts?,
                https_user: https_user?,
                https_key: https_key?,
                ca_certificate: ca_certificate?,
                secret_ref: secret_ref?,
                provider: provider?.filter(|provider| *provider != GitProvider::Generic),
            })
        })
    }
}

fn check_credentials(fields: &Fields, url: &Url, backend: Read<Backend>) {
    let is_ssh = url.scheme() == "ssh";
    let (own, others): (&[&str], &[&str]) =
        if is_ssh { (&FOR_SSH, &FOR_HTTPS) } else { (&FOR_HTTPS, &FOR_SSH) };
    for name in others.iter().filter(|name| fields.has(name)) {
        fields.fault(name, format!("does not fit a URL that starts with {}://", url.scheme()));
    }
    values::refuse_beside(fields, "secretRef", own);
    if !is_ssh {
        values::require_both(fields, ["httpsUser", "httpsKey"]);
    } else if matches!(backend, Ok(Backend::Native)) && !fields.has("secretRef") {
        for name in FOR_SSH.iter().filter(|name| !fields.has(name)) {
            fields.fault(
                name,
                "is required for SSH with the native back end, unless secretRef is given",
            );
        }
    }
}

/// In the one form that both back ends take.
pub fn clean_url(text: &str) -> Result<Url, String> {
    let as_ssh = |address: &str| {
        let (host, path) = address
            .split_once(':')
            .filter(|(host, _)| host.contains('@') && !host.contains('/'))?;
        Some(format!("ssh://{host}/{}", path.trim_start_matches('/')))
    };
    if let Some(("ssh", address)) = text.split_once("://")
        && text.parse::<Url>() == Err(url::ParseError::InvalidPort)
        && let Some(meant) = as_ssh(address)
    {
        return Err(format!(
            "mixes two forms, since a colon in a URL starts a port; write {meant}"
        ));
    }
    let mut text = as_ssh(text).unwrap_or(text.into());
    // Azure DevOps puts the organisation where a user would be.
    if let Ok(mut url) = text.parse::<Url>()
        && url.host_str() == Some("dev.azure.com")
        && url.password().is_none()
        && url.path_segments().and_then(|mut path| path.next()) == Some(url.username())
        && url.set_username("").is_ok()
    {
        text = url.into();
    }
    values::parse_url(&text, &["https", "http", "ssh"], FORMS)
}

impl FromInput for GitRef {
    fn from_input(node: &Node) -> Read<Self> {
        node.object(|fields| {
let (branch, tag) = (fields.optional_with("branch", read_word), fields.optional_with("tag", read_word));
let (semver, commit) = (fields.optional_with("semver", read_line), fields.optional_with("commit", read_commit));
if ["branch", "tag", "semver", "commit"].iter().filter(|name| fields.has(name)).count() != 1 { node.fault("needs exactly one of branch, tag, semver and commit; in a patch, set the old one to null"); }
Ok(Self { branch: branch?, tag: tag?, semver: semver?, commit: commit? }) })
    }
}

fn read_commit(node: &Node) -> Read<String> {
    let hash = node.text()?.trim().to_lowercase();
    let is_whole =
        matches!(hash.len(), 40 | 64) && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_whole {
        Ok(hash)
    } else {
        Err(node.fault("must be a whole commit hash, as `git rev-parse` prints"))
    }
}
