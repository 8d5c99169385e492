//! Gathers a trace from records that come in any order.

use std::{sync::Arc, time::Duration};

use foldhash::HashSet;

use super::{Ask, Trace, TracedJob};
use crate::model::time::Time;

const MOST_SLOTS: u32 = 1_000_000;
/// The start of the year 2200.
const LATEST: Time = Time(7_258_118_400_000);
const LONGEST_RUN: Duration = Duration::from_hours(10 * 366 * 24);

/// Why a record gives no job.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Skip {
    #[strum(to_string = "malformed record")]
    Malformed,
    #[strum(to_string = "unknown submission time")]
    NoSubmission,
    #[strum(to_string = "unknown run time")]
    NoRunTime,
    #[strum(to_string = "never started")]
    NeverStarted,
    #[strum(to_string = "no processors")]
    NoProcessors,
    #[strum(to_string = "more than 1,000,000 slots")]
    TooWide,
    #[strum(to_string = "a time outside 1970 to 2199, or a run of over ten years")]
    OutOfRange,
    #[strum(to_string = "started before its submission, or ended before its start")]
    Backwards,
    #[strum(to_string = "a piece of a checkpointed job, which has a record of its own")]
    Piece,
    #[strum(to_string = "repeats an earlier record")]
    Repeated,
    #[strum(to_string = "an event for a job whose JOB_NEW is missing")]
    Orphan,
    #[strum(to_string = "still waiting at the end of the log")]
    StillWaiting,
    #[strum(to_string = "still running at the end of the log")]
    StillRunning,
}

/// Until it is finished, jobs are in the order of their coming, and `after` counts in that order.
#[derive(Default)]
pub struct TraceBuilder {
    pub trace: Trace,
    asks: HashSet<Arc<Ask>>,
}

impl TraceBuilder {
    pub fn share(&mut self, ask: Ask) -> Arc<Ask> {
        self.asks.get(&ask).cloned().unwrap_or_else(|| {
            let ask = Arc::new(ask);
            self.asks.insert(ask.clone());
            ask
        })
    }

    /// Returns its position.
    pub fn push(&mut self, job: TracedJob) -> Result<u32, Skip> {
        let mut times = [job.submitted, job.ended()].into_iter().chain(job.begin);
        if job.ran_for > LONGEST_RUN || times.any(|time| !(Time(0)..LATEST).contains(&time)) {
            return Err(Skip::OutOfRange);
        }
        if job.started.is_some_and(|started| started < job.submitted) {
            return Err(Skip::Backwards);
        }
        // Logs write "no limit" as a huge one.
        let [run_limit, estimate] = [job.run_limit, job.estimate].map(|time| time.filter(|time| *time <= LONGEST_RUN));
        self.trace.jobs.push(TracedJob { run_limit, estimate, ..job });
        Ok(self.trace.jobs.len() as u32 - 1)
    }

    pub fn check_slots(slots: i64) -> Result<u32, Skip> {
        match slots {
            ..=0 => Err(Skip::NoProcessors),
            _ => u32::try_from(slots).ok().filter(|slots| *slots <= MOST_SLOTS).ok_or(Skip::TooWide),
        }
    }

    pub fn finish(self) -> Trace {
        let mut trace = self.trace;
        let jobs = &mut trace.jobs;
        let mut order = Vec::from_iter(jobs.iter().map(|job| job.submitted).zip(0u32..));
        order.sort_unstable();
        let mut places = vec![0; jobs.len()];
        order.into_iter().zip(0u32..).for_each(|((_, from), to)| places[from as usize] = to);
        for (job, place) in jobs.iter_mut().zip(&places).filter(|(job, _)| !job.after.is_empty()) {
            let moved = job.after.iter().filter_map(|parent| places.get(*parent as usize).copied());
            let mut earlier = Vec::from_iter(moved.filter(|parent| parent < place));
            earlier.sort_unstable();
            earlier.dedup();
            job.after = earlier.into();
        }
        // In place, since the jobs are most of the memory.
        for at in 0..jobs.len() {
            while places[at] as usize != at {
                let to = places[at] as usize;
                jobs.swap(at, to);
                places.swap(at, to);
            }
        }
        jobs.shrink_to_fit();
        trace
    }
}
