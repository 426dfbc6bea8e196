//! Decides whether a round of the sweep lists its clusters or reads each one, and when the next
//! round begins. All durations are in Azure's time.

use std::time::Duration;

const SHORTEST_ROUND: Duration = Duration::from_secs(4);
/// Rounds are at most this far apart, as long as either listing or reading can afford it.
const LONGEST_ROUND: Duration = Duration::from_secs(24);
/// Rounds are at least this far apart while no watched operation is old enough to have succeeded.
/// Only a failure could be found then, so the list limit's burst is saved for later.
const UNHURRIED_ROUND: Duration = Duration::from_secs(12);
/// Fleetyard's share of the list limit sustains one page in this time.
const TIME_PER_PAGE: Duration = Duration::from_millis(1250);
/// One read in this time uses half of Fleetyard's share of the subscription's reads. Jobs need the
/// other half.
const TIME_PER_READ: Duration = Duration::from_millis(100);

pub(super) struct Situation {
    pub watched: u32,
    /// How many of the watched operations are old enough to have succeeded.
    pub may_have_succeeded: u32,
    /// How many pages the list of clusters had when it was last read.
    pub pages: u32,
    /// How many tokens are left in the list limit's bucket.
    pub list_tokens: f64,
}

impl Situation {
    /// Whether to read each watched cluster by itself instead of listing them all. Reading wins if
    /// it takes fewer requests, or if the list limit's burst is spent and reading is quicker.
    pub fn should_read_individually(&self) -> bool {
        let list_is_spent = self.list_tokens < f64::from(self.pages);
        self.watched < self.pages
            || (list_is_spent && TIME_PER_READ * self.watched < TIME_PER_PAGE * self.pages)
    }

    /// Returns the time from the start of this round, which made `requests` calls, to the next.
    pub fn period(&self, requests: u32) -> Duration {
        let sustainable = TIME_PER_PAGE * requests;
        match (self.may_have_succeeded, self.should_read_individually()) {
            (0, _) => sustainable.max(UNHURRIED_ROUND),
            (_, true) => {
                sustainable.clamp(SHORTEST_ROUND, LONGEST_ROUND).max(TIME_PER_READ * requests)
            }
            (_, false) => sustainable.clamp(SHORTEST_ROUND, LONGEST_ROUND),
        }
    }
}
