//! Whether a demand stays within its caps.

use std::borrow::Cow;

use super::{Scheduler, book::Use, caps::Cap, kind::Kind, view::View};
use crate::model::{
    resources::{Amount, Resource, Resources},
    task::Role,
    wait::Wait,
};

/// A cap that one more demand would overrun.
#[derive(Clone, Debug)]
pub struct Shortfall {
    pub cap: Cap,
    pub resource: Resource,
    pub used: Amount,
    pub asked: Amount,
    pub max: Amount,
}

impl Shortfall {
    /// Whether no ending could make it good.
    fn is_hopeless(&self) -> bool {
        self.asked > self.max && !self.cap.is_for_masters()
    }

    pub fn wait(self) -> Wait {
        let (is_hopeless, Self { cap, resource, asked, max, .. }) = (self.is_hopeless(), self);
        match cap {
            Cap::QueueMasters(queue) => Wait::QueueMastersCapped { queue, resource },
            Cap::UserMasters(queue, user) => Wait::UserMastersCapped { queue, user, resource },
            Cap::ClusterMasters => Wait::ClusterMastersCapped(resource),
            Cap::Queue(queue) if is_hopeless => Wait::BeyondCapacity { queue, resource, asked, max },
            Cap::Queue(queue) => Wait::QueueFull { queue, resource },
            Cap::Limit(limit, _) if is_hopeless => Wait::BeyondLimit { limit, resource, asked, max },
            Cap::Limit(limit, _) => Wait::LimitReached { limit, resource },
            Cap::Licences | Cap::ProjectLicences(_) => Wait::LicenceTaken(resource),
        }
    }
}

impl Scheduler {
    /// Every cap that stands in a demand's way, whatever the host. One that it can never meet comes first.
    pub(super) fn shortfalls(&self, kind: &Kind, view: &View) -> Vec<Shortfall> {
        let mut caps = self.caps_on(&kind.demand.charge(0), None);
        caps.retain(|cap| match cap {
            Cap::UserMasters(..) => !kind.is_anyones,
            Cap::Limit(name, _) => self.policy.limits.get(name).is_some_and(|limit| kind.heeds(limit)),
            _ => true,
        });
        self.shortfalls_under(&caps, kind, |cap| self.use_of(cap, view))
    }

    pub(super) fn shortfalls_under<'a>(
        &self,
        caps: &[Cap],
        kind: &Kind,
        use_of: impl Fn(&Cap) -> Cow<'a, Use>,
    ) -> Vec<Shortfall> {
        let (demand, mut found) = (&kind.demand, Vec::new());
        if caps.is_empty() {
            return found;
        }
        let asked = self.asked_by(kind);
        for cap in caps {
            let used = use_of(cap);
            if !cap.is_for_masters() {
                found.extend(self.overruns(cap, &used.amount, &asked));
            } else if used.tasks > 0 {
                // A cap lets one master run when it has none, or a small share would let nothing start.
                found.extend(self.overruns(cap, &used.amount, &demand.shape.requests));
            }
        }
        found.sort_by_key(|shortfall| !shortfall.is_hopeless());
        found
    }

    /// The room that a demand needs within a cap that is not for masters alone.
    pub(super) fn asked_by(&self, kind: &Kind) -> Resources {
        let mut asked = kind.demand.requests();
        asked += &self.asked_once(kind);
        kind.demand.worker().into_iter().for_each(|worker| asked += &worker.requests);
        asked
    }

    /// What a demand takes however many pods it has, unless it adds them to a job that holds that already.
    pub(super) fn asked_once(&self, kind: &Kind) -> Resources {
        let is_held =
            kind.demand.role == Role::Worker || kind.joins.is_some_and(|run| self.leads(run).next().is_some());
        if is_held { Resources::default() } else { once_for_each_job(&kind.demand.licences, kind.runs) }
    }

    pub(super) fn use_of(&self, cap: &Cap, view: &View) -> Cow<'_, Use> {
        self.books.of_caps.get(cap).map(|book| book.peak(view)).unwrap_or_default()
    }

    pub(super) fn overruns(&self, cap: &Cap, used: &Resources, asked: &Resources) -> Vec<Shortfall> {
        let overrun = |(resource, &max): (&Resource, &Amount)| {
            let (used, asked) = (used.get(resource), asked.get(resource));
            let is_over = asked > 0 && used.saturating_add(asked) > max;
            is_over.then(|| Shortfall { cap: cap.clone(), resource: resource.clone(), used, asked, max })
        };
        self.maximum(cap).iter().filter_map(overrun).collect()
    }
}

pub fn once_for_each_job(licences: &Resources, jobs: u32) -> Resources {
    let mut amount = licences.clone();
    amount.set(&Resource::jobs(), 1);
    amount.times(jobs)
}
