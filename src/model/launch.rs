//! What the runner in a `command` job's pod is given, and what it reports.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::chunk::Journal;

/// Holds the [`Launch`], as JSON.
pub const LAUNCH_VARIABLE: &str = "SLUICE_LAUNCH";
pub const HOST_VARIABLE: &str = "SLUICE_HOST";
/// An empty volume, for the runner's binary, the script and the scratch directory.
pub const RUNNER_DIRECTORY: &str = "/.sluice";
pub const PRIVATE_DIRECTORY: &str = "/.sluice-private";
/// The keys of a job's Secret, in the order of [`Private::parts`].
pub const PRIVATE_KEYS: [&str; 3] = ["salt", "environment", "script"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub command: String,
    /// `None` for a scratch directory.
    pub directory: Option<String>,
    pub input: Option<String>,
    pub output: Option<Redirect>,
    pub error: Option<Redirect>,
    pub pre_exec: Option<String>,
    pub post_exec: Option<String>,
    pub private_digest: Option<String>,
    pub first_task_only: bool,
    /// On each host.
    pub slots: u32,
    pub run_limit_seconds: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Redirect {
    pub path: String,
    pub overwrite: bool,
}

/// What may hold tokens, and so is kept out of the job.
#[derive(Default)]
pub struct Private {
    /// Keeps the digest from confirming a guess.
    pub salt: Vec<u8>,
    /// `NAME=value`, each followed by a zero byte.
    pub environment: Vec<u8>,
    pub script: Vec<u8>,
}

impl Private {
    pub fn parts(&self) -> [&[u8]; 3] {
        [&self.salt, &self.environment, &self.script]
    }

    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        self.parts().iter().for_each(|part| hasher.update(Sha256::digest(part)));
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// The runner's termination message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Report {
    Ran(Usage),
    /// Something is not as it should be on this host, such as the working directory.
    CannotStart(String),
    /// The job's own input or output file.
    CannotOpen(String),
    PreExecFailed(i32),
    Chunk(Journal),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub cpu_millis: i64,
    pub peak_memory: i64,
    pub wall_millis: Option<u64>,
}

/// Fills in `%J` and `%I`.
pub fn expand(path: &str, id: &str, index: &str) -> String {
    path.replace("%J", id).replace("%I", index)
}
