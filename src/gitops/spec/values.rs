//! Names, durations and URLs. No message quotes what may be a secret.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use url::Url;

use crate::input::{
    Fields, FromInput, Node, Read, format_duration, is_dns_name, quote, text_type, written_as_text,
};

const MAX_WORD_LENGTH: usize = 1024;

const LONGEST_PERIOD: Duration = Duration::from_hours(365 * 24);

text_type! {
    /// Up to 63 lower-case letters, digits and inner `-` or `.`.
    #[schema(example = "platform")]
    FluxName
}

impl FromStr for FluxName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.len() > 63 || !is_dns_name(text) {
            return Err(format!(
                "{} is not 1 to 63 lower-case letters, digits and inner '-' or '.'",
                quote(text)
            ));
        }
        Ok(Self(text.into()))
    }
}

written_as_text!(Period, "Whole seconds, as hours, minutes and seconds.", example = "1h30m");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(pub Duration);

impl Period {
    pub const USUAL: Self = Self(Duration::from_mins(10));

    pub(super) fn or_usual(fields: &mut Fields, name: &'static str) -> Read<Self> {
        Ok(fields.optional(name)?.unwrap_or(Self::USUAL))
    }
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_lowercase();
        let duration = humantime::parse_duration(&lower)
            .ok()
            .filter(|duration| duration.subsec_nanos() == 0 && *duration <= LONGEST_PERIOD);
        let period = duration.map(Self).ok_or_else(|| {
            format!("{} is not whole seconds up to a year, such as 90s, 10m or 1h30m", quote(text))
        })?;
        if lower
            .split(|c: char| !c.is_alphabetic())
            .any(|unit| unit.starts_with(['d', 'w', 'y']) || unit.starts_with("mo"))
        {
            return Err(format!("Flux knows no unit above the hour; write {period}"));
        }
        Ok(period)
    }
}

impl FromInput for Period {
    fn from_input(node: &Node) -> Read<Self> {
        Some(node.parse::<Self>()?)
            .filter(|period| !period.0.is_zero())
            .ok_or_else(|| node.fault("must be at least 1s"))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_duration(self.0))
    }
}

/// What is read has a `name`, so that it can be sent back with one.
pub(super) fn read_own_name(fields: &mut Fields, own: &str) {
    if matches!(fields.optional::<String>("name"), Ok(Some(name)) if name != own) {
        fields.fault("name", format!("must be {}; it cannot be renamed", quote(own)));
    }
}

/// One line of text.
pub(super) fn read_line(node: &Node) -> Read<String> {
    let line = String::from_input(node)?;
    if line.len() > MAX_WORD_LENGTH || line.contains(char::is_control) {
        return Err(node.fault(format!("must be one line of up to {MAX_WORD_LENGTH} characters")));
    }
    Ok(line)
}

pub(super) fn read_word(node: &Node) -> Read<String> {
    Some(read_line(node)?)
        .filter(|word| !word.contains(char::is_whitespace))
        .ok_or_else(|| node.fault("may not contain spaces"))
}

pub(super) fn read_object_name(node: &Node) -> Read<String> {
    Some(String::from_input(node)?)
        .filter(|name| is_dns_name(name))
        .ok_or_else(|| node.fault("must be the name of a Kubernetes object, in lower case"))
}

/// `forms` shows what is wanted, such as `oci://HOST/PATH`.
pub(super) fn parse_url(text: &str, schemes: &[&str], forms: &str) -> Result<Url, String> {
    let is_plain = |url: &Url| {
        schemes.contains(&url.scheme())
            && url.has_host()
            && url.fragment().is_none()
            && !text.contains(char::is_whitespace)
    };
    let url =
        text.parse().ok().filter(is_plain).ok_or_else(|| format!("must have the form {forms}"))?;
    if url.password().is_some()
        || url.query().is_some()
        || (url.scheme() != "ssh" && !url.username().is_empty())
    {
        return Err(
            "may hold no credentials or query, since it is stored and shown in the clear".into()
        );
    }
    Ok(url)
}

pub(super) fn read_url(node: &Node, schemes: &[&str], forms: &str) -> Read<Url> {
    parse_url(&read_line(node)?, schemes, forms).map_err(|error| node.fault(error))
}

/// Faults each of `others` that is given together with `name`.
pub(super) fn refuse_beside(fields: &Fields, name: &str, others: &[&str]) {
    for other in others.iter().filter(|other| fields.has(name) && fields.has(other)) {
        fields.fault(other, format!("cannot be given together with {name}"));
    }
}

pub(super) fn require_both(fields: &Fields, [first, second]: [&str; 2]) {
    for (given, lacking) in [(first, second), (second, first)] {
        if fields.has(given) && !fields.has(lacking) {
            fields.fault(lacking, format!("is required with {given}"));
        }
    }
}
