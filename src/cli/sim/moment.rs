//! A time in a replay, as it is typed.

use std::{str::FromStr, time::Duration};

use anyhow::ensure;
use jiff::{Span, SpanRelativeTo, Timestamp, civil::DateTime, tz::TimeZone};

use crate::model::{time::Time, trace::Trace};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    /// On the trace's own clock.
    Seconds(Duration),
    AfterFirstSubmission(Duration),
    At(Timestamp),
}

impl FromStr for Moment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let after = || {
            // To jiff, 12:30:00 is a duration too.
            let span: Span = Some(text).filter(|text| !text.contains(':'))?.parse().ok()?;
            span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
        };
        let local = || Some(text.parse::<DateTime>().ok()?.to_zoned(TimeZone::system()).ok()?.timestamp());
        let moment = match text.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok().map(Self::Seconds),
            Err(_) => {
                after().map(Self::AfterFirstSubmission).or_else(|| text.parse().ok().or_else(local).map(Self::At))
            }
        };
        moment.ok_or_else(|| "give seconds (86400), a duration (36h) or a date and time (2026-03-01T12:00)".into())
    }
}

impl Moment {
    pub fn in_trace(self, trace: &Trace) -> anyhow::Result<Time> {
        let first = trace.jobs.first().map_or(trace.epoch, |job| job.submitted);
        let time = match self {
            Self::Seconds(seconds) => trace.epoch + seconds,
            Self::AfterFirstSubmission(duration) => first + duration,
            Self::At(time) => Time::from(time),
        };
        ensure!(
            time >= first,
            "--at is before the first submission, which is at {} seconds, or {}. A duration such as 90s counts from that",
            first.seconds_ahead_of(trace.epoch),
            first.timestamp()
        );
        ensure!(time.timestamp() < Timestamp::MAX, "--at is past the end of the calendar");
        Ok(time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_giving_a_time_is_told_from_the_others() {
        let after = |hours| Ok(Moment::AfterFirstSubmission(Duration::from_hours(hours)));
        assert_eq!("20260301.5".parse(), Ok(Moment::Seconds(Duration::from_millis(20_260_301_500))));
        assert_eq!("36h".parse(), after(36));
        assert_eq!("2d 3h".parse(), after(51));
        assert_eq!("1970-01-01 02:00+01".parse(), Ok(Moment::At(Timestamp::from_second(3600).unwrap())));
        assert!(matches!("2026-03-01 12:00".parse(), Ok(Moment::At(_))));
        for text in ["", "-5", "-2h", "12:30:00", "nan", "1 month", "noon"] {
            assert!(text.parse::<Moment>().is_err(), "{text}");
        }
    }
}
