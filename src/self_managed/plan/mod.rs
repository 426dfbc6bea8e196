//! Turns differences into steps. A job and its dry run both run this code, so they agree.

mod control_plane;
mod obstacles;
mod pools;
mod replacement;
mod restore;
mod source;
mod survey;

pub use self::survey::Findings;
use super::agent::Command;
use super::differences::{Difference, Remedy};
use super::members::Member;
use super::spec::EVERYWHERE;
use super::{BackupName, Condition, Memory, Note, Part, Step, Subject, spec_path};
use crate::input::{Path, Scope};
use crate::jobs::{Plan, StepPreview, Warning};
use crate::nodes::PoolName;

// The steps' durations, in seconds. They are estimates, since no recording of Azure covers them.
pub const SHORT_STEP_SECONDS: u64 = 10;
pub const MACHINE_SECONDS: u64 = 90;
const BOOT_SECONDS: u64 = 180;
const COMMAND_SECONDS: u64 = 30;
const START_OVER_HINT: &str =
    "Make a new cluster under another name, and move the workloads to it.";

/// What a job is to do, and what its request has confirmed.
pub struct Goal<'a> {
    pub scope: &'a Scope,
    pub action: Action,
    pub confirm_remove: bool,
    pub allow_replace: bool,
    /// Whether a drain deletes the pods that a disruption budget protects.
    pub force_upgrade: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// Removes the differences that are in scope.
    Converge,
    UpgradeNodeImages,
    RotateCertificates,
    Restore(Option<BackupName>),
}

struct Planner<'a> {
    plan: Plan<Step>,
    subject: Subject<'a>,
    goal: &'a Goal<'a>,
    /// The differences that the plan must remove.
    asked: Vec<Difference>,
    findings: Findings,
    /// The control plane's members that stay, as they will be after the steps so far.
    members: Vec<Member>,
    /// The highest number that a member has had, or gets in the steps so far.
    last_member: u32,
}

impl Subject<'_> {
    /// Whether a job may touch the field. Until a create has finished, any job may touch them all.
    fn is_in_scope(self, scope: &Scope, path: &Path) -> bool {
        !self.memory.is_built || scope.touches(path)
    }

    fn differences_in_scope(self, scope: &Scope) -> Vec<Difference> {
        // A change of any of these fields replaces members. If its job has failed and left a member
        // half made or half removed, a request that names the field again must clear that member away.
        let replaces_members = ["controlPlane", "linux", "kubernetesVersion"]
            .iter()
            .any(|field| scope.touches(&spec_path(field)));
        let is_left_over =
            |member: &Member| !member.exists || self.memory.unproven.contains(&member.number);
        let clears_members = replaces_members && self.members().iter().any(is_left_over);
        let is_asked_for = |difference: &Difference| {
            self.is_in_scope(scope, &difference.path)
                || (clears_members && difference.remedy == Remedy::Members)
        };
        self.differences().into_iter().filter(is_asked_for).collect()
    }

    /// Returns the pools that the plan may touch.
    fn pools_in_scope(self, goal: &Goal<'_>) -> Vec<PoolName> {
        let asked = self.differences_in_scope(goal.scope);
        let takes_all = matches!(goal.action, Action::UpgradeNodeImages | Action::Restore(_))
            || self.changes_members(goal, &asked);
        let parts = self.parts().into_iter().filter(|part| {
            takes_all
                || self.is_in_scope(goal.scope, &part.path())
                || asked
                    .iter()
                    .any(|difference| difference.part == *part && difference.remedy.replaces())
        });
        parts.filter_map(|part| part.pool().cloned()).collect()
    }

    /// Whether any member but the first will join the control plane, or any will leave it.
    fn changes_members(self, goal: &Goal<'_>, asked: &[Difference]) -> bool {
        let is_asked = |difference: &Difference| {
            difference.part.member().is_some()
                && (difference.remedy == Remedy::Members || difference.remedy.replaces())
        };
        self.spec.balancer().is_some()
            && match goal.action {
                Action::Converge => asked.iter().any(is_asked),
                Action::UpgradeNodeImages => true,
                Action::RotateCertificates => false,
                Action::Restore(_) => self.spec.control_plane.count > 1,
            }
    }

    /// Turns differences into steps, with no I/O.
    pub fn plan(self, goal: Goal<'_>, condition: &Condition, findings: Findings) -> Plan<Step> {
        let mut asked = self.differences_in_scope(goal.scope);
        let changes_members = self.changes_members(&goal, &asked);
        let mut memory: Memory = self.memory.clone();
        if changes_members {
            memory.take(Note::Joinable { pinned_pools: self.pinned_pools() });
        }
        let subject = Subject { memory: &memory, ..self };
        if changes_members || matches!(goal.action, Action::Restore(_)) {
            // A new member needs the whole network, whatever the request was about.
            let is_network = |difference: &Difference| {
                difference.remedy == Remedy::Write && !difference.part.is_machines()
            };
            asked.retain(|difference| !is_network(difference));
            asked.extend(subject.differences().into_iter().filter(is_network));
        }
        let mut members = subject.members();
        // A create waits for its first member, so the later steps can count on that member.
        members.iter_mut().for_each(|member| member.is_healthy |= subject.is_starting());
        let last_member =
            members.iter().map(|member| member.number).fold(memory.last_member, u32::max);
        let plan = Plan::default();
        let mut planner =
            Planner { plan, subject, goal: &goal, asked, findings, members, last_member };
        if let Some(error) = planner.obstacle(condition, changes_members) {
            return Plan::refused("cluster", error);
        }

        if !self.memory.is_built {
            planner.create_group_and_authority();
        }
        if changes_members && !self.memory.is_joinable {
            let step = Step::MakeJoinable { pinned_pools: memory.pinned_pools.clone() };
            planner.add_cluster_step(
                step,
                "update",
                "Prepare for several control-plane machines".into(),
                0,
            );
            if !self.nodes_use_balancer() && self.memory.is_built {
                let message = "The nodes will reach the API through a new internal load balancer. \
                               A machine that joined by node bootstrap knows only the first \
                               control-plane machine's address. Recreate it before that \
                               control-plane machine is replaced.";
                planner.plan.warn("NodesNeedNewAddress", message);
            }
        }
        match goal.action {
            Action::Converge | Action::UpgradeNodeImages => {
                planner.converge(condition, changes_members)
            }
            Action::RotateCertificates => planner.renew_certificates(),
            Action::Restore(name) => {
                if let Err(error) = planner.restore(name, condition) {
                    return Plan::refused("restore", error);
                }
            }
        }
        if !planner.plan.stages.is_empty() || !self.unrecorded_pools().is_empty() {
            planner.add_cluster_step(Step::Observe, "read", "Read the cluster's state".into(), 1);
        }
        planner.plan
    }
}

impl Planner<'_> {
    fn converge(&mut self, condition: &Condition, changes_members: bool) {
        let subject = self.subject;
        let is_building = !subject.memory.is_built;
        self.write_network();
        if is_building {
            self.start_control_plane();
            self.add_cluster_step(
                Step::AwaitApi,
                "wait",
                "Wait for the API server".into(),
                BOOT_SECONDS,
            );
            if let Some(backup) = self.findings.source {
                self.take_over(backup);
            }
            let summary = "Install the pod network, Azure's cloud provider and its disk driver";
            self.add_cluster_step(
                Step::InstallAddons,
                "create",
                summary.into(),
                SHORT_STEP_SECONDS,
            );
        }
        // A cluster that starts from a backup always sets the policy engine, because the deleted
        // cluster's `networkPolicy` may have been different.
        if self.is_asked_for(&Part::Machine, &Remedy::NetworkPolicy)
            || self.findings.source.is_some()
        {
            let verb = if subject.spec.network_policy { "Start" } else { "Stop" };
            self.add_cluster_step(
                Step::SetPolicy,
                "update",
                format!("{verb} enforcing NetworkPolicy"),
                SHORT_STEP_SECONDS,
            );
        }
        let replaced = self.replace_machines(changes_members);
        self.resize_pools(condition, &replaced);
        if self.is_asked_for(&Part::Machine, &Remedy::Schedule)
            || self.is_asked_for(&Part::BackupContainer, &Remedy::Write)
        {
            self.schedule_backups();
        }
        self.tag();
        self.add_warnings(is_building);
    }

    fn write_network(&mut self) {
        for stage in self.subject.stages() {
            self.write(&stage);
        }
    }

    /// Has the agent run a command on a member.
    fn run(&mut self, member: u32, command: Command, summary: String) {
        let machine = self.subject.id(&Part::machine(member));
        let step = Step::Run { member, command, serial: self.plan.stages.len() };
        self.plan.then(step, StepPreview::new("update", &machine, summary, COMMAND_SECONDS));
    }

    /// Whether the plan must apply this remedy to this part. A difference of the whole cluster,
    /// such as its schedule of backups, is filed under `Part::Machine`.
    fn is_asked_for(&self, part: &Part, remedy: &Remedy) -> bool {
        self.asked.iter().any(|difference| difference.part == *part && difference.remedy == *remedy)
    }

    /// Adds a step whose preview names the cluster, and not one of its resources in Azure.
    fn add_cluster_step(
        &mut self,
        step: Step,
        action: &'static str,
        summary: String,
        seconds: u64,
    ) {
        self.plan.then(step, StepPreview::new(action, self.subject.name, summary, seconds));
    }

    /// Returns the preview of a step on `part`. It lists the part's differences whose remedy
    /// `shows_change` accepts.
    fn preview(
        &self,
        part: &Part,
        action: &'static str,
        verb: &str,
        shows_change: impl Fn(&Remedy) -> bool,
    ) -> StepPreview {
        let resource =
            self.subject.grant(part).map_or_else(|| self.subject.id(part), |grant| grant.scope);
        let seconds = if part.is_machines() { MACHINE_SECONDS } else { SHORT_STEP_SECONDS };
        let changes = self
            .asked
            .iter()
            .filter(|difference| difference.part == *part && shows_change(&difference.remedy))
            .map(|difference| difference.change.clone());
        StepPreview::new(action, &resource, format!("{verb} {}", part.title()), seconds)
            .changing(changes.collect())
    }

    fn create_group_and_authority(&mut self) {
        let group = self.subject.spec.group_id();
        if !self.findings.group_exists {
            self.plan.then(
                Step::CreateGroup,
                StepPreview::new(
                    "create",
                    &group,
                    format!("Create resource group {}", group.name()),
                    1,
                ),
            );
        }
        if self.subject.memory.authority.is_none() {
            let summary = match self.findings.source {
                Some(_) => "Take over the deleted cluster's certificate authority",
                None => "Make the cluster's certificate authority",
            };
            self.add_cluster_step(Step::MakeAuthority, "create", summary.into(), 0);
        }
    }

    fn write(&mut self, parts: &[Part]) {
        let step = |part: &Part| {
            let exists = self.subject.resources.has(part);
            let (action, verb) = if exists { ("update", "Update") } else { ("create", "Create") };
            let preview = self.preview(part, action, verb, |remedy| *remedy == Remedy::Write);
            (Step::Write { part: part.clone() }, preview)
        };
        let steps: Vec<_> =
            parts.iter().filter(|part| self.is_asked_for(part, &Remedy::Write)).map(step).collect();
        self.plan.together(steps);
    }

    fn tag(&mut self) {
        let tag_name = |difference: &Difference| {
            if let Remedy::Tag(name) = &difference.remedy { Some(name.clone()) } else { None }
        };
        // A member that this plan removes cannot be tagged afterwards.
        let stays = |part: &Part| {
            part.member()
                .is_none_or(|number| self.members.iter().any(|member| member.number == number))
        };
        let step = |part: Part| {
            let names: Vec<_> = self
                .asked
                .iter()
                .filter(|difference| difference.part == part)
                .filter_map(tag_name)
                .collect();
            if names.is_empty() {
                return None;
            }
            let preview =
                self.preview(&part, "update", "Tag", |remedy| matches!(remedy, Remedy::Tag(_)));
            Some((Step::Tag { part, names }, preview))
        };
        let steps: Vec<_> =
            self.subject.parts().into_iter().filter(stays).filter_map(step).collect();
        self.plan.together(steps);
    }

    fn add_warnings(&mut self, is_building: bool) {
        let spec = self.subject.spec;
        let is_open = spec.api_server.allowed_cidrs.contains(&EVERYWHERE);
        let ranges = spec_path("apiServer.allowedCidrs");
        let sets_ranges = self.subject.is_in_scope(self.goal.scope, &ranges)
            && self.asked.iter().any(|difference| difference.path == ranges);
        let mut warn = |code, message: &str| self.plan.warnings.push(Warning::new(code, message));
        if sets_ranges && is_open && spec.has_public_api() {
            let message = "The API server is open to the whole internet. Set \
                           apiServer.allowedCidrs to limit who can reach it.";
            warn("ApiServerOpen", message);
        }
        if sets_ranges && !is_open {
            let message = "Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot \
                           manage the cluster's nodes.";
            warn("RouteToClusterNeeded", message);
        }
        if is_building && spec.backups.is_none() {
            let message = "The cluster has no backups, so it cannot be recovered if etcd loses \
                           its quorum. Set selfManaged.backups to turn them on.";
            warn("NoBackups", message);
        }
        if is_building && !spec.has_public_api() {
            let message = "The API server has a private address, so Fleetyard needs a route into \
                           the cluster's network.";
            warn("RouteToClusterNeeded", message);
        }
    }
}
