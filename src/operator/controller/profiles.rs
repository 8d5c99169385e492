//! Application profiles: the PodTemplates in the operator's own namespace.

use k8s_openapi::api::core::v1::PodTemplate;

use super::Controller;
use crate::{
    api::profile::{Profile, Unfit},
    model::names::ApplicationName,
    operator::watch::Change,
};

impl Controller {
    pub(super) fn on_profile(&mut self, change: Change<PodTemplate>) {
        match change {
            Change::Applied(profile) => match profile.pod_template() {
                Ok(template) => drop(self.profiles.insert(profile.name().into(), template)),
                Err(error) => tracing::warn!(profile = profile.name(), %error, "cannot read an application profile"),
            },
            Change::Deleted { name, .. } => drop(self.profiles.remove(name.as_str())),
        }
        if self.unsynced_watches == 0 {
            self.reconsider_waiting(|job| job.is_command());
        }
    }

    pub(super) fn profile(&self, name: &ApplicationName) -> Result<Profile<'_>, Unfit> {
        let (name, template) = self.profiles.get_key_value(name).ok_or_else(|| Unfit::Missing(name.clone()))?;
        Ok(Profile { name, template })
    }
}
