use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ssh_key::PublicKey;

use super::text_type;

const MAX_LENGTH: usize = 8192;

text_type! {
    /// An SSH public key, given as an OpenSSH line or as an `SSH2 PUBLIC KEY` block. A line that
    /// was wrapped is accepted too. The key is stored as one OpenSSH line.
    SshPublicKey
}

/// The messages never quote the text, which may be a private key pasted by mistake.
impl FromStr for SshPublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim_start_matches('\u{feff}');
        if text.contains("PRIVATE KEY") {
            return Err(
                "is a private key; give the public one, which `ssh-keygen -y -f FILE` prints",
            );
        } else if text.len() > MAX_LENGTH {
            return Err("is limited to 8192 characters");
        }
        let line =
            if text.contains("BEGIN SSH2 PUBLIC KEY") { from_block(text) } else { from_line(text) };
        line.map(Self).ok_or(
            "is not one SSH public key such as 'ssh-rsa AAAA…'; \
            `ssh-keygen -i -m PKCS8 -f FILE` converts a PEM one",
        )
    }
}

fn openssh_line(encoded: &str) -> Option<String> {
    PublicKey::from_bytes(&STANDARD.decode(encoded).ok()?).ok()?.to_openssh().ok()
}

fn from_line(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    // Wrapping splits a key into several words, so words are joined until they parse as a key.
    let (key, comment) = (2..=words.len().min(64))
        .find_map(|end| Some((openssh_line(&words[1..end].concat())?, &words[end..])))?;
    let holds_another_key = comment.iter().any(|word| word.starts_with("AAAA"));
    (!holds_another_key).then(|| [&[key.trim()], comment].concat().join(" "))
}

/// Reads a block in the format of RFC 4716. A header line has a colon, and continues on the next
/// line if it ends in a backslash.
fn from_block(text: &str) -> Option<String> {
    let unfolded = text.replace('\r', "").replace("\\\n", "");
    let body = unfolded
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with("----") && !line.contains(':'));
    openssh_line(&body.collect::<String>()).map(|line| line.trim().into())
}
