//! A job's spec, split so that like jobs share most of it.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use crate::{
    api::{
        batch_job::{BatchJobSpec, Master},
        command::CommandSpec,
        object::Invalid,
        template::Template,
    },
    operator::sharing::{Digest, Pool},
};

pub struct Spec {
    common: Arc<Common>,
    template: Option<Template>,
    master: Option<Master>,
    pub command: Option<Box<str>>,
    pub private_digest: Option<Box<str>>,
    pub display_name: Option<Box<str>>,
}

pub struct Common {
    digest: Digest,
    fields: BatchJobSpec,
}

impl Spec {
    pub fn new(mut whole: BatchJobSpec, pool: &mut Pool<Common>) -> Result<Self, Invalid> {
        let (template, master) = (whole.template.take(), whole.master.take());
        let [command, private_digest, display_name] =
            [&mut whole.run.command, &mut whole.run.private_digest, &mut whole.display_name]
                .map(|text| text.take().map(Box::from));
        let digest = Digest::of(&whole).ok_or_else(|| Invalid::new("spec", "cannot be written as JSON"))?;
        let common = pool.share(Common { digest, fields: whole });
        Ok(Self { common, template, master, command, private_digest, display_name })
    }

    /// It lacks the fields that a `Spec` holds itself.
    pub fn common(&self) -> &BatchJobSpec {
        &self.common.fields
    }

    pub fn whole(&self) -> BatchJobSpec {
        let common = self.common().clone();
        let [command, private_digest, display_name] =
            [&self.command, &self.private_digest, &self.display_name].map(|text| text.as_deref().map(String::from));
        let run = CommandSpec { command, private_digest, ..common.run };
        BatchJobSpec { template: self.template.clone(), master: self.master.clone(), display_name, run, ..common }
    }
}

impl PartialEq for Common {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Common {}

impl Hash for Common {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.digest.hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn jobs_that_differ_only_in_what_they_run_share_the_rest_and_lose_nothing() {
        let mut pool = Pool::default();
        let [one, other, longer] = [("a", "1h"), ("b", "1h"), ("a", "2h")].map(|(own, limit)| {
            let template = json!({"spec": {"hostname": own}});
            let stated = json!({
                "command": own, "privateDigest": own, "displayName": own, "template": template,
                "master": {"template": template}, "runLimit": limit, "input": "in",
            });
            let whole: BatchJobSpec = serde_json::from_str(&stated.to_string()).unwrap();
            let spec = Spec::new(whole.clone(), &mut pool).unwrap();
            assert_eq!(json!(spec.whole()), json!(whole));
            spec
        });
        assert!(Arc::ptr_eq(&one.common, &other.common));
        assert!(!Arc::ptr_eq(&one.common, &longer.common));
    }
}
