//! Values as the files write them, held to what the API server accepts.

use std::collections::BTreeMap;

use super::{record::Setting, sections::cells, times::Clock};
use crate::{
    api::{
        policy::Unit,
        scalars::{LONGEST_NAME, MOST_NAMES, MOST_SHARES, Names, Quantities, Quantity, Share, Span},
        window::Window,
    },
    lsf::units,
    model::quantity,
};

/// The admission policies take less for a slip of unit.
const LEAST_BYTES: i64 = 1_000_000;
/// Annotations take 256 KiB in all, and `kubectl apply` adds a copy as JSON, in which a byte may become six.
const LONGEST_DESCRIPTION: usize = 16_000;

pub fn flag(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "y" | "yes" | "1" => Ok(true),
        "n" | "no" | "0" => Ok(false),
        _ => Err(format!("{text:?} is not Y or N")),
    }
}

pub fn whole(text: &str) -> Result<u32, String> {
    text.parse().map_err(|_| format!("{text:?} is not a whole number from 0 to {}", u32::MAX))
}

pub fn number(text: &str) -> Result<f64, String> {
    units::number(text).ok_or_else(|| format!("{text:?} is not a number of 0 or more"))
}

pub fn amount(units: impl Into<i64>) -> Quantity {
    Quantity(quantity::Quantity::from_units(units.into()))
}

pub fn slots(text: &str) -> Result<Quantities, String> {
    Ok([("cpu".into(), amount(whole(text)?))].into())
}

pub fn size(text: &str, bare: Unit) -> Result<Quantity, String> {
    match units::bytes(text, bare)? {
        bytes @ LEAST_BYTES.. => Ok(amount(bytes)),
        _ => Err(format!("{text} is less than a megabyte, where a bare number is {bare}")),
    }
}

pub fn minutes(text: &str) -> Result<Span, String> {
    units::minutes(text).map(Span)
}

/// A run limit of nothing would end every job as it starts.
pub fn time_limit(text: &str) -> Result<Span, String> {
    let span = minutes(text)?;
    if span.0.as_secs() > 1 { Ok(span) } else { Err(format!("{text} is no time at all")) }
}

pub fn window(setting: &Setting) -> Option<Window> {
    let mut clock = Clock::default();
    setting.read(|text| clock.window(text)).inspect(|_| clock.remarks.iter().for_each(|remark| setting.note(remark)))
}

pub fn description(setting: &Setting) -> String {
    if setting.value.len() > LONGEST_DESCRIPTION {
        setting.note(format!("it is cut to {LONGEST_DESCRIPTION} bytes"));
    }
    setting.value[..setting.value.floor_char_boundary(LONGEST_DESCRIPTION)].into()
}

pub fn names(list: Vec<String>) -> Result<Names, String> {
    if !(1..=MOST_NAMES).contains(&list.len()) || list.iter().any(|name| !(1..=LONGEST_NAME).contains(&name.len())) {
        return Err(format!("a list takes 1 to {MOST_NAMES} names of 1 to {LONGEST_NAME} characters"));
    }
    Ok(Names(list))
}

/// `[default] max`
pub fn default_and_max<T, K: Ord>(
    setting: &Setting,
    parse: impl Fn(&str) -> Result<T, String>,
    key: impl Fn(&T) -> K,
) -> Result<(Option<T>, T), String> {
    let mut values = setting.words().map(parse).collect::<Result<Vec<_>, _>>()?;
    match (values.pop(), values.pop(), values.is_empty()) {
        (Some(max), Some(default), true) if key(&default) > key(&max) => {
            setting.note("the default is left out: it is above the maximum");
            Ok((None, max))
        }
        (Some(max), default, true) => Ok((default, max)),
        _ => Err("it takes a maximum, or a default and a maximum".into()),
    }
}

/// `WORD[inside] WORD ...`, with each word in capitals.
pub fn clauses(text: &str) -> Result<Vec<(String, &str)>, String> {
    let mut clauses = Vec::<(String, &str)>::new();
    for cell in cells(text).ok_or("its brackets do not match")? {
        let (word, inside) = cell.split_once('[').unwrap_or((cell, "]"));
        let inside = inside.strip_suffix(']').ok_or_else(|| format!("{cell:?} is not WORD[...]"))?.trim();
        match clauses.last_mut() {
            Some((_, empty @ "")) if word.is_empty() => *empty = inside,
            _ => clauses.push((word.to_ascii_uppercase(), inside)),
        }
    }
    Ok(clauses)
}

/// `[name, value] [name, value]`
pub fn pairs<'a>(text: &'a str) -> Result<Vec<(&'a str, &'a str)>, String> {
    let pair = |item: &'a str| {
        let (name, value) = item.trim_start_matches([' ', ',']).strip_prefix('[')?.split_once(',')?;
        Some((name.trim(), value.trim())).filter(|(name, _)| !name.is_empty())
    };
    let pairs = text.trim().split_terminator(']').map(pair).collect::<Option<_>>();
    pairs.ok_or_else(|| format!("{text:?} is not a list such as [name, 1] [other, 2]"))
}

pub fn shares(text: &str, name: impl Fn(&str) -> String) -> Result<BTreeMap<String, Share>, String> {
    let mut shares = BTreeMap::new();
    for (holder, count) in pairs(text)? {
        let count = units::count(count).ok().filter(|count| *count <= MOST_SHARES);
        let count = count.ok_or_else(|| format!("the shares of {holder} are not from 1 to {MOST_SHARES}"))?;
        if shares.insert(name(holder), Share(count)).is_some() {
            return Err(format!("{holder} has shares twice"));
        }
    }
    names(shares.keys().cloned().collect()).map(|_| shares)
}
