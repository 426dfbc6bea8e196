//! How many of a rollout's members have each combination of traits. Triggers keep the tally, so a
//! move or a list reads a few rows however many members there are.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;
use sqlx::{FromRow, PgConnection, PgExecutor};
use uuid::Uuid;

use super::member::{Member, MemberStatus};
use crate::input::Timestamp;

/// How many stored rows a tally may have beyond the fewest that could hold it.
const SPARE_ROWS: i64 = 20;

/// All that the schedule needs to know of a member. This is a stored format, which the SQL function
/// `traits_of` writes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Traits {
    pub wave: Option<i32>,
    pub status: MemberStatus,
    /// Whether the cluster still matches the selector.
    pub matches: bool,
    pub taken_over: bool,
    pub soaked: bool,
    pub soak_cut_short: bool,
    pub has_snapshot: bool,
    pub releases: Option<Vec<String>>,
    /// Whether the member has been forgotten, since its cluster was deleted. No reply shows such a
    /// member. It stays in the tally, because its wave must still pause, and a soak that it passed
    /// must still count.
    #[serde(default)]
    pub is_forgotten: bool,
}

impl Traits {
    pub fn is_in(&self, wave: usize) -> bool {
        self.wave == Some(wave as i32)
    }

    /// Whether a rollback would restore the member.
    pub fn is_still_changed(&self) -> bool {
        self.has_snapshot && self.status != MemberStatus::RolledBack
    }

    /// Whether the member has had the change, and its soak is not over.
    pub fn is_soaking(&self) -> bool {
        self.status == MemberStatus::Succeeded && !self.soaked && !self.taken_over
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    counts: BTreeMap<Traits, usize>,
    /// For each wave, when the last of its soaking members was changed.
    last_changes: BTreeMap<Option<i32>, Timestamp>,
    spare_rows: i64,
}

#[derive(FromRow)]
struct Group {
    rollout: Uuid,
    #[sqlx(json)]
    traits: Traits,
    members: i64,
    stored_rows: i64,
    last_change: Option<Timestamp>,
}

impl Tally {
    /// Tallies members that are in memory.
    pub fn of(members: &[Member]) -> Self {
        let mut tally = Self::default();
        for member in members {
            let traits = Traits {
                wave: member.wave,
                status: member.status,
                matches: member.fingerprint.is_some(),
                taken_over: member.taken_over,
                soaked: member.soaked,
                soak_cut_short: member.soak_cut_short,
                has_snapshot: member.snapshot.is_some(),
                releases: member.releases.clone(),
                is_forgotten: false,
            };
            tally.add(traits, 1, member.finished_at);
        }
        tally
    }

    pub(super) async fn read(db: impl PgExecutor<'_>, rollout: Uuid) -> sqlx::Result<Self> {
        Ok(Self::read_each(db, &[rollout]).await?.remove(&rollout).unwrap_or_default())
    }

    /// Reads the tallies of several rollouts. One that has never had a member is left out.
    pub(super) async fn read_each(
        db: impl PgExecutor<'_>,
        rollouts: &[Uuid],
    ) -> sqlx::Result<HashMap<Uuid, Self>> {
        let query = sqlx::query_as(
            "SELECT rollout, traits, sum(change)::bigint AS members, count(*) AS stored_rows,
                    (SELECT max(finished_at) FROM rollout_members AS member
                     WHERE member.rollout = tally.rollout AND wave = (traits ->> 'wave')::int
                       AND status = 'succeeded' AND NOT soaked AND NOT taken_over) AS last_change
             FROM rollout_tallies AS tally WHERE rollout = ANY($1) GROUP BY rollout, traits",
        );
        let groups: Vec<Group> = query.bind(rollouts).fetch_all(db).await?;
        let mut tallies = HashMap::<_, Self>::new();
        for Group { rollout, traits, members, stored_rows, last_change } in groups {
            let tally = tallies.entry(rollout).or_default();
            tally.spare_rows += stored_rows;
            if members > 0 {
                tally.spare_rows -= 1;
                tally.add(traits, members as usize, last_change);
            }
        }
        Ok(tallies)
    }

    fn add(&mut self, traits: Traits, members: usize, changed_at: Option<Timestamp>) {
        if let Some(time) = changed_at.filter(|_| traits.is_soaking()) {
            let last = self.last_changes.entry(traits.wave).or_insert(time);
            *last = time.max(*last);
        }
        *self.counts.entry(traits).or_default() += members;
    }

    /// Merges the stored rows if there are many. The caller must hold the rollout's lock.
    pub(super) async fn compact(
        &self,
        transaction: &mut PgConnection,
        rollout: Uuid,
    ) -> sqlx::Result<()> {
        if self.spare_rows <= SPARE_ROWS {
            return Ok(());
        }
        let statement = sqlx::query(
            "WITH old AS (DELETE FROM rollout_tallies WHERE rollout = $1 RETURNING traits, change)
             INSERT INTO rollout_tallies SELECT $1, traits, sum(change) FROM old GROUP BY traits HAVING sum(change) <> 0",
        );
        statement.bind(rollout).execute(transaction).await.map(drop)
    }

    pub(super) async fn delete(transaction: &mut PgConnection, rollout: Uuid) -> sqlx::Result<()> {
        let statement = sqlx::query("DELETE FROM rollout_tallies WHERE rollout = $1");
        statement.bind(rollout).execute(transaction).await.map(drop)
    }

    /// Counts the members whose traits pass the test.
    pub fn count(&self, test: impl Fn(&Traits) -> bool) -> usize {
        self.counts.iter().filter(|(traits, _)| test(traits)).map(|(_, count)| count).sum()
    }

    pub fn any(&self, test: impl Fn(&Traits) -> bool) -> bool {
        self.counts.keys().any(test)
    }

    pub fn with_status(&self, status: MemberStatus) -> usize {
        self.count(|member| member.status == status)
    }

    /// Returns how many members of the wave, or of the whole rollout, have each status.
    pub(super) fn by_status(&self, wave: Option<usize>) -> BTreeMap<MemberStatus, usize> {
        let mut counts = BTreeMap::new();
        for (member, count) in &self.counts {
            if !member.is_forgotten && wave.is_none_or(|wave| member.is_in(wave)) {
                *counts.entry(member.status).or_default() += count;
            }
        }
        counts
    }

    /// Returns the releases that have been pinned for the members whose traits pass the test.
    pub(super) fn releases(&self, test: impl Fn(&Traits) -> bool) -> BTreeSet<&str> {
        let members = self.counts.keys().filter(|traits| test(traits));
        members
            .filter_map(|member| member.releases.as_ref())
            .flatten()
            .map(String::as_str)
            .collect()
    }

    /// Returns when the last of the wave's soaking members was changed, if it has any.
    pub(super) fn last_change(&self, wave: usize) -> Option<Timestamp> {
        self.last_changes.get(&Some(wave as i32)).copied()
    }
}
