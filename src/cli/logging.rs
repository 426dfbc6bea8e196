use std::io::IsTerminal;

use tracing_subscriber::EnvFilter;

use crate::input::{Fields, Read, choice};

choice! {
    LogFormat { Json = "json", Text = "text" }
}

pub struct LogSettings {
    pub format: LogFormat,
    /// A level, or `tracing`'s filter directives.
    pub level: String,
}

impl LogSettings {
    pub fn read(fields: &mut Fields) -> Read<Self> {
        let format = fields.optional("format");
        let level = fields.optional_with("level", |node| {
            node.parse::<EnvFilter>().map(|filter| filter.to_string())
        });
        Ok(Self {
            format: format?.unwrap_or(LogFormat::Json),
            level: level?.unwrap_or_else(|| "info".into()),
        })
    }
}

/// Starts logging to standard error.
pub fn start(settings: &LogSettings) -> anyhow::Result<()> {
    let logs = tracing_subscriber::fmt()
        .with_env_filter(settings.level.parse::<EnvFilter>()?)
        .with_writer(std::io::stderr);
    match settings.format {
        LogFormat::Json => logs.json().flatten_event(true).with_span_list(false).init(),
        LogFormat::Text => {
            logs.with_ansi(std::io::stderr().is_terminal()).with_target(false).init()
        }
    }
    Ok(())
}
