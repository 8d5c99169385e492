//! Reading a job back from its stored status.

use std::collections::BTreeMap;

use super::{
    Job, Pools, Tries, chunks::Chunk, dependencies::Dependence, publication::Publication, run::Stage, spec::Spec,
};
use crate::{
    api::{
        batch_job::BatchJob,
        job_layout::Layout,
        job_status::{ArrayStatus, BatchJobStatus, ConditionKind, PendingRecord},
        keys::AWAITED_ANNOTATION,
        object::{Invalid, Object, time},
        pod::Ending,
    },
    model::{
        array::{BadArray, Finder},
        chunk::ChunkNumber,
        dependency::Met,
        elements::Element,
        launch::{Report, Usage},
        pending::PendingClock,
        reason::{Phase, Reason},
        results::Outcome,
        time::Time,
    },
};

/// The status says that the pod was made. If the pod list does not have it, it is looked for at once.
const STORED: Stage = Stage::Expected { certain: true, check: Time(0) };

pub(super) fn read_spec(object: &Object<BatchJob>, pools: &mut Pools) -> Result<(Layout, Spec), Invalid> {
    let whole = object.spec()?;
    Ok((Layout::new(object.name(), object.uid(), &whole)?, Spec::new(whole, &mut pools.specs)?))
}

impl Job {
    pub(super) fn restore(object: &Object<BatchJob>, pools: &mut Pools) -> Self {
        let mut job = Self::new(object, pools);
        if let Err(error) = object.status().and_then(|status| job.read(status)) {
            tracing::error!(namespace = %job.namespace, job = job.name, %error, "cannot read a job's status, so it is left alone");
            job.unreadable = true;
        }
        if job.id.is_none() && object.annotation(AWAITED_ANNOTATION).is_some() {
            job.publication.store_promptly();
        }
        job
    }

    fn new(object: &Object<BatchJob>, pools: &mut Pools) -> Self {
        let (uid, name) = (object.uid(), object.name());
        let (layout, spec) = match read_spec(object, pools) {
            Ok((layout, spec)) => (layout, Ok(spec)),
            Err(invalid) => (Layout::single(name, uid), Err(invalid)),
        };
        Self {
            uid,
            namespace: object.namespace(),
            name: name.into(),
            created: object.created(),
            first_version: object.version(),
            id: None,
            queue: None,
            was_admitted: false,
            deleted: false,
            spare_pods: false,
            generation: object.metadata.generation,
            unreadable: false,
            idle: layout.array.all(),
            runs: BTreeMap::new(),
            dirty_runs: Default::default(),
            sets: Default::default(),
            results: Default::default(),
            tries: BTreeMap::new(),
            reuse: None,
            last_words: None,
            plans: Vec::new(),
            singled_out: false,
            offer: None,
            wait: None,
            hold: None,
            dependence: Dependence::of(spec.as_ref().ok().and_then(|spec| spec.common().depends_on.clone()), None),
            service: Default::default(),
            scratch: false,
            last_action: 0,
            started: None,
            ended: None,
            pending: PendingClock::start(object.created()),
            overdue: Vec::new(),
            account: Default::default(),
            publication: Publication::default(),
            spec,
            layout,
        }
    }

    fn read(&mut self, status: BatchJobStatus) -> Result<(), Invalid> {
        (self.id, self.queue, self.last_action) = (status.id, status.queue.clone(), status.last_action);
        (self.started, self.ended) = (status.start_time.as_ref().map(time), status.end_time.as_ref().map(time));
        self.pending = status.pending.as_ref().map_or(self.pending, PendingRecord::to_model);
        self.hold = status.hold.as_deref().filter(|_| status.observed_generation == self.generation).map(Into::into);
        (self.scratch, self.was_admitted) = (status.scratch, status.queue.is_some());
        self.overdue.clone_from(&status.conditions);
        self.overdue.retain(|condition| !matches!(condition.kind, ConditionKind::Complete | ConditionKind::Failed));

        let finder = self.layout.array.finder();
        self.read_met(&status, &finder).map_err(|error| Invalid::new("status.dependenciesMet", error))?;
        match &status.array {
            Some(array) => self.read_array(array, &finder).map_err(|error| Invalid::new("status.array", error))?,
            None => self.read_single(&status),
        }
        if let Some(accounting) = &status.accounting {
            self.read_accounting(accounting, &finder).map_err(|error| Invalid::new("status.accounting", error))?;
        }
        self.last_words = status.message.clone().filter(|_| self.is_finished());
        self.publication = Publication::stored(&status);
        Ok(())
    }

    fn read_met(&mut self, status: &BatchJobStatus, finder: &Finder) -> Result<(), BadArray> {
        let mut met = Met::new();
        for known in &status.dependencies_met {
            let elements = known.elements.as_ref().map_or(Ok(self.layout.array.all()), |shown| finder.read(shown))?;
            met.insert(known.condition.clone(), elements);
        }
        if let Some(dependence) = &mut self.dependence {
            dependence.met = met;
        }
        Ok(())
    }

    fn read_array(&mut self, array: &ArrayStatus, finder: &Finder) -> Result<(), BadArray> {
        for group in &array.results {
            let elements = finder.read(&group.elements)?;
            self.results.set(&elements, Outcome { reason: group.reason, exit_code: group.exit_code });
            self.idle.subtract(&elements);
        }
        for group in &array.attempts {
            let tries = Tries { attempt: group.attempt, retries: group.retries };
            self.tries.extend(finder.read(&group.elements)?.iter().map(|element| (element, tries)));
        }
        for element in finder.read(&array.placed)?.iter() {
            self.run_or_new(element).slots.iter_mut().for_each(|slot| slot.stage = STORED);
        }
        if let Some(next) = array.next_chunk {
            self.reuse.get_or_insert_default().next = next;
        }
        for record in &array.chunks {
            let (members, withdrawn) = (finder.read(&record.elements)?, finder.read(&record.withdrawn)?);
            let key = record.number.key();
            ChunkNumber::of(key).ok_or(BadArray::TooLarge)?;
            self.idle.subtract(&members);
            let chunk = Chunk { members, withdrawn, passed: record.passed, ..Chunk::default() };
            self.reuse.get_or_insert_default().chunks.insert(key, chunk);
            // Otherwise its pod is made now. Should the last leader's still arrive, the two have one name.
            let stage = if record.placed { STORED } else { Stage::Open };
            self.run_or_new(key).slots.iter_mut().for_each(|slot| slot.stage = stage);
        }
        Ok(())
    }

    fn read_single(&mut self, status: &BatchJobStatus) {
        if let Some(phase) = status.phase.filter(|phase| phase.is_final()) {
            let reason = if phase == Phase::Done { Reason::Completed } else { status.reason.unwrap_or(Reason::Error) };
            self.results.set(&std::mem::take(&mut self.idle), Outcome { reason, exit_code: status.exit_code });
        }
        if status.attempt > 0 {
            self.tries.insert(Element(0), Tries { attempt: status.attempt, retries: status.retries });
        }
        let started = self.started;
        for record in &status.pods {
            let run = self.run_or_new(Element(0));
            run.started = started;
            let Some(slot) = run.slot_mut(record.task) else { continue };
            slot.stage = if record.reason.is_some() { Stage::Gone } else { STORED };
            let usage = record.cpu_millis.zip(record.peak_memory);
            let report = usage
                .map(|(cpu_millis, peak_memory)| Report::Ran(Usage { cpu_millis, peak_memory, wall_millis: None }));
            slot.ending =
                record.reason.map(|reason| Ending { reason, message: None, exit_code: record.exit_code, report });
            // Until then, its host may have been no more than a booking.
            let is_past_binding = record.started || record.reason.is_some();
            (slot.host, slot.ran) = (record.host.clone().filter(|_| is_past_binding), record.started);
            slot.command_ran = record.started;
        }
    }
}
