//! The custom resources, and the one conversion from API objects to the model.

#![expect(clippy::duplicated_attributes, reason = "it mistakes print columns of one type for duplicates")]

pub mod accounting;
pub mod admission_policies;
pub mod batch_job;
pub mod command;
pub mod disruption;
pub mod freezing;
pub mod host_group;
pub mod image;
pub mod job_layout;
pub mod job_policy;
pub mod job_status;
pub mod keys;
pub mod load_sched;
pub mod load_terms;
pub mod manifests;
pub mod node;
pub mod object;
pub mod ordering;
pub mod pod;
pub mod policy;
pub mod profile;
pub mod query;
pub mod queue;
pub mod quota;
pub mod reference;
pub mod scalars;
pub mod selector;
pub mod stand_in;
pub mod template;
pub mod volume;
pub mod window;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
