//! Shared resources as licences, and the Limit sections of lsb.resources.

use std::collections::BTreeMap;

use super::{
    Mapping,
    during::unless_empty,
    host_groups::items,
    host_set::HostSet,
    names::{Namer, is_label},
    record::{Record, Setting, named},
    values::{amount, names, pairs, size, whole},
    week::Week,
};
use crate::{
    api::{
        policy::{Licence, Limit, Per},
        scalars::{Names, Quantities},
    },
    lsf::requirement::Conventions,
};

const MOST_LICENCES: usize = 1000;
const AMOUNTS: [&str; 5] = ["SLOTS", "JOBS", "MEM", "TMP", "RESOURCE"];
const RESERVED: [&str; 5] = ["jobs", "cpu", "memory", "pods", "ephemeral-storage"];

pub fn licences(rows: &[Record]) -> BTreeMap<String, Licence> {
    let mut licences = BTreeMap::new();
    for (source, row) in named(rows, "RESOURCENAME") {
        let name = &source.value;
        if !is_label(name) || RESERVED.contains(&name.as_str()) || name.starts_with("hugepages-") {
            source.leave_out(format!("{name} cannot be a licence's name"));
            row.discard();
        } else if licences.len() == MOST_LICENCES {
            source.leave_out(format!("the Policy takes {MOST_LICENCES} licences"));
            row.discard();
        } else if let Some(location) = row.get("LOCATION") {
            let licence = |tokens| (name.clone(), Licence { tokens, used_outside: None, shares: None });
            licences.extend(location.read(|_| tokens(name, location)).map(licence));
        } else {
            source.leave_out("it has no LOCATION");
        }
    }
    licences
}

/// `10@[all]`, or `4@[a b] 2@[others]`.
fn tokens(name: &str, location: &Setting) -> Result<u32, String> {
    let (mut tokens, instances) = (0u32, items(location));
    for instance in &instances {
        let stated = instance.split_once('@');
        let (count, hosts) = stated.ok_or(format!("a program counts {name}; state its tokens in the Policy"))?;
        if hosts.to_ascii_lowercase().trim_matches(['[', ']', ' ']) == "default" {
            return Err(format!("each host has its own {name}, and a licence belongs to no host"));
        }
        tokens = tokens.saturating_add(whole(count)?);
    }
    if instances.len() > 1 || !location.value.to_ascii_lowercase().replace(' ', "").ends_with("@[all]") {
        location.note(format!("{name} becomes one pool of {tokens} tokens, for all hosts"));
    }
    Ok(tokens)
}

/// What a Limit section may name.
pub struct Known<'a> {
    pub queues: &'a Namer,
    pub applications: &'a Namer,
    pub licences: &'a BTreeMap<String, Licence>,
}

pub fn limit(record: &Record, known: &Known, mapping: &mut Mapping) {
    let phases = record.phases();
    let is_ever_stated = phases.iter().any(|phase| AMOUNTS.iter().any(|key| record.during(phase, key).is_some()));
    for phase in phases {
        let title = record.during(&phase, "NAME");
        let amounts = AMOUNTS.map(|key| record.during(&phase, key));
        let name = title.map_or("limit", |title| &title.value);
        let (mut limit, mut sources) = (Limit::default(), Vec::from_iter(title));
        let is_sound = consumers(record, &phase, known, mapping, &mut limit, &mut sources).is_some();
        let by_host = limit.host_groups.is_some() || limit.per.iter().flatten().any(|per| *per == Per::Host);
        let stated = amounts.iter().flatten().filter_map(|it| it.read(|_| maxima(it, by_host, known, mapping)));
        limit.max = unless_empty(stated.flatten().collect());
        sources.extend(amounts.into_iter().flatten());
        match sources.first() {
            Some(source) if is_sound && limit.max.is_some() => mapping.limits.add(name, limit, &phase, source),
            // A section may have its amounts for part of the week only.
            _ if amounts.iter().all(Option::is_none) && is_ever_stated => {}
            _ => sources.iter().for_each(|source| source.leave_out("its limit has nothing that Sluice can hold to")),
        }
    }
}

/// None if a list cannot be stated, since the limit would then cover too much.
fn consumers<'a>(
    record: &'a Record,
    phase: &Week,
    known: &Known,
    mapping: &mut Mapping,
    limit: &mut Limit,
    sources: &mut Vec<&'a Setting>,
) -> Option<()> {
    let mut per = Vec::new();
    let mut list = |shared: &str, each: &str, consumer: Per| {
        let own = record.during(phase, each).inspect(|_| per.push(consumer));
        let shared = record.during(phase, shared);
        own.and(shared).inspect(|shared| shared.leave_out(format!("{each} takes its place")));
        own.or(shared).inspect(|list| sources.push(list))
    };
    let users = list("USERS", "PER_USER", Per::User);
    let queues = list("QUEUES", "PER_QUEUE", Per::Queue);
    let projects = list("PROJECTS", "PER_PROJECT", Per::Project);
    let applications = list("APPS", "PER_APP", Per::Application);
    let hosts = list("HOSTS", "PER_HOST", Per::Host);
    limit.per = unless_empty(per);
    if let Some(list) = ["LIC_PROJECTS", "PER_LIC_PROJECT"].iter().find_map(|key| record.during(phase, key)) {
        list.leave_out("jobs have no licence project");
        return None;
    }
    let listed = |list: Option<&Setting>, namer: Option<&Namer>| {
        let Some(list) = list.filter(|list| !list.value.eq_ignore_ascii_case("all")) else { return Some(None) };
        let name = |word: &str| match namer {
            _ if word.eq_ignore_ascii_case("all") => "all".into(),
            Some(namer) => namer.renamed(word, list),
            None => word.into(),
        };
        list.read(|_| names(list.words().map(name).collect())).map(Some)
    };
    limit.users = users.map_or(Some(None), |list| list.read(|_| mapping.users.list(list)))?;
    limit.queues = listed(queues, Some(known.queues))?;
    limit.projects = listed(projects, None)?;
    limit.applications = listed(applications, Some(known.applications))?;
    if let Some(list) = hosts {
        let hint = format!("{}-hosts", record.during(phase, "NAME").map_or("limit", |title| &title.value));
        let choices = mapping.hosts.choices(list, items(list), HostSet::NONE, &hint);
        limit.host_groups = unless_empty(choices.into_iter().map(|choice| choice.name).collect()).map(Names);
    }
    Some(())
}

fn maxima(setting: &Setting, by_host: bool, known: &Known, mapping: &Mapping) -> Result<Quantities, String> {
    let (text, unit) = (setting.value.as_str(), mapping.params.site.unit.unwrap_or_default());
    let (name, most) = match setting.key.as_str() {
        _ if text.ends_with('%') => return Err("a limit is an amount, not a share of a host".into()),
        "SLOTS" => ("cpu", amount(whole(text)?)),
        "JOBS" if by_host => {
            setting.note("on hosts, it counts pods");
            ("pods", amount(whole(text)?))
        }
        "JOBS" => ("jobs", amount(whole(text)?)),
        "MEM" => ("memory", size(text, unit)?),
        "TMP" => ("ephemeral-storage", size(text, Conventions::of(&mapping.params.site).tmp_unit)?),
        _ => {
            let mut maxima = Quantities::new();
            for (name, most) in pairs(text)? {
                match name {
                    "ngpus_physical" => _ = maxima.insert("nvidia.com/gpu".into(), amount(whole(most)?)),
                    _ if !known.licences.contains_key(name) => setting.leave_out(format!("{name} is no licence")),
                    _ if by_host => setting.leave_out(format!("a limit on hosts cannot count {name}")),
                    _ => _ = maxima.insert(name.into(), amount(whole(most)?)),
                }
            }
            return Ok(maxima);
        }
    };
    Ok([(name.into(), most)].into())
}
