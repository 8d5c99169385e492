mod hosts;
mod policy;
mod properties;
mod queues;
mod reading;

use std::{collections::BTreeMap, fs};

use serde::Deserialize;
use serde_json::Value;

use super::{Imported, import};

#[derive(Debug, PartialEq)]
struct Site {
    /// By `KIND NAME`.
    objects: BTreeMap<String, Value>,
    manifests: String,
    notes: Vec<String>,
}

/// Notes and errors name the files as they are given here.
fn try_import<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Result<Site, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let short = |text: String| text.replace(&format!("{}/", folder.path().display()), "");
    let Imported { manifests, nodes, notes } = import(folder.path()).map_err(|error| short(format!("{error:#}")))?;
    let documents = [&manifests, &nodes].into_iter().filter(|text| !text.is_empty());
    let objects = documents.flat_map(|text| serde_yaml::Deserializer::from_str(text)).map(|document| {
        let object = Value::deserialize(document).unwrap();
        (format!("{} {}", object["kind"].as_str().unwrap(), object["metadata"]["name"].as_str().unwrap()), object)
    });
    let (objects, notes) = (objects.collect(), notes.iter().map(|note| short(note.to_string())).collect());
    Ok(Site { objects, manifests, notes })
}

#[track_caller]
fn site<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Site {
    try_import(files).unwrap()
}

/// Its lines are parted by semicolons.
fn section(kind: &str, lines: &str) -> String {
    format!("Begin {kind}\n{}\nEnd {kind}\n", lines.replace("; ", "\n"))
}

fn yaml(text: &str) -> Value {
    serde_yaml::from_str(text).unwrap()
}

impl Site {
    #[track_caller]
    fn spec(&self, object: &str) -> &Value {
        &self.objects.get(object).unwrap_or_else(|| panic!("no {object} in:\n{}", self.manifests))["spec"]
    }

    #[track_caller]
    fn assert_noted(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.notes.iter().any(|note| note.contains(part)), "no {part:?} in {:#?}", self.notes);
        }
    }
}
