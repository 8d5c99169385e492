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
    processes::{Exit, Supervisor, Watch},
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
    Ok(finish(code, report, Path::new(TERMINATION_LOG)))
}

/// The exit code is the job's, with or without a report.
fn finish(code: u8, report: Option<Report>, log: &Path) -> ExitCode {
    if let Some(Err(error)) = report.map(|report| fs::write(log, serde_json::to_vec(&report)?)) {
        eprintln!("sluice: cannot report: {error}");
    }
    code.into()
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
    let code = match runner.run_command(&env::var("LSB_JOBINDEX").unwrap_or_default(), &mut None).await? {
        Course::FalseStart(code, report) => return Ok((code, Some(report))),
        Course::CalledOff(code) => code,
        Course::Ran(exit) => {
            runner.run_post_exec(exit, &mut None).await;
            exit.code()
        }
    };
    Ok((code, Some(Report::Ran(runner.supervisor.usage()))))
}

struct Runner {
    shell: Vec<String>,
    launch: Launch,
    surroundings: Surroundings,
    supervisor: Supervisor,
}

/// What became of an element's command.
enum Course {
    FalseStart(u8, Report),
    /// It was stopped during its pre-execution command.
    CalledOff(u8),
    Ran(Exit),
}

impl Runner {
    /// It fails only if the command has not begun. An element that shares its pod has a `watch`.
    async fn run_command(&mut self, index: &str, watch: &mut Option<Watch<'_>>) -> anyhow::Result<Course> {
        self.surroundings.enter(&self.launch, index)?;
        self.supervisor.begin_element();
        if let Some(text) = &self.launch.pre_exec {
            let pre_exec = self.in_shell(text, watch.is_some());
            let code = self.supervisor.run(pre_exec, watch).await?.code();
            if self.supervisor.is_called_off() {
                return Ok(Course::CalledOff(code.max(1)));
            } else if code != 0 {
                return Ok(Course::FalseStart(code, Report::PreExecFailed(code.into())));
            }
            // It may have mounted the directory, or made it anew.
            self.surroundings.enter(&self.launch, index)?;
        }
        let mut job = self.in_shell(&self.launch.command, watch.is_some());
        if let Err(error) = redirect(&self.launch, index, &mut job) {
            return Ok(Course::FalseStart(CANNOT_START, Report::CannotOpen(format!("{error:#}"))));
        }
        self.supervisor.run(job, watch).await.map(Course::Ran)
    }

    /// The job has run, whatever becomes of this.
    async fn run_post_exec(&mut self, exit: Exit, watch: &mut Option<Watch<'_>>) {
        let Some(text) = &self.launch.post_exec else { return };
        let mut post_exec = self.in_shell(text, watch.is_some());
        post_exec.env("LSB_JOBEXIT_STAT", exit.wait_status().to_string());
        if let Err(error) = self.supervisor.run(post_exec, watch).await {
            eprintln!("sluice: the post-execution command did not run: {error:#}");
        }
    }

    fn in_shell(&self, text: &str, shares_pod: bool) -> Command {
        let mut command = Command::new(self.shell.first().map_or("/bin/sh", String::as_str));
        self.surroundings.apply(command.args(self.shell.iter().skip(1)).arg(text));
        if shares_pod {
            // A log keeps order only within a stream, and the order tells whose output it is.
            command.stderr(io::stdout());
        } else {
            // It would inherit this anyway, but naming it makes a static binary fork. That is slower, and keeps the
            // runner's own memory out of the command's peak.
            command.current_dir(self.surroundings.directory());
        }
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_that_cannot_be_written_leaves_the_exit_code() {
        assert_eq!(finish(5, Some(Report::PreExecFailed(5)), Path::new("/dev/full")), ExitCode::from(5));
    }
}
