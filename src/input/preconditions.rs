/// The `If-Match` and `If-None-Match` headers of a request (RFC 9110, section 13).
#[derive(Clone, Debug, Default)]
pub struct Preconditions {
    pub if_match: Option<String>,
    pub if_none_match: Option<String>,
}

impl Preconditions {
    /// Whether a write may go ahead on a resource whose tag is `current`; none if it is absent.
    pub fn allow(&self, current: Option<&str>) -> bool {
        self.matches(current) && !current.is_some_and(|current| self.already_has(current))
    }

    pub fn matches(&self, current: Option<&str>) -> bool {
        self.if_match.as_deref().is_none_or(|list| {
            current.is_some_and(|current| list.split(',').any(|tag| names(tag, current)))
        })
    }

    pub fn already_has(&self, current: &str) -> bool {
        let list = self.if_none_match.as_deref().unwrap_or_default();
        list.split(',').any(|tag| names(tag.trim().trim_start_matches("W/"), current))
    }
}

/// A shell often eats the quotes, so a bare tag counts too.
fn names(tag: &str, current: &str) -> bool {
    tag.trim() == "*" || tag.trim().trim_matches('"') == current
}
