//! Turns successive readings of a node into its load indices.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use anyhow::ensure;
use procfs::{FromRead, LoadAverage, Uptime};
use strum::IntoEnumIterator;

use super::{
    average::Average,
    cpu::{self, Cpus, Ticks},
    disks, memory,
    pressure::{self, Resource, Stall},
    terminals,
};
use crate::model::load::{Load, LoadIndex};

pub struct Sources {
    pub proc: PathBuf,
    pub tmp: PathBuf,
    pub pts: PathBuf,
}

/// All that is known of the node now. What could not be read is absent.
#[derive(Debug, Default)]
pub struct Sample {
    pub load: Load,
    pub pressure: BTreeMap<(Resource, Stall), f64>,
}

/// The running totals that rates are worked out from.
struct Counters {
    read_at: Instant,
    ticks: Option<Ticks>,
    swapped_pages: Option<u64>,
    disks: Option<disks::Traffic>,
}

pub struct Sampler {
    sources: Sources,
    outages: Outages,
    previous: Option<Counters>,
    averages: BTreeMap<LoadIndex, Average>,
}

impl Sampler {
    pub fn new(sources: Sources) -> Self {
        Self { sources, outages: Outages::default(), previous: None, averages: BTreeMap::new() }
    }

    /// Rates go by the monotonic `now`. The wall clock is only compared with the terminals' times.
    pub fn sample(&mut self, now: Instant, wall_clock: SystemTime) -> Sample {
        self.update_averages(now);
        let mut load = self.read_levels(wall_clock);
        load.extend(self.averages.iter().map(|(index, average)| (*index, average.value)));
        Sample { load, pressure: self.read_pressure() }
    }

    fn read_proc<T>(&mut self, what: &'static str, file: &str, read: fn(&Path) -> anyhow::Result<T>) -> Option<T> {
        self.outages.attempt(what, &self.sources.proc.join(file), read)
    }

    /// The indices that are not averaged.
    fn read_levels(&mut self, wall_clock: SystemTime) -> Load {
        let terminals = self.outages.attempt("ls and it", &self.sources.pts, |pts| terminals::read(pts, wall_clock));
        let idle =
            terminals.as_ref().and_then(|terminals| terminals.idle.or_else(|| self.read_proc("it", "uptime", uptime)));
        let levels = [
            (LoadIndex::Ls, terminals.map(|terminals| terminals.count as f64)),
            (LoadIndex::It, idle.map(|idle| idle.as_secs_f64())),
            (LoadIndex::Tmp, self.outages.attempt("tmp", &self.sources.tmp, free_bytes)),
            (LoadIndex::Swp, self.read_proc("swp", "meminfo", memory::free_swap_bytes)),
            (LoadIndex::Mem, self.read_proc("mem", "meminfo", memory::available_bytes)),
        ];
        levels.into_iter().filter_map(|(index, value)| Some((index, value?))).collect()
    }

    fn read_pressure(&mut self) -> BTreeMap<(Resource, Stall), f64> {
        let mut shares = BTreeMap::new();
        for resource in Resource::iter() {
            let file = format!("pressure/{}", <&str>::from(resource));
            let stalls = self.read_proc("pressure", &file, pressure::read).unwrap_or_default();
            shares.extend(stalls.into_iter().map(|(stall, share)| ((resource, stall), share)));
        }
        shares
    }

    fn update_averages(&mut self, now: Instant) {
        let cpus = self.read_proc("r15s, r1m, r15m and ut", "stat", cpu::read);
        let current = Counters {
            read_at: now,
            ticks: cpus.map(|cpus| cpus.ticks),
            swapped_pages: self.read_proc("pg", "vmstat", memory::swapped_pages),
            disks: self.read_proc("io", "diskstats", disks::read),
        };
        // An average that has lost its source is old news, and starts afresh when the source returns.
        self.averages.retain(|index, _| match index {
            LoadIndex::Pg => current.swapped_pages.is_some(),
            LoadIndex::Io => current.disks.is_some(),
            _ => cpus.is_some(),
        });
        self.start_run_queues(cpus);
        if let Some(earlier) = self.previous.take().filter(|earlier| earlier.read_at < now) {
            let run_queue = cpus.map(|cpus| f64::from(cpus.runnable) / cpus.count as f64);
            let run_queues = [LoadIndex::R15s, LoadIndex::R1m, LoadIndex::R15m].map(|index| (index, run_queue));
            self.add_samples(run_queues.into_iter().chain(current.rates_since(&earlier)), now - earlier.read_at);
        }
        self.previous = Some(current);
    }

    /// The kernel's own averages stand in for the history that the agent has not seen.
    fn start_run_queues(&mut self, cpus: Option<Cpus>) {
        if let Some(cpus) = cpus
            && !self.averages.contains_key(&LoadIndex::R1m)
            && let Some(kernel) = self.read_proc("the run queues' history", "loadavg", load_average)
        {
            let starts =
                [(LoadIndex::R15s, kernel.one), (LoadIndex::R1m, kernel.one), (LoadIndex::R15m, kernel.fifteen)];
            let per_cpu = |tasks| Average::new(f64::from(tasks) / cpus.count as f64, Duration::MAX);
            self.averages.extend(starts.map(|(index, tasks)| (index, per_cpu(tasks))));
        }
    }

    fn add_samples(&mut self, samples: impl Iterator<Item = (LoadIndex, Option<f64>)>, elapsed: Duration) {
        for (index, sample) in samples {
            if let (Some(sample), Some(time_constant)) = (sample, index.averaged_over()) {
                self.averages
                    .entry(index)
                    .and_modify(|average| average.add(sample, elapsed, time_constant))
                    .or_insert(Average::new(sample, elapsed));
            }
        }
    }
}

impl Counters {
    /// A counter that wrapped or was reset gives no rate this time.
    fn rates_since(&self, earlier: &Self) -> [(LoadIndex, Option<f64>); 3] {
        let seconds = (self.read_at - earlier.read_at).as_secs_f64();
        let busy = self.ticks.zip(earlier.ticks).and_then(|(now, then)| now.busy_share_since(then));
        let pages = self.swapped_pages.zip(earlier.swapped_pages).and_then(|(now, then)| now.checked_sub(then));
        let bytes = self.disks.as_ref().zip(earlier.disks.as_ref()).map(|(now, then)| now.bytes_since(then));
        [
            (LoadIndex::Ut, busy),
            (LoadIndex::Pg, pages.map(|pages| pages as f64 / seconds)),
            (LoadIndex::Io, bytes.map(|bytes| bytes / seconds)),
        ]
    }
}

/// The readings that are failing, so that each outage is logged once.
#[derive(Default)]
struct Outages(BTreeSet<(&'static str, PathBuf)>);

impl Outages {
    fn attempt<T>(&mut self, what: &'static str, path: &Path, read: impl Fn(&Path) -> anyhow::Result<T>) -> Option<T> {
        let reading = read(path);
        let outage = (what, path.to_owned());
        let path = path.display();
        match &reading {
            Ok(_) if self.0.remove(&outage) => tracing::info!(%path, "measuring {what} again"),
            Err(error) if self.0.insert(outage) => tracing::warn!(%path, %error, "leaving out {what}"),
            _ => {}
        }
        reading.ok()
    }
}

fn load_average(loadavg: &Path) -> anyhow::Result<LoadAverage> {
    let kernel = LoadAverage::from_file(loadavg)?;
    ensure!([kernel.one, kernel.fifteen].iter().all(|tasks| (0.0..f32::INFINITY).contains(tasks)), "not task counts");
    Ok(kernel)
}

fn uptime(file: &Path) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(Uptime::from_file(file)?.uptime)?)
}

/// The space that a job may use, which leaves out the blocks reserved for root.
fn free_bytes(directory: &Path) -> anyhow::Result<f64> {
    let filesystem = rustix::fs::statvfs(directory)?;
    Ok(filesystem.f_bavail as f64 * filesystem.f_frsize as f64)
}

#[cfg(test)]
mod tests;
