//! Prometheus metrics. Gauges are made afresh for each scrape, so none outlives its queue or host.

use prometheus::{
    GaugeVec, Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts, Result, TextEncoder,
    exponential_buckets,
};
use strum::IntoEnumIterator;

use super::tally::{Counts, Overdue};
use crate::{
    api::policy::LicenceStatus,
    exposition::Exposition,
    model::{
        host::HostState,
        names::QueueName,
        reason::{Phase, Reason},
        report::{Figures, HostReport, figures},
        resources::{Resource, Resources, Stated},
    },
    scheduler::{Ground, Usage},
};

pub struct Metrics {
    exposition: Exposition,
    pub leader: IntGauge,
    pub cycle_seconds: Histogram,
    pub placements: IntCounter,
    pub writes: IntCounterVec,
    pub wait_seconds: HistogramVec,
    pub finished: IntCounterVec,
    pub preemptions: IntCounterVec,
}

/// The state behind the gauges.
#[derive(Default)]
pub struct Snapshot {
    pub queues: Vec<QueueSnapshot>,
    pub cluster: Usage,
    pub hosts: Vec<HostReport>,
    pub licences: Vec<(String, LicenceStatus)>,
    pub writes_queued: usize,
}

pub struct QueueSnapshot {
    /// `None` gathers the jobs whose queue does not exist.
    pub name: Option<QueueName>,
    pub jobs: Counts,
    pub usage: Usage,
    pub max_capacity: Stated,
}

impl Metrics {
    pub fn new() -> Result<Self> {
        let mut exposition = Exposition::default();
        let histogram = |name: &str, help: &str, buckets| HistogramOpts::new(name, help).buckets(buckets);
        let cycle = histogram(
            "sluice_cycle_seconds",
            "Time taken by a scheduling cycle that decided something.",
            exponential_buckets(1e-5, 4.0, 10)?,
        );
        let wait = histogram(
            "sluice_job_wait_seconds",
            "Time from a job's creation to its start.",
            exponential_buckets(1.0, 3.0, 12)?,
        );
        let writes = Opts::new(
            "sluice_api_writes_total",
            "Requests to change the cluster, which were `answered` or had to be `retried`.",
        );
        let finished = Opts::new("sluice_jobs_finished_total", "Jobs, and elements of arrays, that have ended.");
        let preemptions = Opts::new(
            "sluice_preemptions_total",
            "Jobs and pods that were told to make room, on the ground of `priority`, `reclaim` or `overtime`.",
        );
        let preemptions = exposition.add(IntCounterVec::new(preemptions, &["ground"])?)?;
        Ground::iter().for_each(|ground| drop(preemptions.with_label_values(&[<&str>::from(ground)])));
        Ok(Self {
            preemptions,
            leader: exposition.add(IntGauge::new("sluice_leader", "1 while it holds the lease, else 0.")?)?,
            cycle_seconds: exposition.add(Histogram::with_opts(cycle)?)?,
            placements: exposition.add(IntCounter::new("sluice_placements_total", "Pods given a host.")?)?,
            writes: exposition.add(IntCounterVec::new(writes, &["kind", "outcome"])?)?,
            wait_seconds: exposition.add(HistogramVec::new(wait, &["queue"])?)?,
            finished: exposition.add(IntCounterVec::new(finished, &["queue", "reason"])?)?,
            exposition,
        })
    }

    /// Starts a queue's series at zero, so that rates see its first job.
    pub fn add_queue(&self, queue: &str) {
        self.wait_seconds.with_label_values(&[queue]);
        for reason in Reason::iter().filter(|reason| reason.is_final()) {
            self.finished.with_label_values(&[queue, reason.into()]);
        }
    }

    pub fn remove_queue(&self, queue: &str) {
        let _ = self.wait_seconds.remove_label_values(&[queue]);
        for reason in Reason::iter() {
            let _ = self.finished.remove_label_values(&[queue, reason.into()]);
        }
    }

    pub fn render(&self, snapshot: Option<&Snapshot>) -> Result<String> {
        let mut families = self.exposition.gather();
        if let Some(snapshot) = snapshot {
            families.extend(Gauges::of(snapshot)?.0.gather());
        }
        TextEncoder::new().encode_to_string(&families)
    }

    /// What every operator serves, and what only the leader does.
    pub fn tables() -> Result<[String; 2]> {
        Ok([Self::new()?.exposition.table(), Gauges::of(&Snapshot::default())?.0.table()])
    }
}

#[derive(Default)]
struct Gauges(Exposition);

struct Gauge(GaugeVec);

impl Gauge {
    fn set(&self, labels: &[&str], value: impl Into<f64>) {
        self.0.with_label_values(labels).set(value.into());
    }

    fn set_each(&self, labels: &[&str], figures: &Figures) {
        for (resource, value) in figures {
            self.set(&[labels, &[resource.as_str()]].concat(), *value);
        }
    }
}

impl Gauges {
    fn of(snapshot: &Snapshot) -> Result<Self> {
        let mut gauges = Self::default();
        gauges.of_queues(&snapshot.queues)?;
        gauges.of_hosts(&snapshot.hosts)?;
        gauges.of_cluster(snapshot)?;
        Ok(gauges)
    }

    fn add(&mut self, name: &str, labels: &[&str], help: &str) -> Result<Gauge> {
        self.0.add(GaugeVec::new(Opts::new(name, help), labels)?).map(Gauge)
    }

    fn of_queues(&mut self, queues: &[QueueSnapshot]) -> Result<()> {
        const BY_RESOURCE: &[&str] = &["queue", "resource"];
        let jobs = self.add(
            "sluice_queue_jobs",
            &["queue", "phase"],
            "Jobs, and other people's pods, by phase. An array counts once.",
        )?;
        let waiting =
            self.add("sluice_queue_waiting_jobs", &["queue", "reason"], "Pending jobs and pods, by reason.")?;
        let overdue = self.add(
            "sluice_queue_overdue_jobs",
            &["queue", "limit"],
            "Jobs that wait, and are past their `total` or `eligible` pending limit.",
        )?;
        let masters = self.add("sluice_queue_masters", &["queue"], "Application masters that hold room.")?;
        let used = self.add("sluice_queue_used", BY_RESOURCE, "What the queue's pods request together.")?;
        let limit = self.add("sluice_queue_limit", BY_RESOURCE, "The queue's maxCapacity.")?;
        let am_used = self.add("sluice_queue_am_used", BY_RESOURCE, "What the queue's masters request together.")?;
        let am_limit = self.add("sluice_queue_am_limit", BY_RESOURCE, "The cap on the queue's masters.")?;
        for queue in queues {
            let name = queue.name.as_ref().map_or("", QueueName::as_str);
            let count = |counts: &dyn Fn(Phase, Option<Reason>, Overdue) -> bool| {
                let counted =
                    queue.jobs.iter().filter(|((phase, reason, overdue), _)| counts(*phase, *reason, *overdue));
                counted.map(|(_, count)| count).sum::<u32>()
            };
            for phase in Phase::iter() {
                jobs.set(&[name, phase.into()], count(&|of_job, _, _| of_job == phase));
            }
            for reason in Reason::iter().filter(|reason| !reason.is_final()) {
                let waits = count(&|phase, of_job, _| (phase, of_job) == (Phase::Pending, Some(reason)));
                waiting.set(&[name, reason.into()], waits);
            }
            overdue.set(&[name, "total"], count(&|_, _, overdue| overdue.total));
            overdue.set(&[name, "eligible"], count(&|_, _, overdue| overdue.eligible));
            if queue.name.is_some() {
                masters.set(&[name], queue.usage.masters);
                used.set_each(&[name], &with_zeros(&queue.usage.used));
                limit.set_each(&[name], &figures(queue.max_capacity.clone()));
                am_used.set_each(&[name], &with_zeros(&queue.usage.used_by_masters));
                am_limit.set_each(&[name], &figures(queue.usage.master_cap.clone()));
            }
        }
        Ok(())
    }

    fn of_hosts(&mut self, hosts: &[HostReport]) -> Result<()> {
        let count = self.add("sluice_hosts", &["state"], "Hosts, by state.")?;
        let closed = self.add(
            "sluice_host_closed",
            &["host", "state", "index"],
            "1 for each host that takes no work, with any index that closed it.",
        )?;
        let load =
            self.add("sluice_host_load", &["host", "index"], "The load that decisions go by. Absent when stale.")?;
        let threshold = self.add("sluice_host_threshold", &["host", "index"], "The host's strictest loadSched.")?;
        let age = self.add("sluice_host_load_age_seconds", &["host"], "Time since the last load sample arrived.")?;
        let skew = self.add("sluice_host_clock_skew_seconds", &["host"], "How far the host's clock is ahead.")?;
        let allocatable =
            self.add("sluice_host_allocatable", &["host", "resource"], "What the host offers to pods.")?;
        let used =
            self.add("sluice_host_used", &["host", "resource"], "What every scheduler's pods request on the host.")?;
        for state in HostState::iter() {
            count.set(&[state.into()], hosts.iter().filter(|host| host.state == state).count() as f64);
        }
        for host in hosts {
            let name = host.name.as_str();
            if host.state != HostState::Ok {
                closed.set(
                    &[name, host.state.into(), host.breach.as_ref().map_or("", |breach| breach.index.as_str())],
                    1,
                );
            }
            host.load.iter().for_each(|(index, value)| load.set(&[name, index.as_str()], *value));
            host.thresholds.0.iter().for_each(|(bound, value)| threshold.set(&[name, &bound.to_string()], *value));
            for (gauge, value) in [(&age, host.load_age_seconds), (&skew, host.clock_skew_seconds)] {
                value.into_iter().for_each(|value| gauge.set(&[name], value));
            }
            allocatable.set_each(&[name], &host.allocatable);
            used.set_each(&[name], &host.used);
        }
        Ok(())
    }

    fn of_cluster(&mut self, Snapshot { cluster, licences, writes_queued, .. }: &Snapshot) -> Result<()> {
        let tokens = self.add(
            "sluice_licence_tokens",
            &["licence", "state"],
            "Tokens that are `used`, in use `outside`, or `free`.",
        )?;
        for (name, LicenceStatus { used, used_outside, free, .. }) in licences {
            for (state, count) in [("used", used), ("outside", used_outside), ("free", free)] {
                tokens.set(&[name, state], *count as f64);
            }
        }
        let am_used = self.add("sluice_cluster_am_used", &["resource"], "What all masters request together.")?;
        am_used.set_each(&[], &with_zeros(&cluster.used_by_masters));
        let am_limit = self.add("sluice_cluster_am_limit", &["resource"], "The cap on all masters together.")?;
        am_limit.set_each(&[], &figures(cluster.master_cap.clone()));
        self.add("sluice_api_writes_queued", &[], "Writes that wait for their turn.")?.set(&[], *writes_queued as f64);
        Ok(())
    }
}

/// An idle queue shows as zero, not as a gap.
fn with_zeros(used: &Resources) -> Figures {
    figures(
        [Resource::Cpu, Resource::Memory, Resource::Pods].map(|resource| (resource, 0)).into_iter().chain(used.iter()),
    )
}
