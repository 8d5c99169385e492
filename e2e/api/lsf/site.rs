//! Queues, hosts, limits and settings.

use std::fs;

use serde_json::json;

use super::{log_in, named};
use crate::{
    harness::{
        cli::SLUICE,
        command::assert_mentions,
        manifest::{host_group, policy, queue},
    },
    simulation::{Cluster, Proxy, SimulatedAgent},
};

#[test]
fn the_site_is_shown_and_administered_in_lsfs_terms() {
    let cluster = Cluster::start();
    cluster.add_node("calm", 4);
    cluster.add_node("loaded", 8);
    let _agent = SimulatedAgent::start(&cluster, "loaded", &[("r1m", 7.5)]);
    cluster.api.create(host_group("watched", json!({"hosts": ["loaded"], "loadSched": {"r1m": 3.5}})));
    cluster.api.create(host_group("quiet", json!({"hosts": ["calm"]})));
    cluster.api.create(queue("batch", json!({"default": true, "priority": 42, "maxCapacity": {"cpu": 10}})));
    let limits = json!({"each": {"per": ["user"], "max": {"cpu": 3}}});
    cluster.api.create(policy(json!({"limits": limits, "site": {"clusterName": "alpha", "unit": "GB"}})));
    let ((shell, directory), proxy) = (log_in(&cluster), Proxy::start(&cluster.api));
    let administrator = shell.through(proxy.kubeconfig());
    let _operator = cluster.start_operator(&["--load-interval=200ms"]);
    cluster.await_tainted_nodes(1);
    cluster.run(&named(&cluster, &shell.submit("bsub -n 2 true")));
    shell.submit("bsub -n 2 true");

    let closure = ["closed_Busy", "r1m was 7.5, past its threshold of 3.5"];
    for (line, shown) in [
        ("bqueues", &["batch 42 Open:Active 10 3 - - 2 1 1 0"][..]),
        ("bqueues -l batch", &["default queue", "maxCapacity: [cpu: 10]"]),
        ("bhosts", &["calm ok - 4 ", "loaded closed - 8 "]),
        ("bhosts -l watched", &closure),
        ("bmgroup", &["watched loaded"]),
        ("bmgroup Watched", &["watched loaded"]),
        ("bjobs -m Calm; bjobs -m Loaded", &[" ana RUN "]),
        ("bjobs -m quiet", &[" ana RUN "]),
        ("busers", &["ana - 3 4 2 2 0 0"]),
        ("blimits", &["each ana - - - - 2/3"]),
        ("blimits -json", &["\"LIMITS\": 1"]),
        ("bparams -a", &["DEFAULT_QUEUE = batch", "RESOURCE_RESERVE_PER_TASK = N"]),
        ("lshosts", &["loaded - - 1.0 8 256G"]),
        ("lsid", &["LSF 10.1", "My cluster name is alpha"]),
        ("lsclusters", &["SERVERS\nalpha ok "]),
        ("lsadmin showconf lim", &["LSF_UNIT_FOR_LIMITS = GB"]),
    ] {
        shell.await_words(line, shown);
    }
    administrator.await_words("bhosts -l loaded", &[closure[0], closure[1], "*7.5", "*3.5"]);
    administrator.await_words("bhosts -w calm", &["calm ok - 4 2 2"]);
    assert_mentions(administrator.words("lsload loaded"), &["loaded busy ", " 7.5 "]);
    assert_mentions(shell.run("lsload").stderr, &["sluice-query"]);

    shell.assert_fails("badmin qclose batch", 255, &["forbidden", "sluice-admin"]);
    administrator.output("badmin hclose -C 'new disk' calm && badmin qclose all && badmin qinact batch");
    shell.await_words("bhosts -l calm && bqueues", &["closed_Adm", "new disk", "Closed:Inact"]);
    shell.assert_fails("bsub true", 255, &["closed", "Job not submitted."]);
    administrator.output("badmin hopen all && badmin qopen batch && badmin qact batch");
    shell.await_words("bhosts && bqueues", &["calm ok", "Open:Active"]);

    // Snakemake finds the files by what badmin says, and dask and Nextflow by a variable.
    shell.output(&format!("{SLUICE} lsf-env lsf"));
    let shown = shell.output("badmin showconf mbd");
    let settings = Vec::from_iter(shown.lines().skip(1).map(|line| line.split_once(" = ").unwrap()));
    let read = |setting, below| {
        let (_, top) = settings.iter().find(|(name, _)| *name == setting).unwrap();
        fs::read_to_string(format!("{top}/{below}")).unwrap()
    };
    assert_mentions(read("LSF_CONFDIR", "lsbatch/alpha/configdir/lsb.params"), &["DEFAULT_QUEUE = batch"]);
    read("LSB_SHAREDIR", "alpha/logdir/lsb.events");
    assert_mentions(shell.output("cat $LSF_ENVDIR/lsf.conf"), &["LSF_UNIT_FOR_LIMITS=GB", "LSB_JOB_MEMLIMIT=Y"]);
    fs::write(directory.path().join("lsf/conf/lsf.conf"), "LSF_VERSION=10.1\n").unwrap();
    shell.assert_fails(&format!("{SLUICE} lsf-env lsf"), 1, &["lsf.conf is not Sluice's to replace"]);
}
