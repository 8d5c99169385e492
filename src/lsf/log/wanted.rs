//! What a logged job asked for, as the pods that bsub would make of it.

use std::{borrow::Cow, sync::Arc};

use crate::{
    api::{policy::Site, scalars::can_be_overcommitted, selector::host_term},
    lsf::{
        names::valid,
        requirement::{Asked, Conventions, Kind, Requirement, Section},
        select::MEASURED,
    },
    model::{
        constraints::{Constraints, HostRule, RuleSource},
        resources::{Amount, Resource},
        task::{DEFAULT_PRIORITY, Payer, Span},
        trace::Ask,
    },
};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Wanted<'a> {
    pub user: Cow<'a, str>,
    pub project: Cow<'a, str>,
    pub application: Cow<'a, str>,
    pub queue: Cow<'a, str>,
    pub requirement: Cow<'a, str>,
    pub slots: i64,
    /// How many it ran on.
    pub hosts: usize,
    pub memory_limit_kb: Option<i64>,
    pub priority: Option<i32>,
    pub names_hosts: bool,
    pub exclusive: bool,
    pub rerunnable: bool,
}

impl Wanted<'_> {
    pub fn into_owned(self) -> Wanted<'static> {
        let [user, project, application, queue, requirement] =
            [self.user, self.project, self.application, self.queue, self.requirement]
                .map(|text| Cow::Owned(text.into_owned()));
        Wanted { user, project, application, queue, requirement, ..self }
    }

    /// With what is only rough about it.
    pub fn ask(&self, site: &Site) -> (Ask, Vec<&'static str>) {
        let name = |text: &str| (!text.is_empty()).then(|| valid(text));
        let project = Some(&*self.project).filter(|project| !project.is_empty());
        let payer = Payer {
            application: name(&self.application).as_deref().map(Into::into),
            ..Payer::new(&"unknown".into(), Some(&*self.user).filter(|user| !user.is_empty()), project)
        };
        let mut ask = Ask {
            queue: name(&self.queue).as_deref().map(Into::into),
            priority: self.priority.unwrap_or(DEFAULT_PRIORITY),
            exclusive: self.exclusive,
            rerunnable: self.rerunnable.then_some(true),
            ..Ask::slots(payer, self.slots as u32)
        };
        let mut remarks = Vec::from_iter(self.names_hosts.then_some("the hosts that it asked for (-m) are left out"));
        let read = |sections: Option<_>, remark| Some((self.pods(sections?, Conventions::of(site))?, remark));
        let reading = read(Section::all_in(&self.requirement).ok(), None)
            .or_else(|| read(self.amounts(), Some("bsub would refuse its resReq: only rusage and span are replayed")))
            .or_else(|| read(Some(Vec::new()), Some("bsub would refuse its resReq: only its slots are replayed")));
        if let Some(((mut requirement, split), remark)) = reading {
            remarks.extend(remark);
            if requirement.licences.extract_if(.., |name, _| MEASURED.contains(&name.as_str())).count() > 0 {
                remarks.push("the load that its rusage reserves is left out");
            }
            shape(&mut ask, requirement, split);
        }
        (ask, remarks)
    }

    /// Its `rusage` and `span`, read one by one, so that a slip in one section, or between two, spoils no other.
    fn amounts(&self) -> Option<Vec<Section<'_>>> {
        let is_amount = |section: &Section| matches!(section.kind, Ok(Kind::Rusage | Kind::Span));
        let pieces =
            self.requirement.split_inclusive(']').map(|it| it.trim_start_matches(|c: char| !c.is_alphabetic()));
        (!self.requirement.contains('{'))
            .then(|| pieces.flat_map(Section::all_in).flatten().filter(is_amount).collect())
    }

    /// What it needs on each host, and among how many pods of one slot that is to be split.
    fn pods(&self, sections: Vec<Section>, site: Conventions) -> Option<(Requirement, Option<u64>)> {
        let memory_limit = self.memory_limit_kb.map(|limit| limit.saturating_mul(1024));
        let asked = Asked { slots: Some(self.slots as u32), memory_limit, sections, ..Asked::default() };
        let stated = Requirement::new(&asked, site).ok()?;
        if stated.has_span || self.hosts <= 1 {
            return Some((stated, None));
        }
        let spread = Requirement::new(&Asked { hosts: Some(self.hosts.try_into().ok()?), ..asked }, site).ok()?;
        // A GPU cannot be split among slots, so such a job keeps a pod on each host.
        let splits = |resource: &Resource| can_be_overcommitted(resource.as_str());
        let split = spread.requests.keys().all(splits).then(|| (self.slots as u64).div_ceil(self.hosts as u64));
        Some((spread, split))
    }
}

fn shape(ask: &mut Ask, requirement: Requirement, split: Option<u64>) {
    let Requirement { hosts, requests, memory_limit, licences, selection, .. } = requirement;
    if split.is_none() {
        (ask.tasks, ask.span) = (hosts, if hosts > 1 { Span::PerHost(1) } else { Span::Any });
    }
    let share = |amount: Amount| amount.unsigned_abs().div_ceil(split.unwrap_or(1)) as Amount;
    ask.requests = requests.into_iter().map(|(resource, amount)| (resource, share(amount))).collect();
    ask.memory_limit = memory_limit.map(share);
    ask.licences = licences.into_iter().map(|(name, tokens)| (Resource::Other(name.into()), tokens)).collect();
    if let Some(terms) = selection.restriction() {
        let terms = terms.iter().filter_map(host_term).collect();
        let required = vec![HostRule { source: RuleSource::NodeAffinity, terms }];
        ask.constraints = Arc::new(Constraints { required, ..Constraints::default() });
    }
}
