//! The line on which a field was written. The YAML parser tells a position only with an error, so this provokes one.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value;

/// For a path such as `spec.hostGroups[0].name`, or for as much of it as is there.
pub fn line_of(yaml: &str, document: usize, path: &str) -> Option<usize> {
    let steps = Vec::from_iter(path.split(['.', '[', ']']).filter(|step| !step.is_empty()));
    let error = Seeker(&steps).deserialize(serde_yaml::Deserializer::from_str(yaml).nth(document)?).err()?;
    error.location().map(|location| location.line())
}

struct Seeker<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("more of the path")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((step, rest)) = self.0.split_first()
            && let Some(key) = map.next_key::<Value>()?
        {
            if key == *step { map.next_value_seed(Seeker(rest))? } else { map.next_value::<IgnoredAny>().map(drop)? }
        }
        Err(A::Error::custom("the path ends here"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let Some((Ok(index), rest)) = self.0.split_first().map(|(step, rest)| (step.parse::<usize>(), rest)) {
            (0..index).try_for_each(|_| items.next_element::<IgnoredAny>().map(drop))?;
            items.next_element_seed(Seeker(rest))?;
        }
        Err(A::Error::custom("the path ends here"))
    }
}
