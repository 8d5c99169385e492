//! Policy, tested through the scheduler's public methods alone.

mod arrays;
mod backfill;
mod capacity;
pub(crate) mod checker;
mod crowds;
mod exclusive;
mod fair_share;
mod gangs;
mod hosts;
mod licences;
mod limits;
mod load;
mod masters;
mod order;
mod pod_rules;
mod policy_limits;
mod preemption;
mod priority;
mod properties;
mod random;
mod shortage;
pub(super) mod site;
mod site_indices;
mod suspension;
mod windows;
