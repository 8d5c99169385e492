//! A set of Prometheus metrics that can describe itself.

use std::sync::Arc;

use prometheus::{Registry, Result, core::Collector, proto::MetricFamily};

/// Clones share their values.
#[derive(Clone, Default)]
pub struct Exposition {
    registry: Registry,
    /// The registry shows no metric that has no series yet.
    collectors: Vec<Arc<dyn Collector>>,
}

impl Exposition {
    pub fn add<C: Collector + Clone + 'static>(&mut self, collector: C) -> Result<C> {
        self.registry.register(Box::new(collector.clone()))?;
        self.collectors.push(Arc::new(collector.clone()));
        Ok(collector)
    }

    pub fn gather(&self) -> Vec<MetricFamily> {
        self.registry.gather()
    }

    /// A Markdown table of every metric.
    pub fn table(&self) -> String {
        let mut rows = Vec::new();
        for collector in &self.collectors {
            for (about, family) in collector.desc().into_iter().zip(collector.collect()) {
                let kind = format!("{:?}", family.get_field_type()).to_lowercase();
                let labels = Vec::from_iter(about.variable_labels.iter().map(|label| format!("`{label}`"))).join(", ");
                rows.push(format!("| `{}` | {kind} | {labels} | {} |\n", about.fq_name, about.help));
            }
        }
        rows.sort();
        format!("| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n{}", rows.concat())
    }
}
