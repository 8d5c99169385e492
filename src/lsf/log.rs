//! lsb.acct and lsb.events, as a trace. One reader takes both, since an event stream mixes their records.

mod events;
mod fields;
mod hosts;
mod record;
mod runs;
mod wanted;

use self::{events::Events, fields::Fields, record::Record, runs::Runs};
use crate::{
    api::policy::Site,
    model::trace::{Skip, TraceBuilder},
};

pub struct Log<'a> {
    events: Events,
    runs: Runs<'a>,
}

impl<'a> Log<'a> {
    /// Every record begins with its type, a version and a time.
    pub fn recognises(record: &str) -> bool {
        let mut fields = Fields(record);
        fields.text().is_some() && fields.text().is_some() && fields.number::<i64>().is_some()
    }

    pub fn new(site: &'a Site) -> Self {
        Self { events: Events::default(), runs: Runs::new(site) }
    }

    pub fn record(&mut self, record: &str, line: u64, builder: &mut TraceBuilder) -> Result<(), Skip> {
        match Record::parse(record).ok_or(Skip::Malformed)? {
            Record::Finish(mut job, index, run) if self.events.end(&job, index) => {
                let is_guessed = job.estimate.is_none();
                job.estimate = job.estimate.or(run.start.map(|start| run.end.since(start)));
                self.runs.add(job, index, run, line, builder)?;
                if is_guessed {
                    let text = "lsb.acct has no reliable run limit: the actual run time is the estimate";
                    builder.trace.approximated.note(text, line);
                }
            }
            Record::New(job) => self.events.submit(job, line, &mut builder.trace)?,
            Record::Event(id, index, event) => {
                if let Some((job, run)) = self.events.follow((id, index), event, line, &mut builder.trace)? {
                    self.runs.add(job, index, run, line, builder)?;
                }
            }
            Record::Clean(id) => self.events.clean(id),
            Record::Modified => builder.trace.approximated.note("a change made with bmod is left out", line),
            Record::Finish(..) | Record::Irrelevant => {}
        }
        Ok(())
    }

    pub fn finish(self, builder: &mut TraceBuilder) {
        self.events.finish(&mut builder.trace.skipped);
        self.runs.finish(&mut builder.trace);
    }
}
