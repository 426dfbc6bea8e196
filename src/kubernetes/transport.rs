//! The HTTP client for one API server.
//!
//! It connects only to the server or the proxy that its [`Access`] names. It ignores the proxy
//! variables of the environment and follows no redirect, so checking those two addresses against a
//! [`Reach`] covers every request.

use std::time::Duration;

use anyhow::ensure;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::{AUTHORIZATION, HOST, HeaderMap, HeaderValue};
use reqwest::{Method, Proxy, RequestBuilder, redirect, retry};
use secrecy::ExposeSecret;
use url::{Host, Position, Url};

use super::{Access, Credential, Reach, tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Transport {
    http: reqwest::Client,
    /// The start of every request's URL, with no slash at its end.
    base_url: String,
}

impl Transport {
    pub fn new(access: &Access, reach: Reach) -> anyhow::Result<Self> {
        let server = &access.server;
        let mut builder = reach
            .http()
            .tls_backend_preconfigured(tls::client_config(access)?)
            .default_headers(headers(access)?)
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(redirect::Policy::none())
            // A job retries by coming back later, so that it holds no worker while it waits.
            .retry(retry::never())
            .no_proxy();

        // The URL is built from its parts, since reqwest would send a user name as a credential.
        let mut base_url: Url =
            format!("{}://{}", server.scheme(), &server[Position::BeforeHost..Position::AfterPath])
                .parse()?;
        if let Some(proxy) = &access.proxy {
            ensure!(
                matches!(proxy.scheme(), "http" | "https"),
                "proxy-url must start with http:// or https://"
            );
            builder = builder.proxy(Proxy::all(proxy.clone())?);
        } else if let Some(Ok(Host::Domain(name))) = access.tls_name.as_deref().map(Host::parse) {
            // reqwest takes the server name indication (SNI) from the URL, so the URL gets the TLS
            // name and the resolver leads back to the server. This cannot work through a proxy,
            // which resolves the URL's host itself.
            base_url.set_host(Some(&name))?;
            let host = server.host_str().unwrap_or_default().trim_matches(['[', ']']);
            builder = builder.dns_resolver(FixedHostResolver(host.into()));
        }
        let base_url = base_url.as_str().trim_end_matches('/').into();
        Ok(Self { http: builder.build()?, base_url })
    }

    /// Starts a request. `path` begins with a slash, is already escaped, and may have a query.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.base_url))
    }
}

fn headers(access: &Access) -> anyhow::Result<HeaderMap> {
    let mut headers = HeaderMap::new();
    // The Host header names the server even when the URL has the TLS name.
    headers.insert(HOST, access.server[Position::BeforeHost..Position::AfterPort].parse()?);
    if let Credential::Token(token) = &access.credential {
        let mut bearer: HeaderValue = format!("Bearer {}", token.expose_secret()).parse()?;
        bearer.set_sensitive(true);
        headers.insert(AUTHORIZATION, bearer);
    }
    Ok(headers)
}

/// Resolves every name to the addresses of one host.
struct FixedHostResolver(String);

impl Resolve for FixedHostResolver {
    fn resolve(&self, _: Name) -> Resolving {
        let host = self.0.clone();
        Box::pin(async move {
            // reqwest replaces port 0 with the URL's port.
            let addresses: Addrs = Box::new(tokio::net::lookup_host((host, 0)).await?);
            Ok(addresses)
        })
    }
}
