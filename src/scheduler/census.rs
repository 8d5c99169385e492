//! Where the pods are that pod rules speak of. With no such rule about, it holds nothing and costs nothing.

use std::{cell::RefCell, collections::HashMap};

use crate::model::{
    affinity::{NamespaceLabels, PodSet, PodTerm},
    names::{HostName, Namespace},
    selector::Labels,
    task::{Activity, Occupant, Shape},
};

/// Beyond this many questions, the remembered answers are dropped.
const REMEMBERED_QUESTIONS: usize = 1024;

/// How many pods each host has, if any.
pub type Counts = HashMap<HostName, i32>;

/// Asks for the pods that are in all of some sets.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub sets: Vec<PodSet>,
    pub with_leaving: bool,
}

#[derive(Clone, Default)]
pub struct Census {
    namespaces: NamespaceLabels,
    /// Each anti-affinity term of a pod on a host, and where the pods that have it are.
    repelling: HashMap<PodTerm, Counts>,
    /// Found by looking at every pod once, and kept up to date from then on.
    answers: RefCell<HashMap<Question, Counts>>,
}

impl Census {
    /// Returns whether anything changed.
    pub fn relabel(&mut self, namespace: Namespace, labels: Option<Labels>) -> bool {
        let changed = self.namespaces.remove(&namespace) != labels;
        self.namespaces.extend(labels.map(|labels| (namespace, labels)));
        if changed {
            self.forget_counts();
        }
        changed
    }

    pub fn forget_counts(&mut self) {
        self.answers.take();
    }

    /// Counts a pod that has come, with a `change` of 1, or gone, with -1.
    pub fn count(&mut self, pod: &Occupant, change: i32) {
        for term in &pod.shape.constraints.pod_rules.anti_affinity {
            let counts = self.repelling.entry(term.clone()).or_default();
            add(counts, &pod.host, change);
            if counts.is_empty() {
                self.repelling.remove(term);
            }
        }
        for (_, counts) in self.answers.borrow_mut().iter_mut().filter(|(question, _)| self.asks_for(question, pod)) {
            add(counts, &pod.host, change);
        }
    }

    pub fn selects(&self, term: &PodTerm, pod: &Shape) -> bool {
        term.pods.contains(&pod.identity, &self.namespaces)
    }

    /// Whether a pod on a host can make a difference, through pod rules, to where a waiting one may go.
    pub fn bears_on(&self, placed: &Shape, waiting: &Shape) -> bool {
        waiting.constraints.pod_rules.terms().any(|term| self.selects(term, placed))
            || placed.constraints.pod_rules.anti_affinity.iter().any(|term| self.selects(term, waiting))
    }

    /// The anti-affinity terms of pods on hosts that select a pod.
    pub fn repelling(&self, pod: &Shape) -> impl Iterator<Item = (&PodTerm, &Counts)> {
        self.repelling.iter().filter(|(term, _)| self.selects(term, pod))
    }

    /// `pods` must be all that have been counted.
    pub fn answer<'a>(&self, question: Question, pods: impl Iterator<Item = &'a Occupant>, read: impl FnOnce(&Counts)) {
        let mut answers = self.answers.borrow_mut();
        if answers.len() > REMEMBERED_QUESTIONS {
            answers.clear();
        }
        read(answers.entry(question).or_insert_with_key(|question| {
            let mut counts = Counts::new();
            pods.filter(|pod| self.asks_for(question, pod)).for_each(|pod| add(&mut counts, &pod.host, 1));
            counts
        }));
    }

    fn asks_for(&self, question: &Question, pod: &Occupant) -> bool {
        (question.with_leaving || pod.activity != Activity::Leaving)
            && question.sets.iter().all(|set| set.contains(&pod.shape.identity, &self.namespaces))
    }
}

fn add(counts: &mut Counts, host: &HostName, change: i32) {
    let count = counts.entry(host.clone()).or_default();
    *count += change;
    if *count == 0 {
        counts.remove(host);
    }
}
