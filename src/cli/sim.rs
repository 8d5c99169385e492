//! `sluice sim`

mod moment;
mod run;
mod serve;
mod shell;
mod snapshot;
mod summary;

use std::{path::PathBuf, process::ExitCode};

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
    /// Stop a replay at a chosen time, and look into it with bjobs, bhosts, bqueues and `sluice why`
    Shell(shell::Options),
    /// Save the live cluster's configuration, nodes and job history, for a replay
    Snapshot(snapshot::Options),
}

pub async fn run(command: Command) -> anyhow::Result<ExitCode> {
    let outcome = match command {
        Command::Shell(options) => return shell::run(options).await,
        Command::Run(options) => run::run(options),
        Command::Serve(options) => serve::run(options).await,
        Command::Snapshot(options) => snapshot::run(options).await,
    };
    outcome.map(|()| ExitCode::SUCCESS)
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
        let config = Config::parse(&text)?;
        sim::trace::read_for(&self.trace, &config).map(|trace| (config, trace))
    }
}
