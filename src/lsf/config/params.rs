//! What lsf.conf and lsb.params say for the whole cluster.

use super::{
    folder::Folder,
    limits::Limits,
    note::Note,
    record::{Record, Setting},
    values::{flag, whole},
};
use crate::api::policy::{Limit, Site, Unit};

const LONGEST_CLUSTER_NAME: usize = 39;

pub struct Params<'a> {
    record: Option<&'a Record>,
    pub site: Site,
}

impl<'a> Params<'a> {
    pub fn new(folder: &'a Folder, notes: &mut Vec<Note>) -> Result<Self, Note> {
        let conf = folder.conf.records("Parameters").first();
        // To go on without it would make every amount of memory wrong.
        let stated = conf.and_then(|conf| conf.get("LSF_UNIT_FOR_LIMITS"));
        let unit = stated.map(|setting| unit(&setting.value).map_err(|cause| setting.refusal(cause))).transpose()?;
        let remark = "LSF_UNIT_FOR_LIMITS: it is not set, so LSF reads a bare bsub -M as KB, where Sluice reads MB";
        notes.extend(conf.filter(|_| unit.is_none()).map(|conf| conf.place.note(remark)));
        let is_for_tmp = conf.and_then(|conf| conf.read("LSF_ENABLE_TMP_UNIT", flag)) == Some(true);
        let tmp_unit = (!is_for_tmp && unit.is_some_and(|unit| unit != Unit::MB)).then_some(Unit::MB);
        let site = Site { cluster_name: cluster_name(folder, notes), unit, tmp_unit, ..Site::default() };
        let mut params = Self { record: folder.params.records("Parameters").first(), site };
        let per_task = ["RESOURCE_RESERVE_PER_TASK", "RESOURCE_RESERVE_PER_SLOT"].map(|key| params.is_on(key));
        params.site.reserve_per_task = per_task.contains(&true).then_some(true);
        Ok(params)
    }

    pub fn get(&self, key: &str) -> Option<&'a Setting> {
        self.record?.get(key)
    }

    /// A queue's own value goes before the cluster's.
    pub fn inherited<'b>(&'b self, queue: &'b Record, key: &str) -> Option<&'b Setting> {
        let (own, general) = (queue.get(key), self.get(key));
        own.or(general)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).and_then(|setting| setting.read(flag)) == Some(true)
    }

    /// The cluster's cap on waiting jobs.
    pub fn limit(&self, limits: &mut Limits) {
        let Some(record) = self.record else { return };
        for phase in record.phases() {
            if let Some(setting) = record.during(&phase, "MAX_PEND_JOBS")
                && let Some(most) = setting.read(whole)
            {
                limits.add("pending-jobs", Limit { max_pending: Some(most), ..Limit::default() }, &phase, setting);
            }
        }
    }
}

fn unit(text: &str) -> Result<Unit, String> {
    let capitals = text.to_ascii_uppercase();
    let is_meant = |unit: &Unit| unit.to_string().trim_end_matches('B') == capitals.trim_end_matches('B');
    let units = [Unit::KB, Unit::MB, Unit::GB, Unit::TB];
    units.into_iter().find(is_meant).ok_or_else(|| format!("{text:?} is not KB, MB, GB or TB"))
}

fn cluster_name(folder: &Folder, notes: &mut Vec<Note>) -> Option<String> {
    let listed = Vec::from_iter(folder.shared.records("Cluster").iter().filter_map(|row| row.get("CLUSTERNAME")));
    let (name, place) = match (&folder.cluster_name, listed.first()) {
        (Some((name, place)), _) => (name, place),
        (None, first) => first.map(|first| (&first.value, &first.place))?,
    };
    listed.iter().filter(|other| other.value != *name).for_each(|other| other.leave_out("Sluice has one cluster"));
    let is_valid = name.len() <= LONGEST_CLUSTER_NAME
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if !is_valid {
        let rule = format!("a letter and up to {} letters, digits, dashes and underscores", LONGEST_CLUSTER_NAME - 1);
        notes.push(place.note(format!("CLUSTERNAME: left out: {name} is not {rule}")));
    }
    is_valid.then(|| name.clone())
}
