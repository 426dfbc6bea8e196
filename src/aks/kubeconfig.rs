//! Credentials for a cluster's API server. They are fetched when needed, and never stored.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;

use super::Owner;
use super::observation::is_stopped;
use super::observe::{cluster_call, read_cluster};
use super::owner::stopped_cluster_failure;
use crate::azure::{Error, Failure, Session};
use crate::kubernetes::{self, Access};

/// The token scope of AKS's server application, whose id is the same in every tenant.
const API_SERVER_SCOPE: &str = "6dae42f8-4368-4678-94ff-3960e28e3630/.default";

/// Fetches a kubeconfig as YAML. Returns `None` unless Azure has the cluster and this record owns
/// it.
pub async fn kubeconfig(
    azure: Session<'_>,
    owner: &Owner,
    admin: bool,
) -> Result<Option<String>, Error> {
    let cluster = read_cluster(azure, &owner.resource).await?;
    if !cluster.is_some_and(|cluster| owner.owns(&cluster)) {
        return Ok(None);
    }
    fetch(azure, owner, admin).await.map(Some)
}

/// Returns the credentials with which Fleetyard itself reaches the API server. It uses the admin
/// credential. Where local accounts are turned off it uses its Entra identity, which must then be
/// an admin of the cluster.
pub async fn access(azure: Session<'_>, owner: &Owner) -> Result<Access, kubernetes::Error> {
    let refuse = |failure: Failure| {
        kubernetes::Error::no_access(&failure.code, failure.message, failure.hint)
    };
    let cluster = read_cluster(azure, &owner.resource).await?.filter(|cluster| owner.owns(cluster));
    let cluster = cluster.ok_or_else(|| refuse(owner.missing_cluster_failure()))?;
    if is_stopped(&cluster) {
        return Err(refuse(stopped_cluster_failure()));
    }
    let access = if cluster["properties"]["disableLocalAccounts"] == true {
        let token = azure.token_for(owner.resource.subscription(), API_SERVER_SCOPE).await?;
        Access::with_token(&fetch(azure, owner, false).await?, token.secret().into())
    } else {
        Access::from_kubeconfig(&fetch(azure, owner, true).await?)
    };
    access.map_err(|cause| {
        refuse(Failure::new(
            "InvalidCredentials",
            format!("Azure's kubeconfig cannot be used: {cause}."),
            "Please report this.",
        ))
    })
}

async fn fetch(azure: Session<'_>, owner: &Owner, admin: bool) -> Result<String, Error> {
    let action = if admin { "listClusterAdminCredential" } else { "listClusterUserCredential" };
    let reply = azure.fetch(&cluster_call(Method::POST, owner).below(action)).await?;
    let encoded = reply.body["kubeconfigs"][0]["value"].as_str();
    let text = encoded.and_then(|encoded| String::from_utf8(STANDARD.decode(encoded).ok()?).ok());
    text.ok_or_else(|| Error::NoReply("it held no kubeconfig".into()))
}
