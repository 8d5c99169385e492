//! lsb.applications. A profile is a PodTemplate, so only an application that names an image becomes one.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{
    demands::Demands,
    during::unless_empty,
    names::Namer,
    params::Params,
    record::{Record, Setting, named},
    values::description,
};
use crate::api::{profile::JOB_CONTAINER, scalars::Quantities};

/// Where the chart is usually installed.
pub const NAMESPACE: &str = "sluice-system";

pub struct Applications {
    pub namer: Namer,
    /// Each with its description.
    pub templates: IndexMap<String, (Value, Option<String>)>,
}

impl Applications {
    pub fn new(records: &[Record], params: &Params) -> Self {
        let records = named(records, "NAME");
        let (mut namer, mut templates) = (Namer::new(records.iter().map(|record| record.0)), IndexMap::new());
        for (name, record) in records {
            let Some(image) = record.get("CONTAINER").and_then(image) else {
                name.leave_out(format!("a profile needs an image, and {} names none", name.value));
                record.discard();
                continue;
            };
            name.note(format!("its profile goes in {NAMESPACE}, and needs your mounts and a user to run as"));
            let description = record.get("DESCRIPTION").map(description);
            templates.insert(namer.give(&name.value), (template(image, record, params), description));
        }
        Self { namer, templates }
    }

    pub fn default(&self, params: &Params) -> Option<String> {
        params.get("DEFAULT_APPLICATION")?.read(|name| {
            let profile = self.namer.get(name).filter(|profile| self.templates.contains_key(*profile));
            profile.cloned().ok_or(format!("{name} has no profile"))
        })
    }
}

/// `docker[image(registry/name:tag) options(...)]`
fn image(setting: &Setting) -> Option<&str> {
    setting.read(|text| {
        let (runtime, rest) = text.split_once('[').unwrap_or_default();
        let image = rest.split_once("image(").and_then(|(_, rest)| rest.split_once(')')).map(|(image, _)| image.trim());
        let is_pullable = ["docker", "nvidia-docker", "podman"].contains(&runtime.trim().to_lowercase().as_str());
        let is_plain = |image: &&str| {
            image.starts_with(|c: char| c.is_ascii_alphanumeric())
                && image.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:@".contains(c))
        };
        let image = image.and_then(|image| image.strip_prefix("docker://").or(is_pullable.then_some(image)));
        if rest.matches('(').count() > 1 {
            setting.note("all but the image is left out");
        }
        image.filter(is_plain).ok_or("it names no image in a registry")
    })
}

fn template(image: &str, record: &Record, params: &Params) -> Value {
    let Demands { memory_limit, requests, selection } = Demands::new(record, params);
    selection.inspect(|(setting, _)| setting.note("select is left out: give the profile a nodeSelector"));
    let mut limits = Quantities::from_iter(memory_limit.max.map(|most| ("memory".into(), most)));
    // Kubernetes wants a limit on a device, and equal to the request.
    limits.extend(requests.clone().into_iter().filter(|(name, _)| name.contains('/')));
    if memory_limit.max.is_some() && !requests.contains_key("memory") {
        record.get("MEMLIMIT").inspect(|setting| setting.note("with no rusage, Kubernetes also books that much"));
    }
    let resources = json!({"requests": unless_empty(requests), "limits": unless_empty(limits)});
    json!({"spec": {"containers": [{"name": JOB_CONTAINER, "image": image, "resources": resources}]}})
}
