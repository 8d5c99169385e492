//! The files in `crds/`.

use kube::CustomResourceExt;
use serde_json::{Value, json};

use super::{
    admission_policies,
    batch_job::BatchJob,
    host_group::HostGroup,
    policy::{POLICY_NAME, Policy},
    queue::Queue,
};

const HEADER: &str = "# Generated from the Rust types by `make generate`.\n";

/// Each CRD, with the name of its file.
pub fn crds() -> serde_json::Result<[(&'static str, Value); 4]> {
    let mut jobs = crd::<BatchJob>()?;
    let mut queues = crd::<Queue>()?;
    // These names become label values.
    for crd in [&mut jobs, &mut queues] {
        root(crd)["properties"]["metadata"] =
            json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 63}}});
    }
    let mut policy = crd::<Policy>()?;
    let (rule, message) =
        (format!("self.metadata.name == '{POLICY_NAME}'"), format!("there is one Policy, named {POLICY_NAME}"));
    root(&mut policy)["x-kubernetes-validations"] = json!([{"rule": rule, "message": message}]);
    for crd in [&mut queues, &mut policy] {
        root(crd)["properties"]["spec"]["default"] = json!({});
        root(crd)["required"] = json!([]);
    }

    let groups = crd::<HostGroup>()?;
    Ok([("batchjobs.yaml", jobs), ("queues.yaml", queues), ("hostgroups.yaml", groups), ("policies.yaml", policy)])
}

/// Each file's name and text.
pub fn files() -> anyhow::Result<Vec<(&'static str, String)>> {
    let crds = crds()?.into_iter().map(|(name, crd)| (name, vec![crd]));
    let files = crds.chain([("admission.yaml", admission_policies::manifests())]);
    let text = |objects: Vec<Value>| -> anyhow::Result<String> {
        let documents: Vec<_> = objects.iter().map(serde_yaml::to_string).collect::<Result<_, _>>()?;
        Ok(format!("{HEADER}{}", documents.join("---\n")))
    };
    files.map(|(name, objects)| Ok((name, text(objects)?))).collect()
}

fn crd<K: CustomResourceExt>() -> serde_json::Result<Value> {
    let mut crd = serde_json::to_value(K::crd())?;
    tidy(root(&mut crd));
    Ok(crd)
}

fn root(crd: &mut Value) -> &mut Value {
    &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
}

/// Fits a generated schema to what the API server expects.
fn tidy(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    // The server drops a null in a field that is not nullable, so CEL rules never meet one.
    keywords.remove("nullable");
    // A defaulted status would look as if the operator had written it.
    keywords.remove("default");
    // The server does not hold a number to its format, and the operator could not read one beyond it.
    let range: Option<[i64; 2]> = match keywords.get("format").and_then(Value::as_str) {
        Some("int32") => Some([i32::MIN.into(), i32::MAX.into()]),
        Some("uint32") => Some([0, u32::MAX.into()]),
        _ => None,
    };
    for (keyword, bound) in ["minimum", "maximum"].into_iter().zip(range.into_iter().flatten()) {
        keywords.entry(keyword).or_insert(bound.into());
    }
    // The server warns about formats that it does not know.
    if keywords.get("format").and_then(Value::as_str).is_some_and(|format| format.starts_with("uint")) {
        keywords.remove("format");
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => fields.values_mut().for_each(tidy),
            ("items" | "additionalProperties", inner) => tidy(inner),
            // Doc comments are wrapped for the source; `kubectl explain` wraps them again.
            ("description", Value::String(text)) => *text = text.replace('\n', " "),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    #[test]
    fn the_committed_files_are_the_generated_ones() {
        for (name, text) in files().unwrap() {
            let committed = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("crds").join(name));
            assert!(committed.unwrap() == text, "crds/{name} has drifted: run `make generate`");
        }
    }

    #[test]
    fn each_crd_fits_in_the_annotation_that_kubectl_apply_keeps_it_in() {
        for crd in [crd::<BatchJob>(), crd::<Queue>(), crd::<HostGroup>(), crd::<Policy>()] {
            let size = crd.unwrap().to_string().len();
            assert!(size < 200_000, "{size} bytes leave too little of 262,144");
        }
    }
}
