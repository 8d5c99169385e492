//! Failover times and memory, and their targets.

use std::{fmt, time::Duration};

const AFTER_CRASH: Duration = Duration::from_secs(20);
const AFTER_SHUTDOWN: Duration = Duration::from_secs(2);
/// Memory is flat if it grows by no more than this.
const GROWTH_PERCENT: u64 = 10;

#[derive(Default)]
pub struct Figures {
    pub crashes: Vec<Duration>,
    pub pauses: Vec<Duration>,
    pub shutdowns: Vec<Duration>,
    /// After each fault: the leader's process id, and its memory in KiB.
    pub memory: Vec<(u32, u64)>,
}

impl Figures {
    pub fn missed_targets(&self) -> Vec<&'static str> {
        let (samples, early, late) = self.longest_reign();
        let targets = [
            ("failover after a crash", self.crashes.iter().chain(&self.pauses).all(|time| *time < AFTER_CRASH)),
            ("failover after a shutdown", self.shutdowns.iter().all(|time| *time < AFTER_SHUTDOWN)),
            ("one leader for a quarter of the run", samples * 4 >= self.memory.len()),
            ("flat memory", late * 100 <= early * (100 + GROWTH_PERCENT)),
        ];
        targets.into_iter().filter(|(_, is_met)| !is_met).map(|(target, _)| target).collect()
    }

    /// How many samples the longest-lived leader has, and its median memory in their second and last quarters.
    fn longest_reign(&self) -> (usize, u64, u64) {
        let reign = self.memory.chunk_by(|a, b| a.0 == b.0).max_by_key(|reign| reign.len()).unwrap();
        let quarter = |number: usize| {
            let samples = &reign[reign.len() * number / 4..(reign.len() * (number + 1)).div_ceil(4)];
            median(samples.iter().map(|(_, memory)| *memory))
        };
        (reign.len(), quarter(1), quarter(3))
    }
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values = Vec::from_iter(values);
    values.sort();
    values[values.len() / 2]
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (signal, times) in [("SIGKILL", &self.crashes), ("SIGSTOP", &self.pauses), ("SIGTERM", &self.shutdowns)] {
            let (median, longest) = (median(times.iter()), times.iter().max().unwrap());
            writeln!(
                out,
                "Failover after {signal}, {} times: median {median:.2?}, longest {longest:.2?}",
                times.len()
            )?;
        }
        let (samples, early, late) = self.longest_reign();
        write!(out, "Memory of one leader through {samples} faults: {early} KiB early, {late} KiB late")
    }
}

#[test]
fn a_slow_failover_and_a_leak_miss_their_targets() {
    let figures = |crash, shutdown, growth: u64| Figures {
        crashes: vec![Duration::from_secs(crash)],
        shutdowns: vec![Duration::from_secs(shutdown)],
        memory: (0..40).map(|round| (1, 10_000 + round * growth)).collect(),
        ..Figures::default()
    };
    assert_eq!(figures(19, 1, 10).missed_targets(), [] as [&str; 0]);
    let missed = ["failover after a crash", "failover after a shutdown", "flat memory"];
    assert_eq!(figures(20, 2, 100).missed_targets(), missed);
}
