//! The Host section of lsb.hosts: slots, thresholds and windows.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::{
    during::{unless_empty, unless_equal, usual_and_exceptions},
    host_groups::HostGroups,
    host_set::HostSet,
    limits::Limits,
    record::{Record, Setting},
    thresholds::thresholds,
    values::{amount, whole, window},
    week::{Week, phases},
};
use crate::api::{
    host_group::{During, HostGroupSpec},
    policy::{Limit, Per},
    scalars::Names,
};

type Row<'a> = (&'a Setting, &'a Record);

pub fn apply(rows: &[Record], groups: &mut HostGroups, limits: &mut Limits) {
    let rows = Vec::from_iter(rows.iter().filter_map(|row| Some((row.name("HOST_NAME")?, row))));
    let phases = phases(&Week::always(), rows.iter().map(|(_, row)| &row.when));
    let (mut rules, mut slots) = (IndexMap::new(), IndexMap::new());
    let mut is_used = vec![false; rows.len()];
    for (ranked, hosts) in classes(&rows, groups) {
        let in_force = |phase: &Week| ranked.iter().copied().find(|at| rows[*at].1.when.covers(phase));
        let timeline = Vec::from_iter(
            phases.iter().map(|phase| (phase, in_force(phase).inspect(|at| is_used[*at] = true).map(|at| rows[at]))),
        );
        let Some((source, _)) = timeline.iter().find_map(|(_, row)| *row) else { continue };
        let spec = spec(&timeline, source);
        if spec != HostGroupSpec::default() {
            let (_, _, members) = rules.entry(format!("{spec:?}")).or_insert((spec, source, HostSet::NONE));
            *members = std::mem::replace(members, HostSet::NONE).or(hosts.clone());
        }
        let mut size = Some(0);
        for (at, (phase, row)) in timeline.iter().enumerate() {
            let [total, _] = ["MXJ", "JL/U"].map(|key| {
                let setting = row.and_then(|(_, row)| row.during(phase, key)).filter(|slots| slots.value != "!")?;
                let count = setting.read(whole)?;
                let (_, members) = slots.entry((key, count, at)).or_insert((setting, HostSet::NONE));
                *members = std::mem::replace(members, HostSet::NONE).or(hosts.clone());
                Some(count)
            });
            size = size.zip(total).map(|(size, total)| total.max(size));
        }
        match hosts {
            HostSet::Only(names) => groups.inventory.slots.extend(names.into_iter().map(|name| (name, size))),
            HostSet::AllBut(_) => groups.inventory.default_slots = size,
        }
    }
    for ((name, row), is_used) in rows.iter().zip(is_used) {
        if !is_used {
            name.leave_out("it stands for no host, or other rows replace it");
            row.discard();
        } else if row.get("MXJ").is_none() {
            name.note("with no MXJ, a host still has only as many slots as CPUs");
        }
    }
    for (spec, source, members) in rules.into_values() {
        groups.add(&format!("rules-{}", source.value), &members, spec, source);
    }
    for ((key, count, at), (source, members)) in slots {
        let (name, per) = match key {
            "MXJ" => (format!("host-slots-{count}"), vec![Per::Host]),
            _ => (format!("user-host-slots-{count}"), vec![Per::User, Per::Host]),
        };
        let group = (members != HostSet::ALL).then(|| Names(vec![groups.group_of(members, &name, source)]));
        let max = Some([("cpu".into(), amount(count))].into());
        limits.add(&name, Limit { host_groups: group, per: Some(per), max, ..Limit::default() }, &phases[at], source);
    }
}

/// The hosts to which the same rows apply, by those rows: first for a name, then for a model or type, then `default`.
fn classes(rows: &[Row], groups: &mut HostGroups) -> Vec<(Vec<usize>, HostSet)> {
    let mut of_kind = BTreeMap::<String, Vec<String>>::new();
    for (name, host) in &groups.inventory.hosts {
        let kinds = ["model", "type"].into_iter().filter_map(|key| host.labels.get(key));
        kinds.for_each(|kind| of_kind.entry(kind.clone()).or_default().push(name.clone()));
    }
    let (mut ranks, mut defaults) = (BTreeMap::<String, BTreeSet<_>>::new(), Vec::new());
    for (at, (name, _)) in rows.iter().enumerate() {
        let (is_kind, hosts) = match of_kind.get(&name.value) {
            _ if name.value.eq_ignore_ascii_case("default") => (true, HostSet::ALL),
            Some(hosts) if groups.inventory.spend(hosts.len(), name) => {
                (true, HostSet::Only(hosts.iter().cloned().collect()))
            }
            _ => {
                // It may be a type or a model that LSF finds out by itself.
                if groups.inventory.has_cluster_hosts() {
                    groups.note_if_unknown(&name.value, name);
                }
                (false, groups.set(name))
            }
        };
        let hosts = match groups.inventory.spelt_out(hosts, name) {
            HostSet::Only(hosts) => hosts,
            HostSet::AllBut(excepted) if excepted.is_empty() => {
                defaults.push(at);
                continue;
            }
            HostSet::AllBut(excepted) => {
                let all = groups.inventory.spelt_out(HostSet::Only(["*".into()].into()), name);
                all.listed() - &excepted
            }
        };
        hosts.into_iter().for_each(|host| _ = ranks.entry(host).or_default().insert((is_kind, at)));
    }
    let others = HostSet::AllBut(ranks.keys().cloned().collect());
    let mut classes = BTreeMap::<Vec<usize>, BTreeSet<String>>::new();
    for (host, ranked) in ranks {
        classes.entry(ranked.into_iter().map(|(_, at)| at).collect()).or_default().insert(host);
    }
    // One for each phase is all that can apply.
    let mut covered = Week::always().without(&Week::always());
    defaults.retain(|at| {
        let before = covered.minutes();
        covered = covered.or(&rows[*at].1.when);
        covered.minutes() > before
    });
    let named = classes.into_iter().map(|(ranked, hosts)| ([&ranked[..], &defaults].concat(), HostSet::Only(hosts)));
    named.chain([(defaults.clone(), others)]).collect()
}

fn spec(timeline: &[(&Week, Option<Row>)], source: &Setting) -> HostGroupSpec {
    let by_phase = timeline
        .iter()
        .map(|(phase, row)| ((*phase).clone(), row.map(|(_, row)| thresholds(row, phase)).unwrap_or_default()));
    let ([sched, stop], exceptions) = usual_and_exceptions(by_phase, source);
    let during = exceptions.into_iter().map(|(window, [load_sched, load_stop])| During {
        window,
        load_sched: unless_equal(load_sched, &sched),
        load_stop: unless_equal(load_stop, &stop),
    });
    let windows = Vec::from_iter(timeline.iter().map(|(_, row)| row.and_then(|(_, row)| row.get("DISPATCH_WINDOW"))));
    if !windows.iter().all(|other| other.map(|it| &it.value) == windows[0].map(|it| &it.value)) {
        let remark = "it cannot vary by time, so a host keeps the window of the row that holds longest";
        windows.iter().flatten().for_each(|window| window.note(remark));
    }
    HostGroupSpec {
        during: unless_empty(during.collect()),
        load_sched: unless_empty(sched),
        load_stop: unless_empty(stop),
        dispatch_window: windows[0].and_then(window),
        ..HostGroupSpec::default()
    }
}
