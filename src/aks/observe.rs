//! The reads that a plan needs.

use reqwest::Method;
use serde_json::Value;
use uuid::Uuid;

use super::Owner;
use crate::azure::{AKS_API_VERSION, Call, Error, Remedy, ResourceId, Session, found, group};

pub(super) fn cluster_call(method: Method, owner: &Owner) -> Call {
    Call::on(method, &owner.resource, AKS_API_VERSION)
}

pub struct BeforeCreate {
    pub group_exists: bool,
    pub cluster: Option<Value>,
}

pub async fn observe_for_create(azure: Session<'_>, owner: &Owner) -> Result<BeforeCreate, Error> {
    let reply = azure.fetch(&cluster_call(Method::GET, owner)).await;
    // The 404's code says which of the two is missing, which saves a request.
    let group_exists = !reply.as_ref().is_err_and(|error| error.code() == "ResourceGroupNotFound");
    Ok(BeforeCreate { group_exists, cluster: found(reply)? })
}

pub struct BeforeDelete {
    pub cluster: Option<Value>,
    pub groups: Vec<(ResourceId, GroupStanding)>,
}

pub enum GroupStanding {
    Absent,
    Ours,
    Others,
    Unreadable(String),
}

/// `groups` are those that the cluster has claimed.
pub async fn observe_for_delete(
    azure: Session<'_>,
    owner: &Owner,
    groups: Vec<ResourceId>,
    installation: Uuid,
) -> Result<BeforeDelete, Error> {
    let cluster =
        if owner.claimed { azure.find(&cluster_call(Method::GET, owner)).await? } else { None };
    let mut standings = Vec::new();
    for id in groups {
        let standing = match azure.find(&group::look(&id)).await {
            Ok(None) => GroupStanding::Absent,
            Ok(Some(found)) if group::is_made_by(installation, &found) => GroupStanding::Ours,
            Ok(Some(_)) => GroupStanding::Others,
            // A create that failed for want of access must not leave a record that cannot be deleted.
            Err(error) if error.remedy() == Remedy::GiveUp => {
                GroupStanding::Unreadable(error.to_string())
            }
            Err(error) => return Err(error),
        };
        standings.push((id, standing));
    }
    Ok(BeforeDelete { cluster, groups: standings })
}
