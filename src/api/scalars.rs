//! Quantities, durations, percentages and lists of names, as manifests write them.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{
    quantity::{self, BadQuantity},
    resources::{Amount, Resource, Stated},
    time::Hms,
    users::NameList,
};

pub const MOST_SHARES: u32 = 1_000_000_000;
/// In one list.
pub const MOST_NAMES: usize = 10_000;
pub const LONGEST_NAME: usize = 254;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub struct Quantity(pub quantity::Quantity);

/// A quantity for each resource name.
pub type Quantities = BTreeMap<String, Quantity>;

pub fn stated(quantities: &Quantities) -> Stated {
    let amount = |(name, quantity): (&String, &Quantity)| {
        let resource = Resource::from(name.as_str());
        let amount = resource.amount(quantity.0);
        (resource, amount)
    };
    quantities.iter().map(amount).collect()
}

pub fn quantities(amounts: impl IntoIterator<Item = (Resource, Amount)>) -> Quantities {
    amounts.into_iter().map(|(resource, amount)| (resource.to_string(), Quantity(resource.quantity(amount)))).collect()
}

/// For any other resource, such as a device or huge pages, a container's limit must equal its request.
pub fn can_be_overcommitted(resource: &str) -> bool {
    matches!(resource, "cpu" | "memory" | "ephemeral-storage")
}

impl TryFrom<Value> for Quantity {
    type Error = BadQuantity;

    fn try_from(value: Value) -> Result<Self, BadQuantity> {
        match value {
            Value::String(text) => text.parse().map(Self),
            other => other.to_string().parse().map(Self),
        }
    }
}

impl From<Quantity> for String {
    fn from(quantity: Quantity) -> Self {
        quantity.0.to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Span(pub Duration);

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let duration = text.parse::<kube::core::Duration>().ok().filter(|duration| !duration.is_negative());
        duration
            .map(|duration| Self(duration.into()))
            .ok_or(format!("{text:?} is not a duration such as 90s, 45m or 1h30m"))
    }
}

impl From<Span> for String {
    fn from(span: Span) -> Self {
        Hms(span.0).to_string()
    }
}

/// A duration that may be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delay(pub Span);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Percent(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Names(pub Vec<String>);

pub fn names(stated: &Option<Names>) -> Option<NameList> {
    stated.as_ref().map(|names| names.0.iter().map(String::as_str).collect())
}

macro_rules! inline_schema {
    ($type:ident, $schema:tt) => {
        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(super) use inline_schema;

// Int-or-string would refuse 0.5, which pods accept, so a quantity has no type.
inline_schema!(Quantity, {
    "x-kubernetes-preserve-unknown-fields": true,
    "pattern": r"^\+?([0-9]{1,19}\.?[0-9]{0,19}|\.[0-9]{1,19})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$",
    "minimum": 0,
});

inline_schema!(Span, {
    "type": "string",
    "maxLength": 32,
    "x-kubernetes-validations": [{
        "rule": "self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$') && duration(self) >= duration('1s')",
        "message": "must be a duration of 1s or more in hours, minutes and seconds, such as 90s, 45m, 1h30m or 168h",
    }],
});

inline_schema!(Delay, {
    "type": "string",
    "maxLength": 32,
    "x-kubernetes-validations": [{
        "rule": "self.matches('^([0-9]{1,6}([.][0-9]+)?[hms]){1,3}$')",
        "message": "must be a duration in hours, minutes and seconds, such as 0s, 45m, 1h30m or 168h",
    }],
});

// A number, not an integer, so that a fraction gets this message rather than a bare type error.
inline_schema!(Percent, {
    "type": "number",
    "x-kubernetes-validations": [{
        "rule": "self >= 0.0 && self <= 100.0 && self == double(int(self))",
        "message": "must be a whole percentage from 0 to 100: write 10 for 10%, not 0.1",
    }],
});

inline_schema!(Share, {"type": "integer", "minimum": 1, "maximum": MOST_SHARES});

inline_schema!(Tokens, {"type": "integer", "minimum": 1, "maximum": 1_000_000_000});

// An empty list could mean none or all.
inline_schema!(Names, {
    "type": "array",
    "minItems": 1,
    "maxItems": MOST_NAMES,
    "items": {"type": "string", "minLength": 1, "maxLength": LONGEST_NAME},
});
