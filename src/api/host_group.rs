//! The HostGroup resource.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::{CustomResource, KubeSchema};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    load_sched::{LoadSched, thresholds},
    object::Invalid,
    scalars::Percent,
    selector::label_selector,
    window::{Window, windows},
};
use crate::model::{
    host::{self as model, GroupOverrides, HostState},
    host_pattern::HostPattern,
    load::LoadIndex,
    names::{GroupName, HostName},
};

pub const HOST_PATTERN: &str =
    r"^ *([-.*A-Za-z0-9]|\[ *[0-9]+( *[-:] *[0-9]+)?( *, *[0-9]+( *[-:] *[0-9]+)?)* *\])+ *$";
const DEFAULT_MAX_TAINTED_PERCENT: u8 = 50;

/// The group's members, which are those of `hosts` and those of `nodeSelector`, and the load at which they close.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, CustomResource, KubeSchema)]
#[kube(group = "sluice.dev", version = "v1alpha1", kind = "HostGroup", status = "HostGroupStatus", category = "sluice")]
#[kube(doc = "A HostGroup names a set of nodes, and the load at which they close.", shortname = "hg")]
#[kube(printcolumn(name = "Hosts", type_ = "integer", json_path = ".status.hosts"))]
#[kube(printcolumn(name = "Open", type_ = "integer", json_path = ".status.open"))]
#[kube(printcolumn(name = "Closed", type_ = "integer", json_path = ".status.closed"))]
#[kube(printcolumn(name = "Problem", type_ = "string", json_path = ".status.problem"))]
#[kube(printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"))]
#[serde(rename_all = "camelCase")]
pub struct HostGroupSpec {
    /// Node names. `*` stands for any text, and brackets hold numbers and ranges: node[01-16], r[1,3]n[08:10], gpu-*.
    #[schemars(length(max = 10_000), inner(length(min = 1, max = 253), pattern(HOST_PATTERN)))]
    pub hosts: Option<Vec<String>>,
    /// Selects nodes by label. An empty selector takes every node.
    pub node_selector: Option<LabelSelector>,
    /// Past any of these, a member is closed_busy. In several groups, a host takes the strictest of each.
    pub load_sched: Option<LoadSched>,
    /// Past any of these, the jobs on a member are suspended, one at a time. It takes no mem, swp or tmp.
    pub load_stop: Option<LoadSched>,
    /// When false, no member is ever tainted, so it closes to batch work only. Default: true.
    pub taint: Option<bool>,
    /// The share of its schedulable members, rounded up, that may be tainted at once. Default: 50.
    pub max_tainted_percent: Option<Percent>,
    /// Outside this, its members are closed_wind. Running jobs go on.
    pub dispatch_window: Option<Window>,
    /// Outside this, its members are closed_wind, and their jobs are suspended.
    pub run_window: Option<Window>,
    /// Thresholds that replace its own within a window. The first whose window is open applies.
    #[schemars(length(max = 20))]
    pub during: Option<Vec<During>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct During {
    /// When these thresholds apply.
    pub window: Window,
    /// In place of spec.loadSched.
    pub load_sched: Option<LoadSched>,
    /// In place of spec.loadStop.
    pub load_stop: Option<LoadSched>,
}

/// How many members the group has, and which are closed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct HostGroupStatus {
    /// Members.
    pub hosts: usize,
    /// Members that take work.
    pub open: usize,
    /// Members that take none.
    pub closed: usize,
    /// The closed members, up to 5,000 of them.
    pub closed_hosts: Vec<ClosedHost>,
    /// What is wrong with its spec.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClosedHost {
    /// The node's name.
    #[schemars(with = "String")]
    pub name: HostName,
    /// closed_busy (load), closed_lim (load unknown), closed_adm (cordoned, or closed by hand), closed_wind (outside a window), closed_excl (exclusive job) or unavail (not ready).
    #[schemars(with = "String")]
    pub state: HostState,
    /// The load index that closed it.
    #[schemars(with = "Option<String>")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<LoadIndex>,
    /// The value that closed it. `sluice hosts` has the present one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The threshold that the value was past.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<String>,
    /// Why it was closed by hand, or for failing jobs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// Whether it has the taint sluice.dev/closed_busy.
    pub tainted: bool,
}

impl HostGroupSpec {
    pub fn to_model(&self, name: GroupName) -> Result<model::HostGroup, Invalid> {
        let during = |During { window, load_sched, load_stop }: &During| {
            let [thresholds, stop_thresholds] =
                [load_sched, load_stop].map(|stated| stated.as_ref().map(LoadSched::to_model));
            (window.to_model(), GroupOverrides { thresholds, stop_thresholds })
        };
        let selector = self.node_selector.as_ref().map(label_selector);
        Ok(model::HostGroup {
            name,
            patterns: host_patterns("spec.hosts", &self.hosts)?,
            selector: selector.transpose().map_err(|error| Invalid::new("spec.nodeSelector", error))?,
            thresholds: thresholds(self.load_sched.as_ref()),
            stop_thresholds: thresholds(self.load_stop.as_ref()),
            taint: self.taint.unwrap_or(true),
            max_tainted_percent: self.max_tainted_percent.map_or(DEFAULT_MAX_TAINTED_PERCENT, |percent| percent.0),
            windows: windows(&self.dispatch_window, &self.run_window),
            during: self.during.iter().flatten().map(during).collect(),
        })
    }
}

pub fn host_patterns(field: &str, stated: &Option<Vec<String>>) -> Result<Vec<HostPattern>, Invalid> {
    stated.iter().flatten().map(|pattern| pattern.parse().map_err(|error| Invalid::new(field, error))).collect()
}
