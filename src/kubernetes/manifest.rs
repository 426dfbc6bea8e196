//! Manifests of the software that Fleetyard installs in clusters. Its configuration says where to
//! download each.

use std::sync::Arc;
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::Value;
use tokio::sync::OnceCell;
use url::Url;

use super::error::root_cause;
use super::{Client, Error, ObjectRef, Reach};
use crate::input::{Fields, Read};

const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(60);

/// A YAML file of objects. It is fetched when it is first needed, and then kept.
#[derive(Clone)]
pub struct Manifest {
    pub url: Url,
    sha256: Option<String>,
    setting: &'static str,
    objects: Arc<OnceCell<Vec<Value>>>,
}

impl Manifest {
    /// `setting` names the manifest in Fleetyard's configuration, so that an error can say what to
    /// check.
    pub fn new(setting: &'static str, url: Url, sha256: Option<&str>) -> Self {
        Self { url, sha256: sha256.map(str::to_lowercase), setting, objects: Arc::default() }
    }

    /// Returns the manifest to use when the configuration names none. That is the one at `url`,
    /// unless `simulated` gives a simulator's URL and the name of its stand-in.
    pub fn by_default(
        setting: &'static str,
        url: &str,
        sha256: &str,
        simulated: Option<(&Url, &str)>,
    ) -> Self {
        match simulated {
            Some((simulator, name)) => Self::new(
                setting,
                simulator.join(&format!("/_simulator/manifests/{name}")).expect("a valid path"),
                None,
            ),
            None => Self::new(setting, url.parse().expect("a valid URL"), Some(sha256)),
        }
    }

    pub fn read(setting: &'static str, fields: &mut Fields) -> Read<Self> {
        let url = fields.required_with("url", |node| node.parse::<Url>());
        let sha256 = fields.required::<String>("sha256")?;
        if sha256.len() != 64 || !sha256.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            fields.fault("sha256", "must be 64 hexadecimal digits, as from `sha256sum`");
        }
        Ok(Self::new(setting, url?, Some(&sha256)))
    }

    pub async fn objects(&self, reach: Reach) -> Result<&[Value], Error> {
        let load = async || self.parse(&self.download(reach).await?);
        Ok(self.objects.get_or_try_init(load).await?)
    }

    async fn download(&self, reach: Reach) -> Result<Vec<u8>, Error> {
        if let Ok(path) = self.url.to_file_path()
            && self.url.scheme() == "file"
        {
            return tokio::fs::read(path)
                .await
                .map_err(|error| self.unusable(format!("cannot be read: {error}"), false));
        }
        reach.check(&self.url)?;
        let fetch = async {
            let http = reach.http().timeout(DOWNLOAD_TIMEOUT).build()?;
            let response = http.get(self.url.clone()).send().await?;
            response.error_for_status()?.bytes().await
        };
        fetch.await.map(Vec::from).map_err(|error: reqwest::Error| {
            let transient =
                error.status().is_none_or(|status| status.is_server_error() || status == 429);
            self.unusable(format!("cannot be fetched: {}", root_cause(error)), transient)
        })
    }

    fn parse(&self, bytes: &[u8]) -> Result<Vec<Value>, Error> {
        let sha256 = hex::encode(digest(&SHA256, bytes));
        if let Some(pinned) = self.sha256.as_ref().filter(|pinned| **pinned != sha256) {
            return Err(self.unusable(format!("has the SHA-256 {sha256}, and not {pinned}"), false));
        }
        let options = serde_saphyr::options! { strict_booleans: true, legacy_octal_numbers: true };
        let objects: Result<Vec<Value>, _> =
            serde_saphyr::from_slice_multiple_with_options(bytes, options);
        objects.map_err(|error| self.unusable(format!("is not valid YAML: {error}"), false))
    }

    fn unusable(&self, cause: String, transient: bool) -> Error {
        let message = format!("The manifest {cause}.");
        let hint = format!(
            "Ask Fleetyard's operator to check the setting {}; then retry the job.",
            self.setting
        );
        Error::NoAccess { code: "ManifestUnusable".into(), message, hint, transient }
    }

    /// Creates each of `objects` that the cluster lacks, and leaves the others as they are. The
    /// objects must come from this manifest, since an error names its setting.
    pub async fn install<'a>(
        &self,
        client: &Client,
        objects: impl IntoIterator<Item = &'a Value>,
    ) -> Result<(), Error> {
        for object in objects {
            let name = ObjectRef::of(object);
            if client.get(&name).await?.is_some() {
                continue;
            }
            match client.apply(object, false).await {
                Ok(_) => {}
                Err(error) if error.status() == Some(404) => {
                    let cause = format!("has {name}, but the cluster lacks its kind or namespace");
                    return Err(self.unusable(cause, false));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
