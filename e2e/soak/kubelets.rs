//! Kubelets that run every bound pod by its script, unprompted.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use fastrand::Rng;
use http::Method;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use crate::{
    record::{Change, Resource},
    simulation::{Api, Kind, indices_of, is_live, label_of, name_of, pod_status, spawn},
    workload::{Script, delete},
};

pub struct Kubelets {
    api: Api,
    /// The latest state of each pod, by name.
    pods: HashMap<String, watch::Sender<Value>>,
    evicted: HashSet<String>,
    rng: Rng,
}

impl Kubelets {
    pub fn new(api: &Api, rng: Rng) -> Self {
        Self { api: api.clone(), pods: HashMap::new(), evicted: HashSet::new(), rng }
    }

    pub fn observe(&mut self, Change { resource, name, object }: Change) {
        if resource != Resource::Pods {
            return;
        }
        let Some(pod) = object else { return drop(self.pods.remove(&name)) };
        if let Some(known) = self.pods.get(&name) {
            known.send_replace(pod);
        } else if is_live(&pod) {
            let is_first_task = pod["metadata"]["labels"]["sluice.dev/rank"].as_str().is_none_or(|rank| rank == "0");
            let script = match Script::of(&pod) {
                Script::Evict if !is_first_task || !self.evicted.insert(name.clone()) => Script::Succeed,
                script => script,
            };
            let (latest, changes) = watch::channel(pod.clone());
            self.pods.insert(name, latest);
            let run_time = Duration::from_millis(self.rng.u64(..600));
            spawn(Worker { api: self.api.clone(), pod, changes, run_time }.tend(script));
        }
    }
}

struct Worker {
    api: Api,
    pod: Value,
    changes: watch::Receiver<Value>,
    run_time: Duration,
}

impl Worker {
    async fn tend(mut self, script: Script) {
        if is_told_to_stop(&self.changes.borrow()) {
            self.write(json!({"phase": "Failed"})).await;
        } else {
            self.write(pod_status(&self.pod, "Running", json!({"running": {"startedAt": now()}}), &now())).await;
            let status = self.run(script).await;
            self.write(status).await;
        }
        // Whoever makes a pod of their own clears it away.
        let is_guest = self.pod["metadata"]["ownerReferences"].is_null();
        // Even with no grace period: an API server may die between marking a pod and removing it.
        let awaits_kubelet = |pod: &Value| pod["metadata"]["deletionTimestamp"].is_string();
        if is_guest || self.changes.wait_for(awaits_kubelet).await.is_ok() {
            let options = json!({"gracePeriodSeconds": 0, "preconditions": {"uid": self.pod["metadata"]["uid"]}});
            delete(&self.api, Kind::Pod, &name_of(&self.pod), options).await;
        }
    }

    /// Returns the pod's last status.
    async fn run(&mut self, script: Script) -> Value {
        if timeout(self.run_time, self.changes.wait_for(is_told_to_stop)).await.is_ok() {
            return self.ended(143);
        }
        match script {
            Script::Succeed => return self.ended(0),
            Script::Fail => return self.ended(3),
            Script::Evict => {
                let mut status = self.ended(137);
                status["reason"] = "Evicted".into();
                return status;
            }
            Script::Abandon => delete(&self.api, Kind::BatchJob, label_of(&self.pod, "job"), Value::Null).await,
            Script::Withdraw | Script::Stay => {}
        }
        drop(self.changes.wait_for(is_told_to_stop).await);
        self.ended(143)
    }

    fn ended(&self, code: u8) -> Value {
        let mut end = json!({"exitCode": code, "startedAt": now(), "finishedAt": now()});
        // A runner's report. Elements of a second each make chunks of ten.
        if self.pod["metadata"]["annotations"]["sluice.dev/elements"].is_string() {
            let count = indices_of(&self.pod).len();
            let journal = json!({"turns": [[{"e": code}, count]], "millis": count * 1000, "is_closed": true});
            end["message"] = json!({"chunk": journal}).to_string().into();
        } else if self.pod["spec"]["initContainers"].is_array() {
            end["message"] = json!({"ran": {"cpuMillis": 1, "peakMemory": 1, "wallMillis": 1000}}).to_string().into();
        }
        pod_status(&self.pod, if code == 0 { "Succeeded" } else { "Failed" }, json!({"terminated": end}), &now())
    }

    /// The pod may have gone, and another may have taken its name.
    async fn write(&self, status: Value) {
        let path = format!("{}/status", Kind::Pod.path(&name_of(&self.pod)));
        let patch = json!({"metadata": {"uid": self.pod["metadata"]["uid"]}, "status": status});
        if let Err(refusal) = self.api.insist(Method::PATCH, &path, patch).await {
            assert!(refusal.code == 404 || refusal.message.contains("uid"), "{refusal}");
        }
    }
}

fn is_told_to_stop(pod: &Value) -> bool {
    pod["metadata"]["deletionTimestamp"].is_string() || pod["spec"]["activeDeadlineSeconds"] == 1
}

fn now() -> String {
    format!("{:.0}", Timestamp::now())
}
