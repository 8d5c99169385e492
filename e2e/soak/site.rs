//! The cluster's hosts and limits.

use serde_json::json;

use crate::{
    harness::manifest::{container, host_group, policy, queue},
    simulation::{Cluster, SimulatedAgent},
};

pub const HOSTS: u32 = 6;
pub const HOST_CPUS: u32 = 8;
/// Each queue's cap in CPUs. Together they come to the whole cluster.
pub const WIDE: (&str, u32) = ("wide", 36);
pub const NARROW: (&str, u32) = ("narrow", 12);
/// A project with a limit in the Policy, and a namespace with a ResourceQuota, each in CPUs.
pub const PROJECT: (&str, u32) = ("limited", 8);
pub const METERED: (&str, u32) = ("metered", 6);
pub const LICENCE: (&str, u32) = ("solver", 4);
/// Unlike CPU and memory, this load index does not pace dispatch.
const INDEX: &str = "ls";

pub struct Site {
    agents: Vec<SimulatedAgent>,
}

impl Site {
    pub fn build(cluster: &Cluster) -> Self {
        cluster.add_namespace(METERED.0);
        cluster.add_profile("default", container("job", json!({})));
        let hard = format!("--hard=requests.cpu={}", METERED.1);
        cluster.kubectl.run(&["create", "quota", "cpus", "--namespace", METERED.0, &hard]).output();
        for (name, cpus) in [WIDE, NARROW] {
            cluster.api.create(queue(name, json!({"maxCapacity": {"cpu": cpus}, "ttlAfterFinished": "3s"})));
        }
        cluster.api.create(policy(json!({
            "limits": {"project": {"projects": [PROJECT.0], "max": {"cpu": PROJECT.1}}},
            "licences": {LICENCE.0: {"tokens": LICENCE.1}},
        })));
        cluster.api.create(host_group("all", json!({"nodeSelector": {}, "loadSched": {INDEX: 2}})));
        let add_host = |number| {
            let name = format!("node-{number}");
            cluster.add_node(&name, HOST_CPUS);
            SimulatedAgent::start(cluster, &name, &[(INDEX, 0.0)])
        };
        Self { agents: (0..HOSTS).map(add_host).collect() }
    }

    /// Puts these hosts past their threshold, and all others within it.
    pub fn overload(&self, hosts: &[u32]) {
        for (number, agent) in (0..).zip(&self.agents) {
            agent.report(INDEX, if hosts.contains(&number) { 5.0 } else { 0.0 });
        }
    }
}
