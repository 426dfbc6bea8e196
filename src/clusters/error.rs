use uuid::Uuid;

use super::order::Confirmations;
use crate::access::{Caller, Denied, Role};
use crate::azure;
use crate::input::{Faults, Name, Path, abbreviated_list};
use crate::jobs::{JobStatus, Preview};

/// Why a request was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no cluster called '{0}'")]
    ClusterNotFound(String),
    #[error("no backups are kept under the id {0}; the list of kept backups has the ids")]
    KeptBackupsNotFound(Uuid),
    #[error("there is no job {0}")]
    JobNotFound(String),
    #[error(transparent)]
    Denied(#[from] Denied),
    /// The caller is not an admin. The text completes the sentence "Only an admin can".
    #[error("Only an admin can {0}.")]
    AdminOnly(String),
    #[error(transparent)]
    Invalid(#[from] Faults),
    #[error("the team's policy forbids this: {0}")]
    Policy(Faults),
    #[error("the cluster's template forbids this: {0}")]
    SetByTemplate(Faults),
    #[error(
        "the template '{template}' is not open to the team '{team}'; ask an admin to add the team to it"
    )]
    TemplateClosed { template: Name, team: Name },
    #[error("there is no template called '{0}'")]
    TemplateNotFound(String),
    #[error("there is no version {1} of a template called '{0}'")]
    TemplateVersionNotFound(String, u32),
    #[error("the template is in use: {0}")]
    TemplateInUse(String),
    #[error(
        "the cluster has no maintenance window to wait for; set maintenance in its spec, or make \
         the change without waiting"
    )]
    NoMaintenanceWindow,
    #[error(
        "the resource has changed since you read it, or exists already; read it again, and then \
         repeat the request"
    )]
    PreconditionFailed,
    #[error("this Idempotency-Key was used for a different request; use a new key")]
    IdempotencyKeyReused,
    #[error("a cluster called '{0}' exists already; choose another name")]
    NameTaken(Name),
    #[error(
        "another cluster in Fleetyard already uses {0}; change that cluster, or name another resource"
    )]
    ResourceTaken(String),
    #[error("{0}")]
    GroupShared(String),
    #[error(
        "the cluster is protected from deletion; an admin must first set deletionProtection to \
         false, for example by applying the cluster's file with that value"
    )]
    DeletionProtected,
    #[error("the cluster is being deleted; wait for its delete job to end")]
    BeingDeleted,
    #[error(
        "the cluster has {0} unfinished jobs, which is the limit; wait for one to end, or cancel one"
    )]
    QueueFull(usize),
    #[error("{0}")]
    Busy(&'static str),
    #[error("{0}")]
    WrongKind(&'static str),
    /// A rollout's change does not apply to this cluster.
    #[error("{0}")]
    Unfit(String),
    #[error("the cluster has no Linux pool called '{0}'; status.nodePools lists its pools")]
    PoolNotFound(String),
    #[error(
        "the cluster is still being created, was never created, or is missing; its status says \
         which, and what to do"
    )]
    NotReady,
    #[error("the cluster is stopped; start it first")]
    Stopped,
    #[error("this {}, which must be confirmed ({}=true)", .0.consequence(), .0.parameter())]
    Unconfirmed(Destruction),
    #[error("the cluster has no Flux configuration called '{0}'")]
    ConfigurationNotFound(String),
    #[error(
        "Fleetyard does not manage the Flux configuration '{0}'; find it in the list of the \
         cluster's configurations, or have an admin adopt it"
    )]
    ConfigurationUnmanaged(String),
    #[error("the configuration has no kustomization called '{0}'")]
    KustomizationNotFound(String),
    #[error(
        "no Azure profile covers the subscription {0}, or the team's policy does not allow it; \
         check the id, or ask Fleetyard's operator"
    )]
    SubscriptionNotCovered(Uuid),
    #[error("{0}")]
    RegionNotFound(String),
    #[error("the job has already ended as {0}, so it cannot be canceled")]
    JobEnded(JobStatus),
    #[error("only a failed or canceled job can be retried, and this one is {0}")]
    NotRetryable(JobStatus),
    #[error("the job's cluster has been deleted")]
    ClusterGone,
    #[error(
        "the job cannot be retried, because the later job {0} has changed the same fields or done \
         the same work; send a new request instead"
    )]
    Superseded(Uuid),
    #[error(transparent)]
    Azure(#[from] azure::Error),
    #[error(transparent)]
    Kubernetes(#[from] crate::kubernetes::Error),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

impl Error {
    /// Whether the same request may succeed later, with nobody's help.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Busy(_) | Self::Database(_))
            || matches!(self, Self::Azure(error) if error.remedy() == azure::Remedy::Retry)
    }
}

/// Refuses a caller who is not an admin. `action` completes the sentence "Only an admin can".
pub(super) fn require_admin(caller: &Caller, action: impl Into<String>) -> Result<(), Error> {
    if caller.role == Role::Admin { Ok(()) } else { Err(Error::AdminOnly(action.into())) }
}

/// Something that a request destroys or undoes, and so must confirm.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Destruction {
    PoolRemoval(String),
    PoolReplacement(String),
    /// These machines of a self-managed cluster are replaced, such as "the control plane".
    MachineReplacement(String),
    /// A change of this field gives pools new nodes in place.
    Migration(Path),
    /// A missing cluster is made again without these settings, which its spec does not hold.
    Recreation(String),
    /// The workloads of this kustomization are deleted.
    Prune(String),
    /// This configuration is removed because the cluster's document no longer names it.
    ConfigurationRemoval(String),
    StopUnderProtection,
    OrphaningUnderProtection,
    /// These fields go back to what they were before these rollouts changed them.
    RolloutUndone {
        rollouts: Vec<String>,
        paths: Vec<String>,
    },
}

impl Destruction {
    pub(super) fn is_confirmed_by(&self, confirmations: Confirmations) -> bool {
        match self {
            Self::PoolRemoval(_) => confirmations.confirm_remove,
            Self::PoolReplacement(_)
            | Self::MachineReplacement(_)
            | Self::Migration(_)
            | Self::Recreation(_) => confirmations.allow_replace,
            Self::Prune(_) | Self::ConfigurationRemoval(_) => confirmations.confirm_prune,
            Self::StopUnderProtection | Self::OrphaningUnderProtection => {
                confirmations.confirm_protected
            }
            Self::RolloutUndone { .. } => confirmations.override_rollout,
        }
    }

    /// Returns the query parameter that confirms this destruction.
    fn parameter(&self) -> &'static str {
        match self {
            Self::PoolRemoval(_) => "confirmRemove",
            Self::PoolReplacement(_)
            | Self::MachineReplacement(_)
            | Self::Migration(_)
            | Self::Recreation(_) => "allowReplace",
            Self::Prune(_) | Self::ConfigurationRemoval(_) => "confirmPrune",
            Self::StopUnderProtection | Self::OrphaningUnderProtection => "confirmProtected",
            Self::RolloutUndone { .. } => "overrideRollout",
        }
    }

    fn consequence(&self) -> String {
        match self {
            Self::PoolRemoval(pool) => format!("removes the pool '{pool}' with its nodes"),
            Self::PoolReplacement(pool) => {
                format!("replaces the pool '{pool}' and restarts its pods")
            }
            Self::MachineReplacement(whose) => format!("replaces the machines of {whose}"),
            Self::Migration(path) => {
                format!("replaces nodes and restarts their pods, to change {path}")
            }
            Self::Recreation(lost) => {
                format!(
                    "creates the cluster again without these settings, which are not in its spec: \
                     {lost}"
                )
            }
            Self::Prune(name) => format!("deletes the workloads of the kustomization '{name}'"),
            Self::ConfigurationRemoval(name) => {
                format!("removes the configuration '{name}', since the document leaves it out")
            }
            Self::StopUnderProtection => "stops a cluster that has deletionProtection".into(),
            Self::OrphaningUnderProtection => {
                "orphans a cluster that has deletionProtection".into()
            }
            Self::RolloutUndone { rollouts, paths } => format!(
                "undoes the {} {} by setting {} back",
                if rollouts.len() == 1 { "rollout" } else { "rollouts" },
                abbreviated_list(rollouts.iter().map(String::as_str)),
                abbreviated_list(paths.iter().map(String::as_str)),
            ),
        }
    }

    /// Says in a dry run's plan that the real request would be refused without a confirmation.
    pub fn add_to_dry_run(&self, plan: &mut Preview) {
        let undoes_rollout = matches!(self, Self::RolloutUndone { .. });
        let code = if undoes_rollout { "RolloutUndone" } else { "DestructiveChange" };
        plan.warn(code, format!("This {}.", self.consequence()));
        if plan.confirmations.insert(self.parameter()) {
            let message = format!("This must be confirmed ({}=true).", self.parameter());
            plan.warn("ConfirmationMissing", message);
        }
    }
}
