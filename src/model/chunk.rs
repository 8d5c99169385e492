//! Chunks: some elements of an array that one pod runs in turn.
//!
//! The pod has no credentials. It is given its elements when it is made, and its termination message says what
//! became of them.

use std::{iter::repeat_n, time::Duration};

use serde::{Deserialize, Serialize};

use super::{elements::Element, task::RunId};

/// Holds the [`Assignment`], as JSON.
pub const CHUNK_VARIABLE: &str = "SLUICE_CHUNK";
/// The kubelet keeps the indices that the pod is to drop in a file here.
pub const ORDERS_DIRECTORY: &str = "/.sluice-orders";
pub const WITHDRAWN_FILE: &str = "withdrawn";

/// A pod starts no element once it has run for this long, so its room goes back to the scheduler.
pub const SLICE: Duration = Duration::from_secs(10);
/// So many are in doubt, at most, if a pod vanishes.
const LARGEST_CHUNK: u32 = 2500;

/// A pod that runs past its slice serves its journal on this port.
pub const HANDOVER_PORT: u16 = 9092;

/// It names the chunk, since a pod's address may pass to another.
pub fn handover_path(RunId { job, element }: RunId) -> String {
    format!("/{}/{}", job.0, element.0)
}

/// Counts a job's chunks. None is used twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ChunkNumber(pub u32);

impl ChunkNumber {
    const FIRST_KEY: u32 = 1 << 20;
    const END: u32 = 1 << 31;

    /// Runs are known by their elements. A chunk's goes by a position that no array reaches.
    pub fn key(self) -> Element {
        Element(Self::FIRST_KEY + self.0.min(Self::END))
    }

    pub fn of(Element(key): Element) -> Option<Self> {
        key.checked_sub(Self::FIRST_KEY).filter(|number| *number < Self::END).map(Self)
    }

    pub fn plus(self, count: u32) -> Self {
        Self(self.0.saturating_add(count))
    }
}

/// How long an array's elements have lately taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace(Duration);

impl Pace {
    pub fn after(earlier: Option<Self>, each: Duration) -> Self {
        Self(earlier.map_or(each, |Self(earlier)| earlier / 2 + each / 2))
    }

    /// How many elements a pod would get through. `None` if they are too long to gain from sharing one.
    pub fn chunk_size(self) -> Option<u32> {
        let fitting = SLICE.as_micros() / self.0.as_micros().max(1);
        Some(fitting.min(LARGEST_CHUNK.into()) as u32).filter(|size| *size > 1)
    }

    /// How many of those `left` go in a chunk that should have `share`. Less than a fifth of a slice's work takes no
    /// longer than starting a pod for it would.
    pub fn portion(self, share: u32, left: u32) -> u32 {
        let most = self.chunk_size().unwrap_or(1);
        let least = most / 5;
        let portion = share.max(least);
        most.min(if left.saturating_sub(portion) < least { left } else { portion })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// As in `spec.array`, in the order in which they run.
    pub indices: String,
    /// Of each element.
    pub run_limit: Option<Duration>,
    /// A longer termination message might be cut short.
    pub report_bytes: usize,
    pub handover_path: String,
}

/// What became of one element, with its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Turn {
    #[serde(rename = "e")]
    Exited(u8),
    #[serde(rename = "l")]
    RunLimit(u8),
    #[serde(rename = "m")]
    OutOfMemory(u8),
    /// It was stopped on the operator's order.
    #[serde(rename = "w")]
    Withdrawn(u8),
    /// It was stopped because its pod was.
    #[serde(rename = "i")]
    Interrupted(u8),
    /// The runner did not live to see its end.
    #[serde(rename = "b")]
    Begun,
    /// It was withdrawn before its turn.
    #[serde(rename = "s")]
    Skipped,
    /// A file of its own, or its pre-execution command, kept it from beginning.
    #[serde(rename = "f")]
    FalseStart,
}

impl Turn {
    /// The next element might fail for the same cause, and through no fault of its own.
    pub fn ends_its_pod(self) -> bool {
        matches!(self, Self::FalseStart | Self::OutOfMemory(_))
    }
}

/// The turns so far. It is rewritten before each one, so that it is true even if the runner is killed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Journal {
    /// Each with how many elements in a row it stands for.
    turns: Vec<(Turn, u16)>,
    pub millis: u64,
    /// No further element begins.
    pub is_closed: bool,
}

impl Journal {
    pub fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    pub fn push(&mut self, turn: Turn) {
        match self.turns.last_mut() {
            Some((last, count)) if *last == turn && *count < u16::MAX => *count += 1,
            _ => self.turns.push((turn, 1)),
        }
    }

    pub fn turns(&self) -> impl Iterator<Item = Turn> {
        self.turns.iter().flat_map(|(turn, count)| repeat_n(*turn, (*count).into()))
    }

    /// `None` unless an element has run its course.
    pub fn mean_time(&self) -> Option<Duration> {
        let ran = self.turns().filter(|turn| matches!(turn, Turn::Exited(_) | Turn::RunLimit(_))).count();
        Duration::from_millis(self.millis).checked_div(ran.try_into().ok()?)
    }
}

const HEADING: [&str; 2] = ["==> sluice: element ", " <==\n"];

/// The line that goes before an element's output in its pod's log.
pub fn heading(index: u32) -> String {
    format!("{}{index}{}", HEADING[0], HEADING[1])
}

/// The index in a heading, and what precedes it: the last element's output need not end its line.
pub fn split_heading(line: &[u8]) -> Option<(&[u8], u32)> {
    let line = line.strip_suffix(HEADING[1].as_bytes())?;
    let (rest, digits) = line.split_at(line.iter().rposition(|byte| !byte.is_ascii_digit())? + 1);
    Some((rest.strip_suffix(HEADING[0].as_bytes())?, str::from_utf8(digits).ok()?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::array::MOST_ELEMENTS;

    #[test]
    fn no_element_is_taken_for_a_chunk() {
        assert_eq!(ChunkNumber::of(Element(MOST_ELEMENTS)), None);
        assert_eq!(ChunkNumber::of(ChunkNumber(7).key()), Some(ChunkNumber(7)));
        assert_eq!(ChunkNumber::of(ChunkNumber(u32::MAX).key()), None);
    }

    #[test]
    fn a_chunk_holds_a_slice_of_work() {
        let millis = Duration::from_millis;
        for (each, size) in
            [(0, Some(LARGEST_CHUNK)), (100, Some(100)), (5000, Some(2)), (5001, None), (u64::MAX, None)]
        {
            assert_eq!(Pace::after(None, millis(each)).chunk_size(), size, "{each} ms");
        }
        assert_eq!(Pace::after(Some(Pace(millis(100))), millis(1900)).chunk_size(), Some(10));
    }

    #[test]
    fn work_is_shared_out_in_portions_that_are_worth_a_pod() {
        let pace = Pace(Duration::from_millis(100));
        for (share, left, portion) in [(500, 900, 100), (50, 200, 50), (10, 40, 20), (50, 60, 60), (95, 110, 100)] {
            assert_eq!(pace.portion(share, left), portion, "{share} of {left}");
        }
    }

    #[test]
    fn like_turns_take_no_room_in_a_journal() {
        let turns = [vec![Turn::Exited(0); 997], vec![Turn::Skipped, Turn::Exited(3), Turn::Begun]].concat();
        let mut journal = Journal { millis: 1996, ..Journal::default() };
        turns.iter().for_each(|turn| journal.push(*turn));
        let text = serde_json::to_string(&journal).unwrap();
        assert!(text.len() < 100, "{text}");
        assert_eq!(Vec::from_iter(serde_json::from_str::<Journal>(&text).unwrap().turns()), turns);
        assert_eq!((journal.mean_time(), Journal::default().mean_time()), (Some(Duration::from_millis(2)), None));
    }

    #[test]
    fn a_heading_is_found_after_an_unfinished_line() {
        assert_eq!(split_heading(format!("50%{}", heading(12)).as_bytes()), Some((&b"50%"[..], 12)));
        assert_eq!(split_heading(b"==> element 12 <==\n"), None);
    }
}
