//! A pod's size, as the kubelet reckons it.

use super::{
    progress::PodStatus,
    spec::{Container, PodSpec, Requirements},
};
use crate::{
    api::scalars::{Quantities, stated},
    model::resources::{Amount, Resource, Resources},
};

impl PodSpec {
    pub fn requests(&self) -> Resources {
        self.requests_while_resizing(&PodStatus::default())
    }

    /// A container that is being resized holds the larger of its old and new sizes.
    pub(super) fn requests_while_resizing(&self, status: &PodStatus) -> Resources {
        let mut requests = self.total(|container| {
            let held = status
                .containers()
                .find(|held| held.name == container.name)
                .map(|held| amounts(&held.allocated_resources));
            match held {
                Some(held) if status.resize_is_infeasible() => held,
                held => {
                    let mut requests = container.resources.effective_requests();
                    requests.raise_to(&held.unwrap_or_default());
                    requests
                }
            }
        });
        // At pod level, a limit stands in for a missing request only if no container makes one.
        let in_containers = self.stated_in(self.all_containers().map(|container| &container.resources));
        let from_limits =
            stated(&self.resources.limits).into_iter().filter(|(resource, _)| !in_containers.contains(resource));
        for (resource, amount) in from_limits.chain(stated(&self.resources.requests)) {
            requests.set(&resource, amount);
        }
        requests += &amounts(&self.overhead);
        requests.pods = 1;
        requests
    }

    /// `None` if any container may use memory without bound.
    pub fn memory_limit(&self) -> Option<Amount> {
        let all_limited = self.all_containers().all(|container| container.resources.memory_limit().is_some());
        self.resources.memory_limit().or_else(|| all_limited.then(|| self.least_memory_limit()))
    }

    /// The smallest limit for the whole pod that leaves each container what it states.
    pub(super) fn least_memory_limit(&self) -> Amount {
        let stated = self.total(|container| {
            let mut stated = container.resources.effective_requests();
            stated.raise_to(&amounts(&container.resources.limits));
            stated
        });
        stated.memory.max(self.memory_request())
    }

    /// Without the runtime's overhead, which no limit covers.
    pub(super) fn memory_request(&self) -> Amount {
        self.requests().memory - amounts(&self.overhead).memory
    }

    pub fn stated_resources(&self) -> Vec<Resource> {
        self.stated_in(self.all_containers().map(|container| &container.resources).chain([&self.resources]))
    }

    fn stated_in<'a>(&self, requirements: impl Iterator<Item = &'a Requirements>) -> Vec<Resource> {
        let names = requirements.flat_map(|stated| stated.requests.keys().chain(stated.limits.keys()));
        let mut resources: Vec<_> = names.map(|name| Resource::from(name.as_str())).collect();
        resources.sort();
        resources.dedup();
        resources
    }

    /// The most that runs at once: an init container beside the sidecars before it, or all sidecars and containers.
    fn total(&self, size: impl Fn(&Container) -> Resources) -> Resources {
        let (mut lasting, mut peak) = (Resources::default(), Resources::default());
        for container in &self.init_containers {
            let mut step = size(container);
            step += &lasting;
            peak.raise_to(&step);
            if container.is_sidecar() {
                lasting = step;
            }
        }
        for container in &self.containers {
            lasting += &size(container);
        }
        peak.raise_to(&lasting);
        peak
    }
}

impl Requirements {
    /// A limit stands in for a missing request.
    fn effective_requests(&self) -> Resources {
        stated(&self.limits).into_iter().chain(stated(&self.requests)).collect()
    }

    /// To the kubelet, a limit of zero is no limit.
    fn memory_limit(&self) -> Option<Amount> {
        self.limits.get("memory").map(|limit| limit.0.units()).filter(|limit| *limit > 0)
    }
}

fn amounts(quantities: &Quantities) -> Resources {
    stated(quantities).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(yaml: &str) -> PodSpec {
        serde_yaml::from_str(yaml).unwrap()
    }

    #[test]
    fn pods_are_sized_as_the_kubelet_sizes_them() {
        let with_init = |init: u32| {
            format!(
                "{{overhead: {{cpu: 0.1}}, containers: [{{resources: {{requests: {{cpu: 4}}}}}}], initContainers: [
                  {{restartPolicy: Always, resources: {{requests: {{cpu: 250m}}}}}}, {{resources: {{requests: {{cpu: {init}}}}}}}]}}"
            )
        };
        let cases = [
            (with_init(2), 4350),
            (with_init(6), 6350),
            ("{initContainers: [{resources: {requests: {cpu: 6}}}, {restartPolicy: Always, resources: {requests: {cpu: 1}}}], containers: [{}]}".into(), 6000),
            ("containers: [{resources: {limits: {cpu: 2}}}, {resources: {limits: {cpu: 2}, requests: {cpu: 0}}}]".into(), 2000),
            ("{resources: {requests: {cpu: 3}}, overhead: {cpu: 1}, containers: [{resources: {requests: {cpu: 1}}}]}".into(), 4000),
            ("{resources: {limits: {cpu: 3}}, containers: [{}]}".into(), 3000),
            ("{resources: {limits: {cpu: 3}}, containers: [{resources: {requests: {cpu: 1}}}]}".into(), 1000),
        ];
        for (yaml, cpu) in cases {
            assert_eq!(spec(&yaml).requests().cpu, cpu, "{yaml}");
        }
    }

    #[test]
    fn extended_resources_count_from_their_limits() {
        let pod = spec(
            "containers: [{resources: {limits: {nvidia.com/gpu: 2}}}, {resources: {limits: {nvidia.com/gpu: 1}}}]",
        );
        assert_eq!(pod.requests().get(&"nvidia.com/gpu".into()), 3);
    }

    #[test]
    fn a_pod_being_resized_holds_the_larger_size_unless_that_can_never_be() {
        let pod = spec("containers: [{name: a, resources: {requests: {cpu: 2}}}]");
        let holding = |status: &str| pod.requests_while_resizing(&serde_yaml::from_str(status).unwrap()).cpu;
        assert_eq!(holding("containerStatuses: [{name: a, allocatedResources: {cpu: 3}}]"), 3000);
        assert_eq!(holding("containerStatuses: [{name: a, allocatedResources: {cpu: 1}}]"), 2000);
        let infeasible = "conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}]";
        assert_eq!(
            holding(&format!("containerStatuses: [{{name: a, allocatedResources: {{cpu: 1}}}}]\n{infeasible}")),
            1000
        );
    }

    #[test]
    fn one_unlimited_container_leaves_the_pod_unlimited() {
        let cases = [
            ("containers: [{resources: {limits: {memory: 3}}}, {resources: {limits: {memory: 4}}}]", Some(7)),
            ("containers: [{resources: {limits: {memory: 3}}}, {}]", None),
            ("containers: [{resources: {limits: {memory: 0}}}]", None),
            ("{initContainers: [{}], containers: [{resources: {limits: {memory: 3}}}]}", None),
            ("{resources: {limits: {memory: 9}}, containers: [{}, {}]}", Some(9)),
        ];
        for (yaml, limit) in cases {
            assert_eq!(spec(yaml).memory_limit(), limit, "{yaml}");
        }
    }
}
