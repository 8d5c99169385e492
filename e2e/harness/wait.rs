//! Waiting for a condition.

use std::{
    fmt::Debug,
    thread,
    time::{Duration, Instant},
};

/// Far beyond what any step needs, so that only a hang reaches it, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(90);

/// Observes until `holds` accepts an observation, and returns that one. Giving up shows the last observation.
#[track_caller]
pub fn until<T: Debug>(what: &str, mut observe: impl FnMut() -> T, holds: impl Fn(&T) -> bool) -> T {
    let started = Instant::now();
    let mut pause = Duration::from_millis(10);
    loop {
        let seen = observe();
        if holds(&seen) {
            return seen;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}; last seen: {seen:#?}");
        thread::sleep(pause);
        pause = (pause * 3 / 2).min(Duration::from_millis(250));
    }
}

/// Observes until the observation equals `expected`.
#[track_caller]
pub fn until_eq<T: Debug + PartialEq<E>, E: Debug>(what: &str, observe: impl FnMut() -> T, expected: E) {
    until(&format!("{what} is {expected:?}"), observe, |seen| *seen == expected);
}
