//! Time windows with their zones, and the conditions of `#if`.

use jiff::tz::TimeZone;

use super::week::Week;
use crate::api::window::{MOST_PERIODS, Window};

/// It also bounds how deep brackets nest.
const LONGEST_CONDITION: usize = 1000;
const ZONES: [(&[&str], &str); 14] = [
    (&["EST", "EDT"], "America/New_York"),
    (&["CST", "CDT"], "America/Chicago"),
    (&["MST", "MDT"], "America/Denver"),
    (&["PST", "PDT"], "America/Los_Angeles"),
    (&["BST"], "Europe/London"),
    (&["WET", "WEST"], "Europe/Lisbon"),
    (&["CET", "CEST"], "Europe/Berlin"),
    (&["EET", "EEST"], "Europe/Helsinki"),
    (&["IST"], "Asia/Kolkata"),
    (&["SGT"], "Asia/Singapore"),
    (&["HKT"], "Asia/Hong_Kong"),
    (&["JST"], "Asia/Tokyo"),
    (&["KST"], "Asia/Seoul"),
    (&["AEST", "AEDT"], "Australia/Sydney"),
];

/// Reads windows that share one zone: that of the first which names any.
#[derive(Default)]
pub struct Clock {
    zone: Option<TimeZone>,
    /// What had to be assumed.
    pub remarks: Vec<String>,
}

impl Clock {
    /// `19-7 5:19:00-1:7:00 CET`
    pub fn window(&mut self, text: &str) -> Result<Window, String> {
        let (mut periods, mut is_zoned) = (Vec::new(), false);
        for word in text.split_whitespace() {
            if word.starts_with(char::is_alphabetic) && !word.contains(':') {
                self.set_zone(word);
                is_zoned = true;
            } else {
                periods.push(word.parse().map_err(|problem| format!("{problem}"))?);
            }
        }
        if !(1..=MOST_PERIODS).contains(&periods.len()) {
            return Err(format!("a window has 1 to {MOST_PERIODS} periods"));
        }
        if !is_zoned {
            self.remarks.push(format!("it names no time zone, and is read in {}", self.zone_name()));
        }
        Ok(Window { periods, time_zone: self.zone.clone() })
    }

    /// `time(8-18) && !time(6:0:00-1:0:00)`
    pub fn condition(&mut self, text: &str) -> Result<Week, String> {
        if text.len() > LONGEST_CONDITION {
            return Err(format!("the condition is longer than {LONGEST_CONDITION} bytes"));
        }
        let mut rest = text;
        let week = self.either(&mut rest)?;
        if rest.trim().is_empty() { Ok(week) } else { Err(format!("expected && or || before {:?}", rest.trim())) }
    }

    fn either(&mut self, rest: &mut &str) -> Result<Week, String> {
        let mut week = self.both(rest)?;
        while take(rest, "||") {
            week = week.or(&self.both(rest)?);
        }
        Ok(week)
    }

    fn both(&mut self, rest: &mut &str) -> Result<Week, String> {
        let mut week = self.operand(rest)?;
        while take(rest, "&&") {
            week = week.and(&self.operand(rest)?);
        }
        Ok(week)
    }

    fn operand(&mut self, rest: &mut &str) -> Result<Week, String> {
        let week = if take(rest, "!") {
            return Ok(Week::always().without(&self.operand(rest)?));
        } else if take(rest, "(") {
            self.either(rest)?
        } else if take(rest, "time") && take(rest, "(") {
            let (inside, after) = rest.split_at(rest.find(')').unwrap_or(rest.len()));
            *rest = after;
            self.window(inside).map(|window| Week::of(window.periods, window.time_zone))?
        } else {
            return Err(format!("expected time(...) at {rest:?}"));
        };
        if take(rest, ")") { Ok(week) } else { Err("a bracket is not closed".into()) }
    }

    fn set_zone(&mut self, word: &str) {
        let capitals = word.to_ascii_uppercase();
        let meant = ZONES.iter().find(|(short, _)| short.contains(&capitals.as_str())).map(|(_, name)| *name);
        let zone = match capitals.as_str() {
            "UTC" | "GMT" => Some(TimeZone::UTC),
            _ => meant.or(word.contains('/').then_some(word)).and_then(|name| TimeZone::get(name).ok()),
        };
        self.zone = self.zone.take().or_else(|| zone.clone());
        let used = self.zone_name();
        self.remarks.extend(match zone {
            None => Some(format!("the time zone {word} is not known, so it is read in {used}")),
            _ if zone != self.zone => Some(format!("{word} is read as {used}, the zone of the times before it")),
            _ => meant.map(|name| format!("{word} is read as {name}")),
        });
    }

    fn zone_name(&self) -> String {
        self.zone.as_ref().and_then(TimeZone::iana_name).unwrap_or("UTC").into()
    }
}

/// Tells a condition from a comment that happens to begin with "if".
pub fn is_condition(text: &str) -> bool {
    let mut rest = text.trim_start_matches([' ', '\t', '!', '(']);
    take(&mut rest, "time") && take(&mut rest, "(")
}

fn take(rest: &mut &str, token: &str) -> bool {
    *rest = rest.trim_start();
    let found = rest.split_at_checked(token.len()).filter(|(start, _)| start.eq_ignore_ascii_case(token));
    found.map(|(_, after)| *rest = after).is_some()
}
