//! The minutes of the week in which a line of a file holds.

use std::{collections::HashSet, rc::Rc};

use jiff::tz::TimeZone;

use crate::{
    api::window::{MOST_PERIODS, Window},
    model::{
        time::Time,
        window::{self as model, Period},
    },
};

const DAY: u32 = 24 * 60;
const WEEK: u32 = 7 * DAY;
/// Minutes from the epoch to the first Sunday.
const SUNDAY: i64 = 3 * DAY as i64;

#[derive(Clone, Debug)]
pub struct Week {
    /// Minutes from Sunday's start at which it begins and ends, in turn.
    edges: Rc<[u32]>,
    zone: Option<TimeZone>,
}

impl Week {
    pub fn always() -> Self {
        Self { edges: [0, WEEK].into(), zone: None }
    }

    pub fn of(periods: Vec<Period>, zone: Option<TimeZone>) -> Self {
        let window = model::Window { periods, zone: TimeZone::UTC };
        let time = |minute: u32| Time((SUNDAY + i64::from(minute)) * 60_000);
        let next = |minute: &u32| u32::try_from(window.next_change(time(*minute)).0 / 60_000 - SUNDAY).ok();
        let changes = std::iter::successors(Some(0), next).take_while(|minute| *minute < WEEK);
        Self::from_changes(changes, |minute| window.contains(time(minute)), zone)
    }

    pub fn and(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && theirs)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours || theirs)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |ours, theirs| ours && !theirs)
    }

    pub fn minutes(&self) -> u32 {
        self.stretches().map(|[begin, end]| end - begin).sum()
    }

    pub fn is_always(&self) -> bool {
        *self.edges == [0, WEEK]
    }

    pub fn is_never(&self) -> bool {
        self.edges.is_empty()
    }

    /// Whether it holds in one of the [`phases`] that it helped to make.
    pub fn covers(&self, phase: &Self) -> bool {
        phase.edges.first().is_some_and(|minute| self.contains(*minute))
    }

    pub fn window(&self) -> Result<Window, String> {
        let is_daily = self.edges.iter().all(|edge| {
            let minutes = [edge % DAY, (edge + DAY - 1) % DAY];
            minutes.iter().all(|minute| (1..7).all(|day| self.contains(day * DAY + minute) == self.contains(*minute)))
        });
        let cycle = if is_daily { DAY } else { WEEK };
        let mut stretches = Vec::from_iter(self.stretches().filter(|[begin, _]| *begin < cycle));
        // One that runs over the end of the cycle is also at its start.
        if let [[0, end], .., [_, last]] = &mut stretches[..]
            && *last >= cycle
        {
            *last = *end;
            stretches.remove(0);
        }
        if stretches.len() > MOST_PERIODS {
            return Err(format!("its times make more than {MOST_PERIODS} periods"));
        }
        let point = |minute: u32| {
            let day = if is_daily { String::new() } else { format!("{}:", minute / DAY) };
            format!("{day}{}:{}", minute % DAY / 60, minute % 60)
        };
        let periods = stretches.into_iter().map(|ends| ends.map(point).join("-").parse::<Period>());
        let periods = periods.collect::<Result<_, _>>().map_err(|problem| problem.to_string())?;
        Ok(Window { periods, time_zone: self.zone.clone() })
    }

    fn contains(&self, minute: u32) -> bool {
        self.edges.partition_point(|edge| *edge <= minute) % 2 == 1
    }

    fn stretches(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges.as_chunks().0.iter().copied()
    }

    fn combine(&self, other: &Self, holds: fn(bool, bool) -> bool) -> Self {
        let mut changes = [&*self.edges, &*other.edges].concat();
        changes.sort();
        let zone = self.zone.clone().or_else(|| other.zone.clone());
        Self::from_changes(changes, |minute| holds(self.contains(minute), other.contains(minute)), zone)
    }

    fn from_changes(
        changes: impl IntoIterator<Item = u32>,
        holds: impl Fn(u32) -> bool,
        zone: Option<TimeZone>,
    ) -> Self {
        let mut edges = Vec::new();
        for minute in changes.into_iter().chain([WEEK]) {
            if (minute < WEEK && holds(minute)) != (edges.len() % 2 == 1) {
                edges.push(minute);
            }
        }
        Self { edges: edges.into(), zone }
    }
}

/// Cuts `whole` into the parts within which none of the conditions changes. The longest comes first.
pub fn phases<'a>(whole: &Week, conditions: impl IntoIterator<Item = &'a Week>) -> Vec<Week> {
    let (mut phases, mut seen) = (vec![whole.clone()], HashSet::new());
    for condition in conditions.into_iter().filter(|condition| seen.insert(condition.edges.clone())) {
        phases = split(&phases, condition);
    }
    phases.sort_by_key(|phase| std::cmp::Reverse(phase.minutes()));
    phases
}

pub fn split(phases: &[Week], condition: &Week) -> Vec<Week> {
    let parts = phases.iter().flat_map(|phase| [phase.without(condition), phase.and(condition)]);
    parts.filter(|part| !part.is_never()).collect()
}
