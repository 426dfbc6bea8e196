//! Works out when a change may start, given windows, freezes and how long it takes.

use std::ops::Range;
use std::time::Duration;

use super::window::{WEEK, Window};
use crate::input::Timestamp;

/// For this long after a window opens, a change may start even if too little of the window is left.
/// A job wakes a moment after the window opens, so a change that needs the whole window would
/// otherwise never start.
pub const GRACE: Duration = Duration::from_mins(10);
/// A window that does not open within this time counts as one that never opens.
const HORIZON: Duration = Duration::from_hours(5 * 366 * 24);
/// Windows repeat every week, and the offsets between their time zones every year. So windows that
/// have not been open together in this many weeks never will be.
const MAX_WEEKS_WITHOUT_OVERLAP: usize = 54;

type Period = Range<Timestamp>;

/// Everything that decides when a change may start.
#[derive(Clone, Debug, Default)]
pub struct Limits<'a> {
    /// The windows that must all be open, such as a cluster's and a rollout's.
    pub windows: Vec<&'a Window>,
    /// The periods that a change must not overlap.
    pub freezes: Vec<Period>,
    /// The earliest start that is allowed, whatever the windows say.
    pub not_before: Option<Timestamp>,
}

/// A time at which a change may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub starts: Timestamp,
    /// When the window closes. It is `None` if there is no window.
    pub closes: Option<Timestamp>,
    /// Whether the change is longer than the window, and so starts when the window opens.
    pub overruns: bool,
}

impl Limits<'_> {
    /// Returns the first time, from `now` on, at which a change that `takes` so long may start. It
    /// returns `None` if there is no such time within five years.
    ///
    /// A change may start if it would end before the window closes, and before a freeze begins.
    /// A change that no window is long enough for may start when the longest one opens.
    pub fn next_start(&self, now: Timestamp, takes: Duration) -> Option<Opening> {
        let mut earliest = self.not_before.map_or(now, |time| time.max(now));
        let horizon = earliest + HORIZON;
        let mut empty_weeks = 0;
        while empty_weeks < MAX_WEEKS_WITHOUT_OVERLAP {
            earliest = self.after_freezes(earliest, takes);
            if earliest > horizon {
                break;
            } else if self.windows.is_empty() {
                return Some(Opening { starts: earliest, closes: None, overruns: false });
            }
            let periods = self.open_periods(earliest - WEEK..earliest + WEEK * 2);
            let mut this_week = periods.iter().filter(|period| period.start < earliest + WEEK);
            let opening =
                this_week.find_map(|period| self.start_in(period, &periods, earliest, takes));
            if opening.is_some() {
                return opening;
            }
            empty_weeks += usize::from(periods.is_empty());
            earliest = earliest + WEEK;
        }
        None
    }

    /// Returns the first time in `period` at which the change may start. `periods` holds the open
    /// periods around it: a change that does not fit waits if a longer one comes within a week.
    fn start_in(
        &self,
        period: &Period,
        periods: &[Period],
        earliest: Timestamp,
        takes: Duration,
    ) -> Option<Opening> {
        let overruns = takes > length(period);
        let is_longer_and_soon = |other: &Period| {
            (period.start..period.start + WEEK).contains(&other.start)
                && length(other) > length(period)
        };
        if overruns && periods.iter().any(is_longer_and_soon) {
            return None;
        }
        let starts = self.after_freezes(earliest.max(period.start), takes);
        let is_in_time = period.end.since(starts) >= takes || starts <= period.start + GRACE;
        (is_in_time && starts < period.end).then_some(Opening {
            starts,
            closes: Some(period.end),
            overruns,
        })
    }

    /// Returns the first start from `time` on that keeps the whole change clear of the freezes.
    fn after_freezes(&self, mut time: Timestamp, takes: Duration) -> Timestamp {
        let is_in_the_way = |freeze: &Period, time: Timestamp| {
            time < freeze.end && (freeze.start <= time || freeze.start.since(time) < takes)
        };
        while let Some(freeze) = self.freezes.iter().find(|freeze| is_in_the_way(freeze, time)) {
            time = freeze.end;
        }
        time
    }

    /// Returns the periods in which every window is open.
    fn open_periods(&self, range: Period) -> Vec<Period> {
        let each = self.windows.iter().map(|window| window.periods(range.clone()));
        each.reduce(|left, right| overlaps(&left, &right)).unwrap_or_default()
    }
}

fn length(period: &Period) -> Duration {
    period.end.since(period.start)
}

fn overlaps(left: &[Period], right: &[Period]) -> Vec<Period> {
    let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
    let overlaps = pairs.map(|(left, right)| left.start.max(right.start)..left.end.min(right.end));
    overlaps.filter(|overlap| !overlap.is_empty()).collect()
}
