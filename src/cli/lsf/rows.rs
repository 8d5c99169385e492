//! Finding the jobs that a command line names, with one row for each element of an array.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use anyhow::{Context, ensure};
use futures::future::try_join_all;
use k8s_openapi::api::core::v1::Pod;
use kube::{Api, api::ListParams};

use super::{
    element_pods::indices_in,
    session::{Job, Session},
};
use crate::{
    api::{keys::JOB_LABEL, object::Object, pod::PodFacts},
    cli::{job_view::JobView, simulation::Simulation, target::JobTarget},
    listing::list,
    lsf::{
        names::one_name,
        options::{Arguments, Opt, supported},
        wording::Stat,
    },
    model::{elements::ElementSet, host_pattern::matches_wildcards, names::HostName, reason::Reason, task::JobId},
};

/// For more ids than this, one list is cheaper than a request for each.
const MOST_SINGLY: usize = 16;

pub const FILTERS: &[Opt] = &[
    supported("-u USER", "A user's jobs, or with `all` those of the whole namespace; default: yours"),
    supported("-q QUEUE", "Those of a queue"),
    supported("-J NAME", "Those with a name, in which `*` stands for any text"),
    supported("-P PROJECT", "Those of a project"),
    supported("-app PROFILE", "Those that name an application profile"),
    supported("-m HOST", "Those on a host, or in a host group. It finds no array"),
];

/// A job that was found, and how it was asked for: `12` or `12[3-5]`.
pub struct Found {
    pub job: Job,
    pub view: Rc<JobView>,
    pub asked: String,
}

#[derive(Default)]
pub struct Listing {
    pub found: Vec<Found>,
    pub missing: Vec<String>,
}

/// A job, or one element of it.
#[derive(Clone)]
pub struct Row {
    pub job: Rc<JobView>,
    pub index: Option<u32>,
    pub stat: Stat,
    pub reason: Option<Reason>,
    pub exit_code: Option<i32>,
    pub hosts: Vec<HostName>,
}

impl Session {
    /// Those whose ids are the operands or, with none or 0, those that pass the filters.
    pub async fn find(&self, arguments: &Arguments, with_finished: bool) -> anyhow::Result<Listing> {
        // An unset variable must not stand for all jobs.
        ensure!(arguments.operands.iter().all(|ids| !ids.trim().is_empty()), "Illegal job ID: it is blank");
        let asked =
            Vec::from_iter(arguments.operands.iter().flat_map(|ids| ids.split_whitespace()).filter(|id| *id != "0"));
        let mut listing =
            if asked.is_empty() { self.filtered(arguments, with_finished).await? } else { self.by_id(&asked).await? };
        listing.found.retain(|found| passes(&found.view, arguments));
        if let Some(name) = arguments.read("-m", one_name)? {
            let mut hosts = HashSet::from([HostName::from(name.as_str())]);
            let is_among = |hosts: &HashSet<_>, found: &Found| found.view.hosts().iter().any(|it| hosts.contains(it));
            // A name that no job's host has may be a group's, or mistyped. Only then are all hosts looked at.
            if !listing.found.iter().any(|found| is_among(&hosts, found)) {
                hosts = self.survey(&[name]).await?.into_iter().map(|host| host.report.name).collect();
            }
            listing.found.retain(|found| is_among(&hosts, found));
        }
        // A mistyped name must not look like an empty queue.
        if let Some(queue) = arguments.read("-q", one_name)?.filter(|_| listing.found.is_empty()) {
            self.require_queue(&queue).await?;
        }
        Ok(listing)
    }

    async fn filtered(&self, arguments: &Arguments, with_finished: bool) -> anyhow::Result<Listing> {
        let user = match arguments.get("-u") {
            Some("all") => None,
            // The caller is none of a simulated cluster's users.
            user if Simulation::clock().is_some() => user.map(Into::into),
            // Scripts pass their login name, which the cluster may know by another.
            Some(user) if std::env::var("USER").ok().as_deref() != Some(user) => Some(user.into()),
            _ => Some(self.user().await?),
        };
        let mut found = self.of_user(user, with_finished).await?;
        // `-J name[3]` names elements.
        if let Some((_, indices)) = arguments.get("-J").and_then(split_indices) {
            found.iter_mut().filter(|found| found.view.status.array.is_some()).for_each(|found| found.asked += indices);
        }
        Ok(Listing { found, missing: Vec::new() })
    }

    /// In the order of their ids. With no user, those of the whole namespace.
    pub async fn of_user(&self, user: Option<String>, with_finished: bool) -> anyhow::Result<Vec<Found>> {
        let escaped = |user: String| user.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\=");
        let unfinished = (!with_finished).then(|| "status.phase!=Done,status.phase!=Exited".into());
        let fields =
            Vec::from_iter(user.map(|user| format!("spec.user={}", escaped(user))).into_iter().chain(unfinished));
        let mut found: Vec<_> = self.jobs_with(&fields.join(",")).await?.into_iter().filter_map(Found::whole).collect();
        found.sort_by_key(|found| found.view.status.id);
        Ok(found)
    }

    /// Each is an id, and perhaps some elements.
    pub async fn by_id(&self, asked: &[impl AsRef<str>]) -> anyhow::Result<Listing> {
        let id_of = |text: &str| {
            let id = split_indices(text).map_or(text, |(id, _)| id).parse().ok().map(JobId);
            id.with_context(|| format!("{text}: Illegal job ID"))
        };
        let asked: indexmap::IndexMap<_, _> =
            asked.iter().map(AsRef::as_ref).map(|text| Ok((text, id_of(text)?))).collect::<anyhow::Result<_>>()?;
        let jobs = match asked.len() {
            ..=MOST_SINGLY => try_join_all(asked.values().map(|id| self.jobs_with_id(*id))).await?,
            _ => vec![self.jobs_with("").await?],
        };
        let known = jobs.into_iter().flatten().filter_map(Found::whole);
        let by_id: HashMap<_, _> = known.map(|found| (found.view.status.id, found)).collect();
        let mut listing = Listing::default();
        for (text, id) in asked {
            match by_id.get(&Some(id)).filter(|found| JobTarget::new(text).select(&found.job).is_ok()) {
                Some(Found { job, view, .. }) => {
                    listing.found.push(Found { job: job.clone(), view: view.clone(), asked: text.into() })
                }
                None => listing.missing.push(text.into()),
            }
        }
        Ok(listing)
    }

    /// An up-to-date list can wait 100 ms for the API server's cache to catch up. Any list will do to learn a name.
    async fn jobs_with_id(&self, id: JobId) -> anyhow::Result<Vec<Job>> {
        let field = format!("status.id={id}");
        let by_name = async || {
            let cached = self.jobs.list(&ListParams::default().fields(&field).match_any()).await?.items.pop();
            let Some(cached) = cached else { return Ok::<_, kube::Error>(None) };
            Ok(self.jobs.get_opt(cached.name()).await?.filter(|job| job.uid() == cached.uid()))
        };
        match self.persist(by_name).await? {
            Some(job) => Ok(vec![job]),
            None => self.jobs_with(&field).await,
        }
    }

    async fn jobs_with(&self, fields: &str) -> anyhow::Result<Vec<Job>> {
        self.persist(async || list(&self.jobs, ListParams::default().fields(fields), Some).await).await
    }

    pub async fn rows(&self, listing: &Listing) -> anyhow::Result<Vec<Row>> {
        let mut rows = Vec::new();
        for found in &listing.found {
            let mut own = found.rows()?;
            if own.iter().any(|row| row.index.is_some() && !row.stat.waits() && !row.stat.is_final()) {
                self.locate_elements(&found.job, &mut own).await?;
            }
            rows.append(&mut own);
        }
        Ok(rows)
    }

    /// An array's status does not say where its elements run.
    async fn locate_elements(&self, job: &Job, rows: &mut [Row]) -> anyhow::Result<()> {
        let pods: Api<Object<Pod>> = Api::default_namespaced(self.client.clone());
        let unfinished = "status.phase!=Succeeded,status.phase!=Failed";
        let live = ListParams::default().labels(&format!("{JOB_LABEL}={}", job.name())).fields(unfinished);
        let chunks = rows.first().and_then(|row| row.job.status.array.as_ref()).map_or(&[][..], |array| &array.chunks);
        let seat = |pod: Object<Pod>| Some((indices_in(&pod, chunks)?, PodFacts::new(&pod).ok()?.host?));
        let mut hosts = HashMap::<_, Vec<_>>::new();
        for (indices, host) in self.persist(async || list(&pods, live.clone(), seat).await).await? {
            indices.into_iter().for_each(|index| hosts.entry(Some(index)).or_default().push(host.clone()));
        }
        rows.iter_mut().for_each(|row| row.hosts = hosts.remove(&row.index).unwrap_or_default());
        Ok(())
    }
}

impl Listing {
    pub fn report_missing(&self) {
        self.missing.iter().for_each(|id| eprintln!("Job <{id}> is not found"));
    }

    pub fn only(mut self) -> anyhow::Result<Found> {
        ensure!(self.found.len() + self.missing.len() <= 1, "Name one job");
        let missing =
            self.missing.pop().map_or("No matching job found".into(), |id| format!("Job <{id}> is not found"));
        self.found.pop().context(missing)
    }
}

impl Found {
    /// LSF knows no job without an id.
    fn whole(job: Job) -> Option<Self> {
        let view = Rc::new(JobView::new(&job));
        Some(Self { asked: view.status.id?.to_string(), job, view })
    }

    pub fn rows(&self) -> anyhow::Result<Vec<Row>> {
        let (job, status) = (self.view.clone(), &self.view.status);
        let (stat, reason, exit_code) = (Stat::new(status.phase, status.reason), status.reason, status.exit_code);
        let whole = Row { hosts: job.hosts(), job, index: None, stat, reason, exit_code };
        let Ok(selection) = JobTarget::new(&self.asked).select(&self.job) else { return Ok(Vec::new()) };
        let Some(selection) = selection else { return Ok(vec![whole]) };
        let stages = selection.stages(status)?;
        let is_held = self.view.spec.suspend == Some(true) || status.hold.is_some();
        let waiting = if stat.is_final() {
            stat
        } else if is_held {
            Stat::Psusp
        } else {
            Stat::Pend
        };
        // An array that has begun goes on counting as running, so an element does from its placement.
        let placed = if stat.is_suspended() || stat.waits() { stat } else { Stat::Run };
        let in_line = if placed == Stat::Run { Stat::Wait } else { placed };
        let unended = [(&stages.waiting, waiting), (&stages.placed, placed), (&stages.in_line, in_line)];
        let mut groups: Vec<(&ElementSet, _, _, _)> =
            unended.map(|(elements, stat)| (elements, stat, reason, None)).into();
        groups.extend(stages.ended.iter().map(|(result, elements)| {
            (
                elements,
                if result.reason == Reason::Completed { Stat::Done } else { Stat::Exit },
                Some(result.reason),
                result.exit_code,
            )
        }));
        let mut rows = Vec::new();
        for (elements, stat, reason, exit_code) in groups {
            let indices = elements.iter().map(|element| Some(selection.array.index(element)));
            rows.extend(indices.map(|index| Row { index, stat, reason, exit_code, ..whole.clone() }));
        }
        rows.sort_by_key(|row| row.index);
        Ok(rows)
    }
}

impl Row {
    pub fn id(&self) -> JobId {
        self.job.status.id.unwrap_or_default()
    }

    /// `[3]`, or nothing.
    pub fn suffix(&self) -> String {
        self.index.map(|index| format!("[{index}]")).unwrap_or_default()
    }

    pub fn name(&self) -> String {
        format!("{}{}", self.job.display_name(), self.suffix())
    }
}

fn passes(job: &JobView, arguments: &Arguments) -> bool {
    let is = |option, own: Option<&str>| arguments.get(option).is_none_or(|name| one_name(name).ok().as_deref() == own);
    let is_named = |pattern: &str| {
        let of_array = split_indices(pattern).filter(|_| job.status.array.is_some()).map(|(name, _)| name);
        matches_wildcards(of_array.unwrap_or(pattern), job.display_name())
    };
    is("-q", job.status.queue.as_ref().map(|queue| queue.as_str()))
        && is("-app", job.spec.run.application.as_ref().map(|profile| profile.as_str()))
        && arguments.get("-J").is_none_or(is_named)
        && arguments.get("-P").is_none_or(|project| project == job.project())
}

fn split_indices(text: &str) -> Option<(&str, &str)> {
    text.rfind('[').filter(|_| text.ends_with(']')).map(|at| text.split_at(at))
}
