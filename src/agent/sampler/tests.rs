use std::fs::{self, File, FileTimes};

use tempfile::TempDir;

use super::*;
use crate::model::load::LoadIndex::{Io, It, Ls, Mem, Pg, R1m, R15m, R15s, Swp, Tmp, Ut};

const GIB: f64 = (1u64 << 30) as f64;

/// A node made of files, on a clock that the test moves.
struct Node {
    root: TempDir,
    sampler: Sampler,
    now: Instant,
    wall_clock: SystemTime,
}

impl Node {
    fn without_files() -> Self {
        let root = TempDir::new().unwrap();
        let [proc, tmp, pts] = ["proc", "tmp", "pts"].map(|name| root.path().join(name));
        Self {
            root,
            sampler: Sampler::new(Sources { proc, tmp, pts }),
            now: Instant::now(),
            wall_clock: SystemTime::now(),
        }
    }

    /// Four idle CPUs, one disk and nobody logged in.
    fn idle() -> Self {
        let node = Self::without_files();
        node.set_cpus(0, 1_000, 1_000);
        node.set_memory(&[("MemAvailable", 8), ("SwapFree", 2)]);
        node.set_swapped_pages(500, 500);
        node.set_sectors(9_000, 9_000);
        node.write("proc/loadavg", "0.00 0.00 0.00 1/200 4242\n");
        node.write("proc/uptime", "7200.50 28000.00\n");
        node.write("pts/ptmx", "");
        node.write("tmp/file", "");
        node
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.root.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn remove(&self, file: &str) {
        fs::remove_file(self.root.path().join(file)).unwrap();
    }

    fn set_cpus(&self, runnable: u32, busy: u64, idle: u64) {
        self.set_stat(runnable, &format!("{busy} 0 0 {idle} 0 0 0 0 0 0"));
    }

    fn set_stat(&self, runnable: u32, ticks: &str) {
        let cpus: String = (0..4).map(|cpu| format!("cpu{cpu} 0 0 0 0\n")).collect();
        let with_agent = runnable + 1;
        let stat = format!("cpu  {ticks}\n{cpus}ctxt 1\nbtime 1\nprocesses 1\nprocs_running {with_agent}\n");
        self.write("proc/stat", &stat);
    }

    fn set_memory(&self, gibibytes: &[(&str, u64)]) {
        let lines = gibibytes.iter().map(|(name, size)| format!("{name}: {:>12} kB\n", size << 20));
        self.write("proc/meminfo", &lines.collect::<String>());
    }

    fn set_swapped_pages(&self, pages_in: u64, pages_out: u64) {
        let file_pages = (pages_in + pages_out) * 100;
        self.write("proc/vmstat", &format!("pgpgin {file_pages}\npswpin {pages_in}\npswpout {pages_out}\n"));
    }

    fn set_sectors(&self, read: u64, written: u64) {
        self.write("proc/diskstats", &format!("8 0 sda 1 0 {read} 0 1 0 {written} 0 0 0 0\n"));
    }

    fn type_on(&self, terminal: u32, at: SystemTime) {
        let file = File::create(self.root.path().join(format!("pts/{terminal}"))).unwrap();
        file.set_times(FileTimes::new().set_accessed(at).set_modified(self.wall_clock)).unwrap();
    }

    fn sample_after(&mut self, seconds: u64) -> Sample {
        self.now += Duration::from_secs(seconds);
        self.sampler.sample(self.now, self.wall_clock)
    }

    fn load_after(&mut self, seconds: u64) -> Load {
        self.sample_after(seconds).load
    }
}

fn missing(load: &Load) -> Vec<LoadIndex> {
    LoadIndex::iter().filter(|index| !load.contains_key(index)).collect()
}

#[test]
fn memory_is_what_the_kernel_calls_available_not_free_or_cached() {
    let mut node = Node::without_files();
    node.set_memory(&[("MemTotal", 376), ("MemFree", 1), ("MemAvailable", 59), ("Cached", 356), ("SwapFree", 3)]);
    assert_eq!(node.load_after(0), [(Mem, 59.0 * GIB), (Swp, 3.0 * GIB)].into());
}

#[test]
fn active_page_cache_is_available() {
    let mut node = Node::without_files();
    node.set_memory(&[
        ("MemTotal", 64),
        ("MemFree", 6),
        ("MemAvailable", 56),
        ("Cached", 50),
        ("Active(anon)", 8),
        ("Active(file)", 50),
        ("Inactive(file)", 0),
    ]);
    assert_eq!(node.load_after(0), [(Mem, 56.0 * GIB)].into());
}

#[test]
fn available_memory_is_never_guessed() {
    let mut node = Node::without_files();
    node.set_memory(&[("MemTotal", 64), ("MemFree", 6), ("Cached", 50), ("SwapFree", 0)]);
    assert_eq!(node.load_after(0), [(Swp, 0.0)].into());
}

#[test]
fn rates_follow_with_the_second_sample_even_if_no_counter_moves() {
    let mut node = Node::idle();
    assert_eq!(missing(&node.load_after(0)), [Ut, Pg, Io]);
    let load = node.load_after(1);
    assert_eq!(missing(&load), []);
    assert_eq!([load[&Ut], load[&Pg], load[&Io]], [0.0; 3]);
    assert!(load[&Tmp] > 0.0);
}

#[test]
fn run_queues_start_from_the_kernels_averages_for_each_cpu() {
    let mut node = Node::idle();
    node.write("proc/loadavg", "8.00 4.00 2.00 1/200 4242\n");
    let load = node.load_after(0);
    assert_eq!([load[&R15s], load[&R1m], load[&R15m]], [2.0, 2.0, 0.5]);
}

#[test]
fn run_queues_start_from_what_is_runnable_when_the_kernels_averages_are_unusable() {
    let mut node = Node::idle();
    node.write("proc/loadavg", "NaN 0.00 0.00 1/200 4242\n");
    node.set_cpus(6, 0, 0);
    node.load_after(0);
    assert_eq!(node.load_after(1)[&R1m], 1.5);
}

#[test]
fn each_run_queue_rises_at_its_own_pace_and_leaves_out_the_agent() {
    let mut node = Node::idle();
    node.load_after(0);
    assert_eq!(node.load_after(5)[&R15s], 0.0);
    node.set_cpus(4, 1_000, 1_000);
    let load = node.load_after(15);
    for (index, expected) in [(R15s, 0.632), (R1m, 0.221), (R15m, 0.017)] {
        assert!((load[&index] - expected).abs() < 0.001, "{index} in {load:?}");
    }
}

#[test]
fn rates_are_in_base_units() {
    let mut node = Node::idle();
    node.load_after(0);
    // Waiting for a disk is idle time, stolen time is busy, and the 200 guest ticks are among the 300 user ticks.
    node.set_stat(0, "1300 100 100 1100 100 25 25 50 200 0");
    node.set_swapped_pages(530, 570);
    node.set_sectors(10_000, 12_000);
    let load = node.load_after(2);
    assert_eq!([load[&Ut], load[&Pg], load[&Io]], [0.75, 50.0, 1_024_000.0]);
}

#[test]
fn counters_that_start_again_cause_no_spike() {
    let mut node = Node::idle();
    node.load_after(0);
    node.load_after(5);
    node.set_cpus(0, 3, 2_000);
    node.set_swapped_pages(1, 1);
    node.set_sectors(1, 1);
    let load = node.load_after(5);
    assert_eq!([load[&Ut], load[&Pg], load[&Io]], [0.0; 3]);

    node.set_swapped_pages(51, 1);
    assert!((0.1..=10.0).contains(&node.load_after(5)[&Pg]));
}

#[test]
fn idle_time_is_since_the_latest_input_or_else_since_boot() {
    let mut node = Node::idle();
    let logins = |node: &mut Node| {
        let load = node.load_after(5);
        (load[&Ls], load[&It].round())
    };
    assert_eq!(logins(&mut node), (0.0, 7201.0));
    node.type_on(0, node.wall_clock - Duration::from_secs(600));
    node.type_on(12, node.wall_clock - Duration::from_secs(90));
    assert_eq!(logins(&mut node), (2.0, 90.0));
    // The clock has been set back since.
    node.type_on(0, node.wall_clock + Duration::from_secs(3600));
    assert_eq!(logins(&mut node), (2.0, 0.0));
}

#[test]
fn a_source_that_breaks_takes_only_its_own_indices_with_it() {
    let cases: [(&str, &[LoadIndex]); 5] = [
        ("proc/stat", &[R15s, R1m, R15m, Ut]),
        ("proc/vmstat", &[Pg]),
        ("proc/diskstats", &[Io]),
        ("proc/uptime", &[It]),
        ("proc/meminfo", &[Swp, Mem]),
    ];
    for (file, indices) in cases {
        let mut node = Node::idle();
        node.load_after(0);
        node.load_after(5);
        node.write(file, "not what the kernel writes\n");
        assert_eq!(missing(&node.load_after(5)), indices, "{file} is garbled");
        node.remove(file);
        assert_eq!(missing(&node.load_after(5)), indices, "{file} is gone");
    }
}

#[test]
fn traffic_during_an_outage_is_not_a_spike_after_it() {
    let mut node = Node::idle();
    node.load_after(0);
    node.remove("proc/vmstat");
    node.load_after(3600);
    node.set_swapped_pages(1_000_000, 0);
    assert_eq!(missing(&node.load_after(5)), [Pg]);
    node.set_swapped_pages(1_000_050, 0);
    assert_eq!(node.load_after(5)[&Pg], 10.0);
}

#[test]
fn pressure_is_a_share_of_the_last_minute_where_the_kernel_has_it() {
    let mut node = Node::idle();
    let line = |stall, percent| format!("{stall} avg10=99.00 avg60={percent} avg300=1.00 total=123\n");
    node.write("proc/pressure/cpu", &line("some", "50.00"));
    node.write("proc/pressure/io", &(line("some", "25.00") + &line("full", "12.50")));
    let expected = [
        ((Resource::Cpu, Stall::Some), 0.5),
        ((Resource::Io, Stall::Some), 0.25),
        ((Resource::Io, Stall::Full), 0.125),
    ];
    assert_eq!(node.sample_after(0).pressure, expected.into());
}
