//! Making a job's pod from its template, with the defaults of its namespace and its queue.

use std::sync::Arc;

use k8s_openapi::api::core::v1::LimitRange;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{needs::Needs, spec::PodSpec};
use crate::{
    api::{
        keys::{SCALE_DOWN_ANNOTATIONS, SCHEDULER_NAME},
        object::{Invalid, Object, decode},
        profile::RunnerImage,
        scalars::{Quantities, Quantity, can_be_overcommitted, quantities},
        template::Template,
    },
    model::{
        names::Namespace,
        queue::{Excess, Queue},
        resources::{Amount, Resource},
        selector::Labels,
        task::Identity,
    },
};

const INVOCATION: [&str; 3] = ["command", "args", "env"];

/// What a LimitRange gives containers that do not say.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ContainerDefaults {
    #[serde(rename = "type")]
    applies_to: String,
    default: Quantities,
    default_request: Quantities,
}

impl ContainerDefaults {
    pub fn all_of(range: &Object<LimitRange>) -> Vec<Self> {
        #[derive(Default, Deserialize)]
        struct Spec {
            limits: Vec<ContainerDefaults>,
        }
        let spec: Spec = range.spec().unwrap_or_default();
        spec.limits.into_iter().filter(|item| item.applies_to == "Container").collect()
    }
}

/// A memory limit that a pod's containers share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WholePodMemory {
    request: Amount,
    limit: Amount,
}

impl WholePodMemory {
    /// What a pod must be given if, after admission, its containers do not each have a limit and its queue wants one.
    pub fn needed_by(admitted: &PodSpec, queue: &Queue) -> Result<Option<Self>, Excess> {
        let stated = admitted.memory_limit();
        let limit = queue.memory_limit_for(stated.unwrap_or_else(|| admitted.least_memory_limit()), stated)?;
        Ok(limit.filter(|_| stated.is_none()).map(|limit| Self { request: admitted.memory_request(), limit }))
    }

    pub fn apply(self, pod: &mut Value) {
        let resources = &mut pod["spec"]["resources"];
        resources["requests"]["memory"] = json!(Quantity(Resource::Memory.quantity(self.request)));
        resources["limits"]["memory"] = json!(Quantity(Resource::Memory.quantity(self.limit)));
    }
}

/// A pod without its name, its owner and its host.
pub struct Draft {
    pod: Value,
    spec: PodSpec,
}

impl Draft {
    /// `field` is the template's path in the job, for messages.
    pub fn new(field: &str, template: &Template) -> Result<Self, Invalid> {
        #[derive(Deserialize)]
        struct Checked {
            spec: PodSpec,
        }
        let Checked { spec } = decode(field, template.json())?;
        let refuse = |name: &str, problem| Err(Invalid::new(&format!("{field}.spec.{name}"), problem));
        if spec.containers.is_empty() {
            return refuse("containers", "there must be at least one");
        }
        if spec.restart_policy == "Always" {
            return refuse("restartPolicy", "must be Never or OnFailure");
        }
        if spec.node_name.as_ref().is_some_and(|name| !name.is_empty()) {
            return refuse("nodeName", "is Sluice's to choose");
        }
        let template: Value = decode(field, template.json())?;
        let metadata = |key: &str| template["metadata"][key].as_object().cloned().unwrap_or_default();
        let mut annotations = metadata("annotations");
        for (key, value) in SCALE_DOWN_ANNOTATIONS {
            annotations.entry(key).or_insert(value.into());
        }
        let mut pod = json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"labels": metadata("labels"), "annotations": annotations},
            "spec": template["spec"].as_object().ok_or_else(|| Invalid::new(field, "spec must be an object"))?,
        });
        pod["spec"]["schedulerName"] = SCHEDULER_NAME.into();
        if spec.restart_policy.is_empty() {
            pod["spec"]["restartPolicy"] = "Never".into();
        }
        Ok(Self { pod, spec })
    }

    pub fn label(&mut self, key: &str, value: &str) {
        self.pod["metadata"]["labels"][key] = value.into();
    }

    /// Fills in what the pod does not say: first from its namespace, then from its queue.
    pub fn apply_defaults<'a>(
        &mut self,
        of_namespace: impl Iterator<Item = &'a ContainerDefaults>,
        queue: &Queue,
    ) -> Result<(), Excess> {
        for defaults in of_namespace {
            for container in self.spec.init_containers.iter_mut().chain(&mut self.spec.containers) {
                let resources = &mut container.resources;
                // A stated limit stands in for the request before a LimitRange is looked at.
                fill(&mut resources.requests, &resources.limits);
                fill(&mut resources.requests, &defaults.default_request);
                fill(&mut resources.limits, &defaults.default);
            }
        }
        let added = quantities(queue.requests_to_add(&self.spec.stated_resources()));
        if let Some(first) = self.spec.containers.first_mut() {
            fill(&mut first.resources.requests, &added);
            let exact = added.into_iter().filter(|(name, _)| !can_be_overcommitted(name));
            first.resources.limits.extend(exact);
        }

        // A pod with several containers gets its limit after admission, which may add more of them.
        let whole = WholePodMemory::needed_by(&self.spec, queue)?;
        let alone = self.spec.init_containers.is_empty() && !self.spec.resources.requests.contains_key("memory");
        if let (Some(WholePodMemory { request, limit }), [only], true) = (whole, &mut self.spec.containers[..], alone) {
            // The request is written out even if it is 0, or Kubernetes would book the limit in its place.
            only.resources.requests.extend(quantities([(Resource::Memory, request)]));
            only.resources.limits.extend(quantities([(Resource::Memory, limit)]));
        }
        self.write_resources_back();
        Ok(())
    }

    /// Comes after the defaults, which would otherwise take the pod for one of several containers.
    pub fn add_runner(&mut self, image: &RunnerImage) {
        let runner = image.container_for(&self.pod["spec"]["containers"][0]);
        let others = self.pod["spec"]["initContainers"].as_array().into_iter().flatten().cloned();
        self.pod["spec"]["initContainers"] = [runner].into_iter().chain(others).collect();
    }

    /// What the pod needs if admission changes nothing.
    pub fn needs(&self, namespace: &Namespace) -> Needs {
        let labels = Labels::deserialize(&self.pod["metadata"]["labels"]).unwrap_or_default();
        self.spec.needs(Arc::new(Identity { namespace: namespace.clone(), labels }), None)
    }

    pub fn to_json(&self) -> String {
        self.pod.to_string()
    }

    /// The pod as JSON, without what jobs of one kind differ in.
    pub fn split(mut self) -> (String, Invocations) {
        let take = |container: &mut Map<_, _>| INVOCATION.map(|field| container.remove(field));
        let invocations = json!(Vec::from_iter(containers(&mut self.pod).map(take)));
        (self.to_json(), Invocations(invocations.to_string().as_str().into()))
    }

    fn write_resources_back(&mut self) {
        for (list, containers) in
            [("initContainers", &self.spec.init_containers), ("containers", &self.spec.containers)]
        {
            let written = self.pod["spec"].get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            for (written, container) in written.filter_map(Value::as_object_mut).zip(containers) {
                if let Some(resources) = written.entry("resources").or_insert_with(|| json!({})).as_object_mut() {
                    resources.insert("requests".into(), json!(container.resources.requests));
                    resources.insert("limits".into(), json!(container.resources.limits));
                }
            }
        }
    }
}

/// The command, arguments and environment of each of a pod's containers, as JSON.
pub struct Invocations(Box<str>);

impl Invocations {
    /// Undoes [`Draft::split`].
    pub fn put_into(&self, rest: &str) -> Option<Value> {
        let mut pod = serde_json::from_str(rest).ok()?;
        let invocations: Vec<[Option<Value>; INVOCATION.len()]> = serde_json::from_str(&self.0).ok()?;
        for (container, values) in containers(&mut pod).zip(invocations) {
            let fields = INVOCATION.into_iter().zip(values);
            container.extend(fields.filter_map(|(field, value)| Some((field.into(), value?))));
        }
        Some(pod)
    }
}

/// `field` is a path in a pod, as in `spec.containers[0].env[1].name`.
pub fn is_in_invocation(field: &str) -> bool {
    field.split(['.', '[']).nth(3).is_some_and(|name| INVOCATION.contains(&name))
}

fn containers(pod: &mut Value) -> impl Iterator<Item = &mut Map<String, Value>> {
    let fields = pod.get_mut("spec").and_then(Value::as_object_mut).into_iter().flatten();
    let lists = fields.filter(|(name, _)| matches!(name.as_str(), "initContainers" | "containers"));
    lists.filter_map(|(_, list)| list.as_array_mut()).flatten().filter_map(Value::as_object_mut)
}

fn fill(stated: &mut Quantities, defaults: &Quantities) {
    for (name, quantity) in defaults {
        stated.entry(name.clone()).or_insert(*quantity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::api::queue::QueueSpec;

    fn queue(yaml: &str) -> Queue {
        serde_yaml::from_str::<QueueSpec>(yaml).unwrap().to_model("q".into())
    }

    fn draft(spec: &str) -> Result<Draft, Invalid> {
        let template = json!({"spec": serde_yaml::from_str::<Value>(spec).unwrap()});
        Draft::new("spec.template", &serde_json::from_str(&template.to_string()).unwrap())
    }

    #[test]
    fn defaults_come_from_the_pod_then_its_namespace_then_its_queue() {
        let full = "{defaultRequests: {memory: 1Gi}, memoryLimit: {default: 7Gi, max: 10Gi}}";
        let range = "{default: {memory: 3Gi}, defaultRequest: {memory: 2Gi}}";
        let cases = [
            ("{}", "{}", full, "{requests: {cpu: '1', memory: 1Gi}, limits: {memory: 7Gi}}"),
            ("{}", "{}", "memoryLimit: {max: 10Gi}", "{requests: {cpu: '1', memory: '0'}, limits: {memory: 10Gi}}"),
            ("{}", range, full, "{requests: {memory: 2Gi}, limits: {memory: 3Gi}}"),
            ("{limits: {memory: 5Gi}}", range, full, "{requests: {memory: 5Gi}, limits: {memory: 5Gi}}"),
            (
                "{requests: {cpu: 0.5, memory: 8Gi}}",
                "{}",
                full,
                "{requests: {cpu: 500m, memory: 8Gi}, limits: {memory: 8Gi}}",
            ),
            (
                "{}",
                "{}",
                "defaultRequests: {a.io/gpu: 1}",
                "{requests: {cpu: '1', a.io/gpu: '1'}, limits: {a.io/gpu: '1'}}",
            ),
        ];
        for (stated, range, queue_spec, expected) in cases {
            let mut draft = draft(&format!("containers: [{{resources: {stated}}}]")).unwrap();
            draft.apply_defaults([serde_yaml::from_str(range).unwrap()].iter(), &queue(queue_spec)).unwrap();
            let expected: Value = serde_yaml::from_str(expected).unwrap();
            assert_eq!(draft.pod["spec"]["containers"][0]["resources"], expected, "{stated} {range} {queue_spec}");
        }
    }

    #[test]
    fn containers_without_limits_share_one() {
        let pod = draft("containers: [{resources: {limits: {memory: 8}, requests: {memory: 2}}}, {}]").unwrap();
        let whole = |queue_spec| WholePodMemory::needed_by(&pod.spec, &queue(queue_spec));
        assert_eq!(whole("memoryLimit: {default: 9}"), Ok(Some(WholePodMemory { request: 2, limit: 9 })));
        assert_eq!(whole("memoryLimit: {default: 7}"), Ok(Some(WholePodMemory { request: 2, limit: 8 })));
        assert_eq!(whole("{}"), Ok(None));
        assert!(whole("memoryLimit: {max: 7}").is_err());
    }

    #[test]
    fn pods_that_differ_only_in_their_invocations_split_alike_and_come_back_whole() {
        let [one, other] = ["a", "b"].map(|own| {
            let spec = "{initContainers: [{command: [X]}], containers: [{name: bare}, {args: [X], env: [{name: X}]}]}";
            let draft = draft(&spec.replace('X', own)).unwrap();
            let (whole, (rest, invocations)) = (draft.pod.clone(), draft.split());
            assert_eq!(invocations.put_into(&rest), Some(whole));
            rest
        });
        assert_eq!(one, other);
    }

    #[test]
    fn a_bad_template_names_its_field() {
        let cases = [
            ("containers: []", "spec.template.spec.containers"),
            ("{restartPolicy: Always, containers: [{}]}", "spec.template.spec.restartPolicy"),
            (
                "containers: [{resources: {requests: {cpu: [1]}}}]",
                "spec.template.spec.containers[0].resources.requests.cpu",
            ),
        ];
        for (spec, field) in cases {
            assert_eq!(draft(spec).err().unwrap().field, field);
        }
    }
}
