//! The cluster's own record: every write to etcd, in order, from its first revision.
//!
//! It passes through neither the proxy nor the API server. Should etcd ever drop the watch, `etcdctl` ends.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    thread::{self, JoinHandle},
};

use serde_json::Value;
use strum::EnumString;

use crate::simulation::{ControlPlane, NAMESPACE};

/// As etcd's keys name them.
#[derive(Clone, Copy, Debug, PartialEq, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Resource {
    BatchJobs,
    Pods,
    #[strum(serialize = "minions")]
    Nodes,
    Queues,
    #[strum(serialize = "resourcequotas")]
    Quotas,
}

#[derive(Clone, Debug)]
pub struct Change {
    pub resource: Resource,
    /// `NAMESPACE/NAME`, or `NAME` outside namespaces.
    pub name: String,
    /// `None` once it is gone.
    pub object: Option<Value>,
}

pub struct Record {
    etcdctl: Child,
    reader: JoinHandle<()>,
}

impl Record {
    pub fn follow(control_plane: &ControlPlane, mut observe: impl FnMut(Change) + Send + 'static) -> Self {
        let mut command = control_plane.etcdctl();
        let mut etcdctl =
            command.args(["watch", "--prefix", "--rev=1", "/registry/"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(etcdctl.stdout.take().unwrap()).lines().map_while(Result::ok);
        // Each write is a line with its verb, one with its key, and one with its value.
        let reader = thread::spawn(move || {
            while let Some(verb) = lines.find(|line| line == "PUT" || line == "DELETE")
                && let Some((key, value)) = lines.next().zip(lines.next())
            {
                if let Some((resource, name)) = read_key(&key) {
                    let object = (verb == "PUT").then(|| serde_json::from_str(&value).unwrap());
                    observe(Change { resource, name: name.into(), object });
                }
            }
        });
        Self { etcdctl, reader }
    }

    pub fn is_unbroken(&self) -> bool {
        !self.reader.is_finished()
    }
}

/// Leaves out the agents' pods.
fn read_key(key: &str) -> Option<(Resource, &str)> {
    let (resource, name) = key.strip_prefix("/registry/")?.trim_start_matches("sluice.dev/").split_once('/')?;
    (!name.starts_with(&format!("{NAMESPACE}/agent-"))).then_some((resource.parse().ok()?, name))
}

impl Drop for Record {
    fn drop(&mut self) {
        self.etcdctl.kill().unwrap();
        self.etcdctl.wait().unwrap();
    }
}
