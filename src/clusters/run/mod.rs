//! Runs clusters' jobs: plans one, moves its steps, and records its end.

mod adopt;
mod aks;
mod conclude;
mod gitops;
mod handler;
mod intent;
mod journal;
mod locks;
mod plan;
mod self_managed;
