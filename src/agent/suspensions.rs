//! Which of this node's pods are to be frozen, as the API server has it.

use std::{collections::BTreeSet, convert::Infallible, pin::pin, time::Duration};

use futures::StreamExt;
use k8s_openapi::api::core::v1::Pod;
use kube::{
    Api, Client,
    runtime::{
        WatchStreamExt,
        watcher::{self, Event},
    },
};
use serde::Deserialize;

use crate::{
    api::{freezing::SUSPENDED_LABEL, keys::SCHEDULER_NAME, object::Object},
    model::{names::HostName, task::Uid},
};

const REPEAT_EVERY: Duration = Duration::from_secs(2);

/// Also how long a dead connection can go unnoticed, and so keep a deleted pod frozen.
const WATCH_SECONDS: u32 = 60;

/// Hands `apply` the pods to keep frozen: when they change, and again every so often.
///
/// It waits for the first complete list, so that an agent that restarts does not thaw what is still suspended. While
/// the API server cannot be reached, the last answer stands.
pub async fn follow(client: Client, node: &HostName, mut apply: impl FnMut(&BTreeSet<Uid>)) -> Infallible {
    let config = watcher::Config::default()
        .labels(SUSPENDED_LABEL)
        .fields(&format!("spec.nodeName={node}"))
        .timeout(WATCH_SECONDS);
    let mut events = pin!(watcher::watcher(Api::<Object<Pod>>::all(client), config).default_backoff());
    let mut suspensions = Suspensions::default();
    loop {
        tokio::select! {
            Some(event) = events.next() => match event {
                Ok(event) => suspensions.note(event),
                Err(error) => tracing::warn!(%error, "cannot watch this node's pods"),
            },
            () = tokio::time::sleep(REPEAT_EVERY) => {}
        }
        if let Some(pods) = &suspensions.current {
            apply(pods);
        }
    }
}

#[derive(Default)]
struct Suspensions {
    current: Option<BTreeSet<Uid>>,
    being_listed: BTreeSet<Uid>,
}

impl Suspensions {
    fn note(&mut self, event: Event<Object<Pod>>) {
        match event {
            Event::Init => self.being_listed.clear(),
            Event::InitApply(pod) => self.being_listed.extend(is_to_be_frozen(&pod).then(|| pod.uid())),
            Event::InitDone => self.current = Some(std::mem::take(&mut self.being_listed)),
            Event::Apply(pod) if is_to_be_frozen(&pod) => _ = self.current.get_or_insert_default().insert(pod.uid()),
            // To a watch by label, a pod that loses the label is deleted.
            Event::Apply(pod) | Event::Delete(pod) => _ = self.current.get_or_insert_default().remove(&pod.uid()),
        }
    }
}

fn is_to_be_frozen(pod: &Object<Pod>) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Spec {
        scheduler_name: String,
    }
    #[derive(Deserialize)]
    struct Status {
        phase: Option<String>,
    }
    pod.label(SUSPENDED_LABEL).is_some()
        && pod.metadata.deletion_timestamp.is_none()
        && pod.spec().is_ok_and(|spec: Spec| spec.scheduler_name == SCHEDULER_NAME)
        // A container that is started in a frozen cgroup hangs until the kubelet gives up, which fails the pod.
        && pod.status().is_ok_and(|status: Status| status.phase.as_deref() == Some("Running"))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use uuid::Uuid;

    use super::*;

    fn pod_with(number: u128, change: impl FnOnce(&mut Value)) -> Object<Pod> {
        let mut pod = json!({
            "metadata": {"uid": Uuid::from_u128(number), "labels": {SUSPENDED_LABEL: "user"}},
            "spec": {"schedulerName": "sluice"},
            "status": {"phase": "Running"},
        });
        change(&mut pod);
        serde_json::from_str(&pod.to_string()).unwrap()
    }

    fn pod(number: u128) -> Object<Pod> {
        pod_with(number, |_| {})
    }

    fn after(suspensions: &mut Suspensions, events: impl IntoIterator<Item = Event<Object<Pod>>>) -> Option<Vec<u128>> {
        events.into_iter().for_each(|event| suspensions.note(event));
        Some(suspensions.current.as_ref()?.iter().map(|uid| uid.0.as_u128()).collect())
    }

    #[test]
    fn only_a_labelled_running_pod_of_sluices_is_to_be_frozen() {
        let changes: [fn(&mut Value); _] = [
            |pod| pod["metadata"]["labels"] = json!({}),
            |pod| pod["metadata"]["deletionTimestamp"] = json!("2030-01-01T00:00:00Z"),
            |pod| pod["spec"]["schedulerName"] = json!("default-scheduler"),
            |pod| pod["status"]["phase"] = json!("Pending"),
            |pod| pod["status"]["phase"] = json!("Succeeded"),
            |pod| pod["status"]["phase"] = json!("Failed"),
        ];
        for change in changes {
            let mut suspensions = Suspensions::default();
            let list = [Event::Init, Event::InitApply(pod(1)), Event::InitApply(pod_with(2, change)), Event::InitDone];
            assert_eq!(after(&mut suspensions, list), Some(vec![1]));
            assert_eq!(after(&mut suspensions, [Event::Apply(pod_with(1, change))]), Some(vec![]));
        }
    }

    #[test]
    fn a_pod_that_is_removed_without_notice_is_dropped() {
        let mut suspensions = Suspensions::default();
        let events = [Event::Init, Event::InitDone, Event::Apply(pod(1)), Event::Apply(pod(2)), Event::Delete(pod(1))];
        assert_eq!(after(&mut suspensions, events), Some(vec![2]));
    }

    #[test]
    fn a_list_counts_only_once_it_is_complete() {
        let mut suspensions = Suspensions::default();
        assert_eq!(after(&mut suspensions, [Event::Init, Event::InitApply(pod(1))]), None);
        assert_eq!(after(&mut suspensions, [Event::InitDone]), Some(vec![1]));
        assert_eq!(after(&mut suspensions, [Event::Init, Event::InitApply(pod(2))]), Some(vec![1]));
        assert_eq!(after(&mut suspensions, [Event::Init, Event::InitApply(pod(3)), Event::InitDone]), Some(vec![3]));
    }
}
