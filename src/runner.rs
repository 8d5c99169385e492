//! The first process in a `command` job's pod. It gives the command its surroundings, and passes on the order to stop.

mod processes;
mod surroundings;

use std::{
    env, fs,
    path::Path,
    process::{Command, ExitCode},
    time::Duration,
};

use anyhow::Context;

use self::{processes::Supervisor, surroundings::Surroundings};
use crate::model::launch::{LAUNCH_VARIABLE, Launch, RUNNER_DIRECTORY, Report};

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
        launch(&shell).await.unwrap_or_else(|error| (CANNOT_START, Report::CannotStart(format!("{error:#}"))));
    fs::write(TERMINATION_LOG, serde_json::to_vec(&report)?).context("cannot report")?;
    Ok(code.into())
}

async fn launch(shell: &[String]) -> anyhow::Result<(u8, Report)> {
    let launch: Launch = serde_json::from_str(&env::var(LAUNCH_VARIABLE)?)?;
    let mut supervisor = Supervisor::new(launch.run_limit_seconds.map(Duration::from_secs))?;
    if launch.first_task_only && env::var("SLUICE_RANK").is_ok_and(|rank| rank != "0") {
        supervisor.until_told_to_stop().await;
        return Ok((0, Report::Ran(supervisor.usage())));
    }
    let surroundings = Surroundings::prepare(&launch)?;
    let command = |text: &str| {
        let mut command = Command::new(shell.first().map_or("/bin/sh", String::as_str));
        surroundings.apply(command.args(shell.iter().skip(1)).arg(text));
        command
    };

    if let Some(text) = &launch.pre_exec {
        match supervisor.run(command(text)).await?.code() {
            0 if !supervisor.is_stopping() => {}
            code if supervisor.is_stopping() => return Ok((code.max(1), Report::Ran(supervisor.usage()))),
            code => return Ok((code, Report::PreExecFailed(code.into()))),
        }
    }
    let mut job = command(&launch.command);
    if let Err(error) = surroundings.redirect(&launch, &mut job) {
        return Ok((CANNOT_START, Report::CannotOpen(format!("{error:#}"))));
    }
    let exit = supervisor.run(job).await?;
    if let Some(text) = &launch.post_exec {
        let mut post_exec = command(text);
        post_exec.env("LSB_JOBEXIT_STAT", exit.wait_status().to_string());
        // The job has run, whatever becomes of this.
        if let Err(error) = supervisor.run(post_exec).await {
            eprintln!("sluice: the post-execution command did not run: {error:#}");
        }
    }
    Ok((exit.code(), Report::Ran(supervisor.usage())))
}
