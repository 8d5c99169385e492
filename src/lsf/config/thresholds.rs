//! Load thresholds: `sched/stop` under the name of an index.

use strum::IntoEnumIterator;

use super::{
    record::Record,
    values::{amount, minutes, number, size, whole},
    week::Week,
};
use crate::{
    api::{load_sched::LoadSched, policy::Unit},
    model::load::LoadIndex,
};

/// Those for dispatch, and those for suspension.
pub fn thresholds(record: &Record, phase: &Week) -> [LoadSched; 2] {
    let [mut sched, mut stop] = <[LoadSched; 2]>::default();
    for index in LoadIndex::iter() {
        let alias = match index {
            LoadIndex::R1m => "CPU",
            LoadIndex::Ls => "LOGIN",
            LoadIndex::It => "IDLE",
            LoadIndex::Swp => "SWAP",
            _ => "",
        };
        let stated = record.during(phase, &index.to_string().to_uppercase()).or_else(|| record.during(phase, alias));
        let Some(setting) = stated else { continue };
        let (first, second) = setting.value.split_once('/').unwrap_or((&setting.value, ""));
        for (text, thresholds, is_stop) in [(first.trim(), &mut sched, false), (second.trim(), &mut stop, true)] {
            if matches!(text, "" | "-") {
                continue;
            } else if is_stop && index.is_space() {
                setting.note("the threshold for suspension is left out: a frozen job keeps its memory and files");
            } else if setting.read(|_| set(thresholds, index, text)).is_some()
                && matches!(index, LoadIndex::R15s | LoadIndex::R1m | LoadIndex::R15m)
            {
                setting.note("it is compared with runnable tasks for each CPU, not with LSF's effective queue length");
            }
        }
    }
    [sched, stop]
}

fn set(thresholds: &mut LoadSched, index: LoadIndex, text: &str) -> Result<(), String> {
    let space = |unit| if number(text) == Ok(0.0) { Ok(amount(0)) } else { size(text, unit) }.map(Some);
    match index {
        LoadIndex::R15s => thresholds.r15s = Some(number(text)?),
        LoadIndex::R1m => thresholds.r1m = Some(number(text)?),
        LoadIndex::R15m => thresholds.r15m = Some(number(text)?),
        LoadIndex::Pg => thresholds.pg = Some(number(text)?),
        LoadIndex::Ut => {
            let share = text.strip_suffix('%').map_or_else(|| number(text), |percent| Ok(number(percent)? / 100.0))?;
            thresholds.ut = Some((share <= 1.0).then_some(share).ok_or(format!("{text} is not a share from 0 to 1"))?);
        }
        LoadIndex::Ls => thresholds.ls = Some(whole(text)?),
        LoadIndex::It => thresholds.it = (number(text)? > 0.0).then_some(minutes(text)?),
        LoadIndex::Io => thresholds.io = space(Unit::KB)?,
        LoadIndex::Tmp => thresholds.tmp = space(Unit::MB)?,
        LoadIndex::Swp => thresholds.swp = space(Unit::MB)?,
        LoadIndex::Mem => thresholds.mem = space(Unit::MB)?,
        LoadIndex::Site(_) => return Err(format!("{index} is not a built-in index")),
    }
    Ok(())
}
