//! The waiting work that would start if there were more hosts.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::BinaryHeap,
    iter::{from_fn, repeat_n},
};

use foldhash::HashMap;

use super::{
    Scheduler,
    book::Use,
    buckets::{BucketId, Turn},
    caps::{Applying, Cap},
    kind::Kind,
    view::When,
};
use crate::model::{
    policy::Consumer,
    queue::Queue,
    reason::Reason,
    stand_in::StandIn,
    task::{Demand, RequestId},
    wait::Wait,
};

/// How many of a queue's buckets are looked at, from the front.
const LOOKAHEAD: usize = 1000;

/// A bucket that lacks only hosts.
struct Want {
    bucket: BucketId,
    kind: Kind,
    caps: Vec<Cap>,
    /// For one run.
    stand_ins: Vec<StandIn>,
    /// How many runs the caps would admit.
    runs: u32,
}

impl Scheduler {
    /// Up to `most` pods that stand for that work, in whole runs. `admits` is asked once for each run that the caps
    /// would admit, and may refuse it too.
    pub fn shortage(&self, most: usize, mut admits: impl FnMut(RequestId, &Demand) -> bool) -> Vec<StandIn> {
        let (mut wants, mut spent) = (self.wants(most), HashMap::default());
        for want in &mut wants {
            let requests = self.backlog.buckets().turns_in(want.bucket).map(|turn| turn.request);
            // Room is being freed for the runs that have a claim.
            let unclaimed = |request| self.backlog.runs_of(request).saturating_sub(self.backlog.claims_of(request));
            let runs = requests.flat_map(|request| repeat_n(request, unclaimed(request) as usize));
            for request in runs.take(most / want.stand_ins.len()) {
                if !(self.stays_within(want, &spent) && admits(request, &want.kind.demand)) {
                    break;
                }
                self.spend(want, &mut spent);
                want.runs += 1;
            }
        }
        share_out(&wants, most)
    }

    /// Those that fit no present host come last, since some of them would fit no host at all.
    fn wants(&self, most: usize) -> Vec<Want> {
        let mut queues = Vec::from_iter(self.backlog.buckets().queues().filter_map(|name| self.queue(name)));
        queues.sort_by_key(|queue| (Reverse(queue.priority), &queue.name));
        let (mut fitting, mut unfitting) = (Vec::new(), Vec::new());
        let fronts =
            queues.iter().flat_map(|queue| self.front_of(queue).take(LOOKAHEAD).map(move |first| (queue, first)));
        for (queue, (turn, bucket)) in fronts {
            if fitting.len() >= most {
                break;
            }
            match self.want(queue, turn.request, bucket).filter(|(want, _)| want.stand_ins.len() <= most) {
                Some((want, Reason::NoHostFits)) => unfitting.extend((unfitting.len() < most).then_some(want)),
                Some((want, _)) => fitting.push(want),
                None => {}
            }
        }
        fitting.into_iter().chain(unfitting).collect()
    }

    /// By priority and arrival. Fair share would reorder them as time passes, and cause writes when nothing happens.
    fn front_of(&self, queue: &Queue) -> impl Iterator<Item = (Turn, BucketId)> {
        let buckets = self.backlog.buckets();
        let firsts = buckets.accounts_in(&queue.name).filter_map(|(_, account)| account.heads_from(Turn::FIRST).next());
        let mut heads = BinaryHeap::from_iter(firsts.map(Reverse));
        from_fn(move || {
            let Reverse((turn, bucket)) = heads.pop()?;
            heads.extend(buckets.account(bucket.account)?.heads_from(turn).nth(1).map(Reverse));
            Some((turn, bucket))
        })
    }

    fn want(&self, queue: &Queue, first: RequestId, bucket: BucketId) -> Option<(Want, Reason)> {
        let kind = self.backlog.buckets().kind(bucket)?;
        let (demand, view) = (&kind.demand, self.view_of(first, &kind));
        // The search for hosts costs most, so it comes after what rules out many buckets alike.
        if self.window_or_cap(queue, &kind).is_some() {
            return None;
        }
        let stand_ins = self.stand_ins_for(queue, demand)?;
        let wait = self.choose_hosts_in(&kind, view).err()?;
        let lacks_hosts = match wait.reason() {
            Reason::HostsFull | Reason::HostsBusy => true,
            Reason::NoHostFits => wait != Wait::NoPodToJoin,
            // What is reserved may be room within a cap.
            Reason::Reserved => self.shortfalls(&kind, &view).is_empty(),
            _ => false,
        };
        let hosts = self.candidates(queue, &demand.shape.constraints);
        let hosts = || hosts.all.iter().map(|candidate| &self.hosts[candidate.host]);
        let are_shut = || hosts().next().is_some() && hosts().all(|host| host.open_until <= self.now);
        if !lacks_hosts || are_shut() {
            return None;
        }
        // A limit on all the hosts that it can use would cover a new one too.
        let covers_all = |applying: &&Applying| {
            let lists_all = || queue.host_groups.iter().all(|(group, _)| applying.limit.host_groups.contains(group));
            let covers_present = || hosts().next().is_some() && hosts().all(|host| applying.cap(Some(host)).is_some());
            applying.limit.depends_on_host()
                && !applying.limit.per.contains(&Consumer::Host)
                && ((!queue.host_groups.is_empty() && lists_all()) || covers_present())
        };
        let mut caps = self.caps_on(&demand.charge(0), None);
        caps.extend(self.limits_on(&queue.name, &demand.payer).iter().filter(covers_all).map(Applying::shared_cap));
        let want = Want { bucket, kind: kind.clone(), caps, stand_ins, runs: 0 };
        self.stays_within(&want, &HashMap::default()).then(|| (want, wait.reason()))
    }

    fn stays_within(&self, Want { kind, caps, .. }: &Want, spent: &HashMap<Cap, Use>) -> bool {
        let view = self.view(&kind.demand, When::Now).without_holds();
        let used = |cap: &Cap| spent.get(cap).map_or_else(|| self.use_of(cap, &view), Cow::Borrowed);
        // A share of no hosts bounds nothing, yet only the first master is sure to start.
        let is_unknown = |cap: &Cap| cap.is_for_masters() && used(cap).tasks > 0 && self.maximum(cap).is_empty();
        !caps.iter().any(is_unknown) && self.shortfalls_under(caps, kind, used).is_empty()
    }

    /// `spent` has each cap's use as it would be by now.
    fn spend(&self, Want { kind, caps, .. }: &Want, spent: &mut HashMap<Cap, Use>) {
        let view = self.view(&kind.demand, When::Now).without_holds();
        for cap in caps {
            let asked = if cap.is_for_masters() { kind.demand.shape.requests.clone() } else { self.asked_by(kind) };
            let used = spent.entry(cap.clone()).or_insert_with(|| self.use_of(cap, &view).into_owned());
            *used += &Use::of(asked, &[], false);
        }
    }
}

/// A run of each in turn, so that one long array does not hide all other work.
fn share_out(wants: &[Want], most: usize) -> Vec<StandIn> {
    let mut all = Vec::new();
    for round in 0..wants.iter().map(|want| want.runs).max().unwrap_or(0) {
        for want in wants.iter().filter(|want| round < want.runs) {
            if all.len() + want.stand_ins.len() <= most {
                all.extend(want.stand_ins.iter().map(|one| StandIn { gang: one.gang.and(Some(round)), ..one.clone() }));
            }
        }
    }
    all
}
