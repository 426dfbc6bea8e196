//! Predicts when the pending members of a running rollout will start, for a reply that lists them.

use std::collections::HashMap;
use std::time::Duration;

use sqlx::PgConnection;

use super::RolloutPhase;
use super::forecast::{self, Work};
use super::member::{Member, MemberStatus};
use super::record::Record;
use super::tally::Tally;
use super::timing::{Estimate, Timing};
use crate::clusters::Clusters;
use crate::input::Timestamp;

/// A prediction reads every pending cluster, so a larger rollout gets none.
const MOST_PENDING: usize = 1000;

/// Returns when each pending member should start, if every pause is resumed at once. It returns
/// nothing unless some member must wait for a window or a time, or unless `members` has all that are
/// pending.
pub(super) async fn expected_starts(
    connection: &mut PgConnection,
    rollout: &Record,
    tally: &Tally,
    members: &[Member],
) -> sqlx::Result<HashMap<String, Timestamp>> {
    let mut starts = HashMap::new();
    let pending: Vec<_> =
        members.iter().filter(|member| member.status == MemberStatus::Pending).collect();
    if rollout.phase != RolloutPhase::Running
        || rollout.rolls_back
        || !(1..=MOST_PENDING).contains(&pending.len())
        || pending.len() < tally.with_status(MemberStatus::Pending)
    {
        return Ok(starts);
    }
    let ids: Vec<_> = pending.iter().map(|member| member.cluster_id).collect();
    let availability = Clusters::availability(connection, &ids).await?;
    let typical = typical_estimate(rollout, members);
    let schedule = rollout.schedule(tally);

    let now = Timestamp::now();
    let mut time = now;
    let mut has_wait = false;
    for (index, wave) in rollout.spec.waves.iter().enumerate() {
        let in_wave = pending.iter().filter(|member| member.is_in(index, MemberStatus::Pending));
        let work = in_wave.filter_map(|member| {
            let timing = Timing { wave, cluster: availability.get(&member.cluster_id)? };
            Some(Work { name: &member.name, timing, estimate: member.estimate.unwrap_or(typical) })
        });
        let work: Vec<_> = work.collect();
        let forecast = forecast::wave(&work, schedule.max_concurrent(index), now, time);
        has_wait |= forecast.has_wait;
        if let Some(period) = forecast.period() {
            time = period.end + wave.soak().unwrap_or(Duration::ZERO);
        }
        starts.extend(forecast.turns.into_iter().map(|(name, turn)| (name.to_owned(), turn.start)));
    }
    starts.retain(|_, start| has_wait && *start > now);
    Ok(starts)
}

/// Returns the estimate for a member that has not been planned yet.
fn typical_estimate(rollout: &Record, members: &[Member]) -> Estimate {
    let known: Vec<_> = members.iter().filter_map(|member| member.estimate).collect();
    let total: u64 = known.iter().map(|estimate| estimate.seconds).sum();
    Estimate {
        seconds: total.checked_div(known.len() as u64).unwrap_or_default(),
        is_disruptive: !rollout.spec.change.is_reversible()
            || known.iter().any(|estimate| estimate.is_disruptive),
        generation: 0,
    }
}
