//! How long a queue's jobs may run, how large they may be, and when they run again.

use std::time::Duration;

use super::{
    params::Params,
    record::Record,
    values::{clauses, default_and_max, flag, time_limit, whole},
};
use crate::{
    api::{
        job_policy::{JobPolicy, MOST_RETRIES},
        queue::RunLimit,
        scalars::{Delay, Span},
    },
    lsf::{submission::exit_codes, units::count},
};

const LONGEST_KEPT: u32 = 1_000_000_000;

pub fn run_limit(queue: &Record, params: &Params) -> Option<RunLimit> {
    let (mut limit, is_absolute) = (RunLimit::default(), params.is_on("ABS_RUNLIMIT"));
    if let Some(setting) = queue.get("RUNLIMIT") {
        let time = |text: &str| time_limit(text.split('/').next().unwrap_or_default());
        if let Some((default, max)) = setting.read(|_| default_and_max(setting, time, |span| span.0)) {
            (limit.default, limit.max) = (default, Some(max));
            if !is_absolute {
                setting.note("it is wall time, and is not scaled by CPU factors");
            }
        }
    }
    if let Some(setting) = queue.get("EXTENDABLE_RUNLIMIT") {
        let base = setting.read(|text| {
            let base = time_limit(clauses(text)?.iter().find(|(word, _)| word == "BASE").ok_or("it has no BASE")?.1)?;
            if limit.max.is_some_and(|max| max.0 < base.0) {
                Err("BASE is above RUNLIMIT".to_owned())
            } else {
                Ok(base)
            }
        });
        if base.is_some() {
            setting.note("BASE is the default limit, and a job runs on until its room is needed; the rest is left out");
            (limit.default, limit.extendable) = (base, Some(true));
        }
    }
    (limit != RunLimit::default()).then_some(limit)
}

pub fn task_limit(queue: &Record) -> Option<u32> {
    let setting = queue.get("TASKLIMIT").or_else(|| queue.get("PROCLIMIT"))?;
    let most = setting.read(|text| count(text.rsplit(' ').next().unwrap_or_default()))?;
    setting.note("only the maximum is kept, and it counts a job's pods, not its slots");
    Some(most)
}

pub fn job_policy(queue: &Record, params: &Params) -> JobPolicy {
    let rerunnable = queue.read("RERUNNABLE", flag).filter(|is_on| *is_on);
    let requeue = queue.get("REQUEUE_EXIT_VALUES");
    let codes = requeue.and_then(|setting| {
        let text = setting.value.to_ascii_lowercase();
        if text.contains("exclude") {
            setting.note("EXCLUDE requeues a job, but does not keep it off the host");
        }
        let mut codes = setting.read(|_| exit_codes(&text.replace("exclude", " ").replace(['(', ')'], " ")))?;
        codes.sort_unstable();
        codes.dedup();
        Some(codes.into_iter().map(i32::from).collect())
    });
    let most = params.inherited(queue, "MAX_JOB_REQUEUE");
    let stated = most.and_then(|setting| setting.read(whole));
    let unbounded = requeue.filter(|_| codes.is_some()).or(rerunnable.and_then(|_| queue.get("RERUNNABLE")));
    let max_retries = match (stated, most.filter(|_| stated.is_some()).or(unbounded)) {
        (Some(..=MOST_RETRIES), _) | (_, None) => stated,
        (_, Some(setting)) => {
            setting.note(format!("a job starts again at most {MOST_RETRIES} times"));
            Some(MOST_RETRIES)
        }
    };
    let kept = params.get("CLEAN_PERIOD").and_then(|setting| {
        let seconds =
            setting.read(|text| whole(text).ok().filter(|kept| *kept < LONGEST_KEPT).ok_or("it is not seconds"))?;
        setting.note("a finished job is then deleted with its pods and their logs, and bhist no longer shows it");
        Some(Delay(Span(Duration::from_secs(seconds.into()))))
    });
    JobPolicy {
        rerunnable,
        requeue_exit_codes: codes,
        max_retries,
        ttl_after_finished: kept,
        pending_limit: queue.read("PEND_TIME_LIMIT", time_limit),
        eligible_pending_limit: queue.read("ELIGIBLE_PEND_TIME_LIMIT", time_limit),
        reuse_pods: None,
    }
}
