//! A large site, and a seeded stream of jobs for it.

use std::{sync::Arc, time::Duration};

use sluice::model::{
    constraints::Constraints,
    elements::ElementSet,
    fair_share::FairShare,
    host::Host,
    names::{ImageName, QueueName},
    queue::Queue,
    resources::{Amount, Resource, Resources},
    task::{Arrival, Demand, Identity, JobId, Part, Payer, Request, RequestId, Role, Shape, TaskId, Uid},
    time::Time,
};
use strum::{Display, EnumIter, EnumString};
use uuid::Uuid;

const HOSTS: usize = 5000;
const QUEUES: usize = 100;
const USERS: usize = 1000;
const GIBIBYTE: Amount = 1 << 30;
const GPU: &str = "nvidia.com/gpu";

#[derive(Clone, Copy, PartialEq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Mix {
    /// Sizes come from a menu, and each user keeps to five queues.
    Mixed,
    /// No two jobs ask for the same amount of memory.
    DistinctMemory,
    /// Every user submits to every queue.
    EveryQueue,
}

pub fn hosts() -> impl Iterator<Item = Host> {
    (0..HOSTS).map(|number| {
        let (cpus, gibibytes, gpus) = match number * 100 / HOSTS {
            0..80 => (32, 128, 0),
            80..96 => (64, 512, 0),
            _ => (32, 256, 4),
        };
        Host {
            name: format!("node{number:04}").as_str().into(),
            labels: Default::default(),
            allocatable: resources(cpus, gibibytes * GIBIBYTE, 110, gpus),
            taints: Vec::new(),
            busy_taint: None,
            ready: true,
            cordoned: false,
            closed: None,
        }
    })
}

/// Ten of each priority.
pub fn queues() -> impl Iterator<Item = Queue> {
    (0..QUEUES).map(|number| Queue {
        priority: (number % 10) as i32,
        fair_share: Some(FairShare::default()),
        ..Queue::named(queue_name(number))
    })
}

pub struct Jobs {
    mix: Mix,
    random: fastrand::Rng,
    made: u64,
    constraints: Arc<Constraints>,
    identity: Arc<Identity>,
    image: ImageName,
}

impl Jobs {
    pub fn new(mix: Mix, seed: u64) -> Self {
        let (random, (made, constraints, identity)) = (fastrand::Rng::with_seed(seed), Default::default());
        Self { mix, random, made, constraints, identity, image: "docker.io/library/solver:1".into() }
    }

    pub fn next(&mut self, now: Time) -> (RequestId, Request) {
        self.made += 1;
        let (job, user) = (Uid(Uuid::from_u128(self.random.u128(..))), self.random.usize(..USERS));
        let queue =
            if self.mix == Mix::EveryQueue { self.random.usize(..QUEUES) } else { user + 21 * self.random.usize(..5) };
        let (shape, pods) = (self.shape(), if self.random.u8(..50) == 0 { self.pick(&[2, 4, 8]) } else { 1 });
        let mut demand = Demand::new(queue_name(queue % QUEUES), shape.clone(), Role::Task)
            .for_pods(std::iter::repeat_n(shape, pods));
        demand.payer = Payer::new(&self.identity.namespace, Some(&format!("user{user}")), None);
        demand.run_time.limit = Some(run_limit(job));
        demand.images = vec![self.image.clone()];
        let request = Request {
            demand,
            tasks: (0..pods as u32).map(|rank| TaskId { part: Part::Rank(rank), ..TaskId::lone(job) }).collect(),
            then: ElementSet::default(),
            priority: self.pick(&[50, 50, 50, 50, 20, 80]),
            arrival: Arrival { created: now, id: JobId(self.made) },
            urgent: false,
            assured: 1,
        };
        (RequestId::Job(job), request)
    }

    /// A job takes from a tenth of its run limit to all of it.
    pub fn length_of(&mut self, job: Uid) -> Duration {
        run_limit(job).mul_f64(0.1 + 0.9 * self.random.f64())
    }

    fn shape(&mut self) -> Arc<Shape> {
        let (cpus, gpus) = (self.pick(&[1, 1, 1, 1, 2, 2, 4, 4, 8, 16]), Amount::from(self.random.u8(..100) == 0));
        let memory = match self.mix {
            // Whole multiples of 2^22, and the job's number below that.
            Mix::DistinctMemory => ((cpus * self.random.i64(128..2048)) << 22) + self.made as Amount,
            _ => cpus * self.pick(&[1, 2, 4, 8]) * GIBIBYTE,
        };
        let (constraints, identity) = (self.constraints.clone(), self.identity.clone());
        Arc::new(Shape { requests: resources(cpus, memory, 1, gpus), constraints, identity })
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }
}

/// It follows from the id, so that the benchmark keeps nothing for a waiting job.
fn run_limit(Uid(job): Uid) -> Duration {
    Duration::from_mins([10, 30, 60, 240, 720][(job.as_u128() % 5) as usize])
}

fn queue_name(number: usize) -> QueueName {
    format!("queue{number}").as_str().into()
}

fn resources(cpus: Amount, memory: Amount, pods: Amount, gpus: Amount) -> Resources {
    [(Resource::Cpu, cpus * 1000), (Resource::Memory, memory), (Resource::Pods, pods), (GPU.into(), gpus)]
        .into_iter()
        .collect()
}
