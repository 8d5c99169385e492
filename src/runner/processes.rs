//! Running a command as a process group, measuring it, and stopping it with LSF's signals.

use std::{os::unix::process::CommandExt, process::Command, time::Duration};

use anyhow::Context;
use nix::{
    sys::{
        resource::{UsageWho, getrusage},
        signal::{Signal, killpg},
        time::TimeValLike,
    },
    unistd::Pid,
};
use procfs::WithCurrentSystemInfo;
use rustix::process::{WaitOptions, wait};
use tokio::{
    signal::unix::{self, SignalKind, signal},
    time::{Instant, interval, sleep_until},
};

use crate::model::launch::Usage;

/// LSF's JOB_TERMINATE_INTERVAL.
const BETWEEN_SIGNALS: Duration = Duration::from_secs(10);
const AT_RUN_LIMIT: &[Signal] = &[Signal::SIGUSR2, Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL];
/// The operator's idea of when the job started is good to about this.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

pub struct Supervisor {
    children: unix::Signal,
    terminate: unix::Signal,
    /// The kubelet gives no cause for stopping a pod, so the time has to tell.
    run_limit_at: Option<Instant>,
    is_stopping: bool,
    peak_memory: u64,
}

#[derive(Clone, Copy)]
pub enum Exit {
    Code(u8),
    Signal(u8),
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Code(code) => code,
            Self::Signal(number) => 128 | number,
        }
    }

    pub fn wait_status(self) -> u16 {
        match self {
            Self::Code(code) => u16::from(code) << 8,
            Self::Signal(number) => number.into(),
        }
    }
}

impl Supervisor {
    pub fn new(run_limit: Option<Duration>) -> anyhow::Result<Self> {
        Ok(Self {
            children: signal(SignalKind::child())?,
            terminate: signal(SignalKind::terminate())?,
            run_limit_at: run_limit.and_then(|limit| Instant::now().checked_add(limit.saturating_sub(CLOCK_SLACK))),
            is_stopping: false,
            peak_memory: 0,
        })
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub async fn until_told_to_stop(&mut self) {
        self.terminate.recv().await;
    }

    /// Once told to stop, it waits for the whole group: a script's traps may outlive the shell that started it.
    pub async fn run(&mut self, mut command: Command) -> anyhow::Result<Exit> {
        let child = command.process_group(0).spawn();
        let child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (group, mut samples) = (Pid::from_raw(child.id().try_into()?), interval(Duration::from_secs(1)));
        let (mut exit, mut signals, mut next_signal) = (None, &[][..], Instant::now());
        loop {
            exit = reap(group).or(exit);
            if let Some(exit) = exit.filter(|_| signals.is_empty() || killpg(group, None).is_err()) {
                return Ok(exit);
            }
            tokio::select! {
                _ = self.children.recv() => {}
                _ = samples.tick() => self.peak_memory = self.peak_memory.max(resident_memory(group)),
                _ = self.terminate.recv(), if !self.is_stopping => {
                    let is_at_limit = self.run_limit_at.is_some_and(|limit| limit <= Instant::now());
                    (self.is_stopping, signals) = (true, &AT_RUN_LIMIT[usize::from(!is_at_limit)..]);
                }
                () = sleep_until(next_signal), if !signals.is_empty() => {
                    // The group may have ended this instant.
                    let _ = killpg(group, signals[0]);
                    (signals, next_signal) = (&signals[1..], Instant::now() + BETWEEN_SIGNALS);
                }
            }
        }
    }

    /// Samples miss a short peak, and the kernel's own figure is that of the largest single process.
    pub fn usage(&self) -> Usage {
        let children = getrusage(UsageWho::RUSAGE_CHILDREN).ok();
        let cpu = children.map_or(0, |used| (used.user_time() + used.system_time()).num_milliseconds());
        let largest = children.map_or(0, |used| used.max_rss() * 1024);
        Usage { cpu_millis: cpu, peak_memory: self.peak_memory.cast_signed().max(largest) }
    }
}

/// Collects every child that has ended, orphans too, and returns how the leader did.
fn reap(leader: Pid) -> Option<Exit> {
    // nix's `waitpid` would lose a death by a real-time signal.
    let ended = std::iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten());
    let (_, status) = ended.filter(|(pid, _)| pid.as_raw_pid() == leader.as_raw()).last()?;
    let by_signal = status.terminating_signal().map(|number| Exit::Signal(number as u8));
    by_signal.or(status.exit_status().map(|code| Exit::Code(code as u8)))
}

fn resident_memory(group: Pid) -> u64 {
    let processes =
        procfs::process::all_processes().into_iter().flatten().filter_map(|process| process.ok()?.stat().ok());
    processes.filter(|stat| stat.pgrp == group.as_raw()).map(|stat| stat.rss_bytes().get()).sum()
}
