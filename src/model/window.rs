//! Weekly time windows, by the wall clock of a time zone.

use std::{fmt, str::FromStr, time::Duration};

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::time::Time;

const DAY: u32 = 24 * 60;
const WEEK: u32 = 7 * DAY;
const DAY_NAMES: [&str; 7] = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/// The union of some periods.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    pub periods: Vec<Period>,
    pub zone: TimeZone,
}

/// When a queue or a group of hosts takes work.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Windows {
    /// Outside it nothing starts.
    pub dispatch: Option<Window>,
    /// Outside it nothing starts, and what runs is suspended.
    pub run: Option<Window>,
}

impl Windows {
    pub fn iter(&self) -> impl Iterator<Item = &Window> {
        self.dispatch.iter().chain(&self.run)
    }
}

/// Its ends are minutes into a day or, if it is weekly, into a week that starts on Sunday.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Period {
    begin: u32,
    end: u32,
    repeats_after: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a period such as 19-7, 21:00-06:00 or Fri:19:00-Mon:07:00")]
pub struct BadPeriod(String);

impl Window {
    pub fn contains(&self, time: Time) -> bool {
        let minute = self.minute_of_week(time);
        self.periods.iter().any(|period| period.contains(minute))
    }

    /// When it next opens or closes. `NEVER` if it is always open.
    pub fn next_change(&self, after: Time) -> Time {
        let (is_open, horizon) = (self.contains(after), after + Duration::from_hours(15 * 24));
        let mut time = after;
        while time < horizon {
            time = self.next_edge(time);
            if self.contains(time) != is_open {
                return time;
            }
        }
        Time::NEVER
    }

    /// Until when it stays open: `now` itself if it is closed.
    pub fn open_until(&self, now: Time) -> Time {
        if self.contains(now) { self.next_change(now) } else { now }
    }

    /// The first time from `earliest` on at which it is open, and stays so for `length`.
    pub fn next_stretch(&self, earliest: Time, length: Duration) -> Option<Time> {
        let changes = std::iter::successors(Some(earliest), |time| Some(self.next_change(*time)));
        let horizon = earliest + Duration::from_hours(15 * 24);
        changes
            .take_while(|time| *time < horizon)
            .find(|time| self.contains(*time) && *time + length <= self.next_change(*time))
    }

    /// The next time at which a period begins or ends, or the clocks are changed.
    fn next_edge(&self, after: Time) -> Time {
        let minute = self.minute_of_week(after);
        let minutes = self.periods.iter().flat_map(|period| period.minutes_to_ends(minute)).min().unwrap_or(WEEK);
        let edge = Time(after.0 - after.0.rem_euclid(60_000)) + Duration::from_mins(minutes.into());
        let clock_change = self.zone.following(after.timestamp()).next();
        clock_change.map_or(edge, |change| edge.min(Time::from(change.timestamp())).max(Time(after.0 + 1)))
    }

    fn minute_of_week(&self, time: Time) -> u32 {
        let local = self.zone.to_datetime(time.timestamp());
        local.weekday().to_sunday_zero_offset() as u32 * DAY + local.hour() as u32 * 60 + local.minute() as u32
    }
}

impl Period {
    /// One that ends where it begins has no gap.
    fn contains(self, minute: u32) -> bool {
        self.begin == self.end || self.between(self.begin, minute) < self.between(self.begin, self.end)
    }

    fn minutes_to_ends(self, minute: u32) -> [u32; 2] {
        [self.begin, self.end].map(|end| self.between(minute + 1, end) + 1)
    }

    fn between(self, from: u32, to: u32) -> u32 {
        (to + self.repeats_after - from % self.repeats_after) % self.repeats_after
    }
}

/// As LSF writes it: `hour`, `hour:minute` or `day:hour:minute` at each end.
impl FromStr for Period {
    type Err = BadPeriod;

    fn from_str(text: &str) -> Result<Self, BadPeriod> {
        let read = || {
            let (begin, end) = text.split_once('-')?;
            let ((begin, repeats_after), (end, ends_repeat)) = (point(begin)?, point(end)?);
            (repeats_after == ends_repeat).then_some(Self { begin, end, repeats_after })
        };
        read().ok_or_else(|| BadPeriod(text.into()))
    }
}

/// A minute, and after how many it comes again.
fn point(text: &str) -> Option<(u32, u32)> {
    let number = |text: &str, most: u32| text.parse().ok().filter(|number| *number <= most);
    let clock = |hour, minute| Some(number(hour, 24)? * 60 + number(minute, 59)?).filter(|minute| *minute <= DAY);
    let (minute, repeats_after) = match text.split(':').map(str::trim).collect::<Vec<_>>()[..] {
        [hour] => (clock(hour, "0")?, DAY),
        [hour, minute] => (clock(hour, minute)?, DAY),
        [day, hour, minute] => {
            let named = (0..).zip(DAY_NAMES).find(|(_, name)| name.eq_ignore_ascii_case(day));
            (named.map(|(day, _)| day).or(number(day, 7))? * DAY + clock(hour, minute)?, WEEK)
        }
        _ => return None,
    };
    Some((minute % repeats_after, repeats_after))
}

impl TryFrom<String> for Period {
    type Error = BadPeriod;

    fn try_from(text: String) -> Result<Self, BadPeriod> {
        text.parse()
    }
}

impl From<Period> for String {
    fn from(Period { begin, end, repeats_after }: Period) -> Self {
        let point = |minute: u32| {
            let clock = format!("{:02}:{:02}", minute % DAY / 60, minute % 60);
            if repeats_after == DAY { clock } else { format!("{}:{clock}", DAY_NAMES[(minute / DAY) as usize]) }
        };
        [begin, end].map(point).join("-")
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.periods.iter().try_for_each(|period| write!(f, "{} ", String::from(*period)))?;
        f.write_str(self.zone.iana_name().unwrap_or("UTC"))
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn window(periods: &str, zone: &str) -> Window {
        let periods = periods.split(' ').map(|period| period.parse().unwrap()).collect();
        Window { periods, zone: TimeZone::get(zone).unwrap() }
    }

    pub fn at(text: &str) -> Time {
        Time::from(text.parse::<jiff::Timestamp>().unwrap())
    }

    #[test]
    fn a_night_is_shorter_or_longer_when_the_clocks_change() {
        let night = window("21:00-06:00", "Europe/Berlin");
        for (day, hours) in [("2027-03-26", 9), ("2027-03-27", 8), ("2027-10-30", 10)] {
            let opens = night.next_change(at(&format!("{day}T12:00:00Z")));
            assert_eq!(night.next_change(opens).since(opens), Duration::from_hours(hours), "{day}");
        }
    }

    #[test]
    fn an_end_in_the_hour_that_is_skipped_comes_when_the_clocks_change() {
        let window = window("22-2:30", "Europe/Berlin");
        assert_eq!(window.next_change(at("2027-03-27T23:00:00Z")), at("2027-03-28T01:00:00Z"));
    }

    #[test]
    fn periods_wrap_and_join() {
        // 8 January 2027 is a Friday.
        let cases = [
            ("19-7", "08T12:00:30", false, "08T19:00:00"),
            ("19-7", "08T19:00:00", true, "09T07:00:00"),
            ("5:19:00-1:7:00", "09T12:00:00", true, "11T07:00:00"),
            ("FRI:19:00-mon:7:00", "11T07:00:00", false, "15T19:00:00"),
            ("7:0:00-0:8:30", "08T00:00:00", false, "10T00:00:00"),
            ("19-7 6:0:00-1:0:00", "08T20:00:00", true, "11T07:00:00"),
            ("20-24", "08T23:59:59", true, "09T00:00:00"),
        ];
        for (periods, now, is_open, change) in cases {
            let (window, time) = (window(periods, "UTC"), |text| at(&format!("2027-01-{text}Z")));
            assert_eq!(
                (window.contains(time(now)), window.next_change(time(now))),
                (is_open, time(change)),
                "{periods}"
            );
        }
        assert_eq!(window("0-24", "UTC").next_change(Time(0)), Time::NEVER);
    }

    #[test]
    fn a_long_stretch_waits_for_a_period_that_holds_it() {
        let (window, now) = (window("19-7 6:0:00-1:0:00", "UTC"), at("2027-01-05T20:00:00Z"));
        let stretch = |hours| window.next_stretch(now, Duration::from_hours(hours));
        assert_eq!([stretch(11), stretch(12)], [Some(now), Some(at("2027-01-06T19:00:00Z"))]);
        assert_eq!([stretch(60), stretch(61)], [Some(at("2027-01-08T19:00:00Z")), None]);
    }

    #[test]
    fn what_is_no_period_is_refused() {
        for text in ["", "19", "25-3", "24:30-1", "1:60-2", "8:1:00-1:1:00", "1:8:00-17:00", "noon-3", "1-2-3"] {
            assert_eq!(text.parse::<Period>(), Err(BadPeriod(text.into())));
        }
    }
}
