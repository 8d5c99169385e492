//! Reading a pod.

use serde_json::Value;

use super::text;

/// Whether a pod is bound and has not ended.
pub fn is_live(pod: &Value) -> bool {
    pod["spec"]["nodeName"].is_string() && !matches!(pod["status"]["phase"].as_str(), Some("Succeeded" | "Failed"))
}

#[track_caller]
pub fn node_of(pod: &Value) -> &str {
    text(&pod["spec"]["nodeName"])
}

/// The value of the label `sluice.dev/NAME`.
#[track_caller]
pub fn label_of<'a>(pod: &'a Value, name: &str) -> &'a str {
    text(&pod["metadata"]["labels"][format!("sluice.dev/{name}")])
}

/// The value of an environment variable in the first container.
#[track_caller]
pub fn env_of<'a>(pod: &'a Value, name: &str) -> &'a str {
    let env = &pod["spec"]["containers"][0]["env"];
    let variable = env.as_array().into_iter().flatten().find(|variable| variable["name"] == name);
    let Some(variable) = variable else { panic!("{name} is missing from {env}") };
    text(&variable["value"])
}
