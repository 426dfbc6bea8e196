//! How one round of the sweep looks at its clusters, and when the next begins. Times are Azure's.

use std::time::Duration;

const SHORTEST_ROUND: Duration = Duration::from_secs(4);
/// Kept to for as long as some way of looking can afford it.
const LONGEST_ROUND: Duration = Duration::from_secs(24);
/// While only a failure could have ended anything.
const UNHURRIED_ROUND: Duration = Duration::from_secs(12);
/// What our share of the list limit sustains.
const PER_PAGE: Duration = Duration::from_millis(1250);
/// Half of our share of the subscription's reads, which jobs need too.
const PER_READ: Duration = Duration::from_millis(100);

pub(super) struct Situation {
    pub watched: u32,
    /// Those of them that could have succeeded by now.
    pub ripe: u32,
    /// How long the list was when it was last read.
    pub pages: u32,
    /// What is left of the list limit's burst.
    pub list_tokens: f64,
}

impl Situation {
    /// Otherwise it lists them.
    pub fn reads_each(&self) -> bool {
        let list_is_spent = self.list_tokens < f64::from(self.pages);
        self.watched < self.pages
            || (list_is_spent && PER_READ * self.watched < PER_PAGE * self.pages)
    }

    /// From the start of this round, which made so many requests.
    pub fn period(&self, requests: u32) -> Duration {
        let sustainable = PER_PAGE * requests;
        match (self.ripe, self.reads_each()) {
            (0, _) => sustainable.max(UNHURRIED_ROUND),
            (_, true) => sustainable.clamp(SHORTEST_ROUND, LONGEST_ROUND).max(PER_READ * requests),
            (_, false) => sustainable.clamp(SHORTEST_ROUND, LONGEST_ROUND),
        }
    }
}
