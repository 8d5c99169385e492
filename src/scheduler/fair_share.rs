//! What each user has used of each fair-share queue, and where that leaves them in its share tree.

use std::{cell::OnceCell, collections::BTreeMap};

use foldhash::{HashMap, HashSet};

use super::Scheduler;
use crate::model::{
    fair_share::{Consumption, FairShare, History, SharePath},
    names::{QueueName, UserName},
    report::ShareReport,
    resources::{Amount, Resources},
    task::{Charge, Demand, Occupant},
    time::Time,
    users::UserGroups,
};

/// An idle user whose past use has decayed to less than this is forgotten.
const NEGLIGIBLE_HOURS: f64 = 0.001;

#[derive(Clone, Default)]
pub struct Shareholders {
    by_queue: HashMap<QueueName, HashMap<UserName, Account>>,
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
            millicpus: charged_millicpus(requests),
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

    /// Those in which somebody's use has changed since the last cycle.
    pub fn changed_queues(&self) -> impl Iterator<Item = &QueueName> {
        self.changed.iter().map(|(queue, _)| queue)
    }

    /// Drops the idle accounts of a queue that has no fair share, or is gone.
    pub fn wind_up(&mut self, queue: &QueueName) {
        if let Some(accounts) = self.by_queue.get_mut(queue) {
            accounts.retain(|_, account| account.millicpus > 0);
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

/// The use of the accounts that several users of one queue share, by their paths. It is added up when first needed.
#[derive(Default)]
pub struct ShareTree(OnceCell<HashMap<Vec<UserName>, Consumption>>);

/// One fair-share queue's accounts, as of now.
pub struct Shareholding<'a> {
    policy: &'a FairShare,
    groups: &'a UserGroups,
    accounts: Option<&'a HashMap<UserName, Account>>,
    tree: &'a ShareTree,
    now: Time,
}

impl Shareholding<'_> {
    /// Of a user's accounts, from the top of the tree down.
    pub fn priorities<'a>(&'a self, user: &'a UserName) -> impl Iterator<Item = f64> {
        self.levels(user).map(|((_, shares), used)| self.policy.factors.priority(shares, &used))
    }

    pub fn reports(&self, user: &UserName) -> Vec<ShareReport> {
        let report = |((account, shares), used): ((&UserName, u32), Consumption)| {
            let (Consumption { cpu_hours, gpu_hours, run_hours, slots }, priority) =
                (used, self.policy.factors.priority(shares, &used));
            ShareReport { account: account.clone(), shares, priority, slots, cpu_hours, gpu_hours, run_hours }
        };
        self.levels(user).map(report).collect()
    }

    fn levels<'a>(&'a self, user: &'a UserName) -> impl Iterator<Item = ((&'a UserName, u32), Consumption)> {
        let path = self.policy.shares.path(user, self.groups).unwrap_or_default();
        (0..path.len()).map(move |depth| {
            let used = match path[depth].0 == user {
                true => self.accounts.and_then(|all| all.get(user)).map(|own| own.consumption(self.policy, self.now)),
                false => self.tree.0.get_or_init(|| self.add_up()).get(&names(&path[..=depth])).copied(),
            };
            (path[depth], used.unwrap_or_default())
        })
    }

    fn add_up(&self) -> HashMap<Vec<UserName>, Consumption> {
        // Rounding would otherwise depend on the order of a hash map.
        let (mut accounts, mut sums) = (Vec::from_iter(self.accounts.into_iter().flatten()), HashMap::default());
        accounts.sort_unstable_by_key(|(user, _)| *user);
        for (user, account) in accounts {
            add_along(
                &mut sums,
                self.policy.shares.path(user, self.groups),
                account.consumption(self.policy, self.now),
            );
        }
        sums
    }
}

impl Scheduler {
    /// What there is to store of a queue's users. It changes only when one of their pods comes or goes.
    pub fn histories(&self, queue: &QueueName) -> impl Iterator<Item = (&UserName, History)> {
        let accounts = self.shareholders.by_queue.get(queue).into_iter().flatten();
        BTreeMap::from_iter(accounts.map(|(user, account)| (user, account.history))).into_iter()
    }

    pub fn restore_history(&mut self, queue: QueueName, user: UserName, history: History) {
        self.shareholders.account((queue, user)).history = history;
    }

    /// Starts a new stretch in the history of each user whose pace has changed.
    pub(super) fn record_paces(&mut self) {
        for (queue, user) in Vec::from_iter(self.shareholders.changed.drain()) {
            self.backlog.set_order(&queue, None);
            let Some(policy) = self.queues.spec(&queue).and_then(|queue| queue.fair_share.as_ref()) else {
                self.shareholders.wind_up(&queue);
                continue;
            };
            let accounts = self.shareholders.by_queue.entry(queue).or_default();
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

    /// `None` unless the queue has fair share.
    pub(super) fn shareholding<'a>(&'a self, queue: &QueueName, tree: &'a ShareTree) -> Option<Shareholding<'a>> {
        let (policy, accounts) = (self.queue(queue)?.fair_share.as_ref()?, self.shareholders.by_queue.get(queue));
        Some(Shareholding { policy, groups: &self.policy.groups, accounts, tree, now: self.now })
    }

    /// Keeps a tree true, without adding it up again, when a demand of its queue has started.
    pub(super) fn count_start(&self, tree: &mut ShareTree, demand: &Demand) {
        let Some(sums) = tree.0.get_mut() else { return };
        let policy = self.queue(&demand.queue).and_then(|queue| queue.fair_share.as_ref());
        let slots = demand.shapes().map(|shape| charged_millicpus(&shape.requests) as f64).sum::<f64>() / 1000.0;
        let path = policy.and_then(|policy| policy.shares.path(&demand.payer.user, &self.policy.groups));
        add_along(sums, path, Consumption { slots, ..Consumption::default() });
    }
}

fn add_along(sums: &mut HashMap<Vec<UserName>, Consumption>, path: Option<SharePath>, used: Consumption) {
    for node in path.iter().flat_map(|path| (1..=path.len()).map(|depth| &path[..depth])) {
        *sums.entry(names(node)).or_default() += used;
    }
}

fn names(path: &[(&UserName, u32)]) -> Vec<UserName> {
    path.iter().map(|(name, _)| UserName::clone(name)).collect()
}

/// A pod that asks for no CPU would otherwise be free.
fn charged_millicpus(requests: &Resources) -> Amount {
    if requests.cpu > 0 { requests.cpu } else { 1000 }
}
