//! The queues, and what each has running.

use std::collections::{BTreeMap, HashMap};

use crate::model::{names::QueueName, queue::Queue, resources::Resources, task::Charge};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub used: Resources,
    pub used_by_masters: Resources,
    pub masters: u32,
}

impl Account {
    pub fn book(&mut self, charge: &Charge, requests: &Resources) {
        self.used += requests;
        if charge.master {
            self.used_by_masters += requests;
            self.masters += 1;
        }
    }

    pub fn unbook(&mut self, charge: &Charge, requests: &Resources) {
        self.used -= requests;
        if charge.master {
            self.used_by_masters -= requests;
            self.masters -= 1;
        }
    }
}

/// Accounts are kept apart from specs because a pod can outlive its queue.
#[derive(Default)]
pub struct Queues {
    specs: BTreeMap<QueueName, Queue>,
    accounts: HashMap<QueueName, Account>,
    empty: Account,
}

impl Queues {
    pub fn set(&mut self, queue: Queue) {
        self.specs.insert(queue.name.clone(), queue);
    }

    pub fn remove(&mut self, name: &QueueName) {
        self.specs.remove(name);
    }

    pub fn spec(&self, name: &QueueName) -> Option<&Queue> {
        self.specs.get(name)
    }

    pub fn specs(&self) -> impl Iterator<Item = &Queue> {
        self.specs.values()
    }

    pub fn account(&self, name: &QueueName) -> &Account {
        self.accounts.get(name).unwrap_or(&self.empty)
    }

    pub fn book(&mut self, charge: &Charge, requests: &Resources) {
        self.accounts.entry(charge.queue.clone()).or_default().book(charge, requests);
    }

    pub fn unbook(&mut self, charge: &Charge, requests: &Resources) {
        let Some(account) = self.accounts.get_mut(&charge.queue) else { return };
        account.unbook(charge, requests);
        if *account == self.empty {
            self.accounts.remove(&charge.queue);
        }
    }
}
