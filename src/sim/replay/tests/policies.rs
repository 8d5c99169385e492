//! What a configuration does to the jobs of a trace.

use super::*;
use crate::api::scalars;

#[test]
fn a_short_job_passes_a_reservation_and_a_long_one_does_not() {
    let jobs = trace([job(0, 3, 100), job(1, 4, 50), job(2, 1, 200), job(3, 1, 90)]);
    let outcome = replay(&[], &jobs, &on("2x2"));
    assert_eq!(outcome.starts(), [0, 100, 150, 3]);
    assert_eq!(outcome.lost(), ["HostsFull 149", "Reserved 98"]);
    assert_eq!(replay(&["Queue q {reservations: 0}"], &jobs, &on("2x2")).starts(), [0, 202, 2, 100]);
}

#[test]
fn a_queue_rejects_what_is_beyond_it_and_cuts_short_only_a_job_that_states_no_limit() {
    let limited = |limit, job| TracedJob { run_limit: Some(Duration::from_secs(limit)), ..job };
    let greedy = asking(job(0, 1, 5), |ask| ask.memory_limit = Some(2 << 30));
    let jobs = trace([job(0, 1, 500), limited(90, job(0, 1, 95)), limited(121, job(0, 1, 5)), job(0, 3, 5), greedy]);
    let queue = "Queue q {runLimit: {default: 1m, max: 2m}, taskLimit: 2, memoryLimit: {max: 1Gi}}";
    let outcome = replay(&[queue], &jobs, &on("1x8"));
    assert_eq!(outcome.runs, [Some((0, 60)), Some((0, 95)), None, None, None]);
    assert_eq!(outcome.mishaps(), ["3 rejected QueueLimit", "1 cut short RunLimit"]);
}

#[test]
fn a_job_that_can_never_start_is_named_and_holds_up_no_other() {
    let outcome = replay(&[], &trace([job(0, 5, 10), job(1, 4, 10)]), &on("2x2"));
    assert_eq!(outcome.runs, [None, Some((1, 11))]);
    assert_eq!(outcome.mishaps(), ["1 never started NoHostFits"]);
    assert_eq!(outcome.report.mishaps[0].first_job, "1");
}

#[test]
fn a_victim_runs_again_if_it_may_and_otherwise_ends() {
    let jobs = trace([in_queue(job(0, 2, 100), "low"), in_queue(job(30, 2, 10), "high")]);
    let high = "Queue high {priority: 9, preempts: [low]}";
    let outcome = replay(&["Queue low {rerunnable: true}", high], &jobs, &on("1x2"));
    assert_eq!(outcome.runs, [Some((40, 140)), Some((30, 40))]);
    assert_eq!(outcome.mishaps(), ["1 requeued Preempted"]);
    assert_eq!(outcome.lost(), ["HostsFull 10", "Requeued 30"]);
    let results = outcome.report.simulated;
    assert!((results.overall.utilisation - 1.0).abs() < 1e-9 && results.timeline.busy_cpus == [2.0; 240]);
    assert_eq!([results.timeline.waiting_jobs[0], results.timeline.waiting_jobs[60]], [0.0, 1.0]);

    let outcome = replay(&["Queue low {}", high], &jobs, &on("1x2"));
    assert_eq!(outcome.runs, [Some((0, 30)), Some((30, 40))]);
    assert_eq!(outcome.mishaps(), ["1 cut short Preempted"]);
}

#[test]
fn an_extended_run_ends_when_its_room_is_wanted() {
    let queue = "Queue q {runLimit: {default: 1m, max: 5m, extendable: true}}";
    let open_ended = |job| TracedJob { estimate: None, ..job };
    let outcome = replay(&[queue], &trace([job(0, 1, 200), job(10, 1, 1000)].map(open_ended)), &on("1x1"));
    assert_eq!(outcome.runs, [Some((0, 60)), Some((60, 360))]);
}

#[test]
fn a_run_window_holds_a_job_back_and_stops_its_clock() {
    let queue = "Queue q {runWindow: {periods: ['1-2']}, ignoreDeadline: true}";
    let outcome = replay(&[queue], &trace([job(0, 2, 5400)]), &on("2x1"));
    assert_eq!(outcome.runs, [Some((3600, 25 * 3600 + 1800))]);
    assert_eq!(outcome.lost(), ["Window 3600"]);

    let outcome = replay(&["Queue q {runWindow: {periods: ['1-2']}}"], &trace([job(0, 2, 5400)]), &on("2x1"));
    assert_eq!(outcome.mishaps(), ["1 never started Window"]);
}

#[test]
fn a_job_waits_for_its_parents_and_then_for_its_time() {
    let child = TracedJob { after: [0, 1].into(), begin: Some(at(70)), ..job(5, 1, 10) };
    let outcome = replay(&[], &trace([job(0, 1, 20), job(0, 1, 50), child]), &on("1x8"));
    assert_eq!(outcome.starts(), [0, 0, 70]);
    assert_eq!(outcome.lost(), ["Dependency 45", "StartTime 20"]);
}

#[test]
fn a_licence_is_handed_over_at_once_or_after_the_next_poll() {
    let licensed = |length| asking(job(0, 1, length), |ask| ask.licences.set(&"sim".into(), 1));
    let (jobs, policy) = (trace([70, 60, 10].map(licensed)), ["Policy cluster {licences: {sim: {tokens: 1}}}"]);
    assert_eq!(replay(&policy, &jobs, &on("1x8")).starts(), [0, 70, 130]);

    let polled = Settings { licence_poll: Some(scalars::Span(Duration::from_mins(1))), ..on("1x8") };
    let outcome = replay(&policy, &jobs, &polled);
    assert_eq!(outcome.starts(), [0, 120, 180]);
    assert_eq!(outcome.lost(), ["Licence 300"]);

    let outcome = replay(&[], &jobs, &polled);
    assert_eq!(outcome.starts(), [0, 0, 0]);
    assert_eq!(outcome.report.notes, ["The Policy lacks these licences, so they hold no job back: sim."]);
}

#[test]
fn fair_share_serves_the_user_who_has_had_less() {
    let of_bo = asking(job(2, 1, 10), |ask| ask.payer.user = "bo".into());
    let jobs = trace([job(0, 1, 3600), job(1, 1, 10), of_bo]);
    assert_eq!(replay(&[], &jobs, &on("1x1")).starts(), [0, 3600, 3610]);
    assert_eq!(replay(&["Queue q {fairShare: {shares: {default: 1}}}"], &jobs, &on("1x1")).starts(), [0, 3610, 3600]);
}

#[test]
fn nodes_give_the_hosts_and_thresholds_close_none() {
    let objects = [
        "Node big {capacity: {cpu: 4}}",
        "Node small {allocatable: {cpu: 1, memory: 1Gi}}",
        "HostGroup few {hosts: [small], loadSched: {ut: 0.5}}",
        "Queue narrow {hostGroups: [{name: few}]}",
        "Queue wide {default: true}",
    ];
    let jobs =
        trace([in_queue(job(0, 1, 10), "narrow"), in_queue(job(0, 1, 10), "narrow"), in_queue(job(0, 4, 10), "old")]);
    let outcome = replay(&objects, &jobs, &Settings::default());
    assert_eq!((outcome.starts(), outcome.report.hosts, outcome.report.cpus), (vec![0, 10, 0], 2, 5.0));
    assert_eq!(outcome.report.notes.len(), 2, "{:?}", outcome.report.notes);

    let resized = replay(&objects, &jobs, &on("3x2"));
    assert_eq!((resized.starts(), resized.report.cpus), (vec![0, 0, 0], 6.0));
}

#[test]
fn a_node_that_states_0_of_a_resource_has_none() {
    let ran = |node: &str, resource: &str| {
        let wanting = asking(job(0, 1, 10), |ask| _ = ask.requests.insert(resource.into(), 1));
        let jobs = Trace { hosts: vec![("a".into(), 4)], ..trace([wanting]) };
        replay(&[&format!("Node a {{allocatable: {{{node}}}}}")], &jobs, &Settings::default()).runs[0].is_some()
    };
    for resource in ["memory", "a.io/gpu"] {
        assert!(ran("cpu: 1", resource), "{resource}");
        assert!(!ran(&format!("cpu: 1, {resource}: 0"), resource), "{resource}");
    }
    assert!(!ran("cpu: 1, pods: 0", "memory"));
    assert!(ran("", "cpu") && !ran("cpu: 0", "cpu"));
}

#[test]
fn with_no_hosts_stated_the_trace_gives_the_size() {
    let jobs = trace([job(0, 3, 10), job(0, 3, 10)]);
    assert_eq!(replay(&[], &Trace { cpus: Some(4), ..jobs.clone() }, &Settings::default()).starts(), [0, 10]);
    let seen = Trace { cpus: Some(6), hosts: vec![("a".into(), 4), ("b".into(), 2)], ..jobs.clone() };
    let Report { hosts, cpus, .. } = replay(&[], &seen, &Settings::default()).report;
    assert_eq!((hosts, cpus), (2, 6.0));
    let some_sized = ["Node a {}", "Node b {capacity: {cpu: 8}}", "Node c {}"];
    let Report { hosts, cpus, .. } = replay(&some_sized, &seen, &Settings::default()).report;
    assert_eq!((hosts, cpus), (2, 12.0));
    let error = Replay::new(&Config::default(), &jobs, &Settings::default()).err().unwrap();
    assert!(error.to_string().contains("--hosts"), "{error}");
}

#[test]
fn a_slip_in_a_manifest_is_refused_by_name() {
    let queue = |rest: &str| format!("kind: Queue\nmetadata: {{name: q}}\n{rest}\n");
    let cases = [
        (
            queue("spec:\n  open: true\n  maxCapcity: {cpu: 1}"),
            "line 5: Queue q: spec.maxCapcity: there is no such field",
        ),
        (
            queue("spec:\n  hostGroups:\n  - {name: a}\n  - {name: b, pref: 1}"),
            "line 6: Queue q: spec.hostGroups[1].pref",
        ),
        (queue("priority: 3"), "line 3: Queue q: priority: there is no such field"),
        (queue("spec: {priority: high}"), "line 3: Queue q: spec.priority: invalid type"),
        (queue("spec: {\n"), "line 5"),
        (queue("---") + &queue(""), "line 5: Queue q is there twice"),
        ("kind: queue\nmetadata: {name: q}".into(), "line 1: queue q: kind: it must be Queue"),
        ("items:\n- {kind: Queue, metadata: {name: Big_Mem}}".into(), "line 2: Queue Big_Mem: metadata.name"),
        (
            "kind: Node\nmetadata: {name: n}\nstatus: {allocatible: {cpu: 4}}".into(),
            "line 3: Node n: status.allocatible",
        ),
        ("Begin Queue".into(), "line 1: this is not a manifest"),
    ];
    for (text, expected) in cases {
        let error = format!("{:#}", Config::parse(&text).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn polling_does_not_make_a_preemptor_evict_every_holder() {
    let licensed = |job, queue| asking(in_queue(job, queue), |ask| ask.licences.set(&"sim".into(), 1));
    let jobs = trace([(0, "low"), (0, "low"), (10, "high")].map(|(at, queue)| licensed(job(at, 1, 100), queue)));
    let objects =
        ["Policy cluster {licences: {sim: {tokens: 2}}}", "Queue low {}", "Queue high {priority: 9, preempts: [low]}"];
    let polled = Settings { licence_poll: Some(scalars::Span(Duration::from_mins(1))), ..on("1x8") };
    assert_eq!(replay(&objects, &jobs, &polled).mishaps(), ["1 cut short Preempted"]);
}

#[test]
fn a_reservation_in_a_large_cluster_moves_up_as_soon_as_a_job_ends_early() {
    let expecting = |seconds, job| TracedJob { estimate: Some(Duration::from_secs(seconds)), ..job };
    for early in [2, 300] {
        let jobs = [expecting(10_000, job(0, early, 30)), job(0, 300, 100), job(1, 600, 10), job(31, 300, 9000)];
        assert_eq!(replay(&[], &trace(jobs), &on("600x1")).starts(), [0, 0, 100, 110]);
    }
}

#[test]
fn hosts_keep_the_names_that_the_trace_gives_and_what_matches_nothing_is_noted() {
    let objects = [
        "HostGroup few {hosts: [b]}",
        "HostGroup gone {hosts: [z]}",
        "Queue narrow {default: true, hostGroups: [{name: few}], maxCapacity: {cpus: 1}}",
        "Queue lost {hostGroups: [{name: gone}], preempts: [nrrow]}",
    ];
    let jobs = trace([job(0, 2, 10), job(0, 2, 10), in_queue(job(0, 4, 10), "lost")]);
    let jobs = Trace { cpus: Some(6), hosts: vec![("a".into(), 4), ("b".into(), 2)], ..jobs };
    let outcome = replay(&objects, &jobs, &Settings::default());
    assert_eq!(outcome.starts(), [0, 10, 0]);
    let named = Vec::from_iter(outcome.report.notes.iter().filter_map(|note| Some(note.rsplit_once(": ")?.1)));
    assert_eq!(named, ["cpus.", "gone.", "lost.", "nrrow."]);
    assert_eq!(replay(&objects, &jobs, &on("3x4")).starts(), [0, 0, 0]);
}
