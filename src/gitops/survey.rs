//! Observe, plan, check: the one path that both a job and its dry run take.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::plan::{Found, Planner};
use super::{
    Backend, Compliance, Configuration, Configurations, Deployed, Error, FluxName, Memory, Seen,
    Site, Status, Step, azure, config_path, native,
};
use crate::azure::Failure;
use crate::db::SecretRefs;
use crate::input::Scope;
use crate::jobs::Plan;

/// A cluster's configurations as Fleetyard knows them.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub wanted: &'a Configurations,
    pub secrets: &'a SecretRefs,
    pub memory: &'a Memory,
}

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub scope: &'a Scope,
    pub removed: &'a BTreeSet<FluxName>,
    pub confirm_prune: bool,
    /// Remove without waiting for the cluster.
    pub force: bool,
}

/// How the cluster stands.
pub enum Presence {
    Running {
        on_service_principal: bool,
    },
    /// Earlier steps of the same job make it.
    ToBeMade,
    Stopped(Failure),
    Gone(Failure),
}

impl Site<'_> {
    pub(super) async fn find(
        &self,
        name: &FluxName,
        deployed: &Deployed,
        wanted: Option<&Configuration>,
    ) -> Result<Found, Error> {
        match deployed.backend {
            Backend::Azure => azure::find(self, name).await,
            Backend::Native => {
                Ok(native::Live::read(self, name, deployed, wanted).await?.found(deployed))
            }
        }
    }
}

/// Also returns what was seen of Fleetyard's own configurations.
pub async fn survey(
    site: &Site<'_>,
    subject: Subject<'_>,
    goal: Goal<'_>,
    presence: &Presence,
) -> Result<(Plan<Step>, Memory), Error> {
    let asked: Vec<_> = subject
        .wanted
        .0
        .iter()
        .filter(|(name, _)| goal.scope.touches(&config_path(name)))
        .collect();
    let removed: Vec<_> =
        subject.memory.iter().filter(|(name, _)| goal.removed.contains(name)).collect();
    let is_running = matches!(presence, Presence::Running { .. });
    let mut found = BTreeMap::new();
    for (name, config) in asked.iter().filter(|_| is_running) {
        let deployed = subject.memory.get(name).cloned().unwrap_or_else(|| Deployed::new(config));
        found.insert(*name, site.find(name, &deployed, Some(config)).await?);
    }
    for (name, deployed) in removed.iter().filter(|_| is_running) {
        match site.find(name, deployed, None).await {
            Err(_) if goal.force => {}
            own => found.extend([(*name, own?)]),
        }
    }

    let mut planner = Planner {
        plan: Plan::default(),
        subject,
        goal,
        presence,
        resource: site.resource.as_ref(),
        found: &found,
    };
    let new_on = |backend| {
        asked
            .iter()
            .filter(|(name, config)| config.backend == backend && planner.seen(name).is_none())
            .map(|(_, config)| *config)
            .collect::<Vec<_>>()
    };
    let (on_azure, on_native) = (new_on(Backend::Azure), new_on(Backend::Native));
    if !on_azure.is_empty() {
        planner.plan.append(azure::prepare(site, presence).await?);
    }
    if !on_native.is_empty() {
        planner.plan.append(native::prepare(site, presence, &on_native).await?);
    }
    planner.remove(&removed);
    planner.apply(&asked);

    let seen = found.iter().filter_map(|(&name, found)| {
        let deployed = subject.memory.get(name)?.clone();
        let locked = subject.wanted.0.get(name).map_or(deployed.locked, |config| config.locked);
        Some((name.clone(), Deployed { seen: Some(found.seen.clone()), locked, ..deployed }))
    });
    Ok((planner.plan, seen.collect()))
}

/// A fresh look at the configurations in `scope`. What cannot be read is `unknown`.
pub async fn observe(
    site: &Site<'_>,
    memory: &Memory,
    scope: &Scope,
) -> Result<Memory, crate::azure::Error> {
    let mut fresh = Memory::new();
    for (name, deployed) in memory.iter().filter(|(name, _)| scope.touches(&config_path(name))) {
        let seen = match site.find(name, deployed, None).await {
            Ok(found) => found.seen,
            Err(Error::Azure(error @ crate::azure::Error::Budget { .. })) => return Err(error),
            Err(error) => {
                let last = deployed.seen.clone().unwrap_or(Seen {
                    shape: Value::Null,
                    broken: false,
                    status: Status::blank(Compliance::Unknown, ""),
                });
                Seen {
                    status: Status {
                        compliance: Compliance::Unknown,
                        message: Some(Failure::from(&error).message),
                        ..last.status
                    },
                    ..last
                }
            }
        };
        fresh.insert(name.clone(), Deployed { seen: Some(seen), ..deployed.clone() });
    }
    Ok(fresh)
}
