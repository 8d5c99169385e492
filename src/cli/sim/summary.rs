//! A replay's report, as tables.

use std::{collections::BTreeMap, fmt::Display};

use crate::{
    cli::output::{cell, printable, table},
    model::trace::Remarks,
    sim::report::{Fate, Figures, Mishap, Report, Results},
};

const MOST_ROWS: usize = 15;

type Measure = (&'static str, fn(&Results) -> String);

const MEASURES: [Measure; 9] = [
    ("Jobs that ran", |it| it.overall.jobs.to_string()),
    ("Mean wait", |it| span(it.overall.mean_wait)),
    ("Median wait", |it| span(it.overall.median_wait)),
    ("95th percentile", |it| span(it.overall.p95_wait)),
    ("Longest wait", |it| span(it.overall.max_wait)),
    ("Mean slowdown", |it| format!("{:.2}", it.overall.mean_slowdown)),
    ("Utilisation", |it| percent(it.overall.utilisation)),
    ("Fairness", |it| format!("{:.2}", it.overall.fairness)),
    ("Makespan", |it| span(it.makespan)),
];

pub fn text(report: &Report) -> String {
    let Report { jobs, hosts, cpus, simulated, baseline, .. } = report;
    let baseline = baseline.as_ref();
    let if_any_ran = Some(simulated).filter(|results| results.overall.jobs > 0);
    let measures = MEASURES.map(|(name, show)| [name.into(), cell(if_any_ran.map(show)), cell(baseline.map(show))]);
    let is_partial = report.mishaps.iter().any(|mishap| mishap.fate != Fate::Requeued);
    let notes = Vec::from_iter(report.notes.iter().map(|note| printable(note)));
    let no_baseline = baseline.is_none().then(|| "The trace records no waits, so there is no baseline.".to_owned());
    let sections = [
        Some(format!("Jobs: {jobs}. Records skipped: {}. Hosts: {hosts}. CPUs: {cpus}.", report.skipped.total())),
        mishaps(&report.mishaps),
        is_partial.then(|| "Not every job ran its course, which flatters the simulated figures.".into()),
        Some(table(["", "SIMULATED", "BASELINE"], measures)),
        reasons(&simulated.overall),
        groups("QUEUE", &simulated.by_queue, baseline.map(|it| &it.by_queue)),
        groups("USER", &simulated.by_user, baseline.map(|it| &it.by_user)),
        remarks("SKIPPED", &report.skipped),
        remarks("APPROXIMATED", &report.approximated),
        Some(Vec::from_iter(notes.into_iter().chain(no_baseline)).join("\n")).filter(|notes| !notes.is_empty()),
    ];
    Vec::from_iter(sections.into_iter().flatten()).join("\n\n")
}

fn mishaps(mishaps: &[Mishap]) -> Option<String> {
    let row = |Mishap { fate, reason, count, first_job, message }: &Mishap| {
        [count.to_string(), fate.to_string(), reason.to_string(), format!("job {first_job}: {message}")]
    };
    (!mishaps.is_empty()).then(|| table(["JOBS", "WERE", "REASON", "FOR EXAMPLE"], mishaps.iter().map(row)))
}

fn reasons(figures: &Figures) -> Option<String> {
    let (mut losses, all) = (Vec::from_iter(&figures.pending), figures.pending.values().sum::<f64>());
    losses.sort_by(|one, other| other.1.total_cmp(one.1));
    let rows = losses.iter().map(|(reason, lost)| [reason.to_string(), hours(**lost), percent(*lost / all)]);
    (!losses.is_empty()).then(|| table(["PENDING REASON", "HOURS LOST", "SHARE"], rows))
}

/// Those that used the most come first.
fn groups<K: Display + Ord>(
    title: &str,
    simulated: &BTreeMap<K, Figures>,
    baseline: Option<&BTreeMap<K, Figures>>,
) -> Option<String> {
    let mut groups = Vec::from_iter(simulated);
    groups.sort_by(|one, other| other.1.cpu_hours.total_cmp(&one.1.cpu_hours));
    let rows = groups.iter().take(MOST_ROWS).map(|(name, figures)| {
        let recorded = baseline.and_then(|all| all.get(name));
        let worst = figures.pending.iter().max_by(|one, other| one.1.total_cmp(other.1));
        [
            name.to_string(),
            figures.jobs.to_string(),
            percent(figures.utilisation),
            span(figures.mean_wait),
            cell(recorded.map(|it| span(it.mean_wait))),
            format!("{:.2}", figures.mean_slowdown),
            cell(recorded.map(|it| format!("{:.2}", it.mean_slowdown))),
            cell(worst.map(|(reason, _)| reason)),
        ]
    });
    let mut text = table([title, "JOBS", "USE", "MEAN WAIT", "BASELINE", "SLOWDOWN", "BASELINE", "MOSTLY FOR"], rows);
    if groups.len() > MOST_ROWS {
        text += &format!("\nand {} more, which --json lists", groups.len() - MOST_ROWS);
    }
    (!groups.is_empty()).then_some(text)
}

fn remarks(title: &str, Remarks(remarks): &Remarks) -> Option<String> {
    let rows = remarks.iter().map(|(cause, it)| [it.count.to_string(), it.first_line.to_string(), cause.clone()]);
    (!remarks.is_empty()).then(|| table([title, "FIRST LINE", "CAUSE"], rows))
}

/// In its two largest units.
fn span(seconds: f64) -> String {
    match seconds.round() as u64 {
        all @ ..60 => format!("{all}s"),
        all @ ..3600 => format!("{}m{:02}s", all / 60, all % 60),
        all @ ..86_400 => format!("{}h{:02}m", all / 3600, all / 60 % 60),
        all => format!("{}d{:02}h", all / 86_400, all / 3600 % 24),
    }
}

fn hours(seconds: f64) -> String {
    format!("{:.2}", seconds / 3600.0)
}

fn percent(part: f64) -> String {
    format!("{:.1}%", part * 100.0)
}
