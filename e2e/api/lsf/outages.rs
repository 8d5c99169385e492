//! Clients submit again after a failure, and take a job that is left out for finished.

use super::{log_in, named};
use crate::{
    harness::command::assert_mentions,
    simulation::{Cluster, Kind, Proxy, Traffic},
};

#[test]
fn a_lost_reply_makes_no_second_job_and_an_outage_is_never_an_empty_answer() {
    let cluster = Cluster::start();
    cluster.add_node("host", 4);
    let ((direct, _directory), proxy) = (log_in(&cluster), Proxy::start(&cluster.api));
    let (shell, operator) = (direct.through(proxy.kubeconfig()), cluster.start_operator(&[]));
    let count = || cluster.api.list(Kind::BatchJob).len();

    proxy.drop_next_reply(Traffic::Create("batchjobs"));
    proxy.drop_next_reply(Traffic::Create("secrets"));
    let id = shell.submit("bsub true");
    assert_eq!((proxy.requests(Traffic::Create("batchjobs")).len(), count()), (2, 1));
    proxy.drop_next_reply(Traffic::List("batchjobs"));
    assert_eq!(shell.output("bjobs -noheader -o 'jobid stat'"), format!("{id} PEND\n"));

    proxy.hold(Traffic::List("batchjobs"));
    for options in ["", "-json -o stat", &id] {
        shell.assert_fails(&format!("SLUICE_RETRY_FOR=1s bjobs {options}"), 69, &["not responding"]);
    }
    proxy.release(Traffic::List("batchjobs"));
    direct.assert_fails(r#"sed 's/"ana"/"nobody"/' kubeconfig >other && KUBECONFIG=other bjobs"#, 69, &["forbidden"]);

    // The result outlives the pod.
    let name = named(&cluster, &id);
    let pod = cluster.await_pod(&name);
    cluster.kubelet.finish(&pod, 7);
    cluster.await_exited(&name, "Error");
    cluster.api.delete_now(&pod);
    assert_eq!(shell.output(&format!("bjobs -noheader -o 'stat exit_code' {id}")), "EXIT 7\n");

    operator.stop();
    proxy.drop_next_reply(Traffic::Delete("batchjobs"));
    shell.assert_fails("SLUICE_RETRY_FOR=3s bsub true", 69, &["no operator", "Job not submitted."]);
    assert_eq!(count(), 1);
    proxy.hold(Traffic::Delete("batchjobs"));
    shell.assert_fails("SLUICE_RETRY_FOR=1s bsub true", 69, &["may yet run"]);
    assert_mentions(shell.output("bjobs -a"), &["EXIT"]);
}
