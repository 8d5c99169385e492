//! Telling requests to the API server apart.

use http::{Method, request::Parts};

/// A kind of request, on a resource as RBAC names it: `pods`, `pods/binding`, `batchjobs/status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Traffic {
    Get(&'static str),
    List(&'static str),
    Watch(&'static str),
    DryRun(&'static str),
    Create(&'static str),
    /// A PUT or a PATCH.
    Update(&'static str),
    Delete(&'static str),
}

impl Traffic {
    pub(super) fn of(request: &Parts) -> Self {
        let segments: Vec<_> = request.uri.path().split('/').skip(1).collect();
        let (["api", _, scoped @ ..] | ["apis", _, _, scoped @ ..] | scoped) = &segments[..];
        let (["namespaces", _, target @ ..] | target) = scoped;
        // Leaked so that tests can write these values as literals.
        let resource = match target {
            [resource, _, subresource] => format!("{resource}/{subresource}").leak(),
            _ => target.first().copied().unwrap_or_default().to_owned().leak(),
        };
        let has = |parameter| request.uri.query().unwrap_or_default().split('&').any(|pair| pair == parameter);
        match request.method {
            Method::GET if has("watch=true") => Self::Watch(resource),
            Method::GET if target.len() == 1 => Self::List(resource),
            Method::GET => Self::Get(resource),
            _ if has("dryRun=All") => Self::DryRun(resource),
            Method::POST => Self::Create(resource),
            Method::DELETE => Self::Delete(resource),
            _ => Self::Update(resource),
        }
    }

    pub(super) fn is_read(self) -> bool {
        matches!(self, Self::Get(_) | Self::List(_) | Self::Watch(_))
    }
}
