//! Running a command as a process group, measuring it, and stopping it with LSF's signals.

use std::{os::unix::process::CommandExt, process::Command, time::Duration};

use anyhow::Context;
use futures::FutureExt;
use nix::{
    sys::{
        resource::{UsageWho, getrusage},
        signal::{Signal, kill, killpg},
        time::TimeValLike,
    },
    unistd::Pid,
};
use procfs::WithCurrentSystemInfo;
use rustix::process::{WaitOptions, wait};
use tokio::{
    signal::unix::{self, SignalKind, signal},
    task::yield_now,
    time::{Instant, Interval, MissedTickBehavior, interval_at, sleep_until},
};

use super::clock::RunClock;
use crate::model::launch::Usage;

/// LSF's JOB_TERMINATE_INTERVAL.
const BETWEEN_SIGNALS: Duration = Duration::from_secs(10);
const AT_RUN_LIMIT: &[Signal] = &[Signal::SIGUSR2, Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL];
/// The operator's idea of when the job started is good to about this.
const CLOCK_SLACK: Duration = Duration::from_secs(2);
const BETWEEN_SAMPLES: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);
const LAST_WORDS: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Pod,
    RunLimit,
    Withdrawn,
}

/// Is asked, time and again, whether an element that has run for so long is to be stopped while its pod goes on.
pub type Watch<'a> = &'a mut dyn FnMut(Duration) -> Option<Stop>;

pub struct Supervisor {
    children: unix::Signal,
    terminate: unix::Signal,
    /// The kubelet gives no cause for stopping a pod, so the time has to tell.
    run_limit: Option<Duration>,
    is_stopping: bool,
    peak_memory: u64,
    /// Of the present element.
    began: Instant,
    clock: RunClock,
    groups: Vec<Pid>,
    stopped_for: Option<Stop>,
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
            run_limit,
            is_stopping: false,
            peak_memory: 0,
            began: Instant::now(),
            clock: RunClock::start(),
            groups: Vec::new(),
            stopped_for: None,
        })
    }

    pub fn is_stopping(&self) -> bool {
        self.is_stopping
    }

    pub async fn until_told_to_stop(&mut self) {
        self.terminate.recv().await;
    }

    /// Looks for the order, and does not wait for it.
    pub async fn has_been_told_to_stop(&mut self) -> bool {
        // Signals are taken in only while the runtime has control.
        yield_now().await;
        self.is_stopping |= self.terminate.recv().now_or_never().is_some();
        self.is_stopping
    }

    pub fn begin_element(&mut self) {
        (self.began, self.clock, self.stopped_for) = (Instant::now(), RunClock::start(), None);
    }

    /// Why the element was cut short.
    pub fn stopped_for(&self) -> Option<Stop> {
        self.stopped_for
    }

    /// Whether the element's command is not to begin after all.
    pub fn is_called_off(&mut self) -> bool {
        self.stopped_for = self.stopped_for.or(self.is_stopping.then_some(Stop::Pod));
        self.stopped_for.is_some()
    }

    /// Once told to stop, it waits for the whole group: a script's traps may outlive the shell that started it.
    pub async fn run(&mut self, mut command: Command, watch: &mut Option<Watch<'_>>) -> anyhow::Result<Exit> {
        let child = command.process_group(0).spawn();
        let child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let group = Pid::from_raw(child.id().cast_signed());
        self.groups.push(group);
        let [mut samples, mut looks] = [BETWEEN_SAMPLES, BETWEEN_LOOKS].map(every);
        let (mut exit, mut cause, mut signals, mut next_signal) = (None, self.stopped_for, &[][..], Instant::now());
        if cause.is_some() && watch.is_some() {
            // No kubelet bounds the post-execution command of an element that was stopped alone.
            (signals, next_signal) = (&[Signal::SIGKILL], next_signal + LAST_WORDS);
        }
        loop {
            let run_time = self.clock.read();
            exit = reap(group).or(exit);
            if let Some(exit) = exit.filter(|_| signals.is_empty() || killpg(group, None).is_err()) {
                return Ok(exit);
            }
            tokio::select! {
                _ = self.children.recv() => {}
                _ = samples.tick() => self.peak_memory = self.peak_memory.max(resident_memory(group)),
                _ = looks.tick(), if cause.is_none() && watch.is_some() => {
                    cause = watch.as_mut().and_then(|watch| watch(run_time.at_least));
                    signals = cause.map_or(&[], |cause| series(cause == Stop::RunLimit));
                }
                _ = self.terminate.recv(), if !self.is_stopping => {
                    self.is_stopping = true;
                    if cause.is_none() {
                        let is_at_limit = self.run_limit.is_some_and(|limit| limit <= self.clock.read().at_most + CLOCK_SLACK);
                        (cause, signals) = (Some(Stop::Pod), series(is_at_limit && watch.is_none()));
                    }
                }
                () = sleep_until(next_signal), if !signals.is_empty() => {
                    // The group may have ended this instant.
                    let _ = killpg(group, signals[0]);
                    self.stopped_for = cause;
                    (signals, next_signal) = (&signals[1..], Instant::now() + BETWEEN_SIGNALS);
                }
            }
        }
    }

    /// Kills what an element has left running, as the end of its container would.
    pub fn clear_away(&mut self) {
        for group in self.groups.drain(..) {
            let _ = killpg(group, Signal::SIGKILL);
        }
        // A container's first process inherits what has left its group. With no such child, it spares probes and
        // `kubectl exec`.
        if std::process::id() == 1 && wait(WaitOptions::NOHANG).is_ok() {
            let _ = kill(Pid::from_raw(-1), Signal::SIGKILL);
        }
    }

    /// Samples miss a short peak, and the kernel's own figure is that of the largest single process.
    pub fn usage(&self) -> Usage {
        let children = getrusage(UsageWho::RUSAGE_CHILDREN).ok();
        let cpu = children.map_or(0, |used| (used.user_time() + used.system_time()).num_milliseconds());
        let largest = children.map_or(0, |used| used.max_rss() * 1024);
        let wall_millis = self.stopped_for.is_none().then(|| self.began.elapsed().as_millis() as u64);
        Usage { cpu_millis: cpu, peak_memory: self.peak_memory.cast_signed().max(largest), wall_millis }
    }
}

/// It does not make up for the time that its pod spent frozen.
fn every(pause: Duration) -> Interval {
    let mut ticks = interval_at(Instant::now() + pause, pause);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    ticks
}

fn series(is_at_limit: bool) -> &'static [Signal] {
    &AT_RUN_LIMIT[usize::from(!is_at_limit)..]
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
