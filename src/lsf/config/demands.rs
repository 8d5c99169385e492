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
    lsf::{
        requirement::{Asked, Conventions, Kind, Requirement, Section},
        select::Selection,
    },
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
        let Some(sections) = setting.read(sections) else { return };
        let site = Conventions::of(&params.site);
        // One by one, so that a demand that is refused takes no other with it.
        for part in sections.into_iter().flat_map(Section::demands) {
            let asked = Asked { sections: vec![part], ..Asked::default() };
            let outcome = match part.kind {
                Ok(Kind::Select | Kind::Rusage) => Requirement::new(&asked, site).map_err(|bad| bad.problem),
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
                Err(problem) => setting.note(format!("{part} is left out: {problem}")),
                Ok(()) if part.inside.contains("duration") => {
                    setting.note("a job holds its rusage for as long as it runs")
                }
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
        self.selection = selection.restriction().map(|terms| (setting, terms.to_vec()));
    }
}

fn sections(text: &str) -> Result<Vec<Section<'_>>, String> {
    if text.len() > LONGEST_REQUIREMENT {
        return Err(format!("it is longer than {LONGEST_REQUIREMENT} bytes"));
    }
    Ok(Section::all_in(text)?)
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
