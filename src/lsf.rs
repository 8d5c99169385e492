//! LSF's text formats: command lines, job scripts, requirement strings, and its words for a job's state.

pub mod config;
pub mod dependency;
pub mod environment;
pub mod log;
pub mod names;
pub mod options;
pub mod requirement;
pub mod script;
pub mod select;
pub mod submission;
pub mod units;
pub mod wording;
