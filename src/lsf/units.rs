//! Amounts, durations and times, as LSF writes them.

use std::time::Duration;

use jiff::{Span, Timestamp, Zoned, civil::Date};

use crate::api::policy::Unit;

const SUFFIXES: [&str; 6] = ["K", "M", "G", "T", "P", "E"];

/// `4000`, `1.5G` or `512MB`, in bytes.
pub fn bytes(text: &str, bare: Unit) -> Result<i64, String> {
    let (digits, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let suffix = suffix.to_ascii_uppercase();
    let named =
        (1..).zip(SUFFIXES).find(|(_, letter)| ["", "B", "IB"].iter().any(|end| suffix == format!("{letter}{end}")));
    let power = if suffix.is_empty() { Some(bare as i32) } else { named.map(|(power, _)| power) };
    let amount = number(digits).zip(power).map(|(amount, power)| (amount * 1024f64.powi(power)).ceil() as i64);
    amount.ok_or_else(|| format!("{text:?} is not an amount such as 4000 ({bare}), 512MB or 1.5GB"))
}

/// `[hour:]minute`. Kubernetes has no time for a limit of nothing, so that is a second.
pub fn minutes(text: &str) -> Result<Duration, String> {
    let (hours, minutes) = text.split_once(':').unwrap_or(("0", text));
    let seconds = number(hours).zip(number(minutes)).map(|(hours, minutes)| (hours * 60.0 + minutes) * 60.0);
    let seconds = seconds.filter(|seconds| *seconds < 1e9).map(|seconds| seconds.round().max(1.0) as u64);
    seconds.map(Duration::from_secs).ok_or_else(|| format!("{text:?} is not a time such as 90 (minutes) or 1:30"))
}

/// `[[[year:]month:]day:]hour:minute`: the next such time.
pub fn moment(text: &str, now: &Zoned) -> Result<Timestamp, String> {
    let read = || {
        let fields: Vec<i16> = text.split(':').map(|field| field.parse().ok()).collect::<Option<_>>()?;
        let (date, [hour, minute]) = fields.split_last_chunk()?;
        let on = |from: Date| {
            let (year, month, day) = match *date {
                [] => (from.year(), from.month().into(), from.day().into()),
                [day] => (from.year(), from.month().into(), day),
                [month, day] => (from.year(), month, day),
                [year, month, day] => (year, month, day),
                _ => return None,
            };
            let [month, day, hour, minute] =
                [month, day, *hour, *minute].map(|field| i8::try_from(field).unwrap_or(-1));
            jiff::civil::DateTime::new(year, month, day, hour, minute, 0, 0)
                .ok()?
                .to_zoned(now.time_zone().clone())
                .ok()
        };
        let step =
            [Span::new().days(1), Span::new().months(1)].get(date.len()).copied().unwrap_or(Span::new().years(1));
        let this_minute = now.timestamp().as_second() / 60 * 60;
        let mut times = now.date().series(step).take(9).filter_map(on).map(|time| time.timestamp());
        times.find(|time| time.as_second() >= this_minute || date.len() == 3)
    };
    read().ok_or_else(|| format!("{text:?} is not a time such as 18:30, 3:14:18:30 (month:day:hour:minute)"))
}

pub fn count(text: &str) -> Result<u32, String> {
    text.trim().parse().ok().filter(|count| *count > 0).ok_or_else(|| format!("{text:?} is not a whole number above 0"))
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_take_the_sites_unit_unless_they_have_their_own() {
        let cases = [
            ("4000", Unit::MB, 4000 << 20),
            ("1000.0", Unit::KB, 1000 << 10),
            ("1.5g", Unit::KB, 3 << 29),
            ("2 GB", Unit::MB, 2 << 30),
        ];
        for (text, unit, expected) in cases {
            assert_eq!(bytes(text, unit), Ok(expected));
        }
        assert!(["", "-1", "4X", "GB", "nan"].iter().all(|text| bytes(text, Unit::MB).is_err()));
    }

    #[test]
    fn a_bare_time_is_minutes() {
        let seconds = ["90", "00:30", "1:5", "1.5", "0"].map(|text| minutes(text).unwrap().as_secs());
        assert_eq!(seconds, [5400, 1800, 3900, 90, 1]);
        assert!(["1:2:3", "<HH:MM>", "10/hostA"].iter().all(|text| minutes(text).is_err()));
    }

    #[test]
    fn a_time_that_has_passed_means_the_next_one() {
        let now: Zoned = "2027-01-31T12:00:30+01:00[Europe/Berlin]".parse().unwrap();
        let cases = [
            ("12:00", "2027-01-31T11:00:00Z"),
            ("11:00", "2027-02-01T10:00:00Z"),
            ("30:8:00", "2027-03-30T06:00:00Z"),
            ("1:1:0:0", "2027-12-31T23:00:00Z"),
            ("2026:1:1:0:0", "2025-12-31T23:00:00Z"),
        ];
        for (text, expected) in cases {
            assert_eq!(moment(text, &now).unwrap().to_string(), expected);
        }
        assert!(["12", "25:00", "13:1:0:0"].iter().all(|text| moment(text, &now).is_err()));
    }
}
