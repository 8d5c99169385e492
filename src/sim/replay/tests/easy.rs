//! Plain EASY backfill on one pool of CPUs, as an oracle. It shares nothing with the scheduler.

use crate::model::trace::TracedJob;

#[derive(Clone, Copy)]
struct Job {
    submitted: i64,
    cpus: u32,
    length: i64,
    expected: i64,
}

/// In seconds.
pub fn mean_wait(jobs: &[TracedJob], cpus: u32) -> f64 {
    let plain = |job: &TracedJob| Job {
        submitted: job.submitted.0,
        cpus: job.ask.tasks,
        length: job.ran_for.as_millis() as i64,
        expected: job.run_limit.or(job.estimate).unwrap().as_millis() as i64,
    };
    let mut arrivals = jobs.iter().map(plain).peekable();
    let (mut line, mut running, mut waited) = (Vec::<Job>::new(), Vec::<(i64, Job)>::new(), 0);
    let next_end = |running: &[(i64, Job)]| running.iter().map(|(start, job)| start + job.length).min();
    while let Some(now) = arrivals.peek().map(|job| job.submitted).into_iter().chain(next_end(&running)).min() {
        running.retain(|(start, job)| start + job.length > now);
        line.extend(std::iter::from_fn(|| arrivals.next_if(|job| job.submitted <= now)));
        let mut free = cpus - running.iter().map(|(_, job)| job.cpus).sum::<u32>();
        // When the first blocked job can start, and how many CPUs it will leave spare then.
        let mut shadow = None;
        line.retain(|job| {
            let starts = match &mut shadow {
                _ if job.cpus > free => false,
                Some((time, spare)) if now + job.expected > *time => {
                    u32::checked_sub(*spare, job.cpus).inspect(|left| *spare = *left).is_some()
                }
                _ => true,
            };
            if starts {
                (free, waited) = (free - job.cpus, waited + now - job.submitted);
                running.push((now, *job));
            } else if shadow.is_none() {
                let ends = || running.iter().map(|(start, job)| (now.max(start + job.expected), job.cpus));
                let free_at = |time| free + ends().filter(|(end, _)| *end <= time).map(|(_, cpus)| cpus).sum::<u32>();
                let time = ends().map(|(end, _)| end).filter(|end| free_at(*end) >= job.cpus).min().unwrap();
                shadow = Some((time, free_at(time) - job.cpus));
            }
            !starts
        });
    }
    waited as f64 / 1000.0 / jobs.len() as f64
}

#[test]
fn the_oracle_backfills_only_what_does_not_delay_the_first_job() {
    use super::job;
    let jobs = [job(0, 3, 100), job(1, 4, 50), job(2, 1, 200), job(3, 1, 90)];
    assert_eq!(mean_wait(&jobs, 4), (99.0 + 148.0) / 4.0);
}
