//! Reading a whole collection from the API server.

use kube::{Api, api::ListParams};

use crate::api::object::Object;

/// What `keep` makes of each object in a list, which is read a page at a time.
pub async fn list<K, T>(
    api: &Api<Object<K>>,
    params: ListParams,
    keep: impl Fn(Object<K>) -> Option<T>,
) -> kube::Result<Vec<T>> {
    let (mut page, mut kept) = (params.limit(1000), Vec::new());
    loop {
        let list = api.list(&page).await?;
        kept.extend(list.items.into_iter().filter_map(&keep));
        match list.metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => page = page.continue_token(&token),
            None => return Ok(kept),
        }
    }
}
