//! Following and changing jobs.

use serde_json::json;

use super::{log_in, named};
use crate::{
    harness::{command::assert_mentions, manifest::queue},
    simulation::{Cluster, Kind, Proxy},
};

#[test]
fn jobs_are_explained_changed_reordered_held_requeued_and_accounted_for() {
    let cluster = Cluster::start();
    cluster.add_node("large", 2);
    cluster.add_node("small", 1);
    let ((shell, _directory), proxy) = (log_in(&cluster), Proxy::start(&cluster.api));
    cluster.api.create(queue("day", json!({"default": true})));
    cluster.api.create(queue("night", json!({"active": false})));
    let (administrator, _operator) = (shell.through(proxy.kubeconfig()), cluster.start_operator(&[]));
    let spec = |id: &str| cluster.api.get(Kind::BatchJob, &named(&cluster, id))["spec"].take();
    let await_stat =
        |id: &str, stat| shell.await_words(&format!("bjobs -o stat '{id}'"), &[&format!("STAT\n{stat}\n")]);

    let array = shell.submit("bsub -J 'map[1-3]%2' -m large -o 'out.%J.%I' true");
    let [first, second] = cluster.await_elements(&named(&cluster, &array), [1, 2]);
    cluster.kubelet.start(&first);
    cluster.kubelet.start(&second);
    let rows = "map[1] RUN large\nmap[2] RUN large\nmap[3] PEND -\n";
    shell.await_words(&format!("bjobs -o 'name stat exec_host' {array}"), &[rows]);
    assert_mentions(shell.output(&format!("bjobs -l '{array}[2]'")), &[&format!("<out.{array}.2>"), "on <large>"]);
    let after = shell.submit("bsub -w 'ended(\"ma*\")' -J reduce true");
    assert_eq!(spec(&after)["dependsOn"], format!("ended({array})"));
    shell.assert_fails("bsub -w 'done(other)' true", 255, &["other: No matching job found"]);
    shell.assert_fails("bsub -w 'done(0)' true", 255, &["0: No matching job found"]);
    shell.assert_fails("bmod -W 5 ' 0'", 255, &["Name one whole job"]);

    let [early, late] = [(); 2].map(|()| shell.submit("bsub -n 2 true"));
    let (candidate, other) = ("Candidate host pending reasons (1 of 2 hosts):", "Non-candidate host");
    let (key, full) = ("no open host has room for cpu 2;", "Host has too little cpu free: 1 host;");
    for (level, shown, left_out) in [
        ("-p0", &[key, full][..], candidate),
        ("-p1", &[key], full),
        ("-p2", &[candidate, full], other),
        ("-p3", &[candidate, other], "large"),
        ("-l", &["PENDING REASONS", key, "cpu free: large (0 of the 2 needed)"], "Started"),
    ] {
        let answer = administrator.output(&format!("bjobs {level} {late}"));
        assert_mentions(&answer, shown);
        assert!(!answer.contains(left_out), "{answer}");
    }
    assert_mentions(shell.output(&format!("bjobs -l {late}")), &["PENDING REASONS", key]);

    shell.output(&format!("bmod -M 2GB -W 10 -R 'rusage[mem=100]' {late} && bmod -Wn -R 'span[hosts=1]' {late}"));
    let changed = spec(&late);
    assert_eq!((&changed["resources"], &changed["runLimit"]), (&json!({"cpu": "2", "memory": "2Gi"}), &json!(null)));
    shell.assert_fails(&format!("bmod -J %3 {array}"), 255, &["limit cannot be changed"]);
    shell.assert_fails(&format!("bswitch mistyped {early}"), 255, &["No such queue"]);
    shell.assert_fails("bsub -q night -n 3 true", 255, &["Too many processors requested"]);
    shell.assert_fails(&format!("bmod -n 999 {late}"), 255, &["Too many processors requested"]);
    shell.assert_fails("bjobs -q mistyped", 255, &["No such queue"]);
    shell.assert_fails("bjobs -m mistyped", 255, &["mistyped"]);
    shell.output(&format!("bmod -app absent {early}"));
    shell.await_words(&format!("bjobs -l {early}"), &["no application profile absent"]);
    shell.output(&format!("bmod -app default {early} && bswitch night {early}"));
    shell.await_words("bjobs -p -q night", &["inactivated"]);
    assert!(!administrator.output(&format!("bjobs -p3 {early}")).contains("Host"), "no host is to blame");
    shell.output(&format!("bswitch day {early} && bstop {early}"));
    await_stat(&early, "PSUSP");
    shell.output(&format!("bresume {early}"));
    await_stat(&early, "PEND");
    shell.output(&format!("btop {late} && bbot {after}"));
    assert_eq!([&late, &after].map(|id| spec(id)["priority"].take()), [51, 49]);

    shell.output(&format!("bkill '{array}[3]'"));
    await_stat(&format!("{array}[3]"), "EXIT");
    shell.assert_fails(&format!("bwait -t 0.01 -w 'ended({array})'"), 255, &["not satisfied in time"]);
    cluster.kubelet.finish(&first, 0);
    cluster.kubelet.finish(&second, 4);
    shell.output(&format!("bwait -t 1 -w 'ended({array})'"));
    shell.assert_fails("bwait -t 1 -w 'done(map)'", 255, &["never satisfied"]);
    assert_eq!(shell.output(&format!("bjobs -noheader -o 'stat exit_code' '{array}[1-2]'")), "DONE -\nEXIT 4\n");
    assert_mentions(shell.words("bacct"), &["done jobs: 1 ", "exited jobs: 2\n"]);
    assert_mentions(shell.words("bhist -d"), &[&format!("\n{array}[2] ana map[2] ")]);

    let pod = cluster.run(&named(&cluster, &late));
    shell.assert_fails(&format!("bmod -W 5 {late}"), 255, &["already started"]);
    shell.output(&format!("bstop {late}"));
    shell.await_words(&format!("bjobs -l {late}"), &["Status <RUN>", "NOT SUSPENDED", "no agent"]);
    shell.output(&format!("bresume {late} && bkill {early} && brequeue {late}"));
    cluster.kubelet.confirm_stop(&pod);
    cluster.kubelet.finish(&cluster.await_successor(&pod), 0);
    shell.await_words(&format!("bhist -l {late}"), &["Done successfully."]);
}
