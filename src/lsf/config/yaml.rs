//! Manifests for people to edit: fields in their usual order, no nulls, and short collections on one line.

use std::collections::BTreeMap;

use anyhow::ensure;
use serde::{Serialize, Serializer};
use serde_saphyr::{FlowMap, FlowSeq};
use serde_yaml::Value;

const WIDEST_INLINE: usize = 90;
/// `kubectl apply` keeps a copy in an annotation.
const LARGEST_APPLIED: usize = 250_000;
/// etcd takes 1.5 MiB, with the status and the record of who wrote each field.
const LARGEST_STORED: usize = 700_000;

#[derive(Default)]
pub struct Manifests {
    pub text: String,
    /// The objects that `kubectl apply` takes only with `--server-side`.
    pub large: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct Metadata<'a> {
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    pub labels: Option<&'a BTreeMap<String, String>>,
    pub annotations: Option<BTreeMap<&'a str, &'a str>>,
}

impl<'a> Metadata<'a> {
    pub fn new(name: &'a str, description: Option<&'a str>) -> Self {
        let annotations = description.map(|text| [("kubernetes.io/description", text)].into());
        Self { name, annotations, ..Self::default() }
    }
}

impl Manifests {
    pub fn add<K>(&mut self, metadata: Metadata, field: &str, body: impl Serialize) -> anyhow::Result<()>
    where
        K: kube::Resource<DynamicType = ()>,
    {
        let title = format!("{} {}", K::kind(&()), metadata.name);
        let fields = [
            ("apiVersion", K::api_version(&()).into()),
            ("kind", K::kind(&()).into()),
            ("metadata", serde_yaml::to_value(metadata)?),
            (field, serde_yaml::to_value(body)?),
        ];
        let mut object = Value::Mapping(fields.into_iter().map(|(key, value)| (key.into(), value)).collect());
        drop_nulls(&mut object);
        let size = serde_json::to_vec(&object)?.len();
        ensure!(size <= LARGEST_STORED, "{title} would have {size} bytes, and an object may have {LARGEST_STORED}");
        self.large.extend((size > LARGEST_APPLIED).then_some(title));
        self.text += if self.text.is_empty() { "" } else { "---\n" };
        self.text += &serde_saphyr::to_string(&Styled(&object))?;
        Ok(())
    }
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Mapping(fields) => fields.retain(|_, value| {
            drop_nulls(value);
            !value.is_null()
        }),
        Value::Sequence(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

struct Styled<'a>(&'a Value);

impl Serialize for Styled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_flat = |inner: &Value| !inner.is_mapping() && !inner.is_sequence();
        let is_short = || serde_json::to_vec(self.0).is_ok_and(|text| text.len() <= WIDEST_INLINE);
        match self.0 {
            Value::Sequence(items) if items.iter().all(is_flat) && is_short() => FlowSeq(items).serialize(serializer),
            Value::Sequence(items) => serializer.collect_seq(items.iter().map(Styled)),
            Value::Mapping(fields) if fields.values().all(is_flat) && is_short() => {
                FlowMap(fields).serialize(serializer)
            }
            Value::Mapping(fields) => serializer.collect_map(fields.iter().map(|(key, value)| (key, Styled(value)))),
            scalar => scalar.serialize(serializer),
        }
    }
}
