//! Plays a replay at a chosen speed, and tells how far it has come. The replay itself never sees the real time.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde::Serialize;
use tokio::sync::watch;

use super::forms::Compression;
use crate::{
    model::time::Time,
    sim::{
        replay::{self, Replay},
        report::Timeline,
    },
};

const TICK: Duration = Duration::from_millis(50);
const MOST_STEPS: usize = 240;

/// What the page and a running replay tell each other.
#[derive(Clone, Default, Serialize)]
pub struct Run {
    pub queued: bool,
    pub compression: Compression,
    #[serde(skip)]
    pub cancelled: bool,
    pub progress: Option<Progress>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// In simulated seconds.
    elapsed: f64,
    jobs: usize,
    finished: usize,
    running: usize,
    waiting: usize,
    busy_cpus: f64,
    cpus: f64,
    timeline: Timeline,
}

/// Returns false if it was cancelled.
pub fn play(replay: &mut Replay, run: &watch::Sender<Run>) -> bool {
    let origin = replay.progress().now;
    let since_origin = |time: Time| time.seconds_ahead_of(origin);
    let mut history = History::new();
    // How far the real time has let the simulated time go.
    let mut allowed = if run.borrow().compression.is_some() { 0.0 } else { f64::INFINITY };
    let mut ticked = Instant::now();
    while let Some(next) = replay.next_instant().map(since_origin) {
        let state = replay.progress();
        history.extend(next.min(allowed), &state);
        if next <= allowed && ticked.elapsed() < TICK {
            replay.step();
            continue;
        }
        run.send_modify(|run| run.progress = Some(history.progress(&state)));
        thread::sleep(TICK.saturating_sub(ticked.elapsed()));
        let Run { compression, cancelled, .. } = *run.borrow();
        if cancelled {
            return false;
        }
        allowed = compression.map_or(f64::INFINITY, |factor| history.end + factor * ticked.elapsed().as_secs_f64());
        ticked = Instant::now();
    }
    true
}

/// A timeline that grows, and doubles its step to stay short.
struct History {
    timeline: Timeline,
    end: f64,
}

impl History {
    fn new() -> Self {
        Self { timeline: Timeline { step: 1.0, ..Default::default() }, end: 0.0 }
    }

    /// The state has held since the last call.
    fn extend(&mut self, until: f64, state: &replay::Progress) {
        let Timeline { step, busy_cpus, waiting_jobs, .. } = &mut self.timeline;
        while until > *step * MOST_STEPS as f64 {
            *step *= 2.0;
            for means in [&mut *busy_cpus, &mut *waiting_jobs] {
                *means = means.chunks(2).map(|pair| pair.iter().sum::<f64>() / 2.0).collect();
            }
        }
        let (from, to) = (self.end / *step, until / *step);
        for (means, value) in [(busy_cpus, state.busy_cpus), (waiting_jobs, state.waiting as f64)] {
            means.resize(to.ceil() as usize, 0.0);
            for (at, mean) in means.iter_mut().enumerate().skip(from as usize) {
                *mean += value * (to.min(at as f64 + 1.0) - from.max(at as f64));
            }
        }
        self.end = until;
    }

    /// With only the steps that are complete.
    fn progress(&self, state: &replay::Progress) -> Progress {
        let replay::Progress { jobs, finished, running, waiting, busy_cpus, cpus, .. } = *state;
        let mut timeline = self.timeline.clone();
        for means in [&mut timeline.busy_cpus, &mut timeline.waiting_jobs] {
            means.truncate((self.end / timeline.step) as usize);
        }
        Progress { elapsed: self.end, jobs, finished, running, waiting, busy_cpus, cpus, timeline }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_keeps_its_means_as_its_step_grows() {
        let state = |busy_cpus| replay::Progress {
            now: Time(0),
            jobs: 9,
            finished: 0,
            running: 1,
            waiting: 3,
            busy_cpus,
            cpus: 8.0,
        };
        let mut history = History::new();
        history.extend(6.0, &state(8.0));
        history.extend(901.0, &state(2.0));
        let timeline = history.progress(&state(2.0)).timeline;
        assert_eq!((timeline.step, &timeline.busy_cpus[..3]), (4.0, &[8.0, 5.0, 2.0][..]));
        assert_eq!(timeline.waiting_jobs, [3.0; 225]);
    }
}
