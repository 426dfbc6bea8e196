//! The ways in which a request can fail, and what to tell the user about each.

use reqwest::StatusCode;
use url::Url;

use super::replies::{Problem, Text};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot reach Fleetyard at {server}: {cause}. Set its URL with --server or FLEETYARD_URL"
    )]
    Unreachable { server: Url, cause: String },
    #[error("{}", describe_refusal(*.status, .problem))]
    Refused { status: StatusCode, problem: Problem },
    #[error("the server answered {status}, but not with a Fleetyard reply; check --server")]
    NotFleetyard { status: StatusCode },
    /// The reply is JSON, but a field is missing or has the wrong type.
    #[error(
        "cannot read the server's reply: {cause}; check --server, and use the same version of \
         fleetyard as the server"
    )]
    UnexpectedReply { cause: serde_json::Error },
}

impl Error {
    pub fn has_code(&self, code: &str) -> bool {
        matches!(self, Self::Refused { problem, .. } if &*problem.code == code)
    }

    /// Whether the same request may succeed later, as it does after a server restarts.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable { .. } => true,
            Self::Refused { status, .. } | Self::NotFleetyard { status } => {
                matches!(status.as_u16(), 429 | 502..=504)
            }
            Self::UnexpectedReply { .. } => false,
        }
    }
}

fn describe_refusal(status: StatusCode, problem: &Problem) -> String {
    let Problem { code, detail, errors } = problem;
    if !errors.is_empty() {
        let faults: Vec<_> =
            errors.iter().map(|fault| format!("  {}", Text::from(fault.to_line()))).collect();
        return format!("{code}\n{}", faults.join("\n"));
    }
    if status != StatusCode::UNAUTHORIZED {
        return format!("{detail} ({code})");
    }
    let has_token = std::env::var("FLEETYARD_TOKEN").is_ok_and(|token| !token.trim().is_empty());
    if has_token {
        format!("FLEETYARD_TOKEN was not accepted: {detail}")
    } else {
        "the server needs an API key or an OIDC token; put one in FLEETYARD_TOKEN".into()
    }
}
