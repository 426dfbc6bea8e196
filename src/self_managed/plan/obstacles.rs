//! Finds the reasons for which a job must not take even its first step.

use super::{Action, Planner, START_OVER_HINT};
use crate::jobs::JobError;
use crate::self_managed::differences::Remedy;
use crate::self_managed::members::Member;
use crate::self_managed::{Condition, Part, Subject, authority};

impl Planner<'_> {
    pub(super) fn obstacle(
        &self,
        condition: &Condition,
        changes_members: bool,
    ) -> Option<JobError> {
        let Subject { resources, memory, spec, .. } = self.subject;
        let address_holder = self.subject.api_address_holder();
        let is_restore = matches!(self.goal.action, Action::Restore(_));
        if matches!(condition, Condition::Lost) && !is_restore {
            return Some(JobError::new(
                "ControlPlaneLost",
                "The control plane's machines are gone, and the cluster's state with them.",
                self.recovery_hint(),
            ));
        } else if !memory.is_built && memory.authority.is_none() && self.subject.has_machines() {
            return Some(authority::lost().into());
        } else if (self.subject.has_control_plane() || is_restore)
            && !resources.has(&address_holder)
        {
            let message = format!(
                "Azure no longer has {}, whose address is in the API server's certificate.",
                address_holder.title()
            );
            return Some(JobError::new("ApiAddressLost", message, START_OVER_HINT));
        }
        if is_restore {
            return None;
        } else if let Some(error) = self.obstacle_to_machines(changes_members) {
            return Some(error);
        }
        if let Condition::Unreachable(error) = condition
            && self.asked.iter().any(|difference| difference.remedy == Remedy::Shrink)
        {
            return Some(JobError::new(
                error.code(),
                format!("Fleetyard cannot tell which nodes to remove, since {error}."),
                error.hint(),
            ));
        }
        self.asked.iter().find_map(|difference| {
            let name = difference.part.pool()?;
            if difference.remedy == Remedy::Remove && !self.goal.confirm_remove {
                return Some(JobError::new(
                    "RemovalNotConfirmed",
                    format!("The pool {name} has left the spec, and is still in Azure."),
                    "Make the change again, and confirm the removal (confirmRemove=true).",
                ));
            }
            let is_another_pool =
                memory.pools.get(name)?.obstacle_to(spec.node_pools.get(name)?).is_some();
            is_another_pool.then(|| {
                JobError::new(
                    "EarlierPoolRemains",
                    format!(
                        "An earlier pool called {name} is still in Azure, and cannot be changed \
                         into the pool in the spec."
                    ),
                    "Remove the pool from the spec, and let that job finish. Then add the pool \
                     again.",
                )
            })
        })
    }

    /// Says what to do about a cluster that has lost its state.
    fn recovery_hint(&self) -> &'static str {
        if self.subject.backups().is_empty() {
            START_OVER_HINT
        } else {
            "Have an admin restore the cluster from a backup."
        }
    }

    fn obstacle_to_machines(&self, changes_members: bool) -> Option<JobError> {
        let unconfirmed = self.asked.iter().find(|difference| difference.remedy == Remedy::Replace);
        if let Some(difference) = unconfirmed.filter(|_| !self.goal.allow_replace) {
            return Some(JobError::new(
                "ReplacementNotConfirmed",
                format!("A change of {} replaces {}.", difference.path, difference.part.title()),
                "Make the change again, and allow the replacement (allowReplace=true).",
            ));
        }
        let is_rotation = self.goal.action == Action::RotateCertificates;
        let is_about_members =
            changes_members || is_rotation || self.is_asked_for(&Part::Machine, &Remedy::Members);
        if self.subject.is_starting() || !is_about_members {
            return None;
        }
        if let Some((member, backup)) = self.subject.unfinished_restore() {
            return Some(JobError::new(
                "RestoreUnfinished",
                format!("The restore of the backup {backup} has not finished."),
                format!(
                    "Have an admin retry the restore. Leave the older control-plane machines off \
                     for as long as {} exists, since they would answer with different data.",
                    self.subject.member_name(member)
                ),
            ));
        }
        let (_, highest) = self.subject.control_plane_versions();
        let wanted = self.subject.spec.kubernetes_version;
        if changes_members && highest > wanted {
            return Some(JobError::new(
                "ControlPlaneAhead",
                format!(
                    "A control-plane machine runs Kubernetes {highest}, which is newer than the \
                     spec's {wanted}."
                ),
                format!("Kubernetes has no downgrade, so set kubernetesVersion to {highest}."),
            ));
        }
        let count =
            |test: fn(&Member) -> bool| self.members.iter().filter(|member| test(member)).count();
        let running = count(|member| member.is_running);
        let healthy = count(|member| member.is_healthy);
        let all = self.members.len();
        let health = self.subject.resources.health();
        let answers = health.is_none_or(|health| health.ready_members.is_some());
        if !answers && running * 2 <= all {
            return Some(JobError::new(
                "QuorumLost",
                format!(
                    "Only {running} of the control plane's {all} machines run, so etcd has no quorum."
                ),
                format!(
                    "Start the other machines in Azure. If they are gone: {}",
                    self.recovery_hint()
                ),
            ));
        }
        // A rotation goes ahead, because expired certificates may be why the members are unhealthy.
        (!is_rotation && (healthy == 0 || healthy * 2 < running)).then(|| {
            JobError::new(
                "ControlPlaneUnhealthy",
                format!(
                    "Only {healthy} of the control plane's {running} running machines are Ready."
                ),
                "Replacing that many machines could cost etcd its quorum. Repair the nodes that \
                 are not Ready; then retry the job.",
            )
        })
    }
}
