//! The lines about a job that several commands print: what it waits for, and what went wrong.

use super::output::Output;
use super::replies::{Job, JobError};

pub fn waiting_for(reason: &str) -> String {
    format!("waiting for: {reason}")
}

pub fn warnings_and_error(out: &Output, job: &Job) -> Vec<String> {
    let warnings = job.warnings.iter().map(|warning| out.warning(warning));
    warnings.chain(error_and_next_steps(out, job)).collect()
}

pub fn error_and_next_steps(out: &Output, job: &Job) -> Vec<String> {
    let Some(job_error) = &job.error else { return Vec::new() };
    let mut lines = error(out, job_error);
    if let Some(rollout) = job.started_by_rollout() {
        lines.push(format!(
            "to let the rollout retry it and go on: fleetyard rollouts resume {rollout}"
        ));
        let id = &job.id;
        lines.push(format!(
            "or to retry it at once, in or out of its window: fleetyard jobs retry {id}"
        ));
    } else if !job.is_rollout() {
        // The server does not retry a rollout's own job.
        lines.push(how_to_retry(&job.id));
    }
    lines
}

pub fn error(out: &Output, error: &JobError) -> Vec<String> {
    let code = out.style().red().apply_to(format!("{}:", error.code));
    let mut lines = vec![format!("{code} {}", error.message), format!("hint: {}", error.hint)];
    if let Some(id) = &error.azure_request_id {
        lines.push(format!("Azure's request id: {id}"));
    }
    lines
}

pub fn how_to_retry(job_id: &str) -> String {
    format!("to retry: fleetyard jobs retry {job_id}")
}
