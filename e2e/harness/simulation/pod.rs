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

/// The elements that a job's pod stands for: 0 outside an array.
pub fn indices_of(pod: &Value) -> Vec<u32> {
    let chunk = pod["metadata"]["annotations"]["sluice.dev/elements"].as_str();
    let shown = chunk.or(pod["metadata"]["labels"]["sluice.dev/index"].as_str()).unwrap_or("0");
    let series = |series: &str| {
        let numbers = Vec::from_iter(series.split(['-', ':']).map(|number| number.parse::<u32>().unwrap()));
        (numbers[0]..=*numbers.get(1).unwrap_or(&numbers[0])).step_by(*numbers.get(2).unwrap_or(&1) as usize)
    };
    shown.split(',').flat_map(series).collect()
}
