//! Reviews a change to a cluster that exists or is being created: which values carry over from the
//! old spec, and which changes are refused.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::differences::Remedy;
use super::spec::SubnetName;
use super::upgrades::MOST_MINORS_AT_ONCE;
use super::{Part, SelfManagedSpec, Subject, spec_path};
use crate::input::{Fault, Faults, KubernetesVersion, Path, Scope};
use crate::nodes::PoolName;

/// The fields that cannot change once the cluster's first resource has been created.
const FIXED: [&str; 8] = [
    "subscriptionId",
    "resourceGroup",
    "location",
    "network",
    "controlPlane.subnet",
    "apiServer.loadBalancer",
    "linux.adminUsername",
    "restoreFrom",
];
/// The fields whose change replaces the control plane's machines.
const CONTROL_PLANE_FIELDS: [&str; 3] = ["kubernetesVersion", "controlPlane", "linux"];
const CONTROL_PLANE: &str = "the control plane";

/// What a change destroys, and so must be confirmed.
#[derive(Default)]
pub struct Consequences {
    /// The pools that the request removes, or whose earlier removal it finishes.
    pub removed: Vec<String>,
    /// The parts whose machines the request replaces, in words such as "the control plane".
    pub replaced: Vec<String>,
}

/// Fills in the fields that describe the machines, where a `PUT` leaves them out. It also keeps the
/// stored version if the document has a lower one.
pub fn complete_replacement(old: &SelfManagedSpec, document: &mut Value) {
    let before = json!({"selfManaged": old});
    for path in
        ["kubernetesVersion", "network", "controlPlane", "nodePools", "linux", "restoreFrom"]
            .map(spec_path)
    {
        if document["selfManaged"].is_object() && path.find(document).is_null() {
            path.set(document, path.find(&before));
        }
    }
    keep_patch_version(old, document);
    if given_version(document).is_some_and(|given| given.is_below(old.kubernetes_version)) {
        spec_path("kubernetesVersion").set(document, &json!(old.kubernetes_version));
    }
}

fn given_version(document: &Value) -> Option<KubernetesVersion> {
    spec_path("kubernetesVersion").find(document).as_str()?.trim().parse().ok()
}

/// Restores the stored patch version if the request gives only the same minor version.
pub fn keep_patch_version(old: &SelfManagedSpec, document: &mut Value) {
    if given_version(document) == Some(old.kubernetes_version.without_patch()) {
        spec_path("kubernetesVersion").set(document, &json!(old.kubernetes_version));
    }
}

/// Returns whose machines `upgrade-node-images` replaces.
pub fn replaced_for_images(spec: &SelfManagedSpec) -> Vec<String> {
    let control_plane = spec.balancer().map(|_| CONTROL_PLANE.to_owned());
    control_plane.into_iter().chain(spec.node_pools.keys().map(pool_title)).collect()
}

fn pool_title(name: &PoolName) -> String {
    format!("the pool '{name}'")
}

/// Refuses what the `cluster` cannot become, and otherwise says what the change destroys.
pub fn review(
    cluster: Subject<'_>,
    new: &SelfManagedSpec,
    scope: &Scope,
    has_unfinished_job: bool,
) -> Result<Consequences, Faults> {
    let Subject { spec: old, memory, resources, .. } = cluster;
    let has_machines = memory.is_built || cluster.has_machines() || has_unfinished_job;
    let mut faults = refused_fields(cluster, new, has_machines);
    if has_machines {
        faults.extend(refused_version(cluster, new, has_unfinished_job));
    }
    let account = spec_path("backups.storageAccountId");
    if (resources.has(&Part::BackupContainer) || has_unfinished_job)
        && let (Some(old), Some(new)) = (cluster.backup_account(), &new.backups)
        && *old != new.storage_account_id
    {
        let detail = format!("cannot change while {} has the cluster's backups", old.name());
        faults.push(Fault::at(&account, detail));
    }

    let mut removed = Vec::new();
    let mut pools: BTreeMap<_, _> = old.node_pools.iter().collect();
    pools.extend(&memory.pools);
    for (name, pool) in pools {
        let path = spec_path("nodePools").child(name.as_str());
        match new.node_pools.get(name).map(|wanted| pool.obstacle_to(wanted)) {
            Some(Some((field, reason))) => faults.push(Fault::at(
                &path.child(field),
                format!("{reason}; add a pool with another name, and remove this one"),
            )),
            None if scope.touches(&path) => removed.push(name.to_string()),
            Some(None) | None => {}
        }
    }
    if !faults.is_empty() {
        return Err(Faults(faults));
    }
    Ok(Consequences { removed, replaced: replaced(cluster, new, scope, has_unfinished_job) })
}

/// Returns whose machines the request replaces. An upgrade needs no confirmation, as on AKS.
fn replaced(
    cluster: Subject<'_>,
    new: &SelfManagedSpec,
    scope: &Scope,
    has_unfinished_job: bool,
) -> Vec<String> {
    let old = cluster.spec;
    let differences = Subject { spec: new, ..cluster }.differences();
    let mut parts: Vec<_> = differences
        .into_iter()
        .filter(|difference| {
            difference.remedy == Remedy::Replace && scope.touches(&difference.path)
        })
        .map(|difference| difference.part)
        .collect();
    // An unfinished job may still make machines by the old spec.
    let keys_change = old.linux != new.linux;
    if has_unfinished_job
        && (keys_change || old.control_plane.machines != new.control_plane.machines)
    {
        parts.push(Part::Machine);
    }
    let changes_members = old.control_plane.count != new.control_plane.count
        || parts.iter().any(|part| part.pool().is_none());
    let pinned = cluster.pinned_pools();
    for (name, wanted) in &new.node_pools {
        let changes = old
            .node_pools
            .get(name)
            .is_some_and(|pool| keys_change || !pool.has_same_machines(wanted));
        // A replacement that broke off goes on by the new settings, which nobody has confirmed.
        let is_unfinished = has_unfinished_job || cluster.memory.replacements.contains_key(name);
        if (is_unfinished && changes) || (changes_members && pinned.contains(name)) {
            parts.push(Part::Pool(name.clone()));
        }
    }
    let owners = parts.iter().map(|part| part.pool().map_or(CONTROL_PLANE.into(), pool_title));
    owners.collect::<BTreeSet<_>>().into_iter().collect()
}

fn refused_version(
    cluster: Subject<'_>,
    new: &SelfManagedSpec,
    has_unfinished_job: bool,
) -> Option<Fault> {
    let (stored, wanted) = (cluster.spec.kubernetes_version, new.kubernetes_version);
    // An upgrade that failed before any member had the new version can be taken back.
    let running = if has_unfinished_job { stored } else { cluster.control_plane_versions().1 };
    let detail = if wanted == stored {
        return None;
    } else if wanted < running {
        format!("cannot go below {running}, since Kubernetes has no downgrade")
    } else if wanted.minors_ahead_of(running) > MOST_MINORS_AT_ONCE {
        format!(
            "is more than {MOST_MINORS_AT_ONCE} minor versions above {running}; upgrade in stages"
        )
    } else {
        return None;
    };
    Some(Fault::at(&spec_path("kubernetesVersion"), detail))
}

/// Returns a fault for each changed field that cannot change. The machines' settings may change
/// until a machine exists, so that a create that Azure refused can be corrected.
fn refused_fields(cluster: Subject<'_>, new: &SelfManagedSpec, has_machines: bool) -> Vec<Fault> {
    let Subject { spec: old, resources, .. } = cluster;
    // This copy of the new spec has the allowed changes undone, so that the comparison skips them.
    let mut comparable = new.clone();
    if !has_machines {
        comparable.linux = old.linux.clone();
        if let (Some(source), Some(old)) = (&mut comparable.restore_from, &old.restore_from) {
            source.backup = old.backup;
        }
    }
    comparable.network.subnets.retain(|name, _| old.network.subnets.contains_key(name));
    // A subnet that was named by mistake, and so never got its role assignment, may be removed.
    let is_unused = |name: &SubnetName| {
        old.network.vnet_id.is_some() && !resources.has(&Part::SubnetRole(name.clone()))
    };
    comparable.network.subnets.extend(
        old.network
            .subnets
            .clone()
            .into_iter()
            .filter(|(name, _)| !new.network.subnets.contains_key(name) && is_unused(name)),
    );
    let [before, after] = [old, &comparable].map(|spec| json!({"selfManaged": spec}));
    let refusal = |path: Path| {
        let is_in = |fields: &[&str]| fields.iter().any(|field| path.overlaps(&spec_path(field)));
        let detail = if is_in(&FIXED) {
            "cannot change; make a new cluster"
        } else if has_machines && old.balancer().is_none() && is_in(&CONTROL_PLANE_FIELDS) {
            "cannot change, since a control plane without a load balancer cannot be replaced; \
             make a new cluster with apiServer.loadBalancer"
        } else {
            return None;
        };
        Some(Fault::at(&path, detail))
    };
    Scope::changed(&before, &after).0.into_iter().filter_map(refusal).collect()
}
