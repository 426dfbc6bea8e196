//! What to tell the user to do after Azure has refused or failed.
//!
//! The same error can occur on a new cluster or a live one. So no hint here suggests deleting a
//! cluster, or changing a field that is fixed once the cluster exists.

use super::ArmError;
use super::locks::SCOPE_LOCKED;
use crate::input::abbreviated_list;

pub(super) const CHECK_PROFILES: &str = "Ask whoever runs Fleetyard to check its Azure profiles \
    with `fleetyard check`, and then try again.";
pub(super) const CHECK_CONNECTION: &str =
    "Try again. If it keeps failing, ask whoever runs Fleetyard to check its connection to Azure.";
pub(super) const WAIT: &str = "Try again in a few minutes.";

const BY_CODE: [(&[&str], &str); 7] = [
    (
        &["SubscriptionNotFound"],
        "Check subscriptionId, and that it belongs to the tenant of Fleetyard's Azure profile.",
    ),
    (
        &["ResourceGroupBeingDeleted"],
        "Retry the job once the group is gone, and Fleetyard will make it again.",
    ),
    (&[SCOPE_LOCKED], "Have the lock's owner remove the lock, and then try again."),
    (
        &["OverconstrainedAllocationRequest", "AKSCapacityHeavyUsage", "AllocationFailed"],
        "Azure is short of capacity. Retry the job later, or use a pool of another size.",
    ),
    (
        &["SubnetIsFull", "InsufficientSubnetSize"],
        "Free some addresses in the range, and retry the job. Or ask for fewer nodes.",
    ),
    (
        &["UpgradeBlockedOnDeprecatedAPIUsage"],
        "Stop the workloads' calls to the APIs that the message names. Retry the job 12 hours \
         after the last one.",
    ),
    (
        &["K8sVersionNotSupported"],
        "If Azure has withdrawn the patch since the job was planned, retry the job. Otherwise choose \
         a version that the cluster's support plan covers. Older versions need aks.tier to be premium.",
    ),
];

pub(super) fn for_error(error: &ArmError) -> String {
    if error.is(&["RequestDisallowedByPolicy"]) {
        let name = error.policy_assignment.as_ref();
        let name = name.map_or("that the message names".into(), |name| format!("'{name}'"));
        return format!(
            "Meet the policy assignment {name}, or ask its owner for an exemption; then retry the \
             job."
        );
    } else if error.is_blocked_drain() {
        return for_blocked_drain(&error.message);
    }
    let hint = if error.codes.iter().any(|code| code.contains("Quota")) {
        "Raise the subscription's quota in this region, and retry the job. Or ask for fewer or \
         smaller nodes."
    } else if error.awaits_a_role() {
        "Give the cluster's identity its role on the resource that the message names; then retry \
         the job."
    } else if matches!(error.status, Some(401 | 403)) {
        "Give the identity of Fleetyard's Azure profile the permission that the message names; \
         then retry the job."
    } else if let Some((_, hint)) = BY_CODE.iter().find(|(codes, _)| error.is(codes)) {
        hint
    } else if error.is_still_in_use() {
        "In Azure, remove whatever still uses the resource; then retry the job."
    } else if error.status == Some(400) {
        "Azure refused the request as it stands. Correct what the message names, and send the \
         change again."
    } else {
        "Retry the job. If it fails again, give Azure support the request id."
    };
    hint.into()
}

/// Builds a hint that names the PodDisruptionBudgets in `message`. AKS writes each one as in
/// "shop/web-0 blocked by pdb web (MinAvailable: 1)".
fn for_blocked_drain(message: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-./".contains(c);
    let mut budgets: Vec<_> = message
        .split("blocked by pdb ")
        .skip(1)
        .filter_map(|rest| rest.split(|c| !is_in_name(c)).next())
        .map(|name| name.trim_end_matches('.'))
        .filter(|name| !name.is_empty())
        .collect();
    budgets.sort_unstable();
    budgets.dedup();
    let budgets = if budgets.is_empty() {
        "that the message names".into()
    } else {
        abbreviated_list(budgets)
    };
    format!(
        "Relax the PodDisruptionBudget {budgets} or add replicas, so that it allows an eviction; \
         then retry the job."
    )
}
