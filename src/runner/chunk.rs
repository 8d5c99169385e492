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
    Runner, TERMINATION_LOG, handover,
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
        let turn = tokio::select! {
            turn = take_turn(runner, array.index(element), &mut watch) => turn,
            never = handover::offer(began + SLICE, &assignment.handover_path, &foreseen) => match never {},
        };
        journal.push(turn);
        journal.millis = began.elapsed().as_millis() as u64;
        runner.supervisor.clear_away();
        if turn.ends_its_pod() || runner.surroundings.clear_scratch(element).is_err() {
            break;
        }
    }
    if let Err(error) = log.write(journal.closed()) {
        eprintln!("sluice: cannot report: {error}");
    }
    Ok(if runner.supervisor.is_stopping() { INTERRUPTED } else { 0 })
}

async fn take_turn(runner: &mut Runner, index: u32, watch: Watch<'_>) -> Turn {
    // An element's result does not depend on its log.
    let _ = io::stdout().write_all(heading(index).as_bytes());
    let kills_before = kills_for_memory();
    let Ok((code, Report::Ran(_))) = runner.run_element(&index.to_string(), Some(watch)).await else {
        return Turn::FalseStart;
    };
    match runner.supervisor.stopped_for() {
        _ if kills_for_memory() > kills_before => Turn::OutOfMemory(code),
        Some(Stop::RunLimit) => Turn::RunLimit(code),
        Some(Stop::Withdrawn) => Turn::Withdrawn(code),
        Some(Stop::Pod) => Turn::Interrupted(code),
        None => Turn::Exited(code),
    }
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
