//! The state that a write keeps between moves. It is stored, so later releases must be able to read
//! it.

use serde::{Deserialize, Serialize};

use crate::azure::{Failure, Operation};
use crate::input::Timestamp;

/// The state that any step keeps from one move to the next.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct StepState {
    pub write: WriteState,
    pub began_at: Option<Timestamp>,
    /// When the current unbroken run of transient faults began.
    pub trouble_since: Option<Timestamp>,
    /// When the step asked Flux to sync, if its time had run out by then, as after a long outage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked_late_at: Option<Timestamp>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct WriteState {
    pub(super) phase: Phase,
    /// How many operations have failed. Only one that failed for a transient reason is tried again.
    pub(super) failed_attempts: u32,
    /// How many times Azure has asked for a resource provider to be registered.
    pub(super) registrations: u32,
    pub(super) pause: Option<Pause>,
    pub(super) trouble: Option<Trouble>,
}

impl WriteState {
    /// Whether Azure may be acting on the write.
    pub fn in_flight(&self) -> bool {
        self.phase.in_flight()
    }

    /// Whether Azure may have acted on the write, in this attempt or an earlier one.
    pub fn reached_azure(&self) -> bool {
        self.in_flight() || self.failed_attempts > 0
    }

    /// Whether Azure is known to have accepted the write.
    pub fn accepted(&self) -> bool {
        matches!(self.phase, Phase::Accepted(_) | Phase::Finished { .. })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum Phase {
    #[default]
    Unsent,
    Registering {
        asked: bool,
    },
    /// The write may or may not have arrived.
    Sent {
        at: Timestamp,
        was_broken: bool,
        /// The error that Azure answered with, if it answered. A 5xx may follow a write that took
        /// effect.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        answer: Option<String>,
    },
    Accepted(Accepted),
    /// A create failed, and Azure may still repair it.
    Mending {
        since: Timestamp,
        failure: Failure,
    },
    /// The operation succeeded, and the resource is still to be read.
    Finished {
        at: Timestamp,
    },
}

impl Phase {
    pub fn in_flight(&self) -> bool {
        !matches!(self, Self::Unsent | Self::Registering { .. })
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accepted {
    pub at: Timestamp,
    /// The operation to poll. It is `None` if the reply was lost or named no operation, or if Azure
    /// has forgotten it.
    pub operation: Option<Operation>,
    /// When the operation was last polled.
    pub asked_at: Timestamp,
    pub abort_tried: bool,
}

impl Accepted {
    pub fn new(at: Timestamp, operation: Option<Operation>) -> Self {
        Self { at, operation, asked_at: at, abort_tried: false }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pause {
    pub until: Timestamp,
    pub reason: String,
}

/// An error that keeps recurring, and when it first occurred.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Trouble {
    pub code: String,
    pub since: Timestamp,
}
