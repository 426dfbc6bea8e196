//! How Fleetyard marks and names the resources that it makes for one cluster.

use uuid::Uuid;

/// The tag whose value is the id of the cluster that a resource was made for.
pub const OWNER_TAG: &str = "fleetyard-cluster-id";

/// Cuts `name` to fit, and adds a suffix that no other cluster's resources have.
pub fn unique_name(cluster_id: Uuid, name: &str, longest: usize) -> String {
    // The suffix comes from the end of the id, because that is its random part.
    let suffix = format!("-{}", &cluster_id.simple().to_string()[24..]);
    name.chars().take(longest - suffix.len()).chain(suffix.chars()).collect()
}
