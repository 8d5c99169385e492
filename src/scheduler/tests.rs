//! Policy, tested through the scheduler's public methods alone.

mod arrays;
mod checker;
mod exclusive;
mod gangs;
mod hosts;
mod limits;
mod load;
mod masters;
mod order;
mod pod_rules;
mod random;
pub(super) mod site;
mod suspension;
