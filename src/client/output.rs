//! What the commands print, and the one question that they ask.

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;
use console::{Style, Term};
use serde_json::Value;

use crate::input::Timestamp;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Json,
    Yaml,
}

pub struct Output {
    format: Option<Format>,
    /// For people. With a format, that leaves standard output to the data.
    pub term: Term,
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// One line. Others' text must not reach the terminal as escape codes.
pub fn show(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        _ => value.to_string().replace(char::is_control, " "),
    }
}

/// In its largest unit, as kubectl gives ages.
pub fn age(time: &Value) -> String {
    let Some(time) = time.as_str().and_then(|text| text.parse().ok()) else { return "-".into() };
    let seconds = Timestamp::now().since(time).as_secs();
    let (unit, letter) = [(86_400, 'd'), (3600, 'h'), (60, 'm')]
        .into_iter()
        .find(|(unit, _)| seconds >= 2 * unit)
        .unwrap_or((1, 's'));
    format!("{}{letter}", seconds / unit)
}

impl Output {
    pub fn new(format: Option<Format>) -> Self {
        Self { format, term: if format.is_some() { Term::stderr() } else { Term::stdout() } }
    }

    pub fn style(&self) -> Style {
        if self.format.is_some() { Style::new().for_stderr() } else { Style::new() }
    }

    /// A phase or a status, in its colour.
    pub fn state(&self, state: &Value) -> String {
        let style = match state.as_str().unwrap_or_default() {
            "ready" | "succeeded" | "compliant" | "rolledBack" => self.style().green(),
            "failed" | "missing" | "halted" | "nonCompliant" => self.style().red(),
            "provisioning" | "updating" | "deleting" | "running" => self.style().cyan(),
            "paused" | "canceled" => self.style().yellow(),
            _ => self.style(),
        };
        style.apply_to(show(state)).to_string()
    }

    pub fn line(&self, line: impl AsRef<str>) -> io::Result<()> {
        self.term.write_line(line.as_ref())
    }

    /// Prints the value if a format was asked for, and says whether one was.
    pub fn data(&self, value: &Value) -> anyhow::Result<bool> {
        self.format
            .map(|format| write_as(format, value))
            .transpose()
            .map(|written| written.is_some())
    }

    pub fn table(
        &self,
        heading: &str,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        let mut table = tabwriter::TabWriter::new(&self.term).padding(3).ansi(true);
        writeln!(table, "{}", heading.replace(' ', "\t"))?;
        rows.into_iter().try_for_each(|row| writeln!(table, "{}", row.join("\t")))?;
        table.flush()
    }

    /// As data or as a table. An empty table is a note on standard error.
    pub fn list(
        &self,
        what: &str,
        all: &[Value],
        heading: &str,
        row: impl Fn(&Value) -> Vec<String>,
    ) -> anyhow::Result<()> {
        if self.data(&serde_json::json!({"items": all}))? {
            return Ok(());
        }
        Ok(if all.is_empty() {
            Term::stderr().write_line(&format!("No {what} found."))
        } else {
            self.table(heading, all.iter().map(row))
        }?)
    }
}

pub fn write_as(format: Format, value: &Value) -> anyhow::Result<()> {
    let text = match format {
        Format::Json => format!("{value:#}\n"),
        Format::Yaml => serde_saphyr::to_string(value)?,
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

#[derive(clap::Args)]
pub struct Consent {
    /// Do not ask before destroying anything
    #[arg(short, long, alias = "auto-approve")]
    yes: bool,
}

impl Consent {
    pub fn ask(&self, statement: &str) -> anyhow::Result<()> {
        if self.yes {
            return Ok(());
        }
        ensure!(
            io::stdin().is_terminal(),
            "{statement} There is no terminal to ask at, so nothing was done; pass --yes"
        );
        eprint!("{statement} Go ahead? [y/N] ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was done");
        Ok(())
    }
}
