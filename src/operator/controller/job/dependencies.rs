//! Judging `dependsOn` against the jobs that it names.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use indexmap::IndexSet;

use super::Job;
use crate::{
    model::{
        dependency::{Condition, Dependency, Met, Parent, Readiness, Target},
        elements::ElementSet,
        names::Namespace,
        reason::Phase,
        task::{JobId, Uid},
        time::Time,
        wait::Wait,
    },
    operator::{
        controller::{Controller, Subject},
        interests::Interests,
    },
};

/// A job is judged again no sooner than this for each of its parents, or one with thousands would take all our time.
const PAUSE_PER_PARENT: Duration = Duration::from_micros(100);
const MOST_NAMED: usize = 8;

pub struct Dependence {
    stated: Result<Dependency, Arc<str>>,
    pub met: Met,
    /// `None` until it has been judged.
    readiness: Option<Readiness>,
    /// The jobs that wait for each other, and so keep it from ever starting.
    cycle: Option<Arc<str>>,
    not_before: Time,
    judged: Moment,
}

/// Orders the news of parents and the judgements of their dependents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u64);

/// Finds jobs by what dependencies call them, and dependents by what they name.
#[derive(Default)]
pub struct Directory {
    by_name: BTreeMap<(Namespace, String), Uid>,
    by_id: HashMap<JobId, Uid>,
    dependents: Interests<(Namespace, Target), Uid>,
    pub unjudged: IndexSet<Uid>,
    /// By dependent, the parents that would have expired but for it.
    pub(super) kept_for: Interests<Uid, Uid>,
    latest: Moment,
}

impl Dependence {
    pub fn of(text: Option<String>, earlier: Option<Box<Self>>) -> Option<Box<Self>> {
        let parsed = text.filter(|text| !text.trim().is_empty())?.parse::<Dependency>();
        Some(Box::new(Self {
            stated: parsed.map_err(|error| format!("spec.dependsOn: {error}").into()),
            met: earlier.map(|earlier| earlier.met).unwrap_or_default(),
            readiness: None,
            cycle: None,
            not_before: Time::default(),
            judged: Moment::default(),
        }))
    }

    pub fn problem(&self) -> Option<Wait> {
        self.stated.as_ref().err().cloned().map(Wait::Dependency)
    }

    /// The elements that it holds for, unless none of the `idle` ones is among them.
    pub fn ready(&self, idle: &ElementSet) -> Result<&ElementSet, Wait> {
        let Some(readiness) = &self.readiness else {
            return Err(self.problem().unwrap_or(Wait::Dependency("its dependency has yet to be judged".into())));
        };
        let has_idle = |elements| !idle.first_shared(elements, 1).is_empty();
        Err(Wait::Dependency(match &self.cycle {
            _ if has_idle(&readiness.ready) => return Ok(&readiness.ready),
            _ if !has_idle(&readiness.possible) => readiness.never.as_str().into(),
            Some(jobs) => format!("its dependency can never hold: it leads to a cycle, through {jobs}").into(),
            None => readiness.waits_for.as_str().into(),
        }))
    }

    fn is_unmet(&self, condition: &Condition) -> bool {
        self.readiness.as_ref().is_none_or(|readiness| readiness.unmet.contains(&condition.text))
    }
}

impl Directory {
    /// Takes a job that has its id.
    pub fn add(&mut self, job: &Job) {
        self.by_name.insert((job.namespace.clone(), job.name.clone()), job.uid);
        self.by_id.extend(job.id.map(|id| (id, job.uid)));
        self.unjudged.extend(job.dependence.is_some().then_some(job.uid));
    }

    pub(super) fn next_moment(&mut self) -> Moment {
        self.latest.0 += 1;
        self.latest
    }

    fn dependents_of(&self, job: &Job) -> Vec<Uid> {
        if self.dependents.is_empty() {
            return Vec::new();
        }
        let prefixes = (0..=job.name.len()).filter_map(|length| Some(Target::Prefix(job.name.get(..length)?.into())));
        let targets = prefixes.chain([Target::Name(job.name.clone())]).chain(job.id.map(Target::Id));
        targets.flat_map(|target| self.dependents.of(&(job.namespace.clone(), target))).collect()
    }

    fn remove(&mut self, job: &Job) {
        let name = (job.namespace.clone(), job.name.clone());
        // A new job may have the name already.
        if self.by_name.get(&name) == Some(&job.uid) {
            self.by_name.remove(&name);
        }
        job.id.iter().for_each(|id| _ = self.by_id.remove(id));
        self.dependents.forget(&job.uid);
        self.kept_for.forget(&job.uid);
    }
}

impl Controller {
    pub fn judge(&mut self, uid: Uid) {
        self.timers.cancel(&Subject::Dependent(uid));
        self.directory.dependents.forget(&uid);
        let Some(job) = self.jobs.get(&uid).filter(|job| !job.deleted && !job.is_finished()) else { return };
        let Some((dependence, dependency)) = job.dependency() else { return };
        let parents = || dependency.conditions.iter().flat_map(|condition| self.parents(job, &condition.target));
        let mut met = dependence.met.clone();
        let readiness = dependency
            .judge(job.layout.array.size(), &mut met, |target| self.parents(job, target).map(Job::as_parent).collect());
        // Every cycle has a job that depends on one no older than itself. The others learn of it from their parents.
        let may_be_in_cycle = (dependence.readiness.is_none() && job.generation > Some(1))
            || parents().any(|parent| parent.id >= job.id || parent.is_behind_cycle());
        let cycle = (may_be_in_cycle && readiness.ready.is_empty()).then(|| self.find_cycle(job)).flatten();
        let not_before = self.now + PAUSE_PER_PARENT * parents().count() as u32;
        for condition in &dependency.conditions {
            self.directory.dependents.insert((job.namespace.clone(), condition.target.clone()), uid);
        }

        let Some(Job { dependence: Some(dependence), publication, .. }) = self.jobs.get_mut(&uid).map(|job| &mut **job)
        else {
            return;
        };
        if dependence.met != met {
            publication.store_promptly();
        }
        publication.has_news |= dependence.cycle != cycle;
        if (&dependence.met, dependence.readiness.as_ref(), &dependence.cycle) != (&met, Some(&readiness), &cycle) {
            self.dirty_jobs.insert(uid);
        }
        (dependence.met, dependence.readiness, dependence.cycle) = (met, Some(readiness), cycle);
        (dependence.not_before, dependence.judged) = (not_before, self.directory.next_moment());
    }

    pub(super) fn tell_dependents(&mut self, parent: Uid) {
        for uid in self.jobs.get(&parent).map(|parent| self.directory.dependents_of(parent)).unwrap_or_default() {
            let dependence = self.jobs.get(&uid).and_then(|job| job.dependence.as_ref());
            self.timers.set(Subject::Dependent(uid), dependence.map_or(self.now, |dependence| dependence.not_before));
        }
    }

    /// Judges those of a job's dependents that have not seen it as it is, and returns them all.
    pub(super) fn catch_up_dependents(&mut self, parent: Uid) -> Vec<Uid> {
        let Some(job) = self.jobs.get(&parent) else { return Vec::new() };
        let (has_news, told, dependents) =
            (job.publication.has_news, job.publication.told, self.directory.dependents_of(job));
        for uid in &dependents {
            let dependence = self.jobs.get(uid).and_then(|job| job.dependence.as_ref());
            if has_news || dependence.is_some_and(|dependence| dependence.judged < told) {
                self.judge(*uid);
            }
        }
        dependents
    }

    /// Lets a deleted job's dependents have a last look at it.
    pub(super) fn unlist(&mut self, uid: Uid) {
        self.catch_up_dependents(uid);
        self.tell_dependents(uid);
        self.jobs.get(&uid).into_iter().for_each(|job| self.directory.remove(job));
    }

    fn parents<'a>(&'a self, job: &'a Job, target: &Target) -> impl Iterator<Item = &'a Job> + use<'a> {
        let key = |name: &String| (job.namespace.clone(), name.clone());
        let uids: Vec<_> = match target {
            Target::Id(id) => self.directory.by_id.get(id).into_iter().collect(),
            Target::Name(name) => self.directory.by_name.get(&key(name)).into_iter().collect(),
            Target::Prefix(prefix) => {
                let from = self.directory.by_name.range(key(prefix)..);
                let named =
                    from.take_while(|((namespace, name), _)| *namespace == job.namespace && name.starts_with(prefix));
                named.map(|(_, uid)| uid).filter(|uid| **uid != job.uid).collect()
            }
        };
        let jobs = uids.into_iter().filter_map(|uid| self.jobs.get(uid).map(|job| &**job));
        jobs.filter(|parent| parent.namespace == job.namespace)
    }

    /// The names of the jobs that it waits for, directly or not, and that can start only after each other.
    fn find_cycle(&self, job: &Job) -> Option<Arc<str>> {
        let mut reached = IndexSet::from([job.uid]);
        let mut next = 0;
        while let Some(waiter) = reached.get_index(next).and_then(|uid| self.jobs.get(uid)) {
            let conditions = waiter.dependency().into_iter().flat_map(|(_, dependency)| &dependency.conditions);
            let parents = conditions.flat_map(|condition| self.parents(waiter, &condition.target));
            reached.extend(parents.filter(|parent| parent.waits_for_others()).map(|parent| parent.uid));
            next += 1;
        }
        // Whoever could start without the others is let off, until nobody more can be.
        let mut stuck: HashSet<_> = reached.iter().copied().collect();
        let mut before = usize::MAX;
        while stuck.len() < std::mem::replace(&mut before, stuck.len()) {
            for waiter in reached.iter().rev().filter_map(|uid| self.jobs.get(uid)) {
                let Some((dependence, dependency)) = waiter.dependency() else { continue };
                let is_free = |condition: &Condition| {
                    !dependence.is_unmet(condition)
                        || self.parents(waiter, &condition.target).all(|parent| !stuck.contains(&parent.uid))
                };
                if dependency.holds_with(&is_free) {
                    stuck.remove(&waiter.uid);
                }
            }
        }
        let mut names: Vec<_> =
            stuck.iter().filter_map(|uid| self.jobs.get(uid)).map(|job| job.name.as_str()).collect();
        names.sort_unstable();
        names.truncate(MOST_NAMED);
        stuck.contains(&job.uid).then(|| names.join(", ").into())
    }
}

impl Job {
    fn dependency(&self) -> Option<(&Dependence, &Dependency)> {
        let dependence = self.dependence.as_deref()?;
        Some((dependence, dependence.stated.as_ref().ok()?))
    }

    /// Whether it waits on a wildcard that `parent` has failed, and that might hold once `parent` is gone.
    pub(super) fn is_barred_by(&self, parent: &Self) -> bool {
        let Some((dependence, dependency)) = self.dependency().filter(|_| !self.idle.is_empty()) else { return false };
        dependency.conditions.iter().any(|condition| {
            matches!(&condition.target, Target::Prefix(prefix) if parent.name.starts_with(prefix))
                && dependence.is_unmet(condition)
                && condition.is_failed_by(self.layout.array.size(), &parent.as_parent())
        })
    }

    fn waits_for_others(&self) -> bool {
        let none_ready =
            |known: &Dependence| known.readiness.as_ref().is_none_or(|readiness| readiness.ready.is_empty());
        self.idle.len() == self.layout.array.size() && self.dependency().is_some_and(|(known, _)| none_ready(known))
    }

    fn is_behind_cycle(&self) -> bool {
        self.dependence.as_ref().is_some_and(|dependence| dependence.cycle.is_some())
    }

    fn as_parent(&self) -> Parent<'_> {
        let (running, held) = (self.running_elements(), self.phase() == Phase::Held);
        Parent { array: &self.layout.array, results: &self.results, running, held }
    }
}
