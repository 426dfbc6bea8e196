use std::path::PathBuf;

use clap::Args;
use reqwest::Method;
use reqwest::header::CONTENT_TYPE;

use super::Session;
use super::documents::read_bytes;
use super::output::{Format, items, show, write_as};
use crate::input;

#[derive(Args)]
pub struct Convert {
    /// Whose format the file is in
    #[arg(value_parser = ["rancher", "kops"], ignore_case = true)]
    tool: String,
    /// YAML or JSON; - is standard input
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    file: PathBuf,
}

impl Convert {
    /// The cluster goes to standard output, and the warnings to standard error.
    pub(super) async fn run(self, Session { server, out }: &Session) -> anyhow::Result<()> {
        let request = server
            .request(Method::POST, &["convert", &self.tool.to_lowercase()])
            .header(CONTENT_TYPE, input::Format::of_file(&self.file).media_type());
        let converted = server.send(request.body(read_bytes(&self.file)?)).await?;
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
