//! Following jobs, and other people's pods, through a cluster.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Cluster, Kind, api::split, is_live, label_of, name_of, node_of, text};
use crate::harness::{manifest::job, wait};

impl Cluster {
    #[track_caller]
    pub fn pods_of(&self, job: &str) -> Vec<Value> {
        let (namespace, job) = split(job);
        self.api.select(Kind::Pod, namespace, &format!("sluice.dev/job={job}"))
    }

    /// The pods that hold room on a node.
    pub fn live_pods(&self) -> Vec<Value> {
        self.api.list(Kind::Pod).into_iter().filter(is_live).collect()
    }

    /// Waits until the job has exactly that many pods that hold room on a node.
    #[track_caller]
    pub fn await_pods(&self, job: &str, count: usize) -> Vec<Value> {
        let observe = || {
            let pods: Vec<_> = self.pods_of(job).into_iter().filter(is_live).collect();
            let found = pods.len() == count;
            found.then_some(pods).ok_or_else(|| self.status_of(job))
        };
        wait::until(&format!("job {job} has {count} placed pods"), observe, Result::is_ok).unwrap()
    }

    #[track_caller]
    pub fn await_pod(&self, job: &str) -> Value {
        self.await_pods(job, 1).remove(0)
    }

    /// Waits until exactly these elements of an array hold room, and returns their pods in order of index.
    #[track_caller]
    pub fn await_elements<const N: usize>(&self, job: &str, indices: [u32; N]) -> [Value; N] {
        let index_of = |pod: &Value| label_of(pod, "index").parse::<u32>().unwrap();
        let observe = || {
            let mut pods: Vec<_> = self.pods_of(job).into_iter().filter(is_live).collect();
            pods.sort_by_key(index_of);
            let placed: Vec<_> = pods.iter().map(index_of).collect();
            (placed == indices).then_some(pods).ok_or_else(|| (placed, self.status_of(job)))
        };
        let pods = wait::until(&format!("elements {indices:?} of {job} are placed"), observe, Result::is_ok);
        pods.unwrap().try_into().unwrap()
    }

    /// Waits until a new pod of the same name is placed, and returns it.
    #[track_caller]
    pub fn await_successor(&self, pod: &Value) -> Value {
        let is_successor = |seen: &Value| is_live(seen) && seen["metadata"]["uid"] != pod["metadata"]["uid"];
        self.api.until(Kind::Pod, &name_of(pod), "is replaced", is_successor)
    }

    #[track_caller]
    pub fn status_of(&self, job: &str) -> Value {
        self.api.get(Kind::BatchJob, job)["status"].take()
    }

    /// Waits until the job's status has every field of `expected`, and returns the whole status.
    #[track_caller]
    pub fn await_job(&self, job: &str, expected: Value) -> Value {
        self.api.await_status(Kind::BatchJob, job, expected)
    }

    /// Waits until the job is placed, and returns its host.
    #[track_caller]
    pub fn host_of(&self, job: &str) -> String {
        node_of(&self.await_pod(job)).into()
    }

    /// Starts the job's pod once it is placed, and returns the pod once the job is Running.
    #[track_caller]
    pub fn run(&self, job: &str) -> Value {
        let pod = self.await_pod(job);
        self.kubelet.start(&pod);
        self.await_job(job, json!({"phase": "Running"}));
        pod
    }

    /// Lets the job's pod succeed once it is placed, and returns the job's status once it is Done.
    #[track_caller]
    pub fn complete(&self, job: &str) -> Value {
        self.kubelet.finish(&self.await_pod(job), 0);
        self.await_job(job, json!({"phase": "Done"}))
    }

    /// Waits until the job is Pending for `reason`, checks that it holds no room, and returns its message.
    #[track_caller]
    pub fn await_waiting(&self, job: &str, reason: &str) -> String {
        let status = self.await_job(job, json!({"phase": "Pending", "reason": reason}));
        assert!(!self.pods_of(job).iter().any(is_live), "job {job} waits for {reason}, yet it has been placed");
        text(&status["message"]).into()
    }

    /// Waits until the job is Exited for `reason`, and returns its status.
    #[track_caller]
    pub fn await_exited(&self, job: &str, reason: &str) -> Value {
        self.await_job(job, json!({"phase": "Exited", "reason": reason}))
    }

    /// Waits until the job is Pending for `reason` with a message that has `words`, and checks that it holds no room.
    #[track_caller]
    pub fn await_waiting_with(&self, job: &str, reason: &str, words: &str) {
        let what = format!("the message of job {job} has {words:?}");
        wait::until(&what, || self.await_waiting(job, reason), |message| message.contains(words));
    }

    /// Waits until the job is rejected, checks that it never had a pod, and returns its message.
    #[track_caller]
    pub fn await_rejected(&self, job: &str) -> String {
        let status = self.await_exited(job, "Rejected");
        assert_eq!(self.pods_of(job), [] as [Value; 0], "job {job} was rejected");
        text(&status["message"]).into()
    }

    /// Waits until exactly `count` jobs show `reason`.
    #[track_caller]
    pub fn await_jobs_with_reason(&self, reason: &str, count: usize) {
        let observe = || {
            let mut tally = BTreeMap::<String, usize>::new();
            for job in self.api.list(Kind::BatchJob) {
                *tally.entry(job["status"]["reason"].as_str().unwrap_or("none").into()).or_default() += 1;
            }
            tally
        };
        wait::until(&format!("{count} jobs show {reason}"), observe, |tally| tally.get(reason) == Some(&count));
    }

    /// Waits until someone else's pod is bound, and returns it.
    #[track_caller]
    pub fn await_bound(&self, pod: &str) -> Value {
        self.api.until(Kind::Pod, pod, "is bound", |pod| pod["spec"]["nodeName"].is_string())
    }

    /// Waits until someone else's pod is unscheduled for `reason`, and returns the message.
    #[track_caller]
    pub fn await_unscheduled(&self, pod: &str, reason: &str) -> String {
        let expected = json!({"conditions": [{"type": "PodScheduled", "status": "False", "reason": reason}]});
        text(&self.api.await_status(Kind::Pod, pod, expected)["conditions"][0]["message"]).into()
    }

    /// Returns once the operator has acted on every earlier change to a job. It answers a new job only after those,
    /// and writes statuses only after placements.
    #[track_caller]
    pub fn await_operator_caught_up(&self) {
        self.api.create(job("barrier").queue("no-such-queue"));
        self.await_waiting("barrier", "QueueNotFound");
        self.api.delete(Kind::BatchJob, "barrier");
    }
}
