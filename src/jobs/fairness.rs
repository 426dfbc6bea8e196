//! Shares a replica's workers among lanes. The jobs that a rollout starts are one lane, and a team's
//! other jobs are another.
//!
//! A worker cannot be taken away from a running turn, and a turn lasts long if its cluster does not
//! answer. So a lane gets another worker only while it holds fewer workers than are free. One lane
//! can hold half of the workers, two lanes a third each, and so on, which leaves room for a lane
//! that has none.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use tokio::task::AbortHandle;

use super::{Lease, Queue};

/// Under a backlog, the lanes that have not been served get the first claim this often.
const UNSERVED_FIRST_INTERVAL: Duration = Duration::from_millis(50);

pub(super) struct Fairness {
    workers: usize,
    /// The lane of each turn that is running.
    turns: Vec<(String, AbortHandle)>,
    /// The lanes that have had a turn since every lane with a due job last had one.
    served: HashSet<String>,
    unserved_went_first_at: Instant,
    has_backlog: bool,
}

/// What the next claim may take.
struct Room {
    /// The lanes that hold their whole share.
    full_lanes: Vec<String>,
    /// How many jobs fit into the share of any other lane.
    jobs: usize,
}

impl Fairness {
    /// `most_for_one_lane` is how many turns a lane may hold while no other lane holds any.
    pub fn new(most_for_one_lane: usize) -> Self {
        Self {
            workers: 2 * most_for_one_lane,
            turns: Vec::new(),
            served: HashSet::new(),
            unserved_went_first_at: Instant::now(),
            has_backlog: false,
        }
    }

    /// Counts a turn against its lane until its task ends.
    pub fn count(&mut self, lane: String, turn: AbortHandle) {
        self.turns.push((lane, turn));
    }

    /// Whether the last claim took all that it had room for, so that more jobs may be due.
    pub fn has_backlog(&self) -> bool {
        self.has_backlog
    }

    /// Claims the longest due jobs that there is room for. Under a backlog, the lanes that have not
    /// been served go first at intervals, in case there are more lanes than workers.
    pub async fn claim(&mut self, queue: &Queue) -> sqlx::Result<Vec<Lease>> {
        let room = self.room();
        if room.jobs == 0 {
            return Ok(Vec::new());
        }
        let mut leases = Vec::new();
        if self.unserved_went_first_at.elapsed() >= UNSERVED_FIRST_INTERVAL {
            self.unserved_went_first_at = Instant::now();
            if self.has_backlog {
                let passed_over: Vec<_> =
                    self.served.iter().chain(&room.full_lanes).cloned().collect();
                leases = queue.claim_except(&passed_over, room.jobs).await?;
            }
            if leases.len() < room.jobs {
                self.served.clear();
            }
        }
        if leases.len() < room.jobs {
            leases.extend(queue.claim_except(&room.full_lanes, room.jobs - leases.len()).await?);
        }
        self.has_backlog = leases.len() == room.jobs;
        self.served.extend(leases.iter().map(|lease| lease.job.lane.clone()));
        Ok(leases)
    }

    fn room(&mut self) -> Room {
        self.turns.retain(|(_, turn)| !turn.is_finished());
        let free = self.workers - self.turns.len();
        let mut held: HashMap<&str, usize> = HashMap::new();
        for (lane, _) in &self.turns {
            *held.entry(lane.as_str()).or_default() += 1;
        }
        let full_lanes = held.iter().filter(|(_, turns)| **turns >= free);
        let most_held = held.values().copied().filter(|turns| *turns < free).max();
        Room {
            full_lanes: full_lanes.map(|(lane, _)| (*lane).to_owned()).collect(),
            // Each job that a lane takes adds one to what it holds, and takes one from what is free.
            jobs: (free - most_held.unwrap_or_default()).div_ceil(2),
        }
    }
}
