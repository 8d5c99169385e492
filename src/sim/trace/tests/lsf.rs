use super::{
    writing::{Logged, job},
    *,
};
use crate::{api::policy::Unit, model::trace::TracedJob};

fn seconds(job: &TracedJob) -> [i64; 3] {
    [job.submitted, job.started.unwrap(), job.ended()].map(|time| time.0 / 1000)
}

#[test]
fn a_requirement_gives_the_pods_that_bsub_would() {
    let (one, two) = (vec![("a", 8)], vec![("a", 4), ("b", 4)]);
    let cases = [
        ("rusage[mem=800]", &one, (1, Span::Any, 8, 800), None),
        ("rusage[mem=800]", &two, (8, Span::Any, 1, 200), None),
        ("span[ptile=4] rusage[mem=800]", &two, (2, Span::PerHost(1), 4, 800), None),
        ("rusage[ngpus_physical=1]", &two, (2, Span::PerHost(1), 4, 0), None),
        ("select[ut<0.5] span[ptile=4] cu[maxcus=1]", &two, (2, Span::PerHost(1), 4, 0), Some("only rusage and span")),
        ("select[x],rusage[mem=800]", &one, (1, Span::Any, 8, 800), Some("only rusage and span")),
        ("rusage[mem=800] span[hosts=1", &one, (1, Span::Any, 8, 800), Some("only rusage and span")),
        ("2*{rusage[mem=1]} + {mem>1}", &one, (1, Span::Any, 8, 0), Some("only its slots")),
        ("rusage[r1m=1]", &one, (1, Span::Any, 8, 0), Some("the load")),
    ];
    for (requirement, hosts, expected, remark) in cases {
        let trace =
            trace(Logged { requirement: requirement.into(), hosts: hosts.clone(), ..job(1, [1, 2, 3]) }.finish());
        let (ask, remarks) = (&trace.jobs[0].ask, counts(&trace.approximated));
        let amount = |resource| ask.requests.get(&resource).copied().unwrap_or(0);
        let shape = (ask.tasks, ask.span, amount(Resource::Cpu) / 1000, amount(Resource::Memory) >> 20);
        assert_eq!((shape, ask.licences.iter().count()), (expected, 0), "{requirement}");
        assert_eq!(remarks.len(), 1 + usize::from(remark.is_some()), "{requirement}: {remarks:?}");
        assert!(remark.is_none_or(|part| remarks.iter().any(|(text, _)| text.contains(part))), "{remarks:?}");
    }
}

#[test]
fn a_requirement_is_read_in_the_sites_unit_with_its_licences_and_selection() {
    let record = Logged { requirement: "select[linux] rusage[mem=2:vcs=3]".into(), ..job(1, [1, 2, 3]) }.finish();
    let site = Site { unit: Some(Unit::GB), ..Site::default() };
    let ask = parse(record.as_bytes(), &site, LIMITS).unwrap().jobs[0].ask.clone();
    assert_eq!((ask.requests[&Resource::Memory], ask.licences.get(&"vcs".into())), (2 << 30, 3));
    assert_eq!((ask.constraints.required.len(), ask.queue.clone()), (1, Some("big-mem".into())));
    assert_eq!((ask.payer.user.as_str(), ask.payer.project.as_str()), ("ann", "chips"));
}

#[test]
fn records_of_other_releases_give_the_same_job() {
    let record = Logged { index: 7, ..job(1, [1, 2, 3]) }.finish();
    let variants = [
        record.replace("\"\" \"\" 7", "\"\" 7"),
        record.replace("7 0 0 \"\"", "7 0 0\"\""),
        record.replace(" 0 0 \"\" \"\" \"\"\n", "\n"),
    ];
    for variant in variants {
        assert_ne!(variant, record);
        assert_eq!(trace(&variant).jobs, trace(&record).jobs, "{variant}");
    }
}

#[test]
fn events_follow_arrays_requeues_switches_and_recurring_ids() {
    let element = |index, times| Logged { index, name: "sweep[1-5]".into(), ..job(1, times) };
    let (first, killed) = (job(2, [11, 12, 13]), job(3, [14, 0, 15]));
    let log = [
        "#1700000000\n".into(),
        element(0, [10, 0, 0]).submission(),
        "\"JOB_SWITCH\" \"10.1\" 11 500 1 \"night\" 2 \"ann\"\n".into(),
        element(1, [10, 20, 30]).run(),
        element(1, [10, 20, 30]).status(192),
        element(1, [10, 20, 30]).finish(),
        element(2, [10, 21, 31]).run(),
        element(3, [10, 22, 0]).start(),
        Logged { status: 1, ..first }.events(),
        job(2, [11, 16, 18]).run(),
        killed.submission() + &killed.status(32),
        "\"JOB_CLEAN\" \"10.1\" 40 2 0\n".into(),
        job(2, [50, 51, 52]).events(),
        job(9, [1, 2, 3]).run(),
    ];
    let trace = trace(log.concat());
    let jobs = Vec::from_iter(trace.jobs.iter().map(|job| (job.id.0, job.index, seconds(job), job.succeeded)));
    let expected = [
        (1, Some(1), [10, 20, 30], true),
        (1, Some(2), [10, 21, 31], true),
        (2, None, [11, 12, 13], false),
        (2, None, [13, 16, 18], true),
        (2, None, [50, 51, 52], true),
    ];
    assert_eq!(jobs, expected);
    let [first, switched, _, again, _] = &trace.jobs[..] else { panic!() };
    assert_eq!((switched.ask.queue.clone(), &*again.after), (Some("night".into()), &[2][..]));
    assert_eq!((first.run_limit, first.ask.memory_limit), (Some(Duration::from_hours(1)), Some(1 << 30)));
    assert_eq!(first.ask.priority, 70);
    let skipped = [(Skip::Orphan, 2), (Skip::NeverStarted, 1), (Skip::StillRunning, 1), (Skip::StillWaiting, 2)];
    assert_eq!(counts(&trace.skipped), skipped.map(|(cause, count)| (cause.into(), count)));
}

#[test]
fn a_dependency_is_on_the_jobs_that_it_names_and_that_had_ended() {
    let named = |id, index, name: &str, end| Logged { index, name: name.into(), ..job(id, [id as u32, 10, end]) };
    let parents = [
        named(1, 0, "Prep", 20),
        named(2, 1, "map[1-2]", 21),
        named(2, 2, "map[1-2]", 22),
        Logged { user: "bob".into(), ..named(3, 0, "Prep", 20) },
        named(4, 0, "map_late", 99),
    ];
    let cases: [(&str, &[u32]); 7] = [
        ("done(\"Prep\")", &[0]),
        ("ended(3) && done(2)", &[1, 2, 3]),
        ("done(map*)", &[1, 2]),
        ("done(map[*])", &[2]),
        ("done(2[1]) || done(4)", &[1]),
        ("started(4)", &[]),
        ("done(", &[]),
    ];
    for (dependency, expected) in cases {
        let child = Logged { index: 2, dependency: dependency.into(), ..job(5, [5, 30, 40]) };
        let trace = trace(String::from_iter([&child].into_iter().chain(&parents).map(Logged::finish)));
        assert_eq!(*trace.jobs[5].after, *expected, "{dependency}");
        assert_eq!(trace.approximated.0.len(), 1 + usize::from(expected.is_empty()), "{dependency}");
    }
}

#[test]
fn a_job_waits_for_the_last_64_of_a_large_array() {
    let elements = (1..=100).map(|index| Logged { index, ..job(1, [1, 2, 2 + index]) });
    let child = Logged { dependency: "done(1)".into(), ..job(2, [2, 200, 201]) };
    let trace = trace(String::from_iter(elements.chain([child]).map(|job| job.finish())));
    assert_eq!(*trace.jobs[100].after, *Vec::from_iter(36..100));
}

#[test]
fn a_run_or_a_wait_that_is_left_out_is_counted() {
    let child = |dependency: &str| Logged { dependency: dependency.into(), ..job(2, [2, 200, 201]) }.events();
    let requeued = Logged { status: 1, ..job(1, [1, 2, 3]) }.events() + &job(1, [1, 4, 5]).run();
    let array = |index| Logged { index, name: "a[1-65]".into(), ..job(1, [1, 2, 3]) };
    let elements = array(0).submission() + &String::from_iter((1..=65).map(|index| array(index).run()));
    let started = job(1, [1, 2, 3]).submission() + &job(1, [1, 2, 3]).start();
    let cases = [
        (requeued + &child("done(1)"), "submitted after it", 1),
        (elements.clone() + &child("done(1[1-65])"), "only the first count", 1),
        (elements + &child("done(1[1-64])"), "only the first count", 0),
        (started.clone() + &job(1, [1, 4, 5]).run(), "the earlier run is left out", 1),
        (started + &job(1, [1, 2, 3]).run(), "the earlier run is left out", 0),
    ];
    for (log, part, expected) in cases {
        let remarks = trace(log).approximated.0;
        assert_eq!(remarks.keys().filter(|text| text.contains(part)).count(), expected, "{remarks:?}");
    }
}

#[test]
fn the_cluster_is_as_large_as_the_most_that_each_host_had_in_use() {
    let on = |id, times, hosts: &[_]| Logged { hosts: hosts.into(), ..job(id, times) }.finish();
    let repeated = on(4, [1, 50, 50], &[("c", 1)]);
    let log =
        [on(1, [1, 10, 20], &[("a", 2)]), on(2, [1, 15, 30], &[("a", 2), ("b", 8)]), on(3, [1, 30, 40], &[("a", 3)])];
    let trace = trace(log.concat() + &repeated + &repeated);
    assert_eq!(Vec::from_iter(trace.hosts.iter().map(|(_, cpus)| *cpus)), [8, 4, 1]);
    assert_eq!((trace.cpus, counts(&trace.skipped)), (Some(4 + 8 + 1), vec![(Skip::Repeated.into(), 1)]));
}
