//! `sluice sim run`

use std::{
    fs::File,
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Inputs, summary};
use crate::{
    cli::output::Format,
    sim::replay::{Progress, Replay},
};

/// How often progress is shown on a terminal, and written to a log.
const REDRAW_AFTER: Duration = Duration::from_millis(100);
const LOG_AFTER: Duration = Duration::from_secs(5);

#[derive(Debug, clap::Args)]
pub struct Options {
    #[command(flatten)]
    inputs: Inputs,
    /// Write a line for each job that ran: id,submit,start,end,cpus and more, in seconds
    #[arg(long, value_name = "FILE")]
    jobs_csv: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

pub fn run(Options { inputs, jobs_csv, format }: Options) -> anyhow::Result<()> {
    let (config, trace) = inputs.read()?;
    let mut replay = Replay::new(&config, &trace, &inputs.settings)?;
    // Before the replay, which may be long.
    let csv = jobs_csv.as_deref().map(|path| create(path, &inputs)).transpose()?;
    play(&mut replay)?;
    if let Some((file, path)) = csv.zip(jobs_csv) {
        replay.write_csv(file).with_context(|| format!("cannot write {}", path.display()))?;
    }
    format.print(&replay.report(), summary::text)
}

fn create(path: &Path, inputs: &Inputs) -> anyhow::Result<File> {
    let is_csv = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
    let covers_it = |input: &PathBuf| match (input.canonicalize(), path.canonicalize()) {
        (Ok(input), Ok(path)) => path == input || (path.starts_with(input) && !is_csv),
        _ => false,
    };
    let is_input = inputs.config.iter().chain([&inputs.trace]).any(covers_it);
    ensure!(!is_input, "--jobs-csv would overwrite {}, which is among the inputs", path.display());
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

fn play(replay: &mut Replay) -> anyhow::Result<()> {
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")?;
    let bar = ProgressBar::new(replay.progress().jobs as u64).with_style(style);
    let (is_watched, mut shown) = (io::stderr().is_terminal(), Instant::now());
    while replay.step() {
        if shown.elapsed() >= if is_watched { REDRAW_AFTER } else { LOG_AFTER } {
            let Progress { now, jobs, finished, running, waiting, .. } = replay.progress();
            let time = now.timestamp().strftime("%F %R");
            let line = format!("{time}: {finished} of {jobs} jobs have ended, {running} run and {waiting} wait");
            if is_watched {
                bar.set_position(finished as u64);
                bar.set_message(line);
            } else {
                eprintln!("{line}");
            }
            shown = Instant::now();
        }
    }
    bar.finish_and_clear();
    Ok(())
}
