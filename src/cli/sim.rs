//! `sluice sim`

mod run;
mod serve;
mod summary;

use std::path::PathBuf;

use crate::{
    model::trace::Trace,
    sim::{self, config::Config, settings::Settings},
};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Replay a workload, and report how its jobs would have fared
    Run(run::Options),
    /// Open a web console, to save experiments, watch them run and compare them
    Serve(serve::Options),
}

pub async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Run(options) => run::run(options),
        Command::Serve(options) => serve::run(options).await,
    }
}

/// What to replay, and on what.
#[derive(Debug, clap::Args)]
pub struct Inputs {
    /// The workload: lsb.acct, lsb.events, SWF or a snapshot's jobs, plain or gzipped
    #[arg(long, value_name = "FILE")]
    trace: PathBuf,
    /// A file or folder of manifests, or a folder of LSF's configuration [default: one plain queue]
    #[arg(long, value_name = "PATH")]
    config: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl Inputs {
    /// What an import leaves out goes to standard error.
    fn read(&self) -> anyhow::Result<(Config, Trace)> {
        self.settings.check()?;
        let (text, notes) = self.config.as_deref().map(Config::text).transpose()?.unwrap_or_default();
        notes.iter().for_each(|note| eprintln!("{}", super::output::printable(note)));
        Ok((Config::parse(&text)?, sim::trace::read(&self.trace)?))
    }
}
