//! Kubernetes' notation for amounts (`500m`, `1.5Gi`, `1e9`), read exactly.

use std::{fmt, str::FromStr};

const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL_SUFFIXES: [(&str, i32); 10] =
    [("n", -9), ("u", -6), ("m", -3), ("", 0), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];
/// Larger amounts count as this one (8Pi), so that sums over a cluster stay within `i64`.
const LARGEST: i64 = 1 << 53;

/// An amount that is not negative, rounded up to a thousandth as Kubernetes rounds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity {
    millis: u128,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a quantity such as 2, 0.5, 500m or 1.5Gi")]
pub struct BadQuantity(String);

impl Quantity {
    pub fn from_millis(millis: i64) -> Self {
        Self { millis: millis.try_into().unwrap_or(0) }
    }

    pub fn from_units(units: i64) -> Self {
        Self { millis: u128::try_from(units).unwrap_or(0) * 1000 }
    }

    pub fn millis(self) -> i64 {
        self.millis.min(LARGEST as u128) as i64
    }

    /// Whole units, rounded up.
    pub fn units(self) -> i64 {
        self.millis.div_ceil(1000).min(LARGEST as u128) as i64
    }

    pub fn to_f64(self) -> f64 {
        self.millis as f64 / 1000.0
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (number, suffix) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: u128 = format!("{whole}{fraction}").parse().ok()?;

        let (factor, exponent) = if let Some(step) = BINARY_SUFFIXES.iter().position(|binary| *binary == suffix) {
            (1024u128 << (10 * step), 0)
        } else if let Some((_, exponent)) = DECIMAL_SUFFIXES.iter().find(|(decimal, _)| *decimal == suffix) {
            (1, *exponent)
        } else {
            (1, suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into())
        };
        let exponent = exponent + 3 - i32::try_from(fraction.len()).ok()?;
        let (scaled, power) = (digits.saturating_mul(factor), 10u128.saturating_pow(exponent.unsigned_abs()));
        Some(Self { millis: if exponent < 0 { scaled.div_ceil(power) } else { scaled.saturating_mul(power) } })
    }
}

impl FromStr for Quantity {
    type Err = BadQuantity;

    fn from_str(text: &str) -> Result<Self, BadQuantity> {
        Self::parse(text.trim()).ok_or_else(|| BadQuantity(text.into()))
    }
}

/// The shortest exact form: `4350m`, `6Gi`, `2`, `10G`.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.millis.is_multiple_of(1000) {
            return write!(f, "{}m", self.millis);
        }
        let units = self.millis / 1000;
        // Below a million, a suffix would make counts such as 2048 CPUs harder to read.
        if units < 1_000_000 {
            return write!(f, "{units}");
        }
        let binary = (1..).zip(BINARY_SUFFIXES).map(|(step, suffix)| (1u128 << (10 * step), suffix));
        let decimal =
            DECIMAL_SUFFIXES.iter().skip(5).map(|(suffix, power)| (10u128.pow(power.unsigned_abs()), *suffix));
        let (factor, suffix) =
            binary.chain(decimal).filter(|(factor, _)| units.is_multiple_of(*factor)).max().unwrap_or((1, ""));
        write!(f, "{}{suffix}", units / factor)
    }
}

/// Shows bytes to a tenth of the largest unit that they fill: `58.7Gi`.
pub struct RoundedBytes(pub f64);

impl fmt::Display for RoundedBytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = (1..).zip(BINARY_SUFFIXES).map(|(step, suffix)| (1024f64.powi(step), suffix));
        let (factor, suffix) = units.take_while(|(factor, _)| self.0 >= *factor).last().unwrap_or((1.0, ""));
        write!(f, "{}{suffix}", (self.0 / factor * 10.0).round() / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_every_form_that_pods_accept() {
        let cases = [
            ("0.5", 500),
            ("2", 2000),
            ("500m", 500),
            (".5", 500),
            ("5.", 5000),
            ("+1k", 1_000_000),
            ("1.5Gi", 1_610_612_736_000),
            ("1e9", 1_000_000_000_000),
            ("1E-3", 1),
            ("1n", 1),
            ("0.1Ki", 102_400),
            ("1e-999", 1),
            ("0e999", 0),
            ("1e999", LARGEST),
        ];
        for (text, millis) in cases {
            assert_eq!(text.parse().map(Quantity::millis), Ok(millis), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_quantity() {
        for text in ["", "Mi", "-1", "1GB", "1gi", "1 Gi", "1.2.3", "1e", ".", "1K", "１"] {
            assert!(text.parse::<Quantity>().is_err(), "{text}");
        }
    }

    #[test]
    fn shows_the_shortest_exact_form() {
        for text in ["4350m", "6Gi", "1000Mi", "2048", "10G", "0", "1000001"] {
            assert_eq!(text.parse::<Quantity>().unwrap().to_string(), text);
        }
        assert_eq!(RoundedBytes(58.74 * f64::from(1 << 30)).to_string(), "58.7Gi");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_shown_reads_back(units in 0..1i64 << 20, shift in 0..33, millis in 0..LARGEST) {
            for quantity in [Quantity::from_units(units << shift), Quantity::from_millis(millis)] {
                prop_assert_eq!(quantity.to_string().parse(), Ok(quantity));
            }
        }
    }
}
