//! Checks a spec against its team's policy. A cluster that already breaks a rule can still be
//! changed, unless the change makes the breach worse.

use serde_json::json;

use super::admission::Admission;
use crate::access::{ClusterFacts, Denied, Policy, Role, TeamPolicy};
use crate::aks::Tier;
use crate::azure::GroupName;
use crate::clusters::error::Error;
use crate::clusters::kind_spec::{External, KindSpec};
use crate::clusters::spec::ClusterSpec;
use crate::db;
use crate::input::{Fault, Faults, Labels, Path, Timestamp};

impl Admission<'_> {
    /// Checks `new` against the policy. Call this before `new` is stored.
    pub(super) async fn check_policy(
        &mut self,
        old: Option<&ClusterSpec>,
        new: &ClusterSpec,
    ) -> Result<(), Error> {
        let policy = self.clusters.policy.get();
        let no_labels = Labels::default();
        self.guard_reserved_labels(
            &policy,
            old.map_or(&no_labels, |old| &old.labels),
            &new.labels,
        )?;
        if new.expires_at.is_some_and(|time| time <= Timestamp::now())
            && old.is_none_or(|old| old.expires_at != new.expires_at)
        {
            return Err(Faults::one("#/expiresAt", "is in the past; give a later time").into());
        }
        if !policy.is_enforced() {
            return Ok(());
        }
        let in_same_team = old.filter(|old| old.team == new.team);
        let Some(rules) = policy.of(new.team.as_str()) else {
            let asks_no_more = in_same_team
                .is_some_and(|old| old.kind == new.kind || pools_path(&new.kind).is_none());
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
        let created_at = self.creation_time(old).await?;
        let mut faults = breaches(rules, new, created_at);
        if let Some(old) = old {
            faults = worsened(faults, rules, old, new, created_at);
            if self.caller.role != Role::Admin && pools_path(&new.kind).is_some() {
                faults.extend(rules.escapes(&old.labels, &new.labels));
            }
        }
        faults.extend(self.excesses(rules, in_same_team, new).await?);
        if faults.is_empty() { Ok(()) } else { Err(Error::Policy(Faults(faults))) }
    }

    fn guard_reserved_labels(
        &self,
        policy: &Policy,
        old: &Labels,
        new: &Labels,
    ) -> Result<(), Denied> {
        if self.caller.role == Role::Admin {
            return Ok(());
        }
        let keys = old.0.keys().chain(new.0.keys());
        let changed = keys.filter(|key| old.0.get(*key) != new.0.get(*key));
        // An admin wrote the template, so it may set a reserved label whoever orders it.
        let mut by_caller =
            changed.filter(|key| !self.is_from_template(&Path::dotted("labels").child(key)));
        let reserved = by_caller.find(|key| policy.is_reserved(key));
        reserved.map_or(Ok(()), |key| Err(Denied::ReservedLabel(key.clone())))
    }

    /// Returns when the stored cluster was created, or the present time for a new one.
    async fn creation_time(&mut self, stored: Option<&ClusterSpec>) -> sqlx::Result<Timestamp> {
        let Some(stored) = stored else { return Ok(Timestamp::now()) };
        let query = sqlx::query_scalar("SELECT created_at FROM clusters WHERE name = $1");
        query.bind(&stored.name).fetch_one(&mut *self.transaction).await
    }

    /// Returns a fault for each of the team's limits that `new` would exceed. The team's lock is
    /// held until the request commits, so that concurrent requests are counted one after another.
    async fn excesses(
        &mut self,
        rules: &TeamPolicy,
        old: Option<&ClusterSpec>,
        new: &ClusterSpec,
    ) -> sqlx::Result<Vec<Fault>> {
        let Some(pools) = pools_path(&new.kind) else { return Ok(Vec::new()) };
        let may_grow = old.is_none_or(|old| old.kind != new.kind);
        if !may_grow || rules.max_clusters.or(rules.max_nodes).is_none() {
            return Ok(Vec::new());
        }
        db::lock_name(self.transaction, &format!("team {}", new.team)).await?;
        // Two kinds of nodes count beyond the new spec's. An adopted pool may name no size, and then
        // counts as it was seen. And nodes that an earlier request gave up count until they are gone.
        let (clusters, nodes, grows): (i64, i64, bool) = sqlx::query_as(
            "WITH own AS (SELECT team, spec, observed FROM clusters WHERE name = $2),
             others AS (
                 SELECT clusters, nodes FROM team_usage WHERE team = $1
                 UNION ALL
                 SELECT -1, -nodes FROM own, counted_nodes(spec, observed) AS nodes
                 WHERE team = $1 AND nodes IS NOT NULL),
             seen (path, nodes) AS (
                 SELECT ARRAY['aks', 'nodePools', pool ->> 'name'], (pool ->> 'count')::int
                 FROM own, jsonb_path_query(observed, '$.properties.agentPoolProfiles[*]') AS pool
                 UNION ALL
                 SELECT ARRAY['selfManaged', 'nodePools', substr(key, length('pool-') + 1)], (value #>> '{sku,capacity}')::int
                 FROM own, jsonb_each(nullif(observed, 'null')) WHERE starts_with(key, 'pool-')),
             beyond_spec AS (
                 SELECT CASE WHEN NOT wanted ?| '{count,autoscaling}' THEN nodes
                             WHEN NOT stored ?| '{count,autoscaling}' THEN 0
                             ELSE greatest(0, nodes - greatest(0, coalesce(wanted #> '{autoscaling,max}', wanted -> 'count')::int,
                                                               coalesce(stored #> '{autoscaling,max}', stored -> 'count')::int))
                        END AS nodes
                 FROM seen, LATERAL (SELECT $3::jsonb #> path, $4::jsonb #> path) AS pool (wanted, stored))
             SELECT coalesce(sum(clusters), 0)::bigint + 1,
                    coalesce(sum(nodes), 0)::bigint + most_nodes($3) + (SELECT coalesce(sum(nodes), 0) FROM beyond_spec),
                    most_nodes($3) > most_nodes($4)
             FROM others",
        )
        .bind(&new.team)
        .bind(&new.name)
        .bind(json!(new))
        .bind(json!(old))
        .fetch_one(&mut *self.transaction)
        .await?;
        let max_clusters = rules.max_clusters.filter(|_| old.is_none());
        let max_nodes = rules.max_nodes.filter(|_| grows);
        let faults = [
            excess(&Path::dotted("team"), clusters, "clusters", "maxClusters", max_clusters),
            excess(&pools, nodes, "nodes", "maxNodes", max_nodes),
        ];
        Ok(faults.into_iter().flatten().collect())
    }
}

/// Returns a fault at `path` if `count` is over the `limit` that the policy's `rule` sets.
fn excess(path: &Path, count: i64, what: &str, rule: &str, limit: Option<u32>) -> Option<Fault> {
    let limit = limit.filter(|limit| count > i64::from(*limit))?;
    let detail = format!(
        "the team would have {count} {what}, and may have {limit}; use fewer, or ask Fleetyard's \
         operator to raise its {rule}"
    );
    Some(Fault::at(path, detail))
}

/// Returns the path of the spec's pools, if its kind counts against the team's limits. The SQL
/// function `counted_nodes` must know each such kind.
fn pools_path(kind: &KindSpec) -> Option<Path> {
    match kind {
        KindSpec::Aks(_) | KindSpec::Adopt(_) => Some(Path::dotted("aks.nodePools")),
        KindSpec::SelfManaged(_) => Some(Path::dotted("selfManaged.nodePools")),
        KindSpec::External(_) | KindSpec::Discovered(_) => None,
    }
}

/// Returns those of the new spec's `faults` that the change from `old` causes or makes worse.
fn worsened(
    mut faults: Vec<Fault>,
    rules: &TeamPolicy,
    old: &ClusterSpec,
    new: &ClusterSpec,
    created_at: Timestamp,
) -> Vec<Fault> {
    let mut tolerated = breaches(rules, old, created_at);
    if old.team != new.team {
        // A move to another team is checked as a create, except that resource groups cannot be renamed.
        let names = facts(old, created_at).map(|facts| facts.fields_naming_own_groups());
        let names = names.unwrap_or_default();
        tolerated.retain(|fault| names.contains(&fault.path()));
    } else if old.deletion_protection {
        // Protection that is already on is no fault of this request, since only an admin can turn it off.
        faults.retain(|fault| fault.pointer != "#/deletionProtection");
    }
    if old.expires_at.is_some_and(|old| new.expires_at.is_none_or(|new| new > old)) {
        tolerated.retain(|fault| fault.pointer != "#/expiresAt");
    }
    faults.retain(|fault| !tolerated.contains(fault));
    faults
}

fn breaches(rules: &TeamPolicy, spec: &ClusterSpec, created_at: Timestamp) -> Vec<Fault> {
    if let Some(facts) = facts(spec, created_at) {
        return rules.breaches(&facts);
    }
    // For a cluster that Fleetyard does not create, only the subscription and the group can be checked.
    let (field, id) = match &spec.kind {
        KindSpec::Adopt(adoption) => ("adopt.resourceId", &adoption.resource_id),
        KindSpec::External(External::ArcResourceId(id)) => ("external.arcResourceId", id),
        KindSpec::Aks(_)
        | KindSpec::SelfManaged(_)
        | KindSpec::External(External::Kubeconfig(_))
        | KindSpec::Discovered(_) => return Vec::new(),
    };
    if rules.may_create(id) {
        return Vec::new();
    }
    let detail = format!(
        "{id} is outside the team's subscriptions and resource groups; choose another team, or \
         ask Fleetyard's operator to allow it"
    );
    vec![Fault::at(&Path::dotted(field), detail)]
}

/// Returns what the rules look at, if the spec describes a cluster that Fleetyard can create.
fn facts(spec: &ClusterSpec, created_at: Timestamp) -> Option<ClusterFacts<'_>> {
    let (footprint, has_private_api_server) = match &spec.kind {
        KindSpec::Aks(aks) => {
            (aks.footprint(), aks.api_server.as_ref().is_some_and(|server| server.private))
        }
        KindSpec::SelfManaged(self_managed) => {
            (self_managed.footprint(), !self_managed.has_public_api())
        }
        KindSpec::Adopt(_) | KindSpec::External(_) | KindSpec::Discovered(_) => return None,
    };
    let aks = spec.kind.as_aks();
    let pools = aks.into_iter().flat_map(|aks| &aks.node_pools);
    let pool_versions = pools.filter_map(|(name, pool)| {
        let path = Path::dotted("aks.nodePools").child(name.as_str()).child("kubernetesVersion");
        Some((path, pool.kubernetes_version?))
    });
    Some(ClusterFacts {
        footprint,
        labels: &spec.labels,
        template: spec.template.as_ref().map(|template| template.name.as_str()),
        deletion_protection: spec.deletion_protection,
        lifetime: spec.expires_at.map(|time| time.since(created_at)),
        has_private_api_server,
        tier: aks.map(|aks| aks.tier.unwrap_or(Tier::Free).as_str()),
        node_group: aks.and_then(|aks| aks.node_resource_group.as_ref()).map(GroupName::as_str),
        version: spec.kubernetes_version(),
        pool_versions: pool_versions.collect(),
    })
}
