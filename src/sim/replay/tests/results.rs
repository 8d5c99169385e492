//! The figures and the list of jobs.

use super::*;

fn two_users() -> Trace {
    let started = |seconds, job| TracedJob { started: Some(at(seconds)), ..job };
    let second = asking(job(20, 1, 20), |ask| ask.payer.user = "=bo,1".into());
    Trace { cpus: Some(4), ..trace([started(0, job(0, 2, 100)), started(30, second)]) }
}

#[test]
fn the_figures_are_those_of_the_runs_and_the_baseline_those_of_the_record() {
    let Report { simulated, baseline, .. } = replay(&[], &two_users(), &on("1x2")).report;
    let (figures, recorded) = (simulated.overall, baseline.unwrap().overall);
    assert_eq!(
        [figures.mean_wait, figures.median_wait, figures.p95_wait, figures.mean_slowdown],
        [40.0, 0.0, 80.0, 3.0]
    );
    assert_eq!([simulated.makespan, figures.utilisation, figures.fairness], [120.0, 220.0 / 240.0, 36.0 / 52.0]);
    assert_eq!([recorded.mean_wait, recorded.mean_slowdown, recorded.utilisation], [5.0, 1.25, 220.0 / 400.0]);
    assert_eq!(Vec::from_iter(simulated.by_user["=bo,1"].pending.values()), [&80.0]);
    assert!(simulated.by_user["ana"].pending.is_empty());

    let (busy, waiting) = (simulated.timeline.busy_cpus, simulated.timeline.waiting_jobs);
    assert_eq!([busy[0], busy[199], busy[200], busy[239]], [2.0, 2.0, 1.0, 1.0]);
    assert_eq!([waiting[39], waiting[40], waiting[199], waiting[200]], [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn the_list_of_jobs_is_in_seconds_and_holds_no_formula() {
    let expected = "id,submit,start,end,cpus,index,queue,user,result,recorded_submit,recorded_start,recorded_end\n\
        1,0,0,100,2,,normal,ana,Completed,0,0,100\n\
        2,20,100,120,1,,normal,\"'=bo,1\",Completed,20,30,50\n";
    assert_eq!(replay(&[], &two_users(), &on("1x2")).csv, expected);
}

#[test]
fn the_arrival_rate_moves_submissions_and_leaves_run_times_and_the_baseline() {
    let faster = replay(&[], &two_users(), &Settings { arrival_rate: 8.0, ..on("1x4") });
    assert!(faster.csv.contains("\n2,2.5,2.5,22.5,1,"), "{}", faster.csv);
    assert_eq!(faster.report.baseline, replay(&[], &two_users(), &on("1x4")).report.baseline);
    for arrival_rate in [0.0, -1.0, f64::NAN] {
        assert!(Settings { arrival_rate, ..on("1x4") }.check().is_err());
    }
}
