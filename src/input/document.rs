//! JSON or YAML bytes to a JSON value.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::quote;

const MAX_NESTING: usize = 32;

#[derive(Clone, Copy, Debug)]
pub enum Format {
    Json,
    Yaml,
}

#[derive(Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error("not valid UTF-8")]
    Encoding,
    #[error("not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("not valid YAML: {0}")]
    Yaml(String),
}

pub fn parse_document(bytes: &[u8], format: Format) -> Result<Value, SyntaxError> {
    let text = decode(bytes)?;
    let Document(value) = match format {
        Format::Json => serde_json::from_str(&text)?,
        Format::Yaml => serde_saphyr::from_str_with_options(&text, yaml_options())
            .map_err(|error| SyntaxError::Yaml(error.to_string()))?,
    };
    Ok(value)
}

/// Each of a YAML stream's documents.
pub fn parse_documents(bytes: &[u8]) -> Result<Vec<Value>, SyntaxError> {
    let documents: Vec<Document> =
        serde_saphyr::from_multiple_with_options(&decode(bytes)?, yaml_options())
            .map_err(|error| SyntaxError::Yaml(error.to_string()))?;
    Ok(documents.into_iter().map(|Document(value)| value).collect())
}

fn decode(bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, SyntaxError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed { Err(SyntaxError::Encoding) } else { Ok(text) }
}

/// Strict booleans keep `no` and `on` as text. A snippet could quote a secret.
fn yaml_options() -> serde_saphyr::Options {
    serde_saphyr::options! { strict_booleans: true, with_snippet: false }
}

struct Document(Value);

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Strict { depth: 0 }.deserialize(deserializer).map(Self)
    }
}

/// Builds a `Value`, refusing what `Value` itself lets through: a repeated key, which would lose
/// input silently; NUL, which Postgres cannot store; and deep nesting.
#[derive(Clone, Copy)]
struct Strict {
    depth: usize,
}

impl Strict {
    fn deeper<E: de::Error>(self) -> Result<Self, E> {
        if self.depth == MAX_NESTING {
            return Err(E::custom(format!("nesting is limited to {MAX_NESTING} levels")));
        }
        Ok(Self { depth: self.depth + 1 })
    }
}

fn refuse_nul<E: de::Error>(text: &str) -> Result<(), E> {
    if text.contains('\0') {
        return Err(E::custom("text may not contain the NUL character"));
    }
    Ok(())
}

impl<'de> DeserializeSeed<'de> for Strict {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Strict {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        refuse_nul(text).map(|()| text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        std::iter::from_fn(|| items.next_element_seed(inner).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let inner = self.deeper()?;
        let mut object = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            refuse_nul(&key)?;
            if object.contains_key(&key) {
                return Err(de::Error::custom(format!("the key {} appears twice", quote(&key))));
            }
            object.insert(key, entries.next_value_seed(inner)?);
        }
        Ok(object.into())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(text: &str, format: Format) -> String {
        parse_document(text.as_bytes(), format).unwrap_err().to_string()
    }

    #[test]
    fn files_saved_on_windows_read_like_clean_ones() {
        let text = "\u{feff}{\r\n\"a\": \"é\"\r\n}\r\n";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for format in [Format::Json, Format::Yaml] {
            for bytes in [text.as_bytes(), &utf16] {
                assert_eq!(parse_document(bytes, format).unwrap(), json!({"a": "é"}));
            }
        }
    }

    #[test]
    fn yaml_keeps_no_and_on_as_text() {
        let value = parse_document(b"country: no\nmode: on\nreal: true", Format::Yaml).unwrap();
        assert_eq!(value, json!({"country": "no", "mode": "on", "real": true}));
    }

    #[test]
    fn input_that_would_be_lost_or_could_not_be_stored_is_refused() {
        for format in [Format::Json, Format::Yaml] {
            assert!(refusal(r#"{"pool": 1, "pool": 2}"#, format).contains("pool"));
            assert!(refusal(r#"{"a": "\u0000"}"#, format).contains("NUL"));
            assert!(refusal(r#"{"\u0000": 1}"#, format).contains("NUL"));
            let nested = format!("{}{}", "[".repeat(33), "]".repeat(33));
            assert!(refusal(&nested, format).contains("32 levels"));
        }
        assert!(refusal("a: 1\n---\nb: 2", Format::Yaml).contains("document"));
        assert!(matches!(parse_document(b"\"\xe9\"", Format::Json), Err(SyntaxError::Encoding)));
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n");
        for level in 1..10 {
            let aliases = vec![format!("*a{}", level - 1); 10].join(", ");
            bomb += &format!("a{level}: &a{level} [{aliases}]\n");
        }
        assert!(refusal(&bomb, Format::Yaml).contains("YAML"));
    }
}
