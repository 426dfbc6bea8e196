//! Labels, under Kubernetes' own rules.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::name::is_dns_label;
use super::{FromInput, Node, Read, quote};

const MAX_LABELS: usize = 64;
const WORD_RULE: &str = "up to 63 letters, digits and inner '-', '_' or '.'";

/// Up to 64 labels, with Kubernetes' syntax for keys and values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(example = json!({"env": "prod"}))]
pub struct Labels(pub BTreeMap<String, String>);

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromInput for Labels {
    fn from_input(node: &Node) -> Read<Self> {
        let labels = node.map(MAX_LABELS, |key, node| {
            if !is_label_key(key) {
                node.fault(format!("a key is an optional DNS name and '/', then {WORD_RULE}"));
            }
            let value = node.text()?.trim();
            if !is_label_value(value) {
                return Err(node.fault(format!("{} is not {WORD_RULE}", quote(value))));
            }
            Ok(value.to_owned())
        });
        labels.map(Self)
    }
}

pub fn is_label_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((prefix, word)) => {
            prefix.len() <= 253 && prefix.split('.').all(is_dns_label) && is_word(word)
        }
        None => is_word(key),
    }
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || is_word(text)
}

fn is_word(text: &str) -> bool {
    let alphanumeric = |c: char| c.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(alphanumeric)
        && text.ends_with(alphanumeric)
        && text.chars().all(|c| alphanumeric(c) || "-_.".contains(c))
}
