//! Holds a spec to its team's policy. A breach from before the policy can stay, but cannot grow.

use serde_json::json;

use super::admit::Admission;
use crate::access::{Denied, Footprint, Role, TeamPolicy};
use crate::clusters::spec::Kind;
use crate::clusters::{ClusterSpec, Error};
use crate::db;
use crate::input::{Fault, Faults, Labels, Path, Timestamp};

impl Admission<'_> {
    /// Before `new` is stored.
    pub(super) async fn check_policy(
        &mut self,
        old: Option<&ClusterSpec>,
        new: &ClusterSpec,
    ) -> Result<(), Error> {
        let (policy, no_labels) = (&self.clusters.policy, Labels::default());
        if let Some(key) = policy
            .reserved_label_among(old.map_or(&no_labels, |old| &old.labels), &new.labels)
            .filter(|_| self.caller.role != Role::Admin)
        {
            return Err(Denied::ReservedLabel(key.clone()).into());
        }
        if new.expires_at.is_some_and(|time| time <= Timestamp::now())
            && old.is_none_or(|old| old.expires_at != new.expires_at)
        {
            return Err(Faults::one("#/expiresAt", "is in the past").into());
        }
        if !policy.is_enforced() {
            return Ok(());
        }
        let old = old.filter(|old| old.team == new.team);
        let Some(rules) = policy.of(new.team.as_str()) else {
            let asks_no_more = old.is_some_and(|old| {
                (&old.aks, &old.self_managed, &old.adopt)
                    == (&new.aks, &new.self_managed, &new.adopt)
            });
            let detail = format!(
                "the team '{}' has no policy, so it can create nothing; ask Fleetyard's operator to add it to policy.teams",
                new.team
            );
            return if asks_no_more {
                Ok(())
            } else {
                Err(Error::Policy(Faults::one("#/team", detail)))
            };
        };
        let tolerated = old.map(|old| breaches(rules, old)).unwrap_or_default();
        let mut faults = breaches(rules, new);
        faults.retain(|fault| !tolerated.contains(fault));
        faults.extend(self.excesses(rules, old, new).await?);
        if faults.is_empty() { Ok(()) } else { Err(Error::Policy(Faults(faults))) }
    }

    /// The team's lock is held until the request commits, so that requests at once are counted in turn.
    async fn excesses(
        &mut self,
        rules: &TeamPolicy,
        old: Option<&ClusterSpec>,
        new: &ClusterSpec,
    ) -> sqlx::Result<Vec<Fault>> {
        let is_counted = new.is_aks() || new.self_managed.is_some();
        let may_grow =
            old.is_none_or(|old| (&old.aks, &old.self_managed) != (&new.aks, &new.self_managed));
        if !is_counted || !may_grow || rules.max_clusters.or(rules.max_nodes).is_none() {
            return Ok(Vec::new());
        }
        db::lock_name(self.transaction, &format!("team {}", new.team)).await?;
        let (clusters, nodes, grows): (i64, i64, bool) = sqlx::query_as(
            "SELECT count(*) + 1, coalesce(sum(greatest(most_nodes(spec), seen_nodes(observed))), 0)::bigint + most_nodes($3),
                    most_nodes($3) > most_nodes($4)
             FROM clusters WHERE team = $1 AND name <> $2 AND spec ?| '{aks,selfManaged,adopt}'",
        )
        .bind(&new.team).bind(&new.name).bind(json!(new)).bind(json!(old))
        .fetch_one(&mut *self.transaction).await?;
        let pools =
            Path::dotted(if new.is_aks() { "aks.nodePools" } else { "selfManaged.nodePools" });
        let limits = [
            (
                "clusters",
                Path::dotted("team"),
                clusters,
                rules.max_clusters.filter(|_| old.is_none()),
            ),
            ("nodes", pools, nodes, rules.max_nodes.filter(|_| grows)),
        ];
        let excess = |(what, path, count, limit): (_, Path, i64, Option<u32>)| {
            limit.filter(|limit| count > i64::from(*limit)).map(|limit| {
                Fault::at(
                    &path,
                    format!("the team would have {count} {what}, and may have {limit}"),
                )
            })
        };
        Ok(limits.into_iter().filter_map(excess).collect())
    }
}

fn breaches(rules: &TeamPolicy, spec: &ClusterSpec) -> Vec<Fault> {
    let size_of =
        |root: &str, pool: &str| Path::dotted(root).child("nodePools").child(pool).child("vmSize");
    let footprint = match spec.kind() {
        Kind::Aks(aks) => {
            let references = [
                ("aks.network.subnetId", aks.network.subnet_id.as_ref()),
                ("aks.apiServer.privateDnsZoneId", aks.private_dns_zone()),
                (
                    "aks.identity.userAssignedId",
                    aks.identity.as_ref().map(|identity| &identity.user_assigned_id),
                ),
                ("aks.monitoring.workspaceId", aks.workspace()),
            ];
            Footprint {
                root: Path::dotted("aks"),
                group: aks.group_id(),
                location: &aks.location,
                tags: &aks.tags,
                has_entra: aks.entra.is_some(),
                sizes: aks
                    .node_pools
                    .iter()
                    .map(|(name, pool)| (size_of("aks", name.as_str()), &pool.vm_size))
                    .collect(),
                references: references
                    .into_iter()
                    .filter_map(|(path, id)| Some((Path::dotted(path), id?)))
                    .collect(),
            }
        }
        Kind::SelfManaged(own) => {
            let pools = own.node_pools.iter().map(|(name, pool)| {
                (size_of("selfManaged", name.as_str()), &pool.machines.vm_size)
            });
            Footprint {
                root: Path::dotted("selfManaged"),
                group: own.group_id(),
                location: &own.location,
                tags: &own.tags,
                has_entra: false,
                sizes: pools
                    .chain([(
                        Path::dotted("selfManaged.controlPlane.vmSize"),
                        &own.control_plane.vm_size,
                    )])
                    .collect(),
                references: own
                    .network
                    .vnet_id
                    .iter()
                    .map(|id| (Path::dotted("selfManaged.network.vnetId"), id))
                    .collect(),
            }
        }
        Kind::Adopting(id) | Kind::Arc(id) if !rules.may_create(id) => {
            let field = if spec.is_aks() { "adopt.resourceId" } else { "external.arcResourceId" };
            return vec![Fault::at(
                &Path::dotted(field),
                format!("{id} is outside the team's subscriptions and resource groups"),
            )];
        }
        _ => return Vec::new(),
    };
    rules.breaches(&footprint)
}
