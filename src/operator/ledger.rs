//! Job ids. They are reserved in blocks, durably, before any is used, so none is given twice.

use std::ops::Range;

use k8s_openapi::api::core::v1::ConfigMap;
use serde_json::json;

use super::client::{Client, Failure, Path, unknown};
use crate::{
    api::{keys::API_VERSION, queue::Queue},
    model::task::JobId,
};

const NAME: &str = "sluice-state";
const NEXT_ID: &str = "nextId";
const BLOCK: u64 = 1000;
/// The largest integer that every JSON reader holds exactly.
const LARGEST: u64 = 1 << 53;

#[derive(Default)]
pub struct Ids {
    reserved: Range<u64>,
    /// The largest that any job has. It guards against a ledger that was deleted.
    highest: u64,
}

impl Ids {
    pub fn take(&mut self) -> Option<JobId> {
        self.reserved.next().map(JobId)
    }

    pub fn note(&mut self, id: JobId) {
        // No ledger ever came near this, and believing it would use up every id.
        if id.0 < LARGEST / 2 {
            self.highest = self.highest.max(id.0);
        }
    }

    pub fn running_low(&self) -> bool {
        self.reserved.end - self.reserved.start < BLOCK / 2
    }

    pub fn add(&mut self, block: Range<u64>) {
        let adjoins = block.start == self.reserved.end;
        self.reserved = if adjoins { self.reserved.start..block.end } else { block };
    }

    /// Reserves a block with room for `waiting` jobs. On a first run with no queue, it also creates `normal`.
    pub fn reserve(
        &self,
        client: Client,
        waiting: usize,
        no_queue: bool,
    ) -> impl Future<Output = Result<Range<u64>, Failure>> + use<> {
        let floor = self.highest.saturating_add(1).max(self.reserved.end);
        async move {
            let collection = Path::all::<ConfigMap>(Some(client.namespace()));
            let stored: Option<ConfigMap> = client.get(&collection.join(NAME), "").await?;
            let next = stored.as_ref().and_then(|ledger| ledger.data.as_ref()?.get(NEXT_ID)).map(|next| next.parse());
            let next = next.transpose().map_err(|error| unknown(format!("{NEXT_ID} in ConfigMap {NAME}: {error}")))?;
            let start = floor.max(next.unwrap_or(0));
            if start > LARGEST {
                return Err(unknown(format!("{NEXT_ID} in ConfigMap {NAME} is above {LARGEST}")));
            }
            let block = start..start + BLOCK.max(waiting as u64);

            let first_run = stored.is_none();
            let mut ledger = stored.unwrap_or_default();
            ledger.metadata.name = Some(NAME.into());
            ledger.data.get_or_insert_default().insert(NEXT_ID.into(), block.end.to_string());
            if first_run && no_queue {
                create_default_queue(&client).await?;
            }
            match first_run {
                true => client.post(&collection, &json!(ledger)).await?,
                false => client.put(&collection.join(NAME), &json!(ledger)).await?,
            }
            Ok(block)
        }
    }
}

async fn create_default_queue(client: &Client) -> Result<(), Failure> {
    let queue = json!({
        "apiVersion": API_VERSION,
        "kind": "Queue",
        "metadata": {"name": "normal"},
        "spec": {"default": true, "priority": 30},
    });
    match client.post(&Path::all::<Queue>(None), &queue).await {
        Err(failure) if !failure.has_code(409) => Err(failure),
        _ => Ok(()),
    }
}
