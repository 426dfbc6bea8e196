//! A rollout's change to one cluster. It is admitted by the same rules as a request, in the rollout's
//! own transaction, so that a crash cannot come between the job and the record of it.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sqlx::{Connection, PgConnection, PgExecutor};
use uuid::Uuid;

use super::admit::{Admission, Admitted, will_be_stopped};
use super::{Confirmations, Terms, enqueue, enqueue_refresh};
use crate::access::{Caller, Role};
use crate::clusters::order::{StoredOrder, Task};
use crate::clusters::record::{Record, columns};
use crate::clusters::spec::read_gitops;
use crate::clusters::{Clusters, Error, Phase};
use crate::events::{AuditEntry, audit};
use crate::gitops::{Compliance, FluxName, amend, config_path};
use crate::input::{KubernetesVersion, Scope};
use crate::jobs::Part;

type ByName = BTreeMap<FluxName, Value>;

/// A stored format. It may hold secrets, so it is stored sealed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Amendment {
    Gitops(ByName),
    GitopsPatch(ByName),
    KubernetesVersion(KubernetesVersion),
    NodeImages,
    /// Puts back the `earlier` configurations, if the cluster still has the `later` ones. Null is none.
    Restore {
        earlier: ByName,
        later: ByName,
    },
}

/// On whose authority a rollout changes clusters. A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mandate {
    pub caller: Caller,
    pub confirm_prune: bool,
}

pub struct Amended {
    pub job: Uuid,
    /// The configurations that it sets, as they were, with their secrets.
    pub earlier: ByName,
    pub later: ByName,
    /// The other configurations that were non-compliant already.
    pub ailing: Vec<String>,
}

impl Amendment {
    pub fn configurations(&self) -> Vec<&FluxName> {
        match self {
            Self::Gitops(all) | Self::GitopsPatch(all) | Self::Restore { earlier: all, .. } => {
                all.keys().collect()
            }
            Self::KubernetesVersion(_) | Self::NodeImages => Vec::new(),
        }
    }

    /// The cluster's new spec, unread, and the part of it that the job may touch.
    fn applied_to(&self, record: &Record) -> Result<(Value, Scope), Error> {
        let mut whole = json!(record.spec);
        let mut scope = Scope(self.configurations().into_iter().map(config_path).collect());
        match self {
            Self::KubernetesVersion(_) | Self::NodeImages if !record.spec.is_aks() => {
                return Err(Error::WrongKind("this applies to AKS clusters only"));
            }
            Self::KubernetesVersion(_) | Self::NodeImages => {}
            Self::Gitops(configs) => {
                for (name, config) in configs {
                    let (path, mut config) = (config_path(name), config.clone());
                    amend::complete_replacement(path.find(&whole), &mut config);
                    path.set(&mut whole, &config);
                }
            }
            Self::GitopsPatch(patches) => {
                if let Some(absent) =
                    patches.keys().find(|name| !record.spec.gitops.0.contains_key(name))
                {
                    return Err(Error::ConfigurationNotFound(absent.to_string()));
                }
                let patch = json!({"gitops": patches});
                json_patch::merge(&mut whole, &patch);
                amend::complete_patch(&record.spec.gitops, &mut whole["gitops"]);
                scope = Scope::named_by(&patch);
            }
            Self::Restore { earlier, later } => {
                if *later != self.shown_in(record) {
                    return Err(Error::WrongKind(
                        "its configuration has changed since the rollout",
                    ));
                }
                for (name, config) in earlier {
                    config_path(name).set(&mut whole, &amend::restored(config, &later[name]));
                }
            }
        }
        Ok((whole, scope))
    }

    fn shown_in(&self, record: &Record) -> ByName {
        self.configurations()
            .into_iter()
            .map(|name| (name.clone(), json!(record.spec.gitops.0.get(name))))
            .collect()
    }

    /// What admission will most likely say, found with no lock and no write.
    fn foresee(&self, record: &Record, mandate: &Mandate) -> Result<(), Error> {
        let (whole, scope) = self.applied_to(record)?;
        if record.idle_phase == Phase::Stopped {
            return Err(Error::Stopped);
        }
        let new = read_gitops(&whole)?;
        let consequences = amend::review(
            &record.spec.gitops,
            &new,
            &record.gitops,
            &scope,
            &scope,
            &Scope::default(),
        )?;
        if consequences.needs_admin {
            mandate.caller.require_role(Role::Admin)?;
        }
        let unconfirmed = consequences.pruned.into_iter().find(|_| !mandate.confirm_prune);
        unconfirmed.map_or(Ok(()), |name| Err(Error::PruneUnconfirmed(name)))
    }
}

impl Admission<'_> {
    /// None while the cluster is still being made.
    async fn amend_for_rollout(
        &mut self,
        record: Record,
        amendment: &Amendment,
        confirmations: Confirmations,
    ) -> Result<Option<Admitted>, Error> {
        let unfinished = self.unfinished_unless_deleting(&record).await?;
        let is_unseen = record.observed.is_none();
        if unfinished.iter().any(|job: &StoredOrder| is_unseen || job.order.task.provisions()) {
            return Ok(None);
        }
        let (whole, scope) = amendment.applied_to(&record)?;
        if is_unseen || !record.owned || record.idle_phase == Phase::Missing {
            return Err(Error::NotReady);
        } else if will_be_stopped(&record, &unfinished) {
            return Err(Error::Stopped);
        }
        Ok(Some(match amendment {
            Amendment::NodeImages => {
                self.act(record, Task::UpgradeNodeImages, confirmations).await?
            }
            Amendment::KubernetesVersion(version) => {
                self.patch(record, &json!({"aks": {"kubernetesVersion": version}}), confirmations)
                    .await?
            }
            _ => {
                let mut admitted =
                    self.respecify(record, &whole, &Value::Null, scope, confirmations).await?;
                admitted.order.task = Task::ApplyGitops;
                admitted
            }
        }))
    }
}

impl Clusters {
    /// The clusters that are expected to refuse their amendment, and why.
    pub async fn foresee(
        db: impl PgExecutor<'_>,
        mandate: &Mandate,
        amendments: &HashMap<Uuid, &Amendment>,
    ) -> sqlx::Result<HashMap<Uuid, Error>> {
        let query =
            sqlx::query_as(concat!("SELECT ", columns!(), " FROM clusters WHERE id = ANY($1)"));
        let records: Vec<Record> =
            query.bind(Vec::from_iter(amendments.keys())).fetch_all(db).await?;
        Ok(records
            .iter()
            .filter_map(|record| {
                Some((record.id, amendments[&record.id].foresee(record, mandate).err()?))
            })
            .collect())
    }

    /// None while the cluster is still being made. A refusal leaves the transaction as it was.
    pub async fn amend(
        &self,
        transaction: &mut PgConnection,
        mandate: &Mandate,
        (id, name): (Uuid, &str),
        amendment: &Amendment,
        part: Part<'_>,
    ) -> Result<Option<Amended>, Error> {
        let (caller, mut attempt) = (&mandate.caller, transaction.begin().await?);
        let record = Record::lock_by_id(&mut attempt, id)
            .await?
            .filter(|record| caller.teams.include(&record.spec.team));
        let record = record.ok_or_else(|| Error::ClusterNotFound(name.into()))?;
        let (named, mut revealed) = (amendment.configurations(), record.spec.gitops.clone());
        self.vault.reveal(&mut *attempt, id, &record.secrets, revealed.secrets()).await?;
        let earlier = named
            .iter()
            .map(|&name| (name.clone(), revealed.0.get(name).map(amend::with_secrets).into()));
        let earlier = earlier.collect();
        let ailing = record
            .non_compliant()
            .filter(|(name, _)| !named.contains(name))
            .map(|(name, _)| name.to_string())
            .collect();

        let confirmations =
            Confirmations { confirm_prune: mandate.confirm_prune, ..Confirmations::default() };
        let mut admission = Admission {
            transaction: &mut attempt,
            clusters: self,
            caller,
            terms: &Terms::default(),
        };
        let Some(admitted) = admission.amend_for_rollout(record, amendment, confirmations).await?
        else {
            return Ok(None);
        };
        let job = enqueue(&mut attempt, caller, &admitted, part).await?;
        let Admitted { record, order, .. } = &admitted;
        let rollout = if let Part::Member { rollout, .. } = part { Some(rollout) } else { None };
        let entry = AuditEntry {
            action: order.task.kind(),
            team: Some(&record.spec.team),
            cluster: Some((id, name)),
            job: Some(job),
            detail: json!({"rollout": rollout, "changed": order.changed}),
        };
        audit(&mut *attempt, &caller.actor, entry).await?;
        attempt.commit().await?;
        Ok(Some(Amended { job, earlier, later: amendment.shown_in(record), ailing }))
    }

    /// Those of the clusters whose create or adoption is unfinished.
    pub async fn being_made(db: impl PgExecutor<'_>, ids: &[Uuid]) -> sqlx::Result<HashSet<Uuid>> {
        let kinds = [Task::Create, Task::Adopt { protect: false }].map(Task::kind);
        let query = sqlx::query_scalar(
            "SELECT queue FROM jobs WHERE queue = ANY($1) AND kind = ANY($2) AND finished_at IS NULL",
        );
        query.bind(ids).bind(kinds).fetch_all(db).await.map(HashSet::from_iter)
    }

    /// Queues a fresh look. None if the cluster is gone.
    pub async fn look_again(
        transaction: &mut PgConnection,
        mandate: &Mandate,
        id: Uuid,
        part: Part<'_>,
    ) -> sqlx::Result<Option<Uuid>> {
        let record = Record::lock_by_id(transaction, id).await?;
        let Some(record) = record.filter(|record| mandate.caller.teams.include(&record.spec.team))
        else {
            return Ok(None);
        };
        enqueue_refresh(transaction, &mandate.caller, record, part).await.map(Some)
    }

    /// Whether it has been deleted, or is about to be.
    pub async fn is_leaving(transaction: &mut PgConnection, id: Uuid) -> sqlx::Result<bool> {
        let unfinished = StoredOrder::unfinished(&mut *transaction, id).await?;
        Ok(unfinished.iter().any(|job| job.order.task.removes_cluster())
            || Record::find(transaction, id).await?.is_none())
    }

    /// What the last look found wrong, beyond the configurations that were `ailing` before.
    pub async fn complaint(
        db: impl PgExecutor<'_>,
        id: Uuid,
        ailing: &[String],
    ) -> sqlx::Result<Option<String>> {
        let Some(record) = Record::find(db, id).await? else { return Ok(None) };
        if matches!(record.idle_phase, Phase::Failed | Phase::Missing) {
            return Ok(Some(format!("the cluster is {}", record.idle_phase)));
        }
        let newly = record.non_compliant().find(|(name, _)| !ailing.contains(&name.to_string()));
        Ok(newly.map(|(name, message)| format!("'{name}' is not compliant: {message}")))
    }
}

impl Record {
    /// With Flux's message.
    fn non_compliant(&self) -> impl Iterator<Item = (&FluxName, &str)> {
        self.gitops.iter().filter_map(|(name, deployed)| {
            let status = &deployed.seen.as_ref()?.status;
            (status.compliance == Compliance::NonCompliant)
                .then(|| (name, status.message.as_deref().unwrap_or_default()))
        })
    }
}
