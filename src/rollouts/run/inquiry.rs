//! The questions that a rollout must put to Azure before it can go on. A move is one transaction and
//! calls nobody, so it ends with its questions, and the next move of the same turn has the answers.

use std::collections::HashMap;

use futures_util::{StreamExt, stream};
use uuid::Uuid;

use super::CLUSTERS_AT_ONCE;
use crate::azure::Remedy;
use crate::clusters::{self, ChangeTarget, Rehearsal};
use crate::input::KubernetesVersion;
use crate::rollouts::Rollouts;
use crate::rollouts::member::Member;
use crate::rollouts::record::Record;
use crate::rollouts::releases::Patches;

#[derive(Default)]
pub(super) struct Questions {
    /// The members whose releases are to be pinned.
    pub releases_of: Vec<Member>,
    /// The versions that the run has pinned already.
    pub pinned_versions: Vec<KubernetesVersion>,
    /// The members whose change is to be planned.
    pub rehearsals_of: Vec<Member>,
}

/// What Azure has said in this turn, by the cluster's id.
#[derive(Default)]
pub(super) struct Answers {
    pub releases: HashMap<Uuid, Result<Vec<String>, Unanswered>>,
    pub rehearsals: HashMap<Uuid, Result<Rehearsal, Unanswered>>,
}

/// Why a question about a cluster has no answer.
pub(in crate::rollouts) enum Unanswered {
    /// The cluster cannot take the change.
    Refused(String),
    /// The cause is temporary, so the question can be asked again.
    Later(String),
    /// Azure has refused to answer.
    Failed(String),
}

impl From<clusters::Error> for Unanswered {
    fn from(error: clusters::Error) -> Self {
        let cause = error.to_string();
        match error {
            clusters::Error::Azure(error) if error.remedy() != Remedy::Retry => Self::Failed(cause),
            clusters::Error::Azure(_) | clusters::Error::Database(_) => Self::Later(cause),
            _ => Self::Refused(cause),
        }
    }
}

impl Unanswered {
    /// Returns a cluster's rehearsal, or the kind of reason for which there is none.
    pub fn classify(
        outcome: Result<Option<Rehearsal>, clusters::Error>,
    ) -> Result<Rehearsal, Self> {
        outcome?
            .ok_or_else(|| Self::Later("the cluster is asleep, or is still being created".into()))
    }
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.releases_of.is_empty() && self.rehearsals_of.is_empty()
    }
}

impl Rollouts {
    pub(super) async fn ask(
        &self,
        rollout: &Record,
        questions: &Questions,
        answers: &mut Answers,
    ) -> sqlx::Result<()> {
        let unpinned: Vec<_> = questions.releases_of.iter().collect();
        answers
            .releases
            .extend(self.find_releases(rollout, &unpinned, &questions.pinned_versions).await);

        let mut changes = Vec::new();
        if !questions.rehearsals_of.is_empty() {
            let mut connection = self.clusters.pool.acquire().await?;
            for member in &questions.rehearsals_of {
                let earlier_attempt =
                    member.values_after_change(&mut *connection, rollout.id).await?;
                changes.push((
                    member,
                    self.change_for(&mut connection, rollout, member).await?,
                    earlier_attempt,
                ));
            }
        }
        let mut rehearsals = Vec::new();
        for (member, change, earlier_attempt) in &changes {
            rehearsals.push(async move {
                let target = ChangeTarget {
                    cluster_id: member.cluster_id,
                    cluster_name: &member.name,
                    earlier_attempt,
                };
                (
                    member.cluster_id,
                    Unanswered::classify(
                        self.clusters.rehearse(&rollout.mandate, target, change).await,
                    ),
                )
            });
        }
        let rehearsals: Vec<_> =
            stream::iter(rehearsals).buffer_unordered(CLUSTERS_AT_ONCE).collect().await;
        answers.rehearsals.extend(rehearsals);
        Ok(())
    }

    /// Returns the releases that each member would get now. A minor version that has a patch in `pinned`
    /// gets no newer one.
    pub(in crate::rollouts) async fn find_releases(
        &self,
        rollout: &Record,
        members: &[&Member],
        pinned: &[KubernetesVersion],
    ) -> HashMap<Uuid, Result<Vec<String>, Unanswered>> {
        let ids: Vec<_> = members.iter().map(|member| member.cluster_id).collect();
        let clusters = &self.clusters;
        if !rollout.spec.change.is_latest_patch() {
            let images = |id| async move {
                (id, clusters.latest_node_images(id).await.map_err(Unanswered::from))
            };
            return stream::iter(ids)
                .map(images)
                .buffer_unordered(CLUSTERS_AT_ONCE)
                .collect()
                .await;
        }
        let patch = |id| async move { (id, clusters.latest_patch(id).await) };
        let found: Vec<_> =
            stream::iter(ids).map(patch).buffer_unordered(CLUSTERS_AT_ONCE).collect().await;
        let offered = found.iter().filter_map(|(_, latest)| Some(latest.as_ref().ok()?.offered));
        let patches = Patches::common_to(offered.chain(pinned.iter().copied()));
        let target = |latest: clusters::LatestPatch| vec![patches.target_of(&latest).to_string()];
        found
            .into_iter()
            .map(|(id, latest)| (id, latest.map(target).map_err(Unanswered::from)))
            .collect()
    }
}
