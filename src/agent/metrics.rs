//! The agent's Prometheus metrics.

use jiff::Timestamp;
use prometheus::{Gauge, GaugeVec, Opts, TextEncoder};

use super::sampler::Sample;
use crate::exposition::Exposition;

/// Clones share their values.
#[derive(Clone)]
pub struct Metrics {
    exposition: Exposition,
    load: GaugeVec,
    pressure: GaugeVec,
    time: Gauge,
}

impl Metrics {
    pub fn new() -> prometheus::Result<Self> {
        let load = Opts::new("sluice_load", "LSF's load indices, in base units. An unknown one is left out.");
        let pressure = Opts::new(
            "sluice_pressure",
            "The share of the last minute in which tasks were stalled, from 0 to 1, where the kernel tells.",
        );
        let time = Opts::new("sluice_agent_time_seconds", "The node's clock at this scrape, as Unix time.");
        let mut exposition = Exposition::default();
        Ok(Self {
            load: exposition.add(GaugeVec::new(load, &["index"])?)?,
            pressure: exposition.add(GaugeVec::new(pressure, &["resource", "kind"])?)?,
            time: exposition.add(Gauge::with_opts(time)?)?,
            exposition,
        })
    }

    pub fn table(&self) -> String {
        self.exposition.table()
    }

    /// Replaces the last sample, so that what is no longer known disappears.
    pub fn publish(&self, sample: &Sample) {
        self.load.reset();
        for (index, value) in &sample.load {
            self.load.with_label_values(&[index.as_str()]).set(*value);
        }
        self.pressure.reset();
        for ((resource, stall), share) in &sample.pressure {
            self.pressure.with_label_values::<&str>(&[resource.into(), stall.into()]).set(*share);
        }
    }

    /// The time is the scrape's and not the sample's, since the operator works out clock skew from it.
    pub fn render(&self, now: Timestamp) -> prometheus::Result<String> {
        self.time.set(now.as_duration().as_secs_f64());
        TextEncoder::new().encode_to_string(&self.exposition.gather())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        agent::pressure::{Resource, Stall},
        model::load::LoadIndex,
    };

    fn series(metrics: &Metrics) -> Vec<String> {
        let text = metrics.render(Timestamp::from_millisecond(1_500).unwrap()).unwrap();
        text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
    }

    #[test]
    fn only_the_latest_sample_is_served() {
        let metrics = Metrics::new().unwrap();
        metrics.publish(&Sample {
            load: [(LoadIndex::Mem, 63_350_767_616.0), (LoadIndex::R15s, 0.5)].into(),
            pressure: [((Resource::Io, Stall::Full), 0.25)].into(),
        });
        let expected = [
            "sluice_agent_time_seconds 1.5",
            r#"sluice_load{index="mem"} 63350767616"#,
            r#"sluice_load{index="r15s"} 0.5"#,
            r#"sluice_pressure{kind="full",resource="io"} 0.25"#,
        ];
        assert_eq!(series(&metrics), expected);

        metrics.publish(&Sample { load: [(LoadIndex::R15s, 2.0)].into(), ..Sample::default() });
        assert_eq!(series(&metrics), ["sluice_agent_time_seconds 1.5", r#"sluice_load{index="r15s"} 2"#]);
    }
}
