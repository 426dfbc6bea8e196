//! Snapshots of the planners: a spec and an observation go in, and steps come out.
//!
//! Set `FLEETYARD_TEST_UPDATE_SNAPSHOTS=1` to rewrite the files, and read their diff.

mod aks;
mod rollouts;
mod self_managed;

use std::fmt::Write;
use std::fs;

use fleetyard::jobs::{CheckStatus, Plan};
use serde::Serialize;
use serde_json::json;

use crate::harness::in_repository;

#[derive(Default)]
struct Snapshot(String);

impl Snapshot {
    /// Steps that run side by side share a number. Each step shows its stored form too.
    fn add<Step: Serialize>(&mut self, case: &str, plan: &Plan<Step>) {
        let out = &mut self.0;
        writeln!(out, "# {case}").unwrap();
        for (stage, number) in plan.stages.iter().zip(1..) {
            for step in stage {
                let mark = if step.preview.disruptive { " (disruptive)" } else { "" };
                writeln!(
                    out,
                    "{number}. {}{mark}\n     {}",
                    step.preview.summary,
                    json!(step.intent)
                )
                .unwrap();
                for change in step.preview.changes.iter().filter(|change| !change.from.is_null()) {
                    writeln!(out, "     {}: {} -> {}", change.path, change.from, change.to)
                        .unwrap();
                }
            }
        }
        for check in plan.checks.iter().filter(|check| check.status == CheckStatus::Failed) {
            writeln!(out, "refused: {}", check.code.as_deref().unwrap()).unwrap();
        }
        for warning in &plan.warnings {
            writeln!(out, "warning: {}", warning.code).unwrap();
        }
        out.push('\n');
    }

    #[track_caller]
    fn assert_matches(self, name: &str) {
        let file = in_repository(&format!("tests/snapshots/{name}.txt"));
        let now = format!("{}\n", self.0.trim_end());
        if std::env::var_os("FLEETYARD_TEST_UPDATE_SNAPSHOTS").is_some() {
            fs::write(&file, &now).unwrap();
        }
        let stored = fs::read_to_string(&file).unwrap();
        for (stored, now) in stored.split("\n\n").zip(now.split("\n\n")) {
            assert!(stored == now, "the plan was\n{stored}\n\nand is now\n{now}");
        }
        assert_eq!(stored.len(), now.len(), "the cases differ from those in {}", file.display());
    }
}
