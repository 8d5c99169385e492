//! Binding pods that exist before they have a host.

use std::{sync::Arc, time::Duration};

use serde_json::json;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
    guests::Guest,
    pods::PodEntry,
};
use crate::{
    api::{
        keys::CHARGE_ANNOTATION,
        object::stored_time,
        pod::{Needs, PodFacts, Terms},
    },
    model::{
        names::HostName,
        task::{Demand, Uid},
        time::Time,
        wait::Wait,
    },
    operator::{client::Failure, outbox::Lane},
};

const RETRY_REFUSED_AFTER: Duration = Duration::from_secs(10);

pub struct Unbound {
    pub booking: Option<Booking>,
    /// The API server's words, and when to try again.
    pub refused: Option<(Arc<str>, Time)>,
    /// Unused while the pod belongs to a BatchJob.
    pub guest: Guest,
}

pub struct Booking {
    host: HostName,
    demand: Demand,
    terms: Terms,
    /// From then on, only the pod itself can tell that the room is not taken.
    sent: bool,
}

impl Unbound {
    pub fn new(pod: &PodFacts) -> Self {
        Self { booking: None, refused: None, guest: Guest::new(pod) }
    }

    /// Whether a Binding would be accepted.
    pub fn check(&self, needs: &Needs, now: Time) -> Result<(), Wait> {
        match (&needs.gate, &self.refused) {
            (Some(gate), _) => Err(Wait::Gated(gate.clone())),
            (_, Some((message, until))) if *until > now => Err(Wait::PodRefused(message.clone())),
            _ => Ok(()),
        }
    }
}

impl PodEntry {
    /// Whether it is certain that it has no host, and it can still be given one.
    pub fn is_unplaced(&self) -> bool {
        self.unbound.as_ref().is_some_and(|unbound| unbound.booking.as_ref().is_none_or(|booking| !booking.sent))
    }
}

impl Controller {
    /// Has a pod bound where its room is booked.
    pub(super) fn bind(&mut self, uid: Uid, host: HostName, demand: Demand, terms: Terms) {
        if let Some(unbound) = self.pods.get_mut(&uid).and_then(|pod| pod.unbound.as_mut()) {
            unbound.booking = Some(Booking { host, demand, terms, sent: false });
            self.ask_for(Chore::BindPod(uid), Lane::Dispatch);
        }
    }

    pub(super) fn bind_pod(&mut self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get_mut(&uid)?;
        let (path, booking) = (pod.path().join("binding"), pod.unbound.as_mut()?.booking.as_mut()?);
        if !booking.sent && !self.scheduler.still_suits(&booking.host, &booking.demand) {
            self.cancel_binding(uid, None);
            return None;
        }
        booking.sent = true;
        let terms = Terms { bound: Some(stored_time(self.now)), ..booking.terms.clone() };
        let binding = json!({
            "apiVersion": "v1",
            "kind": "Binding",
            "metadata": {"name": pod.facts.name, "uid": uid, "annotations": {CHARGE_ANNOTATION: terms.annotation()}},
            "target": {"kind": "Node", "name": booking.host},
        });
        tracing::info!(namespace = %pod.facts.namespace, pod = pod.facts.name, queue = %terms.queue, host = %booking.host, "binding");
        let (client, placements) = (self.client.clone(), self.metrics.placements.clone());
        let refusal = async move {
            match client.post(&path, &binding).await.inspect(|()| placements.inc()) {
                // It is bound already, or on its way out. The watch will say which.
                Err(failure) if failure.has_code(409) || failure.has_code(404) => Ok(None),
                Err(Failure::Refused(status)) => Ok(Some(status.message)),
                sent => sent.map(|()| None),
            }
        };
        request(refusal, move |controller, refusal| {
            if refusal.is_some() {
                controller.cancel_binding(uid, refusal);
            }
        })
    }

    fn cancel_binding(&mut self, uid: Uid, refusal: Option<String>) {
        let Some(pod) = self.pods.get_mut(&uid) else { return };
        let (task, Some(unbound)) = (pod.task_id(), &mut pod.unbound) else { return };
        (unbound.booking, unbound.guest.host) = (None, None);
        unbound.refused = refusal.map(|message| (message.into(), self.now + RETRY_REFUSED_AFTER));
        self.unbook_task(task);
        self.timers.set(Subject::Pod(uid), self.now);
    }
}
