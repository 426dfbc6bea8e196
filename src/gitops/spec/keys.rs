//! Reading keys, certificates and known hosts. No message here quotes the input, because it may be
//! a secret.

use ssh_key::PrivateKey;
use ssh_key::known_hosts::Entry;

use crate::input::{Node, Read, Secret};

const MAX_TEXT_LENGTH: usize = 256 * 1024;

/// Cleans up pasted text. It removes a byte-order mark, carriage returns and indentation, and adds
/// the final newline that SSH requires.
pub fn tidy_lines(text: &str) -> String {
    text.trim_start_matches('\u{feff}')
        .trim()
        .lines()
        .flat_map(|line| [line.trim(), "\n"])
        .collect()
}

fn read_lines(node: &Node) -> Read<String> {
    let text = node.text()?;
    if text.len() > MAX_TEXT_LENGTH {
        Err(node.fault("is limited to 256 KiB"))
    } else {
        Ok(tidy_lines(text))
    }
}

pub(super) fn read_private_key(node: &Node) -> Read<Secret> {
    Secret::read(node, |text| {
        let key = tidy_lines(text);
        let openssh = PrivateKey::from_openssh(&key);
        if openssh.as_ref().is_ok_and(PrivateKey::is_encrypted) || key.contains("ENCRYPTED") {
            return Err(
                "has a passphrase, which Flux cannot enter; `ssh-keygen -p -f FILE` removes it"
                    .into(),
            );
        }
        if openssh.is_err() && rcgen::KeyPair::from_pem(&key).is_err() {
            let detail = "must be the text of an RSA, ECDSA or Ed25519 private key from its \
                          -----BEGIN line on, and not its path or base64";
            return Err(detail.into());
        }
        Ok(key)
    })
}

pub(super) fn read_certificates(node: &Node) -> Read<String> {
    let text = read_lines(node)?;
    let blocks = pem::parse_many(&text).unwrap_or_default();
    let is_certificate = |block: &pem::Pem| {
        block.tag() == "CERTIFICATE"
            && x509_parser::parse_x509_certificate(block.contents()).is_ok()
    };
    // The parser skips a last block that has no END line. That block could be a private key, which
    // would then be stored in the clear.
    let is_whole = text.matches("-----BEGIN ").count() == blocks.len();
    if blocks.is_empty() || !is_whole || !blocks.iter().all(is_certificate) {
        return Err(node.fault(
            "must be the text of PEM certificates and nothing else, and not a path or base64",
        ));
    }
    Ok(text)
}

pub(super) fn read_known_hosts(node: &Node) -> Read<String> {
    let text = read_lines(node)?;
    let mut lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
        .peekable();
    if lines.peek().is_none() {
        return Err(node.fault("holds no key; give the lines that `ssh-keyscan HOST` prints"));
    }
    for (line, number) in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        // Every SSH public key starts with AAAA in base64.
        if words.iter().filter(|word| word.starts_with("AAAA")).count() > 1 {
            return Err(
                node.fault(format!("line {number} has several keys; give one key on each line"))
            );
        } else if words.join(" ").parse::<Entry>().is_err() {
            return Err(node.fault(format!(
                "line {number} is not 'HOST KEY-TYPE KEY', as `ssh-keyscan HOST` prints"
            )));
        }
    }
    Ok(text)
}
