//! What each release left in clusters, as kept in `e2e/fixtures/stored/VERSION`. Add to those; never edit them.

use std::{collections::BTreeSet, fs};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sluice::api::{
    batch_job::BatchJobSpec,
    host_group::{HostGroupSpec, HostGroupStatus},
    job_status::BatchJobStatus,
    object::decode,
    policy::{PolicySpec, PolicyStatus},
    queue::{QueueSpec, QueueStatus},
};

use crate::{
    harness::kubectl::in_repository,
    simulation::{Cluster, Kind, name_of, text},
};

/// Each one's path below `stored`, and its manifest.
fn fixtures() -> Vec<(String, Value)> {
    let top = in_repository("e2e/fixtures/stored");
    let files = fs::read_dir(&top).unwrap().flat_map(|version| fs::read_dir(version.unwrap().path()).unwrap());
    let read = |path: std::path::PathBuf| {
        let manifest = serde_yaml::from_slice(&fs::read(&path).unwrap()).unwrap();
        (path.strip_prefix(&top).unwrap().display().to_string(), manifest)
    };
    files.map(|file| read(file.unwrap().path())).collect()
}

/// The paths of the values that `after` has lost or changed. It may have gained others.
fn losses(path: &str, before: &Value, after: &Value) -> Vec<String> {
    match before {
        Value::Object(fields) if after.is_object() => {
            fields.iter().flat_map(|(key, value)| losses(&format!("{path}.{key}"), value, &after[key])).collect()
        }
        Value::Array(items) if after.as_array().is_some_and(|kept| kept.len() == items.len()) => {
            items.iter().enumerate().flat_map(|(at, item)| losses(&format!("{path}[{at}]"), item, &after[at])).collect()
        }
        Value::Number(number) if number.as_f64() == after.as_f64() => vec![],
        _ => Vec::from_iter((before != after).then(|| format!("{path}: {before} became {after}"))),
    }
}

#[track_caller]
fn assert_kept(file: &str, stored: &Value, now: &Value) {
    for part in ["spec", "status"] {
        assert!(stored[part].is_object(), "{file} has no {part}");
        assert_eq!(losses(part, &stored[part], &now[part]), [""; 0], "in {file}");
    }
}

fn round_trip<Spec: Serialize + DeserializeOwned, Status: Serialize + DeserializeOwned>(stored: &Value) -> Value {
    json!({
        "spec": decode::<Spec>("spec", &stored["spec"].to_string()).unwrap(),
        "status": decode::<Status>("status", &stored["status"].to_string()).unwrap(),
    })
}

#[test]
fn this_version_has_a_fixture_of_each_kind() {
    let own = fixtures().into_iter().filter(|(file, _)| file.starts_with(concat!(env!("CARGO_PKG_VERSION"), "/")));
    let kinds = BTreeSet::from_iter(own.map(|(_, stored)| stored["kind"].to_string()));
    let crds = sluice::api::manifests::crds().unwrap();
    assert_eq!(kinds, crds.map(|(_, crd)| crd["spec"]["names"]["kind"].to_string()).into());
}

#[test]
fn todays_types_read_every_stored_object_whole() {
    for (file, stored) in fixtures() {
        let read = match text(&stored["kind"]) {
            "BatchJob" => round_trip::<BatchJobSpec, BatchJobStatus>(&stored),
            "Queue" => round_trip::<QueueSpec, QueueStatus>(&stored),
            "HostGroup" => round_trip::<HostGroupSpec, HostGroupStatus>(&stored),
            "Policy" => round_trip::<PolicySpec, PolicyStatus>(&stored),
            kind => panic!("{file}: no type reads a {kind}"),
        };
        assert_kept(&file, &stored, &read);
    }
}

#[test]
fn todays_crds_accept_every_stored_object_and_prune_nothing() {
    let cluster = Cluster::start();
    for (file, stored) in fixtures() {
        let (kind, name): (Kind, _) = (text(&stored["kind"]).parse().unwrap(), name_of(&stored));
        cluster.api.create(stored.clone());
        cluster.api.patch_status(kind, &name, stored["status"].clone());
        assert_kept(&file, &stored, &cluster.api.get(kind, &name));
        cluster.api.delete(kind, &name);
    }
}
