//! Queues: their specs on the way in, their status on the way out.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

use indexmap::IndexMap;

use super::{
    Controller,
    chores::{Chore, Request},
    summary::Summary,
};
use crate::{
    api::{
        ordering::UsageRecord,
        queue::{Queue, QueueSpec, QueueStatus, missing_group},
    },
    model::{names::QueueName, queue as model, reason::Phase, time::Time, wait::Wait},
    operator::{outbox::Lane, watch::Change},
    scheduler::Scheduler,
    statuses,
};

/// Fair-share history can be large, so it is stored at most this often, and for at most so many users.
const USAGE_INTERVAL: Duration = Duration::from_secs(10);
const MOST_USERS_STORED: usize = 5000;

/// Oldest first.
#[derive(Default)]
pub struct Queues(IndexMap<QueueName, QueueEntry>);

struct QueueEntry {
    created: Time,
    default: bool,
    spec: Result<Arc<model::Queue>, Arc<str>>,
    status: Summary<QueueStatus>,
    /// As it is to be stored, and when that may next change.
    usage: (BTreeMap<String, UsageRecord>, Time),
}

impl Queues {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, name: &QueueName) -> bool {
        self.0.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &QueueName> {
        self.0.keys()
    }

    pub fn sort_by_age(&mut self) {
        self.0.sort_by(|_, one, _, other| one.created.cmp(&other.created));
    }

    /// The queue of that name or, with none, the default one.
    pub fn resolve(&self, name: Option<&QueueName>) -> Result<Arc<model::Queue>, Wait> {
        let name = name.or(self.default_name()).ok_or(Wait::NoDefaultQueue)?;
        let entry = self.0.get(name).ok_or_else(|| Wait::QueueNotFound(name.clone()))?;
        entry.spec.clone().map_err(|problem| Wait::QueueInvalid { queue: name.clone(), problem })
    }

    fn default_name(&self) -> Option<&QueueName> {
        self.0.iter().rev().find(|(_, entry)| entry.default).map(|(name, _)| name)
    }
}

impl Controller {
    pub(super) fn on_queue(&mut self, change: Change<Queue>) {
        self.summaries_outdated = true;
        let name = match change {
            Change::Applied(queue) => {
                let (name, stated) = (QueueName::from(queue.name()), queue.spec::<QueueSpec>());
                let entry = QueueEntry {
                    created: queue.created(),
                    default: stated.as_ref().is_ok_and(|spec| spec.default == Some(true)),
                    spec: stated
                        .map(|spec| Arc::new(spec.to_model(name.clone())))
                        .map_err(|error| error.to_string().into()),
                    status: Summary::of(&queue),
                    usage: Default::default(),
                };
                // After the first sight, the scheduler knows better than the watch.
                if let Some(stored) = entry.status.stored.as_ref().filter(|_| !self.queues.contains(&name)) {
                    for (user, record) in &stored.usage {
                        self.scheduler.restore_history(name.clone(), user.as_str().into(), record.to_model());
                    }
                }
                if let Some(known) = self.queues.0.get_mut(&name)
                    && (known.default, &known.spec) == (entry.default, &entry.spec)
                {
                    known.status.stored = entry.status.stored;
                    return;
                }
                match &entry.spec {
                    Ok(spec) => self.scheduler.set_queue(model::Queue::clone(spec)),
                    Err(problem) => {
                        tracing::warn!(queue = %name, %problem, "cannot read a queue");
                        self.scheduler.remove_queue(&name);
                    }
                }
                self.metrics.add_queue(name.as_str());
                self.queues.0.insert(name.clone(), entry);
                name
            }
            Change::Deleted { name, .. } => {
                let name = QueueName::from(name.as_str());
                self.queues.0.shift_remove(&name);
                self.scheduler.remove_queue(&name);
                self.metrics.remove_queue(name.as_str());
                name
            }
        };
        if self.unsynced_watches == 0 {
            self.reconsider_waiting(|job| job.waits_in(&name));
        }
    }

    pub(super) fn publish_queues(&mut self) {
        let default = self.queues.default_name().cloned();
        for (name, entry) in &mut self.queues.0 {
            let spec = self.scheduler.queue(name);
            let hindrance = self.scheduler.check_queue_now(name).err();
            if self.now < entry.usage.1 && !self.winding_down {
                self.summaries_outdated = true;
            } else if let Some(history) = Some(usage_records(&self.scheduler, name)).filter(|it| *it != entry.usage.0) {
                entry.usage = (history, self.now + USAGE_INTERVAL);
            }
            let missing =
                spec.into_iter().flat_map(|spec| &spec.host_groups).find(|(group, _)| !self.groups.contains_key(group));
            let status = QueueStatus {
                default: default.as_ref() == Some(name),
                pending: self.tally.count(name, Phase::Pending),
                running: self.tally.count(name, Phase::Running),
                suspended: self.tally.count(name, Phase::Held) + self.tally.count(name, Phase::Suspended),
                usage: entry.usage.0.clone(),
                problem: match (&entry.spec, hindrance) {
                    (Err(problem), _) => Some(problem.to_string()),
                    (_, Some(broken @ Wait::BrokenTree { .. })) => Some(broken.to_string()),
                    _ => missing.map(|(group, _)| missing_group(group)),
                },
                ..statuses::of_queue(&self.scheduler, name)
            };
            if entry.status.set(status) {
                self.outbox.push(Chore::QueueStatus(name.clone()), Lane::Prompt, self.now);
            }
        }
    }

    pub(super) fn write_queue_status(&self, name: &QueueName) -> Option<Request> {
        self.queues.0.get(name)?.status.write::<Queue>(&self.client, name.as_str())
    }
}

fn usage_records(scheduler: &Scheduler, queue: &QueueName) -> BTreeMap<String, UsageRecord> {
    let mut histories = Vec::from_iter(scheduler.histories(queue));
    histories.sort_by_key(|(_, history)| Reverse((history.cpus > 0.0, history.at)));
    let latest = histories.into_iter().take(MOST_USERS_STORED);
    latest.map(|(user, history)| (user.to_string(), UsageRecord::new(history))).collect()
}
