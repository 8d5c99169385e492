//! The waiting work that would start if there were more hosts.

use std::{
    borrow::Cow,
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
    iter::{from_fn, repeat_n},
};

use foldhash::HashMap;

use super::{
    Scheduler,
    book::Use,
    buckets::{BucketId, Turn},
    caps::{Applying, Cap},
    kind::Kind,
    view::{View, When},
};
use crate::model::{
    policy::Consumer,
    queue::Queue,
    reason::Reason,
    resources::Resources,
    stand_in::StandIn,
    task::{Demand, RequestId},
    wait::Wait,
};

/// How many buckets are looked at, in all queues together.
const LOOKAHEAD: usize = 1000;

/// A bucket that lacks only hosts.
struct Want {
    bucket: BucketId,
    kind: Kind,
    fits_no_host: bool,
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
        let (mut wants, mut spent, mut line) = (Vec::new(), HashMap::default(), self.wants());
        while wants.len() < most
            && let Some(mut want) = line.next()
        {
            let requests = self.backlog.buckets().turns_in(want.bucket).map(|turn| turn.request);
            // Room is being freed for the runs that have a claim.
            let unclaimed = |request| self.backlog.runs_of(request).saturating_sub(self.backlog.claims_of(request));
            let runs = requests.flat_map(|request| repeat_n(request, unclaimed(request) as usize));
            for request in runs.take(most / want.stand_ins.len()) {
                if !(self.stays_within(&want, &spent) && admits(request, &want.kind.demand)) {
                    break;
                }
                self.spend(&want, &mut spent);
                want.runs += 1;
            }
            wants.extend((want.runs > 0).then_some(want));
        }
        share_out(&wants, most)
    }

    /// Those that fit no present host come last, since some of them would fit no host at all.
    fn wants(&self) -> impl Iterator<Item = Want> {
        let mut wants = self.fronts().into_iter().filter_map(|(queue, first, bucket)| self.want(queue, first, bucket));
        let mut last = VecDeque::new();
        from_fn(move || {
            for want in wants.by_ref() {
                if !want.fits_no_host {
                    return Some(want);
                }
                last.push_back(want);
            }
            last.pop_front()
        })
    }

    /// The buckets to look at, by queue priority. Queues give one each in turn, so that a long one hides no other.
    fn fronts(&self) -> Vec<(&Queue, RequestId, BucketId)> {
        let mut queues = Vec::from_iter(self.backlog.buckets().queues().filter_map(|name| self.queue(name)));
        queues.sort_by_key(|queue| (Reverse(queue.priority), &queue.name));
        let mut turns = VecDeque::from_iter(queues.iter().map(|queue| self.front_of(queue)).enumerate());
        let mut fronts = Vec::new();
        while fronts.len() < LOOKAHEAD
            && let Some((rank, mut rest)) = turns.pop_front()
        {
            if let Some((turn, bucket)) = rest.next() {
                fronts.push((rank, turn.request, bucket));
                turns.push_back((rank, rest));
            }
        }
        fronts.sort_by_key(|(rank, ..)| *rank);
        fronts.into_iter().map(|(rank, first, bucket)| (queues[rank], first, bucket)).collect()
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

    fn want(&self, queue: &Queue, first: RequestId, bucket: BucketId) -> Option<Want> {
        let kind = self.backlog.buckets().kind(bucket)?;
        // The search for hosts costs most, so it comes after what rules out many buckets alike.
        if self.window_or_cap(queue, &kind).is_some() {
            return None;
        }
        let (stand_ins, view) = (self.stand_ins_for(queue, &kind.demand)?, self.view_of(first, &kind));
        let wait = self.choose_hosts_in(&kind, view).err()?;
        if !self.is_for_lack_of_hosts(&wait, &kind, &view) || self.is_barred_from_all_hosts(queue, &kind, view) {
            return None;
        }
        let (caps, fits_no_host) = (self.caps_on_new_hosts(queue, &kind.demand), wait.reason() == Reason::NoHostFits);
        Some(Want { bucket, kind, fits_no_host, caps, stand_ins, runs: 0 })
    }

    fn is_for_lack_of_hosts(&self, wait: &Wait, kind: &Kind, view: &View) -> bool {
        match wait.reason() {
            Reason::HostsFull => true,
            Reason::HostsBusy => *wait != Wait::LoadUnknown,
            Reason::NoHostFits => *wait != Wait::NoPodToJoin,
            // What is reserved may be room within a cap.
            Reason::Reserved => self.shortfalls(kind, view).is_empty(),
            // One such host gives these reasons, though all the others are full.
            _ => matches!(wait, Wait::HostWindow | Wait::HostLimit(_)),
        }
    }

    /// If so, a new host would bar it too.
    fn is_barred_from_all_hosts(&self, queue: &Queue, kind: &Kind, view: View) -> bool {
        let shape = &kind.demand.shape;
        let (hosts, applicant) =
            (self.candidates(queue, &shape.constraints), self.applicant_alone(queue, kind, shape, view));
        !hosts.all.is_empty() && hosts.all.iter().all(|candidate| applicant.is_barred(&self.hosts[candidate.host]))
    }

    fn caps_on_new_hosts(&self, queue: &Queue, demand: &Demand) -> Vec<Cap> {
        let hosts = self.candidates(queue, &demand.shape.constraints);
        let hosts = || hosts.all.iter().map(|candidate| &self.hosts[candidate.host]);
        let can_grow = |name: &_| self.groups.get(name).and_then(|group| self.new_members(group)).is_some();
        let growing = || queue.host_groups.iter().map(|(group, _)| group).filter(|group| can_grow(*group));
        // A limit on all the hosts that it can use, or on all the groups that can grow, would cover a new one too.
        let covers_all = |applying: &&Applying| {
            let lists_all = || growing().all(|group| applying.limit.host_groups.contains(group));
            let covers_present = || hosts().next().is_some() && hosts().all(|host| applying.cap(Some(host)).is_some());
            applying.limit.depends_on_host()
                && !applying.limit.per.contains(&Consumer::Host)
                && ((!queue.host_groups.is_empty() && lists_all()) || covers_present())
        };
        let mut caps = self.caps_on(&demand.charge(0), None);
        caps.extend(self.limits_on(&queue.name, &demand.payer).iter().filter(covers_all).map(Applying::shared_cap));
        caps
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
    // Gangs are numbered among those of their size of pod, so that others come and go without renaming them.
    let (mut all, mut gangs) = (Vec::new(), HashMap::<&Resources, u32>::default());
    for round in 0..wants.iter().map(|want| want.runs).max().unwrap_or(0) {
        for want in wants.iter().filter(|want| round < want.runs) {
            if all.len() + want.stand_ins.len() <= most {
                let sizes = || want.stand_ins.iter().filter(|one| one.gang.is_some()).map(|one| &one.requests);
                let number = sizes().filter_map(|size| gangs.get(size)).max().map_or(0, |last| last + 1);
                gangs.extend(sizes().map(|size| (size, number)));
                all.extend(
                    want.stand_ins.iter().map(|one| StandIn { gang: one.gang.and(Some(number)), ..one.clone() }),
                );
            }
        }
    }
    all
}
