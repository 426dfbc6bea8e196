//! The steps of a self-managed cluster's job.
//!
//! Steps are stored with their job, so any replica can continue it. A step stores only its intent,
//! and builds its request when it runs.

mod commands;
mod drain;
mod guards;
mod members;
mod nodes;
mod replacement;
mod resources;
mod source;

use std::collections::BTreeSet;
use std::time::Duration;

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::agent::Command;
use super::{Authority, BackupName, Note, Observation, Part, Settings, Subject};
use crate::azure::group::{self, CreateGroup, DeleteGroup};
use crate::azure::{
    self, Azure, Change, Failure, Journal, Progress, Remedy, ResourceId, Session, StepState,
    WriteState, advance,
};
use crate::input::{KubernetesVersion, Path};
use crate::kubernetes::{self, Client, Reach};
use crate::nodes::PoolName;

/// How long a machine may take to boot and bring up its API server or node. This is in Azure's
/// time, which a simulator can speed up.
const TIMEOUT: Duration = Duration::from_mins(20);
const POLL_INTERVAL: Duration = Duration::from_secs(10);
/// The shortest timeout in real time, however fast a simulator runs.
const MIN_TIMEOUT: Duration = Duration::from_secs(3);

/// One step of a job. This is a stored format, so variants may be added, but none is ever removed
/// or given another name in JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    CreateGroup,
    MakeAuthority,
    /// Creates the part, repairs it, or grows it.
    Write {
        part: Part,
    },
    Tag {
        part: Part,
        names: Vec<String>,
    },
    AwaitApi,
    InstallAddons,
    IssueToken,
    /// Waits until the nodes of these pools, and one of the control plane's, are Ready.
    AwaitNodes {
        pools: Vec<PoolName>,
    },
    Drain {
        nodes: Vec<String>,
        /// Whether to delete the pods that a disruption budget protects.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        force: bool,
    },
    /// Deletes machines from a pool. `drained` are the nodes to uncordon if the step is
    /// interrupted.
    Shrink {
        pool: PoolName,
        instances: Vec<String>,
        drained: Vec<String>,
    },
    /// Deletes a pool. `drained` are the nodes to uncordon if the step is interrupted.
    RemovePool {
        pool: PoolName,
        drained: Vec<String>,
    },
    /// Deletes these Node objects, whose machines are gone.
    ForgetNodes {
        nodes: Vec<String>,
    },
    #[serde(rename = "look")]
    Observe,
    Remove {
        id: ResourceId,
    },
    /// Fails a delete if the cluster has machines that its plan did not know of.
    CheckMachinesGone,
    DeleteGroup {
        id: ResourceId,
    },
    /// Records that further members may join the control plane. Later steps then give the network
    /// what several members need.
    #[serde(rename = "allowPeers")]
    MakeJoinable {
        pinned_pools: BTreeSet<PoolName>,
    },
    CreateMember {
        member: u32,
        version: KubernetesVersion,
        zone: Option<String>,
        boot: Boot,
    },
    AwaitMember {
        member: u32,
    },
    /// Has the agent run a command. `serial` numbers the command within its job.
    Run {
        member: u32,
        command: Command,
        serial: usize,
    },
    PowerOff {
        member: u32,
    },
    /// Deletes the node of a member whose machine is gone, and forgets the member.
    ForgetMember {
        member: u32,
    },
    /// Deletes the nodes that a restore has brought back without their machines.
    #[serde(rename = "forgetStrangers")]
    ForgetNodesWithoutMachines,
    EndRestore,
    /// Takes away the role with which the first member has fetched a deleted cluster's backup.
    RevokeSource,
    /// Deletes the nodes and the add-ons that came with a deleted cluster's backup.
    ForgetPredecessor,
    UpdateAddons {
        version: KubernetesVersion,
    },
    /// Installs or removes what enforces NetworkPolicy, by the spec.
    SetPolicy,
    /// Records that the spec's schedule of backups is in force.
    RecordSchedule,
    /// Records which of a pool's machines are to be replaced. The next four steps replace one batch
    /// of them.
    MarkOutdated {
        pool: PoolName,
        version: KubernetesVersion,
        outdated: Outdated,
        causes: Vec<Path>,
    },
    /// Chooses the next batch of outdated machines, and adds the machines that replace them.
    Surge {
        pool: PoolName,
        version: KubernetesVersion,
    },
    /// Waits until the machines that `Surge` added are Ready nodes.
    AwaitSuccessors {
        pool: PoolName,
    },
    DrainBatch {
        pool: PoolName,
        force: bool,
    },
    RemoveBatch {
        pool: PoolName,
    },
}

/// How a member's machine gets its cluster. This is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Boot {
    /// Starts an empty cluster.
    Init,
    /// Joins the cluster through the API server of the member `via`.
    Join { via: u32 },
    /// Starts from one of the cluster's own backups.
    Restore { backup: BackupName },
    /// Starts a new cluster from one of the backups that `restoreFrom` names.
    Inherit { backup: BackupName },
}

/// Which of a pool's machines to replace. Those that an earlier job did not get to are always
/// replaced too, and all are replaced if the scale set's settings change. This is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Outdated {
    All,
    /// The machines whose nodes are not Ready, as the new machines of a failed attempt may be.
    #[serde(rename = "changed")]
    NotReady,
    /// The machines that have no node, because they are newer than a backup.
    Unregistered,
}

/// What steps record about their cluster.
#[async_trait]
pub trait Records: Send + Sync {
    /// Records that a resource is about to be sent to Azure.
    async fn claim(&self) -> sqlx::Result<()>;
    /// Seals and stores the certificate authority, unless the cluster already has one.
    async fn keep_authority(&self, authority: &Authority) -> sqlx::Result<()>;
    /// Returns the authority of the deleted cluster whose backups are in this container.
    async fn kept_authority(&self, container: &ResourceId) -> sqlx::Result<Option<Authority>>;
    async fn note(&self, note: Note) -> sqlx::Result<()>;
    async fn record_part(&self, part: &Part, resource: &Value) -> sqlx::Result<()>;
    async fn record_observation(&self, observation: Observation) -> sqlx::Result<()>;
    /// Gives up the cluster's claim on a resource group, and returns false. If that claim is the
    /// last one, this keeps it and returns true.
    async fn leave_group(&self, group: &ResourceId) -> sqlx::Result<bool>;
}

/// What a step needs in order to make one move.
pub struct Context<'a> {
    pub azure: &'a Azure,
    pub session: Session<'a>,
    pub journal: &'a dyn Journal,
    pub records: &'a dyn Records,
    pub subject: Subject<'a>,
    pub authority: Option<&'a Authority>,
    pub settings: &'a Settings,
    pub reach: Reach,
    pub installation: Uuid,
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Azure(#[from] azure::Error),
    #[error(transparent)]
    Kubernetes(#[from] kubernetes::Error),
    #[error("{}", .0.message)]
    Failed(Failure),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Azure(error.into())
    }
}

impl Step {
    /// Whether the step destroys something that may be in use.
    pub fn destroys(&self) -> bool {
        match self {
            Self::Drain { .. }
            | Self::Shrink { .. }
            | Self::RemovePool { .. }
            | Self::Remove { .. }
            | Self::PowerOff { .. }
            | Self::DrainBatch { .. }
            | Self::RemoveBatch { .. } => true,
            Self::Run { command, .. } => matches!(command, Command::Remove { .. }),
            Self::CreateMember { boot, .. } => matches!(boot, Boot::Restore { .. }),
            // These only clear away what is no longer in use.
            Self::ForgetNodes { .. }
            | Self::ForgetMember { .. }
            | Self::ForgetNodesWithoutMachines
            | Self::RevokeSource
            | Self::ForgetPredecessor
            | Self::DeleteGroup { .. } => false,
            Self::CreateGroup
            | Self::MakeAuthority
            | Self::Write { .. }
            | Self::Tag { .. }
            | Self::AwaitApi
            | Self::InstallAddons
            | Self::IssueToken
            | Self::AwaitNodes { .. }
            | Self::Observe
            | Self::CheckMachinesGone
            | Self::MakeJoinable { .. }
            | Self::AwaitMember { .. }
            | Self::UpdateAddons { .. }
            | Self::SetPolicy
            | Self::RecordSchedule
            | Self::EndRestore
            | Self::MarkOutdated { .. }
            | Self::Surge { .. }
            | Self::AwaitSuccessors { .. } => false,
        }
    }

    /// Whether the step may give this pool new machines.
    pub(super) fn adds_to(&self, name: &PoolName) -> bool {
        matches!(self, Self::Write { part: Part::Pool(pool) } | Self::Surge { pool, .. } if pool == name)
    }

    /// Returns the nodes to uncordon if the step breaks off.
    fn cordoned(&self, context: &Context<'_>) -> Vec<String> {
        if let Self::Drain { nodes, .. }
        | Self::Shrink { drained: nodes, .. }
        | Self::RemovePool { drained: nodes, .. } = self
        {
            nodes.clone()
        } else if let Self::DrainBatch { pool, .. } | Self::RemoveBatch { pool } = self {
            context.batch_nodes(pool)
        } else if let Self::Run { command: Command::Remove { member, .. }, .. } = self {
            vec![context.subject.member_name(*member)]
        } else {
            Vec::new()
        }
    }

    pub async fn advance(&self, context: &Context<'_>, state: &mut StepState) -> Progress {
        let now = context.journal.now();
        let so_far = now.since(*state.began_at.get_or_insert(now));
        let progress = if context.journal.canceled() && !state.write.in_flight() {
            Progress::Stopped
        } else {
            self.dispatch(context, &mut state.write, so_far)
                .await
                .unwrap_or_else(|error| context.progress_after_error(error, so_far))
        };
        let cordoned = self.cordoned(context);
        if matches!(progress, Progress::Stopped | Progress::Failed(_))
            && !cordoned.is_empty()
            && let Err(error) = context.cordon(&cordoned, false).await
        {
            tracing::warn!(%error, "cannot uncordon the nodes of a drain that broke off");
        }
        progress
    }

    async fn dispatch(
        &self,
        context: &Context<'_>,
        state: &mut WriteState,
        so_far: Duration,
    ) -> Result<Progress, Error> {
        let Context { azure, records, installation, subject, .. } = *context;
        Ok(match self {
            Self::CreateGroup => {
                let change = CreateGroup {
                    id: &subject.spec.group_id(),
                    location: &subject.spec.location,
                    tags: &subject.spec.tags,
                    installation,
                };
                context.apply(&change, state).await
            }
            Self::MakeAuthority => context.make_authority().await?,
            Self::Write { part } => context.write(part, state).await?,
            Self::Tag { part, names } => context.tag(part, names, state).await,
            Self::AwaitApi => context.client()?.version().await.map(|_| Progress::Done)?,
            Self::InstallAddons => context.install_addons().await?,
            Self::IssueToken => context.issue_token().await?,
            Self::AwaitNodes { pools } => context.await_nodes(pools, so_far).await?,
            Self::Drain { nodes, force } => context.drain(nodes, *force, so_far).await?,
            Self::Shrink { pool, instances, .. } => {
                let count = subject.spec.node_pools[pool].count.into();
                context.shrink(pool, instances, count, state).await
            }
            Self::RemovePool { pool, .. } => {
                let progress = context.remove(&subject.id(&Part::Pool(pool.clone())), state).await;
                if progress == Progress::Done {
                    records.note(Note::PoolRemoved(pool.clone())).await?;
                }
                progress
            }
            Self::ForgetNodes { nodes } => context.forget_nodes(nodes).await?,
            Self::Observe => context.observe().await?,
            Self::Remove { id } => {
                let progress = context.remove(id, state).await;
                if progress == Progress::Done && id.is_a(azure::kinds::STORAGE_CONTAINER) {
                    records.note(Note::BackupsDeleted).await?;
                }
                progress
            }
            Self::CheckMachinesGone => context.check_machines_gone().await?,
            Self::DeleteGroup { id } => {
                if state.in_flight() || records.leave_group(id).await? {
                    context.apply(&DeleteGroup { azure, id, installation }, state).await
                } else {
                    group::still_shared(id)
                }
            }
            Self::MakeJoinable { pinned_pools } => {
                // The first member may leave soon, and only it can say what version it has.
                if let Some(version) = subject.original_version() {
                    records.note(Note::OriginalVersion(version)).await?;
                }
                context.note(Note::Joinable { pinned_pools: pinned_pools.clone() }).await?
            }
            Self::CreateMember { member, version, zone, boot } => {
                context.create_member(*member, *version, zone.as_deref(), boot, state).await?
            }
            Self::AwaitMember { member } => context.await_member(*member, so_far).await?,
            Self::Run { member, command, serial } => {
                context.run(*member, command, *serial, state).await?
            }
            Self::PowerOff { member } => context.power_off(*member, state).await,
            Self::ForgetMember { member } => {
                context.forget_nodes(&[subject.member_name(*member)]).await?;
                records.note(Note::MemberRemoved(*member)).await?;
                context.observe().await?
            }
            Self::EndRestore => context.note(Note::Restoring(None)).await?,
            Self::ForgetNodesWithoutMachines => context.forget_nodes_without_machines().await?,
            Self::RevokeSource => context.revoke_source(state).await,
            Self::ForgetPredecessor => context.forget_predecessor().await?,
            Self::UpdateAddons { version } => context.update_addons(*version).await?,
            Self::SetPolicy => context.set_policy().await?,
            Self::RecordSchedule => {
                context.note(Note::Schedule(subject.spec.backups.clone())).await?
            }
            Self::MarkOutdated { pool, version, outdated, causes } => {
                context.mark_outdated(pool, *version, *outdated, causes).await?
            }
            Self::Surge { pool, version } => context.surge(pool, *version, state).await?,
            Self::AwaitSuccessors { pool } => context.await_successors(pool, so_far).await?,
            Self::DrainBatch { pool, force } => {
                context.drain(&context.batch_nodes(pool), *force, so_far).await?
            }
            Self::RemoveBatch { pool } => context.remove_batch(pool, state).await?,
        })
    }
}

impl Context<'_> {
    async fn apply(&self, change: &dyn Change, state: &mut WriteState) -> Progress {
        advance(self.session, change, self.journal, state).await
    }

    async fn note(&self, note: Note) -> Result<Progress, Error> {
        self.records.note(note).await?;
        Ok(Progress::Done)
    }

    async fn observe(&self) -> Result<Progress, Error> {
        let Self { azure, session, records, subject, authority, .. } = *self;
        let observation = subject.observe(azure, session, authority).await?;
        let observed = Subject { resources: &observation.resources, ..subject };
        for (name, pool) in observed.unrecorded_pools() {
            records.note(Note::Pool(name, pool)).await?;
        }
        records.note(Note::TagsRemoved(observed.tags_taken_out())).await?;
        records.record_observation(observation).await?;
        Ok(Progress::Done)
    }

    fn client(&self) -> Result<Client, kubernetes::Error> {
        self.subject.connect(self.azure, self.authority)
    }

    fn authority(&self) -> Result<&Authority, Failure> {
        self.authority.ok_or_else(|| {
            Failure::new(
                "AuthorityMissing",
                "The cluster has no certificate authority.",
                "Retry the job that creates the cluster.",
            )
        })
    }

    /// Returns a wait before the next attempt, or `None` once the step has timed out.
    fn wait(&self, so_far: Duration, reason: String) -> Option<Progress> {
        let pace = self.session.pace();
        (so_far < pace.real(TIMEOUT).max(MIN_TIMEOUT))
            .then(|| Progress::Wait { delay: pace.real(POLL_INTERVAL).max(so_far / 20), reason })
    }

    fn progress_after_error(&self, error: Error, so_far: Duration) -> Progress {
        match error {
            Error::Failed(failure) => Progress::Failed(failure),
            Error::Azure(error) if error.remedy() == Remedy::Retry => Progress::Wait {
                delay: self.session.retry_delay(&error, so_far),
                reason: error.waiting_for(),
            },
            Error::Azure(error) => Progress::Failed((&error).into()),
            Error::Kubernetes(error) if error.is_transient() => {
                let mut failure = Failure::from(&error);
                if failure.code == "ClusterUnreachable" {
                    failure.message = format!(
                        "Fleetyard gets no answer from {}. {}",
                        self.subject.endpoint().unwrap_or_default(),
                        failure.message
                    );
                    let hint = "Give Fleetyard a route to that address, and add Fleetyard's own \
                                address to apiServer.allowedCidrs; then retry the job. If both \
                                are in place, see the boot diagnostics of the control plane's \
                                machines.";
                    failure.hint = hint.into();
                }
                self.wait(so_far, format!("Another try. {}", failure.message))
                    .unwrap_or(Progress::Failed(failure))
            }
            Error::Kubernetes(error) => Progress::Failed((&error).into()),
        }
    }
}
