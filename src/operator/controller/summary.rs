//! The status of a queue or host group: what it should be, and what the API server has.

use kube::Resource;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use super::chores::{Request, request};
use crate::{
    api::object::Object,
    model::task::Uid,
    operator::client::{Client, Path},
};

pub struct Summary<S> {
    uid: Uid,
    wanted: Option<S>,
    /// As the watch last showed it, so a status that someone else overwrites is mended.
    pub stored: Option<S>,
}

impl<S: PartialEq + Serialize + DeserializeOwned> Summary<S> {
    pub fn of<K>(object: &Object<K>) -> Self {
        Self { uid: object.uid(), wanted: None, stored: object.status().ok().filter(|_| object.has_status()) }
    }

    /// Returns whether it needs writing.
    pub fn set(&mut self, status: S) -> bool {
        self.wanted = Some(status);
        self.wanted != self.stored
    }

    pub fn write<K: Resource<DynamicType = ()>>(&self, client: &Client, name: &str) -> Option<Request> {
        let status = json!(self.wanted.as_ref().filter(|_| self.wanted != self.stored)?);
        let (client, path, uid) = (client.clone(), Path::of::<K>(None, name), self.uid);
        request(async move { client.set_status(&path, uid, status).await }, |_, ()| {})
    }
}
