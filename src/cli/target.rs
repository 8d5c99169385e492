//! What a command's argument names: a job, some of its elements, or an object of another kind.

use anyhow::{Context, ensure};
use kube::{Api, Client, api::ListParams};

use crate::{
    api::{
        batch_job::BatchJob,
        job_layout::Layout,
        job_status::{BatchJobStatus, ElementResults},
        object::Object,
    },
    model::{array::Array, elements::ElementSet, task::JobId},
};

#[derive(Debug, clap::Args)]
pub struct Scope {
    /// The namespace [default: that of the kubeconfig]
    #[arg(short, long)]
    namespace: Option<String>,
}

impl Scope {
    pub fn namespace<'a>(&'a self, client: &'a Client) -> &'a str {
        self.namespace.as_deref().unwrap_or(client.default_namespace())
    }
}

/// `NAME` or `ID`, and perhaps `[3,5-9]`.
pub struct JobTarget<'a> {
    name_or_id: &'a str,
    indices: Option<&'a str>,
}

/// Some elements of an array.
pub struct Selection {
    pub array: Array,
    pub elements: ElementSet,
}

/// The elements of a [`Selection`], by how far they have come.
pub struct Stages<'a> {
    pub waiting: ElementSet,
    pub placed: ElementSet,
    /// In a reused pod, behind the element that stands for it among the `placed`.
    pub in_line: ElementSet,
    pub ended: Vec<(&'a ElementResults, ElementSet)>,
}

impl Selection {
    pub fn stages<'a>(&self, status: &'a BatchJobStatus) -> anyhow::Result<Stages<'a>> {
        let finder = self.array.finder();
        let mut waiting = self.elements.clone();
        let read = |shown: &str| finder.read(shown).context("cannot read status.array");
        let mut take = |elements: ElementSet| {
            let taken = waiting.intersection(&elements);
            waiting.subtract(&taken);
            taken
        };
        let (mut ended, mut placed, mut in_line) = (Vec::new(), ElementSet::default(), ElementSet::default());
        if let Some(array) = &status.array {
            for result in &array.results {
                ended.push((result, take(read(&result.elements)?)));
            }
            placed = take(read(&array.placed)?);
            for chunk in array.chunks.iter().filter(|chunk| chunk.placed) {
                let mut members = read(&chunk.elements)?.without(&read(&chunk.withdrawn)?);
                placed.add(&take(members.pop_first().into_iter().collect()));
                in_line.add(&take(members));
            }
        }
        ended.retain(|(_, elements)| !elements.is_empty());
        Ok(Stages { waiting, placed, in_line, ended })
    }
}

impl<'a> JobTarget<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = match text.split_once('/') {
            Some(("batchjob" | "batchjobs" | "batchjob.sluice.dev" | "bj", rest)) => rest,
            _ => text,
        };
        match text.strip_suffix(']').and_then(|text| text.split_once('[')) {
            Some((name_or_id, indices)) => Self { name_or_id, indices: Some(indices) },
            None => Self { name_or_id: text, indices: None },
        }
    }

    pub fn names_elements(&self) -> bool {
        self.indices.is_some()
    }

    /// A name goes before an id.
    pub async fn find(&self, client: &Client, namespace: &str) -> anyhow::Result<Object<BatchJob>> {
        let api: Api<Object<BatchJob>> = Api::namespaced(client.clone(), namespace);
        let mut job = get(&api, self.name_or_id).await.context("cannot read the job")?;
        if let (None, Ok(id)) = (&job, self.name_or_id.parse::<u64>()) {
            let with_id = ListParams::default().fields(&format!("status.id={id}"));
            job = api.list(&with_id).await.context("cannot list jobs")?.items.pop();
        }
        job.with_context(|| format!("there is no job {} in namespace {namespace}", self.name_or_id))
    }

    /// The elements that it names, or all; `None` if the job is no array.
    pub fn select(&self, job: &Object<BatchJob>) -> anyhow::Result<Option<Selection>> {
        let layout = Layout::of(job);
        let Some(indices) = self.indices else {
            let array = layout.ok().filter(|layout| layout.is_array).map(|layout| layout.array);
            return Ok(array.map(|array| Selection { elements: array.all(), array }));
        };
        let Layout { array, is_array, .. } = layout?;
        ensure!(is_array, "job {} is not an array", job.name());
        let (finder, mut elements) = (array.finder(), ElementSet::default());
        // A range may span gaps in the array, but one that misses it altogether is a slip.
        for series in indices.split(',') {
            let found = finder.find(&series.parse()?);
            ensure!(!found.is_empty(), "job {} has no element {}", job.name(), series.trim());
            elements.add(&found);
        }
        Ok(Some(Selection { array, elements }))
    }

    /// In full: `default/align[3,5-9]`.
    pub fn name(&self, job: &Object<BatchJob>) -> String {
        let indices = self.indices.map(|indices| format!("[{indices}]"));
        format!("{}/{}{}", job.namespace(), job.name(), indices.unwrap_or_default())
    }
}

pub fn title(name: &str, id: Option<JobId>) -> String {
    id.map_or_else(|| name.into(), |id| format!("{name} (job {id})"))
}

pub async fn get<K>(api: &Api<Object<K>>, name: &str) -> kube::Result<Option<Object<K>>> {
    // Anything else would change the request's path.
    let is_name = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    if is_name { api.get_opt(name).await } else { Ok(None) }
}
