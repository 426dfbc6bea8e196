//! A way in to one API server. A kubeconfig is read here and never given to `kube`, which would run
//! its commands and read its files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use crate::input::{Format, SyntaxError, is_safe_for_secrets, parse_document, quote};

const FILE: &str = "names a file on Fleetyard's server; embed it with `kubectl config view --raw --minify --flatten`";
const COMMAND: &str = "would run a program on Fleetyard's server; use a service account's token or a client certificate";
const UNUSED: &str = "is refused, though it is not in use; `kubectl config view --raw --minify --flatten` leaves it out";
const READ: [&str; 7] = [
    "server",
    "certificate-authority-data",
    "tls-server-name",
    "proxy-url",
    "client-certificate-data",
    "client-key-data",
    "token",
];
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
        for (list, kind) in [("users", "user"), ("clusters", "cluster")] {
            for entry in entries(&config, list) {
                let part = &entry[kind];
                let is_set = |field: &str| {
                    !(part[field].is_null() || part[field] == false || part[field] == "")
                };
                if let Some((field, reason)) = REFUSED.iter().find(|(field, _)| is_set(field)) {
                    let reason = if current(&config, list, kind).is_ok_and(|own| own != part) {
                        UNUSED
                    } else {
                        reason
                    };
                    let name = quote(given(entry, "name").unwrap_or_default());
                    return Err(format!("the '{field}' of its {kind} {name} {reason}"));
                }
                let mut keys = part.as_object().into_iter().flat_map(|part| part.keys());
                if let Some((key, known)) = keys.find_map(|key| Some((key, misspelt(key)?))) {
                    return Err(format!("has {}, which must be written '{known}'", quote(key)));
                }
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
        if !is_safe_for_secrets(&server) || server.password().is_some() || server.query().is_some()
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

/// The field that `key` would be, but for its letter case. kubectl would ignore it without a word.
fn misspelt(key: &str) -> Option<&'static str> {
    READ.into_iter().find(|known| *known != key && known.eq_ignore_ascii_case(key.trim()))
}

fn parse(text: &str) -> Result<Value, String> {
    // The parser's own message could quote a token.
    let config = parse_document(text.as_bytes(), Format::Yaml).map_err(|error| match error {
        SyntaxError::Yaml(error) if let Some(place) = error.location() => {
            format!("is not valid YAML at line {}", place.line())
        }
        SyntaxError::Yaml(_) => "is not valid YAML".into(),
        other => format!("is {other}"),
    })?;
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

/// `holds` is how the block's label ends, such as `PRIVATE KEY`.
pub(super) fn pem_in_base64(encoded: &str, holds: &str) -> Option<String> {
    let bytes = STANDARD.decode(String::from_iter(encoded.split_whitespace())).ok()?;
    let text = String::from_utf8(bytes).ok()?;
    pem::parse_many(&text).ok()?.iter().any(|block| block.tag().ends_with(holds)).then_some(text)
}

fn embedded(part: &Value, field: &str) -> Result<Option<String>, String> {
    let holds = if field == "client-key-data" { "PRIVATE KEY" } else { "CERTIFICATE" };
    let wrong = || format!("its {field} is not a {} as PEM in base64", holds.to_lowercase());
    given(part, field).map(|encoded| pem_in_base64(encoded, holds).ok_or_else(wrong)).transpose()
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
