//! Resource groups.

use serde_json::{Value, json};

use super::operations::{Operation, Work};
use super::wire::{Answer, Outcome, Request, text};
use super::world::World;
use super::{catalog, durations};

const KIND: &str = "Microsoft.Resources/resourceGroups";

pub fn new_group(subscription: &str, name: &str, location: &str) -> Value {
    json!({
        "id": format!("/subscriptions/{subscription}/resourceGroups/{name}"),
        "name": name,
        "type": KIND,
        "location": location,
        "properties": {"provisioningState": "Succeeded"},
    })
}

pub fn check_tags(tags: &Value) -> Outcome<()> {
    let refuse = |code, message: String| Err(Answer::arm_error(400, code, message));
    let tags: Vec<_> = tags.as_object().into_iter().flatten().collect();
    if tags.len() > 50 {
        return refuse("InvalidTag", "A resource may have 50 tags at most.".into());
    }
    for (name, value) in tags {
        if name.contains(['<', '>', '%', '&', '\\', '?', '/']) {
            return refuse(
                "InvalidTagNameCharacters",
                format!("The tag name '{name}' has a reserved character."),
            );
        }
        if name.chars().count() > 512
            || value.as_str().is_none_or(|value| value.chars().count() > 256)
        {
            return refuse(
                "InvalidTag",
                format!("The tag '{name}' is too long, or its value is not a string."),
            );
        }
    }
    Ok(())
}

impl World {
    /// Returns the resource group that the request's path lies in.
    pub fn group(&self, request: &Request) -> Outcome<&Value> {
        self.store.get(&request.ancestor(4)).ok_or_else(|| {
            let message = format!("Resource group '{}' could not be found.", request.segment(3));
            Answer::arm_error(404, "ResourceGroupNotFound", message)
        })
    }

    /// Runs the gateway's checks on a request for a resource in a group.
    pub fn admit_to_group(&self, request: &Request) -> Outcome<()> {
        let group = self.group(request)?;
        if request.method == "PUT" {
            refuse_if_deleting(group)?;
            self.check_registered(request, request.segment(5))?;
            check_tags(&request.body["tags"])?;
        }
        Ok(())
    }

    pub fn list_groups(&self, request: &Request) -> Outcome {
        self.page(request, &request.ancestor(2), |resource| {
            (resource["type"] == KIND).then(|| resource.clone())
        })
    }

    pub fn list_group_contents(&self, request: &Request) -> Outcome {
        self.group(request)?;
        self.page(request, &request.ancestor(4), |resource| {
            // The list leaves out resources nested in others, and the group's own locks and roles.
            if text(&resource["id"]).matches('/').count() > 8
                || text(&resource["type"]).starts_with("Microsoft.Authorization/")
            {
                return None;
            }
            let field = |name: &'static str| (name, resource[name].clone());
            Some(["id", "name", "type", "location", "tags"].into_iter().map(field).collect())
        })
    }

    pub fn put_group(&mut self, request: &Request) -> Outcome {
        let name = request.segment(3);
        let well_formed = name.chars().count() <= 90
            && !name.ends_with('.')
            && name.chars().all(|c| c.is_alphanumeric() || "-_().".contains(c));
        if !well_formed {
            return Err(Answer::arm_error(
                400,
                "InvalidResourceGroup",
                format!("'{name}' is not a valid group name."),
            ));
        }
        let location =
            catalog::region(&request.body["location"], "LocationNotAvailableForResourceGroup")?;
        check_tags(&request.body["tags"])?;

        let existing = self.store.get(&request.key).cloned();
        let status = if existing.is_some() { 200 } else { 201 };
        let mut group = existing
            .unwrap_or_else(|| new_group(&request.segment(1).to_lowercase(), name, location));
        refuse_if_deleting(&group)?;
        if group["location"] != location {
            let message =
                format!("The resource group already exists in '{}'.", text(&group["location"]));
            return Err(Answer::arm_error(409, "InvalidResourceGroupLocation", message));
        }
        json_patch::merge(&mut group, &json!({"tags": null}));
        json_patch::merge(&mut group, &json!({"tags": request.body["tags"]}));
        self.store.put(&request.key, group.clone());
        Ok(Answer::new(status, group))
    }

    pub fn delete_group(&mut self, request: &Request) -> Outcome {
        let mut group = self.group(request)?.clone();
        group["properties"]["provisioningState"] = "Deleting".into();
        let id = self.start_operation(
            request,
            &request.path,
            Work::DeleteGroup,
            &durations::DELETE_GROUP,
        );
        self.store.put(&request.key, group);
        let url = format!(
            "{}{}/operationresults/{id}?api-version=2021-04-01",
            request.origin(),
            request.ancestor(2)
        );
        Ok(Answer::new(202, Value::Null).with("location", url).with("retry-after", 15))
    }

    pub fn finish_group_delete(&mut self, operation: &Operation) {
        let key = operation.key();
        let Some(mut group) = self.store.get(&key).cloned() else { return };
        if operation.error.is_some() {
            group["properties"]["provisioningState"] = "Succeeded".into();
            return self.store.put(&key, group);
        }
        for cluster in
            self.store.under(&format!("{key}/"), "").map(|(key, _)| key.clone()).collect::<Vec<_>>()
        {
            self.remove_with_node_group(&cluster);
        }
        self.store.remove(&key);
    }
}

fn refuse_if_deleting(group: &Value) -> Outcome<()> {
    if group["properties"]["provisioningState"] == "Deleting" {
        let message = format!("The resource group '{}' is being deleted.", text(&group["name"]));
        return Err(Answer::arm_error(409, "ResourceGroupBeingDeleted", message));
    }
    Ok(())
}
