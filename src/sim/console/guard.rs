//! Keeps out other web sites, and the machine's other users.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{HeaderName, HeaderValue, Method, StatusCode, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use sha2::{Digest, Sha256};
use uuid::Uuid;

const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("cache-control", "no-store"),
];

/// The first part of every path. It is no cookie, since a browser sends those to every port of a host.
#[derive(Clone)]
pub struct Secret(Arc<str>);

#[derive(Debug, PartialEq, thiserror::Error)]
enum Refusal {
    #[error("The console answers only to localhost and loopback addresses.")]
    Host,
    #[error("The console answers only its own page.")]
    Site,
    #[error("Open the address that sluice sim serve printed. It is a new one at each launch.")]
    Secret,
}

impl Secret {
    pub fn random() -> Self {
        Self(Uuid::new_v4().simple().to_string().into())
    }

    pub fn root(&self) -> String {
        format!("/{}/", self.0)
    }

    fn admit(&self, request: &Request) -> Result<(), Refusal> {
        let header = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header("host").filter(|host| is_loopback(host)).ok_or(Refusal::Host)?;

        // Digests are compared, so that the time taken tells nothing.
        let (offered, rest) = request.uri().path().trim_start_matches('/').split_once('/').ok_or(Refusal::Secret)?;
        if Sha256::digest(offered) != Sha256::digest(&*self.0) {
            return Err(Refusal::Secret);
        }

        // A link in a terminal that is itself a web page may open the console's page, which holds no data.
        let is_link =
            request.method() == Method::GET && rest.is_empty() && header("sec-fetch-dest") == Some("document");
        let is_own_site = matches!(header("sec-fetch-site"), None | Some("same-origin" | "none"));
        let is_own_origin = header("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host));
        if is_own_origin && (is_own_site || is_link) { Ok(()) } else { Err(Refusal::Site) }
    }
}

/// Any port will do, since a tunnel may change it.
fn is_loopback(host: &str) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost") || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    })
}

pub async fn guard(State(secret): State<Secret>, request: Request, next: Next) -> Response {
    let mut response = match secret.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => (StatusCode::FORBIDDEN, refusal.to_string()).into_response(),
    };
    let headers = HEADERS.map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOST: (&str, &str) = ("host", "127.0.0.1:8080");

    fn verdict(method: &str, path: &str, headers: &[(&str, &str)]) -> Result<(), Refusal> {
        let request = Request::builder().method(method).uri(path);
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        Secret("key".into()).admit(&request.body(Default::default()).unwrap())
    }

    #[test]
    fn only_loopback_names_are_answered() {
        for host in ["127.0.0.1:8080", "localhost:9000", "LOCALHOST", "[::1]:8080"] {
            assert_eq!(verdict("GET", "/key/", &[("host", host)]), Ok(()), "{host}");
        }
        for host in ["rebound.example:8080", "127.0.0.1.example", "localhost.example", "0.0.0.0:8080", ""] {
            assert_eq!(verdict("GET", "/key/", &[("host", host)]), Err(Refusal::Host), "{host}");
        }
        assert_eq!(verdict("GET", "/key/", &[]), Err(Refusal::Host));
    }

    #[test]
    fn every_path_takes_the_secret() {
        for path in ["/", "/api/experiments", "/ke/", "/keys/", "/api/key/", "/?/key/"] {
            assert_eq!(verdict("GET", path, &[HOST]), Err(Refusal::Secret), "{path}");
        }
        assert_ne!(Secret::random().root(), Secret::random().root());
    }

    #[test]
    fn another_site_is_refused_even_with_the_secret() {
        let post = |header| verdict("POST", "/key/api/experiments", &[HOST, header]);
        for origin in ["http://127.0.0.1:8081", "https://127.0.0.1:8080", "http://site.example", "null"] {
            assert_eq!(post(("origin", origin)), Err(Refusal::Site), "{origin}");
        }
        for site in ["cross-site", "same-site"] {
            assert_eq!(post(("sec-fetch-site", site)), Err(Refusal::Site), "{site}");
        }
        assert_eq!(post(("origin", "http://127.0.0.1:8080")), Ok(()));
        assert_eq!(post(("sec-fetch-site", "same-origin")), Ok(()));
    }

    #[test]
    fn a_link_opens_the_page_and_nothing_else() {
        let follow = |path, to| verdict("GET", path, &[HOST, ("sec-fetch-site", "cross-site"), ("sec-fetch-dest", to)]);
        assert_eq!(follow("/key/", "document"), Ok(()));
        assert_eq!(follow("/key/", "iframe"), Err(Refusal::Site));
        assert_eq!(follow("/key/api/experiments", "document"), Err(Refusal::Site));
    }
}
