//! Telling waiting requests why they wait. A new one is told at once, and the others are reviewed in turn.

use foldhash::HashMap;

use super::{
    Decision, Scheduler,
    buckets::BucketId,
    kind::Kind,
    view::{View, When},
};
use crate::model::{task::RequestId, wait::Wait};

/// Beyond this many, the reasons worked out for buckets that the pass skipped are dropped.
const REMEMBERED_REASONS: usize = 4096;

#[derive(Clone, Default)]
pub struct Reasons {
    /// Of the buckets that the last pass came to.
    verdicts: HashMap<BucketId, Verdict>,
    /// Of some that it skipped, or `None` for one that would not be refused.
    skipped: HashMap<BucketId, Option<Wait>>,
    told_in_pass: usize,
    /// The number of the request that was last reviewed, and how many have not been since the last pass.
    reviewed: usize,
    unreviewed: usize,
}

#[derive(Clone)]
struct Verdict {
    wait: Wait,
    reservations_ahead: usize,
}

impl Reasons {
    pub fn begin_pass(&mut self, waiting: usize) {
        self.verdicts.clear();
        self.skipped.clear();
        (self.told_in_pass, self.unreviewed) = (0, waiting);
    }

    pub fn has_verdict(&self, bucket: BucketId) -> bool {
        self.verdicts.contains_key(&bucket)
    }
}

impl Scheduler {
    /// Whether another cycle may bring some request's reason up to date, though nothing more changes.
    pub fn has_reasons_to_review(&self) -> bool {
        self.reasons.unreviewed > 0
    }

    /// As it was when the request had its turn.
    pub(super) fn view_of(&self, request: RequestId, kind: &Kind) -> View<'static> {
        let view = self.view(&kind.demand, When::Now);
        let verdict = self.backlog.bucket(request).and_then(|bucket| self.reasons.verdicts.get(&bucket));
        View {
            reservations: verdict.map_or(view.reservations, |it| it.reservations_ahead.min(view.reservations)),
            ..view
        }
    }

    pub(super) fn give_verdict(&mut self, bucket: BucketId, wait: Wait, ahead: usize, decisions: &mut Vec<Decision>) {
        let left = if self.is_forecast { 0 } else { self.settings.effort.reviews - self.reasons.told_in_pass };
        for turn in Vec::from_iter(self.backlog.buckets().turns_in(bucket).take(left)) {
            self.reasons.told_in_pass += 1;
            decisions.extend(self.backlog.tell(turn.request, &wait));
        }
        self.reasons.verdicts.insert(bucket, Verdict { wait, reservations_ahead: ahead });
    }

    pub(super) fn review_reasons(&mut self) -> Vec<Decision> {
        let mut due = self.backlog.take_untold();
        let Reasons { reviewed, unreviewed, .. } = &mut self.reasons;
        *unreviewed = self.backlog.len().min(*unreviewed);
        for _ in 0..self.settings.effort.reviews.min(*unreviewed) {
            (*reviewed, *unreviewed) = ((*reviewed + 1) % self.backlog.len(), *unreviewed - 1);
            due.extend(self.backlog.numbered(*reviewed));
        }
        let mut skipped = std::mem::take(&mut self.reasons.skipped);
        let tell = |request| {
            if skipped.len() > REMEMBERED_REASONS {
                skipped.clear();
            }
            let bucket = self.backlog.bucket(request)?;
            let wait = match self.reasons.verdicts.get(&bucket) {
                Some(verdict) => &verdict.wait,
                None => {
                    let refusal = || self.choose_hosts(&self.backlog.buckets().kind(bucket)?).err();
                    skipped.entry(bucket).or_insert_with(refusal).as_ref()?
                }
            };
            self.capped.note(&self.backlog, request, wait);
            self.backlog.tell(request, wait)
        };
        let told = due.into_iter().filter_map(tell).collect();
        self.reasons.skipped = skipped;
        told
    }
}
