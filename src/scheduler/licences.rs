//! How projects share a licence. The tokens themselves are a cap like any other.

use std::collections::{BTreeMap, BTreeSet};

use super::{Scheduler, caps::Cap};
use crate::model::{
    names::ProjectName,
    report::TokenReport,
    resources::{Amount, Resource},
    task::Demand,
    wait::Wait,
};

/// The projects that have jobs waiting for each licence that has shares.
pub struct Contest(BTreeMap<Resource, BTreeSet<ProjectName>>);

impl Contest {
    /// `None` unless several projects wait for the licence.
    pub fn rivals(&self, licence: &Resource) -> Option<&BTreeSet<ProjectName>> {
        self.0.get(licence).filter(|waiting| waiting.len() > 1)
    }

    pub fn has_rivals(&self) -> bool {
        self.0.keys().any(|licence| self.rivals(licence).is_some())
    }
}

impl Scheduler {
    pub(super) fn check_licences(&self, demand: &Demand) -> Result<(), Wait> {
        demand.licences.iter().try_for_each(|(licence, asked)| match self.policy.licences.get(&licence) {
            None => Err(Wait::NoSuchLicence(licence)),
            Some(known) if asked > known.tokens => Err(Wait::BeyondLicence { licence, asked, tokens: known.tokens }),
            Some(_) => Ok(()),
        })
    }

    pub(super) fn contest(&self) -> Contest {
        let mut waiting = BTreeMap::<_, BTreeSet<_>>::new();
        let is_shared = |name: &Resource| self.policy.licences.get(name).is_some_and(|known| !known.shares.is_empty());
        for (licence, project) in self.backlog.licence_seekers().filter(|(name, _)| is_shared(name)) {
            waiting.entry(licence.clone()).or_default().insert(project.clone());
        }
        Contest(waiting)
    }

    /// Whether its project has its part of a licence already, while another that has not is waiting.
    pub(super) fn must_yield(&self, demand: &Demand, contest: &Contest) -> bool {
        demand.licences.iter().any(|(licence, _)| {
            let Some(waiting) = contest.rivals(&licence) else { return false };
            let is_owed =
                |report: &TokenReport| report.entitled.is_some_and(|entitled| (report.held as f64) < entitled);
            let reports = self.token_reports(&licence, contest);
            let mut owed = reports.iter().filter(|report| waiting.contains(&report.project) && is_owed(report));
            owed.clone().next().is_some() && owed.all(|report| report.project != demand.payer.project)
        })
    }

    /// For each project that holds tokens or, if they are shared out, waits for some.
    pub(super) fn token_reports(&self, name: &Resource, contest: &Contest) -> Vec<TokenReport> {
        let Some(licence) = self.policy.licences.get(name) else { return Vec::new() };
        let mut held: BTreeMap<_, _> = contest.0.get(name).into_iter().flatten().map(|project| (project, 0)).collect();
        held.extend(self.tokens_by_project(name));
        let all_shares: f64 = held.keys().map(|project| f64::from(licence.shares_of(project))).sum();
        let report = |(project, held): (&ProjectName, Amount)| {
            let part = f64::from(licence.shares_of(project)) / all_shares.max(1.0);
            let entitled = (!licence.shares.is_empty()).then(|| licence.available() as f64 * part);
            TokenReport { licence: name.clone(), project: project.clone(), held, entitled }
        };
        held.into_iter().map(report).collect()
    }

    pub fn tokens_by_project(&self, licence: &Resource) -> impl Iterator<Item = (&ProjectName, Amount)> {
        self.books.of_caps.iter().filter_map(|(cap, book)| match cap {
            Cap::ProjectLicences(project) => {
                Some((project, book.used.amount.get(licence))).filter(|(_, held)| *held > 0)
            }
            _ => None,
        })
    }
}
