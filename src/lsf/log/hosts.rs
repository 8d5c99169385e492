//! An estimate of a cluster's size, from the slots that its jobs held.

use std::{cmp::Reverse, time::Duration};

use foldhash::HashMap;

use super::record::Hosts;
use crate::{
    lsf::names::valid,
    model::{names::HostName, time::Time},
};

#[derive(Default)]
pub struct Occupancy(HashMap<String, Vec<(Time, i64)>>);

impl Occupancy {
    pub fn add(&mut self, hosts: &Hosts, start: Time, end: Time) {
        // A run of no length holds its slots for a moment, before those that start in the same second.
        let start = if start < end { start + Duration::from_millis(1) } else { start };
        let end = end.max(start + Duration::from_millis(1));
        for (host, slots) in hosts {
            let changes = [(start, i64::from(*slots)), (end, -i64::from(*slots))];
            self.0.entry(valid(host)).or_default().extend(changes);
        }
    }

    /// The most that each host had in use at once, largest first.
    pub fn peaks(self) -> Vec<(HostName, u32)> {
        let peak = |mut changes: Vec<(Time, i64)>| {
            changes.sort_unstable();
            changes.iter().fold((0, 0), |(now, most), (_, change)| (now + change, most.max(now + change))).1
        };
        let sized =
            |(name, changes): (String, _)| (HostName::from(&*name), peak(changes).try_into().unwrap_or(u32::MAX));
        let mut peaks = Vec::from_iter(self.0.into_iter().map(sized));
        peaks.sort_unstable_by_key(|(name, peak)| (Reverse(*peak), name.clone()));
        peaks
    }
}
