/// The `If-Match` and `If-None-Match` headers of a request (RFC 9110, section 13).
#[derive(Clone, Debug, Default)]
pub struct Preconditions {
    pub if_match: Option<String>,
    pub if_none_match: Option<String>,
}

impl Preconditions {
    /// Whether a write may go ahead. `current` is the resource's ETag, or `None` if it does not
    /// exist.
    pub fn allow(&self, current: Option<&str>) -> bool {
        self.matches(current) && !current.is_some_and(|current| self.already_has(current))
    }

    /// Whether `If-Match` is absent or names the current ETag.
    pub fn matches(&self, current: Option<&str>) -> bool {
        self.if_match.as_deref().is_none_or(|list| {
            current.is_some_and(|current| list.split(',').any(|tag| tag_matches(tag, current)))
        })
    }

    /// Whether `If-None-Match` names the current ETag.
    pub fn already_has(&self, current: &str) -> bool {
        let list = self.if_none_match.as_deref().unwrap_or_default();
        list.split(',').any(|tag| tag_matches(tag.trim().trim_start_matches("W/"), current))
    }
}

/// Whether one entry of a header matches the current ETag. A tag without quotes counts too, since a
/// shell often removes them.
fn tag_matches(tag: &str, current: &str) -> bool {
    tag.trim() == "*" || tag.trim().trim_matches('"') == current
}
