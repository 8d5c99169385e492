//! Time windows, as Queues, HostGroups and the Policy state them.

use jiff::tz::TimeZone;
use kube::KubeSchema;
use serde::{Deserialize, Serialize};

use super::scalars::inline_schema;
use crate::model::window::{self as model, Period, Windows};

pub const MOST_PERIODS: usize = 30;

/// An hour and perhaps a minute, at each end; or a day, an hour and a minute. Each end is followed by a dash.
const PERIOD: &str = concat!(
    "^( *(([01]?[0-9]|2[0-3])(:[0-5]?[0-9])?|24(:00?)?) *-){2}$|",
    "^( *([0-7]|sun|mon|tue|wed|thu|fri|sat):(([01]?[0-9]|2[0-3]):[0-5]?[0-9]|24:00?) *-){2}$"
);

// A rule and not a pattern, whose refusal would show only the regular expression. Its cost bounds the lengths.
inline_schema!(Period, {
    "type": "string",
    "maxLength": 24,
    "x-kubernetes-validations": [{
        "rule": format!("(self.lowerAscii() + '-').matches('{PERIOD}')"),
        "message": "must be a period such as 19-7, 21:00-06:00 or Fri:19:00-Mon:07:00",
    }],
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    /// It is open in any of these: 19-7, 21:00-06:00, Fri:19:00-Mon:07:00. A day may be a number, with 0 and 7 for Sunday.
    #[schemars(length(min = 1, max = MOST_PERIODS))]
    pub periods: Vec<Period>,
    /// Such as Europe/Berlin. Default: UTC.
    #[schemars(with = "Option<String>", length(max = 64))]
    #[x_kube(validation = Rule::new("self != 'Local' && self.matches('^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+)*$') && timestamp('2020-01-01T00:00:00Z').getHours(self) >= 0").message("must name a time zone, such as Europe/Berlin"))]
    #[serde(default, with = "jiff::fmt::serde::tz::optional")]
    pub time_zone: Option<TimeZone>,
}

impl Window {
    pub fn to_model(&self) -> model::Window {
        model::Window { periods: self.periods.clone(), zone: self.time_zone.clone().unwrap_or(TimeZone::UTC) }
    }
}

pub fn windows(dispatch: &Option<Window>, run: &Option<Window>) -> Windows {
    Windows { dispatch: dispatch.as_ref().map(Window::to_model), run: run.as_ref().map(Window::to_model) }
}
