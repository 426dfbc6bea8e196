//! Plans the control plane's members. They join and leave one at a time.
//!
//! A healthy member leaves only after its successor has a vote in etcd. A lost member leaves first,
//! since it counts towards the size of the quorum without helping to reach it.

use std::collections::BTreeSet;

use super::{BOOT_SECONDS, COMMAND_SECONDS, Planner, SHORT_STEP_SECONDS};
use crate::input::KubernetesVersion;
use crate::jobs::StepPreview;
use crate::self_managed::agent::Command;
use crate::self_managed::differences::Remedy;
use crate::self_managed::members::Member;
use crate::self_managed::steps::Boot;
use crate::self_managed::{Part, Step};

impl Planner<'_> {
    /// Creates the cluster's first member, unless Azure has it.
    pub(super) fn start_control_plane(&mut self) {
        if !self.is_asked_for(&Part::Machine, &Remedy::Write) {
            return;
        }
        let version = self.subject.spec.kubernetes_version;
        let first = self.members.remove(0);
        let zone = if first.exists { first.zone } else { self.emptiest_zone(&BTreeSet::new()) };
        let boot =
            self.findings.source.map_or(Boot::Init, |backup| Boot::Inherit { backup: backup.name });
        self.create_member(0, version, zone, boot);
    }

    pub(super) fn create_member(
        &mut self,
        number: u32,
        version: KubernetesVersion,
        zone: Option<String>,
        boot: Boot,
    ) {
        let part = Part::machine(number);
        let preview = self.preview(&part, "create", "Create", |remedy| *remedy == Remedy::Write);
        self.plan.then(
            Step::CreateMember { member: number, version, zone: zone.clone(), boot },
            preview,
        );
        self.members.push(Member {
            number,
            exists: true,
            is_running: true,
            is_healthy: true,
            version,
            zone,
        });
    }

    /// Takes the next number, and creates that member's interface.
    pub(super) fn create_interface(&mut self) -> u32 {
        self.last_member += 1;
        let part = Part::interface(self.last_member);
        let preview = self.preview(&part, "create", "Create", |_| false);
        self.plan.then(Step::Write { part }, preview);
        self.last_member
    }

    /// Returns the zone with the fewest members, not counting those that are `outdated`.
    pub(super) fn emptiest_zone(&self, outdated: &BTreeSet<u32>) -> Option<String> {
        let named = &self.subject.spec.control_plane.machines.zones;
        let zones = if named.is_empty() { &self.findings.zones } else { named };
        let load = |zone: &&String| {
            let there = self.members.iter().filter(|member| member.zone.as_ref() == Some(*zone));
            there.filter(|member| !outdated.contains(&member.number)).count()
        };
        zones.iter().min_by_key(load).cloned()
    }

    pub(super) fn member_numbers(&self) -> Vec<u32> {
        self.members.iter().map(|member| member.number).collect()
    }

    fn running_members(&self) -> Vec<u32> {
        self.members.iter().filter(|member| member.is_running).map(|member| member.number).collect()
    }

    /// Returns the newest healthy member, which is the one that runs commands.
    pub(super) fn newest_healthy_member(&self) -> u32 {
        self.members.iter().rfind(|member| member.is_healthy).map_or(0, |member| member.number)
    }

    /// Brings the control plane to the spec's count and to `version`, and replaces the members that
    /// are lost or `outdated`.
    pub(super) fn converge_members(
        &mut self,
        version: KubernetesVersion,
        mut outdated: BTreeSet<u32>,
    ) {
        while let Some(at) = self.members.iter().position(|member| !member.is_healthy) {
            self.remove_member_at(at);
        }
        outdated.extend(
            self.members
                .iter()
                .filter(|member| member.version < version)
                .map(|member| member.number),
        );
        let count = self.subject.spec.control_plane.count as usize;
        loop {
            let has_outdated = self.members.iter().any(|member| outdated.contains(&member.number));
            if self.members.len() > count {
                self.remove_member_at(self.next_to_leave(&outdated));
            } else if self.members.len() < count || has_outdated {
                self.add_member(version, self.emptiest_zone(&outdated));
            } else {
                return;
            }
        }
    }

    /// Returns the index of the member to remove next. It prefers an outdated member, then one in
    /// the fullest zone, and then the oldest.
    fn next_to_leave(&self, outdated: &BTreeSet<u32>) -> usize {
        let rank = |at: &usize| {
            let member = &self.members[*at];
            let neighbours = self.members.iter().filter(|other| other.zone == member.zone).count();
            (outdated.contains(&member.number), neighbours, std::cmp::Reverse(member.number))
        };
        (0..self.members.len()).max_by_key(rank).unwrap_or_default()
    }

    /// Plans a new member, from preparing etcd for it to the check that it holds etcd's data.
    fn add_member(&mut self, version: KubernetesVersion, zone: Option<String>) {
        let via = self.newest_healthy_member();
        let command = Command::PrepareJoin { members: self.member_numbers(), version };
        self.run(
            via,
            command,
            format!("Check etcd, and prepare it for a member of version {version}"),
        );
        self.add_cluster_step(Step::IssueToken, "create", "Issue a join token".into(), 1);
        let number = self.create_interface();
        self.create_member(number, version, zone, Boot::Join { via });
        self.await_member(number);
    }

    pub(super) fn await_member(&mut self, member: u32) {
        let title = Part::machine(member).title();
        self.add_cluster_step(
            Step::AwaitMember { member },
            "wait",
            format!("Wait for {title} to be Ready"),
            BOOT_SECONDS,
        );
        // The check comes last, since it is what makes the member count as joined.
        if self.subject.memory.schedule.is_some() {
            self.run(member, Command::Schedule, format!("Schedule backups on {title}"));
        }
        let healthy = self.members.iter().filter(|member| member.is_healthy);
        let command = Command::Check { members: healthy.map(|member| member.number).collect() };
        self.run(member, command, format!("Check that {title} holds etcd's data"));
    }

    /// Plans the removal of the member at this index in `members`.
    fn remove_member_at(&mut self, at: usize) {
        let member = self.members.remove(at);
        let number = member.number;
        let title = Part::machine(number).title();
        if member.is_healthy {
            let node = self.subject.member_name(number);
            let preview =
                StepPreview::new("drain", &node, format!("Drain {title}"), SHORT_STEP_SECONDS);
            let step = Step::Drain { nodes: vec![node], force: self.goal.force_upgrade };
            self.plan.then(step, preview.disruptive());
        } else if member.is_running && self.subject.memory.unproven.contains(&number) {
            self.run(number, Command::AbandonJoin, format!("End the join of {title}"));
        }
        // A healthy member takes itself out, so that it can stop its API server first.
        let runner = if member.is_healthy { number } else { self.newest_healthy_member() };
        let command = Command::Remove { member: number, members: self.member_numbers() };
        self.run(runner, command, format!("Take {title} out of etcd"));
        self.delete_member(number);
    }

    pub(super) fn delete_machine(&mut self, member: u32) {
        let part = Part::machine(member);
        let preview = self.preview(&part, "delete", "Delete", Remedy::replaces);
        self.plan.then(Step::Remove { id: self.subject.id(&part) }, preview.disruptive());
    }

    pub(super) fn delete_member(&mut self, member: u32) {
        self.delete_machine(member);
        let part = Part::interface(member);
        let preview = self.preview(&part, "delete", "Delete", |_| false);
        self.plan.then(Step::Remove { id: self.subject.id(&part) }, preview);
        let summary = format!("Remove the node of {}", Part::machine(member).title());
        self.add_cluster_step(Step::ForgetMember { member }, "delete", summary, 1);
    }

    pub(super) fn renew_certificates(&mut self) {
        for member in self.running_members() {
            let part = Part::machine(member);
            let summary =
                format!("Renew the certificates of {}, and restart its programs", part.title());
            let preview =
                StepPreview::new("update", &self.subject.id(&part), summary, COMMAND_SECONDS);
            let step =
                Step::Run { member, command: Command::Renew, serial: self.plan.stages.len() };
            self.plan.then(step, preview.disruptive());
        }
    }

    /// Gives every member the spec's schedule, and takes a backup to show that it works.
    pub(super) fn schedule_backups(&mut self) {
        let verb = if self.subject.spec.backups.is_some() { "Schedule" } else { "Stop" };
        for member in self.running_members() {
            let summary = format!("{verb} backups on {}", Part::machine(member).title());
            self.run(member, Command::Schedule, summary);
        }
        if self.subject.spec.backups.is_some() {
            self.run(self.newest_healthy_member(), Command::Backup, "Take a backup of etcd".into());
        }
        self.add_cluster_step(
            Step::RecordSchedule,
            "update",
            "Record the schedule of backups".into(),
            0,
        );
    }
}
