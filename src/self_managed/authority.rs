//! A cluster's certificate authority.

use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::hmac;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose, PublicKeyData,
};
use secrecy::{ExposeSecret, SecretString};
use time::OffsetDateTime;
use uuid::Uuid;

use crate::bootstrap::BootstrapToken;

const LIFE: Duration = Duration::from_hours(10 * 366 * 24);
const CLOCK_SKEW: Duration = Duration::from_mins(5);
const WELL_FORMED: &str = "Fleetyard made this authority";

/// Both are PEM.
#[derive(serde::Deserialize)]
pub struct Authority {
    pub(super) certificate: String,
    pub(super) key: SecretString,
}

impl Authority {
    pub fn generate() -> Self {
        let (key, mut params) =
            (KeyPair::generate().expect(WELL_FORMED), params("kubernetes", LIFE));
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages.push(KeyUsagePurpose::KeyCertSign);
        Self {
            certificate: params.self_signed(&key).expect(WELL_FORMED).pem(),
            key: key.serialize_pem().into(),
        }
    }

    /// For sealing. This is a stored format.
    pub fn to_text(&self) -> String {
        serde_json::json!({"certificate": self.certificate, "key": self.key.expose_secret()})
            .to_string()
    }

    fn key_pair(&self) -> KeyPair {
        KeyPair::from_pem(self.key.expose_secret()).expect(WELL_FORMED)
    }

    /// By which a joining node knows the cluster.
    pub(super) fn pin(&self) -> String {
        let hash = digest(&SHA256, &self.key_pair().subject_public_key_info());
        format!("sha256:{}", hex::encode(hash))
    }

    /// A client's certificate and key.
    pub(super) fn issue(&self, user: &str, group: &str, life: Duration) -> (String, SecretString) {
        let (key, mut params) = (KeyPair::generate().expect(WELL_FORMED), params(user, life));
        params.distinguished_name.push(DnType::OrganizationName, group);
        params.extended_key_usages.push(ExtendedKeyUsagePurpose::ClientAuth);
        let issuer =
            Issuer::from_ca_cert_pem(&self.certificate, self.key_pair()).expect(WELL_FORMED);
        (params.signed_by(&key, &issuer).expect(WELL_FORMED).pem(), key.serialize_pem().into())
    }

    /// Each job has its own. Being derived, it is the same in every step and after a crash, and is stored nowhere.
    pub(super) fn join_token(&self, job: Uuid) -> BootstrapToken {
        let key = hmac::Key::new(hmac::HMAC_SHA256, self.key.expose_secret().as_bytes());
        let blocks = (0_u32..)
            .map(|number| hmac::sign(&key, format!("join token {job} {number}").as_bytes()));
        BootstrapToken::drawn_from(blocks.flat_map(|block| block.as_ref().to_vec()))
    }
}

fn params(name: &str, life: Duration) -> CertificateParams {
    let (mut params, now) = (CertificateParams::default(), OffsetDateTime::now_utc());
    (params.not_before, params.not_after) = (now - CLOCK_SKEW, now + life);
    params.distinguished_name = DistinguishedName::new();
    params.distinguished_name.push(DnType::CommonName, name);
    params.key_usages.push(KeyUsagePurpose::DigitalSignature);
    params
}
