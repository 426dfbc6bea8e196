//! The TLS settings for one API server.
//!
//! They are built with rustls itself, because reqwest can check a certificate only against the host
//! in the URL, and a kubeconfig's `tls-server-name` may give another name.

use std::sync::Arc;

use anyhow::Context;
use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use secrecy::ExposeSecret;

use super::{Access, Credential};

pub(super) fn client_config(access: &Access) -> anyhow::Result<ClientConfig> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let mut verifier = verifier(access.ca_certificate.as_deref(), provider.clone())?;
    let mut enable_sni = true;
    if let Some(name) = &access.tls_name {
        let name = ServerName::try_from(name.clone())
            .context("tls-server-name is not a host name or an IP address")?;
        // TLS does not allow an IP address in the server name indication (SNI).
        enable_sni = matches!(name, ServerName::DnsName(_));
        verifier = Arc::new(FixedNameVerifier { name, inner: verifier });
    }

    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(verifier);
    let mut config = match &access.credential {
        Credential::Token(_) => builder.with_no_client_auth(),
        Credential::Certificate { certificate, key } => {
            // Either field may hold a bundle of both the key and certificates.
            let bundle = format!("{}\n{certificate}", key.expose_secret());
            let chain = CertificateDer::pem_slice_iter(bundle.as_bytes())
                .collect::<Result<_, _>>()
                .context("the client certificate is not valid PEM")?;
            let key = PrivateKeyDer::from_pem_slice(bundle.as_bytes())
                .context("the client key is not an unencrypted private key in PEM")?;
            builder.with_client_auth_cert(chain, key)?
        }
    };
    config.enable_sni = enable_sni;
    Ok(config)
}

/// Returns a verifier that trusts only the cluster's CA, or the system's CAs if there is none.
fn verifier(
    ca_certificate: Option<&str>,
    provider: Arc<CryptoProvider>,
) -> anyhow::Result<Arc<dyn ServerCertVerifier>> {
    let Some(ca_certificate) = ca_certificate else {
        return Ok(Arc::new(rustls_platform_verifier::Verifier::new(provider)?));
    };
    let mut roots = RootCertStore::empty();
    for block in pem::parse_many(ca_certificate)? {
        roots.add(block.into_contents().into()).context("the CA certificate is not valid")?;
    }
    Ok(WebPkiServerVerifier::builder_with_provider(roots.into(), provider).build()?)
}

/// Makes every check that `inner` makes, but expects `name` in place of the URL's host.
#[derive(Debug)]
struct FixedNameVerifier {
    name: ServerName<'static>,
    inner: Arc<dyn ServerCertVerifier>,
}

impl ServerCertVerifier for FixedNameVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        _url_host: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        self.inner.verify_server_cert(certificate, intermediates, &self.name, ocsp_response, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.inner.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.inner.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.inner.supported_verify_schemes()
    }
}
