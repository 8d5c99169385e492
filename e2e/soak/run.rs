//! One run: a batch of jobs for each fault, and then a look at what is left.

use std::{
    fmt::Debug,
    sync::{Arc, Mutex},
    time::Instant,
};

use fastrand::Rng;

use crate::{
    faults::{self, Fault},
    figures::Figures,
    harness::wait,
    judge::Judge,
    kubelets::Kubelets,
    operators::Operators,
    record::Record,
    simulation::{Cluster, ControlPlane, Kind, block_on, name_of, spawn},
    site::{HOSTS, Site},
    workload::{self, Submission},
};

/// Fewer would be over before a fault had run its course.
const SMALLEST_BATCH: usize = 25;

pub struct Settings {
    pub seed: u64,
    pub jobs: usize,
    pub faults: usize,
    pub binary: String,
}

pub struct Run<'a> {
    pub cluster: &'a Cluster,
    pub operators: Operators<'a>,
    pub rng: Rng,
    pub figures: Figures,
    site: Site,
    judge: Arc<Mutex<Judge>>,
    record: Record,
}

pub fn soak(settings: &Settings) -> Figures {
    let &Settings { seed, jobs, faults, ref binary } = settings;
    assert!(jobs >= faults * SMALLEST_BATCH, "there must be at least {SMALLEST_BATCH} jobs for each fault");
    let (started, mut rng) = (Instant::now(), Rng::with_seed(seed));
    let schedule = faults::schedule(faults, &mut rng);
    let cluster = Cluster::on(ControlPlane::start("soak-plane"));
    let mut run = Run::start(&cluster, binary, rng);

    let homeless = cluster.api.create(workload::homeless());
    let mut submitted = 1;
    for (round, fault) in schedule.into_iter().enumerate() {
        let numbers = jobs * round / faults..jobs * (round + 1) / faults;
        let batch = Vec::from_iter(numbers.map(|number| workload::draw(number, &mut run.rng)));
        submitted += batch.iter().flatten().filter(|manifest| manifest["kind"] == "BatchJob").count();
        run.round(batch, fault);
        let (_, memory) = run.figures.memory[round];
        println!("{:4} s: {submitted} jobs, {fault:?}, {memory} KiB", started.elapsed().as_secs());
    }
    run.site.overload(&[]);
    run.until("a stand-in has been made", |judge| judge.counts.stand_ins, |count| *count > 0);
    cluster.api.delete(Kind::BatchJob, &name_of(&homeless));
    run.await_empty();
    let counts = run.judge.lock().unwrap().counts;
    assert_eq!(counts.jobs, submitted, "jobs in the record");
    assert!(counts.taints > 0 && counts.chunks > 0, "the run must close hosts and reuse pods: {counts:?}");
    run.fill_and_empty();
    println!("Seed {seed}, {faults} faults, {:.0?}, no offence: {counts:?}", started.elapsed());
    run.figures
}

impl<'a> Run<'a> {
    fn start(cluster: &'a Cluster, binary: &'a str, mut rng: Rng) -> Self {
        let judge = Arc::new(Mutex::new(Judge::default()));
        let record = Record::follow(&cluster.control_plane, {
            let (judge, mut kubelets) = (judge.clone(), Kubelets::new(&cluster.api, rng.fork()));
            move |change| {
                judge.lock().unwrap().observe(&change);
                kubelets.observe(change);
            }
        });
        let site = Site::build(cluster);
        let operators = Operators::start(binary, &cluster.proxy);
        Self { cluster, operators, rng, figures: Figures::default(), site, judge, record }
    }

    /// The fault strikes while the batch is partly submitted and partly running.
    fn round(&mut self, batch: Vec<Submission>, fault: Fault) {
        let size = batch.len();
        self.site.overload(&[self.rng.u32(..HOSTS), self.rng.u32(..HOSTS)]);
        let counts =
            self.until("the backlog shrinks", |judge| judge.counts, |counts| counts.unfinished_jobs <= 2 * size);
        let moment = counts.started_pods + self.rng.usize(1..size / 3);
        let submitting = spawn(workload::submit(self.cluster.api.clone(), batch));
        self.until("pods start", |judge| judge.counts.started_pods, |started| *started >= moment);
        self.inflict(fault);
        self.until("the batch is submitted", |_| submitting.is_finished(), |is_finished| *is_finished);
        block_on(submitting).unwrap();
        self.figures.memory.push(self.operators.memory());
    }

    /// Whatever the leader still counted against a host or a limit would keep one of these jobs waiting.
    fn fill_and_empty(&mut self) {
        let fillers = workload::fill();
        block_on(workload::submit(self.cluster.api.clone(), fillers.clone()));
        self.until("the cluster is full", |judge| judge.room.placed_pods(), |pods| *pods == fillers.len());
        fillers.iter().flatten().for_each(|filler| self.cluster.api.delete(Kind::BatchJob, &name_of(filler)));
        self.await_empty();
    }

    fn await_empty(&mut self) {
        self.until("nothing is left", Judge::leftovers, Vec::is_empty);
    }

    /// Waits as `wait::until` does, with fresh patience whenever a job ends. It keeps the operators running meanwhile,
    /// and fails at the first offence.
    #[track_caller]
    pub fn until<T: Debug>(&mut self, what: &str, observe: impl Fn(&Judge) -> T, holds: impl Fn(&T) -> bool) -> T {
        let mut look = || {
            self.operators.restart_ended();
            assert!(self.record.is_unbroken(), "the record has ended");
            let judge = self.judge.lock().unwrap();
            assert!(judge.offences.is_empty(), "{:#?}", judge.offences);
            (observe(&judge), judge.counts.jobs - judge.counts.unfinished_jobs)
        };
        let (mut seen, mut ended) = look();
        while !holds(&seen) {
            (seen, ended) = wait::until(what, &mut look, |(seen, now)| holds(seen) || *now > ended);
        }
        seen
    }
}
