//! Watches, turned into a plain series of changes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    pin::pin,
};

use futures::StreamExt;
use kube::{
    Api, Resource,
    runtime::{
        WatchStreamExt,
        watcher::{self, Event},
    },
};

use super::{controller::Controller, driver::Handle};
use crate::{
    api::object::Object,
    model::{names::Namespace, task::Uid},
};

pub enum Change<K> {
    Applied(Box<Object<K>>),
    Deleted { uid: Uid, namespace: Namespace, name: String },
}

impl<K> Change<K> {
    /// Keeps what `read` makes of each object, by namespace and name. Returns the namespace.
    pub fn file_in<T>(
        self,
        files: &mut HashMap<Namespace, BTreeMap<String, T>>,
        read: fn(&Object<K>) -> T,
    ) -> Namespace {
        match self {
            Self::Applied(object) => {
                files.entry(object.namespace()).or_default().insert(object.name().into(), read(&object));
                object.namespace()
            }
            Self::Deleted { namespace, name, .. } => {
                if files.get_mut(&namespace).is_some_and(|file| file.remove(&name).is_some() && file.is_empty()) {
                    files.remove(&namespace);
                }
                namespace
            }
        }
    }
}

/// Hands every change to objects of one kind to `apply`, for ever.
pub async fn watch<K>(api: Api<Object<K>>, handle: Handle, apply: fn(&mut Controller, Change<K>))
where
    K: Resource<DynamicType = ()> + 'static,
{
    let mut events = pin!(watcher::watcher(api, watcher::Config::default()).default_backoff());
    let mut known = Known::default();
    let mut synced = false;
    while let Some(event) = events.next().await {
        let Ok(event) = event.inspect_err(|error| tracing::warn!(kind = %K::kind(&()), %error, "watch failed")) else {
            continue;
        };
        let listed = matches!(event, Event::InitDone);
        for change in known.changes(event) {
            handle.send(move |controller| apply(controller, change)).await;
        }
        if listed && !std::mem::replace(&mut synced, true) {
            handle.send(Controller::watch_synced).await;
        }
    }
}

/// A watch that had to list again says nothing of what vanished meanwhile, so we remember what there was.
#[derive(Default)]
struct Known {
    uids: HashMap<(Namespace, String), Uid>,
    not_listed_again: HashSet<Uid>,
}

impl Known {
    fn changes<K>(&mut self, event: Event<Object<K>>) -> Vec<Change<K>> {
        let deleted = |((namespace, name), uid)| Change::Deleted { uid, namespace, name };
        let key = |object: &Object<K>| (object.namespace(), object.name().to_owned());
        match event {
            Event::Init => {
                self.not_listed_again = self.uids.values().copied().collect();
                Vec::new()
            }
            Event::Apply(object) | Event::InitApply(object) => {
                let uid = object.uid();
                self.not_listed_again.remove(&uid);
                let replaced = self
                    .uids
                    .insert(key(&object), uid)
                    .filter(|old| *old != uid)
                    .map(|old| deleted((key(&object), old)));
                replaced.into_iter().chain([Change::Applied(Box::new(object))]).collect()
            }
            Event::Delete(object) => self.uids.remove_entry(&key(&object)).into_iter().map(deleted).collect(),
            Event::InitDone => {
                let vanished = std::mem::take(&mut self.not_listed_again);
                self.uids.extract_if(|_, uid| vanished.contains(uid)).map(deleted).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Node;

    use super::*;

    fn node(name: &str, uid: u128) -> Object<Node> {
        let uid = uuid::Uuid::from_u128(uid);
        serde_json::from_str(&format!(r#"{{"metadata": {{"name": "{name}", "uid": "{uid}"}}}}"#)).unwrap()
    }

    #[test]
    fn listing_again_reports_what_vanished_and_names_that_were_reused() {
        let mut known = Known::default();
        for (name, uid) in [("kept", 1), ("reused", 2), ("gone", 3)] {
            known.changes(Event::Apply(node(name, uid)));
        }
        let again =
            [Event::Init, Event::InitApply(node("kept", 1)), Event::InitApply(node("reused", 4)), Event::InitDone];
        let changes = again.into_iter().flat_map(|event| known.changes(event)).map(|change| match change {
            Change::Applied(node) => format!("+{}", node.uid().0.as_u128()),
            Change::Deleted { uid, .. } => format!("-{}", uid.0.as_u128()),
        });
        assert_eq!(changes.collect::<Vec<_>>(), ["+1", "-2", "+4", "-3"]);
    }
}
