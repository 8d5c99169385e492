//! Memory limits, as the kernel enforces them.

use serde_json::json;

use crate::{
    harness::{command::assert_mentions, manifest, wait},
    site::{Site, UNTIL_TOLD, small_job},
};

/// Becomes a process that fills a buffer of `size`.
fn fill(size: &str) -> String {
    format!("exec dd if=/dev/zero of=/dev/null bs={size} count=1")
}

fn site_with_default_limit(limit: &str) -> Site {
    let site = Site::new();
    site.kubectl.apply(manifest::queue("limited", json!({"memoryLimit": {"default": limit}})));
    site
}

#[test]
fn a_job_that_states_nothing_books_the_default_request_and_may_use_the_default_limit() {
    let site = Site::new();
    let spec = json!({
        "defaultRequests": {"cpu": "10m", "memory": "1Gi"},
        "memoryLimit": {"default": "7Gi", "max": "10Gi"},
    });
    site.kubectl.apply(manifest::queue("roomy", spec));
    // Only one of the files exists, depending on the cgroup version.
    let print_limit = "cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes 2>/dev/null";
    let script = format!("{print_limit}; ({}) 2>/dev/null || exit; {UNTIL_TOLD}", fill("1100M"));
    site.kubectl.apply(manifest::job("modest").queue("roomy").script(&script));
    site.kubectl.apply(small_job("greedy", "true").queue("roomy").memory("11Gi"));

    let rejected = site.until_job("greedy", "Exited", "Rejected");
    assert_mentions(rejected["message"].as_str().unwrap(), &["11Gi", "10Gi"]);
    assert!(site.pods_of("greedy").is_empty());

    site.until_running("modest");
    wait::until_eq("the log", || site.logs("modest"), format!("{}\nstarted\n", 7u64 << 30));
    site.kubectl.until("queue/roomy", "has booked 1Gi", |queue| queue["status"]["used"]["memory"] == "1Gi");
    site.let_finish("sluice.dev/job=modest");
    site.until_done("modest");
}

#[test]
fn a_job_that_overruns_its_limit_ends_as_memory_limit() {
    let site = site_with_default_limit("64Mi");
    site.kubectl.apply(small_job("own-limit", &fill("200M")).limits(json!({"memory": "48Mi"})));
    site.kubectl.apply(small_job("queue-limit", &fill("200M")).queue("limited"));
    site.kubectl.apply(small_job("within", &fill("20M")).queue("limited"));

    for (job, limit) in [("own-limit", "48Mi"), ("queue-limit", "64Mi")] {
        let status = site.until_job(job, "Exited", "MemoryLimit");
        assert_mentions(status["message"].as_str().unwrap(), &[limit]);
    }
    site.until_done("within");
}

#[test]
fn the_queues_limit_covers_all_of_a_pods_containers_together() {
    let site = site_with_default_limit("160Mi");
    // The first container holds its buffer, blocked on the pipe, while the second fills one of its own.
    let pair = |name: &str, first: &str, second: &str| {
        let make_pipe = "mkfifo /shared/pipe 2>/dev/null";
        let scripts = [
            ("first", format!("{make_pipe}; exec dd if=/dev/zero of=/shared/pipe bs={first} count=1")),
            (
                "second",
                format!("{make_pipe}; exec </shared/pipe; head -c1 >/dev/null; ({}); cat >/dev/null", fill(second)),
            ),
        ];
        let containers = scripts.map(|(name, script)| {
            let mut container = manifest::container(name, json!({"cpu": "10m"}));
            container["command"] = json!(["sh", "-c", script]);
            container["volumeMounts"] = json!([{"name": "shared", "mountPath": "/shared"}]);
            container
        });
        let spec = json!({"containers": containers, "volumes": [{"name": "shared", "emptyDir": {}}]});
        manifest::job(name).queue("limited").pod_spec(spec)
    };
    site.kubectl.apply(pair("too-much", "110M", "110M"));
    site.kubectl.apply(pair("uneven", "110M", "10M"));

    site.until_job("too-much", "Exited", "MemoryLimit");
    site.until_done("uneven");
}

#[test]
fn a_job_that_only_maps_more_than_its_limit_finishes() {
    let site = site_with_default_limit("64Mi");
    // dd allocates its buffer and then waits for input, which never comes.
    let script = "mkfifo /tmp/pipe; dd if=/tmp/pipe of=/dev/null bs=1G 2>/dev/null & exec 3>/tmp/pipe
        until awk '/^VmSize/ {exit $2 < 1048576}' /proc/$!/status; do sleep 0.1; done
        echo mapped 1Gi; exec 3>&-; wait $!";
    site.kubectl.apply(small_job("sparse", script).queue("limited"));

    site.until_done("sparse");
    assert_eq!(site.logs("sparse"), "mapped 1Gi\n");
}
