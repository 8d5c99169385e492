//! What the pods that are bound and have not ended hold of each host and limit.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use crate::{
    simulation::{label_of, node_of},
    site::{HOST_CPUS, LICENCE, NARROW, PROJECT, WIDE},
};

#[derive(Default)]
pub struct Room {
    used: BTreeMap<String, u32>,
    by_pod: HashMap<String, Vec<(String, u32)>>,
}

impl Room {
    /// Returns the limits that the pod takes past their maximum. `spec` is that of its job, if it has one.
    pub fn take(&mut self, name: &str, pod: &Value, spec: Option<&Value>) -> Vec<String> {
        let stated = |field| spec.map_or_else(|| Some(label_of(pod, field)), |spec| spec[field].as_str());
        let request = &pod["spec"]["containers"][0]["resources"]["requests"]["cpu"];
        let cpus: u32 = request.as_str().unwrap().parse().unwrap();
        let tokens = spec.and_then(|spec| spec["licences"][LICENCE.0].as_u64()).unwrap_or(0) as u32;
        let claims = [
            ((node_of(pod), HOST_CPUS), cpus),
            (if stated("queue") == Some(NARROW.0) { NARROW } else { WIDE }, cpus),
            (PROJECT, if stated("project") == Some(PROJECT.0) { cpus } else { 0 }),
            (LICENCE, tokens),
        ];
        let mut excesses = Vec::new();
        for ((limit, max), amount) in claims.into_iter().filter(|(_, amount)| *amount > 0) {
            let used = self.used.entry(limit.into()).or_default();
            *used += amount;
            excesses.extend((*used > max).then(|| format!("{limit}: {used} of {max}, with {name}")));
            self.by_pod.entry(name.into()).or_default().push((limit.into(), amount));
        }
        excesses
    }

    pub fn release(&mut self, pod: &str) {
        for (limit, amount) in self.by_pod.remove(pod).unwrap() {
            *self.used.get_mut(&limit).unwrap() -= amount;
        }
    }

    pub fn placed_pods(&self) -> usize {
        self.by_pod.len()
    }
}
