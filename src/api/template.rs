//! A job's pod template. It stays JSON, which is compact and loses nothing on its way into a pod.

use std::{borrow::Cow, sync::Arc};

use k8s_openapi::api::core::v1::PodTemplateSpec;
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings, transform::RecursiveTransform};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};

use super::scalars::Quantity;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Template(Arc<RawValue>);

impl Template {
    pub fn json(&self) -> &str {
        self.0.get()
    }
}

impl From<&Value> for Template {
    fn from(template: &Value) -> Self {
        Self(serde_json::value::to_raw_value(template).unwrap_or_default().into())
    }
}

impl JsonSchema for Template {
    fn schema_name() -> Cow<'static, str> {
        "Template".into()
    }

    fn inline_schema() -> bool {
        true
    }

    /// The full schema, so that typing mistakes are refused, less its descriptions, which would not fit in a CRD.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let quantity = Quantity::json_schema(generator);
        let trim = RecursiveTransform(move |schema: &mut Schema| {
            schema.remove("description");
            // Kubernetes' own types do not tell quantities from ports, but the names of their fields do.
            let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
            for (name, field) in fields.into_iter().flatten() {
                match name.as_str() {
                    "limits" | "requests" | "overhead" if field["type"] == "object" => {
                        field["additionalProperties"] = quantity.clone().into();
                    }
                    "sizeLimit" | "divisor" => *field = quantity.clone().into(),
                    _ => {}
                }
            }
        });
        let settings = SchemaSettings::default()
            .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
        let mut schema = settings.with_transform(trim).into_generator().into_root_schema_for::<PodTemplateSpec>();
        schema.remove("title");
        schema.insert("required".into(), json!(["spec"]));
        if let Some(metadata) = schema.pointer_mut("/properties/metadata/properties").and_then(Value::as_object_mut) {
            // kubectl writes `creationTimestamp: null` into the templates that it generates.
            metadata.retain(|name, _| matches!(name.as_str(), "labels" | "annotations" | "creationTimestamp"));
        }
        schema
    }
}
