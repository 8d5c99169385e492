//! What each user has used of each fair-share queue, and where that leaves them in its share tree.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Scheduler;
use crate::model::{
    fair_share::{Consumption, FairShare, History, Holder},
    names::{QueueName, UserName},
    report::ShareReport,
    resources::Amount,
    task::{Charge, Occupant},
    time::Time,
};

/// An idle user whose past use has decayed to less than this is forgotten.
const NEGLIGIBLE_HOURS: f64 = 0.001;

#[derive(Clone, Default)]
pub struct Shareholders {
    by_queue: HashMap<QueueName, BTreeMap<UserName, Account>>,
    /// Their history may not have their present pace.
    changed: HashSet<(QueueName, UserName)>,
}

#[derive(Clone, Default)]
struct Account {
    history: History,
    millicpus: i128,
    gpus: i128,
    /// How many of its jobs are running, and the sum of their start times.
    jobs: i128,
    starts: i128,
}

/// One pod's part in its user's account.
#[derive(Clone)]
pub struct Stake {
    holder: (QueueName, UserName),
    millicpus: Amount,
    gpus: Amount,
    job_since: Option<Time>,
}

impl Stake {
    pub fn new(charge: &Charge, pod: &Occupant, is_lead: bool) -> Self {
        let requests = &pod.shape.requests;
        Self {
            holder: (charge.queue.clone(), charge.payer.user.clone()),
            // A pod that asks for no CPU would otherwise be free.
            millicpus: if requests.cpu > 0 { requests.cpu } else { 1000 },
            gpus: requests.gpus(),
            job_since: pod.tenure.since.filter(|_| is_lead),
        }
    }
}

impl Shareholders {
    /// Counts a pod that has come, with a `change` of 1, or gone, with -1.
    pub fn count(&mut self, stake: &Stake, change: i128) {
        let account = self.account(stake.holder.clone());
        account.millicpus += change * i128::from(stake.millicpus);
        account.gpus += change * i128::from(stake.gpus);
        if let Some(since) = stake.job_since {
            account.jobs += change;
            account.starts += change * i128::from(since.0);
        }
    }

    fn account(&mut self, (queue, user): (QueueName, UserName)) -> &mut Account {
        self.changed.insert((queue.clone(), user.clone()));
        self.by_queue.entry(queue).or_default().entry(user).or_default()
    }
}

impl Account {
    fn consumption(&self, policy: &FairShare, now: Time) -> Consumption {
        let History { cpu_hours, gpu_hours, .. } = self.history.as_of(now, policy.history);
        let run_hours = (self.jobs * i128::from(now.0) - self.starts).max(0) as f64 / 3_600_000.0;
        Consumption { cpu_hours, gpu_hours, run_hours, slots: self.millicpus as f64 / 1000.0 }
    }
}

/// The use of each node of one queue's share tree, by its path.
pub struct ShareTree(HashMap<Vec<Holder>, Consumption>);

impl Scheduler {
    /// What there is to store of a queue's users. It changes only when one of their pods comes or goes.
    pub fn histories(&self, queue: &QueueName) -> impl Iterator<Item = (&UserName, History)> {
        self.shareholders.by_queue.get(queue).into_iter().flatten().map(|(user, account)| (user, account.history))
    }

    pub fn restore_history(&mut self, queue: QueueName, user: UserName, history: History) {
        self.shareholders.account((queue, user)).history = history;
    }

    /// Starts a new stretch in the history of each user whose pace has changed.
    pub(super) fn record_paces(&mut self) {
        let Shareholders { by_queue, changed } = &mut self.shareholders;
        for (queue, user) in changed.drain() {
            let Some(policy) = self.queues.spec(&queue).and_then(|queue| queue.fair_share.as_ref()) else {
                by_queue.entry(queue).or_default().retain(|_, account| account.millicpus > 0);
                continue;
            };
            let accounts = by_queue.entry(queue).or_default();
            let Some(account) = accounts.get_mut(&user) else { continue };
            let (cpus, gpus) = (account.millicpus as f64 / 1000.0, account.gpus as f64);
            let (before, is_new) = (account.history, account.history == History::default());
            if (before.cpus, before.gpus) != (cpus, gpus) {
                account.history = History { cpus, gpus, ..before.as_of(self.now, policy.history) };
            }
            if is_new {
                accounts.retain(|_, account| {
                    let used = account.consumption(policy, self.now);
                    used.slots + account.history.cpus > 0.0 || used.cpu_hours + used.gpu_hours >= NEGLIGIBLE_HOURS
                });
            }
        }
    }

    pub(super) fn share_tree(&self, queue: &QueueName) -> ShareTree {
        let mut tree = HashMap::<_, Consumption>::new();
        let policy = self.queue(queue).and_then(|queue| queue.fair_share.as_ref());
        if let Some((policy, accounts)) = policy.zip(self.shareholders.by_queue.get(queue)) {
            for (user, account) in accounts {
                let (path, used) =
                    (policy.shares.path(user, &self.policy.groups), account.consumption(policy, self.now));
                for node in path.iter().flat_map(|path| (1..=path.len()).map(|depth| &path[..depth])) {
                    *tree.entry(node.to_vec()).or_default() += used;
                }
            }
        }
        ShareTree(tree)
    }

    /// A user's accounts from the top of the tree down. None, unless the queue has fair share.
    pub(super) fn standing_in(&self, queue: &QueueName, tree: &ShareTree, user: &UserName) -> Vec<ShareReport> {
        let Some(policy) = self.queue(queue).and_then(|queue| queue.fair_share.as_ref()) else { return Vec::new() };
        let path = policy.shares.path(user, &self.policy.groups).unwrap_or_default();
        let report = |(depth, (account, shares)): (usize, &Holder)| {
            let used = tree.0.get(&path[..=depth]).copied().unwrap_or_default();
            let (Consumption { cpu_hours, gpu_hours, run_hours, slots }, priority) =
                (used, policy.factors.priority(*shares, &used));
            ShareReport { account: account.clone(), shares: *shares, priority, slots, cpu_hours, gpu_hours, run_hours }
        };
        path.iter().enumerate().map(report).collect()
    }
}
