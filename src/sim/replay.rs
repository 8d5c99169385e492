//! The virtual clock, and what happens at each of its instants.

mod admission;
mod jobs;
mod licence_server;
mod life;
mod outcome;
#[cfg(test)]
mod tests;
mod thrift;

use std::{cmp::Reverse, collections::BinaryHeap, time::Duration};

use foldhash::HashMap;

pub use self::jobs::{JobState, Position, Stage};
use self::{
    admission::Admission,
    jobs::{Live, Record},
    licence_server::LicenceServer,
    outcome::Tallies,
    thrift::Thrift,
};
use super::{cluster::Cluster, config::Config, settings::Settings};
use crate::{
    model::{host::Host, names::QueueName, resources::Amount, time::Time, trace::Trace},
    scheduler::{self, Decision, Scheduler},
};

/// Once nothing else has happened for so long, every window has opened and closed, and no more will come of waiting.
const EVERY_WINDOW: Duration = Duration::from_hours(15 * 24);

pub struct Replay<'a> {
    trace: &'a Trace,
    cluster: Cluster,
    arrival_rate: f64,
    scheduler: Scheduler,
    now: Time,
    /// When a job last came, started or ended.
    last_activity: Time,
    events: BinaryHeap<Reverse<(Time, Event)>>,
    admission: Admission,
    licence_server: Option<LicenceServer>,
    /// One for each job that has arrived.
    records: Vec<Record>,
    live: HashMap<Position, Live>,
    /// The jobs that wait for each to end.
    dependants: HashMap<Position, Vec<Position>>,
    running: usize,
    busy_millicpus: Amount,
    tallies: Tallies,
    thrift: Thrift,
}

/// Of those at one instant, endings come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// It is void if the job has been suspended or evicted since.
    End(Position),
    /// A job outlasts its estimate or its limit, which changes the scheduler's plans.
    Overrun,
    LicencePoll,
    /// The earliest start that the job asked for.
    Begin(Position),
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub now: Time,
    pub jobs: usize,
    pub finished: usize,
    pub running: usize,
    pub waiting: usize,
    pub busy_cpus: f64,
    pub cpus: f64,
}

impl<'a> Replay<'a> {
    pub fn new(config: &Config, trace: &'a Trace, settings: &Settings) -> anyhow::Result<Self> {
        settings.check()?;
        let cluster = Cluster::new(config, trace, settings)?;
        let now = trace.jobs.first().map_or(trace.epoch, |job| job.submitted);
        let mut scheduler = Scheduler::new(scheduler::Settings { merges_ranks: true, ..Default::default() });
        cluster.hosts.iter().for_each(|host| scheduler.set_host(host.clone(), now));
        cluster.groups.iter().for_each(|group| scheduler.set_group(group.clone()));
        cluster.queues.values().for_each(|queue| scheduler.set_queue((**queue).clone()));
        scheduler.set_policy(cluster.policy.clone());
        scheduler.cycle(now);
        let thrift = Thrift::new(now, scheduler.has_preemption());

        let (events, admission, live, dependants, running, busy_millicpus, tallies) = Default::default();
        Ok(Self {
            trace,
            cluster,
            arrival_rate: settings.arrival_rate,
            scheduler,
            now,
            last_activity: now,
            events,
            admission,
            licence_server: settings.licence_poll.map(|interval| LicenceServer::new(now, interval.0)),
            records: Vec::with_capacity(trace.jobs.len()),
            live,
            dependants,
            running,
            busy_millicpus,
            tallies,
            thrift,
        })
    }

    /// Plays the next instant at which anything happens. Returns false if there is none.
    pub fn step(&mut self) -> bool {
        self.next_instant().map(|instant| self.play(instant)).is_some()
    }

    /// Plays everything up to and including that time, and stops the clock there.
    pub fn run_until(&mut self, time: Time) {
        while let Some(instant) = self.next_instant().filter(|instant| *instant <= time) {
            self.play(instant);
        }
        self.play(time.max(self.now));
        self.scheduler.set_effort(Default::default());
        while self.scheduler.has_reasons_to_review() {
            self.cycle();
        }
    }

    pub fn progress(&self) -> Progress {
        Progress {
            now: self.now,
            jobs: self.trace.jobs.len(),
            finished: self.records.len() - self.live.len(),
            running: self.running,
            waiting: self.live.len() - self.running,
            busy_cpus: self.busy_millicpus as f64 / 1000.0,
            cpus: self.cluster.cpus,
        }
    }

    pub fn scheduler(&self) -> &Scheduler {
        &self.scheduler
    }

    pub fn default_queue(&self) -> &QueueName {
        &self.cluster.queue_for(None).name
    }

    pub fn hosts(&self) -> &[Host] {
        &self.cluster.hosts
    }

    /// `None` once nothing more can happen.
    pub fn next_instant(&self) -> Option<Time> {
        let due = self.next_arrival().into_iter().chain(self.events.peek().map(|Reverse((time, _))| *time)).min();
        let matters =
            |change: &Time| !self.live.is_empty() && (due.is_some() || *change < self.last_activity + EVERY_WINDOW);
        due.into_iter().chain(Some(self.scheduler.next_window_change()).filter(matters)).min()
    }

    fn next_arrival(&self) -> Option<Time> {
        let (first, next) = (self.trace.jobs.first()?.submitted, self.trace.jobs.get(self.records.len())?.submitted);
        Some(first + Duration::from_millis((next.since(first).as_millis() as f64 / self.arrival_rate).round() as u64))
    }

    fn play(&mut self, instant: Time) {
        self.advance_to(instant);
        while self.cycle() {}
    }

    fn advance_to(&mut self, instant: Time) {
        self.now = instant;
        while let Some(Reverse((_, event))) = self.events.peek().copied().filter(|Reverse((time, _))| *time <= instant)
        {
            self.events.pop();
            match event {
                Event::End(job) => self.end_if_due(job),
                Event::Overrun => {}
                Event::LicencePoll => self.poll_licences(),
                Event::Begin(job) => self.release_if_free(job),
            }
        }
        while self.next_arrival().is_some_and(|arrival| arrival <= instant) {
            self.arrive();
        }
        self.scheduler.set_effort(self.thrift.effort(instant, self.live.len() - self.running));
    }

    /// Returns whether it has freed room, which another cycle can give out at the same instant.
    fn cycle(&mut self) -> bool {
        let decisions = self.scheduler.cycle(self.now);
        self.follow(decisions)
    }

    fn follow(&mut self, decisions: Vec<Decision>) -> bool {
        let mut victims = Vec::new();
        for decision in decisions {
            match decision {
                Decision::Place { request, .. } => self.start(request.into()),
                Decision::Wait { request, wait } => self.tell(request.into(), wait),
                Decision::Suspend { run, .. } => self.suspend(run.job.into()),
                Decision::Resume { run } => self.resume(run.job.into()),
                Decision::Preempt { run, ground, queue, .. } => victims.push((run.job.into(), ground, queue)),
                Decision::Taint { .. } => {}
            }
        }
        victims.iter().for_each(|(job, ground, queue)| self.evict(*job, *ground, queue));
        !victims.is_empty()
    }

    fn schedule(&mut self, time: Time, event: Event) {
        self.events.push(Reverse((time, event)));
    }
}
