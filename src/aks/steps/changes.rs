//! Defines each change to a running cluster: how to tell that it is done, and what to send if not.

use serde_json::{Value, json};

use super::Context;
use super::edit::{Assessment, Edit, Verb};
use crate::aks::body::{added_pool, changed_cluster, changed_pool, stand_in_pool};
use crate::aks::companions::{sendable_cluster, sendable_pool};
use crate::aks::differences::{Difference, of_overrides, of_pool, of_settings, of_support_plan};
use crate::aks::fields::pool_path;
use crate::aks::observation::{
    highest_version, is_stopped, part, pool, running_version, working_system_pools,
};
use crate::azure::resource::{State, pools, provisioning_state};
use crate::azure::{Change, Failure};
use crate::input::{KubernetesVersion, Scope};

impl<'a> Context<'a> {
    fn edit<Assess>(
        &'a self,
        pool: Option<&str>,
        verb: Verb,
        activity: String,
        assess: Assess,
    ) -> Edit<'a, Assess>
    where
        Assess: Fn(&Value) -> Assessment,
    {
        Edit {
            context: self,
            pool: pool.map(String::from),
            verb,
            activity: format!("Azure is {activity}"),
            assess,
            replaced_pool: None,
        }
    }

    pub(super) fn update_cluster(&'a self, paths: &'a Scope, reimages: bool) -> impl Change {
        let activity = if reimages {
            "updating the cluster and reimaging its nodes"
        } else {
            "updating the cluster (usually 2 minutes)"
        };
        self.edit(None, Verb::Put, activity.into(), |cluster| {
            let mut differences = of_settings(self.wanted.cluster_settings(), cluster);
            differences.extend(of_overrides(self.wanted, cluster));
            differences.extend(of_support_plan(self.wanted, cluster));
            let body = sendable_cluster(changed_cluster(self.wanted, paths, cluster.clone()));
            Assessment::of(none_in(paths, &differences), Some(body))
        })
    }

    pub(super) fn update_pool(
        &'a self,
        name: &'a str,
        paths: &'a Scope,
        reimages: bool,
    ) -> impl Change {
        let verb = if reimages { "reimaging" } else { "updating" };
        // The pool's own path only marks an add or a delete that has failed. It names no field to write.
        let mut paths = paths.clone();
        paths.0.retain(|path| *path != pool_path(name));
        self.edit(Some(name), Verb::Put, format!("{verb} the pool {name}"), move |cluster| {
            let Some(profile) = pool(cluster, name) else { return pool_vanished(name) };
            let is_applied = none_in(&paths, &of_pool(self.wanted, name, profile));
            Assessment::of(
                is_applied,
                Some(sendable_pool(changed_pool(self.wanted, name, &paths, profile.clone()))),
            )
        })
    }

    pub(super) fn upgrade_control_plane(&'a self, to: KubernetesVersion) -> impl Change {
        self.edit(None, Verb::Put, format!("upgrading the control plane to {to}"), move |cluster| {
            let mut body = sendable_cluster(cluster.clone());
            upgraded(&cluster["properties"], to, |version| {
                body["properties"]["kubernetesVersion"] = version;
                body
            })
        })
    }

    pub(super) fn upgrade_cluster(&'a self, to: KubernetesVersion) -> impl Change {
        let activity = format!("upgrading the control plane and every pool to {to}");
        self.edit(None, Verb::Put, activity, move |cluster| {
            let mut body = sendable_cluster(cluster.clone());
            let control_plane = upgraded(&cluster["properties"], to, |version| {
                for index in 0..pools(cluster).len() {
                    body["properties"]["agentPoolProfiles"][index]["orchestratorVersion"] =
                        version.clone();
                }
                body["properties"]["kubernetesVersion"] = version;
                body
            });
            let every_pool = |version: fn(&Value) -> Option<KubernetesVersion>| {
                pools(cluster).iter().all(|profile| version(profile) >= Some(to))
            };
            Assessment {
                accepted: control_plane.accepted && every_pool(highest_version),
                reached: control_plane.reached && every_pool(running_version),
                body: control_plane.body,
            }
        })
    }

    pub(super) fn upgrade_pool(&'a self, name: &'a str, to: KubernetesVersion) -> impl Change {
        self.edit(
            Some(name),
            Verb::Put,
            format!("upgrading the pool {name} to {to}, a few nodes at a time"),
            move |cluster| {
                let Some(profile) = pool(cluster, name) else { return pool_vanished(name) };
                upgraded(profile, to, |version| {
                    let mut body = sendable_pool(profile.clone());
                    body["properties"]["orchestratorVersion"] = version;
                    body
                })
            },
        )
    }

    pub(super) fn upgrade_node_image(&'a self, name: &'a str, to: &'a str) -> impl Change {
        self.edit(
            Some(name),
            Verb::Post("upgradeNodeImageVersion"),
            format!("upgrading the node image of the pool {name}"),
            move |cluster| {
                let Some(profile) = pool(cluster, name) else { return pool_vanished(name) };
                let reached = profile["nodeImageVersion"] == to;
                Assessment {
                    accepted: reached || provisioning_state(profile) == "UpgradingNodeImageVersion",
                    reached,
                    body: Ok(None),
                }
            },
        )
    }

    pub(super) fn power(&'a self, on: bool) -> impl Change {
        let (action, state) = if on { ("start", "Starting") } else { ("stop", "Stopping") };
        self.edit(
            None,
            Verb::Post(action),
            format!("{} the cluster", state.to_lowercase()),
            move |cluster| {
                let accepted = provisioning_state(&cluster["properties"]) == state;
                Assessment { accepted, reached: is_stopped(cluster) != on, body: Ok(None) }
            },
        )
    }

    fn stand_in_for(&self, name: &str) -> String {
        self.wanted.stand_in_for(name, self.owner)
    }

    pub(super) fn add_pool(&'a self, name: &'a str, keep_count: bool) -> impl Change {
        let stand_in = self.stand_in_for(name);
        self.add(name.into(), move |cluster| {
            added_pool(self.wanted, name, cluster, &stand_in, keep_count)
        })
    }

    pub(super) fn add_stand_in(&'a self, name: &'a str) -> impl Change {
        let edit = self
            .add(self.stand_in_for(name), move |cluster| stand_in_pool(self.wanted, name, cluster));
        Edit { replaced_pool: Some(name), ..edit }
    }

    fn add(
        &'a self,
        name: String,
        profile: impl Fn(&Value) -> Option<Value> + Send + Sync,
    ) -> Edit<'a, impl Fn(&Value) -> Assessment + Send + Sync> {
        self.edit(
            Some(&name.clone()),
            Verb::Put,
            format!("adding the pool {name} (usually 3 minutes)"),
            move |cluster| {
                // If the pool exists but has failed, sending it back unchanged makes Azure try
                // again.
                match (pool(cluster, &name), profile(cluster)) {
                    (Some(existing), _) => {
                        Assessment::of(true, Some(sendable_pool(existing.clone())))
                    }
                    (None, Some(new)) => Assessment::of(false, Some(sendable_pool(new))),
                    (None, None) => pool_vanished(&name),
                }
            },
        )
    }

    pub(super) fn delete_pool(&'a self, name: &'a str, replacing: bool) -> impl Change {
        let edit = self.delete(name.into(), replacing.then(|| self.stand_in_for(name)));
        Edit { replaced_pool: replacing.then_some(name), ..edit }
    }

    pub(super) fn delete_stand_in(&'a self, name: &str) -> impl Change {
        self.delete(self.stand_in_for(name), self.wanted.pool(name).map(|_| name.into()))
    }

    /// Deletes a pool. `successor` is the pool that takes over its load, and must be ready first so
    /// that capacity does not fall.
    fn delete(
        &'a self,
        name: String,
        successor: Option<String>,
    ) -> Edit<'a, impl Fn(&Value) -> Assessment + Send + Sync> {
        self.edit(
            Some(&name.clone()),
            Verb::Delete,
            format!("draining and deleting the pool {name}"),
            move |cluster| {
                let state = |pool: &str| part(cluster, Some(pool)).map(State::among);
                let pool_state = state(&name);
                // A pool that is itself broken carries no load worth waiting for.
                let lacking = successor.as_ref().filter(|successor| {
                    state(successor) != Some(State::Succeeded)
                        && (pool_state != Some(State::Broken) || state(successor).is_none())
                });
                let cause = match lacking {
                    Some(successor) => Some(format!(
                        "the pool {successor}, which is to take over its pods, is not ready"
                    )),
                    None => working_system_pools(cluster)
                        .eq([name.as_str()])
                        .then(|| "no other system pool is ready".into()),
                };
                let body = cause.map_or(Ok(None), |cause| {
                    let message = format!("The pool {name} was not deleted, because {cause}.");
                    Err(Failure::new(
                        "PoolNotReady",
                        message,
                        "Check the cluster's other pools in Azure, and repair any that has failed. \
                         Then retry the job.",
                    ))
                });
                Assessment {
                    accepted: matches!(pool_state, None | Some(State::Deleting)),
                    reached: pool_state.is_none(),
                    body,
                }
            },
        )
    }
}

fn none_in(paths: &Scope, differences: &[Difference]) -> bool {
    !differences.iter().any(|difference| paths.includes(&difference.path))
}

/// Assesses an upgrade to `to`. The body never lowers the version, in case Azure has already
/// upgraded further by itself.
fn upgraded(
    part: &Value,
    to: KubernetesVersion,
    body_with: impl FnOnce(Value) -> Value,
) -> Assessment {
    Assessment {
        accepted: highest_version(part) >= Some(to),
        reached: running_version(part) >= Some(to),
        body: Ok(Some(body_with(json!(highest_version(part).max(Some(to)))))),
    }
}

fn pool_vanished(name: &str) -> Assessment {
    let failure = Failure::new(
        "PoolMissing",
        format!("The pool {name} was deleted while the job ran."),
        "Retry the job.",
    );
    Assessment { accepted: false, reached: false, body: Err(failure) }
}
