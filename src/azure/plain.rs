//! Changes to resources that need only exist or not, such as identities and role assignments.

use reqwest::Method;
use serde_json::Value;

use super::resource::State;
use super::{Call, Change, Precondition, ResourceId, Verdict};

pub struct Ensure<'a> {
    pub id: &'a ResourceId,
    pub api_version: &'a str,
    pub body: Value,
    /// A JSON pointer. An existing resource is written again only if it differs from `body` there.
    pub must_match: Option<&'a str>,
}

impl Change for Ensure<'_> {
    fn read(&self) -> Call {
        Call::on(Method::GET, self.id, self.api_version)
    }

    fn write(&self) -> Call {
        Call::on(Method::PUT, self.id, self.api_version)
    }

    fn judge(&self, current: Option<&Value>) -> Verdict {
        let matches = |current: &Value| {
            let at = |resource: &Value, pointer| {
                resource.pointer(pointer).map(|value| value.to_string().to_lowercase())
            };
            self.must_match.is_none_or(|pointer| at(current, pointer) == at(&self.body, pointer))
        };
        match current.map(|current| (State::of(current), matches(current))) {
            Some((State::Succeeded, true)) => Verdict::Done,
            Some((State::Busy, true)) => Verdict::Underway,
            Some((State::Busy | State::Deleting, _)) => {
                Verdict::Blocked(format!("Another operation on {} to finish", self.id.name()))
            }
            _ => Verdict::Write(Some(self.body.clone()), Precondition::None),
        }
    }

    fn activity(&self) -> String {
        format!("Azure is creating {}", self.id.name())
    }
}

pub struct Remove<'a> {
    pub id: &'a ResourceId,
    pub api_version: &'a str,
}

impl Change for Remove<'_> {
    fn read(&self) -> Call {
        Call::on(Method::GET, self.id, self.api_version)
    }

    fn write(&self) -> Call {
        Call::on(Method::DELETE, self.id, self.api_version)
    }

    fn judge(&self, current: Option<&Value>) -> Verdict {
        match current.map(State::of) {
            None => Verdict::Done,
            Some(State::Deleting) => Verdict::Underway,
            Some(_) => Verdict::Write(None, Precondition::None),
        }
    }

    fn activity(&self) -> String {
        format!("Azure is deleting {}", self.id.name())
    }
}
