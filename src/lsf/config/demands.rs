//! What a queue or an application gives each of its jobs: RES_REQ and MEMLIMIT.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::NodeSelectorTerm;

use super::{
    host_set::HostSet,
    inventory::Inventory,
    params::Params,
    record::{Record, Setting},
    values::{default_and_max, size},
};
use crate::{
    api::{
        policy::{Site, Unit},
        queue::MemoryLimit,
        scalars::{Quantities, quantities},
        selector::host_term,
    },
    lsf::{options::Arguments, requirement::Requirement, select::Selection},
};

/// Each of its parts is joined with all before it.
const LONGEST_REQUIREMENT: usize = 4096;

#[derive(Default)]
pub struct Demands<'a> {
    pub memory_limit: MemoryLimit,
    pub requests: Quantities,
    /// What `select[]` asks of a host, unless every host would do.
    pub selection: Option<(&'a Setting, Vec<NodeSelectorTerm>)>,
}

impl<'a> Demands<'a> {
    pub fn new(record: &'a Record, params: &Params) -> Self {
        let memory_limit = record.get("MEMLIMIT").and_then(|setting| memory_limit(setting, &params.site));
        let mut demands = Self { memory_limit: memory_limit.unwrap_or_default(), ..Self::default() };
        if let Some(setting) = record.get("RES_REQ") {
            demands.require(setting, params);
        }
        demands
    }

    /// The hosts that `select[]` rules out. Real nodes have none of LSF's labels, so it goes by the files.
    pub fn barred(&self, inventory: &mut Inventory) -> HostSet {
        let Some((setting, terms)) = &self.selection else { return HostSet::NONE };
        if !inventory.spend(inventory.hosts.len() * terms.len(), setting) {
            return HostSet::NONE;
        }
        let terms = Vec::from_iter(terms.iter().filter_map(host_term));
        let suits = |name: &str, labels: &BTreeMap<_, _>| {
            terms.iter().any(|term| term.labels.matches(labels) && term.name.iter().all(|test| test.passes(Some(name))))
        };
        let suited = inventory.hosts.iter().filter(|(name, host)| suits(name, &host.labels));
        let suited = HostSet::Only(suited.map(|(name, _)| name.clone()).collect());
        if suited == HostSet::NONE {
            setting.note("select is left out: no host that the files list meets it");
            return HostSet::NONE;
        }
        setting.note("select becomes the hosts that meet it in the files");
        suited.complement()
    }

    fn require(&mut self, setting: &'a Setting, params: &Params) {
        let mut selection = Selection::every_host();
        let Some(parts) = setting.read(parts) else { return };
        let for_tmp = Site { unit: Some(params.tmp_unit), ..params.site.clone() };
        for part in parts {
            let site = if part.split_once('[').is_some_and(|(_, item)| item.starts_with("tmp")) {
                &for_tmp
            } else {
                &params.site
            };
            let arguments = Arguments { given: vec![("-R".into(), part.clone())], operands: Vec::new() };
            let outcome = match part.split('[').next() {
                Some("select" | "rusage") => Requirement::new(&arguments, site).map_err(|bad| bad.to_string()),
                _ => Err("only select and rusage carry over".into()),
            };
            let outcome = outcome.and_then(|Requirement { requests, licences, selection: more, .. }| {
                let so_far = Selection { terms: selection.terms.clone(), floors: Vec::new() };
                selection = so_far.and(more)?;
                licences
                    .keys()
                    .for_each(|name| setting.note(format!("{name} is left out: only jobs ask for licences")));
                for (name, amount) in quantities(requests).into_iter().filter(|(name, _)| name != "cpu") {
                    let booked = self.requests.entry(name).or_insert(amount);
                    booked.0 = booked.0.max(amount.0);
                }
                Ok(())
            });
            match outcome {
                Err(problem) => setting.note(format!("{part} is left out: {}", problem.trim_start_matches("-R: "))),
                Ok(()) if part.contains("duration") => setting.note("a job holds its rusage for as long as it runs"),
                Ok(()) => {}
            }
        }
        if let Some(memory) = self.requests.get("memory") {
            let is_above = self.memory_limit.max.is_some_and(|max| memory.0 > max.0);
            if is_above || size(&format!("{}", memory.0.units() >> 10), Unit::KB).is_err() {
                setting.note(format!("mem is left out: {} is above MEMLIMIT, or less than a megabyte", memory.0));
                self.requests.remove("memory");
            }
        }
        if !self.requests.is_empty() {
            setting.note("its amounts are booked for each pod that states none, and are no ceiling");
        }
        self.selection = (!selection.terms.contains(&Default::default())).then_some((setting, selection.terms));
    }
}

/// Each demand in a `word[...]` of its own, so that one that is refused takes no other with it.
fn parts(text: &str) -> Result<Vec<String>, String> {
    if text.contains('{') {
        return Err("compound and alternative requirements are not supported".into());
    } else if text.len() > LONGEST_REQUIREMENT {
        return Err(format!("it is longer than {LONGEST_REQUIREMENT} bytes"));
    }
    let (mut parts, mut outside) = (Vec::new(), String::new());
    for piece in text.split_inclusive(']') {
        let Some((before, inside)) = piece.split_once('[') else {
            outside += piece;
            continue;
        };
        let (before, word) = before.trim_end().rsplit_once(' ').unwrap_or(("", before.trim()));
        outside += before;
        let inside = inside.strip_suffix(']').ok_or("a bracket is not closed")?;
        parts.extend(one_by_one(&word.to_ascii_lowercase(), inside));
    }
    parts.extend(one_by_one("select", &outside));
    Ok(parts)
}

fn one_by_one(word: &str, inside: &str) -> Vec<String> {
    let items = match word {
        _ if inside.contains("||") => vec![inside],
        "rusage" => inside.split([':', ',']).collect(),
        "select" if !inside.contains('(') => inside.split("&&").collect(),
        _ => vec![inside],
    };
    items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(|item| format!("{word}[{item}]")).collect()
}

fn memory_limit(setting: &Setting, site: &Site) -> Option<MemoryLimit> {
    let unit = site.unit.unwrap_or(Unit::KB);
    let (default, max) = setting.read(|_| default_and_max(setting, |text| size(text, unit), |size| size.0))?;
    if site.unit.is_none() && setting.words().any(|word| word.ends_with(|c: char| c.is_ascii_digit())) {
        setting.note("it is read as KB, since no lsf.conf sets LSF_UNIT_FOR_LIMITS");
    }
    if default.is_some() {
        setting.note("the default is also booked for a job that has no other request for memory");
    }
    Some(MemoryLimit { default, max: Some(max) })
}
