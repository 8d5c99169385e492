//! Reading a job's status.

use serde_json::Value;

/// An array's results, each written `ELEMENTS REASON`.
pub fn results(status: &Value) -> Vec<String> {
    written(status, &["elements", "reason"])
}

/// An array's results, each written `ELEMENTS REASON`, and then its exit code if it has one.
pub fn results_with_codes(status: &Value) -> Vec<String> {
    written(status, &["elements", "reason", "exitCode"])
}

fn written(status: &Value, fields: &[&str]) -> Vec<String> {
    let line = |result: &Value| {
        let stated = fields.iter().filter_map(|field| result.get(field));
        Vec::from_iter(stated.map(|value| value.as_str().map_or_else(|| value.to_string(), String::from))).join(" ")
    };
    let mut lines = Vec::from_iter(status["array"]["results"].as_array().into_iter().flatten().map(line));
    lines.sort();
    lines
}
