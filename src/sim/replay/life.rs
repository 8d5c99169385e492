//! A job's way from its arrival to its end: the part that the operator and the kubelets play in a real cluster.

use std::time::Duration;

use super::{
    Event, Replay,
    jobs::{Activity, Live, Position, Record},
};
use crate::{
    model::{
        names::QueueName,
        reason::Reason,
        task::{self, Arrival, Demand, JobId, Occupant, Part, Request, TaskId},
        tenure::{Eviction, RunTime, Tenure},
        time::{Hms, Time},
        wait::Wait,
    },
    scheduler::{Ground, Pending},
    sim::report::Fate,
};

impl Replay<'_> {
    pub(super) fn arrive(&mut self) {
        let (position, now) = (Position(self.records.len() as u32), self.now);
        let job = &self.trace.jobs[position.index()];
        let terms = self.admission.terms(&job.ask, &self.cluster);
        let admitted = terms.run_time_for(job).and_then(|run_time| {
            self.scheduler.admit(position.uid(), pending(&terms.demand))?;
            Ok(run_time)
        });
        self.records.push(Record { terms, submitted: now, started: None, ended: None });
        self.last_activity = now;
        let run_time = match admitted {
            Ok(run_time) => run_time,
            Err(refusal) => {
                self.records[position.index()].ended = Some((now, Reason::Rejected));
                return self.tallies.note_mishap(Fate::Rejected, refusal.reason(), job, &refusal);
            }
        };
        let parents = job.after.iter().map(|parent| Position(*parent)).filter(|parent| self.live.contains_key(parent));
        let unfinished_parents =
            parents.map(|parent| self.dependants.entry(parent).or_default().push(position)).count();
        let wait = (unfinished_parents > 0).then(|| Wait::Dependency("it waits for other jobs to end".into()));
        let activity = wait.map_or(Activity::Waiting(None), |wait| Activity::Withheld {
            wait,
            unfinished_parents: unfinished_parents as u32,
        });
        self.live
            .insert(position, Live { run_time, activity, losing: (Reason::Dependency, now), lost: Default::default() });
        if unfinished_parents == 0 {
            self.release_if_free(position);
        }
    }

    /// For a job that waits for no other.
    pub(super) fn release_if_free(&mut self, position: Position) {
        let (job, Record { terms, submitted, .. }) =
            (&self.trace.jobs[position.index()], &self.records[position.index()]);
        let Some(live) = self.live.get_mut(&position) else { return };
        if let Some(begin) = job.begin.map(|begin| *submitted + begin.since(job.submitted)).filter(|at| *at > self.now)
        {
            let wait = Wait::StartTime(begin.timestamp().to_string().into());
            live.lose_to(Reason::StartTime, self.now);
            live.activity = Activity::Withheld { wait, unfinished_parents: 0 };
            return self.schedule(begin, Event::Begin(position));
        }
        // Its request could be huge, and would wait for ever.
        if terms.millicpus as f64 > self.cluster.cpus * 1000.0 && terms.demand.size() > 1 {
            let wait = Wait::GangTooLarge { size: terms.demand.size(), span: terms.demand.span };
            return live.activity = Activity::Withheld { wait, unfinished_parents: 0 };
        }
        live.activity = Activity::Waiting(None);
        let run_time = live.run_time;
        self.scheduler.submit(position.request(), self.request_for(position, run_time));
    }

    pub(super) fn request_for(&self, position: Position, run_time: RunTime) -> Request {
        let Record { terms, submitted, .. } = &self.records[position.index()];
        let ranks = (0..terms.demand.size()).map(|rank| TaskId { run: position.run(), part: Part::Rank(rank) });
        Request {
            demand: Demand { run_time, ..terms.demand.clone() },
            tasks: ranks.collect(),
            then: Default::default(),
            priority: self.trace.jobs[position.index()].ask.priority,
            arrival: Arrival { created: *submitted, id: JobId(position.0.into()) },
            urgent: false,
            assured: 1,
        }
    }

    pub(super) fn tell(&mut self, position: Position, wait: Wait) {
        if let Some(live) = self.live.get_mut(&position) {
            live.lose_to(wait.reason(), self.now);
            live.activity = Activity::Waiting(Some(wait));
        }
    }

    pub(super) fn start(&mut self, position: Position) {
        let (record, now) = (&mut self.records[position.index()], self.now);
        let Some(live) = self.live.get_mut(&position) else { return };
        live.lose_to(Reason::Requeued, now);
        record.started = Some(now);
        self.running += 1;
        self.busy_millicpus += record.terms.millicpus;
        self.scheduler.set_pending(position.uid(), None);
        self.scheduler.note_started(position.run(), record.terms.eviction);
        let length = record.terms.length_of(&self.trace.jobs[position.index()], live.run_time);
        self.run_on(position, now, length);
    }

    pub(super) fn suspend(&mut self, position: Position) {
        let Some(live @ &mut Live { activity: Activity::Running { until }, .. }) = self.live.get_mut(&position) else {
            return;
        };
        live.activity = Activity::Suspended { left: until.since(self.now) };
        self.report_pods(position, task::Activity::SuspendedByWindow, None);
    }

    pub(super) fn resume(&mut self, position: Position) {
        let Some(&Live { activity: Activity::Suspended { left }, run_time, .. }) = self.live.get(&position) else {
            return;
        };
        let length = self.records[position.index()].terms.length_of(&self.trace.jobs[position.index()], run_time);
        let since = Time(self.now.0 - length.saturating_sub(left).as_millis() as i64);
        self.report_pods(position, task::Activity::Running { since }, Some(since));
        self.run_on(position, since, left);
    }

    pub(super) fn end_if_due(&mut self, position: Position) {
        let Some(&Live { activity: Activity::Running { until }, run_time, .. }) = self.live.get(&position) else {
            return;
        };
        if until > self.now {
            return;
        }
        let job = &self.trace.jobs[position.index()];
        let length = self.records[position.index()].terms.length_of(job, run_time);
        self.vacate(position);
        self.return_licences(position);
        if length < job.ran_for {
            let why = format_args!("it reached the run limit of its queue, {}", Hms(length));
            self.tallies.note_mishap(Fate::CutShort, Reason::RunLimit, job, &why);
            self.finish(position, Reason::RunLimit);
        } else {
            self.finish(position, if job.succeeded { Reason::Completed } else { Reason::Error });
        }
    }

    pub(super) fn evict(&mut self, position: Position, ground: Ground, by: &QueueName) {
        let (job, record) = (&self.trace.jobs[position.index()], &mut self.records[position.index()]);
        let reason = if ground == Ground::Overtime { Reason::RunLimit } else { Reason::Preempted };
        let requeues = reason == Reason::Preempted && record.terms.eviction == Eviction::Requeues;
        let fate = if requeues { Fate::Requeued } else { Fate::CutShort };
        self.tallies.note_mishap(fate, reason, job, &format_args!("it made room for a job of queue {by}"));
        if requeues {
            self.tallies.wasted.extend(record.started.take().map(|started| (position, started, self.now)));
            self.scheduler.set_pending(position.uid(), Some(pending(&record.terms.demand)));
        }
        self.vacate(position);
        if requeues { self.release_if_free(position) } else { self.finish(position, reason) }
    }

    /// `since` is when it would have started, had it never been suspended.
    fn run_on(&mut self, position: Position, since: Time, left: Duration) {
        let Some(live) = self.live.get_mut(&position) else { return };
        let (until, expected) = (self.now + left, [live.run_time.estimate, live.run_time.limit]);
        live.activity = Activity::Running { until };
        self.last_activity = self.now;
        self.schedule(until, Event::End(position));
        for end in expected.into_iter().flatten().map(|length| since + length) {
            if self.now < end && end < until {
                self.schedule(end, Event::Overrun);
            }
        }
    }

    fn report_pods(&mut self, position: Position, activity: task::Activity, since: Option<Time>) {
        let changed = |(task, pod): (TaskId, &Occupant)| {
            (task, Occupant { activity, tenure: Tenure { since, ..pod.tenure }, ..pod.clone() })
        };
        for (task, pod) in Vec::from_iter(self.scheduler.occupants_of(position.run()).map(changed)) {
            self.scheduler.occupy(task, pod);
        }
    }

    fn vacate(&mut self, position: Position) {
        self.scheduler.release_run(position.run());
        self.running -= 1;
        self.busy_millicpus -= self.records[position.index()].terms.millicpus;
    }

    fn finish(&mut self, position: Position, reason: Reason) {
        let record = &mut self.records[position.index()];
        record.ended = Some((self.now, reason));
        self.last_activity = self.now;
        if let Some(live) = self.live.remove(&position) {
            self.tallies.add_losses(&record.terms.demand, &live.lost);
        }
        for dependant in self.dependants.remove(&position).into_iter().flatten() {
            if let Some(Live { activity: Activity::Withheld { unfinished_parents, .. }, .. }) =
                self.live.get_mut(&dependant)
            {
                *unfinished_parents -= 1;
                if *unfinished_parents == 0 {
                    self.release_if_free(dependant);
                }
            }
        }
    }
}

fn pending(demand: &Demand) -> Pending {
    Pending { queue: demand.queue.clone(), payer: demand.payer.clone(), elements: 1 }
}
