//! Turns dependency expressions into the jobs that each job was seen to wait for.

use std::{collections::BTreeSet, rc::Rc, time::Duration};

use foldhash::HashMap;

use crate::model::{
    dependency::{Dependency, Target},
    task::JobId,
    trace::{Trace, TracedJob},
};

/// Without a cap, one array that waits for another would take memory by the product of their sizes.
const MOST_PARENTS: usize = 64;
/// Ids and names recur, and LSF forgets a job some time after its end.
const REMEMBERED: Duration = Duration::from_hours(24);

#[derive(Default)]
pub struct Parents {
    /// The name of every job, end to end, in small letters as a `Dependency` has them.
    names: String,
    name_ends: Vec<usize>,
    expressions: HashMap<Box<str>, Option<Rc<Dependency>>>,
    /// Each with its position and its line.
    dependants: Vec<(usize, u64, Rc<Dependency>)>,
}

/// A name counts among the jobs of one user.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Named<'a> {
    Id(JobId),
    Name(&'a str, &'a str),
    Prefix(&'a str, &'a str),
}

/// With an index, it is that element alone.
type Key<'a> = (Named<'a>, Option<u32>);

impl Parents {
    /// To be called for each job of the trace, in turn. `Err` if the expression cannot be read.
    pub fn add(&mut self, name: &str, expression: &str, line: u64) -> Result<(), &'static str> {
        let position = self.name_ends.len();
        self.names.extend(name.chars().map(|c| c.to_ascii_lowercase()));
        self.name_ends.push(self.names.len());
        if expression.trim().is_empty() {
            return Ok(());
        }
        let parsed = self.expressions.entry(expression.into()).or_insert_with(|| expression.parse().ok().map(Rc::new));
        let dependency = parsed.clone().ok_or("its dependency cannot be read, and is left out")?;
        self.dependants.push((position, line, dependency));
        Ok(())
    }

    pub fn resolve(self, trace: &mut Trace) {
        let jobs = &trace.jobs;
        let matches = self.matches(jobs);
        let mut resolved = Vec::new();
        for (position, line, dependency) in &self.dependants {
            let job = &jobs[*position];
            let (mut parents, mut is_cut) = (Vec::new(), false);
            for key in keys(dependency, job) {
                let named = &matches[&key];
                let ended = named.partition_point(|at| Some(jobs[*at as usize].ended()) <= job.started);
                let forgotten = named.partition_point(|at| jobs[*at as usize].ended() + REMEMBERED < job.submitted);
                let seen = &named[forgotten.min(ended)..ended];
                is_cut |= seen.len() > MOST_PARENTS;
                parents.extend(seen.iter().rev().take(MOST_PARENTS));
            }
            if is_cut {
                trace.approximated.note("of the many jobs that it waited for, only the last to end count", *line);
            } else if parents.is_empty() {
                trace.approximated.note("its dependency names no job of the trace that had ended", *line);
            }
            resolved.push((*position, job.after.iter().copied().chain(parents).collect()));
        }
        drop(matches);
        for (position, after) in resolved {
            trace.jobs[position].after = after;
        }
    }

    /// The jobs that answer to each key of any dependency, in the order of their ends.
    fn matches<'a>(&'a self, jobs: &'a [TracedJob]) -> HashMap<Key<'a>, Vec<u32>> {
        let wanted = self.dependants.iter().flat_map(|(position, _, dependency)| keys(dependency, &jobs[*position]));
        let mut matches = HashMap::from_iter(wanted.map(|key| (key, Vec::new())));
        let length = |(named, _): &Key| if let Named::Prefix(_, prefix) = named { Some(prefix.len()) } else { None };
        let lengths = BTreeSet::from_iter(matches.keys().filter_map(length));
        let mut start = 0;
        for ((job, end), position) in jobs.iter().zip(&self.name_ends).zip(0..) {
            let (user, name) = (job.ask.payer.user.as_str(), &self.names[std::mem::replace(&mut start, *end)..*end]);
            let prefixes = lengths.range(..=name.len()).filter_map(|length| name.get(..*length));
            let prefixes = prefixes.map(|prefix| Named::Prefix(user, prefix));
            for named in [Named::Id(job.id), Named::Name(user, name)].into_iter().chain(prefixes) {
                for index in std::iter::once(None).chain(job.index.map(Some)) {
                    matches.get_mut(&(named, index)).into_iter().for_each(|found| found.push(position));
                }
            }
        }
        matches.values_mut().for_each(|found| found.sort_by_key(|at| jobs[*at as usize].ended()));
        matches
    }
}

fn keys<'a>(dependency: &'a Dependency, job: &'a TracedJob) -> impl Iterator<Item = Key<'a>> {
    let user = job.ask.payer.user.as_str();
    dependency.conditions.iter().flat_map(move |condition| {
        let named = match &condition.target {
            Target::Id(id) => Named::Id(*id),
            Target::Name(name) => Named::Name(user, name),
            Target::Prefix(prefix) => Named::Prefix(user, prefix),
        };
        let indices = condition.indices(job.index, MOST_PARENTS);
        let whole = indices.is_none().then_some(None);
        indices.into_iter().flatten().map(Some).chain(whole).map(move |index| (named, index))
    })
}
