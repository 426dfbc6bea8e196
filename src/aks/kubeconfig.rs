use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use reqwest::Method;

use super::Owner;
use super::observe::{cluster_call, read_cluster};
use crate::azure::{Error, Session};

/// A kubeconfig as YAML, fetched now and never stored. None unless the cluster in Azure is ours.
pub async fn kubeconfig(
    azure: Session<'_>,
    owner: &Owner,
    admin: bool,
) -> Result<Option<String>, Error> {
    let cluster = read_cluster(azure, &owner.resource).await?;
    if !cluster.is_some_and(|cluster| owner.owns(&cluster)) {
        return Ok(None);
    }
    let action = if admin { "listClusterAdminCredential" } else { "listClusterUserCredential" };
    let reply = azure.fetch(&cluster_call(Method::POST, owner).below(action)).await?;
    let encoded = reply.body["kubeconfigs"][0]["value"].as_str();
    let text = encoded.and_then(|encoded| String::from_utf8(STANDARD.decode(encoded).ok()?).ok());
    text.map(Some).ok_or_else(|| Error::NoReply("it held no kubeconfig".into()))
}
