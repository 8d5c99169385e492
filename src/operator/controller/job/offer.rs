//! Working out, from a job's templates, what its pods would need if they were made now.

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
    time::Duration,
};

use super::Job;
use crate::{
    api::{
        keys::{JOB_LABEL, MASTER_ROLE, QUEUE_LABEL, ROLE_LABEL},
        load_terms,
        object::Invalid,
        pod::{Draft, Ending, Invocations, Needs, Times, obstacle_to_reuse},
        template::Template,
    },
    model::{
        queue::Queue,
        reason::Reason,
        task::{Demand, Part, Role, Uid},
        tenure::RunTime,
        wait::Wait,
    },
    operator::controller::{
        Controller, Subject,
        admission::{Applicant, Ticket},
    },
};

/// How soon a job asks again to be let into the queue that it was moved to.
const RETRY_MOVE_AFTER: Duration = Duration::from_secs(10);

/// A template, ready to be made into pods.
pub struct Plan {
    /// The first of the parts that it serves.
    pub part: Part,
    /// The pod as JSON, but for its invocations.
    pub shape: Arc<String>,
    pub invocations: Invocations,
    pub times: Times,
    pub ticket: Ticket,
    /// Whether such a pod is to run several elements, if they are short.
    pub reusable: bool,
}

#[derive(Clone, PartialEq)]
pub struct Offer {
    /// For each of the job's plans.
    pub pods: Arc<Vec<PodDemand>>,
    /// Whether dry runs vouch for it, and whether recent ones do.
    pub admitted: bool,
    pub confirmed: bool,
}

/// What one pod asks for.
#[derive(Clone, PartialEq)]
pub struct PodDemand {
    pub demand: Demand,
    /// Set while it has claims that must be bound on its host before it goes there.
    pub unbound_claims: Option<Box<Needs>>,
    /// It has to exist before it can be placed: for its gates to be lifted, or its ephemeral volumes to be claimed.
    pub exists_first: bool,
}

impl Eq for PodDemand {}

impl Hash for PodDemand {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.demand.hash(hasher);
    }
}

enum NoOffer {
    Wait(Wait),
    Reject(String),
}

impl From<Wait> for NoOffer {
    fn from(wait: Wait) -> Self {
        Self::Wait(wait)
    }
}

fn bad_spec(invalid: &Invalid) -> Wait {
    Wait::BadSpec(invalid.to_string().into())
}

impl Job {
    pub(super) fn plan(&self, part: Part) -> Option<&Plan> {
        self.plans.get(self.layout.template_of(part))
    }

    pub(super) fn sized(&self, part: Part) -> Option<Result<&PodDemand, &Wait>> {
        self.offer.as_ref()?.as_ref().map(|offer| offer.pods.get(self.layout.template_of(part))).transpose()
    }

    /// Has its pods tried apart from others of their shape.
    pub fn single_out(&mut self) {
        self.singled_out = true;
        self.forget_plans();
    }

    pub fn is_singled_out(&self) -> bool {
        self.singled_out
    }
}

impl Controller {
    pub(super) fn renew_offer(&mut self, job: &mut Job) {
        let forming = |element| job.runs.get(&element).is_some_and(|run| run.is_forming());
        let wanted = !job.idle.is_empty() || job.sets.forming.iter().chain(job.dirty_runs.iter()).any(forming);
        let offer = match wanted.then(|| self.offer(job)) {
            Some(Ok(offer)) => Some(Ok(offer)),
            Some(Err(NoOffer::Wait(wait))) => Some(Err(wait)),
            Some(Err(NoOffer::Reject(problem))) => {
                self.reject_rest(job, problem);
                None
            }
            None => None,
        };
        if offer.is_none() {
            job.plans = Vec::new();
        }
        if offer != job.offer {
            job.offer = offer;
            job.dirty_runs.add(&job.sets.forming);
        }
    }

    /// Ends whatever a job has yet to place.
    pub fn reject(&mut self, uid: Uid, problem: String) {
        if let Some(mut job) = self.jobs.remove(&uid) {
            self.reject_rest(&mut job, problem);
            self.jobs.insert(uid, job);
        }
    }

    fn reject_rest(&mut self, job: &mut Job, problem: String) {
        let mut rest = job.idle.clone();
        job.runs.values().filter(|run| run.is_forming()).for_each(|run| rest.add(&job.members(run.id.element)));
        self.end_elements(job, &rest, &Ending::new(Reason::Rejected, problem));
    }

    fn offer(&mut self, job: &mut Job) -> Result<Offer, NoOffer> {
        let spec = job.spec.as_ref().map_err(|invalid| NoOffer::Reject(invalid.to_string()))?.common();
        let queue = self.queues.resolve(spec.queue.as_ref().or(job.queue.as_ref()))?;
        // Only a new job is rejected. Once it is accepted, a slip in an edit, its own or its queue's, makes it wait.
        let new = job.queue.is_none();
        let refuse = |wait: Wait| if new { NoOffer::Reject(wait.to_string()) } else { NoOffer::Wait(wait) };
        if job.queue.as_ref() != Some(&queue.name) {
            job.queue.get_or_insert_with(|| queue.name.clone());
            if !queue.open {
                return Err(refuse(Wait::QueueClosed(queue.name.clone())));
            }
            if let Err(wait) = self.scheduler.admit(job.uid, job.pending_in(&queue)) {
                self.timers.set(Subject::Job(job.uid), self.now + RETRY_MOVE_AFTER);
                return Err(refuse(wait));
            }
            job.queue = Some(queue.name.clone());
        }
        if let Some(problem) = job.dependence.as_ref().and_then(|dependence| dependence.problem()) {
            return Err(refuse(problem));
        }
        if job.plans.is_empty() {
            let terms = spec.run.node_selector_terms.as_deref().unwrap_or_default();
            load_terms::rule(terms).map_err(|bad| refuse(Wait::BadLoadTest(bad.to_string().into())))?;
            queue.check_tasks(job.layout.tasks).map_err(|excess| refuse(excess.into()))?;
            let plan = |part| self.plan(job, part, &queue).map_err(refuse);
            let mut plans = Vec::with_capacity(job.layout.templates().count());
            for plan in job.layout.templates().map(plan) {
                plans.push(plan?);
            }
            job.plans = plans;
            let profile = job.payer(Some(&queue)).application.and_then(|name| self.profile(&name).ok());
            job.scratch = profile
                .zip(job.spec.as_ref().ok())
                .is_some_and(|(profile, spec)| profile.lacks_directory(&spec.common().run));
        }
        job.was_admitted |= job.plans.iter().all(|plan| self.admissions.is_valid(&plan.ticket));
        self.check_rules_in_force()?;

        let (mut pods, mut all_admitted, mut all_confirmed) =
            (Vec::<PodDemand>::with_capacity(job.plans.len()), true, true);
        // A master's demand holds the shape of its workers.
        for plan in job.plans.iter().rev() {
            let (admitted, confirmed) =
                self.consult_admission(&plan.ticket, Applicant { job: job.uid, part: plan.part })?;
            let needs = admitted.as_ref().map_or(plan.ticket.predicted(), |admitted| &admitted.needs);
            let mut sized = self.size(job, plan.part, Subject::Job(job.uid), needs)?;
            // Jobs that differ in nothing else then share their place in the scheduler.
            if self.job_label_matters || needs.shape.constraints.selects_on(JOB_LABEL) {
                let identity = Arc::make_mut(&mut Arc::make_mut(&mut sized.demand.shape).identity);
                identity.labels.insert(JOB_LABEL.into(), job.name.clone());
            }
            if let Role::Master { worker } = &mut sized.demand.role {
                *worker = pods.first().map(|worker| worker.demand.shape.clone());
            }
            pods.insert(0, sized);
            all_admitted &= admitted.is_some();
            all_confirmed &= confirmed;
        }
        Ok(Offer { pods: self.pools.offers.share(pods), admitted: all_admitted, confirmed: all_confirmed })
    }

    fn plan(&mut self, job: &Job, part: Part, queue: &Queue) -> Result<Plan, Wait> {
        let spec = job.spec.as_ref().map_err(bad_spec)?.common();
        let [limit, estimate] = [spec.run_limit, spec.estimated_run_time].map(|span| span.map(|span| span.0));
        let run_time = queue.run_time_for(limit, estimate)?;
        let field = if part == Part::Master { "spec.master.template" } else { "spec.template" };
        let template = self.template(job, part, queue, run_time)?.ok_or_else(|| Invalid::new(field, "is missing"));
        let mut draft = template.and_then(|template| Draft::new(field, &template)).map_err(|it| bad_spec(&it))?;
        draft.label(QUEUE_LABEL, queue.name.as_str());
        if part == Part::Master {
            draft.label(ROLE_LABEL, MASTER_ROLE);
        }
        draft.apply_defaults(self.namespaces.defaults(&job.namespace), queue)?;
        if job.is_command() {
            draft.add_runner(&self.settings.runner);
        }
        let needs = draft.needs(&job.namespace);
        let is_wanted = job.layout.allows_reuse && self.policy_of(job).reuse_pods == Some(true);
        let reusable = match is_wanted.then(|| obstacle_to_reuse(&draft.to_json(), &needs)) {
            Some(Some(obstacle)) if spec.policy.reuse_pods == Some(true) => {
                let problem = format!("spec.reusePods cannot apply, since its application profile {obstacle}");
                return Err(Wait::Application(problem.into()));
            }
            obstacle => obstacle == Some(None),
        };
        let (shape, invocations) = draft.split();
        let ticket = self.admissions.ticket(&shape, needs, job, queue);
        let shape = self.pools.pods.share(shape);
        Ok(Plan { part, shape, invocations, times: Times::new(run_time, queue), ticket, reusable })
    }

    fn template(&self, job: &Job, part: Part, queue: &Queue, run_time: RunTime) -> Result<Option<Template>, Wait> {
        let (Ok(spec), payer) = (&job.spec, job.payer(Some(queue))) else { return Ok(None) };
        let spec = spec.whole();
        let Some(application) = payer.application else { return Ok(spec.template(part).cloned()) };
        let account = spec.user.as_deref().and_then(|user| self.account_of(user));
        let template =
            self.profile(&application).and_then(|profile| profile.template_for(&spec.run, account, run_time));
        template.map(Some).map_err(|unfit| Wait::Application(unfit.to_string().into()))
    }

    pub(super) fn size(&mut self, job: &Job, part: Part, subject: Subject, needs: &Needs) -> Result<PodDemand, Wait> {
        let queue = job.queue.clone().ok_or(Wait::NoDefaultQueue)?;
        let mut resolved = self.resolve_volumes(subject, &job.namespace, needs)?;
        let terms = job.stated(|spec| spec.run.node_selector_terms.as_deref()).unwrap_or_default();
        if let Ok(Some(rule)) = load_terms::rule(terms) {
            Arc::make_mut(&mut Arc::make_mut(&mut resolved.shape).constraints).required.push(rule);
        }
        let role = match part {
            Part::Master => Role::Master { worker: None },
            Part::Rank(_) if job.layout.has_master => Role::Worker,
            Part::Rank(_) => Role::Task,
        };
        let licences = job.stated(|spec| spec.licences.as_ref()).filter(|_| role != Role::Worker);
        Ok(PodDemand {
            demand: Demand {
                exclusive: job.stated(|spec| spec.exclusive) == Some(true),
                payer: job.payer(self.queue_of(job)),
                licences: licences
                    .into_iter()
                    .flatten()
                    .map(|(name, tokens)| (name.as_str().into(), tokens.0.into()))
                    .collect(),
                run_time: job.plan(part).map(|plan| plan.times.to_model()).unwrap_or_default(),
                images: needs.images.clone(),
                ..Demand::new(queue, resolved.shape, role)
            },
            unbound_claims: resolved.unbound.then(|| Box::new(needs.clone())),
            exists_first: needs.gate.is_some() || needs.has_ephemeral_volumes,
        })
    }
}
