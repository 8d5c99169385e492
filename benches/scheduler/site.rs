//! Drives a scheduler on a virtual clock, and times only the scheduler.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    time::{Duration, Instant},
};

use sluice::{
    model::{task::TaskId, time::Time},
    scheduler::{Decision, Scheduler},
};

use crate::workload::{self, Jobs};

pub struct Site {
    scheduler: Scheduler,
    jobs: Jobs,
    now: Time,
    waiting: usize,
    endings: BinaryHeap<Reverse<(Time, Vec<TaskId>)>>,
}

pub struct Cycle {
    pub took: Duration,
    pub placed: usize,
}

impl Site {
    /// It has no hosts yet.
    pub fn new(jobs: Jobs) -> Self {
        let mut scheduler = Scheduler::default();
        workload::queues().for_each(|queue| scheduler.set_queue(queue));
        Self { scheduler, jobs, now: Time::default(), waiting: 0, endings: BinaryHeap::new() }
    }

    pub fn add_hosts(&mut self) {
        workload::hosts().for_each(|host| self.scheduler.set_host(host, self.now));
    }

    pub fn submit_until(&mut self, waiting: usize) {
        for _ in std::mem::replace(&mut self.waiting, waiting)..waiting {
            let (id, request) = self.jobs.next(self.now);
            self.scheduler.submit(id, request);
        }
    }

    pub fn cycle_after(&mut self, pause: Duration) -> Cycle {
        self.now = self.now + pause;
        let mut ended = Vec::new();
        while self.endings.peek().is_some_and(|Reverse((end, _))| *end <= self.now) {
            ended.extend(self.endings.pop().into_iter().flat_map(|Reverse((_, tasks))| tasks));
        }
        self.cycle(ended)
    }

    pub fn cycle_after_one_ending(&mut self) -> Cycle {
        let Reverse((end, tasks)) = self.endings.pop().expect("the cluster is full");
        self.now = end;
        self.cycle(tasks)
    }

    fn cycle(&mut self, ended: Vec<TaskId>) -> Cycle {
        let began = Instant::now();
        ended.into_iter().for_each(|task| self.scheduler.release(task));
        let decisions = self.scheduler.cycle(self.now);
        let (took, waiting) = (began.elapsed(), self.waiting);
        for decision in decisions {
            if let Decision::Place { hosts, .. } = decision {
                let end = self.now + self.jobs.length_of(hosts[0].0.run.job);
                self.waiting -= 1;
                self.endings.push(Reverse((end, hosts.into_iter().map(|(task, _)| task).collect())));
            }
        }
        Cycle { took, placed: waiting - self.waiting }
    }
}
