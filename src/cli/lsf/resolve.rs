//! The options of bsub, bmod and bwait whose meaning depends on the cluster.

use anyhow::bail;
use k8s_openapi::api::core::v1::Node;

use super::{session::Session, survey::UnknownHost};
use crate::{
    api::{keys::HOSTNAME_LABEL, load_terms, node, policy::Site},
    lsf::{
        dependency,
        options::{Arguments, BadOption},
        requirement::{Asked, Conventions, Requirement},
        select::Selection,
    },
    model::{
        dependency::Dependency,
        host_pattern::matches_wildcards,
        resources::{Resource, Resources},
    },
};

/// The cluster is asked only for what the options need.
pub async fn resolve_requirement(session: &Session, arguments: &Arguments) -> anyhow::Result<(Requirement, Site)> {
    let needs_policy = ["-M", "-R", "-gpu"].iter().any(|option| arguments.has(option));
    let policy = if needs_policy { session.policy().await?.0 } else { Default::default() };
    let (site, licences) = (policy.site.unwrap_or_default(), policy.licences.unwrap_or_default());
    let conventions = Conventions::of(&site);
    let asked = Asked::read(arguments, conventions.unit)?;
    let mut requirement = Requirement::with_indices(&asked, conventions, &|_| true)?;
    if requirement.selection.terms.iter().flat_map(load_terms::tests).next().is_some() {
        // For someone who may not list nodes, the scheduler looks at their labels.
        let nodes = session.all::<Node>().await.unwrap_or_default();
        let is_index = |name: &str| nodes.iter().all(|node| node.label(name).is_none());
        requirement = Requirement::with_indices(&asked, conventions, &is_index)?;
    }
    if let Some(unknown) = requirement.licences.keys().find(|name| !licences.contains_key(*name)) {
        bail!(BadOption::new(
            "-R",
            format!("Error in rusage section: {unknown} is not mem, tmp, ngpus_physical or a licence")
        ));
    }
    // `others` admits every host, and leaves only preferences.
    let named = arguments.get("-m").into_iter().flat_map(str::split_whitespace);
    let named = Vec::from_iter(named.filter_map(|item| item.split(['+', '!']).next()));
    if !named.is_empty() && !named.iter().any(|name| matches!(*name, "others" | "all")) {
        let labels = session.host_labels(&named).await.map_err(|error| match error.downcast::<UnknownHost>() {
            Ok(unknown) => BadOption::new("-m", unknown).into(),
            Err(error) => error.context("-m"),
        })?;
        let hosts = Selection::on_label(HOSTNAME_LABEL, "In", labels);
        requirement.selection = requirement.selection.and(hosts).map_err(|problem| BadOption::new("-m", problem))?;
    }
    Ok((requirement, site))
}

/// The expression of `-w`, by ids, all of which exist.
pub async fn resolve_dependency(session: &Session, arguments: &Arguments) -> anyhow::Result<Option<String>> {
    let Some(expression) = arguments.get("-w") else { return Ok(None) };
    let bad = |problem: String| BadOption::new("-w", problem);
    let by_ids = match dependency::by_ids(expression, |_| Vec::new()) {
        Ok(has_only_ids) => has_only_ids,
        Err(_) => {
            let own = session.find(&Arguments::default(), true).await?.found;
            let named = |name: &str| {
                let matching = own.iter().filter(|found| matches_wildcards(name, found.view.display_name()));
                matching.filter_map(|found| found.view.status.id).collect()
            };
            dependency::by_ids(expression, named).map_err(bad)?
        }
    };
    let parsed: Dependency = by_ids.parse().map_err(|problem| bad(format!("in {by_ids}, {problem}")))?;
    let parents = session.by_id(&Vec::from_iter(parsed.ids().map(|id| id.to_string()))).await?;
    match parents.missing.first() {
        Some(id) => bail!(bad(format!("{id}: No matching job found"))),
        None => Ok(Some(by_ids)),
    }
}

/// Such a job would wait for ever, and most often for a slip of unit.
pub async fn check_size(session: &Session, requirement: &Requirement, site: &Site) -> anyhow::Result<()> {
    let Ok(nodes) = session.all::<Node>().await else { return Ok(()) };
    let mut largest = Resources::default();
    nodes.iter().filter_map(|node| node::facts(node).ok()).for_each(|facts| largest.raise_to(&facts.host.allocatable));
    let asked = |resource| requirement.requests.get(&resource).copied().unwrap_or(0);
    match [Resource::Cpu, Resource::Memory].map(|resource| (asked(resource.clone()), largest.get(&resource))) {
        _ if nodes.is_empty() => Ok(()),
        [(asked, most), _] if asked > most => bail!(
            "Too many processors requested: {} on one host, and the largest has {}; spread them with span[ptile]",
            Resource::Cpu.rounded(asked),
            Resource::Cpu.rounded(most)
        ),
        [_, (asked, most)] if asked > most => bail!(
            "Error in rusage section: it asks for {} of memory, and the largest host has {}. A bare number is in {}",
            Resource::Memory.rounded(asked),
            Resource::Memory.rounded(most),
            site.unit.unwrap_or_default()
        ),
        _ => Ok(()),
    }
}
