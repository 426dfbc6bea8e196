//! Base64, which is most of every answer.

use std::sync::LazyLock;

use base64::Engine;
use serde::Serialize;
use serde_json::value::RawValue;

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static ENGINE: LazyLock<base64::engine::Simd> =
    LazyLock::new(|| base64::engine::Simd::standard(base64::engine::general_purpose::PAD));
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
static ENGINE: LazyLock<base64::engine::GeneralPurpose> =
    LazyLock::new(|| base64::engine::general_purpose::STANDARD);

/// Held as finished JSON, since looking for characters to escape would cost more than the encoding.
#[derive(Serialize)]
pub struct Base64(Box<RawValue>);

impl Base64 {
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        let mut quoted = vec![b'"'; bytes.len().div_ceil(3) * 4 + 2];
        ENGINE.encode_slice(bytes, &mut quoted[1..]).expect("there is room");
        let json = String::from_utf8(quoted).ok().and_then(|text| RawValue::from_string(text).ok());
        Self(json.expect("base64 needs no escapes"))
    }

    pub fn as_str(&self) -> &str {
        self.0.get().trim_matches('"')
    }
}
