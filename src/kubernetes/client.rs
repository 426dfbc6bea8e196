use std::sync::Arc;
use std::time::Duration;

use axum::http::header::CONTENT_TYPE;
use axum::http::{Method, Request, Uri};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use url::Url;

use super::object::escape;
use super::{Access, Collection, Credential, Error, ObjectRef, Reach};
use crate::input::KubernetesVersion;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_MESSAGE_LENGTH: usize = 2000;
const MAX_PAGES: usize = 400;
const JSON: &str = "application/json";
const AS_FLEETYARD: &str = "fieldManager=fleetyard&fieldValidation=Strict";

#[derive(Clone)]
pub struct Client {
    inner: kube::Client,
    access: Arc<Access>,
}

impl Client {
    pub fn connect(access: Access, reach: Reach) -> Result<Self, Error> {
        access.proxy.iter().chain([&access.server]).try_for_each(|url| reach.check(url))?;
        let inner =
            configure(&access).and_then(|config| Ok(config.try_into()?)).map_err(|error| {
                Error::no_access(
                    "InvalidCredentials",
                    format!("The cluster's credentials cannot be used: {error}"),
                    "Replace them.",
                )
            })?;
        Ok(Self { inner, access: access.into() })
    }

    pub fn access(&self) -> &Access {
        &self.access
    }

    pub async fn version(&self) -> Result<KubernetesVersion, Error> {
        let about = self.send(Method::GET, "/version", None).await?;
        let version = about["gitVersion"].as_str().and_then(KubernetesVersion::reported);
        version.ok_or_else(|| Error::Unreachable("what answered is not Kubernetes".into()))
    }

    pub async fn get(&self, object: &ObjectRef) -> Result<Option<Value>, Error> {
        found(self.send(Method::GET, &object.path(), None).await)
    }

    /// None if the cluster has no such kind.
    pub async fn list(
        &self,
        collection: &Collection,
        selector: &str,
    ) -> Result<Option<Vec<Value>>, Error> {
        self.list_where(collection, "labelSelector", selector).await
    }

    pub async fn list_by_field(
        &self,
        collection: &Collection,
        selector: &str,
    ) -> Result<Option<Vec<Value>>, Error> {
        self.list_where(collection, "fieldSelector", selector).await
    }

    async fn list_where(
        &self,
        collection: &Collection,
        parameter: &str,
        selector: &str,
    ) -> Result<Option<Vec<Value>>, Error> {
        let (mut items, mut token) = (Vec::new(), String::new());
        for _ in 0..MAX_PAGES {
            let path = format!(
                "{}?limit=500&{parameter}={}&continue={}",
                collection.path(),
                escape(selector),
                escape(&token)
            );
            let Some(mut page) = found(self.send(Method::GET, &path, None).await)? else {
                return Ok(None);
            };
            let Some(Value::Array(more)) = page.get_mut("items") else {
                return Err(Error::Unreachable("a list came without its items".into()));
            };
            items.append(more);
            token = page["metadata"]["continue"].as_str().unwrap_or_default().into();
            if token.is_empty() {
                return Ok(Some(items));
            }
        }
        Err(Error::Unreachable("a list of its objects does not end".into()))
    }

    /// Server-side apply. With `force`, it takes over fields that others have set.
    pub async fn apply(&self, object: &Value, force: bool) -> Result<Value, Error> {
        let path = format!("{}?{AS_FLEETYARD}&force={force}", ObjectRef::of(object).path());
        self.send(Method::PATCH, &path, Some(("application/apply-patch+yaml", object))).await
    }

    pub async fn create(&self, object: &Value) -> Result<Value, Error> {
        let path = format!("{}?{AS_FLEETYARD}", ObjectRef::of(object).collection.path());
        self.send(Method::POST, &path, Some((JSON, object))).await
    }

    pub async fn merge(&self, object: &ObjectRef, patch: &Value) -> Result<Value, Error> {
        self.send(
            Method::PATCH,
            &format!("{}?{AS_FLEETYARD}", object.path()),
            Some(("application/merge-patch+json", patch)),
        )
        .await
    }

    pub async fn post(
        &self,
        object: &ObjectRef,
        subresource: &str,
        body: &Value,
    ) -> Result<Value, Error> {
        self.send(Method::POST, &format!("{}/{subresource}", object.path()), Some((JSON, body)))
            .await
    }

    /// Deletes the object that was read, and no later one of the same name.
    pub async fn delete(&self, object: &ObjectRef, as_read: &Value) -> Result<(), Error> {
        let options = json!({"preconditions": {"uid": as_read["metadata"]["uid"]}});
        found(self.send(Method::DELETE, &object.path(), Some((JSON, &options))).await).map(drop)
    }

    async fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<(&str, &Value)>,
    ) -> Result<Value, Error> {
        let (media_type, bytes) = body
            .map_or((JSON, Vec::new()), |(media_type, body)| (media_type, body.to_string().into()));
        let request = Request::builder()
            .method(method)
            .uri(path)
            .header(CONTENT_TYPE, media_type)
            .body(bytes)
            .expect("every part of the path is escaped");
        match tokio::time::timeout(REQUEST_TIMEOUT, self.inner.request_text(request)).await {
            Ok(Ok(text)) => serde_json::from_str(&text)
                .map_err(|_| Error::Unreachable("its answer was not JSON".into())),
            Ok(Err(kube::Error::Api(status))) => Err(Error::Refused {
                status: status.code,
                message: self.presentable(&status.message),
            }),
            Ok(Err(error)) => Err(Error::Unreachable(
                self.presentable(&anyhow::Error::from(error).root_cause().to_string()),
            )),
            Err(_) => Err(Error::Unreachable("it did not answer in 30s".into())),
        }
    }

    /// Proxies sometimes quote the request that they refuse.
    fn presentable(&self, message: &str) -> String {
        let message = match &self.access.credential {
            Credential::Token(token) => &message.replace(token.expose_secret(), "(secret)"),
            Credential::Certificate { .. } => message,
        };
        message.chars().filter(|&c| c != '\0').take(MAX_MESSAGE_LENGTH).collect()
    }
}

fn found(answer: Result<Value, Error>) -> Result<Option<Value>, Error> {
    match answer {
        Err(error) if error.status() == Some(404) => Ok(None),
        answer => answer.map(Some),
    }
}

fn configure(access: &Access) -> anyhow::Result<kube::Config> {
    let uri = |url: &Url| url.as_str().parse::<Uri>();
    let mut config = kube::Config::new(uri(&access.server)?);
    let authorities = access.ca_certificate.as_ref().map(pem::parse_many).transpose()?;
    config.root_cert =
        authorities.map(|all| all.into_iter().map(pem::Pem::into_contents).collect());
    config.proxy_url = access.proxy.as_ref().map(uri).transpose()?;
    config.tls_server_name = access.tls_name.clone();
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    // A job comes back later, and holds nothing meanwhile.
    config.default_retry = false;
    match &access.credential {
        Credential::Token(token) => config.auth_info.token = Some(token.clone()),
        Credential::Certificate { certificate, key } => {
            config.auth_info.client_certificate_data = Some(STANDARD.encode(certificate));
            config.auth_info.client_key_data = Some(STANDARD.encode(key.expose_secret()).into());
        }
    }
    Ok(config)
}
