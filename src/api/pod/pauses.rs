//! How long a pod has been suspended. It travels on the pod, so that a new leader counts its run time alike.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::model::time::Time;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Pauses {
    /// Not counting the present pause.
    total_millis: u64,
    /// When that began, since the Unix epoch.
    #[serde(skip_serializing_if = "Option::is_none")]
    since_millis: Option<i64>,
    /// The load or the window that is behind it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Arc<str>>,
}

impl Pauses {
    pub fn since(&self) -> Option<Time> {
        self.since_millis.map(Time)
    }

    /// `None` during a pause.
    pub fn total(&self) -> Option<Duration> {
        self.since_millis.is_none().then(|| Duration::from_millis(self.total_millis))
    }

    pub fn set(&mut self, paused: bool, now: Time) {
        if paused {
            self.since_millis.get_or_insert(now.0);
        } else if let Some(since) = self.since_millis.take() {
            self.total_millis = self.total_millis.saturating_add(now.since(Time(since)).as_millis() as u64);
        }
    }
}
