//! An API object whose spec and status are decoded only on demand.
//!
//! One that cannot be decoded then fails alone, not with the whole list that it came in.

use std::{borrow::Cow, collections::BTreeMap, fmt, marker::PhantomData};

use k8s_openapi::{
    api::{
        core::v1::{PodTemplate, PodTemplateSpec, TopologySelectorTerm},
        storage::v1::StorageClass,
    },
    apimachinery::pkg::apis::meta::v1::{self as meta, ObjectMeta, OwnerReference},
};
use kube::Resource;
use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::value::RawValue;

use crate::model::{names::Namespace, task::Uid, time::Time};

#[derive(Deserialize)]
#[serde(bound = "", rename_all = "camelCase")]
pub struct Object<K> {
    #[serde(deserialize_with = "without_managed_fields")]
    pub metadata: ObjectMeta,
    spec: Option<Box<RawValue>>,
    status: Option<Box<RawValue>>,
    // A StorageClass has these three in place of a spec.
    provisioner: Option<String>,
    volume_binding_mode: Option<String>,
    allowed_topologies: Option<Vec<TopologySelectorTerm>>,
    // And a PodTemplate has this.
    template: Option<Box<RawValue>>,
    #[serde(skip)]
    kind: PhantomData<fn() -> K>,
}

/// A field that makes no sense, and what is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct Invalid {
    pub field: String,
    pub problem: String,
}

impl Invalid {
    pub fn new(field: &str, problem: impl fmt::Display) -> Self {
        Self { field: field.into(), problem: problem.to_string() }
    }
}

/// Decodes the JSON of the field at `root`.
pub fn decode<T: DeserializeOwned>(root: &str, json: &str) -> Result<T, Invalid> {
    // Tracking the path allocates for every field, so it is done only to word an error.
    let tracked = |_| serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json));
    serde_json::from_str(json).or_else(tracked).map_err(|error| {
        // Positions within JSON that the user never saw would only mislead.
        let problem = error.inner().to_string();
        let field = format!("{root}.{}", error.path());
        Invalid::new(field.trim_end_matches('.'), problem.rsplit_once(" at line ").map_or(&*problem, |(text, _)| text))
    })
}

impl<K> Object<K> {
    pub fn spec<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        decode("spec", self.spec.as_deref().map_or("{}", RawValue::get))
    }

    pub fn status<T: DeserializeOwned>(&self) -> Result<T, Invalid> {
        decode("status", self.status.as_deref().map_or("{}", RawValue::get))
    }

    pub fn has_status(&self) -> bool {
        self.status.is_some()
    }

    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    pub fn namespace(&self) -> Namespace {
        self.metadata.namespace.as_deref().unwrap_or_default().into()
    }

    /// The API server gives every object a UUID.
    pub fn uid(&self) -> Uid {
        Uid(self.metadata.uid.as_deref().and_then(|uid| uid.parse().ok()).unwrap_or_default())
    }

    pub fn created(&self) -> Time {
        self.metadata.creation_timestamp.as_ref().map(time).unwrap_or_default()
    }

    /// Orders the writes to objects of one kind.
    pub fn version(&self) -> u64 {
        self.metadata.resource_version.as_deref().and_then(|version| version.parse().ok()).unwrap_or_default()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.metadata.labels.as_ref()?.get(key).map(String::as_str)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata.annotations.as_ref()?.get(key).map(String::as_str)
    }

    pub fn has_finalizer(&self, name: &str) -> bool {
        self.metadata.finalizers.iter().flatten().any(|finalizer| finalizer == name)
    }

    pub fn owner(&self, kind: &str) -> Option<Uid> {
        let owner = self.metadata.owner_references.iter().flatten().find(|owner| owner.kind == kind)?;
        owner.uid.parse().ok().map(Uid)
    }
}

impl Object<PodTemplate> {
    pub fn pod_template(&self) -> Result<PodTemplateSpec, Invalid> {
        decode("template", self.template.as_deref().map_or("{}", RawValue::get))
    }
}

impl Object<StorageClass> {
    /// Only the fields that say when and where its volumes are made.
    pub fn storage_class(&self) -> StorageClass {
        StorageClass {
            provisioner: self.provisioner.clone().unwrap_or_default(),
            volume_binding_mode: self.volume_binding_mode.clone(),
            allowed_topologies: self.allowed_topologies.clone(),
            ..StorageClass::default()
        }
    }
}

pub fn time(stored: &meta::Time) -> Time {
    Time::from(stored.0)
}

/// Stored times have whole seconds.
pub fn stored_time(time: Time) -> meta::Time {
    meta::Time(jiff::Timestamp::from_second(time.0.div_euclid(1000)).unwrap_or_default())
}

impl<K: Resource> Resource for Object<K> {
    type DynamicType = K::DynamicType;
    type Scope = K::Scope;

    fn kind(dynamic: &K::DynamicType) -> Cow<'_, str> {
        K::kind(dynamic)
    }

    fn group(dynamic: &K::DynamicType) -> Cow<'_, str> {
        K::group(dynamic)
    }

    fn version(dynamic: &K::DynamicType) -> Cow<'_, str> {
        K::version(dynamic)
    }

    fn plural(dynamic: &K::DynamicType) -> Cow<'_, str> {
        K::plural(dynamic)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

impl<K> Clone for Object<K> {
    fn clone(&self) -> Self {
        Self {
            metadata: self.metadata.clone(),
            spec: self.spec.clone(),
            status: self.status.clone(),
            provisioner: self.provisioner.clone(),
            volume_binding_mode: self.volume_binding_mode.clone(),
            allowed_topologies: self.allowed_topologies.clone(),
            template: self.template.clone(),
            kind: PhantomData,
        }
    }
}

/// The name alone: a spec can hold secrets.
impl<K> fmt::Debug for Object<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Managed fields are often the larger half of an object, and nothing here reads them.
fn without_managed_fields<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ObjectMeta, D::Error> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Kept {
        name: Option<String>,
        namespace: Option<String>,
        uid: Option<String>,
        resource_version: Option<String>,
        generation: Option<i64>,
        creation_timestamp: Option<meta::Time>,
        deletion_timestamp: Option<meta::Time>,
        deletion_grace_period_seconds: Option<i64>,
        labels: Option<BTreeMap<String, String>>,
        annotations: Option<BTreeMap<String, String>>,
        owner_references: Option<Vec<OwnerReference>>,
        finalizers: Option<Vec<String>>,
    }
    let kept = Kept::deserialize(deserializer)?;
    Ok(ObjectMeta {
        name: kept.name,
        namespace: kept.namespace,
        uid: kept.uid,
        resource_version: kept.resource_version,
        generation: kept.generation,
        creation_timestamp: kept.creation_timestamp,
        deletion_timestamp: kept.deletion_timestamp,
        deletion_grace_period_seconds: kept.deletion_grace_period_seconds,
        labels: kept.labels,
        annotations: kept.annotations,
        owner_references: kept.owner_references,
        finalizers: kept.finalizers,
        ..ObjectMeta::default()
    })
}
