//! Policy, tested through the scheduler's public methods alone.

mod checker;
mod hosts;
mod limits;
mod load;
mod masters;
mod order;
mod random;
mod site;
