//! Shares, and the priority that follows from them and from what an account has used.

use std::{collections::BTreeMap, f64::consts::LN_10, ops::AddAssign, time::Duration};

use smallvec::SmallVec;

use super::{names::UserName, time::Time, users::UserGroups};

/// Groups may be nested this deep.
const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct FairShare {
    pub shares: Shares,
    /// After this long, past use counts for a tenth.
    pub history: Duration,
    pub factors: Factors,
}

impl Default for FairShare {
    fn default() -> Self {
        Self { shares: Shares::default(), history: Duration::from_hours(5), factors: Factors::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Factors {
    pub cpu_time: f64,
    pub gpu_time: f64,
    pub run_time: f64,
    pub run_job: f64,
}

/// LSF's, and a GPU as dear as ten CPUs.
impl Default for Factors {
    fn default() -> Self {
        Self { cpu_time: 0.7, gpu_time: 7.0, run_time: 0.7, run_job: 3.0 }
    }
}

impl Factors {
    /// LSF's dynamic priority.
    pub fn priority(&self, shares: u32, used: &Consumption) -> f64 {
        let burden = used.cpu_hours * self.cpu_time
            + used.gpu_hours * self.gpu_time
            + used.run_hours * self.run_time
            + (1.0 + used.slots) * self.run_job;
        f64::from(shares) / burden.max(0.01)
    }
}

/// What an account has used, as of now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Consumption {
    pub cpu_hours: f64,
    pub gpu_hours: f64,
    /// Of the jobs that are running.
    pub run_hours: f64,
    /// The CPUs that those hold.
    pub slots: f64,
}

impl AddAssign for Consumption {
    fn add_assign(&mut self, more: Self) {
        self.cpu_hours += more.cpu_hours;
        self.gpu_hours += more.gpu_hours;
        self.run_hours += more.run_hours;
        self.slots += more.slots;
    }
}

/// A user's decayed use when it last changed pace, and the pace since. It tells the use at any later time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct History {
    pub at: Time,
    pub cpu_hours: f64,
    pub gpu_hours: f64,
    pub cpus: f64,
    pub gpus: f64,
}

impl History {
    pub fn as_of(self, now: Time, tenth_after: Duration) -> Self {
        let time_constant = hours(tenth_after).max(1e-6) / LN_10;
        let kept = (-hours(now.since(self.at)) / time_constant).exp();
        let advance = |used: f64, pace: f64| used * kept + pace * time_constant * (1.0 - kept);
        let (cpu_hours, gpu_hours) = (advance(self.cpu_hours, self.cpus), advance(self.gpu_hours, self.gpus));
        Self { at: self.at.max(now), cpu_hours, gpu_hours, ..self }
    }
}

pub fn hours(duration: Duration) -> f64 {
    duration.as_secs_f64() / 3600.0
}

/// By user or group. `group@` gives each member so many, `default` each unlisted user, and `others` all those together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shares(pub BTreeMap<UserName, u32>);

/// Each step is a user, a group, or `others`, with its shares among its peers.
pub type SharePath<'a> = SmallVec<(&'a UserName, u32), 2>;

impl Shares {
    /// The accounts that a user's jobs count against, from the top of the tree down. `None` if it has no share.
    pub fn path<'a>(&'a self, user: &'a UserName, groups: &'a UserGroups) -> Option<SharePath<'a>> {
        let mut path = SharePath::from([self.holder(user, groups)?]);
        while let Some(group) = path.last().and_then(|(name, _)| groups.with(user, name.as_str()))
            && !group.shares.0.is_empty()
            && path.len() < DEEPEST
        {
            path.push(group.shares.holder(user, groups).unwrap_or((user, 1)));
        }
        Some(path)
    }

    fn holder<'a>(&'a self, user: &'a UserName, groups: &UserGroups) -> Option<(&'a UserName, u32)> {
        let own = |name: &str| Some((user, *self.0.get(name)?));
        let joint = |name: &str| self.0.get_key_value(name).map(|(name, shares)| (name, *shares));
        (self.0.is_empty().then_some((user, 1)))
            .or_else(|| own(user.as_str()))
            .or_else(|| groups.of(user).find_map(|group| joint(group.as_str()).or_else(|| own(&format!("{group}@")))))
            .or_else(|| own("default"))
            .or_else(|| joint("others"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn priorities_are_those_of_lsfs_formula() {
        let busy = Consumption { cpu_hours: 2.0, run_hours: 1.0, slots: 4.0, gpu_hours: 0.0 };
        let priorities =
            [(1, Consumption::default()), (10, busy)].map(|(shares, used)| Factors::default().priority(shares, &used));
        assert_eq!(priorities.map(|priority| format!("{priority:.3}")), ["0.333", "0.585"]);
    }

    #[test]
    fn use_decays_to_a_tenth_however_often_it_is_looked_at() {
        let (five_hours, hour) = (Duration::from_hours(5), |count| Time(0) + Duration::from_hours(count));
        let idle = History { cpu_hours: 40.0, ..History::default() };
        assert!((idle.as_of(hour(5), five_hours).cpu_hours - 4.0).abs() < 1e-9);
        let busy = History { gpus: 2.0, ..idle };
        let stepwise = (1..=7).fold(busy, |history, count| history.as_of(hour(count), five_hours));
        assert!((stepwise.gpu_hours - busy.as_of(hour(7), five_hours).gpu_hours).abs() < 1e-9);
    }
}
