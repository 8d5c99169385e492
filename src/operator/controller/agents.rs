//! Finding the agents, and taking in what they report.

use super::Controller;
use crate::{
    api::{freezing::Frozen, pod::PodFacts},
    model::{names::HostName, task::Uid},
    operator::scrape::{Sample, Scraper},
};

impl Controller {
    pub(super) fn follow_agent(&mut self, pod: &PodFacts) {
        let ours = pod.namespace.as_str() == self.client.namespace() && !pod.progress.over;
        match pod.agent.filter(|_| ours).zip(pod.host.clone()) {
            Some((address, _)) if self.scrapers.get(&pod.uid).is_some_and(|scraper| scraper.address == address) => {}
            Some((address, host)) => {
                self.unheard.extend((self.unsynced_watches > 0).then(|| host.clone()));
                self.scrapers
                    .insert(pod.uid, Scraper::start(host, address, self.settings.load_interval, self.handle.clone()));
            }
            None => self.forget_agent(pod.uid),
        }
    }

    pub(super) fn forget_agent(&mut self, pod: Uid) {
        if let Some(scraper) = self.scrapers.remove(&pod) {
            self.on_frozen(&scraper.host, None);
        }
    }

    pub fn on_sample(&mut self, host: &HostName, sample: Sample) {
        self.summaries_outdated = true;
        self.scheduler.record_load(host, sample.load, self.now);
        if self.nodes.contains_key(host) && self.unheard.remove(host) && self.unheard.is_empty() {
            self.outbox.hold_routine_until(self.now);
        }
        if let (Some(clock), Some(entry)) = (sample.clock, self.nodes.get_mut(host)) {
            entry.has_agent = true;
            self.scheduler.record_skew(host, clock.seconds_ahead_of(self.now));
        }
    }

    pub fn on_frozen(&mut self, host: &HostName, frozen: Option<Frozen>) {
        if let Some(node) = self.nodes.get_mut(host).filter(|node| node.frozen != frozen) {
            node.frozen = frozen;
            self.mark_pods_on(host);
        }
    }
}
