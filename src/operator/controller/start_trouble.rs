//! Why a pod does not start. A missing Secret or a failing mount shows only in its events.

use std::time::Duration;

use k8s_openapi::api::core::v1::Event;
use kube::core::ObjectList;

use super::{
    Controller, Subject,
    chores::{Chore, Request, request},
};
use crate::{
    model::task::Uid,
    operator::{client::Path, outbox::Lane},
};

/// How long a pod may take to start before its events are read, and the longest pause between two readings.
const EVENTS_AFTER: Duration = Duration::from_secs(4);
const EVENTS_EVERY: Duration = Duration::from_secs(30);

impl Controller {
    /// The kubelet's cause. The `watcher` is looked at again when more may be known.
    pub(super) fn start_trouble(&mut self, uid: Uid, watcher: Subject) -> Option<String> {
        let pod = self.pods.get_mut(&uid)?;
        let progress = &pod.facts.progress;
        if progress.preparing && progress.stuck.is_none() && pod.facts.host.is_some() {
            let due = pod.next_event_check.get_or_insert(self.now + EVENTS_AFTER);
            if *due <= self.now {
                *due = self.now + self.now.since(pod.facts.created).clamp(EVENTS_AFTER, EVENTS_EVERY);
                self.outbox.push(Chore::ReadEvents(uid), Lane::Routine, self.now);
            }
            self.timers.set(watcher, *due);
        }
        let warning = pod.warning.as_ref().filter(|_| progress.preparing);
        progress.stuck.as_ref().or(warning).filter(|_| !progress.over).cloned()
    }

    pub(super) fn read_events(&self, uid: Uid) -> Option<Request> {
        let pod = self.pods.get(&uid).filter(|pod| pod.facts.progress.preparing)?;
        let (client, path) = (self.client.clone(), Path::all::<Event>(Some(pod.facts.namespace.as_str())));
        let query = format!("fieldSelector=involvedObject.uid%3D{}", uid.0);
        request(async move { client.get::<ObjectList<Event>>(&path, &query).await }, move |controller, events| {
            // Versions order the events whatever the node's clock says.
            let version = |event: &Event| {
                event.metadata.resource_version.as_deref().and_then(|version| version.parse::<u64>().ok())
            };
            let latest = events
                .into_iter()
                .flatten()
                .max_by_key(version)
                .filter(|event| event.type_.as_deref() == Some("Warning"));
            if let Some(pod) = controller.pods.get_mut(&uid) {
                pod.warning = latest.map(|event| {
                    format!("{}: {}", event.reason.unwrap_or_default(), event.message.unwrap_or_default())
                });
                controller.dirty_pods.insert(uid);
            }
        })
    }
}
