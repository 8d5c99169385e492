//! Running a chunk's elements in turn, and keeping its journal.

use std::{
    fs::{self, File},
    io::{self, Write},
    os::unix::fs::FileExt,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Context;

use super::{
    Course, Runner, TERMINATION_LOG, handover,
    processes::{Stop, Watch},
};
use crate::model::{
    array::{Array, Finder},
    chunk::{Assignment, Journal, ORDERS_DIRECTORY, SLICE, Turn, WITHDRAWN_FILE, heading},
    elements::{Element, ElementSet},
    launch::Report,
};

/// As for a death by SIGTERM, which is how the operator knows a pod that was cut short.
const INTERRUPTED: u8 = 143;
/// More than one turn can add to a journal.
const ROOM_FOR_A_TURN: usize = 48;
/// Under cgroup v2 and v1.
const MEMORY_EVENTS: [&str; 2] = ["/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"];

/// It fails only before any element has begun.
pub async fn run(runner: &mut Runner, assignment: &Assignment) -> anyhow::Result<u8> {
    let (began, array) = (Instant::now(), assignment.indices.parse::<Array>()?);
    let (mut log, mut journal) = (TerminationLog::open()?, Journal::default());
    let mut orders = Orders { finder: array.finder(), text: String::new(), withdrawn: ElementSet::default() };
    for element in array.all().iter() {
        let is_full = log.length + ROOM_FOR_A_TURN > assignment.report_bytes;
        if is_full || began.elapsed() >= SLICE || runner.supervisor.has_been_told_to_stop().await {
            break;
        }
        let is_withdrawn = orders.withdraws(element);
        let mut foreseen = journal.clone();
        foreseen.push(if is_withdrawn { Turn::Skipped } else { Turn::Begun });
        if log.write(foreseen.clone()).is_err() {
            break;
        }
        if is_withdrawn {
            journal.push(Turn::Skipped);
            continue;
        }

        let mut watch = |run_time: Duration| match assignment.run_limit {
            Some(limit) if run_time >= limit => Some(Stop::RunLimit),
            _ => orders.withdraws(element).then_some(Stop::Withdrawn),
        };
        // In case the runner does not outlive the post-execution command.
        let note = |turn| {
            let mut so_far = journal.clone();
            so_far.push(turn);
            let _ = log.write(so_far);
        };
        let (turn, is_pod_spent) = tokio::select! {
            taken = take_turn(runner, array.index(element), &mut watch, note) => taken,
            never = handover::offer(began + SLICE, &assignment.handover_path, &foreseen) => match never {},
        };
        journal.push(turn);
        journal.millis = began.elapsed().as_millis() as u64;
        runner.supervisor.clear_away();
        if is_pod_spent || runner.surroundings.clear_scratch(element).is_err() {
            break;
        }
    }
    if let Err(error) = log.write(journal.closed()) {
        eprintln!("sluice: cannot report: {error}");
    }
    Ok(if runner.supervisor.is_stopping() { INTERRUPTED } else { 0 })
}

/// Also returns whether the pod is to take no further element. `note` is told the turn before any post-execution
/// command, which cannot change it.
async fn take_turn(runner: &mut Runner, index: u32, watch: Watch<'_>, note: impl FnOnce(Turn)) -> (Turn, bool) {
    // An element's result does not depend on its log.
    let _ = io::stdout().write_all(heading(index).as_bytes());
    let (kills_before, mut watch) = (kills_for_memory(), Some(watch));
    let ran_out_of_memory = || kills_for_memory() > kills_before;
    let course = runner.run_command(&index.to_string(), &mut watch).await;
    let judge = |code| match runner.supervisor.stopped_for() {
        _ if ran_out_of_memory() => Turn::OutOfMemory(code),
        Some(Stop::RunLimit) => Turn::RunLimit(code),
        Some(Stop::Withdrawn) => Turn::Withdrawn(code),
        Some(Stop::Pod) => Turn::Interrupted(code),
        None => Turn::Exited(code),
    };
    let turn = match course {
        Ok(Course::Ran(exit)) => judge(exit.code()),
        Ok(Course::CalledOff(code)) => judge(code),
        Ok(Course::FalseStart(..)) | Err(_) => Turn::FalseStart,
    };
    if let (Ok(Course::Ran(exit)), Some(_)) = (course, &runner.launch.post_exec) {
        note(turn);
        runner.run_post_exec(exit, &mut watch).await;
        // The kubelet would blame this kill for whatever ends the pod later.
        return (turn, turn.ends_its_pod() || ran_out_of_memory());
    }
    (turn, turn.ends_its_pod())
}

/// The kubelet says only that some process of the container was killed, and not whose.
fn kills_for_memory() -> Option<u64> {
    let events = MEMORY_EVENTS.iter().find_map(|path| fs::read_to_string(path).ok())?;
    events.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

struct TerminationLog {
    file: File,
    length: usize,
}

impl TerminationLog {
    fn open() -> anyhow::Result<Self> {
        Ok(Self { file: File::create(TERMINATION_LOG).context("cannot report")?, length: 0 })
    }

    /// In one write that covers the last, so that the file is whole at every instant.
    fn write(&mut self, journal: Journal) -> io::Result<()> {
        let mut text = serde_json::to_vec(&Report::Chunk(journal))?;
        self.length = self.length.max(text.len());
        text.resize(self.length, b' ');
        self.file.write_all_at(&text, 0)?;
        // An element may have left a longer message of its own.
        self.file.set_len(self.length as u64)
    }
}

/// The elements that have been killed or requeued since the pod was given them.
struct Orders {
    finder: Finder,
    text: String,
    withdrawn: ElementSet,
}

impl Orders {
    fn withdraws(&mut self, element: Element) -> bool {
        let text = fs::read_to_string(Path::new(ORDERS_DIRECTORY).join(WITHDRAWN_FILE)).unwrap_or_default();
        if text != self.text {
            self.withdrawn.add(&self.finder.read(&text).unwrap_or_default());
            self.text = text;
        }
        self.withdrawn.contains(element)
    }
}
