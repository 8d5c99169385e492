//! Turns dependency expressions into the jobs that each job was seen to wait for.

use std::{collections::BTreeSet, rc::Rc, time::Duration};

use foldhash::HashMap;

use super::{Trace, TracedJob};
use crate::model::{
    dependency::{Dependency, Target},
    task::JobId,
};

/// Without a cap, one array that waits for another would take memory by the product of their sizes.
const MOST_PARENTS: usize = 64;
/// Ids and names recur, and LSF forgets a job some time after its end.
const REMEMBERED: Duration = Duration::from_hours(24);

#[derive(Default)]
pub struct Parents {
    /// The scope and name of every job, end to end. Names are in small letters, as a `Dependency` has them.
    text: String,
    /// Where each job's scope begins, and where its name begins and ends.
    bounds: Vec<[usize; 3]>,
    expressions: HashMap<Box<str>, Option<Rc<Dependency>>>,
    /// Each with its position and its line.
    dependants: Vec<(usize, u64, Rc<Dependency>)>,
}

/// A name counts within a scope: a user's jobs in LSF, a namespace in Sluice.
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
    pub fn add(&mut self, scope: &str, name: &str, expression: &str, line: u64) -> Result<(), &'static str> {
        let (position, start) = (self.bounds.len(), self.text.len());
        self.text += scope;
        self.text.extend(name.chars().map(|c| c.to_ascii_lowercase()));
        self.bounds.push([start, start + scope.len(), self.text.len()]);
        if expression.trim().is_empty() {
            return Ok(());
        }
        let parsed = self.expressions.entry(expression.into()).or_insert_with(|| expression.parse().ok().map(Rc::new));
        let dependency = parsed.clone().ok_or("its dependency cannot be read, and is left out")?;
        self.dependants.push((position, line, dependency));
        Ok(())
    }

    pub fn resolve(self, trace: &mut Trace) {
        if self.dependants.is_empty() {
            return;
        }
        let jobs = &trace.jobs;
        let matches = self.matches(jobs);
        let mut resolved = Vec::new();
        for (position, line, dependency) in &self.dependants {
            let job = &jobs[*position];
            let (mut parents, mut is_cut) = (Vec::<u32>::new(), false);
            for key in keys(dependency, self.scope_and_name(*position).0, job.index) {
                let named = &matches[&key];
                let ended = named.partition_point(|at| Some(jobs[*at as usize].ended()) <= job.started);
                let forgotten = named.partition_point(|at| jobs[*at as usize].ended() + REMEMBERED < job.submitted);
                let seen = &named[forgotten.min(ended)..ended];
                is_cut |= seen.len() > MOST_PARENTS;
                parents.extend(seen.iter().rev().take(MOST_PARENTS));
            }
            if parents.iter().any(|at| jobs[*at as usize].submitted > job.submitted) {
                trace.approximated.note("its wait for a job or run that was submitted after it is left out", *line);
            }
            let mut listed =
                dependency.conditions.iter().filter_map(|condition| condition.indices(None, MOST_PARENTS + 1));
            if listed.any(|indices| indices.len() > MOST_PARENTS) {
                trace.approximated.note("of the many elements that its dependency lists, only the first count", *line);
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

    fn scope_and_name(&self, position: usize) -> (&str, &str) {
        let [start, middle, end] = self.bounds[position];
        (&self.text[start..middle], &self.text[middle..end])
    }

    /// The jobs that answer to each key of any dependency, in the order of their ends.
    fn matches(&self, jobs: &[TracedJob]) -> HashMap<Key<'_>, Vec<u32>> {
        let wanted = self
            .dependants
            .iter()
            .flat_map(|(at, _, dependency)| keys(dependency, self.scope_and_name(*at).0, jobs[*at].index));
        let mut matches = HashMap::from_iter(wanted.map(|key| (key, Vec::new())));
        let length = |(named, _): &Key| if let Named::Prefix(_, prefix) = named { Some(prefix.len()) } else { None };
        let lengths = BTreeSet::from_iter(matches.keys().filter_map(length));
        for (job, position) in jobs.iter().zip(0..) {
            let (scope, name) = self.scope_and_name(position as usize);
            let prefixes = lengths.range(..=name.len()).filter_map(|length| name.get(..*length));
            let prefixes = prefixes.map(|prefix| Named::Prefix(scope, prefix));
            for named in [Named::Id(job.id), Named::Name(scope, name)].into_iter().chain(prefixes) {
                for index in std::iter::once(None).chain(job.index.map(Some)) {
                    matches.get_mut(&(named, index)).into_iter().for_each(|found| found.push(position));
                }
            }
        }
        matches.values_mut().for_each(|found| found.sort_by_key(|at| jobs[*at as usize].ended()));
        matches
    }
}

fn keys<'a>(dependency: &'a Dependency, scope: &'a str, own: Option<u32>) -> impl Iterator<Item = Key<'a>> {
    dependency.conditions.iter().flat_map(move |condition| {
        let named = match &condition.target {
            Target::Id(id) => Named::Id(*id),
            Target::Name(name) => Named::Name(scope, name),
            Target::Prefix(prefix) => Named::Prefix(scope, prefix),
        };
        let indices = condition.indices(own, MOST_PARENTS);
        let whole = indices.is_none().then_some(None);
        indices.into_iter().flatten().map(Some).chain(whole).map(move |index| (named, index))
    })
}
