//! A BatchJob, as entries of a history.

use std::{io::Write, sync::Arc};

use jiff::Timestamp;
use serde_json::{Value, json, value::to_raw_value};

use super::pods::{JobPods, Pods, placement};
use crate::{
    api::{
        batch_job::{BatchJob, BatchJobSpec},
        job_layout::Layout,
        job_status::BatchJobStatus,
        load_terms,
        object::{Invalid, Object, decode, time},
        pod::PodSpec,
        scalars::{Quantity, quantities},
    },
    model::{
        elements::ElementSet,
        reason::{Phase, Reason},
        resources::Resource,
        task::{DEFAULT_PRIORITY, JobId, Payer},
        time::Time,
    },
    sim::trace::history::{Entry, Rough, StoredAsk},
};

pub struct JobFacts {
    pub id: JobId,
    /// Its entries, as lines of JSON.
    lines: Vec<u8>,
    /// How many of them have run to an end.
    pub ran: usize,
}

impl JobFacts {
    /// `None` for a job that the operator has yet to number.
    pub fn new(job: &Object<BatchJob>, pods: &mut Pods, now: Time) -> anyhow::Result<Option<Self>> {
        let (spec, status): (BatchJobSpec, BatchJobStatus) = (job.spec()?, job.status()?);
        let Some(id) = status.id else { return Ok(None) };
        let (layout, mut pods) = (Layout::new(job.name(), job.uid(), &spec)?, pods.take(job.uid()));
        let ask = to_raw_value(&ask(job, &spec, &status, &layout, pods.placement.take())?)?;
        let rough = [
            (layout.has_master, Rough::Master),
            (layout.array.throttle.is_some(), Rough::Throttle),
            (status.attempt > 0, Rough::Attempts),
        ];
        let started = status.start_time.as_ref().map(time);
        let waiting_since = status.pending.as_ref().map(|pending| time(&pending.since));
        let whole = Entry {
            id,
            index: None,
            namespace: job.namespace(),
            name: job.name().into(),
            submitted: waiting_since.filter(|since| Some(*since) <= started).unwrap_or(job.created()).timestamp(),
            start_after: spec.start_after.as_ref().map(|time| time.0),
            started: started.map(Time::timestamp),
            ended: status.end_time.as_ref().map(|time| time.0),
            succeeded: status.phase == Some(Phase::Done),
            run_limit: spec.run_limit,
            estimated_run_time: spec.estimated_run_time,
            depends_on: spec.depends_on,
            rough: rough.into_iter().filter(|(applies, _)| *applies).map(|(_, rough)| rough).collect(),
            ask: &ask,
        };
        let entries = if layout.is_array { elements(&whole, &layout, &status, &pods, now)? } else { vec![whole] };
        let mut facts = Self { id, lines: Vec::new(), ran: 0 };
        for mut entry in entries {
            // The times are from several clocks, in whole seconds.
            entry.started = entry.started.map(|started| started.max(entry.submitted));
            entry.ended = entry.ended.map(|ended| ended.max(entry.started.unwrap_or(ended)));
            facts.ran += usize::from(entry.started.is_some() && entry.ended.is_some());
            serde_json::to_writer(&mut facts.lines, &entry)?;
            facts.lines.push(b'\n');
        }
        Ok(Some(facts))
    }

    pub fn write(&self, to: &mut impl Write) -> std::io::Result<()> {
        to.write_all(&self.lines)
    }
}

fn ask(
    job: &Object<BatchJob>,
    spec: &BatchJobSpec,
    status: &BatchJobStatus,
    layout: &Layout,
    of_pods: Option<Value>,
) -> Result<StoredAsk, Invalid> {
    let payer = Payer::new(&job.namespace(), spec.user.as_deref(), spec.project.as_deref());
    let terms = spec.run.node_selector_terms.as_deref().and_then(load_terms::for_pod).map(|terms| {
        let required = json!({"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}});
        json!({"affinity": {"nodeAffinity": required}})
    });
    let tasks = layout.tasks.max(1);
    let mut ask = StoredAsk {
        queue: status.queue.clone().or(spec.queue.clone()),
        user: payer.user,
        project: payer.project,
        application: spec.run.application.clone(),
        priority: spec.priority.unwrap_or(DEFAULT_PRIORITY),
        tasks,
        tasks_per_host: layout.span.per_host().map(|count| count.min(tasks)),
        resources: spec.run.resources.clone().unwrap_or_default(),
        memory_limit: spec.run.memory_limit,
        licences: (spec.licences.iter().flatten()).map(|(name, tokens)| (name.clone(), tokens.0)).collect(),
        exclusive: spec.exclusive == Some(true),
        rerunnable: spec.policy.rerunnable,
        placement: of_pods.or(terms),
    };
    if let Some(limit) = ask.memory_limit {
        ask.resources.entry(Resource::Memory.to_string()).or_insert(limit);
    }
    if let Some(template) = spec.template.as_ref().or(spec.master.as_ref().map(|master| &master.template)) {
        let pod = &decode::<Value>("spec.template", template.json())?["spec"];
        let sized: PodSpec = decode("spec.template.spec", &pod.to_string())?;
        let needs = sized.needs(Arc::default(), None);
        let amount = |resource: Resource| (resource.clone(), needs.shape.requests.get(&resource));
        ask.resources = quantities(sized.stated_resources().into_iter().map(amount));
        ask.memory_limit = needs.memory_limit.map(|limit| Quantity(Resource::Memory.quantity(limit)));
        ask.placement = placement(pod);
    }
    Ok(ask)
}

/// An array's status has no times for its elements. Their pods do, for as long as they are kept.
fn elements<'a>(
    whole: &Entry<'a>,
    Layout { array, .. }: &Layout,
    status: &BatchJobStatus,
    pods: &JobPods,
    now: Time,
) -> anyhow::Result<Vec<Entry<'a>>> {
    let (finder, stored) = (array.finder(), status.array.clone().unwrap_or_default());
    let element = |index, started: Option<Time>, ended: Option<Timestamp>| Entry {
        index: Some(index),
        started: started.map(Time::timestamp),
        ended,
        ..whole.clone()
    };
    let (start, end) = (status.start_time.as_ref().map(time), status.end_time.as_ref().map_or(now, time));
    let (mut entries, mut untimed, mut rest) = (Vec::new(), Vec::new(), array.all());
    for result in &stored.results {
        let (ended, succeeded) = (finder.read(&result.elements)?, result.reason == Reason::Completed);
        rest.subtract(&ended);
        for index in ended.iter().map(|element| array.index(element)) {
            let entry = match pods.elements.get(&index) {
                Some((start, end)) => element(index, Some(*start), Some(end.timestamp())),
                None => {
                    // Only an exit code shows that it ran.
                    untimed.extend((succeeded || result.exit_code.is_some()).then_some(entries.len()));
                    element(index, None, Some(end.timestamp()))
                }
            };
            entries.push(Entry { succeeded, ..entry });
        }
    }
    if let Some(start) = start.filter(|_| !untimed.is_empty()) {
        let (count, span) = (untimed.len() as u32, end.since(start));
        let waves = array.throttle.map_or(1, |throttle| count.div_ceil(throttle));
        let length = if pods.shared.is_zero() { span / waves } else { pods.shared / count };
        for (at, turn) in untimed.into_iter().zip(0..) {
            let started = start + span.saturating_sub(length) / count * turn;
            (entries[at].started, entries[at].ended) =
                (Some(started.timestamp()), Some((started + length).timestamp()));
            entries[at].rough.push(Rough::Times);
        }
    }
    let placed: ElementSet = finder.read(&stored.placed)?;
    entries.extend(rest.iter().map(|at| element(array.index(at), start.filter(|_| placed.contains(at)), whole.ended)));
    entries.sort_by_key(|entry| entry.index);
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::sim::snapshot::PodTrace;

    /// Each element's start and end, in seconds, for an array that ran for 100.
    fn times(array: &str, reused_for: Option<u64>) -> Vec<Option<[i64; 2]>> {
        let (start, end) = (Timestamp::UNIX_EPOCH, Timestamp::from_second(100).unwrap());
        let results = json!([{"reason": "Completed", "elements": "1-4"}, {"reason": "Killed", "elements": "5"}]);
        let status = json!({"id": 1, "startTime": start, "endTime": end, "array": {"results": results}});
        let job = json!({"metadata": {}, "spec": {"command": "true", "array": array}, "status": status});
        let (job, mut pods): (Object<BatchJob>, _) = (decode("job", &job.to_string()).unwrap(), Pods::default());
        let ran = reused_for.map(|seconds| (Time(0), Duration::from_secs(seconds)));
        pods.add(PodTrace::OfJob { job: job.uid(), placement: None, index: None, ran });
        let lines = String::from_utf8(JobFacts::new(&job, &mut pods, Time(0)).unwrap().unwrap().lines).unwrap();
        let entries = lines.lines().map(|line| serde_json::from_str::<Entry>(line).unwrap());
        entries.map(|entry| Some([entry.started?, entry.ended?].map(Timestamp::as_second))).collect()
    }

    #[test]
    fn elements_with_no_pod_of_their_own_share_the_time_of_the_array() {
        let expected = |ran: [[i64; 2]; 4]| Vec::from_iter(ran.map(Some).into_iter().chain([None]));
        assert_eq!(times("1-5", None), expected([[0, 100]; 4]));
        assert_eq!(times("1-5%2", None), expected([[0, 50], [12, 62], [25, 75], [37, 87]]));
        assert_eq!(times("1-5", Some(80)), expected([[0, 20], [20, 40], [40, 60], [60, 80]]));
    }
}
