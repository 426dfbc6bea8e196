//! Manages Azure Kubernetes Service (AKS) clusters.
//!
//! A job observes the cluster, lists how it differs from its spec, and plans the steps that remove
//! those differences. This module holds the spec, the planner and the steps. It has no SQL:
//! `clusters` stores everything, and steps report to it through [`Records`].

// Wildcard arms are denied, so that a new step or kind of difference must be handled in every
// match.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

pub mod amend;
pub mod attachments;
mod bill;
mod body;
mod companions;
mod condition;
mod differences;
pub mod fields;
mod import;
pub mod kubeconfig;
mod memory;
mod observation;
mod observe;
pub mod offers;
mod owner;
pub mod plan;
mod preflight;
#[expect(clippy::wildcard_enum_match_arm, reason = "it matches on JSON, whose variants are fixed")]
pub mod rancher;
mod spec;
mod steps;
mod supporting;
mod survey;
mod unmanaged;
mod version_advice;
mod version_support;
mod wanted;

pub use self::bill::{bill, bill_after};
pub use self::body::cluster_body;
pub use self::condition::{Breakage, Condition};
pub use self::differences::{Difference, differences};
pub use self::import::import;
pub use self::kubeconfig::{connect, kubeconfig};
pub use self::memory::{Memory, Note, Pending};
pub use self::observation::{KubeletIdentity, is_stopped, node_group, summarize};
pub use self::observe::{Workspace, latest_node_image, read_cluster};
pub use self::owner::{Owner, stopped_cluster_failure};
pub use self::preflight::check_readiness;
pub use self::spec::{
    AksSpec, Os, OsDiskType, Tier, changed_overrides, check_overrides, override_paths,
};
pub use self::steps::{Context, Records, Step};
pub use self::survey::{Goal, PlanOptions, Subject, survey, survey_delete};
pub use self::unmanaged::{
    Unmanaged, adoption_warning, list_paths, note_what_is_left_out, unmanaged,
};
pub use self::version_support::{Support, node_image_date};
pub use self::wanted::Wanted;
