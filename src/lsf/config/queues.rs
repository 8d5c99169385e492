//! lsb.queues.

use indexmap::IndexMap;

use super::{
    Mapping,
    demands::Demands,
    during::{unless_empty, unless_equal, usual_and_exceptions},
    host_groups::{items, preferred},
    host_set::HostSet,
    job_rules::{job_policy, run_limit, task_limit},
    names::Namer,
    note::Note,
    ordering::{absolute_priority, fair_share},
    record::{Record, Setting, named},
    thresholds::thresholds,
    values::{clauses, description, flag, names, slots, time_limit, window},
    week::Week,
};
use crate::api::{
    load_sched::LoadSched,
    policy::{Limit, Per},
    queue::{During, HostGroupChoice, QueueSpec},
    scalars::{Names, Quantities},
};

const DEFAULT_PRIORITY: i32 = 1;

pub struct Queues {
    pub namer: Namer,
    /// Each with its description.
    pub specs: IndexMap<String, (QueueSpec, Option<String>)>,
}

/// What may change by the clock.
#[derive(Default, PartialEq)]
struct Varying {
    priority: i32,
    host_groups: Vec<HostGroupChoice>,
    max_capacity: Quantities,
    thresholds: [LoadSched; 2],
}

impl Queues {
    pub fn new(records: &[Record], mapping: &mut Mapping, notes: &mut Vec<Note>) -> Self {
        let records = named(records, "QUEUE_NAME");
        let mut queues = Self { namer: Namer::new(records.iter().map(|queue| queue.0)), specs: IndexMap::new() };
        for (source, record) in &records {
            let name = queues.namer.give(&source.value);
            let spec = queues.spec(&name, source, record, mapping);
            queues.specs.insert(name, (spec, record.get("DESCRIPTION").map(description)));
        }
        let is_any_reserving = queues.specs.values().any(|(spec, _)| spec.reservations.is_none());
        for (source, record) in &records {
            queues.group(source, record);
            if record.read("BACKFILL", flag) != Some(true) && is_any_reserving {
                let remark = "BACKFILL: it is off, but every queue's jobs may use reserved room if they end in time";
                notes.push(source.place.note(remark));
            }
        }
        if let Some((first, _)) = records.first()
            && !queues.mark_default(mapping.params.get("DEFAULT_QUEUE"))
        {
            let name = queues.namer.give("default");
            notes.push(first.place.note(format!("DEFAULT_QUEUE: none is stated, so as in LSF it is a queue {name}")));
            let plain = QueueSpec { priority: Some(DEFAULT_PRIORITY), reservations: Some(0), ..QueueSpec::default() };
            queues.specs.entry(name).or_insert((plain, None)).0.default = Some(true);
        }
        queues
    }

    fn spec(&self, name: &str, source: &Setting, queue: &Record, mapping: &mut Mapping) -> QueueSpec {
        let demands = Demands::new(queue, &mapping.params);
        let barred = demands.barred(&mut mapping.hosts.inventory);
        let by_phase = queue.phases().into_iter().map(|phase| {
            // A queue that exists for part of the week is taken to exist throughout, and so are its limits.
            let when = if phase.minutes() == queue.when.minutes() { Week::always() } else { phase.clone() };
            for (key, per, suffix) in [("UJOB_LIMIT", Per::User, "user"), ("HJOB_LIMIT", Per::Host, "host")] {
                let Some(setting) = queue.during(&phase, key) else { continue };
                let Some(max) = setting.read(slots) else { continue };
                let (queues, per) = (Some(Names(vec![name.into()])), Some(vec![per]));
                let limit = Limit { queues, per, max: Some(max), ..Limit::default() };
                mapping.limits.add(&format!("{name}-each-{suffix}"), limit, &when, setting);
            }
            let varying = Varying::new(name, source, queue, &phase, barred.clone(), mapping);
            (phase, varying)
        });
        let (usual, exceptions) = usual_and_exceptions(by_phase, source);
        let during = Vec::from_iter(exceptions.into_iter().map(|(window, other)| {
            let [sched, stop] = other.thresholds;
            During {
                window,
                priority: unless_equal(other.priority, &usual.priority),
                host_groups: unless_equal(other.host_groups, &usual.host_groups),
                max_capacity: unless_equal(other.max_capacity, &usual.max_capacity),
                load_sched: unless_equal(sched, &usual.thresholds[0]),
                load_stop: unless_equal(stop, &usual.thresholds[1]),
                capacity: None,
                max_am_percent: None,
            }
        }));
        let (Mapping { params, users, .. }, [load_sched, load_stop]) = (&*mapping, usual.thresholds.map(unless_empty));
        let fair_share = fair_share(queue, params, users);
        let [preempts, preemptable_by] = queue.get("PREEMPTION").and_then(|it| self.preemption(it)).unwrap_or_default();
        let estimate = params.inherited(queue, "ESTIMATED_RUNTIME");
        QueueSpec {
            priority: Some(usual.priority),
            host_groups: unless_empty(usual.host_groups),
            max_capacity: unless_empty(usual.max_capacity),
            load_sched,
            load_stop,
            during: unless_empty(during),
            memory_limit: unless_empty(demands.memory_limit),
            default_requests: unless_empty(demands.requests),
            run_limit: run_limit(queue, params),
            task_limit: task_limit(queue),
            users: queue.get("USERS").and_then(|list| list.read(|_| users.list(list))).flatten(),
            absolute_priority: absolute_priority(queue, params, fair_share.is_some()),
            fair_share,
            reservations: (!reserves(queue) & !params.is_on("ALLOCATION_PLANNER")).then_some(0),
            estimated_run_time: estimate.and_then(|setting| setting.read(time_limit)),
            preempts,
            preemptable_by,
            dispatch_window: queue.get("DISPATCH_WINDOW").and_then(window),
            run_window: queue.get("RUN_WINDOW").and_then(window),
            ignore_deadline: queue.read("IGNORE_DEADLINE", flag).filter(|is_on| *is_on),
            application: mapping.default_application.as_deref().map(Into::into),
            job_defaults: job_policy(queue, params),
            ..QueueSpec::default()
        }
    }

    fn preemption(&self, setting: &Setting) -> Option<[Option<Names>; 2]> {
        let mut lists = [None, None];
        for (word, inside) in setting.read(clauses)? {
            let Some(side) = ["PREEMPTIVE", "PREEMPTABLE"].iter().position(|known| *known == word) else {
                setting.note(format!("{word} is left out: it is not PREEMPTIVE or PREEMPTABLE"));
                continue;
            };
            if inside.contains('+') {
                setting.note("preferences are left out: the queues with the lowest priority lose jobs first");
            }
            let queues = inside.split_whitespace().map(|item| self.namer.renamed(preferred(item).0, setting));
            let queues = if inside.is_empty() { vec!["all".into()] } else { queues.collect() };
            lists[side] = setting.read(|_| names(queues));
            setting.note("a preempted job is not suspended: it is requeued if it is rerunnable, and otherwise ends");
        }
        Some(lists)
    }

    /// Queues share one absolute priority through a parent.
    fn group(&mut self, source: &Setting, queue: &Record) {
        let Some(list) = queue.get("QUEUE_GROUP") else { return };
        let own = self.namer.give(&source.value);
        let (spec, _) = &mut self.specs[&own];
        if queue.get("APS_PRIORITY").is_none() || spec.parent.is_some() {
            return list.leave_out("it takes a queue that has APS_PRIORITY, and is in no other group");
        }
        let (priority, absolute_priority) = (spec.priority, spec.absolute_priority.take());
        let parent = self.namer.fresh(&format!("{own}-group"));
        list.note(format!("these queues get a parent, {parent}, which orders their jobs"));
        for word in list.words().filter(|word| *word != source.value).chain([source.value.as_str()]) {
            match self.namer.get(word).map(|name| &mut self.specs[name].0.parent) {
                Some(vacant @ None) => *vacant = Some(parent.as_str().into()),
                _ => list.note(format!("{word} is left out: it is no queue, or is in a group already")),
            }
        }
        self.specs.insert(parent, (QueueSpec { priority, absolute_priority, ..QueueSpec::default() }, None));
    }

    fn mark_default(&mut self, setting: Option<&Setting>) -> bool {
        let Some(setting) = setting else { return false };
        let Some(name) = setting.words().find_map(|word| self.namer.get(word)) else {
            setting.leave_out("it names no queue that lsb.queues has");
            return false;
        };
        if setting.value.contains(' ') {
            setting.note(format!("there is one default queue, so all but {name} are left out"));
        }
        self.specs[name].0.default = Some(true);
        true
    }
}

impl Varying {
    fn new(name: &str, source: &Setting, queue: &Record, phase: &Week, barred: HostSet, mapping: &mut Mapping) -> Self {
        let priority = |text: &str| text.parse().map_err(|_| format!("{text:?} is not a whole number"));
        let hosts = queue.during(phase, "HOSTS");
        let (list, words) = (hosts.unwrap_or(source), hosts.map(items).unwrap_or_default());
        Self {
            priority: queue.during(phase, "PRIORITY").and_then(|it| it.read(priority)).unwrap_or(DEFAULT_PRIORITY),
            host_groups: mapping.hosts.choices(list, words, barred, &format!("{name}-hosts")),
            max_capacity: queue.during(phase, "QJOB_LIMIT").and_then(|it| it.read(slots)).unwrap_or_default(),
            thresholds: thresholds(queue, phase),
        }
    }
}

/// LSF holds no room for a blocked job unless it is told to.
fn reserves(queue: &Record) -> bool {
    let stated = ["SLOT_RESERVE", "RESOURCE_RESERVE"].into_iter().filter_map(|key| queue.get(key));
    stated.inspect(|setting| setting.note("room is held for two blocked jobs, with no limit of time")).count() > 0
}
