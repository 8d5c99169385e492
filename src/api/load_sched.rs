//! Load thresholds, as Queues and HostGroups state them.

use std::collections::BTreeMap;

use kube::KubeSchema;
use serde::{Deserialize, Serialize};

use super::scalars::{Quantity, Span};
use crate::model::{
    load::{Bound, LoadIndex, Thresholds},
    site_index::{MOST_SITE_INDICES, SiteIndex},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, KubeSchema)]
pub struct LoadSched {
    /// Most runnable tasks for each CPU, averaged over 15 seconds.
    #[schemars(range(min = 0))]
    pub r15s: Option<f64>,
    /// Most runnable tasks for each CPU, averaged over a minute.
    #[schemars(range(min = 0))]
    pub r1m: Option<f64>,
    /// Most runnable tasks for each CPU, averaged over 15 minutes.
    #[schemars(range(min = 0))]
    pub r15m: Option<f64>,
    /// Highest busy share of all CPUs, from 0 to 1, averaged over a minute.
    #[x_kube(validation = Rule::new("self >= 0.0 && self <= 1.0").message("must be a share from 0 to 1: write 0.9 for 90%"))]
    pub ut: Option<f64>,
    /// Most pages swapped in and out each second.
    #[schemars(range(min = 0))]
    pub pg: Option<f64>,
    /// Most bytes of disk traffic each second, such as 200Mi.
    pub io: Option<Quantity>,
    /// Most login sessions.
    pub ls: Option<u32>,
    /// Least time since a logged-in user last typed, such as 15m.
    pub it: Option<Span>,
    /// Least free temporary space, such as 20Gi.
    pub tmp: Option<Quantity>,
    /// Least free swap, such as 1Gi.
    pub swp: Option<Quantity>,
    /// Least available memory (the kernel's MemAvailable), such as 10Gi.
    pub mem: Option<Quantity>,
    /// Bounds on the site's own indices, by name: {scratch: {min: 100}}.
    #[schemars(with = "Option<BTreeMap<String, Range>>", extend("maxProperties" = MOST_SITE_INDICES))]
    pub site: Option<BTreeMap<SiteIndex, Range>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, KubeSchema)]
pub struct Range {
    /// Its least value, for an index that falls under load.
    #[schemars(range(min = 0))]
    pub min: Option<f64>,
    /// Its highest value, for an index that rises under load.
    #[schemars(range(min = 0))]
    pub max: Option<f64>,
}

impl LoadSched {
    pub fn to_model(&self) -> Thresholds {
        thresholds(Some(self))
    }
}

pub fn thresholds(stated: Option<&LoadSched>) -> Thresholds {
    let Some(stated) = stated else { return Thresholds::default() };
    let bytes = |quantity: Option<Quantity>| quantity.map(|quantity| quantity.0.to_f64());
    let all = [
        (LoadIndex::R15s, stated.r15s),
        (LoadIndex::R1m, stated.r1m),
        (LoadIndex::R15m, stated.r15m),
        (LoadIndex::Ut, stated.ut),
        (LoadIndex::Pg, stated.pg),
        (LoadIndex::Io, bytes(stated.io)),
        (LoadIndex::Ls, stated.ls.map(f64::from)),
        (LoadIndex::It, stated.it.map(|idle| idle.0.as_secs_f64())),
        (LoadIndex::Tmp, bytes(stated.tmp)),
        (LoadIndex::Swp, bytes(stated.swp)),
        (LoadIndex::Mem, bytes(stated.mem)),
    ];
    let of_site = stated.site.iter().flatten().flat_map(|(&index, range)| {
        [(true, range.min), (false, range.max)]
            .map(|(is_min, at)| (Bound { index: LoadIndex::Site(index), is_min }, at))
    });
    let all = all.into_iter().map(|(index, threshold)| (index.into(), threshold)).chain(of_site);
    Thresholds(all.filter_map(|(bound, threshold)| Some((bound, threshold?))).collect())
}
