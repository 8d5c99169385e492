//! The `sluice` command.

mod doctor;
mod host_control;
mod hosts;
mod import;
mod invocation;
mod job_control;
mod job_view;
mod jobs;
mod kubeconfig;
mod licences;
mod lsf;
mod metrics_manual;
mod operator_link;
mod output;
mod queues;
mod service;
mod sim;
mod simulation;
mod target;
mod why;

use std::{env, fs, path::PathBuf, process::ExitCode};

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};

use self::job_control::Verb;
use crate::{
    agent,
    api::{batch_job::ActionKind, manifests, reference},
    operator, runner,
};

/// LSF-style batch queues for Kubernetes
#[derive(Parser)]
#[command(name = "sluice", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    cluster: kubeconfig::Choice,
}

#[derive(Subcommand)]
enum Command {
    /// Explain why a job waits, and what would let it start
    Why(why::Options),
    /// Find what stops dispatch, and say how to fix it
    Doctor(doctor::Options),
    /// List jobs
    Jobs(jobs::Options),
    /// List queues, with their use against their limits
    Queues(output::Format),
    /// List hosts, with their state and load
    Hosts(hosts::Options),
    /// List licences, with their tokens in use
    #[command(alias = "licenses")]
    Licences(output::Format),
    /// Hold jobs that wait, and freeze those that run
    Suspend(job_control::Options),
    /// Let suspended or held jobs go on
    Resume(job_control::Options),
    /// End jobs, or elements of arrays, and keep their results
    Kill(job_control::Options),
    /// Start jobs, or elements of arrays, again
    Requeue(job_control::Options),
    /// Close hosts to new batch work; what runs there goes on
    Close(host_control::Closing),
    /// Open hosts that were closed by hand, or for failing job after job
    Open(host_control::Hosts),
    /// Write links to LSF's commands, the files that their clients read, and a profile.sh to source
    LsfEnv { directory: PathBuf },
    /// Try a configuration on a recorded workload, with no cluster
    #[command(subcommand)]
    Sim(sim::Command),
    /// Turn an LSF cluster's configuration into manifests, and say what was left out
    Import {
        /// LSF_ENVDIR, or a folder with files such as lsb.queues
        directory: PathBuf,
        /// Add a Node for each host, for the simulator; never apply these to a real cluster
        #[arg(long)]
        nodes: bool,
    },
    /// Run the operator
    Operator(operator::Options),
    /// Publish this node's load
    Agent(agent::Options),
    /// Remove Sluice's taints and finalizers, once the operator is gone
    Cleanup(operator::cleanup::Options),
    /// Write the CRDs and admission policies into a directory
    Crds { directory: PathBuf },
    /// Print a script that completes these commands in a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the page that lists LSF's commands and options
    #[command(hide = true)]
    LsfManual,
    /// Print the page that lists the fields of Sluice's resources
    #[command(hide = true)]
    ApiManual,
    /// Print the page that lists the metrics
    #[command(hide = true)]
    MetricsManual,
    /// Run a `command` job inside its pod
    #[command(hide = true, subcommand)]
    Runner(runner::Options),
}

impl Command {
    fn is_service(&self) -> bool {
        matches!(self, Self::Operator(_) | Self::Agent(_) | Self::Cleanup(_))
    }

    fn lets_cluster_be_chosen(&self) -> bool {
        match self {
            Self::Sim(command) => matches!(command, sim::Command::Snapshot(_)),
            Self::Why(_) | Self::Doctor(_) | Self::Jobs(_) | Self::Queues(_) | Self::Hosts(_) | Self::Licences(_) => {
                true
            }
            Self::Suspend(_) | Self::Resume(_) | Self::Kill(_) | Self::Requeue(_) => true,
            Self::Close(_) | Self::Open(_) | Self::LsfEnv { .. } => true,
            _ => false,
        }
    }
}

pub fn main() -> ExitCode {
    match tokio::runtime::Builder::new_current_thread().enable_all().build() {
        Ok(runtime) => runtime.block_on(dispatch()),
        Err(error) => {
            output::complain(&error.into());
            ExitCode::FAILURE
        }
    }
}

async fn dispatch() -> ExitCode {
    let words = Vec::from_iter(env::args_os());
    if let Some((command, words)) = invocation::lsf_command(&words) {
        return command.main(&words).await;
    }
    let command = parse(invocation::program(&words)).unwrap_or_else(|error| error.exit());
    let is_service = command.is_service();
    if is_service {
        service::log_as_json();
    }
    match run(command).await {
        Ok(code) => return code,
        Err(error) if is_service => tracing::error!(error = format!("{error:#}"), "failed"),
        Err(error) => output::complain(&error),
    }
    ExitCode::FAILURE
}

fn parse(program: &'static str) -> Result<Command, clap::Error> {
    let lsf =
        format!("LSF's commands work too, with kubectl's options before their names: {program} [-n NAMESPACE] bjobs");
    let mut parser = Arguments::command().bin_name(program).after_help(lsf);
    let Arguments { command, cluster } = Arguments::from_arg_matches(&parser.get_matches_mut())?;
    if cluster.is_made() && !command.lets_cluster_be_chosen() {
        let instead = if command.is_service() { "set KUBECONFIG instead" } else { "it uses no cluster" };
        let message = format!("this command takes no --kubeconfig or --context: {instead}");
        return Err(parser.error(ErrorKind::ArgumentConflict, message));
    }
    cluster.adopt(None);
    Ok(command)
}

async fn run(command: Command) -> anyhow::Result<ExitCode> {
    let outcome = match command {
        Command::Runner(options) => return runner::run(options).await,
        Command::LsfEnv { directory } => lsf::env::write(&directory).await,
        Command::Import { directory, nodes } => import::run(&directory, nodes),
        Command::LsfManual => output::print(lsf::manual::page().trim_end()),
        Command::ApiManual => output::print(reference::page()?.trim_end()),
        Command::MetricsManual => output::print(metrics_manual::page()?.trim_end()),
        Command::Why(options) => why::run(options).await,
        Command::Doctor(options) => return doctor::run(options).await,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut shown_commands(), "sluice", &mut script);
            output::print(String::from_utf8(script)?.trim_end())
        }
        Command::Jobs(options) => jobs::run(options).await,
        Command::Queues(format) => queues::run(format).await,
        Command::Hosts(options) => hosts::run(options).await,
        Command::Licences(format) => licences::run(format).await,
        Command::Suspend(options) => job_control::run(Verb::Suspend, options).await,
        Command::Resume(options) => job_control::run(Verb::Resume, options).await,
        Command::Kill(options) => job_control::run(Verb::Act(ActionKind::Kill), options).await,
        Command::Requeue(options) => job_control::run(Verb::Act(ActionKind::Requeue), options).await,
        Command::Close(options) => host_control::close(options).await,
        Command::Open(options) => host_control::open(options).await,
        Command::Sim(command) => return sim::run(command).await,
        Command::Operator(options) => operator::run(options, service::shutdown_signal()?).await,
        Command::Agent(options) => agent::run(options, service::shutdown_signal()?).await,
        Command::Cleanup(options) => operator::cleanup::run(options).await,
        Command::Crds { directory } => manifests::files()?.into_iter().try_for_each(|(name, text)| {
            let file = directory.join(name);
            fs::create_dir_all(&directory)
                .and_then(|()| fs::write(&file, text))
                .with_context(|| format!("cannot write {}", file.display()))
        }),
    };
    outcome.map(|()| ExitCode::SUCCESS)
}

/// clap would complete hidden commands too.
fn shown_commands() -> clap::Command {
    let all = Arguments::command();
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set());
    clap::Command::new("sluice").version(env!("CARGO_PKG_VERSION")).args(all.get_arguments()).subcommands(shown)
}
