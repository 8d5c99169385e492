use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use super::{
    writing::{Logged, job},
    *,
};

const FORMATS: [fn(&Logged) -> String; 3] = [Logged::finish, Logged::events, Logged::swf];
const REQUIREMENTS: [&str; 4] = ["", "rusage[mem=100:vcs=1]", "span[ptile=2]", "select[linux && ut<1]"];
const ODD_FIELDS: [&str; 12] =
    ["", "\"", "\"\"", "-1", "0", "1", "4294967295", "9223372036854775807", "1e308", "nan", "\"4294967295*é\"", "\n"];

fn jobs() -> impl Strategy<Value = Vec<Logged>> {
    let times = (1..50u32, 0..50u32, 0..50u32).prop_map(|(at, wait, run)| [at, at + wait, at + wait + run]);
    let slots = vec(1..5u32, 1..3).prop_map(|slots| Vec::from_iter(["a", "b"].into_iter().zip(slots)));
    let one = (times, slots, "[a-zé\" ]{1,6}", select(&REQUIREMENTS), select(&[32, 64]), 0..8u64);
    vec(one, 1..8).prop_map(|all| {
        let logged = |(id, (times, hosts, user, requirement, status, parent)): (_, (_, _, _, &str, _, _))| Logged {
            user,
            hosts,
            status,
            requirement: requirement.into(),
            dependency: format!("ended({parent})"),
            ..job(id, times)
        };
        (1..).zip(all).map(logged).collect()
    })
}

fn written(jobs: &[Logged], format: usize) -> String {
    jobs.iter().map(FORMATS[format]).collect()
}

/// What the replay relies on.
fn is_sound(trace: &Trace) -> bool {
    let is_job_sound = |(at, job): (u32, &crate::model::trace::TracedJob)| {
        job.after.iter().all(|parent| *parent < at)
            && job.ask.tasks > 0
            && job.started.is_none_or(|at| at >= job.submitted)
    };
    trace.jobs.is_sorted_by_key(|job| job.submitted) && (0..).zip(&trace.jobs).all(is_job_sound)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_is_written_is_read(mut jobs in jobs(), format in 0..FORMATS.len()) {
        let trace = trace(written(&jobs, format));
        jobs.sort_by_key(|job| job.times[0]);
        prop_assert!(is_sound(&trace));
        prop_assert_eq!((trace.jobs.len(), trace.skipped.total()), (jobs.len(), 0));
        for (read, logged) in trace.jobs.iter().zip(&jobs) {
            let times = [read.submitted, read.started.unwrap(), read.ended()].map(|time| (time.0 / 1000) as u32);
            prop_assert_eq!((read.id.0, times, read.succeeded), (logged.id, logged.times, logged.status == 64));
            prop_assert!(format == 2 || read.ask.payer.user.as_str() == logged.user);
            // A gang's pods are alike, so an uneven share is rounded up.
            let cpus = (i64::from(read.ask.tasks) * read.ask.requests[&Resource::Cpu] / 1000) as u32;
            prop_assert!(cpus == logged.slots() || (logged.requirement.contains("ptile") && cpus == logged.slots() + 1));
        }
    }

    #[test]
    fn respelling_changes_nothing(mut jobs in jobs(), format in 0..FORMATS.len(), blank in select(&["  ", "\u{a0}", "\t", " \t "])) {
        jobs.iter_mut().for_each(|job| (job.user, job.requirement) = ("ann".into(), String::new()));
        let text = written(&jobs, format);
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (front, back) = text.split_at(text.len() / 2);
        let spellings: [Vec<u8>; 7] = [
            text.replace('\n', "\r\n").into(),
            format!("\u{feff}{}", text.trim_end()).into(),
            text.replace(' ', blank).into(),
            text.replace('\n', &format!("{blank}\n\n# a note\n{blank}")).into(),
            utf16,
            gzip(&text),
            [gzip(front), gzip(back)].concat(),
        ];
        let clean = trace(&text);
        for respelt in spellings.map(trace) {
            prop_assert_eq!(counts(&respelt.approximated), counts(&clean.approximated));
            prop_assert_eq!((&respelt.jobs, respelt.cpus, respelt.skipped.total()), (&clean.jobs, clean.cpus, 0));
        }
    }

    #[test]
    fn mutated_records_give_a_sound_trace_or_a_refusal(
        jobs in jobs(),
        format in 0..FORMATS.len(),
        changes in vec((any::<Index>(), select(&ODD_FIELDS)), 1..20),
    ) {
        let text = written(&jobs, format);
        let mut fields = Vec::from_iter(text.split(' '));
        for (at, field) in changes {
            *at.get_mut(&mut fields) = field;
        }
        prop_assert!(outcome(fields.join(" ")).iter().all(is_sound));
    }

    #[test]
    fn noise_gives_no_job(
        start in select(vec![&b""[..], b"\x1f\x8b\x08", b"\xff\xfe", b"\"JOB_NEW\" \"1\" 1 ", b"{\"sluiceTrace\":1}\n{"]),
        noise in vec(any::<u8>(), 0..300),
    ) {
        prop_assert!(outcome([start, &noise].concat()).is_err());
    }
}
