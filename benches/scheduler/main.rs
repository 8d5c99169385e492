//! The scheduler alone, with up to a million jobs waiting. `docs/speed.md` gives the method.
//!
//! With the arguments `MIX WAITING [SEED]` it runs that one case.

mod site;
mod workload;

use std::{env, error::Error, process::Command, time::Duration};

use procfs::process::Process;
use strum::IntoEnumIterator;

use self::{
    site::Site,
    workload::{Jobs, Mix},
};

/// The cluster runs for so many minutes before single endings are timed, so that its jobs are of all ages.
const WARM_UP: usize = 60;
const ENDINGS: usize = 1000;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|argument| argument != "--bench"));
    if let [mix, waiting, seed @ ..] = &arguments[..] {
        return measure(mix.parse()?, waiting.parse()?, seed.first().map_or(Ok(1), |seed| seed.parse())?);
    }
    println!(
        "| Jobs | Waiting | Bytes each | Placed/s, empty cluster | Placed/s, busy | Cycle, median ms | 99th percentile |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (mix, waiting) in Mix::iter().flat_map(|mix| [(mix, "100000"), (mix, "1000000")]) {
        // A process for each, since freed memory would hide what the next case takes.
        if !Command::new(env::current_exe()?).args([&mix.to_string(), waiting]).status()?.success() {
            return Err(format!("the case {mix} {waiting} failed").into());
        }
    }
    Ok(())
}

fn measure(mix: Mix, waiting: usize, seed: u64) -> Result<(), Box<dyn Error>> {
    let (mut site, before) = (Site::new(Jobs::new(mix, seed)), resident_bytes()?);
    site.submit_until(waiting);
    site.cycle_after(Duration::ZERO);
    let bytes = (resident_bytes()? - before) / waiting as u64;

    site.add_hosts();
    let filling = site.cycle_after(Duration::ZERO);
    let when_empty = filling.placed as f64 / filling.took.as_secs_f64();

    let (mut placed, mut took) = (0, Duration::ZERO);
    for _ in 0..WARM_UP {
        site.submit_until(waiting);
        for cycle in [Duration::ZERO, Duration::from_mins(1)].map(|pause| site.cycle_after(pause)) {
            (placed, took) = (placed + cycle.placed, took + cycle.took);
        }
    }
    let when_busy = placed as f64 / took.as_secs_f64();

    site.submit_until(waiting);
    site.cycle_after(Duration::ZERO);
    let mut millis = Vec::from_iter((0..ENDINGS).map(|_| {
        site.submit_until(waiting);
        site.cycle_after_one_ending().took.as_secs_f64() * 1000.0
    }));
    millis.sort_by(f64::total_cmp);
    let [median, slow] = [50, 99].map(|percent| millis[ENDINGS * percent / 100]);
    println!("| {mix} | {waiting} | {bytes} | {when_empty:.0} | {when_busy:.0} | {median:.2} | {slow:.2} |");
    Ok(())
}

fn resident_bytes() -> procfs::ProcResult<u64> {
    Ok(Process::myself()?.statm()?.resident * procfs::page_size())
}
