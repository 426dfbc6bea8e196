//! The pools that a cluster will have at each moment of a plan.

use serde_json::{Value, json};

use crate::aks::body::{added_pool, changed_pool, cluster_body, stand_in_pool};
use crate::aks::seen::{node_count, pool};
use crate::aks::{Step, Subject};
use crate::azure::resource::{pools, text};
use crate::jobs::Plan;

pub(super) struct Forecast {
    /// The first is the present.
    moments: Vec<Vec<Value>>,
    pub added: Vec<Value>,
}

impl Forecast {
    pub fn of(subject: Subject, cluster: Option<&Value>, plan: &Plan<Step>) -> Self {
        let Subject { wanted, owner, .. } = subject;
        let mut future = cluster.cloned().unwrap_or_default();
        let mut forecast = Self { moments: vec![pools(&future).to_vec()], added: Vec::new() };
        for step in plan.intents() {
            let (name, profile) = match step {
                Step::CreateCluster if cluster.is_none() => {
                    forecast.added = pools(&cluster_body(wanted.spec, owner)).to_vec();
                    forecast.moments.push(forecast.added.clone());
                    continue;
                }
                Step::UpgradeControlPlane { to } => {
                    future["properties"]["currentKubernetesVersion"] = json!(to);
                    continue;
                }
                Step::UpgradePool { pool: name, .. }
                | Step::UpgradeNodeImage { pool: name, .. } => {
                    forecast.moments.push(with_pool(
                        &future,
                        name,
                        pool(&future, name).map(surging),
                    ));
                    continue;
                }
                Step::AddPool { pool, keep_count } => (
                    pool.clone(),
                    added_pool(wanted, pool, &future, &owner.stand_in_for(pool), *keep_count),
                ),
                Step::AddStandIn { pool } => {
                    (owner.stand_in_for(pool), stand_in_pool(wanted, pool, &future))
                }
                Step::UpdatePool { pool: name, paths } => (
                    name.clone(),
                    pool(&future, name)
                        .map(|profile| changed_pool(wanted, name, paths, profile.clone())),
                ),
                Step::DeletePool { pool, .. } => (pool.clone(), None),
                Step::DeleteStandIn { pool } => (owner.stand_in_for(pool), None),
                _ => continue,
            };
            if pool(&future, &name).is_none() {
                forecast.added.extend(profile.clone());
            }
            let next = with_pool(&future, &name, profile);
            future["properties"]["agentPoolProfiles"] = json!(next);
            forecast.moments.push(next);
        }
        forecast
    }

    /// The most that the plan needs beyond the present, given what one node of a pool takes.
    pub fn peak(&self, per_node: impl Fn(&Value) -> i64) -> i64 {
        let total = |pools: &Vec<Value>| {
            pools.iter().map(|pool| i64::from(node_count(pool)) * per_node(pool)).sum::<i64>()
        };
        self.moments.iter().map(total).max().unwrap_or(0) - total(&self.moments[0])
    }
}

fn with_pool(cluster: &Value, name: &str, profile: Option<Value>) -> Vec<Value> {
    let named = profile.map(|mut profile| {
        profile["name"] = name.into();
        profile
    });
    pools(cluster).iter().filter(|other| other["name"] != name).cloned().chain(named).collect()
}

/// With the extra nodes of an upgrade. Spot pools get none.
fn surging(profile: &Value) -> Value {
    let (count, surge) = (node_count(profile), text(&profile["upgradeSettings"]["maxSurge"]));
    let extra = match surge.strip_suffix('%').map(str::parse::<u32>) {
        _ if profile["scaleSetPriority"] == "Spot" => 0,
        Some(Ok(percent)) => (count * percent).div_ceil(100),
        _ => surge.parse().unwrap_or(1).min(count),
    };
    let mut profile = profile.clone();
    profile["count"] = (count + extra).into();
    profile
}
