//! The use of one host or one cap, now and as it is expected to change.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::{AddAssign, SubAssign},
};

use super::view::{View, When};
use crate::model::{constraints::HostPort, resources::Resources, task::TaskId, time::Time};

/// What some pods take up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Use {
    pub amount: Resources,
    pub ports: Vec<HostPort>,
    /// How many of them Sluice placed, and how many of those are exclusive.
    pub tasks: u32,
    pub exclusive: u32,
}

/// Room that is kept for a waiting request.
#[derive(Clone, Debug, PartialEq)]
pub struct Hold {
    pub start: Time,
    pub end: Time,
    pub held: Use,
    /// Which of the cycle's reservations it belongs to. `None` for a claim on room that preemption frees.
    pub reservation: Option<usize>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Book {
    pub used: Use,
    /// By other schedulers' pods, which are never expected to end.
    pub used_by_others: Use,
    /// Sluice's pods, by when they are expected to end.
    pub tenants: BTreeMap<(Time, TaskId), Use>,
    pub holds: Vec<Hold>,
}

impl Book {
    pub fn enter(&mut self, end: Time, task: TaskId, taken: Use) {
        self.used += &taken;
        self.tenants.insert((end, task), taken);
    }

    pub fn strike(&mut self, end: Time, task: TaskId) -> Option<Use> {
        self.tenants.remove(&(end, task)).inspect(|taken| self.used -= taken)
    }

    /// The most that is in use at any moment that the view spans.
    pub fn peak(&self, view: &View) -> Cow<'_, Use> {
        let (from, mut peak) = match view.when {
            When::Empty => return Cow::Owned(Use::default()),
            When::Drained => return Cow::Borrowed(&self.used_by_others),
            When::Now => (Time::SOON, Cow::Borrowed(&self.used)),
            When::At(time) => (time, self.at(time, view)),
        };
        // Use rises only where a hold begins.
        for hold in self.holds.iter().filter(|hold| view.heeds(hold) && (from..view.until).contains(&hold.start)) {
            peak.to_mut().raise_to(&self.at(hold.start, view));
        }
        peak
    }

    fn at(&self, time: Time, view: &View) -> Cow<'_, Use> {
        let mut used = Cow::Borrowed(&self.used);
        for (_, taken) in self.tenants.iter().take_while(|((end, _), _)| *end <= time) {
            *used.to_mut() -= taken;
        }
        for hold in self.holds.iter().filter(|hold| view.heeds(hold) && (hold.start..hold.end).contains(&time)) {
            *used.to_mut() += &hold.held;
        }
        used
    }
}

impl Use {
    pub fn of(amount: Resources, ports: &[HostPort], exclusive: bool) -> Self {
        Self { amount, ports: ports.to_vec(), tasks: 1, exclusive: exclusive.into() }
    }

    fn raise_to(&mut self, other: &Self) {
        self.amount.raise_to(&other.amount);
        self.ports.extend(&other.ports);
        (self.tasks, self.exclusive) = (self.tasks.max(other.tasks), self.exclusive.max(other.exclusive));
    }
}

impl AddAssign<&Self> for Use {
    fn add_assign(&mut self, more: &Self) {
        self.amount += &more.amount;
        self.ports.extend(&more.ports);
        self.tasks += more.tasks;
        self.exclusive += more.exclusive;
    }
}

impl SubAssign<&Self> for Use {
    fn sub_assign(&mut self, less: &Self) {
        self.amount -= &less.amount;
        for port in &less.ports {
            if let Some(at) = self.ports.iter().position(|taken| taken == port) {
                self.ports.swap_remove(at);
            }
        }
        self.tasks -= less.tasks;
        self.exclusive -= less.exclusive;
    }
}
