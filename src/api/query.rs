//! The operator's read-only query API: where to find it, and what it answers.

use serde::{Deserialize, Serialize};

/// On the Lease: the leader's [`Endpoint`].
pub const ENDPOINT_ANNOTATION: &str = "sluice.dev/query";
/// Carries the Lease's holder identity. Only someone who may read the Lease knows it.
pub const HOLDER_HEADER: &str = "sluice-holder";

/// Answers with a list of [`HostReport`](crate::model::report::HostReport).
pub const HOSTS_PATH: &str = "/hosts";
/// Followed by the uid of a job or pod. Answers with an [`Explanation`](crate::model::report::Explanation), or null.
pub const WHY_PATH: &str = "/why/";
/// The same, but it spends seconds on the start if need be.
pub const PATIENT_WHY_PATH: &str = "/patient-why/";
/// Followed by uids with commas between. Answers with a list of the same, but with no position or start.
pub const CAUSES_PATH: &str = "/causes/";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Endpoint {
    /// A loopback port.
    pub port: u16,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// A pod in the Lease's namespace.
    Pod(String),
    /// A machine outside the cluster, by its host name.
    Machine(String),
}
