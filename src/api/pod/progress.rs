//! How far a pod has come, and how it ended.

use std::time::Duration;

use k8s_openapi::{
    api::core::v1::{ContainerState, ContainerStateTerminated, Pod, PodCondition},
    apimachinery::pkg::apis::meta::v1 as meta,
};
use serde::Deserialize;

use super::spec::PodSpec;
use crate::{
    api::profile::{JOB_CONTAINER, RUNNER},
    api::{
        object::{Object, time},
        scalars::Quantities,
    },
    model::launch::Report,
    model::{reason::Reason, resources::Resource, results::Outcome, time::Time},
};

/// Reasons for which a container waits that are no trouble, or that come after it has run.
const ORDINARY_WAITS: [&str; 4] = ["", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"];

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PodStatus {
    phase: String,
    reason: String,
    message: String,
    #[serde(rename = "podIP")]
    pub pod_ip: String,
    start_time: Option<meta::Time>,
    conditions: Vec<PodCondition>,
    init_container_statuses: Vec<ContainerStatus>,
    container_statuses: Vec<ContainerStatus>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ContainerStatus {
    pub name: String,
    pub allocated_resources: Quantities,
    state: ContainerState,
    last_state: ContainerState,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// How long its first container took to start, once one has. The node's clock is trusted for no more than this.
    pub started_after: Option<Duration>,
    /// From when its kubelet took it until its last container ended, if the kubelet has said so.
    pub lasted: Option<Duration>,
    /// Whether a `command` job's own container has started, and not just those that come before it.
    pub command_ran: bool,
    /// Whether a container is still being prepared. What hinders that shows only in events.
    pub preparing: bool,
    /// The kubelet's cause for a container that cannot start.
    pub stuck: Option<String>,
    /// Whether it failed because the runtime could not start its command. None of the job's own work ran.
    pub start_failed: bool,
    /// Why its kubelet would not admit it.
    pub turned_away: Option<String>,
    /// Set once the outcome is certain. After a kill for memory, that can be before the pod is `over`.
    pub ending: Option<Ending>,
    /// Whether it has given up its room.
    pub over: bool,
    /// Whether its kubelet saw it end. Otherwise its status, and what it wrote last, may be out of date.
    pub witnessed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    pub reason: Reason,
    pub message: Option<String>,
    pub exit_code: Option<i32>,
    /// From the runner.
    pub report: Option<Report>,
}

impl Ending {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: Some(message.into()), exit_code: None, report: None }
    }

    pub fn outcome(&self) -> Outcome {
        Outcome { reason: self.reason, exit_code: self.exit_code }
    }

    pub fn pod_deleted() -> Self {
        Self::new(Reason::PodLost, "its pod was deleted before it had finished")
    }
}

impl Progress {
    pub(super) fn new(pod: &Object<Pod>, spec: &PodSpec, status: &PodStatus) -> Self {
        let finished = matches!(status.phase.as_str(), "Succeeded" | "Failed");
        // With no grace period left, only a finalizer keeps the object.
        let over = finished || pod.metadata.deletion_grace_period_seconds == Some(0);
        let command_ran = matches!(status.phase.as_str(), "Running" | "Succeeded")
            || status.containers().any(|container| container.name == JOB_CONTAINER && container.has_run());
        let ran = command_ran || status.containers().any(|container| container.name != RUNNER && container.has_run());
        // A `command` job's other containers are its profile's, and do none of its work.
        let is_command = status.init_container_statuses.iter().any(|container| container.name == RUNNER);
        let work_ran = if is_command { command_ran } else { ran };
        let refused = status.phase == "Failed" && !matches!(status.reason.as_str(), "" | "DeadlineExceeded");
        let waits = || status.containers().filter_map(|container| container.state.waiting.as_ref());
        let stuck = waits().find(|wait| !ORDINARY_WAITS.contains(&wait.reason.as_deref().unwrap_or_default()));
        Self {
            started_after: ran.then(|| status.time_to_start()),
            lasted: status.time_to_end().filter(|_| finished),
            command_ran,
            preparing: !ran && !over,
            stuck: stuck.map(|wait| {
                cause(wait.reason.as_deref().unwrap_or_default(), wait.message.as_deref().unwrap_or_default())
            }),
            start_failed: finished && !work_ran && status.containers().any(ContainerStatus::could_not_start),
            turned_away: (refused && !ran).then(|| cause(&status.reason, &status.message)),
            ending: status
                .killed_for_memory(spec)
                .or_else(|| over.then(|| status.ending(spec, pod.metadata.deletion_timestamp.is_some())))
                .map(|ending| Ending {
                    report: status.container_statuses.iter().find_map(ContainerStatus::report),
                    ..ending
                }),
            over,
            witnessed: finished && !status.was_collected() && !status.containers().any(ContainerStatus::was_cut_off),
        }
    }
}

impl PodStatus {
    pub fn containers(&self) -> impl Iterator<Item = &ContainerStatus> {
        self.init_container_statuses.iter().chain(&self.container_statuses)
    }

    pub fn resize_is_infeasible(&self) -> bool {
        self.condition("PodResizePending", "True").is_some_and(|resize| resize.reason.as_deref() == Some("Infeasible"))
    }

    pub fn stored_wait(&self) -> Option<(String, String)> {
        let condition = self.condition("PodScheduled", "False")?;
        Some((condition.reason.clone()?, condition.message.clone().unwrap_or_default()))
    }

    fn condition(&self, kind: &str, status: &str) -> Option<&PodCondition> {
        self.conditions.iter().find(|condition| condition.type_ == kind && condition.status == status)
    }

    fn was_collected(&self) -> bool {
        let disruption = self.condition("DisruptionTarget", "True");
        disruption.is_some_and(|disruption| disruption.reason.as_deref() == Some("DeletionByPodGC"))
    }

    fn time_to_start(&self) -> Duration {
        let first =
            self.containers().filter(|container| container.name != RUNNER).filter_map(ContainerStatus::started).min();
        first.zip(self.start_time.as_ref()).map_or(Duration::ZERO, |(first, accepted)| first.since(time(accepted)))
    }

    fn time_to_end(&self) -> Option<Duration> {
        let ends = self.container_statuses.iter().filter_map(|container| container.state.terminated.as_ref());
        let last = ends.filter_map(|end| end.finished_at.as_ref()).map(time).max()?;
        Some(last.since(time(self.start_time.as_ref()?)))
    }

    /// Under cgroup v1 the exit code can be 0 and the pod Succeeded, so only the reason tells.
    fn killed_for_memory(&self, spec: &PodSpec) -> Option<Ending> {
        let (name, end) = self.containers().find_map(|container| {
            Some((&container.name, container.ends().find(|end| end.reason.as_deref() == Some("OOMKilled"))?))
        })?;
        let limit =
            spec.memory_limit().map(|limit| format!("; the pod's limit is {}", Resource::Memory.quantity(limit)));
        let message = format!("container {name} ran out of memory{}", limit.unwrap_or_default());
        Some(Ending { exit_code: Some(end.exit_code), ..Ending::new(Reason::MemoryLimit, message) })
    }

    fn ending(&self, spec: &PodSpec, deleted: bool) -> Ending {
        let is_sidecar = |name: &str| spec.init_containers.iter().any(|init| init.name == name && init.is_sidecar());
        let ends = || {
            let counted = self.containers().filter(|container| {
                !is_sidecar(&container.name) && (container.has_run() || container.ends().any(failed_to_start))
            });
            counted.filter_map(|container| Some((&container.name, container.state.terminated.as_ref()?)))
        };
        let failure = ends().find(|(_, end)| end.exit_code != 0);
        let exit_code = failure.or_else(|| ends().find(|(name, _)| *name != RUNNER)).map(|(_, end)| end.exit_code);
        let disruption = self.condition("DisruptionTarget", "True");
        let ending = match (self.phase.as_str(), self.reason.as_str(), disruption, failure) {
            (_, "DeadlineExceeded", ..) => Ending::new(Reason::RunLimit, "its pod reached its activeDeadlineSeconds"),
            ("Succeeded", "", ..) => {
                return Ending { reason: Reason::Completed, message: None, exit_code: Some(0), report: None };
            }
            (_, "", ..) if self.was_collected() => {
                Ending::new(Reason::HostLost, "its host was removed from the cluster")
            }
            (_, "", Some(disruption), _) => Ending::new(
                Reason::Evicted,
                cause(
                    disruption.reason.as_deref().unwrap_or_default(),
                    disruption.message.as_deref().unwrap_or_default(),
                ),
            ),
            // 130, 137 and 143 are death by the signals that deletion leads to.
            (_, "", ..) if deleted && matches!(exit_code, None | Some(0 | 130 | 137 | 143)) => Ending::pod_deleted(),
            (_, "", _, Some((name, end))) => {
                let detail = end.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
                let message = match report(end) {
                    Some(Report::Ran(_)) => format!("its command exited with code {}", end.exit_code),
                    Some(Report::CannotStart(cause) | Report::CannotOpen(cause)) => cause,
                    Some(Report::PreExecFailed(code)) => format!("its pre-execution command exited with code {code}"),
                    Some(Report::Chunk(_)) => format!("its runner was stopped, with code {}", end.exit_code),
                    None => format!("container {name} exited with code {}{detail}", end.exit_code),
                };
                Ending::new(Reason::Error, message)
            }
            (_, "", ..) => Ending::new(Reason::Error, "its pod failed"),
            (_, reason, ..) => Ending::new(Reason::Evicted, cause(reason, &self.message)),
        };
        Ending { exit_code, ..ending }
    }
}

impl ContainerStatus {
    fn ends(&self) -> impl Iterator<Item = &ContainerStateTerminated> {
        self.state.terminated.iter().chain(&self.last_state.terminated)
    }

    /// The kubelet marks the containers of a pod that was stopped early as terminated, though they never started.
    /// One that it lost track of while it ran has an earlier state as well.
    fn has_run(&self) -> bool {
        let known = |end: &ContainerStateTerminated| {
            end.reason.as_deref() != Some("ContainerStatusUnknown") && !failed_to_start(end)
        };
        self.state.running.is_some()
            || self.last_state.terminated.is_some()
            || self.state.terminated.as_ref().is_some_and(known)
    }

    /// This is how runtimes report a container that ran when their host went down.
    fn was_cut_off(&self) -> bool {
        self.ends().any(|end| end.reason.as_deref() == Some("Unknown") || end.exit_code == 255)
    }

    fn could_not_start(&self) -> bool {
        self.ends().any(|end| failed_to_start(end) || (self.name == RUNNER && end.exit_code != 0))
    }

    fn report(&self) -> Option<Report> {
        report(self.state.terminated.as_ref().filter(|_| self.name == JOB_CONTAINER)?)
    }

    fn started(&self) -> Option<Time> {
        let running = self.state.running.iter().filter_map(|running| running.started_at.as_ref());
        running.chain(self.ends().filter_map(|end| end.started_at.as_ref())).map(time).min()
    }
}

fn failed_to_start(end: &ContainerStateTerminated) -> bool {
    matches!(end.reason.as_deref(), Some("StartError" | "ContainerCannotRun"))
        || matches!(report(end), Some(Report::CannotStart(_) | Report::CannotOpen(_) | Report::PreExecFailed(_)))
}

fn report(end: &ContainerStateTerminated) -> Option<Report> {
    serde_json::from_str(end.message.as_deref()?).ok()
}

fn cause(reason: &str, message: &str) -> String {
    if message.is_empty() { reason.into() } else { format!("{reason}: {message}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn progress(metadata: &str, status: &str) -> Progress {
        let yaml = format!(
            "{{metadata: {{creationTimestamp: '2027-01-01T00:00:00Z', {metadata}}}, status: {status},
              spec: {{initContainers: [{{name: side, restartPolicy: Always}}], containers: [{{name: main}}]}}}}"
        );
        let json = serde_yaml::from_str::<serde_json::Value>(&yaml).unwrap().to_string();
        let pod: Object<Pod> = serde_json::from_str(&json).unwrap();
        Progress::new(&pod, &pod.spec().unwrap(), &pod.status().unwrap())
    }

    fn ended(phase: &str, end: &str, more: &str) -> String {
        format!("{{phase: {phase}, containerStatuses: [{{name: main, state: {{terminated: {end}}}}}], {more}}}")
    }

    #[test]
    fn each_way_of_ending_has_its_reason_and_exit_code() {
        let deleted = "deletionTimestamp: '2027-01-01T00:01:00Z', deletionGracePeriodSeconds: 0";
        let killed_sidecar = "initContainerStatuses: [{name: side, state: {terminated: {exitCode: 137}}}]";
        let drained = "conditions: [{type: DisruptionTarget, status: 'True', reason: EvictionByEvictionAPI}]";
        let unknown = "{terminated: {exitCode: 137, reason: ContainerStatusUnknown}}";
        let evicted_unseen = format!(
            "{{phase: Failed, reason: Evicted, containerStatuses: [{{state: {unknown}, lastState: {unknown}}}]}}"
        );
        let cases = [
            ("", evicted_unseen, Reason::Evicted, Some(137)),
            ("", ended("Succeeded", "{exitCode: 0}", killed_sidecar), Reason::Completed, Some(0)),
            (deleted, ended("Succeeded", "{exitCode: 0}", ""), Reason::Completed, Some(0)),
            ("", ended("Failed", "{exitCode: 3}", killed_sidecar), Reason::Error, Some(3)),
            (deleted, ended("Failed", "{exitCode: 3}", ""), Reason::Error, Some(3)),
            ("", ended("Succeeded", "{exitCode: 0, reason: OOMKilled}", ""), Reason::MemoryLimit, Some(0)),
            ("", ended("Failed", "{exitCode: 137}", "reason: DeadlineExceeded"), Reason::RunLimit, Some(137)),
            ("", ended("Failed", "{exitCode: 137}", "reason: Evicted"), Reason::Evicted, Some(137)),
            (deleted, ended("Failed", "{exitCode: 143}", drained), Reason::Evicted, Some(143)),
            (deleted, ended("Failed", "{exitCode: 143}", ""), Reason::PodLost, Some(143)),
            (deleted, "{phase: Running}".into(), Reason::PodLost, None),
        ];
        for (metadata, status, reason, exit_code) in cases {
            let progress = progress(metadata, &status);
            let ending = progress.ending.unwrap();
            assert_eq!((ending.reason, ending.exit_code, progress.turned_away), (reason, exit_code, None), "{status}");
        }
    }

    #[test]
    fn a_pod_that_failed_before_any_container_ran_was_turned_away() {
        let progress = progress("", "{phase: Failed, reason: OutOfcpu, message: no room}");
        assert_eq!(progress.turned_away.as_deref(), Some("OutOfcpu: no room"));
    }

    #[test]
    fn a_command_can_fail_to_start_after_its_profiles_containers_have_run() {
        let start_failed = |first: &str, end: &str| {
            let done = "state: {terminated: {exitCode: 0}}";
            let status = format!(
                "{{phase: Failed, initContainerStatuses: [{{name: {first}, {done}}}, {{name: side, {done}}}],
                  containerStatuses: [{{name: job, state: {{terminated: {{exitCode: 5, {end}}}}}}}]}}"
            );
            progress("", &status).start_failed
        };
        let reports = [r#"{"preExecFailed": 5}"#, r#"{"cannotOpen": "out"}"#, r#"{"cannotStart": "no home"}"#];
        for report in reports {
            assert!(start_failed(RUNNER, &format!("message: '{report}'")), "{report}");
        }
        assert!(start_failed(RUNNER, "reason: StartError"));
        assert!(!start_failed(RUNNER, "reason: Error"));
        assert!(!start_failed("own", "reason: StartError"), "a template's init container is the job's own work");
    }

    #[test]
    fn the_time_to_start_does_not_depend_on_the_nodes_clock() {
        let an_hour_fast = "{phase: Running, startTime: '2027-01-01T01:00:00Z',
            containerStatuses: [{name: main, state: {running: {startedAt: '2027-01-01T01:00:07Z'}}}]}";
        assert_eq!(progress("", an_hour_fast).started_after, Some(Duration::from_secs(7)));
    }
}
