//! Absolute priority: one number for each waiting job, as in LSF's APS.

use std::time::Duration;

use super::fair_share::hours;

/// The terms to add up.
#[derive(Clone, Debug, PartialEq)]
pub struct AbsolutePriority(pub Vec<(Factor, Term)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    JobPriority,
    QueuePriority,
    FairShare,
    Cpus,
    Gibibytes,
    Gpus,
    HoursWaited,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Term {
    pub weight: f64,
    /// The most that the weighted term adds or takes away.
    pub limit: Option<f64>,
    /// It counts once the job has waited so long.
    pub grace: Duration,
}

impl AbsolutePriority {
    /// `value` gives each factor but the wait.
    pub fn score(&self, waited: Duration, value: impl Fn(Factor) -> f64) -> f64 {
        let weighted = |&(factor, Term { weight, limit, grace }): &(Factor, Term)| {
            let value = if factor == Factor::HoursWaited { hours(waited.saturating_sub(grace)) } else { value(factor) };
            let limit = limit.map_or(f64::MAX, f64::abs);
            (weight * value).min(limit).max(-limit)
        };
        self.0.iter().filter(|(_, term)| waited >= term.grace).map(weighted).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_weighted_capped_and_begin_after_their_grace() {
        let term = |weight| Term { weight, limit: None, grace: Duration::ZERO };
        let ageing = Term { limit: Some(20.0), grace: Duration::from_hours(1), ..term(9.0) };
        let priority = AbsolutePriority(vec![
            (Factor::JobPriority, term(1.0)),
            (Factor::QueuePriority, term(10.0)),
            (Factor::HoursWaited, ageing),
        ]);
        let value = |factor| if factor == Factor::JobPriority { 50.0 } else { 30.0 };
        let scores = [0, 60, 80, 6000].map(|minutes| priority.score(Duration::from_mins(minutes), value));
        assert_eq!(scores, [350.0, 350.0, 353.0, 370.0]);
    }
}
