//! The run queue and CPU time, from `stat`.

use std::path::Path;

use anyhow::{Context, ensure};
use procfs::{CpuTime, FromReadSI, KernelStats};

#[derive(Clone, Copy, Debug)]
pub struct Cpus {
    pub count: usize,
    /// Runnable tasks, not counting the agent.
    pub runnable: u32,
    pub ticks: Ticks,
}

/// The time that all CPUs together have spent since boot.
#[derive(Clone, Copy, Debug)]
pub struct Ticks {
    busy: u128,
    idle: u128,
}

pub fn read(stat: &Path) -> anyhow::Result<Cpus> {
    let stats = KernelStats::from_file(stat, procfs::current_system_info())?;
    ensure!(!stats.cpu_time.is_empty(), "no CPU is listed");
    Ok(Cpus {
        count: stats.cpu_time.len(),
        // Whoever reads the file is running.
        runnable: stats.procs_running.context("no procs_running line")?.saturating_sub(1),
        ticks: Ticks::from(&stats.total),
    })
}

impl From<&CpuTime> for Ticks {
    fn from(time: &CpuTime) -> Self {
        let sum = |ticks: &[Option<u64>]| ticks.iter().flatten().copied().map(u128::from).sum();
        // Guest time is already part of user time. Stolen time is busy, since no job could have had it.
        Self {
            busy: sum(&[Some(time.user), Some(time.nice), Some(time.system), time.irq, time.softirq, time.steal]),
            idle: sum(&[Some(time.idle), time.iowait]),
        }
    }
}

impl Ticks {
    /// The busy share of the time since `earlier`, unless a counter went backwards.
    pub fn busy_share_since(self, earlier: Self) -> Option<f64> {
        let busy = self.busy.checked_sub(earlier.busy)?;
        let idle = self.idle.checked_sub(earlier.idle)?;
        Some(busy as f64 / (busy + idle).max(1) as f64)
    }
}
