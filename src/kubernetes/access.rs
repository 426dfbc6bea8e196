//! A way in to one API server. A kubeconfig is read here and never given to `kube`, which would run
//! its commands and read its files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use crate::input::{Format, is_loopback, parse_document, quote};

const FILE: &str = "names a file on Fleetyard's server; embed it with `kubectl config view --raw --minify --flatten`";
const COMMAND: &str = "would run a program on Fleetyard's server; use a service account's token or a client certificate";
const REFUSED: [(&str, &str); 8] = [
    ("exec", COMMAND),
    ("auth-provider", COMMAND),
    ("tokenFile", FILE),
    ("client-certificate", FILE),
    ("client-key", FILE),
    ("certificate-authority", FILE),
    (
        "insecure-skip-tls-verify",
        "would let anyone on the way read the credentials; give certificate-authority-data",
    ),
    ("as", "is not supported; give that user's own credentials"),
];

#[derive(Clone)]
pub struct Access {
    pub server: Url,
    /// PEM. Without it, the system's own authorities are trusted.
    pub ca_certificate: Option<String>,
    pub tls_name: Option<String>,
    pub proxy: Option<Url>,
    pub credential: Credential,
}

#[derive(Clone)]
pub enum Credential {
    Token(SecretString),
    /// Both are PEM.
    Certificate {
        certificate: String,
        key: SecretString,
    },
}

impl Access {
    pub fn new(server: Url, ca_certificate: String, credential: Credential) -> Self {
        Self {
            server,
            ca_certificate: Some(ca_certificate),
            tls_name: None,
            proxy: None,
            credential,
        }
    }

    /// Of its current context. An error quotes no secret.
    pub fn from_kubeconfig(text: &str) -> Result<Self, String> {
        let config = parse(text)?;
        let parts = |list: &str, part: &'static str| {
            entries(&config, list).iter().map(move |entry| &entry[part])
        };
        for part in parts("users", "user").chain(parts("clusters", "cluster")) {
            let is_set =
                |field: &str| !(part[field].is_null() || part[field] == false || part[field] == "");
            if let Some((field, reason)) = REFUSED.iter().find(|(field, _)| is_set(field)) {
                return Err(format!("its '{field}' {reason}"));
            }
        }
        Self::to_cluster_of(&config, credential(current(&config, "users", "user")?)?)
    }

    /// The kubeconfig's users are not looked at.
    pub fn with_token(kubeconfig: &str, token: SecretString) -> Result<Self, String> {
        Self::to_cluster_of(&parse(kubeconfig)?, Credential::Token(token))
    }

    fn to_cluster_of(config: &Value, credential: Credential) -> Result<Self, String> {
        let cluster = current(config, "clusters", "cluster")?;
        let url = |field: &str| {
            given(cluster, field)
                .map(|text| text.parse::<Url>().map_err(|_| format!("its {field} is not a URL")))
                .transpose()
        };
        let server = url("server")?.ok_or("its cluster has no server")?;
        if !(server.scheme() == "https" || (server.scheme() == "http" && is_loopback(&server)))
            || server.password().is_some()
            || server.query().is_some()
        {
            return Err("its server must be a URL such as https://cluster.example.com:6443".into());
        }
        Ok(Self {
            server,
            ca_certificate: embedded(cluster, "certificate-authority-data")?,
            tls_name: given(cluster, "tls-server-name").map(String::from),
            proxy: url("proxy-url")?,
            credential,
        })
    }
}

fn parse(text: &str) -> Result<Value, String> {
    // The parser's own message could quote a token.
    let config = parse_document(text.as_bytes(), Format::Yaml).map_err(|_| "is not valid YAML")?;
    Some(config)
        .filter(Value::is_object)
        .ok_or("must be the text of a kubeconfig itself, not its path or its base64".into())
}

fn entries<'a>(config: &'a Value, list: &str) -> &'a [Value] {
    config[list].as_array().map(Vec::as_slice).unwrap_or_default()
}

fn given<'a>(part: &'a Value, field: &str) -> Option<&'a str> {
    part[field].as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// The user or the cluster that the current context names.
fn current<'a>(config: &'a Value, list: &str, part: &str) -> Result<&'a Value, String> {
    let find = |list: &str, part: &str, name: &str| {
        let entry = entries(config, list).iter().find(|entry| given(entry, "name") == Some(name));
        entry
            .map(|entry| &entry[part])
            .ok_or_else(|| format!("has no {part} called {}", quote(name)))
    };
    let context = match (given(config, "current-context"), entries(config, "contexts")) {
        (Some(name), _) => find("contexts", "context", name)?,
        (None, [only]) => &only["context"],
        (None, _) => return Err("needs a current-context".into()),
    };
    find(list, part, given(context, part).unwrap_or_default())
}

fn embedded(part: &Value, field: &str) -> Result<Option<String>, String> {
    let decode = |encoded: &str| {
        let text =
            String::from_utf8(STANDARD.decode(String::from_iter(encoded.split_whitespace())).ok()?)
                .ok()?;
        pem::parse(&text).is_ok().then_some(text)
    };
    given(part, field)
        .map(|encoded| decode(encoded).ok_or_else(|| format!("its {field} is not PEM in base64")))
        .transpose()
}

fn credential(user: &Value) -> Result<Credential, String> {
    match (
        embedded(user, "client-certificate-data")?,
        embedded(user, "client-key-data")?,
        given(user, "token"),
    ) {
        (Some(certificate), Some(key), _) => {
            Ok(Credential::Certificate { certificate, key: key.into() })
        }
        (None, None, Some(token)) if token.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Ok(Credential::Token(token.into()))
        }
        _ => Err("its user needs a token, or client-certificate-data with client-key-data".into()),
    }
}
