//! How the operator asks a node's agent to freeze a pod, and learns that it has.

use serde::{Deserialize, Serialize};
use strum::EnumString;

use crate::model::task::Uid;

/// On a pod: keep it frozen for as long as this label is there. Its value is a [`Suspender`].
pub const SUSPENDED_LABEL: &str = "sluice.dev/suspended";

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, Serialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Suspender {
    User,
    Load,
    Window,
}

/// On the agent's port. Answers with [`Frozen`].
pub const FROZEN_PATH: &str = "/frozen";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frozen {
    /// Whether this agent may freeze pods at all.
    pub enabled: bool,
    /// The suspended pods whose every process the kernel reports as stopped.
    pub pods: Vec<Uid>,
}
