//! The states of a cluster that the manual's transcripts show.

use serde_json::json;

use crate::{
    harness::manifest::{job, pod},
    simulation::{Cluster, GIB, Kind, SimulatedAgent},
};

/// Returns the agents that must live on while the block runs.
pub fn set(name: &str, cluster: &Cluster) -> Vec<SimulatedAgent> {
    match name {
        "busy-host" => return vec![busy_host(cluster)],
        "finished-job" => {
            cluster.api.create(job("finished"));
            cluster.complete("finished");
        }
        "spark-drivers" => spark_drivers(cluster),
        _ => panic!("there is no scene named {name}"),
    }
    Vec::new()
}

/// The job `align` waits, since one host is short of memory and the other of CPUs.
fn busy_host(cluster: &Cluster) -> SimulatedAgent {
    let agent = SimulatedAgent::start(cluster, "node01", &[("mem", 9.2 * GIB)]);
    let spec = json!({"nodeSelector": null, "hosts": ["node01"], "loadSched": {"mem": "10Gi"}});
    cluster.api.patch_spec(Kind::HostGroup, "compute", spec);
    cluster.await_tainted_nodes(1);
    cluster.api.create(job("large").cpu("15"));
    cluster.run("large");
    cluster.api.create(job("align").cpu("4"));
    cluster.await_waiting("align", "HostsBusy");
    agent
}

/// The pods of four Spark applications, of which two run.
fn spark_drivers(cluster: &Cluster) {
    let submit = |name: &str, role| {
        let manifest = pod(name).label("sluice.dev/queue", "spark").label("spark-role", role).cpu("500m");
        cluster.api.create(manifest);
    };
    let drivers = ["1-87c671a2e6ee2985", "2-6cc879a2e6ee29a9", "3-f9c319a2e6ee29bd", "5-93ef13a2e6ee297c"];
    let drivers = drivers.map(|application| format!("pi-{application}-driver"));
    for (number, driver) in drivers[..2].iter().enumerate() {
        for (name, role) in [(driver, "driver"), (&format!("pythonpi-{number}-exec-1"), "executor")] {
            submit(name, role);
            cluster.kubelet.start(&cluster.await_bound(name));
        }
    }
    for name in &drivers[2..] {
        submit(name, "driver");
        cluster.await_unscheduled(name, "AMLimit");
    }
}
