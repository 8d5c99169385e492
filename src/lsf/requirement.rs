//! What a job asks for: `-n`, `-nnodes`, `-M`, `-R` and `-gpu`, read together.

mod section;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use self::section::USAGE_SEPARATORS;
pub use self::section::{Kind, Section};
use super::{
    options::{Arguments, BadOption},
    select::{IsIndex, Selection},
    units::{bytes, count, number},
};
use crate::{
    api::{
        policy::{Site, Unit},
        scalars::quantities,
    },
    model::resources::{Amount, Resource, Stated},
};

/// The options that bear on it.
pub const SOURCES: [&str; 6] = ["-n", "-nnodes", "-M", "-R", "-gpu", "-m"];

/// What a command line, a log's record or a queue states.
#[derive(Default)]
pub struct Asked<'a> {
    pub slots: Option<u32>,
    pub hosts: Option<u32>,
    pub memory_limit: Option<Amount>,
    /// As an amount in `rusage`: `2`, or `1/task`.
    pub gpus: Option<String>,
    pub sections: Vec<Section<'a>>,
}

/// How a site reads what is asked.
#[derive(Clone, Copy)]
pub struct Conventions<'a> {
    /// Of a bare amount of memory.
    pub unit: Unit,
    /// Of a bare amount of temporary space.
    pub tmp_unit: Unit,
    pub reserves_per_task: bool,
    pub gpu_resource: &'a str,
}

#[derive(Debug)]
pub struct Requirement {
    pub hosts: u32,
    /// Whether `span[]` says how its slots lie on hosts.
    pub has_span: bool,
    /// On each host.
    pub requests: Stated,
    pub memory_limit: Option<Amount>,
    pub licences: BTreeMap<String, Amount>,
    pub selection: Selection,
}

/// What the `-R` strings say.
struct Parts<'a> {
    selection: Selection,
    usage: Vec<(&'a str, &'a str)>,
    span: Option<Span>,
    cores_per_slot: u32,
    is_index: IsIndex<'a>,
}

#[derive(Clone, Copy)]
enum Span {
    OneHost,
    PerHost(u32),
}

impl<'a> Asked<'a> {
    pub fn read(arguments: &'a Arguments, unit: Unit) -> Result<Self, BadOption> {
        let bad_syntax = |problem| BadOption::new("-R", format!("Bad resource requirement syntax: {problem}"));
        let strings: Vec<_> = arguments.all("-R").map(Section::all_in).collect::<Result<_, _>>().map_err(bad_syntax)?;
        Ok(Self {
            // Of a range, the job gets the least.
            slots: arguments.read("-n", |text| count(text.split(',').next().unwrap_or_default()))?,
            hosts: arguments.read("-nnodes", count)?,
            memory_limit: arguments.read("-M", |text| bytes(text.trim_end_matches('!'), unit))?,
            gpus: arguments.read("-gpu", gpus)?,
            sections: strings.concat(),
        })
    }
}

impl<'a> Conventions<'a> {
    pub fn of(site: &'a Site) -> Self {
        let unit = site.unit.unwrap_or_default();
        Self {
            unit,
            tmp_unit: site.tmp_unit.unwrap_or(unit),
            reserves_per_task: site.reserve_per_task == Some(true),
            gpu_resource: site.gpu_resource.as_deref().unwrap_or("nvidia.com/gpu"),
        }
    }
}

impl Requirement {
    /// Every resource in `select[]` is a label.
    pub fn new(asked: &Asked, site: Conventions) -> Result<Self, BadOption> {
        Self::with_indices(asked, site, &|_| false)
    }

    pub fn with_indices(asked: &Asked, site: Conventions, is_index: IsIndex) -> Result<Self, BadOption> {
        let in_r = |problem| BadOption::new("-R", problem);
        let mut parts =
            Parts { selection: Selection::every_host(), usage: Vec::new(), span: None, cores_per_slot: 1, is_index };
        asked.sections.iter().try_for_each(|section| parts.read(*section)).map_err(in_r)?;
        let (hosts, slots) = spread(asked, parts.span)?;

        let Parts { selection, usage, cores_per_slot, span, .. } = parts;
        let requests =
            Stated::from([(Resource::Cpu, slots.saturating_mul(1000).saturating_mul(cores_per_slot.into()))]);
        let memory_limit = asked.memory_limit.filter(|limit| *limit > 0);
        let mut requirement =
            Self { hosts, has_span: span.is_some(), requests, memory_limit, licences: BTreeMap::new(), selection };
        let floors = std::mem::take(&mut requirement.selection.floors);
        let reserved = usage.into_iter().map(|(name, value)| (name, value, site.reserves_per_task));
        let of_gpu = asked.gpus.as_deref().map(|value| ("ngpus_physical", value, false));
        for (name, value, per_slot) in
            reserved.chain(floors.iter().map(|(name, value)| (&**name, &**value, false))).chain(of_gpu)
        {
            let (value, method) = value.split_once('/').unwrap_or((value, if per_slot { "task" } else { "host" }));
            let whole =
                || number(value).map(|amount| amount.ceil() as Amount).ok_or(format!("{value:?} is not a number"));
            let (resource, amount) = match name {
                "mem" => (Some(Resource::Memory), bytes(value, site.unit)),
                "tmp" => (Some("ephemeral-storage".into()), bytes(value, site.tmp_unit)),
                "ngpus_physical" | "ngpus_excl_p" | "ngpus_shared" => (Some(site.gpu_resource.into()), whole()),
                "swp" => (None, Err("pods have no swap to reserve".into())),
                _ => (None, whole()),
            };
            let amount = amount.and_then(|amount| match (method, &resource) {
                ("task", Some(_)) => Ok(amount.saturating_mul(slots)),
                ("task", None) => Ok(amount.saturating_mul(slots * Amount::from(hosts))),
                ("job", Some(_)) => Ok((amount as u64).div_ceil(hosts.into()) as Amount),
                ("host" | "job", _) => Ok(amount),
                _ => Err(format!("/{method} is not /task, /host or /job")),
            });
            let amount = amount.map_err(|problem| in_r(format!("Error in rusage section: {name}: {problem}")))?;
            let booked = match resource {
                _ if amount == 0 => continue,
                Some(resource) => requirement.requests.entry(resource).or_default(),
                None => requirement.licences.entry(name.into()).or_default(),
            };
            *booked = amount.max(*booked);
        }
        if let Some(limit) = memory_limit {
            let request = *requirement.requests.entry(Resource::Memory).or_insert(limit);
            requirement.memory_limit = Some(limit.max(request));
        }
        Ok(requirement)
    }

    /// The fields of a job's spec. A null is one that it does not have.
    pub fn fields(&self) -> Value {
        let Self { hosts, requests, memory_limit, licences, selection, .. } = self;
        let is_gang = *hosts > 1;
        json!({
            "resources": quantities(requests.clone()),
            "memoryLimit": memory_limit.map(|limit| Resource::Memory.quantity(limit).to_string()),
            "licences": (!licences.is_empty()).then_some(licences),
            "nodeSelectorTerms": selection.restriction(),
            "tasks": is_gang.then_some(hosts),
            "tasksPerHost": is_gang.then_some(1),
            "firstTaskOnly": is_gang.then_some(true),
        })
    }
}

impl<'a> Parts<'a> {
    fn read(&mut self, Section { kind, inside }: Section<'a>) -> Result<(), String> {
        match kind.map_err(|name| format!("Bad resource requirement syntax: {name}[] is not supported"))? {
            Kind::Select => self.select(inside),
            Kind::Rusage => self.reserve(inside),
            Kind::Span => self.span(inside),
            Kind::Affinity => cores(inside).map(|cores| self.cores_per_slot = cores),
            // A preference, and the queue has its own.
            Kind::Order => Ok(()),
        }
    }

    fn select(&mut self, text: &str) -> Result<(), String> {
        self.selection = std::mem::replace(&mut self.selection, Selection::every_host())
            .and(Selection::parse(text, self.is_index)?)?;
        Ok(())
    }

    fn reserve(&mut self, text: &'a str) -> Result<(), String> {
        for item in text.split(USAGE_SEPARATORS) {
            match item.split_once('=').filter(|_| !item.contains("||")).map(|(name, value)| (name.trim(), value.trim()))
            {
                // A pod holds its requests for as long as it runs.
                Some(("duration" | "decay", _)) => {}
                Some(amount) => self.usage.push(amount),
                None => return Err(format!("Error in rusage section: {item:?} is not one NAME=AMOUNT")),
            }
        }
        Ok(())
    }

    fn span(&mut self, text: &str) -> Result<(), String> {
        self.span = match text.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("hosts", "-1")) => None,
            Some(("hosts", "1")) => Some(Span::OneHost),
            Some(("ptile", slots)) => Some(Span::PerHost(count(slots)?)),
            _ => return Err(format!("span[{text}] is not supported; use hosts=1 or ptile=N")),
        };
        Ok(())
    }
}

/// The hosts, and the slots on each. A gang's pods are alike, so an uneven share is rounded up.
fn spread(asked: &Asked, span: Option<Span>) -> Result<(u32, Amount), BadOption> {
    let Asked { slots, hosts: stated, .. } = *asked;
    let (hosts, slots) = match (span, slots) {
        (Some(Span::PerHost(each)), Some(slots)) => (slots.div_ceil(each), slots),
        (Some(Span::PerHost(each)), None) => stated.map_or((1, 1), |hosts| (hosts, hosts.saturating_mul(each))),
        (Some(Span::OneHost), _) => (1, slots.unwrap_or(1)),
        (None, _) => (stated.unwrap_or(1), slots.unwrap_or(1)),
    };
    match stated.filter(|stated| *stated != hosts) {
        Some(stated) => Err(BadOption::new("-nnodes", format!("it asks for {stated} hosts, and span for {hosts}"))),
        None => Ok((hosts, slots.div_ceil(hosts).into())),
    }
}

/// Whether the CPUs are pinned is the kubelet's to decide.
fn cores(affinity: &str) -> Result<u32, String> {
    let inner = ["core(", "thread("].iter().find_map(|unit| affinity.trim().strip_prefix(unit)?.strip_suffix(')'));
    inner.ok_or_else(|| format!("affinity[{affinity}] is not supported; use core(N)")).and_then(count)
}

/// The value of `num`. Kubernetes gives each GPU to one pod, which is all that the keys about sharing can ask.
fn gpus(text: &str) -> Result<String, String> {
    text.split(':').try_fold("1".into(), |num, item| {
        match item.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("num", value)) if number(value.split('/').next().unwrap_or_default()).is_some() => Ok(value.into()),
            Some(("mode" | "j_exclusive" | "aff" | "block" | "gpack", _) | ("mps", "no")) => Ok(num),
            None if matches!(item.trim(), "-" | "") => Ok(num),
            _ => Err(format!("{item:?} is not supported; choose a model by a node's label, with -R")),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsf::submission::OPTIONS;

    fn fields(line: &str, site: &Site) -> Value {
        let arguments =
            Arguments::parse(&Vec::from_iter(OPTIONS.iter().copied().flatten()), shlex::split(line).unwrap(), true);
        let (arguments, site) = (arguments.unwrap(), Conventions::of(site));
        let fields = Asked::read(&arguments, site.unit).and_then(|asked| Ok(Requirement::new(&asked, site)?.fields()));
        let mut fields = fields.unwrap_or_else(|problem| json!({"problem": problem.to_string()}));
        fields.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        fields
    }

    #[test]
    fn memory_is_for_the_host_or_for_each_slot_as_the_site_says() {
        for (reserve_per_task, memory) in [(None, "4000Mi"), (Some(true), "32000Mi")] {
            let site = Site { reserve_per_task, ..Site::default() };
            assert_eq!(fields("-n 8 -R rusage[mem=4000]", &site), json!({"resources": {"cpu": "8", "memory": memory}}));
        }
        let in_gigabytes = Site { unit: Some(Unit::GB), ..Site::default() };
        assert_eq!(fields("-R rusage[mem=2148]", &in_gigabytes)["resources"]["memory"], "2148Gi");
    }

    #[test]
    fn each_clients_way_of_asking_is_understood() {
        let cases = [
            (
                "-n 2 -R span[hosts=1] -M 4096",
                json!({"resources": {"cpu": "2", "memory": "4Gi"}, "memoryLimit": "4Gi"}),
            ),
            (
                "-M 4096MB -R 'select[mem>=32768MB] rusage[mem=32768MB]' -R 'select[tmp>=1GB] rusage[tmp=1GB]'",
                json!({"resources": {"cpu": "1", "memory": "32Gi", "ephemeral-storage": "1Gi"}, "memoryLimit": "32Gi"}),
            ),
            (
                "-n 8 -R 'span[ptile=4] rusage[matlab=2:duration=5]' -gpu num=1/task:j_exclusive=yes",
                json!({"resources": {"cpu": "4", "nvidia.com/gpu": "4"}, "licences": {"matlab": 2}, "tasks": 2, "tasksPerHost": 1, "firstTaskOnly": true}),
            ),
            (
                "-nnodes 2 -R span[ptile=4]",
                json!({"resources": {"cpu": "4"}, "tasks": 2, "tasksPerHost": 1, "firstTaskOnly": true}),
            ),
            ("-nnodes 2 -R span[hosts=1]", json!({"problem": "-nnodes: it asks for 2 hosts, and span for 1"})),
            ("-nnodes 2 -n 12 -R span[ptile=4]", json!({"problem": "-nnodes: it asks for 2 hosts, and span for 3"})),
            (
                "-R hname!=Bad_Host",
                json!({"resources": {"cpu": "1"}, "nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["bad-host"]}]}]}),
            ),
            ("-n 2,4 -R affinity[core(3)]", json!({"resources": {"cpu": "6"}})),
            ("-R cu[maxcus=1]", json!({"problem": "-R: Bad resource requirement syntax: cu[] is not supported"})),
            ("-R rusage[mem]", json!({"problem": "-R: Error in rusage section: \"mem\" is not one NAME=AMOUNT"})),
        ];
        for (line, expected) in cases {
            assert_eq!(fields(line, &Site::default()), expected, "{line}");
        }
    }
}
