//! Making a `command` job's pod from its application profile.

use std::path::{Component, Path, PathBuf};

use k8s_openapi::api::core::v1::{
    Container, EnvVar, EnvVarSource, NodeSelectorTerm, ObjectFieldSelector, PodSpec, PodTemplateSpec, Volume,
    VolumeMount,
};
use serde_json::{Value, json};

use super::{
    command::{CommandSpec, OutputFile, secret_name},
    load_terms,
    policy::Account,
    scalars::{Quantities, Quantity, can_be_overcommitted},
    selector::both,
    template::Template,
};
use crate::model::{
    launch::{HOST_VARIABLE, LAUNCH_VARIABLE, Launch, PRIVATE_DIRECTORY, RUNNER_DIRECTORY, Redirect},
    names::ApplicationName,
    task::Uid,
    tenure::RunTime,
};

pub const JOB_CONTAINER: &str = "job";
/// The init container that brings the runner, and the volume that it puts it in.
pub const RUNNER: &str = "sluice-runner";
/// Time for the runner's whole series of signals, and for a post-execution command.
const GRACE_SECONDS: i64 = 60;
const DEVICES: [&str; 3] = ["/dev/null", "/dev/stdout", "/dev/stderr"];

pub struct Profile<'a> {
    pub name: &'a ApplicationName,
    pub template: &'a PodTemplateSpec,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("there is no application profile {0}")]
    Missing(ApplicationName),
    #[error("the Policy maps its user to no uid, and the application profile {0} has no runAsUser other than root")]
    NoUid(ApplicationName),
    #[error("{path} would be lost: it is on none of the writable mounts of the application profile {profile}")]
    Lost { path: String, profile: ApplicationName },
}

/// An image that has a static `sluice` on its PATH.
#[derive(Clone, Debug, clap::Args)]
pub struct RunnerImage {
    /// The image from which `command` jobs get the runner
    #[arg(long, value_name = "IMAGE", default_value = concat!("localhost/sluice:", env!("CARGO_PKG_VERSION")))]
    runner_image: String,
    /// Its pull policy
    #[arg(long, value_name = "POLICY", default_value = "IfNotPresent")]
    runner_pull_policy: String,
}

impl Profile<'_> {
    /// Whether the job's directory is not to be had, so that it runs in a scratch one.
    pub fn lacks_directory(&self, job: &CommandSpec) -> bool {
        job.working_directory.as_ref().is_some_and(|directory| self.mount_of(Path::new(directory)).is_none())
    }

    pub fn template_for(
        &self,
        job: &CommandSpec,
        account: Option<&Account>,
        run_time: RunTime,
    ) -> Result<Template, Unfit> {
        let (launch, mut template) = (self.launch(job, run_time)?, self.template.clone());
        let spec = template.spec.get_or_insert_default();
        self.set_identity(spec, account)?;
        require_hosts(spec, job.node_selector_terms.as_deref().and_then(load_terms::for_pod).as_deref());
        spec.restart_policy = Some("Never".into());
        // The user may have no right to the namespace's account.
        spec.automount_service_account_token.get_or_insert(false);
        spec.termination_grace_period_seconds = spec.termination_grace_period_seconds.max(Some(GRACE_SECONDS));
        let volume = Volume { name: RUNNER.into(), empty_dir: Some(Default::default()), ..Default::default() };
        spec.volumes.get_or_insert_default().push(volume);
        spec.containers.iter_mut().take(1).for_each(|container| run_in(container, &launch));

        let mut template = json!(template);
        let resources = &mut template["spec"]["containers"][0]["resources"];
        for (name, request) in job.resources.iter().flatten() {
            let is_exact = !can_be_overcommitted(name);
            let of_profile = serde_json::from_value::<Quantity>(resources["limits"][name].clone()).ok();
            resources["requests"][name] = json!(request);
            if is_exact || of_profile.is_some_and(|limit| limit.0 < request.0) {
                resources["limits"][name] = json!(request);
            }
        }
        if let Some(limit) = job.memory_limit {
            let request =
                job.resources.as_ref().and_then(|requests: &Quantities| requests.get("memory")).unwrap_or(&limit);
            resources["requests"]["memory"] = json!(request);
            resources["limits"]["memory"] = json!(Quantity(limit.0.max(request.0)));
        }
        Ok(Template::from(&template))
    }

    fn launch(&self, job: &CommandSpec, run_time: RunTime) -> Result<Launch, Unfit> {
        let directory = job.working_directory.clone().filter(|_| !self.lacks_directory(job));
        let redirect = |OutputFile { path, overwrite }: &OutputFile| {
            let whole = Path::new(directory.as_deref().unwrap_or(RUNNER_DIRECTORY)).join(path);
            let is_device = DEVICES.iter().any(|device| whole == Path::new(device));
            if !is_device && self.mount_of(&whole).is_none_or(|mount| mount.read_only == Some(true)) {
                return Err(Unfit::Lost { path: path.clone(), profile: self.name.clone() });
            }
            Ok(Redirect { path: path.clone(), overwrite: *overwrite == Some(true) })
        };
        let cpus = job.resources.as_ref().and_then(|requests| requests.get("cpu")).map_or(1, |cpus| cpus.0.units());
        Ok(Launch {
            command: job.command.clone().unwrap_or_default(),
            input: job.input.clone(),
            output: job.output.as_ref().map(redirect).transpose()?,
            error: job.error.as_ref().map(redirect).transpose()?,
            pre_exec: job.pre_exec.clone(),
            post_exec: job.post_exec.clone(),
            private_digest: job.private_digest.clone(),
            first_task_only: job.first_task_only == Some(true),
            slots: cpus.clamp(1, 4096) as u32,
            run_limit_seconds: run_time.limit.map(|limit| limit.as_secs()),
            directory,
        })
    }

    /// The innermost mount that holds a path, unless that goes with the pod.
    fn mount_of(&self, path: &Path) -> Option<&VolumeMount> {
        let (spec, path) = (self.template.spec.as_ref()?, without_dots(path));
        let mounts = spec.containers.first()?.volume_mounts.iter().flatten();
        let mount =
            mounts.filter(|mount| path.starts_with(&mount.mount_path)).max_by_key(|mount| mount.mount_path.len())?;
        let volume = spec.volumes.iter().flatten().find(|volume| volume.name == mount.name)?;
        (volume.empty_dir.is_none() && volume.ephemeral.is_none()).then_some(mount)
    }

    fn set_identity(&self, spec: &mut PodSpec, account: Option<&Account>) -> Result<(), Unfit> {
        let no_uid = || Unfit::NoUid(self.name.clone());
        let (pod, main) =
            (spec.security_context.get_or_insert_default(), spec.containers.first_mut().ok_or_else(no_uid)?);
        let own = main.security_context.get_or_insert_default();
        if let Some(Account { uid, gid, groups }) = account {
            (own.run_as_user, own.run_as_group) = (Some((*uid).into()), Some(gid.unwrap_or(*uid).into()));
            pod.supplemental_groups
                .get_or_insert_default()
                .extend(groups.iter().flatten().map(|group| i64::from(*group)));
        }
        own.run_as_user = Some(own.run_as_user.or(pod.run_as_user).filter(|uid| *uid > 0).ok_or_else(no_uid)?);
        // Or the runtime would give it root's group.
        own.run_as_group = own.run_as_group.or(pod.run_as_group).or(own.run_as_user);
        own.allow_privilege_escalation.get_or_insert(own.privileged == Some(true));
        Ok(())
    }
}

impl RunnerImage {
    pub fn image(&self) -> &str {
        &self.runner_image
    }

    /// It asks for no more than the job's own container, so the pod's size stays as it is.
    pub fn container_for(&self, main: &Value) -> Value {
        let mut resources = main["resources"].clone();
        for amounts in
            resources.as_object_mut().into_iter().flatten().filter_map(|(_, amounts)| amounts.as_object_mut())
        {
            amounts.retain(|name, _| can_be_overcommitted(name));
        }
        json!({
            "name": RUNNER,
            "image": self.runner_image,
            "imagePullPolicy": self.runner_pull_policy,
            "command": ["sluice", "runner", "install"],
            "terminationMessagePolicy": "FallbackToLogsOnError",
            "resources": resources,
            "securityContext": main["securityContext"],
            "volumeMounts": [{"name": RUNNER, "mountPath": RUNNER_DIRECTORY}],
        })
    }
}

/// This comes last, so that jobs which differ in nothing else share a dry run.
pub fn mount_secret(pod: &mut Value, job: Uid) {
    let secret = json!({"secretName": secret_name(job), "defaultMode": 0o444});
    mount(pod, json!({"name": "sluice-private", "secret": secret}), PRIVATE_DIRECTORY);
}

/// Gives the job's container a volume.
pub(super) fn mount(pod: &mut Value, volume: Value, path: &str) {
    add_to(pod, "/spec/containers/0/volumeMounts", json!({"name": volume["name"], "mountPath": path}));
    add_to(pod, "/spec/volumes", volume);
}

pub(super) fn add_to(pod: &mut Value, list: &str, item: Value) {
    if let Some(list) = pod.pointer_mut(list).and_then(Value::as_array_mut) {
        list.push(item);
    }
}

/// Keeps Kubernetes from taking `$(NAME)` and `$$` in a variable for its own.
pub fn literal(text: &str) -> String {
    text.replace('$', "$$")
}

/// The container's own command, if it has one, is the shell.
fn run_in(container: &mut Container, launch: &Launch) {
    let shell = container.command.take().unwrap_or(vec!["/bin/sh".into(), "-c".into()]);
    let runner = [&format!("{RUNNER_DIRECTORY}/sluice"), "runner", "run"].map(String::from);
    container.command = Some([&runner[..], &shell].concat());
    container.name = JOB_CONTAINER.into();
    (container.termination_message_path, container.termination_message_policy) = (None, None);
    let mount = VolumeMount { name: RUNNER.into(), mount_path: RUNNER_DIRECTORY.into(), ..Default::default() };
    container.volume_mounts.get_or_insert_default().push(mount);
    let node = ObjectFieldSelector { field_path: "spec.nodeName".into(), api_version: None };
    container.env.get_or_insert_default().extend([
        EnvVar { name: LAUNCH_VARIABLE.into(), value: Some(literal(&json!(launch).to_string())), value_from: None },
        EnvVar {
            name: HOST_VARIABLE.into(),
            value: None,
            value_from: Some(EnvVarSource { field_ref: Some(node), ..Default::default() }),
        },
    ]);
}

/// The job can narrow the profile's choice of hosts, and never widen it.
fn require_hosts(spec: &mut PodSpec, of_job: Option<&[NodeSelectorTerm]>) {
    let Some(of_job) = of_job else { return };
    let affinity = spec.affinity.get_or_insert_default().node_affinity.get_or_insert_default();
    let terms =
        &mut affinity.required_during_scheduling_ignored_during_execution.get_or_insert_default().node_selector_terms;
    *terms = if terms.is_empty() { of_job.to_vec() } else { both(terms, of_job) };
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    plain
}
