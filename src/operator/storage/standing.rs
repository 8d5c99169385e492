//! How far each claim is from being bound, and so where its pod may run.

use std::{sync::Arc, time::Duration};

use indexmap::IndexSet;

use super::{Choice, Progress, Volumes};
use crate::{
    api::{
        pod::Needs,
        volume::{Claim, ClaimKey, Class, Reach, Volume},
    },
    model::{
        constraints::{HostRule, HostTerm, RuleSource},
        names::{HostName, Namespace},
        selector::Test,
        task::{Shape, Uid},
        time::{Hms, Time},
        wait::Wait,
    },
};

/// How long a pod keeps its room while one of its claims is being bound.
const PATIENCE: Duration = Duration::from_mins(2);
/// How much each failure to provision on a host weighs among a pod's preferences.
const FAILURE_WEIGHT: i32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// With the places that the pod's volumes allow.
    pub shape: Arc<Shape>,
    /// The pod may be booked, but not started.
    pub unbound: bool,
}

pub(super) enum Standing<'a> {
    Bound(&'a Volume),
    Binding(Reach),
    /// It waits for a pod to be placed.
    Open(&'a Class),
}

impl Volumes {
    /// Where a pod's volumes let it run, or why it cannot be placed at all. `pod` is its uid, if it exists.
    pub fn resolve(&self, namespace: &Namespace, needs: &Needs, pod: Option<Uid>, now: Time) -> Result<Resolved, Wait> {
        if let Some(constraint) = needs.unsupported {
            return Err(Wait::Unsupported(constraint));
        }
        let mut resolved = Resolved { shape: needs.shape.clone(), unbound: false };
        for name in &needs.claims {
            let key = (namespace.clone(), name.clone());
            let wait = |problem: String| Wait::Volume(format!("claim {name} {problem}").into());
            let (claim, progress) = self.claims.get(&key).ok_or_else(|| wait("does not exist".into()))?;
            if claim.storage.access_modes.iter().any(|mode| mode == "ReadWriteOncePod") {
                return Err(Wait::Unsupported("a ReadWriteOncePod claim"));
            }
            if needs.ephemeral_claims.contains(name) && claim.owning_pod != pod {
                return Err(wait("has the name of the pod's ephemeral volume, but was not made for this pod".into()));
            }
            let standing = self.standing(&key, claim, progress, now).map_err(wait)?;
            resolved.unbound |= !matches!(standing, Standing::Bound(_));
            let (reach, failures) = match standing {
                Standing::Bound(volume) => (volume.reach.clone(), None),
                Standing::Binding(reach) => (reach, None),
                Standing::Open(class) => {
                    (self.prospects(claim, progress, class).map_err(wait)?, Some(&progress.failures))
                }
            };
            if let Some(terms) = reach {
                let rule = HostRule { source: RuleSource::Volume(name.clone()), terms };
                Arc::make_mut(&mut Arc::make_mut(&mut resolved.shape).constraints).required.push(rule);
            }
            for host in failures.into_iter().flatten() {
                let elsewhere = (named(Test::NotIn(vec![host.to_string()])), FAILURE_WEIGHT);
                Arc::make_mut(&mut Arc::make_mut(&mut resolved.shape).constraints).preferred.push(elsewhere);
            }
        }
        Ok(resolved)
    }

    /// When time alone may next change how a claim is resolved.
    pub fn next_change(&self, claim: &ClaimKey, now: Time) -> Option<Time> {
        let (_, progress) = self.claims.get(claim)?;
        let times = [progress.since.map(|since| since + PATIENCE), progress.setback.as_ref().map(|(_, until)| *until)];
        times.into_iter().flatten().filter(|time| *time > now).min()
    }

    /// An error completes the sentence "The claim …".
    pub(super) fn standing(
        &self,
        key: &ClaimKey,
        claim: &Claim,
        progress: &Progress,
        now: Time,
    ) -> Result<Standing<'_>, String> {
        if claim.deleted {
            return Err("is being deleted".into());
        }
        let (chosen_volume, chosen_node) = match &progress.choice {
            Some(Choice::Volume(name)) => (Some(name), None),
            Some(Choice::Node(node)) => (None, Some(node)),
            None => (None, None),
        };
        let awaits = |name: &&String| self.volumes.get(*name).is_some_and(|volume| volume.awaits(claim));
        let name = claim.volume.as_ref().or(chosen_volume).or_else(|| self.earmarked.get(key)?.iter().find(awaits));
        let node = claim.selected_node.as_ref().or(chosen_node);
        let at_node = node.map(|node| vec![named(Test::In(vec![node.to_string()]))]);
        let patient = progress.since.is_some_and(|since| now < since + PATIENCE);
        if let Some(name) = name {
            return match self.volumes.get(name) {
                Some(volume) if claim.bound => Ok(Standing::Bound(volume)),
                volume if patient => Ok(Standing::Binding(at_node.or_else(|| volume?.reach.clone()))),
                Some(_) => Err(format!("is not bound to its volume, {name}, yet")),
                None => Err(format!("names volume {name}, which does not exist")),
            };
        }
        let class = &claim.storage.class;
        match (self.classes.get(class), node) {
            (None, _) if class.is_empty() => Err("is not bound to a volume, and has no storage class".into()),
            (None, _) => Err(format!("is not bound to a volume, and its storage class, {class}, does not exist")),
            (Some(Class { binds_on_first_use: false, .. }), _) => {
                Err(format!("is not bound to a volume yet, though its storage class, {class}, binds at once"))
            }
            (Some(_), Some(_)) if patient => Ok(Standing::Binding(at_node)),
            (Some(_), Some(node)) => {
                Err(format!("has waited over {} for storage class {class} to provision it on {node}", Hms(PATIENCE)))
            }
            (Some(class), None) => match &progress.setback {
                Some((problem, until)) if now < *until => Err(problem.clone()),
                _ => Ok(Standing::Open(class)),
            },
        }
    }

    /// The hosts on which an open claim could have a volume.
    fn prospects(&self, claim: &Claim, progress: &Progress, class: &Class) -> Result<Reach, String> {
        let provisioned = class.provisioner.as_ref().map(|_| &class.reach);
        let mut reaches =
            provisioned.into_iter().chain(self.candidates(claim).map(|(_, volume)| &volume.reach)).peekable();
        if reaches.peek().is_none() {
            let asked = &claim.storage;
            return Err(format!(
                "({}, {}) matches no available volume of storage class {}, which has no provisioner",
                asked.size,
                asked.access_modes.join(", "),
                asked.class
            ));
        }
        let terms = reaches.try_fold(IndexSet::new(), |mut terms, reach| {
            terms.extend(reach.as_ref()?);
            Some(terms)
        });
        let terms: Reach = terms.map(|terms| terms.into_iter().cloned().collect());
        if progress.crowded.is_empty() {
            return Ok(terms);
        }
        let uncrowded = Test::NotIn(progress.crowded.iter().map(HostName::to_string).collect());
        let mut terms = terms.unwrap_or_else(|| vec![HostTerm::default()]);
        terms.iter_mut().for_each(|term| term.name.push(uncrowded.clone()));
        Ok(Some(terms))
    }

    /// The volumes that a claim could take, smallest first.
    pub(super) fn candidates<'a>(&'a self, claim: &'a Claim) -> impl Iterator<Item = (&'a String, &'a Volume)> {
        let of_class = self.available.get(&claim.storage.class).into_iter();
        of_class
            .flat_map(|volumes| volumes.range((claim.storage.size, String::new())..))
            .filter_map(|(_, name)| self.volumes.get_key_value(name))
            .filter(|(name, volume)| !self.promised.contains_key(*name) && volume.suits(claim))
    }
}

fn named(test: Test) -> HostTerm {
    HostTerm { name: vec![test], ..HostTerm::default() }
}
