//! Reaching the leading operator's query API.

use std::{fmt::Debug, net::Ipv4Addr, time::Duration};

use anyhow::{Context, bail, ensure};
use k8s_openapi::api::{coordination::v1::Lease, core::v1::Pod};
use kube::{Api, Client, Resource, ResourceExt, api::ListParams, core::NamespaceResourceScope};
use serde::de::DeserializeOwned;
use tokio::{net::TcpStream, time::timeout};

use crate::{
    api::{
        keys::LEASE_NAME,
        query::{ENDPOINT_ANNOTATION, Endpoint, HOLDER_HEADER, Place},
    },
    http_get::get,
};

const NAMESPACE_VARIABLE: &str = "SLUICE_NAMESPACE";
const TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 256 << 20;

#[derive(Debug, clap::Args)]
pub struct Link {
    /// The operator's namespace, if more than one has its lease
    #[arg(long, value_name = "NAMESPACE", env = NAMESPACE_VARIABLE)]
    operator_namespace: Option<String>,
}

impl Link {
    pub fn from_environment() -> Self {
        Self { operator_namespace: std::env::var(NAMESPACE_VARIABLE).ok() }
    }

    pub async fn ask<T: DeserializeOwned>(&self, client: &Client, path: &str) -> anyhow::Result<T> {
        let answer = timeout(TIMEOUT, self.fetch(client, path)).await.context("the operator does not answer")?;
        let answer = answer.map_err(|error| match error.downcast_ref() {
            Some(kube::Error::Api(status)) if status.code == 403 => {
                anyhow::anyhow!("asking the operator takes the role sluice-query")
            }
            _ => error,
        });
        Ok(serde_json::from_str(&answer?)?)
    }

    async fn fetch(&self, client: &Client, path: &str) -> anyhow::Result<String> {
        let (namespace, holder, Endpoint { port, place }) = self.find_leader(client).await?;
        let request = http::Request::get(path).header(HOLDER_HEADER, holder);
        match place {
            Place::Pod(pod) => {
                let forward = Api::<Pod>::namespaced(client.clone(), &namespace).portforward(&pod, &[port]).await;
                let mut forward = forward.with_context(|| {
                    format!("cannot forward a port to {namespace}/{pod}, which takes the role sluice-query")
                })?;
                get(forward.take_stream(port).context("the port was not forwarded")?, request, LARGEST_ANSWER).await
            }
            Place::Machine(machine) => {
                ensure!(
                    hostname::get()? == *machine,
                    "the operator runs outside the cluster, so it can be asked only on {machine}"
                );
                get(TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await?, request, LARGEST_ANSWER).await
            }
        }
        .context("the operator does not answer")
    }

    /// The objects of that name in the operator's namespace or, if that is not given, in any.
    pub async fn find<K>(&self, client: &Client, name: &str) -> kube::Result<Vec<K>>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + Debug + DeserializeOwned,
    {
        let api: Api<K> = match &self.operator_namespace {
            Some(namespace) => Api::namespaced(client.clone(), namespace),
            None => Api::all(client.clone()),
        };
        Ok(api.list(&ListParams::default().fields(&format!("metadata.name={name}"))).await?.items)
    }

    async fn find_leader(&self, client: &Client) -> anyhow::Result<(String, String, Endpoint)> {
        let named = self.find::<Lease>(client, LEASE_NAME).await?;
        let mut leaders = named.into_iter().filter_map(|lease| {
            let endpoint = serde_json::from_str(lease.annotations().get(ENDPOINT_ANNOTATION)?).ok()?;
            Some((lease.namespace()?, lease.spec?.holder_identity?, endpoint))
        });
        match (leaders.next(), leaders.next()) {
            (Some(leader), None) => Ok(leader),
            (Some(one), Some(other)) => {
                bail!("both {} and {} have an operator's lease; choose with --operator-namespace", one.0, other.0)
            }
            (None, _) => bail!("no operator is running"),
        }
    }
}
