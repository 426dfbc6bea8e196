//! Parses, builds and compares the ids of Azure resources.

use std::fmt;
use std::str::FromStr;

use uuid::Uuid;

use super::GroupName;
use crate::input::{Node, Read, quote, written_as_text};

written_as_text!(
    ResourceId,
    "The id of an Azure resource, in any letter case.",
    example = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments"
);

/// The id of a resource group, or of a resource in one.
#[derive(Clone, Debug)]
pub struct ResourceId {
    subscription: Uuid,
    group: String,
    /// The segments after `providers`: the namespace, then pairs of type and name.
    segments: Vec<String>,
}

impl ResourceId {
    pub fn of_group(subscription: Uuid, group: &GroupName) -> Self {
        Self { subscription, group: group.to_string(), segments: Vec::new() }
    }

    /// Returns the id of a resource in this id's group. `kind` is a namespace and type, such as
    /// `Microsoft.Network/virtualNetworks`.
    pub fn resource(&self, kind: &str, name: &str) -> Self {
        let segments = kind.split('/').chain([name]).map(String::from).collect();
        Self { segments, ..self.group() }
    }

    /// Returns the id of a resource below this one. `path` is one or more pairs of type and name.
    pub fn child(&self, path: &str) -> Self {
        let mut child = self.clone();
        // Directly below a group, `Display` adds `providers/`, so it must not be stored as well.
        let path =
            path.strip_prefix("providers/").filter(|_| self.segments.is_empty()).unwrap_or(path);
        child.segments.extend(path.split('/').map(String::from));
        child
    }

    /// Returns the parent of a nested resource, such as a subnet's network.
    pub fn parent(&self) -> Self {
        let mut parent = self.clone();
        parent.segments.truncate(self.segments.len().saturating_sub(2));
        parent
    }

    /// Reads the id of a resource of one kind.
    pub fn read_a(kind: &str, node: &Node) -> Read<Self> {
        let id: Self = node.parse()?;
        if id.is_a(kind) {
            Ok(id)
        } else {
            Err(node.fault(format!("must be the id of a {kind} resource")))
        }
    }

    pub fn group(&self) -> Self {
        Self { subscription: self.subscription, group: self.group.clone(), segments: Vec::new() }
    }

    pub fn subscription(&self) -> Uuid {
        self.subscription
    }

    pub fn name(&self) -> &str {
        self.segments.last().unwrap_or(&self.group)
    }

    /// Whether the namespace and types are `kind`, such as `Microsoft.Network/virtualNetworks/subnets`.
    pub fn is_a(&self, kind: &str) -> bool {
        let types = self.segments.iter().take(1).chain(self.segments.iter().skip(1).step_by(2));
        types.map(String::as_str).collect::<Vec<_>>().join("/").eq_ignore_ascii_case(kind)
    }

    /// Returns a key that is the same for every spelling of the id.
    pub fn key(&self) -> String {
        self.to_string().to_lowercase()
    }
}

impl PartialEq for ResourceId {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/subscriptions/{}/resourceGroups/{}", self.subscription, self.group)?;
        if !self.segments.is_empty() {
            write!(f, "/providers/{}", self.segments.join("/"))?;
        }
        Ok(())
    }
}

impl FromStr for ResourceId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).ok_or_else(|| {
            let form = "/subscriptions/GUID/resourceGroups/NAME/providers/NAMESPACE/TYPE/NAME";
            format!("{} is not a resource id of the form {form}", quote(text))
        })
    }
}

fn parse(text: &str) -> Option<ResourceId> {
    let parts: Vec<&str> = text.trim_matches('/').split('/').collect();
    let [first, subscription, second, group, rest @ ..] = parts.as_slice() else { return None };
    let segments = match rest {
        [] => rest,
        [word, segments @ ..] if word.eq_ignore_ascii_case("providers") => {
            Some(segments).filter(|segments| segments.len() >= 3 && segments.len() % 2 == 1)?
        }
        _ => return None,
    };
    // Ids become URL paths, where other characters, or a segment of dots, would change the target.
    let is_plain = |part: &&str| {
        !part.trim_matches('.').is_empty()
            && part.chars().all(|c| c.is_alphanumeric() || "-_.()".contains(c))
    };
    let well_formed = first.eq_ignore_ascii_case("subscriptions")
        && second.eq_ignore_ascii_case("resourceGroups")
        && parts.iter().all(is_plain);
    well_formed.then_some(ResourceId {
        subscription: subscription.parse().ok()?,
        group: group.to_string(),
        segments: segments.iter().map(ToString::to_string).collect(),
    })
}
