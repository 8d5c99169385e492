mod lsf;
mod properties;
mod writing;

use std::{io::Write, time::Duration};

use flate2::{Compression, write::GzEncoder};

use super::*;
use crate::model::{resources::Resource, task::Span, time::Time, trace::Remarks};

const JOB: &str = "1 10 5 60 4 -1 -1 8 100 2048 1 7 3 -1 1 -1 -1 -1\n";

fn outcome(bytes: impl AsRef<[u8]>) -> Result<Trace> {
    parse(bytes.as_ref(), &Site::default(), LIMITS)
}

fn trace(bytes: impl AsRef<[u8]>) -> Trace {
    outcome(bytes).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    format!("{:#}", outcome(bytes).unwrap_err())
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// Each text with its count.
fn counts(remarks: &Remarks) -> Vec<(&str, u64)> {
    remarks.0.iter().map(|(text, remark)| (&**text, remark.count)).collect()
}

fn ids(trace: &Trace) -> Vec<u64> {
    trace.jobs.iter().map(|job| job.id.0).collect()
}

#[test]
fn an_swf_job_is_a_pod_for_each_processor_that_it_got() {
    let trace = trace(format!("; UnixStartTime: 1000\n; MaxNodes: 8\n; MaxProcs: 16\n; Queue: 1 Short_Jobs\n{JOB}"));
    let [job] = &trace.jobs[..] else { panic!("{trace:?}") };
    assert_eq!((trace.epoch, trace.cpus), (Time(1_000_000), Some(16)));
    assert_eq!((job.submitted, job.started, job.ended()), (Time(1_010_000), Some(Time(1_015_000)), Time(1_075_000)));
    assert_eq!((job.run_limit, job.estimate), (Some(Duration::from_secs(100)), None));
    assert_eq!((job.ask.tasks, job.ask.span, job.ask.queue.clone()), (4, Span::Any, Some("short-jobs".into())));
    assert_eq!(job.ask.requests, [(Resource::Cpu, 1000), (Resource::Memory, 2 << 20)].into());
    assert_eq!((job.ask.payer.user.as_str(), job.ask.payer.project.as_str()), ("user7", "group3"));
}

#[test]
fn what_swf_leaves_unknown_is_filled_in_or_counted() {
    let trace = trace(
        "; MaxNodes: 8\n; Queue: 2 [odd:1]
         1 50 -1 0   -1 -1 -1  2 -1 -1 -1 -1 -1 -1  2 -1 -1 -1
         2 20 -1 1.5  1 -1 -1 -1 -1 -1  0 -1 -1 -1 -1 -1 -1 -1
         3 50  0 -1   1 -1 -1 -1 -1 -1  1 -1 -1 -1 -1 -1 -1 -1
         4 50  0 -1  -1 -1 -1  1 -1 -1  5 -1 -1 -1 -1 -1 -1 -1
         5 50  0 9   -1 -1 -1 -1 -1 -1  1 -1 -1 -1 -1 -1 -1 -1
         6 1e12 0 9   1 -1 -1 -1 -1 -1  1 -1 -1 -1 -1 -1 -1 -1
         7 50  0 9  2e6 -1 -1 -1 -1 -1  1 -1 -1 -1 -1 -1 -1 -1
         8 50  0 9    1 -1 -1 -1 -1 -1  2 -1 -1 -1 -1 -1 -1 -1
         9 50  0 9    1 -1 -1 -1 60 -1  1 -1 -1 -1 -1 -1  1 -1
         10 50 0 9",
    );
    assert_eq!((ids(&trace), trace.cpus), (vec![2, 1, 9], Some(8)));
    let [failed, instant, follower] = &trace.jobs[..] else { panic!() };
    assert_eq!((failed.succeeded, failed.started, failed.estimate), (false, None, Some(Duration::from_millis(1500))));
    assert_eq!(
        (instant.ran_for, instant.ask.tasks, instant.ask.queue.clone()),
        (Duration::ZERO, 2, Some("queue2".into()))
    );
    assert_eq!(*follower.after, [1]);
    use Skip::*;
    let lines = [(NoRunTime, 5), (NeverStarted, 6), (NoProcessors, 7), (OutOfRange, 8), (TooWide, 9), (Piece, 10)];
    let mut expected = Remarks::default();
    lines.into_iter().chain([(Malformed, 12)]).for_each(|(cause, line)| expected.note(cause.into(), line));
    assert_eq!(trace.skipped, expected);
    assert_eq!(counts(&trace.approximated), [("no requested time: the actual run time is the estimate", 2)]);
}

#[test]
fn a_file_that_gives_no_job_is_refused_with_line_and_cause() {
    let whole = gzip(&JOB.repeat(100));
    let cases: [(Vec<u8>, &str); 7] = [
        ("".into(), "it holds no record of"),
        ("\nid,submit\n1,2\n".into(), "line 2: this is not a record of"),
        (format!("{}{JOB}", "words\n".repeat(101)).into(), "line 1: this is not a record of"),
        (JOB.replace(" 60 ", " -1 ").repeat(2).into(), "line 1: unknown run time (2 in all)"),
        (format!("; MaxProcs: many\n{JOB}").into(), "line 1: MaxProcs is \"many\", not a number"),
        (r#"{"sluiceTrace": 2}"#.into(), "version 2, which takes a later release"),
        (whole[..whole.len() - 3].into(), "the gzip data is cut short or damaged"),
    ];
    for (bytes, expected) in cases {
        let message = refusal(bytes);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn records_with_only_a_cr_between_are_refused_but_a_cr_in_a_string_is_not() {
    let record = writing::job(1, [1, 2, 3]).finish();
    for text in [record.repeat(2), format!("; MaxProcs: 8\n{JOB}"), format!("{HEADER}{}", entry(1, "a", RAN))] {
        let old = text.replace('\n', "\r");
        for (bytes, line) in [(old.clone(), 1), (format!("{old}\n"), 1), (format!("\n{old}"), 2)] {
            assert_eq!(refusal(bytes), format!("line {line}: {LINE_ENDS}"));
        }
        let too_long = parse(old.as_bytes(), &Site::default(), Limits { line_bytes: 9, ..LIMITS }).unwrap_err();
        assert!(too_long.to_string().contains(LINE_ENDS));
    }
    let script = record.replace("echo ", "echo\r;").replace("hi\"\"", "hi\"\"\r");
    assert_eq!(trace(script.trim_end()).jobs, trace(record).jobs);
}

#[test]
fn swf_queues_whose_descriptions_begin_alike_stay_apart() {
    let second = JOB.replace("3 -1 1", "3 -1 2");
    let trace = trace(format!("; Queue: 1 short jobs\n; Queue: 2 short GPU jobs\n{JOB}{second}"));
    let queues = Vec::from_iter(trace.jobs.iter().map(|job| job.ask.queue.clone()));
    assert_eq!(queues, [Some("short".into()), Some("queue2".into())]);
}

#[test]
fn each_limit_allows_its_figure_and_no_more() {
    let (text, length) = (gzip(&JOB.repeat(3)), JOB.len() as u64);
    let exact = Limits { line_bytes: length, bytes: 3 * length, lines: 3, jobs: 3 };
    assert_eq!(parse(&text[..], &Site::default(), exact).unwrap().jobs.len(), 3);
    let tighter = [
        (Limits { line_bytes: length - 1, ..exact }, "line 1: a line has at most"),
        (Limits { bytes: 3 * length - 1, ..exact }, "bytes, decompressed"),
        (Limits { lines: 2, ..exact }, "line 3: a trace has at most 2 lines"),
        (Limits { jobs: 2, ..exact }, "line 3: a trace has at most 2 jobs"),
    ];
    for (limits, expected) in tighter {
        let message = parse(&text[..], &Site::default(), limits).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

// The text is as the first release of the history's format has it, and must go on being read.
const HEADER: &str = "{\"sluiceTrace\":1,\"cpus\":8}\n";
const RAN: &str = r#","started":"1970-01-01T00:00:10Z","ended":"1970-01-01T00:00:20Z","runLimit":"1m""#;

fn entry(id: u32, namespace: &str, rest: &str) -> String {
    let ask = r#"{"queue":"normal","user":"ann","project":"p","priority":60,"tasks":4,"tasksPerHost":2,
        "resources":{"cpu":"500m"},"licences":{"vcs":2},"placement":{"nodeSelector":{"pool":"a"}}}"#;
    let head = format!(r#""id":{id},"namespace":"{namespace}","name":"j{id}","submitted":"1970-01-01T00:00:0{id}Z""#);
    format!(r#"{{{head},"succeeded":true,"ask":{ask}{rest}}}"#).replace('\n', "") + "\n"
}

#[test]
fn a_job_that_is_in_two_joined_snapshots_is_replayed_once() {
    let (first, second, later) = (entry(1, "a", RAN), entry(2, "a", RAN), HEADER.replace('8', "16"));
    let trace = trace([HEADER, &first, &later, &first, &second].concat());
    assert_eq!((ids(&trace), trace.cpus), (vec![1, 2], Some(16)));
    assert_eq!(counts(&trace.skipped), [(Skip::Repeated.into(), 1)]);
}

#[test]
fn a_history_of_version_1_is_read() {
    let later = r#","started":"1970-01-01T00:00:20Z","ended":"1970-01-01T00:00:25Z","dependsOn":"done(j*)""#;
    let trace = trace(
        [HEADER.into(), entry(1, "a", RAN), entry(2, "b", RAN), entry(3, "a", later), entry(4, "a", "")].concat(),
    );
    assert_eq!((ids(&trace), trace.cpus), (vec![1, 2, 3], Some(8)));
    assert_eq!((&*trace.jobs[2].after, trace.jobs[0].run_limit), (&[0][..], Some(Duration::from_mins(1))));
    let ask = &trace.jobs[0].ask;
    assert_eq!((ask.tasks, ask.span, ask.priority, ask.requests[&Resource::Cpu]), (4, Span::PerHost(2), 60, 500));
    assert_eq!((ask.licences.get(&"vcs".into()), ask.constraints.required.len()), (2, 1));
    assert_eq!(counts(&trace.skipped), [(Skip::StillWaiting.into(), 1)]);
}
