//! Which pod has which of an array's elements, and which part of a shared log is whose.

use k8s_openapi::api::core::v1::Pod;
use kube::{Api, api::ListParams};

use super::session::{Job, Session};
use crate::{
    api::{
        job_status::ChunkRecord,
        keys::{ELEMENTS_ANNOTATION, INDEX_LABEL, JOB_LABEL},
        object::Object,
        pod::PodFacts,
    },
    listing::list,
    model::{
        array::Array,
        chunk::{ChunkNumber, split_heading},
        elements::Element,
    },
};

/// The indices that a pod has yet to account for.
pub fn indices_in(pod: &Object<Pod>, chunks: &[ChunkRecord]) -> Option<Vec<u32>> {
    match chunk_of(pod) {
        Some(number) => indices(&chunks.iter().find(|chunk| chunk.number == number)?.elements),
        None => indices(pod.label(INDEX_LABEL)?),
    }
}

fn chunk_of(pod: &Object<Pod>) -> Option<ChunkNumber> {
    pod.annotation(ELEMENTS_ANNOTATION)?;
    ChunkNumber::of(Element(PodFacts::new(pod).ok()?.terms()?.position))
}

fn indices(shown: &str) -> Option<Vec<u32>> {
    let array: Array = shown.parse().ok()?;
    Some(array.all().iter().map(|element| array.index(element)).collect())
}

impl Session {
    /// The reused pod that was last given an element, unless the element has since had its `own`.
    pub async fn shared_pod(&self, job: &Job, index: u32, own: &str) -> anyhow::Result<Option<String>> {
        let pods: Api<Object<Pod>> = Api::default_namespaced(self.client.clone());
        // An element goes into no chunk while it has a pod.
        if self.persist(async || pods.get_opt(own).await).await?.is_some() {
            return Ok(None);
        }
        let of_chunks = ListParams::default().labels(&format!("{JOB_LABEL}={},!{INDEX_LABEL}", job.name()));
        let holder = |pod: Object<Pod>| {
            let given = indices(pod.annotation(ELEMENTS_ANNOTATION)?)?;
            let holds_it = pod.owner("BatchJob") == Some(job.uid()) && given.contains(&index);
            Some((chunk_of(&pod).filter(|_| holds_it)?, pod.name().to_owned()))
        };
        let holders = self.persist(async || list(&pods, of_chunks.clone(), holder).await).await?;
        Ok(holders.into_iter().max().map(|(_, name)| name))
    }
}

/// Picks one element's output from the lines of its pod's log.
pub struct Excerpt {
    index: u32,
    pub has_begun: bool,
    /// Another element has taken over.
    pub is_over: bool,
}

impl Excerpt {
    pub fn of(index: u32) -> Self {
        Self { index, has_begun: false, is_over: false }
    }

    /// The element's part of the next line.
    pub fn take<'a>(&mut self, line: &'a [u8]) -> &'a [u8] {
        let (text, next) = split_heading(line).map_or((line, None), |(text, next)| (text, Some(next)));
        let is_its_own = self.has_begun && !self.is_over;
        self.is_over |= self.has_begun && next.is_some();
        self.has_begun |= next == Some(self.index);
        if is_its_own { text } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::chunk::heading;

    #[test]
    fn an_excerpt_has_one_elements_output_even_if_that_ends_in_mid_line() {
        let log = format!("{}one\n{}two\n50%{}{}last", heading(1), heading(12), heading(2), heading(3));
        for (index, expected) in [(1, "one\n"), (12, "two\n50%"), (2, ""), (3, "last"), (4, "")] {
            let mut excerpt = Excerpt::of(index);
            let taken = log.split_inclusive('\n').flat_map(|line| excerpt.take(line.as_bytes()));
            assert_eq!(String::from_utf8(taken.copied().collect()).unwrap(), expected);
        }
    }
}
