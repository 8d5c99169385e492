//! What was typed into the page, checked field by field.

use serde::Deserialize;

use super::{
    problem::{Field, Problem},
    sources,
};
use crate::{
    api::scalars::Span,
    model::trace::Trace,
    sim::{config::Config, experiments::Draft, replay::Replay, settings::Settings},
};

const LONGEST_LABEL: usize = 200;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct DraftForm {
    config: String,
    import_notes: Vec<String>,
    note: String,
    hosts: String,
    arrival_rate: String,
    licence_poll: Option<String>,
    compression: String,
}

#[derive(Deserialize)]
pub struct PaceForm {
    compression: String,
}

/// Simulated seconds per real second, or `None` for as fast as possible.
pub type Compression = Option<f64>;

impl DraftForm {
    /// The trace is read last, since that is slow.
    pub fn check(self, trace: impl FnOnce(&Config) -> anyhow::Result<Trace>) -> Result<(Draft, Compression), Problem> {
        let config = sources::check_config_size(&self.config).and_then(|()| Config::parse(&self.config));
        let config = config.map_err(|error| Field::Config.problem(error))?;
        let (note, settings, compression) =
            (label(Field::Note, &self.note)?, self.settings()?, compression(&self.compression)?);
        let without_option = |error: anyhow::Error| Field::Hosts.problem(error.to_string().replace("--hosts ", ""));
        Replay::new(&config, &trace(&config)?, &settings).map_err(without_option)?;
        Ok((Draft { config: self.config, settings, note, import_notes: self.import_notes }, compression))
    }

    fn settings(&self) -> Result<Settings, Problem> {
        let mut settings = Settings {
            hosts: stated(&self.hosts).map(str::parse).transpose().map_err(|error| Field::Hosts.problem(error))?,
            arrival_rate: factor(Field::ArrivalRate, &self.arrival_rate)?.unwrap_or(1.0),
            licence_poll: None,
        };
        settings.check().map_err(|error| Field::ArrivalRate.problem(error))?;
        let poll = self.licence_poll.as_ref().map(|interval| Span::try_from(interval.trim().to_owned()));
        settings.licence_poll = poll.transpose().map_err(|error| Field::LicencePoll.problem(error))?;
        settings.check().map_err(|error| Field::LicencePoll.problem(error))?;
        Ok(settings)
    }
}

impl PaceForm {
    pub fn check(&self) -> Result<Compression, Problem> {
        compression(&self.compression)
    }
}

pub fn label(field: Field, text: &str) -> Result<String, Problem> {
    match text.trim() {
        text if text.chars().count() <= LONGEST_LABEL => Ok(text.into()),
        _ => Err(field.problem(format!("this may have at most {LONGEST_LABEL} characters"))),
    }
}

fn compression(text: &str) -> Result<Compression, Problem> {
    factor(Field::Compression, text)
}

fn factor(field: Field, text: &str) -> Result<Option<f64>, Problem> {
    let parse = |text: &str| {
        let factor = text.parse().ok().filter(|factor: &f64| factor.is_finite() && *factor > 0.0);
        factor.ok_or_else(|| field.problem(format!("{text:?} is not a number above 0, such as 1.5 or 3600")))
    };
    stated(text).map(parse).transpose()
}

fn stated(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn check(form: Value, cpus: Option<u32>) -> Result<(Draft, Compression), Problem> {
        from_value::<DraftForm>(form).unwrap().check(|_| Ok(Trace { cpus, ..Default::default() }))
    }

    #[test]
    fn a_problem_names_its_field() {
        for (name, text) in [
            ("config", "kind: ["),
            ("config", &"#".repeat(sources::LARGEST_CONFIG + 1)),
            ("note", &"n".repeat(LONGEST_LABEL + 1)),
            ("hosts", "120"),
            ("arrivalRate", "1,5"),
            ("arrivalRate", "1e30"),
            ("licencePoll", ""),
            ("licencePoll", "0s"),
            ("compression", "0"),
            ("compression", "inf"),
        ] {
            assert_eq!(json!(check(json!({name: text}), Some(4)).unwrap_err().field), name, "{text:.20}");
        }
        assert_eq!(check(json!({}), None).unwrap_err().field, Some(Field::Hosts));
    }

    #[test]
    fn blank_fields_mean_the_defaults() {
        let (draft, compression) = check(json!({"hosts": " ", "arrivalRate": ""}), Some(4)).unwrap();
        assert_eq!((draft.settings, compression), (Settings::default(), None));
    }
}
