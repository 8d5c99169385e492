//! `sluice sim shell`

use std::{
    env,
    ffi::OsString,
    fs,
    net::Ipv4Addr,
    os::unix::{fs::symlink, process::ExitStatusExt},
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, bail};
use jiff::tz::TimeZone;
use serde_json::json;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
    task::spawn_blocking,
};
use uuid::Uuid;

use super::{Inputs, moment::Moment};
use crate::{
    cli::{
        lsf,
        simulation::{Simulation, VARIABLE},
    },
    model::trace::Trace,
    sim::{
        config::Config,
        experiments::{DEFAULT_FOLDER, Store, VersionNumber},
        mirror::{self, Mirror, NAMESPACE},
        replay::{Progress, Replay},
        settings::Settings,
        trace,
    },
};

#[derive(Debug, clap::Args)]
// clap leaves the group of a struct empty if that has a flattened field, and would never see the inputs as given.
#[command(mut_group("Inputs", |group| group.arg("trace")))]
pub struct Options {
    #[command(flatten)]
    inputs: Option<Inputs>,
    /// A saved experiment, by its name or its folder's, in place of a trace, a configuration and settings
    #[arg(long, value_name = "NAME", conflicts_with_all = ["trace", "config", "Settings"])]
    experiment: Option<String>,
    /// Its version [default: the latest]
    #[arg(long, value_name = "NUMBER", conflicts_with = "trace")]
    version: Option<VersionNumber>,
    /// The folder of saved experiments
    #[arg(long, value_name = "FOLDER", default_value = DEFAULT_FOLDER, conflicts_with = "trace")]
    dir: PathBuf,
    /// When to stop: seconds as in the CSV, a time after the first submission such as 36h, or a date and time
    #[arg(long, value_name = "TIME")]
    at: Moment,
    /// Run this in place of a shell
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub async fn run(options: Options) -> anyhow::Result<ExitCode> {
    let (mirror, Progress { now, jobs, finished, running, waiting, .. }) = stop(&options)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot listen on loopback")?;
    let (port, token) = (listener.local_addr()?.port(), Uuid::new_v4().simple().to_string());
    let simulation = Simulation { port, token, now: now.timestamp() };
    let directory = tempfile::Builder::new().prefix("sluice-sim-").tempdir()?;
    let mut command = match options.command.split_first() {
        Some((program, arguments)) => {
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
        None => {
            let time = simulation.now.to_zoned(TimeZone::system()).strftime("%F %T %Z");
            eprintln!("It is {time}. Of {jobs} jobs, {finished} have ended, {running} run and {waiting} wait.");
            eprintln!("Try bjobs, bhosts, bqueues or `sluice why ID`. Leave with `exit`.");
            plain_shell()
        }
    };
    confine(&mut command, &simulation, directory.path())?;

    // The keys that stop a command in the shell reach this process too, and so does the closing of its terminal.
    let _heard = [signal(SignalKind::interrupt())?, signal(SignalKind::quit())?, signal(SignalKind::hangup())?];
    let mut child = command.spawn().with_context(|| format!("cannot run {}", command.get_program().display()))?;
    tokio::select! {
        status = spawn_blocking(move || child.wait()) => {
            let status = status??;
            Ok(ExitCode::from(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8))
        }
        Err(error) = mirror::serve(listener, simulation.token.into(), mirror) => bail!(error),
    }
}

fn stop(options: &Options) -> anyhow::Result<(Mirror, Progress)> {
    let ((config, trace), settings) = match &options.inputs {
        Some(inputs) => (inputs.read()?, inputs.settings.clone()),
        None => saved(options)?,
    };
    let mut replay = Replay::new(&config, &trace, &settings)?;
    replay.run_until(options.at.in_trace(&trace)?);
    Ok((Mirror::new(&replay, &config), replay.progress()))
}

fn saved(Options { experiment, version, dir, .. }: &Options) -> anyhow::Result<((Config, Trace), Settings)> {
    let experiment = Store::at(dir).find(experiment.as_ref().context("give --trace or --experiment")?)?;
    let version = experiment.version(version.or(experiment.numbers()?.pop()).unwrap_or(VersionNumber::MIN))?;
    let config = Config::parse(&version.config()?)?;
    let trace = trace::read_for(&experiment.workload(), &config)?;
    Ok(((config, trace), version.record.settings))
}

/// It reads no start-up file, which might put a real LSF or cluster back in reach.
fn plain_shell() -> Command {
    let own = PathBuf::from(env::var_os("SHELL").unwrap_or_default());
    let (program, flags): (&Path, &[&str]) = match own.file_name().and_then(|name| name.to_str()) {
        Some("bash") => (&own, &["--norc", "--noprofile"]),
        Some("zsh") => (&own, &["--no-rcs"]),
        _ => (Path::new("/bin/sh"), &[]),
    };
    let mut command = Command::new(program);
    command.args(flags).env("PS1", "sluice-sim> ").env_remove("PROMPT_COMMAND");
    command
}

/// Our commands go by the variable. The kubeconfig is there to keep kubectl from the real cluster.
fn confine(command: &mut Command, simulation: &Simulation, directory: &Path) -> anyhow::Result<()> {
    let (bin, kubeconfig) = (directory.join("bin"), directory.join("kubeconfig"));
    lsf::env::link_commands(&bin)?;
    symlink(env::current_exe()?, bin.join("sluice"))?;
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": NAMESPACE,
        "contexts": [{"name": NAMESPACE, "context": {"cluster": NAMESPACE, "namespace": NAMESPACE}}],
        "clusters": [{"name": NAMESPACE, "cluster": {"server": simulation.url()}}],
    });
    fs::write(&kubeconfig, config.to_string())?;
    let path = env::var_os("PATH").unwrap_or_default();
    command.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
    command.env("KUBECONFIG", kubeconfig).env(VARIABLE, serde_json::to_string(simulation)?);
    for name in ["ENV", "BASH_ENV", "LSF_ENVDIR", "SLUICE_NAMESPACE"] {
        command.env_remove(name);
    }
    Ok(())
}
