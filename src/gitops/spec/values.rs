//! Reading names, durations and URLs. No message here quotes a URL, because it may hold a secret.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use url::Url;

use crate::input::{
    CREDENTIALS_IN_URL, Fields, FromInput, Node, Read, format_duration, is_dns_name, quote,
    text_type, written_as_text,
};

const MAX_LINE_LENGTH: usize = 1024;

pub(super) const LONGEST_PERIOD: Duration = Duration::from_hours(365 * 24);

text_type! {
    /// The name of a configuration or a kustomization. It has up to 63 lower-case letters, digits,
    /// `-` and `.`, and starts and ends with a letter or a digit.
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

written_as_text!(
    Period,
    "A duration of up to a year, in whole seconds. As in Flux, its units are `h`, `m` and `s`.",
    example = "1h30m"
);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period(pub Duration);

impl Period {
    pub const DEFAULT: Self = Self(Duration::from_mins(10));
    /// The default for how often a source is fetched. It is short because a job on Azure's back end
    /// cannot ask for a fetch, and must wait for the next one.
    const SOURCE_INTERVAL: Self = Self(Duration::from_mins(1));

    pub(super) fn read_source_interval(fields: &mut Fields) -> Read<Self> {
        Ok(fields.optional("interval")?.unwrap_or(Self::SOURCE_INTERVAL))
    }

    pub(super) fn read_or_default(fields: &mut Fields, name: &'static str) -> Read<Self> {
        Ok(fields.optional(name)?.unwrap_or(Self::DEFAULT))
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
            format!(
                "{} is not a duration such as 90s, 10m or 1h30m, in whole seconds and up to a \
                 year",
                quote(text)
            )
        })?;
        let has_unit_above_hour = lower
            .split(|c: char| !c.is_alphabetic())
            .any(|unit| unit.starts_with(['d', 'w', 'y']) || unit.starts_with("mo"));
        if has_unit_above_hour {
            return Err(format!("Flux knows no unit above the hour; write {period}"));
        }
        Ok(period)
    }
}

impl FromInput for Period {
    fn from_input(node: &Node) -> Read<Self> {
        let period: Self = node.parse()?;
        if period.0.is_zero() {
            return Err(node.fault("must be at least 1s"));
        }
        Ok(period)
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format_duration(self.0))
    }
}

/// Allows a `name` field if it repeats the `expected` name. Replies have that field, and must be
/// accepted when they are sent back.
pub(super) fn check_name_field(fields: &mut Fields, expected: &str) {
    if matches!(fields.optional::<String>("name"), Ok(Some(name)) if name != expected) {
        fields.fault("name", format!("must be {}; it cannot be renamed", quote(expected)));
    }
}

pub(super) fn read_line(node: &Node) -> Read<String> {
    let line = String::from_input(node)?;
    if line.len() > MAX_LINE_LENGTH || line.contains(char::is_control) {
        return Err(node.fault(format!("must be one line of up to {MAX_LINE_LENGTH} characters")));
    }
    Ok(line)
}

pub(super) fn read_word(node: &Node) -> Read<String> {
    let word = read_line(node)?;
    if word.contains(char::is_whitespace) {
        return Err(node.fault("may not contain spaces"));
    }
    Ok(word)
}

pub(super) fn read_object_name(node: &Node) -> Read<String> {
    let name = String::from_input(node)?;
    if !is_dns_name(&name) {
        return Err(node.fault("must be the name of a Kubernetes object, in lower case"));
    }
    Ok(name)
}

/// Parses a URL that has one of `schemes` and holds no credentials. `forms` is what the error
/// offers as the right form, such as `oci://HOST/PATH`.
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
        return Err(CREDENTIALS_IN_URL.into());
    }
    Ok(url)
}

pub(super) fn read_url(node: &Node, schemes: &[&str], forms: &str) -> Read<Url> {
    parse_url(&read_line(node)?, schemes, forms).map_err(|error| node.fault(error))
}

/// Reports a fault for each field in `others` that is given together with `name`.
pub(super) fn refuse_together(fields: &Fields, name: &str, others: &[&str]) {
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
