//! What sets the pod of a chunk apart from that of one element.

use serde_json::{Value, json};

use super::{Needs, Times};
use crate::{
    api::{
        keys::{ELEMENTS_ANNOTATION, INDEX_LABEL, WITHDRAWN_ANNOTATION},
        profile::{add_to, mount},
    },
    model::{
        chunk::{Assignment, CHUNK_VARIABLE, ORDERS_DIRECTORY, WITHDRAWN_FILE, handover_path},
        task::RunId,
    },
};

/// The kubelet keeps so much of one termination message, and shares so much evenly among a pod's containers.
const MESSAGE_BYTES: usize = 4096;
const MESSAGE_BYTES_OF_POD: usize = 12 * 1024;
/// Admission may add containers.
const SPARE_CONTAINERS: usize = 4;

/// Why a pod, given as JSON, can serve only one element.
pub fn obstacle_to_reuse(pod: &str, needs: &Needs) -> Option<&'static str> {
    if needs.gate.is_some() || needs.has_ephemeral_volumes {
        return Some("has a scheduling gate or an ephemeral volume");
    }
    // `$$` is a plain dollar sign.
    let refers_to_index = pod.replace("$$", "").contains("$(LSB_JOBINDEX)")
        || pod.contains(&format!("['{INDEX_LABEL}']"))
        || helpers_mention_index(pod);
    refers_to_index.then_some("refers to the element's index")
}

/// Only the job's own container, which is the first, is told of each element.
fn helpers_mention_index(pod: &str) -> bool {
    let pod: Value = serde_json::from_str(pod).unwrap_or_default();
    let list = |name: &str| pod["spec"][name].as_array().into_iter().flatten();
    list("initContainers").chain(list("containers").skip(1)).any(|helper| helper.to_string().contains("LSB_JOBINDEX"))
}

/// Hands a pod its elements, and the means to learn which of them are withdrawn later.
pub fn assign_chunk(pod: &mut Value, run: RunId, indices: String, withdrawn: String, of_element: Times) {
    let lists = ["initContainers", "containers"].iter().filter_map(|list| pod["spec"][list].as_array());
    let containers = lists.map(Vec::len).sum::<usize>() + SPARE_CONTAINERS;
    pod["metadata"]["annotations"][ELEMENTS_ANNOTATION] = indices.as_str().into();
    pod["metadata"]["annotations"][WITHDRAWN_ANNOTATION] = withdrawn.into();
    let assignment = Assignment {
        indices,
        run_limit: of_element.run_limit.map(|limit| limit.0),
        report_bytes: MESSAGE_BYTES.min(MESSAGE_BYTES_OF_POD / containers),
        handover_path: handover_path(run),
    };
    add_to(pod, "/spec/containers/0/env", json!({"name": CHUNK_VARIABLE, "value": json!(assignment).to_string()}));
    let field = json!({"fieldPath": format!("metadata.annotations['{WITHDRAWN_ANNOTATION}']")});
    let files = json!({"items": [{"path": WITHDRAWN_FILE, "fieldRef": field}]});
    mount(pod, json!({"name": "sluice-orders", "downwardAPI": files}), ORDERS_DIRECTORY);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_jobs_own_container_may_read_the_index() {
        let (reader, plain) = (json!({"command": ["sh", "-c", "cp /data/$LSB_JOBINDEX in"]}), json!({}));
        let cases = [
            (json!({"containers": [reader, plain], "initContainers": [plain]}), false),
            (json!({"containers": [plain, reader]}), true),
            (json!({"containers": [plain], "initContainers": [reader]}), true),
        ];
        for (spec, expected) in cases {
            assert_eq!(helpers_mention_index(&json!({"spec": spec}).to_string()), expected, "{spec}");
        }
    }
}
