//! What a pod's namespace adds to it: its labels, and the defaults of LimitRanges.

use std::collections::{BTreeMap, HashMap};

use k8s_openapi::api::core::v1::{self as core, LimitRange};

use super::Controller;
use crate::{api::pod::ContainerDefaults, model::names::Namespace, operator::watch::Change};

#[derive(Default)]
pub struct Namespaces {
    limit_ranges: HashMap<Namespace, BTreeMap<String, Vec<ContainerDefaults>>>,
}

impl Namespaces {
    pub fn defaults(&self, namespace: &Namespace) -> impl Iterator<Item = &ContainerDefaults> {
        self.limit_ranges.get(namespace).into_iter().flat_map(BTreeMap::values).flatten()
    }
}

impl Controller {
    pub(super) fn on_namespace(&mut self, change: Change<core::Namespace>) {
        match change {
            Change::Applied(namespace) => {
                let labels = namespace.metadata.labels.clone().unwrap_or_default();
                self.scheduler.set_namespace(namespace.name().into(), labels);
            }
            Change::Deleted { name, .. } => self.scheduler.remove_namespace(&name.as_str().into()),
        }
    }

    pub(super) fn on_limit_range(&mut self, change: Change<LimitRange>) {
        let namespace = change.file_in(&mut self.namespaces.limit_ranges, ContainerDefaults::all_of);
        if self.unsynced_watches == 0 {
            self.reconsider_waiting(|job| job.namespace == namespace);
        }
    }
}
