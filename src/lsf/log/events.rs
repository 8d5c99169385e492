//! Follows each job through lsb.events, from its JOB_NEW to the end of each run.

use std::{borrow::Cow, rc::Rc, time::Duration};

use foldhash::{HashMap, HashSet};

use super::{
    record::{Event, Hosts, Run, Submitted},
    wanted::Wanted,
};
use crate::{
    lsf::submission::name_and_array,
    model::{
        array::Array,
        task::JobId,
        time::Time,
        trace::{Remarks, Skip, Trace},
    },
};

#[derive(Default)]
pub struct Events {
    jobs: HashMap<JobId, Job>,
    wanted: HashSet<Rc<Wanted<'static>>>,
}

struct Job {
    line: u64,
    time: Time,
    begin: Option<Time>,
    run_limit: Option<Duration>,
    name: Box<str>,
    dependency: Box<str>,
    wanted: Rc<Wanted<'static>>,
    size: u32,
    /// Those that have run or ended, by index.
    elements: HashMap<Option<u32>, State>,
    /// Where bswitch sent an element or, under `None`, the whole job.
    queues: HashMap<Option<u32>, Box<str>>,
}

enum State {
    Running { start: Time, hosts: Hosts<'static>, line: u64 },
    Ended,
}

impl Events {
    pub fn submit(&mut self, job: Submitted, line: u64, trace: &mut Trace) -> Result<(), Skip> {
        if self.jobs.get(&job.id).is_some_and(|known| known.time == job.time) {
            return Err(Skip::Repeated);
        }
        let array = name_and_array(&job.name).ok().and_then(|(_, array)| array?.parse::<Array>().ok());
        let wanted = Rc::new(job.wanted.into_owned());
        let wanted = self.wanted.get(&wanted).cloned().unwrap_or(wanted);
        self.wanted.insert(wanted.clone());
        let new = Job {
            line,
            time: job.time,
            begin: job.begin,
            run_limit: job.run_limit,
            name: job.name.into(),
            dependency: job.dependency.into(),
            wanted,
            size: array.map_or(1, |array| array.size()),
            elements: HashMap::default(),
            queues: HashMap::default(),
        };
        if let Some(namesake) = self.jobs.insert(job.id, new) {
            namesake.abandon(&mut trace.skipped);
        }
        Ok(())
    }

    /// Returns the run that the event ends, if any.
    pub fn follow(
        &mut self,
        (id, index): (JobId, Option<u32>),
        event: Event,
        line: u64,
        trace: &mut Trace,
    ) -> Result<Option<(Submitted<'_>, Run<'static>)>, Skip> {
        let job = self.jobs.get_mut(&id).ok_or(Skip::Orphan)?;
        match event {
            Event::Switch(queue) => drop(job.queues.insert(index, queue.into())),
            Event::Start(start, hosts) => {
                let hosts = hosts.into_iter().map(|(host, slots)| (Cow::Owned(host.into_owned()), slots)).collect();
                let before = job.elements.insert(index, State::Running { start, hosts, line });
                if matches!(before, Some(State::Running { start: earlier, .. }) if earlier < start) {
                    trace.approximated.note("it started again with no end between: the earlier run is left out", line);
                }
            }
            Event::Status(_, status) if status.is_suspended() => {
                trace.approximated.note("the time for which it was suspended counts as run time", line);
            }
            Event::Status(end, status) => {
                let is_running = matches!(job.elements.get(&index), Some(State::Running { .. }));
                let is_about_array = index.is_none() && job.size > 1 && !is_running;
                if !is_about_array && (status.has_ended() || (status.is_waiting() && is_running)) {
                    return match job.elements.insert(index, State::Ended) {
                        Some(State::Running { start, hosts, .. }) => {
                            Ok(Some((job.submitted(id, index), Run { start: Some(start), end, status, hosts })))
                        }
                        Some(State::Ended) => Ok(None),
                        None => Err(Skip::NeverStarted),
                    };
                }
            }
        }
        Ok(None)
    }

    /// An event stream has JOB_FINISH as well as JOB_STATUS. Returns whether this is the first word of the end.
    pub fn end(&mut self, finished: &Submitted, index: Option<u32>) -> bool {
        let job = self.jobs.get_mut(&finished.id).filter(|job| job.time == finished.time);
        !matches!(job.and_then(|job| job.elements.insert(index, State::Ended)), Some(State::Ended))
    }

    /// LSF has forgotten the job, and so may we.
    pub fn clean(&mut self, id: JobId) {
        if self.jobs.get(&id).is_some_and(|job| job.size == 1 && matches!(job.elements.get(&None), Some(State::Ended)))
        {
            self.jobs.remove(&id);
        }
    }

    pub fn finish(self, skipped: &mut Remarks) {
        self.jobs.into_values().for_each(|job| job.abandon(skipped));
    }
}

impl Job {
    fn submitted(&self, id: JobId, index: Option<u32>) -> Submitted<'_> {
        let mut wanted = Wanted::clone(&self.wanted);
        if let Some(queue) = self.queues.get(&index).or(self.queues.get(&None)) {
            wanted.queue = Cow::Borrowed(queue);
        }
        let Self { time, begin, run_limit, .. } = *self;
        let (name, dependency) = (Cow::Borrowed(&*self.name), Cow::Borrowed(&*self.dependency));
        Submitted { id, time, begin, run_limit, estimate: None, name, dependency, wanted }
    }

    fn abandon(self, skipped: &mut Remarks) {
        if let waiting @ 1.. = u64::from(self.size).saturating_sub(self.elements.len() as u64) {
            skipped.add(Skip::StillWaiting.into(), self.line, waiting);
        }
        for state in self.elements.values() {
            if let State::Running { line, .. } = state {
                skipped.note(Skip::StillRunning.into(), *line);
            }
        }
    }
}
