use url::{Host, Url};

use super::{Node, Read};

/// Reads the URL of a service that will be sent credentials or secrets.
pub fn read_service_url(node: &Node) -> Read<Url> {
    let url: Url = node.parse()?;
    if is_safe_for_secrets(&url) {
        Ok(url)
    } else {
        Err(node.fault("must start with https://, unless it is on this machine"))
    }
}

/// Whether a request to `url` is either encrypted or stays on this machine.
pub fn is_safe_for_secrets(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
