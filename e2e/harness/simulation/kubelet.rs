//! A stand-in for every node's kubelet. It does nothing until a test tells it to.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::api::{Api, Kind, name_of};

pub struct Kubelet {
    api: Api,
    clock_offset: SignedDuration,
}

impl Kubelet {
    pub fn new(api: &Api) -> Self {
        Self { api: api.clone(), clock_offset: SignedDuration::ZERO }
    }

    pub fn with_clock_offset(&self, clock_offset: SignedDuration) -> Self {
        Self { api: self.api.clone(), clock_offset }
    }

    pub fn start(&self, pod: &Value) {
        self.report(pod, "Running", json!({"running": {"startedAt": self.now()}}));
    }

    pub fn finish(&self, pod: &Value, exit_code: u8) {
        self.finish_as(pod, exit_code, if exit_code == 0 { "Completed" } else { "Error" });
    }

    pub fn finish_as(&self, pod: &Value, exit_code: u8, reason: &str) {
        let end = json!({"exitCode": exit_code, "reason": reason, "startedAt": self.now(), "finishedAt": self.now()});
        self.report(pod, if exit_code == 0 { "Succeeded" } else { "Failed" }, json!({"terminated": end}));
    }

    /// Ends a `command` job's pod with its runner's termination message.
    pub fn finish_reporting(&self, pod: &Value, exit_code: u8, report: &Value) {
        let end = json!({
            "exitCode": exit_code, "message": report.to_string(), "startedAt": self.now(), "finishedAt": self.now(),
        });
        self.report(pod, if exit_code == 0 { "Succeeded" } else { "Failed" }, json!({"terminated": end}));
    }

    /// Accepts the pod, but cannot start its containers.
    pub fn stall(&self, pod: &Value, reason: &str, message: &str) {
        self.report(pod, "Pending", json!({"waiting": {"reason": reason, "message": message}}));
    }

    /// Reports that the runtime could not start the pod's command.
    pub fn fail_at_start(&self, pod: &Value, message: &str) {
        let end = json!({
            "exitCode": 128, "reason": "StartError", "message": message,
            "startedAt": Timestamp::UNIX_EPOCH, "finishedAt": self.now(),
        });
        self.report(pod, "Failed", json!({"terminated": end}));
    }

    /// Refuses the pod at admission, before any container exists.
    pub fn turn_away(&self, pod: &Value, reason: &str) {
        let message = "Pod was rejected: Node didn't have enough resource";
        let status = json!({"phase": "Failed", "reason": reason, "message": message, "startTime": self.now()});
        self.api.patch_status(Kind::Pod, &name_of(pod), status);
    }

    /// Kills a running pod because its node is short of memory.
    pub fn evict(&self, pod: &Value) {
        let cause = json!({"reason": "Evicted", "message": "The node was low on resource: memory."});
        self.api.patch_status(Kind::Pod, &name_of(pod), cause);
        self.finish(pod, 137);
    }

    /// Waits until the pod is being deleted, then stops it and lets it go.
    #[track_caller]
    pub fn confirm_deletion(&self, pod: &Value) {
        let name = name_of(pod);
        let pod = self
            .api
            .until(Kind::Pod, &name, "is being deleted", |pod| pod["metadata"]["deletionTimestamp"].is_string());
        if pod["status"]["phase"] == "Running" {
            self.finish(&pod, 143);
        }
        self.api.delete_now(&pod);
    }

    /// Waits until the pod is told to stop, by its deletion or by a deadline, and stops it.
    #[track_caller]
    pub fn confirm_stop(&self, pod: &Value) {
        let name = name_of(pod);
        let is_deleted = |pod: &Value| pod["metadata"]["deletionTimestamp"].is_string();
        let told = |pod: &Value| is_deleted(pod) || pod["spec"]["activeDeadlineSeconds"].is_u64();
        if is_deleted(&self.api.until(Kind::Pod, &name, "is told to stop", told)) {
            self.confirm_deletion(pod);
        } else {
            self.api.patch_status(Kind::Pod, &name, json!({"reason": "DeadlineExceeded"}));
            self.finish(pod, 143);
        }
    }

    fn report(&self, pod: &Value, phase: &str, state: Value) {
        self.api.patch_status(Kind::Pod, &name_of(pod), pod_status(pod, phase, state, &self.now()));
    }

    fn now(&self) -> String {
        format!("{:.0}", Timestamp::now() + self.clock_offset)
    }
}

/// The status of a pod whose containers are all in `state`.
pub fn pod_status(pod: &Value, phase: &str, state: Value, now: &str) -> Value {
    let running = phase == "Running";
    let status_of = |container: &Value| {
        json!({
            "name": container["name"], "image": container["image"], "imageID": "",
            "restartCount": 0, "ready": running, "started": running, "state": state,
        })
    };
    let containers: Vec<_> = pod["spec"]["containers"].as_array().unwrap().iter().map(status_of).collect();
    json!({"phase": phase, "startTime": now, "containerStatuses": containers})
}
