use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use reqwest::Method;
use serde_json::json;

use super::Session;
use super::documents::{read_values, unlisted};
use super::output::{Format, items, show, write_as};

#[derive(Args)]
pub struct Convert {
    /// Whose format the file is in
    #[arg(value_parser = ["rancher", "kops"], ignore_case = true)]
    tool: String,
    /// YAML or JSON; - is standard input. For kops it can be repeated
    #[arg(short = 'f', long = "filename", value_name = "FILE", required = true, num_args = 1..)]
    files: Vec<PathBuf>,
}

impl Convert {
    /// The cluster goes to standard output, and the warnings to standard error.
    pub(super) async fn run(self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let tool = self.tool.to_lowercase();
        let documents: Vec<_> =
            self.files.iter().map(|path| read_values(path)).collect::<Result<_, _>>()?;
        let body = match (tool.as_str(), documents.concat().as_slice()) {
            ("rancher", [options]) => options.clone(),
            ("rancher", all) => {
                bail!("Rancher's options are one document, and here are {}", all.len())
            }
            (_, all) => all.iter().cloned().flat_map(unlisted).collect(),
        };
        let mut converted =
            server.send(server.request(Method::POST, &["convert", &tool]).json(&body)).await?;
        // Whoever applies the file may be of another team than whoever converts it.
        if converted["cluster"]["team"] == "default" {
            json_patch::merge(&mut converted["cluster"], &json!({"team": null}));
        }
        items(&converted["warnings"])
            .iter()
            .for_each(|warning| eprintln!("warning: {}", show(warning)));
        if out.data(&converted["cluster"])? {
            Ok(())
        } else {
            write_as(Format::Yaml, &converted["cluster"])
        }
    }
}
