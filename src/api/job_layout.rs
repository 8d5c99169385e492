//! Which pods a BatchJob has, what they are called, and what they are told about each other.

use serde_json::{Value, json};

use super::{
    batch_job::{BatchJob, BatchJobSpec, MOST_TASKS},
    keys::{API_VERSION, INDEX_LABEL, JOB_LABEL, RANK_LABEL},
    object::{Invalid, Object},
};
use crate::model::{
    array::Array,
    chunk::ChunkNumber,
    elements::Element,
    task::{Part, Span, Uid},
};

pub const REUSE_NEEDS: &str = "needs spec.command and spec.array, with one task for each element";

/// The part of a job's spec that never changes.
#[derive(Clone, Debug)]
pub struct Layout {
    job: String,
    uid: Uid,
    pub array: Array,
    pub is_array: bool,
    pub has_master: bool,
    /// Whether one pod could run several of its elements.
    pub allows_reuse: bool,
    /// 0 for a master without workers.
    pub tasks: u32,
    pub span: Span,
}

impl Layout {
    /// One pod. It stands in for a layout that cannot be read.
    pub fn single(job: &str, uid: Uid) -> Self {
        Self {
            job: job.into(),
            uid,
            array: Array::single(),
            is_array: false,
            has_master: false,
            allows_reuse: false,
            tasks: 1,
            span: Span::Any,
        }
    }

    pub fn of(job: &Object<BatchJob>) -> Result<Self, Invalid> {
        Self::new(job.name(), job.uid(), &job.spec()?)
    }

    pub fn new(job: &str, uid: Uid, spec: &BatchJobSpec) -> Result<Self, Invalid> {
        let array =
            spec.array.as_deref().map(str::parse).transpose().map_err(|error| Invalid::new("spec.array", error))?;
        let (tasks, has_tasks) = (spec.tasks.unwrap_or(1), spec.template.is_some() || spec.run.command.is_some());
        if !has_tasks && spec.master.is_none() {
            return Err(Invalid::new("spec.template", "it, spec.command or spec.master is required"));
        }
        if !(1..=MOST_TASKS).contains(&tasks) {
            return Err(Invalid::new("spec.tasks", format!("must be from 1 to {MOST_TASKS}")));
        }
        if array.is_some() && spec.master.is_some() {
            return Err(Invalid::new("spec.array", "cannot be combined with a master"));
        }
        let allows_reuse = array.is_some() && spec.run.command.is_some() && tasks == 1;
        if spec.policy.reuse_pods == Some(true) && !allows_reuse {
            return Err(Invalid::new("spec.reusePods", REUSE_NEEDS));
        }
        Ok(Self {
            allows_reuse,
            is_array: array.is_some(),
            array: array.unwrap_or_else(Array::single),
            has_master: spec.master.is_some(),
            tasks: if has_tasks { tasks } else { 0 },
            span: match (spec.single_host, spec.tasks_per_host) {
                (Some(true), _) => Span::OneHost,
                (_, Some(count @ 1..)) => Span::PerHost(count),
                _ => Span::Any,
            },
            ..Self::single(job, uid)
        })
    }

    /// The pods of each element, in order.
    pub fn parts(&self) -> impl Iterator<Item = Part> + use<> {
        self.has_master.then_some(Part::Master).into_iter().chain((0..self.tasks).map(Part::Rank))
    }

    /// Those that are placed when an element starts.
    pub fn first_parts(&self) -> impl Iterator<Item = Part> + use<> {
        self.parts().take(if self.has_master { 1 } else { usize::MAX })
    }

    /// The first part that is made from each of its templates.
    pub fn templates(&self) -> impl Iterator<Item = Part> + use<> {
        self.parts().take_while(|part| *part <= Part::Rank(0))
    }

    /// The position, among those, of a part's template.
    pub fn template_of(&self, part: Part) -> usize {
        usize::from(self.has_master && part != Part::Master)
    }

    pub fn has(&self, element: Element, part: Part) -> bool {
        (element.0 < self.array.size() || (self.allows_reuse && ChunkNumber::of(element).is_some()))
            && match part {
                Part::Master => self.has_master,
                Part::Rank(rank) => rank < self.tasks,
            }
    }

    pub fn is_gang(&self) -> bool {
        !self.has_master && self.tasks > 1
    }

    /// Whether each element has several pods, which then need names to reach each other by.
    pub fn needs_service(&self) -> bool {
        self.parts().nth(1).is_some()
    }

    /// The API server refuses a second pod of the same name, which is what keeps a task from running twice.
    pub fn pod_name(&self, element: Element, part: Part) -> String {
        format!("{}-{:05x}{}", self.job, self.uid.0.as_u128() >> 108, self.suffix(element, part))
    }

    /// A job's own name need not be a DNS label.
    fn service_name(&self) -> String {
        format!("job-{:012x}", self.uid.0.as_u128() >> 80)
    }

    pub fn service(&self) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": self.service_name(), "labels": {JOB_LABEL: self.job}, "ownerReferences": [self.owner()]},
            "spec": {"clusterIP": "None", "selector": {JOB_LABEL: self.job}, "publishNotReadyAddresses": true},
        })
    }

    /// Makes a drafted pod one of the job's. Its containers get `variables`, and those that say which it is.
    pub fn identify(&self, pod: &mut Value, element: Element, part: Part, mut variables: Vec<(&str, String)>) {
        let metadata = &mut pod["metadata"];
        metadata["name"] = self.pod_name(element, part).into();
        metadata["ownerReferences"] = json!([self.owner()]);
        metadata["labels"][JOB_LABEL] = self.job.as_str().into();
        let index = ChunkNumber::of(element).is_none().then(|| self.array.index(element).to_string());
        if let Some(index) = index.as_deref().filter(|_| self.is_array) {
            metadata["labels"][INDEX_LABEL] = index.into();
        }
        if let (Part::Rank(rank), 2..) = (part, self.tasks) {
            metadata["labels"][RANK_LABEL] = rank.to_string().into();
        }

        variables.extend(index.map(|index| ("LSB_JOBINDEX", index)));
        if let Some(last) = self.array.size().checked_sub(1).filter(|_| self.is_array) {
            let step = self.array.index(Element(last.min(1))).saturating_sub(self.array.index(Element(0))).max(1);
            let end = self.array.index(Element(last));
            variables.extend([("LSB_JOBINDEX_END", end.to_string()), ("LSB_JOBINDEX_STEP", step.to_string())]);
        }
        if self.needs_service() {
            let hostname = |part| format!("task{}", self.suffix(element, part));
            let address = |part| format!("{}.{}", hostname(part), self.service_name());
            pod["spec"]["hostname"] = hostname(part).into();
            pod["spec"]["subdomain"] = self.service_name().into();
            let ranks: Vec<_> = (0..self.tasks).map(Part::Rank).map(address).collect();
            variables.extend([("SLUICE_TASKS", self.tasks.to_string()), ("LSB_HOSTS", ranks.join(" "))]);
            variables.extend(self.has_master.then(|| ("SLUICE_MASTER", address(Part::Master))));
            variables.extend((part != Part::Master).then(|| ("SLUICE_RANK", part.into())));
        }
        for list in ["initContainers", "containers"] {
            let containers = pod["spec"].get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            for container in containers.filter_map(Value::as_object_mut) {
                // Ours go first, so that the container's own can refer to them, or replace them.
                let ours = variables.iter().map(|(name, value)| json!({"name": name, "value": value}));
                let own = container.get("env").and_then(Value::as_array).into_iter().flatten().cloned();
                let all = ours.chain(own).collect();
                container.insert("env".into(), all);
            }
        }
    }

    fn suffix(&self, element: Element, part: Part) -> String {
        if let Some(ChunkNumber(number)) = ChunkNumber::of(element) {
            return format!("-chunk{number}");
        }
        let index = self.is_array.then(|| self.array.index(element).to_string());
        let part = (part == Part::Master || self.tasks > 1).then(|| part.into());
        index.into_iter().chain(part).map(|piece| format!("-{piece}")).collect()
    }

    fn owner(&self) -> Value {
        json!({
            "apiVersion": API_VERSION,
            "kind": "BatchJob",
            "name": self.job,
            "uid": self.uid,
            "controller": true,
            "blockOwnerDeletion": true,
        })
    }
}
