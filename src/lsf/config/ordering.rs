//! How a queue orders its jobs: FAIRSHARE, APS_PRIORITY and JOB_PRIORITY_OVER_TIME.

use std::{collections::BTreeMap, time::Duration};

use super::{
    params::Params,
    record::{Record, Setting},
    users::Users,
    values::{clauses, minutes, number, pairs},
};
use crate::{
    api::{
        ordering::{AbsolutePriority, Factors, FairShare, Term},
        scalars::Span,
    },
    lsf::units::count,
};

/// It keeps every product of weights finite.
const LARGEST_WEIGHT: f64 = 1e12;

pub fn fair_share(queue: &Record, params: &Params, users: &Users) -> Option<FairShare> {
    let setting = queue.get("FAIRSHARE")?;
    let shares = setting.read(|text| match &clauses(text)?[..] {
        [(word, inside)] if word == "USER_SHARES" => users.shares(inside),
        _ => Err("it is not USER_SHARES[[user, shares] ...]".into()),
    })?;
    let factor = |key| params.inherited(queue, key)?.read(number);
    let factors = Factors {
        cpu_time: factor("CPU_TIME_FACTOR"),
        gpu_time: factor("GPU_RUN_TIME_FACTOR").or(Some(0.0)),
        run_time: factor("RUN_TIME_FACTOR"),
        run_job: factor("RUN_JOB_FACTOR"),
    };
    if factors.cpu_time != Some(0.0) {
        setting.note("CPU time goes by the slots that jobs hold, not by measured use");
    }
    let history = params.inherited(queue, "HIST_HOURS").and_then(|setting| {
        setting.read(|text| match number(text)? {
            0.0 => Ok(Span(Duration::from_hours(100_000))).inspect(|_| setting.note("no decay becomes 100000h")),
            hours => minutes(&(hours * 60.0).to_string()),
        })
    });
    Some(FairShare { shares: Some(shares), history, factors: Some(factors) })
}

pub fn absolute_priority(queue: &Record, params: &Params, has_fair_share: bool) -> Option<AbsolutePriority> {
    let stated = queue.get("APS_PRIORITY").and_then(|setting| setting.read(|text| weighted_sum(text, setting)));
    let Some((setting, hourly)) = ageing(params) else { return stated };
    let name = queue.get("QUEUE_NAME").map_or("", |name| &name.value);
    let job = stated.as_ref().and_then(|sum| sum.job_priority).unwrap_or(Term { weight: 1.0, ..Term::default() });
    if stated.is_none() && has_fair_share {
        setting.note(format!("left out for {name}: it would take the place of that queue's fair share"));
    } else if job.weight < 0.0 {
        setting.note(format!("left out for {name}: waiting never lowers a job's priority"));
    } else if job.weight > 0.0 {
        setting.note("priority rises evenly, not in steps, as hoursWaited");
        let hours_waited = Some(Term { weight: hourly * job.weight, limit: job.limit, grace_period: None });
        return Some(AbsolutePriority { hours_waited, ..stated.unwrap_or_default() });
    }
    stated
}

/// What a job's priority gains each hour.
fn ageing<'a>(params: &Params<'a>) -> Option<(&'a Setting, f64)> {
    let setting = params.get("JOB_PRIORITY_OVER_TIME")?;
    let hourly = setting.read(|text| {
        let highest = params.get("MAX_USER_PRIORITY").ok_or("it has no effect without MAX_USER_PRIORITY")?;
        highest.note("a job's priority has no maximum, and is 0 unless stated");
        let (step, minutes) = text.split_once('/').ok_or("it is not increment/minutes")?;
        Ok::<_, String>(f64::from(count(step)?) * 60.0 / f64::from(count(minutes)?))
    })?;
    Some((setting, hourly))
}

fn weighted_sum(text: &str, setting: &Setting) -> Result<AbsolutePriority, String> {
    let mut stated = BTreeMap::new();
    for (word, inside) in clauses(text)? {
        stated.extend(pairs(inside)?.into_iter().map(|(factor, value)| ((word.clone(), factor.to_uppercase()), value)));
    }
    let mut take = |word: &str, factor: &str| stated.remove(&(word.into(), factor.into()));
    let signed = |text: &str| {
        let number = text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST_WEIGHT);
        number.ok_or_else(|| format!("{text:?} is not a number within {LARGEST_WEIGHT:e} of 0"))
    };
    let mut parent = |name| {
        let weight = take("WEIGHT", name).map_or(Ok(1.0), signed)?;
        Ok::<_, String>((weight, take("GRACE_PERIOD", name).map(grace).transpose()?))
    };
    let (resources, work) = (parent("RSRC")?, parent("WORK")?);
    let mut term = |factor: &str, (outer, outer_grace): (f64, Option<Span>), scale: f64| {
        let Some(weight) = take("WEIGHT", factor) else { return Ok(None) };
        let weight = signed(weight)? * outer * scale;
        let limit = take("LIMIT", factor).map(signed).transpose()?.map(|limit| (limit * outer).abs());
        let own_grace = take("GRACE_PERIOD", factor).map(grace).transpose()?;
        let mut grace_period = own_grace.into_iter().chain(outer_grace).max_by_key(|span| span.0);
        if weight < 0.0 && grace_period.take().is_some() {
            setting.note(format!("the grace period of {factor} is left out: waiting never lowers a job's priority"));
        }
        Ok::<_, String>(Some(Term { weight, limit, grace_period }))
    };
    let sum = AbsolutePriority {
        job_priority: term("JPRIORITY", work, 1.0)?.or(Some(Term::default())),
        queue_priority: term("QPRIORITY", work, 1.0)?,
        fair_share: term("FS", (1.0, None), 1.0)?,
        cpus: term("PROC", resources, 1.0)?,
        // LSF weighs each megabyte.
        memory: term("MEM", resources, 1024.0)?,
        ..AbsolutePriority::default()
    };
    stated
        .keys()
        .for_each(|(word, factor)| setting.note(format!("the {word} of {factor} is left out: no term has it")));
    Ok(sum)
}

/// Hours, unless it ends in `s` or `m`.
fn grace(text: &str) -> Result<Span, String> {
    let text = text.to_ascii_lowercase();
    let units = [('s', 1.0 / 60.0), ('m', 1.0), ('h', 60.0)];
    let stated = units.into_iter().find_map(|(suffix, minutes)| Some((text.strip_suffix(suffix)?, minutes)));
    let (digits, each) = stated.unwrap_or((&text, 60.0));
    minutes(&(number(digits)? * each).to_string())
}
