//! The first process in a `command` job's pod. It gives the command its surroundings, and passes on the order to stop.

mod chunk;
mod clock;
mod handover;
mod processes;
mod surroundings;

use std::{
    env, fs, io,
    path::Path,
    process::{Command, ExitCode},
    time::Duration,
};

use anyhow::Context;

use self::{
    processes::{Supervisor, Watch},
    surroundings::{Surroundings, redirect},
};
use crate::model::{
    chunk::CHUNK_VARIABLE,
    launch::{LAUNCH_VARIABLE, Launch, RUNNER_DIRECTORY, Report},
};

const TERMINATION_LOG: &str = "/dev/termination-log";
/// As a shell has it for a command that it cannot run.
const CANNOT_START: u8 = 126;

#[derive(Debug, clap::Subcommand)]
pub enum Options {
    /// Copy this program to where the job's container finds it
    Install,
    /// Run the job's command, which is added to these words
    Run {
        #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
        shell: Vec<String>,
    },
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let Options::Run { shell } = options else {
        fs::copy(env::current_exe()?, Path::new(RUNNER_DIRECTORY).join("sluice")).context("cannot copy the runner")?;
        return Ok(ExitCode::SUCCESS);
    };
    let (code, report) =
        launch(shell).await.unwrap_or_else(|error| (CANNOT_START, Some(Report::CannotStart(format!("{error:#}")))));
    // The exit code is the job's, with or without a report.
    if let Some(report) = report
        && let Err(error) = fs::write(TERMINATION_LOG, serde_json::to_vec(&report)?)
    {
        eprintln!("sluice: cannot report: {error}");
    }
    Ok(code.into())
}

/// A chunk makes its own report as it goes.
async fn launch(shell: Vec<String>) -> anyhow::Result<(u8, Option<Report>)> {
    let launch: Launch = serde_json::from_str(&env::var(LAUNCH_VARIABLE)?)?;
    let mut supervisor = Supervisor::new(launch.run_limit_seconds.map(Duration::from_secs))?;
    if launch.first_task_only && env::var("SLUICE_RANK").is_ok_and(|rank| rank != "0") {
        supervisor.until_told_to_stop().await;
        return Ok((0, Some(Report::Ran(supervisor.usage()))));
    }
    let mut runner = Runner { surroundings: Surroundings::prepare(&launch)?, shell, launch, supervisor };
    if let Ok(assignment) = env::var(CHUNK_VARIABLE) {
        return Ok((chunk::run(&mut runner, &serde_json::from_str(&assignment)?).await?, None));
    }
    let (code, report) = runner.run_element(&env::var("LSB_JOBINDEX").unwrap_or_default(), None).await?;
    Ok((code, Some(report)))
}

struct Runner {
    shell: Vec<String>,
    launch: Launch,
    surroundings: Surroundings,
    supervisor: Supervisor,
}

impl Runner {
    /// It fails only if the command has not begun. An element that shares its pod has a `watch`.
    async fn run_element(&mut self, index: &str, mut watch: Option<Watch<'_>>) -> anyhow::Result<(u8, Report)> {
        let Self { shell, launch, surroundings, supervisor } = self;
        surroundings.enter(launch, index)?;
        supervisor.begin_element();
        let shares_pod = watch.is_some();
        let command = |surroundings: &Surroundings, text: &str| {
            let mut command = Command::new(shell.first().map_or("/bin/sh", String::as_str));
            surroundings.apply(command.args(shell.iter().skip(1)).arg(text));
            if shares_pod {
                // A log keeps order only within a stream, and the order tells whose output it is.
                command.stderr(io::stdout());
            } else {
                // It would inherit this anyway, but naming it makes a static binary fork. That is slower, and keeps the
                // runner's own memory out of the command's peak.
                command.current_dir(surroundings.directory());
            }
            command
        };

        if let Some(text) = &launch.pre_exec {
            let code = supervisor.run(command(surroundings, text), &mut watch).await?.code();
            if supervisor.is_called_off() {
                return Ok((code.max(1), Report::Ran(supervisor.usage())));
            } else if code != 0 {
                return Ok((code, Report::PreExecFailed(code.into())));
            }
            // It may have mounted the directory, or made it anew.
            surroundings.enter(launch, index)?;
        }
        let mut job = command(surroundings, &launch.command);
        if let Err(error) = redirect(launch, index, &mut job) {
            return Ok((CANNOT_START, Report::CannotOpen(format!("{error:#}"))));
        }
        let exit = supervisor.run(job, &mut watch).await?;
        if let Some(text) = &launch.post_exec {
            let mut post_exec = command(surroundings, text);
            post_exec.env("LSB_JOBEXIT_STAT", exit.wait_status().to_string());
            // The job has run, whatever becomes of this.
            if let Err(error) = supervisor.run(post_exec, &mut watch).await {
                eprintln!("sluice: the post-execution command did not run: {error:#}");
            }
        }
        Ok((exit.code(), Report::Ran(supervisor.usage())))
    }
}
